//! A box whose shape has its origin elsewhere must behave as the plain box does.

use windback_physics::{Body, BodyDescriptor, BodyId, Joint, Part, Quat, Shape, Vec3};

use crate::bench::*;

const SIZE: Vec3 = Vec3::new(1.0, 0.4, 2.0);
const CENTRE: Vec3 = Vec3::new(2.0, -1.0, 0.5);

fn tilt() -> Quat {
    Quat::from_rotation_z(0.4) * Quat::from_rotation_x(1.1)
}

/// The box at `CENTRE` and `tilt()`, as a hull and as a compound.
fn off_centre() -> [Shape; 2] {
    let sign = |corner: u8| Vec3::from([1, 2, 4].map(|bit| f32::from(corner & bit > 0) - 0.5));
    let corners: Vec<_> = (0..8).map(|corner| CENTRE + tilt() * (sign(corner) * SIZE)).collect();
    let half = |side: f32| {
        Part::new(Shape::cuboid(SIZE.with_z(1.0)).unwrap())
            .with_position(CENTRE + tilt() * Vec3::Z * side)
            .with_rotation(tilt())
    };
    [Shape::convex_hull(&corners).unwrap(), Shape::compound([half(-0.5), half(0.5)]).unwrap()]
}

/// Where the box's own corner is.
fn corner(bench: &Bench, body: BodyId, is_plain: bool) -> Vec3 {
    let (state, corner) = (bench.of(body), SIZE / 2.0);
    state.position + state.rotation * if is_plain { corner } else { CENTRE + tilt() * corner }
}

#[test]
fn poses_are_the_shapes_own_and_outlast_a_change_of_shape() {
    let (position, rotation) = (Vec3::new(3.0, 4.0, 5.0), Quat::from_rotation_y(0.8));
    for shape in off_centre() {
        let mut bench = Bench::weightless();
        let spinning = Body::dynamic().with_angular_velocity(Vec3::Y);
        let body = bench.put(ball(1.0).with_body(spinning));
        bench.set_pose(body, position, rotation).unwrap();
        bench.set_shape(body, Some(shape.clone())).unwrap();
        let fixed = BodyDescriptor::fixed(shape).with_position(position).with_rotation(rotation);
        for id in [body, bench.put(fixed)] {
            assert_close(bench.of(id).position, position, 1e-5);
            assert!(bench.of(id).rotation.abs_diff_eq(rotation, 1e-6));
            assert_close(bench.center_of_mass(id).unwrap(), position + rotation * CENTRE, 1e-5);
        }
        assert_close(bench.of(body).velocity, Vec3::Y.cross(rotation * CENTRE), 1e-5);
        assert_close(bench.velocity_at(body, position).unwrap(), Vec3::ZERO, 1e-5);
    }
}

#[test]
fn a_blow_at_a_point_sends_it_tumbling_as_it_does_the_plain_box() {
    for shape in off_centre() {
        let mut bench = Bench::weightless();
        let apart = windback_physics::Collider::default().with_mask(0);
        let plain = block(SIZE).with_position(CENTRE).with_rotation(tilt());
        let bodies =
            [plain, BodyDescriptor::dynamic(shape)].map(|it| bench.put(it.with_collider(apart)));
        for body in bodies {
            bench.apply_impulse_at(body, Vec3::new(0.3, 1.0, 0.0), Vec3::X * 2.5).unwrap();
            bench.apply_force_at(body, Vec3::Z * 20.0, Vec3::X).unwrap();
        }
        bench.run(2.0);
        assert_close(corner(&bench, bodies[1], false), corner(&bench, bodies[0], true), 2e-3);
    }
}

#[test]
fn a_hinge_keeps_its_anchor_axis_and_rest_across_a_change_of_shape() {
    let hinge = Joint::hinge(Vec3::Z).with_anchor(Vec3::Y);
    for (shape, joined_first) in off_centre().into_iter().zip([true, false]) {
        let mut bench = Bench::new();
        let plain = bench.put(block(SIZE).with_position(CENTRE).with_rotation(tilt()));
        let own = Joint::hinge(tilt().inverse() * Vec3::Z);
        let expected = bench.pin(plain, own.with_anchor(tilt().inverse() * (Vec3::Y - CENTRE)));
        let post = bench.put(BodyDescriptor::default().with_position(Vec3::Z * 9.0));
        let body = bench.put(ball(0.1).with_position(Vec3::Z * 9.0));
        let early = joined_first.then(|| bench.join(body, post, hinge.clone()));
        [body, post].into_iter().for_each(|id| bench.set_shape(id, Some(shape.clone())).unwrap());
        let joint = early.unwrap_or_else(|| bench.join(body, post, hinge.clone()));
        bench.run(1.0);
        let found = corner(&bench, body, false) - Vec3::Z * 9.0;
        assert_close(found, corner(&bench, plain, true), 2e-3);
        let [found, expected] = [joint, expected].map(|id| bench.joint_state(id).unwrap());
        assert!(expected.angle < -0.5 && found.distance < 1e-3, "{found:?}");
        assert_near(found.angle, expected.angle, 1e-3);
    }
}

#[test]
fn a_kinematic_body_reaches_its_target_and_a_dropped_one_lies_on_its_face() {
    for shape in off_centre() {
        let mut bench = Bench::with_floor();
        let lift =
            bench.put(BodyDescriptor::kinematic(shape.clone()).with_position(Vec3::Y * 20.0));
        let turn = Quat::from_rotation_y(0.01);
        bench.set_target(lift, Vec3::Y * 20.0, turn).unwrap();
        let rotation = tilt().inverse();
        let body = BodyDescriptor::dynamic(shape).with_rotation(rotation);
        let body = bench.put(body.with_position(Vec3::Y - rotation * CENTRE));
        bench.tick();
        assert_close(bench.of(lift).position, Vec3::Y * 20.0, 1e-5);
        assert_close(bench.of(lift).velocity, (turn * CENTRE - CENTRE) / DT, 1e-3);
        bench.run(2.0);
        assert_close(corner(&bench, body, false), SIZE / 2.0 + Vec3::Y * 0.2, 5e-3);
    }
}
