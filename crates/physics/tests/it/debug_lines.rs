//! The lines that show colliders, contacts and joints.

use std::f32::consts::TAU;

use windback_math::{Rng, Vec2};
use windback_physics::{
    Aabb, Body, BodyDescriptor, Collider, DebugKind, DebugLine, DebugOptions, Joint, JointKind,
    Limits, Shape, Vec3,
};

use crate::bench::{Bench, assert_close, assert_near, ball, cube_at};
use crate::queries::model::{Edges, KINDS, Model};

fn lines(bench: &Bench, options: DebugOptions) -> Vec<DebugLine> {
    let mut lines = Vec::new();
    bench.debug_draw(&options, |line| lines.push(line)).unwrap();
    lines
}

fn of_kind(bench: &Bench, kind: DebugKind) -> Vec<DebugLine> {
    lines(bench, DebugOptions::default()).into_iter().filter(|line| line.kind == kind).collect()
}

fn ends(lines: &[DebugLine]) -> impl Iterator<Item = Vec3> {
    lines.iter().flat_map(|line| [line.from, line.to])
}

#[test]
fn an_outline_lies_on_its_shape_and_spans_it() {
    let mut rng = Rng::new(1);
    // A compound's parts are drawn whole, also where they are inside each other.
    for kind in (0..KINDS).filter(|&kind| kind != 6) {
        let (model, mut bench) = (Model::random(kind, &mut rng), Bench::new());
        let (position, rotation) = (rng.direction() * 9.0, rng.rotation());
        let body = BodyDescriptor::fixed(model.shape.clone());
        bench.put(body.with_position(position).with_rotation(rotation));
        let lines = of_kind(&bench, DebugKind::Static);
        for end in ends(&lines) {
            let distance = model.at(position, rotation).distance(end.as_dvec3(), Edges::Exact);
            assert!(distance.abs() < 1e-4, "kind {kind}: {distance}");
        }
        let drawn =
            Aabb::from_points(ends(&lines).map(|end| rotation.inverse() * (end - position)));
        assert_close(drawn.min, model.shape.local_bounds().min, 1e-4);
        assert_close(drawn.max, model.shape.local_bounds().max, 1e-4);
    }
}

#[test]
fn a_ball_is_three_circles_and_a_cube_twelve_edges() {
    for (body, length) in [(ball(1.0), 3.0 * TAU), (cube_at(0.0, 0.0, 0.0), 12.0)] {
        let mut bench = Bench::new();
        bench.put(body);
        let lines = of_kind(&bench, DebugKind::Awake);
        assert_near(lines.iter().map(|line| line.from.distance(line.to)).sum(), length, 0.06);
    }
}

#[test]
fn lines_say_what_they_show_and_options_choose_them() {
    let mut bench = Bench::with_floor();
    let wild = Body::dynamic().with_force(Vec3::X * 1e30);
    let bodies = [
        (cube_at(0.0, 0.5, 0.0), DebugKind::Awake),
        (cube_at(2.0, 2.0, 0.0).with_body(Body::kinematic()), DebugKind::Kinematic),
        (
            cube_at(4.0, 2.0, 0.0).with_collider(Collider::default().with_sensor(true)),
            DebugKind::Sensor,
        ),
        (cube_at(6.0, 2.0, 0.0).with_body(wild), DebugKind::SetAside),
    ];
    let ids = bodies.map(|(body, kind)| (bench.put(body.with_user_data(5)), kind));
    bench.run(0.1);
    for (id, kind) in ids {
        let owners: Vec<_> =
            of_kind(&bench, kind).iter().map(|it| (it.body, it.user_data)).collect();
        assert_eq!(owners, [(id, 5); 12]);
    }
    let contacts = lines(&bench, DebugOptions::default().with_colliders(false).with_mark_size(2.0));
    assert_eq!(contacts.len(), 8);
    for line in contacts {
        assert_close(line.from.abs(), Vec3::new(0.5, 0.0, 0.5), 1e-3);
        let length = if line.kind == DebugKind::ContactNormal { 2.0 } else { 0.0 };
        assert_close(line.to - line.from, Vec3::Y * length, 1e-3);
    }
    assert_eq!(lines(&bench, DebugOptions::default().with_contacts(false)).len(), 5 * 12);
    bench.run(2.0);
    assert!(of_kind(&bench, DebugKind::Asleep).iter().map(|line| line.body).eq([ids[0].0; 12]));
    assert_eq!(of_kind(&bench, DebugKind::ContactPoint).len(), 4);
    let nowhere = DebugOptions::default().with_region(Aabb::new(Vec3::NAN, Vec3::ONE));
    assert!(bench.debug_draw(&nowhere, |_| ()).is_err());
}

#[test]
fn a_region_keeps_to_the_triangles_in_it_and_each_edge_comes_once() {
    let mut bench = Bench::new();
    let level = Shape::height_field(101, 101, &[0.0; 101 * 101], Vec2::ONE).unwrap();
    bench.put(BodyDescriptor::fixed(level));
    bench.put(cube_at(20.0, 0.0, 0.0));
    let region = Aabb::from_center(Vec3::ZERO, Vec3::splat(1.9));
    let lines = lines(&bench, DebugOptions::default().with_region(region));
    // Four cells each way: their sides and diagonals.
    assert_eq!(lines.len(), 2 * 4 * 5 + 16);
    assert!(ends(&lines).all(|end| end.abs().max_element() <= 2.0));
}

#[test]
fn a_hinge_driven_to_each_stop_has_its_needle_at_that_end_of_the_arc() {
    for side in [1.0, -1.0] {
        let mut bench = Bench::weightless();
        let door = bench
            .put(cube_at(3.0, 0.0, 0.0).with_body(Body::dynamic().with_torque(Vec3::Y * side)));
        let hinge =
            Joint::new(JointKind::Hinge { limits: Some(Limits::new(-0.3, 1.0)), motor: None });
        bench.pin(door, hinge.with_axis(Vec3::Y).with_anchor(Vec3::X * -0.5));
        bench.run(3.0);
        let anchor = Vec3::X * 2.5;
        let [axis, needle] = of_kind(&bench, DebugKind::JointAxis)[..] else { panic!("not two") };
        assert_close(axis.from, anchor, 1e-3);
        assert_close(axis.to, anchor + Vec3::Y * 0.25, 1e-3);
        let [.., least, most] = of_kind(&bench, DebugKind::JointLimit)[..] else {
            panic!("no arc")
        };
        assert_near((least.to - anchor).angle_between(most.to - anchor), 1.3, 1e-2);
        assert_close(needle.to, if side > 0.0 { most.to } else { least.to }, 2e-3);
        assert_eq!(lines(&bench, DebugOptions::default().with_joints(false)).len(), 12);
    }
}

#[test]
fn a_slider_shows_its_stretch_and_a_ball_joint_its_cone() {
    let limits_of = |kind| {
        let mut bench = Bench::weightless();
        let body = bench.put(cube_at(0.0, 0.0, 0.0));
        bench.pin(body, Joint::new(kind).with_axis(Vec3::Z));
        of_kind(&bench, DebugKind::JointLimit)
    };
    let stretch =
        limits_of(JointKind::Slider { limits: Some(Limits::new(-1.0, 2.0)), motor: None });
    assert_close(stretch[0].from, Vec3::NEG_Z, 1e-5);
    assert_close(stretch[0].to, Vec3::Z * 2.0, 1e-5);
    let cone = limits_of(JointKind::Ball { cone: Some(0.6), twist: None });
    assert_eq!(cone.len(), 24 + 4);
    cone.iter().for_each(|line| assert_near(line.to.angle_between(Vec3::Z), 0.6, 1e-3));
}
