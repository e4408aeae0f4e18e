//! Adding, changing, breaking and removing joints.

use windback_physics::{
    Body, BodyDescriptor, CollisionKind, Constraint, Error, Freedom, Joint, JointDescriptor,
    JointKind, Limits, Motor, Quat, Vec3,
};

use crate::bench::*;

#[test]
fn joints_break_above_their_force_or_torque_and_are_listed_in_order() {
    let mut bench = Bench::new();
    let bracket = Joint::fixed().with_anchor(Vec3::X * 2.0);
    let joints = [
        Joint::ball().with_break_force(0.9 * G),
        Joint::ball().with_break_force(1.1 * G),
        bracket.clone().with_break_torque(1.8 * G),
        bracket.with_break_torque(2.2 * G),
    ];
    let mut ids = Vec::new();
    for (index, joint) in joints.into_iter().enumerate() {
        let load = bench.put(cube_at(0.0, 0.0, 2.0 * index as f32));
        let joint = JointDescriptor::to_world(load, joint).with_user_data(index as u64);
        ids.push(bench.add_joint(joint).unwrap());
    }
    bench.tick();
    let broken = bench.broken_joints().to_vec();
    let names: Vec<_> = broken.iter().map(|joint| (joint.id, joint.user_data)).collect();
    assert_eq!(names, [(ids[0], 0), (ids[2], 2)]);
    assert_near(broken[0].force.y, G, 0.1 * G);
    assert_eq!(bench.joint_state(ids[0]), Err(Error::StaleJoint(ids[0])));
    bench.run(1.0);
    assert_eq!(bench.broken_joints(), []);
    assert_eq!(bench.joints().map(|joint| joint.id).collect::<Vec<_>>(), [ids[1], ids[3]]);
    assert_near(bench.of(broken[1].body).velocity.y, -G, 0.01);
}

#[test]
fn joined_bodies_collide_only_when_asked_or_parted() {
    let mut bench = Bench::new();
    let (ground, cube) = (bench.put(floor()), bench.put(cube_at(0.0, 0.5, 0.0)));
    let kinds = |bench: &mut Bench| bench.run(2.0).iter().map(|it| it.kind).collect::<Vec<_>>();
    assert_eq!(kinds(&mut bench), [CollisionKind::Started]);
    let limits = Some(Limits::new(-0.2, 1.0));
    let rail = Joint::new(JointKind::Slider { limits, motor: None }).with_axis(Vec3::Y);
    let joint = bench.join(ground, cube, rail.clone().with_axis(Vec3::NEG_Y));
    assert_eq!(kinds(&mut bench), [CollisionKind::Ended]);
    assert_near(bench.of(cube).position.y, 0.3, 0.001);
    bench.set_pose(cube, Vec3::Y * 0.5, Quat::IDENTITY).unwrap();
    bench.tick();
    bench.remove_joint(joint).unwrap();
    assert_eq!(kinds(&mut bench), [CollisionKind::Started]);
    let joint = bench.join(cube, ground, rail.clone().with_collide(true));
    assert_eq!(kinds(&mut bench), []);
    assert_near(bench.of(cube).position.y, 0.5, 0.001);
    bench.set_joint(joint, rail).unwrap();
    assert_eq!(kinds(&mut bench), [CollisionKind::Ended]);
    assert_near(bench.of(cube).position.y, 0.3, 0.001);
}

#[test]
fn removing_a_body_removes_its_joints_and_their_handles_stay_stale() {
    let mut bench = Bench::new();
    let [a, b, c] = [0.0, -2.0, -4.0].map(|y| bench.put(cube_at(0.0, y, 0.0)));
    let kept = bench.pin(a, Joint::ball());
    let lost = [bench.join(b, a, Joint::ball()), bench.join(c, b, Joint::ball())];
    bench.run(0.5);
    bench.remove(b).unwrap();
    assert_eq!(bench.joints().map(|joint| joint.id).collect::<Vec<_>>(), [kept]);
    bench.run(1.0);
    assert_near(bench.of(c).velocity.y, -G, 0.01);
    assert_near(bench.joint_state(kept).unwrap().force.y, G, 0.01);
    let new = bench.pin(c, Joint::ball());
    assert!(bench.contains_joint(new));
    for id in lost {
        assert!(!bench.contains_joint(id));
        assert_eq!(bench.remove_joint(id), Err(Error::StaleJoint(id)));
        assert_eq!(bench.set_joint(id, Joint::ball()), Err(Error::StaleJoint(id)));
    }
}

#[test]
fn a_joint_follows_changes_to_its_bodies() {
    let mut bench = Bench::new();
    let cube = bench.put(BodyDescriptor::default());
    let joint = bench.pin(cube, Joint::ball());
    for mass in [None, Some(3.0), Some(7.0), None] {
        bench.set_body(cube, mass.map(|mass| Body::dynamic().with_mass(mass))).unwrap();
        bench.run(0.5);
        assert_near(bench.joint_state(joint).unwrap().force.y, mass.unwrap_or(0.0) * G, 0.01);
    }
}

#[test]
fn a_body_that_is_set_aside_lets_go_until_it_is_brought_back() {
    let mut bench = Bench::new();
    let (hook, load) = (bench.put(cube_at(0.0, 0.0, 0.0)), bench.put(cube_at(0.0, -2.0, 0.0)));
    bench.pin(hook, Joint::fixed());
    let joint = bench.join(load, hook, Joint::ball());
    bench.apply_force(hook, Vec3::splat(f32::MAX)).unwrap();
    bench.tick();
    assert_eq!(bench.set_aside().iter().map(|it| it.body).collect::<Vec<_>>(), [hook]);
    bench.run(0.5);
    assert!(bench.joint_state(joint).unwrap().distance > 1.0);
    bench.set_pose(hook, Vec3::ZERO, Quat::IDENTITY).unwrap();
    bench.run(2.0);
    assert_close(bench.of(load).position, Vec3::Y * -2.0, 0.001);
}

#[test]
fn constraints_that_repeat_each_other_do_no_harm() {
    let mut bench = Bench::new();
    let cube = bench.put(cube_at(1.0, 0.0, 0.0));
    let twice = [Freedom::AlongY, Freedom::AboutZ].repeat(2).into_iter().map(Constraint::locked);
    let joint = bench.pin(cube, Joint::composed(twice).with_anchor(Vec3::NEG_X));
    bench.run(1.0);
    assert_close(bench.of(cube).position, Vec3::X, 0.001);
    assert_close(bench.joint_state(joint).unwrap().force, Vec3::Y * G, 0.01);
}

#[test]
fn a_thin_rod_has_its_own_inertia_again_when_no_joint_holds_its_angles() {
    let mut bench = Bench::weightless();
    let rod = bench.put(weighing(1.0, block(Vec3::new(1.0, 0.01, 0.01))));
    let inertia = |bench: &Bench| {
        let mut bench = bench.clone();
        bench.apply_angular_impulse(rod, Vec3::X).unwrap();
        1.0 / bench.of(rod).angular_velocity.x
    };
    let (own, steadied) = (0.0002 / 12.0, 1.0001 / 1200.0);
    let joint = bench.pin(rod, Joint::ball());
    assert_near(inertia(&bench), own, 1e-8);
    bench.set_joint(joint, Joint::hinge(Vec3::Y)).unwrap();
    assert_near(inertia(&bench), steadied, 1e-8);
    bench.remove_joint(joint).unwrap();
    assert_near(inertia(&bench), own, 1e-8);
}

#[test]
fn the_hash_sees_a_joint() {
    let mut bench = Bench::new();
    let cube = bench.put(cube_at(0.0, 0.0, 0.0));
    let before = bench.hash();
    bench.pin(cube, Joint::ball());
    assert_ne!(bench.hash(), before);
}

#[test]
fn a_bad_joint_is_refused_by_name_and_changes_nothing() {
    let mut bench = Bench::new();
    let [cube, gone] = [0.0, 2.0].map(|x| bench.put(cube_at(x, 0.0, 0.0)));
    bench.remove(gone).unwrap();
    let good = bench.pin(cube, Joint::ball());
    let before = bench.hash();
    let hinge = |limits, motor| Joint::new(JointKind::Hinge { limits, motor });
    let lock = Constraint::default();
    for (joint, name) in [
        (Joint::ball().with_anchor(Vec3::NAN), "Joint.anchor"),
        (Joint::ball().with_other_anchor(Vec3::INFINITY), "Joint.other_anchor"),
        (Joint::hinge(Vec3::ZERO), "Joint.axis"),
        (Joint::fixed().with_rest_rotation(Quat::NAN), "Joint.rest_rotation"),
        (Joint::fixed().with_break_force(-1.0), "Joint.break_force"),
        (Joint::fixed().with_break_torque(f32::NAN), "Joint.break_torque"),
        (Joint::new(JointKind::Ball { cone: Some(45.0), twist: None }), "Ball.cone"),
        (hinge(Some(Limits::new(1.0, -1.0)), None), "Limits.max"),
        (hinge(Some(Limits::new(-4.0, 4.0)), None), "Limits.max"),
        (hinge(Some(Limits::new(-90.0, 90.0)), None), "Limits.min"),
        (hinge(None, Some(Motor::new(f32::NAN))), "Motor.speed"),
        (hinge(None, Some(Motor::new(1.0).with_max_force(-1.0))), "Motor.max_force"),
        (Joint::distance(-1.0, 1.0), "Distance.min"),
        (Joint::distance(2.0, 1.0), "Distance.max"),
        (Joint::spring(1.0, -0.1, 0.0), "Spring.compliance"),
        (Joint::composed([lock.with_damping(f32::NAN)]), "Constraint.damping"),
        (Joint::composed([lock; 13]), "limits and motors"),
    ] {
        let error = joint.validate().unwrap_err().to_string();
        assert!(error.contains(name), "{error}");
        assert_eq!(bench.set_joint(good, joint.clone()).unwrap_err().to_string(), error);
        assert!(bench.add_joint(JointDescriptor::to_world(cube, joint)).is_err());
    }
    let mut join = |a, b| bench.add_joint(JointDescriptor::between(a, b, Joint::ball()));
    assert_eq!(join(cube, cube), Err(Error::JoinedToItself(cube)));
    assert_eq!(join(cube, gone), Err(Error::StaleBody(gone)));
    assert_eq!(join(gone, cube), Err(Error::StaleBody(gone)));
    assert_eq!((bench.hash(), bench.joint(good)), (before, Ok(&Joint::ball())));
}

#[cfg(feature = "reflect")]
#[test]
fn a_joint_is_read_from_text_with_defaults_for_what_is_left_out() {
    let read =
        |text: &str| windback_reflect::from_bytes::<Joint>("joint.ron", text.as_bytes()).unwrap();
    assert_eq!(read("()"), Joint::fixed());
    assert_eq!(read("(kind: Spring(length: 2))"), Joint::spring(2.0, 0.01, 0.0));
    let kind = JointKind::Hinge { limits: None, motor: Some(Motor::new(3.0)) };
    let text = "(kind: Hinge(motor: (speed: 3)), axis: (0, 1, 0), break_force: 50)";
    assert_eq!(read(text), Joint::new(kind).with_axis(Vec3::Y).with_break_force(50.0));
    let composed = Joint::composed([Constraint::default(), Constraint::free(Freedom::Cone)]);
    assert_eq!(read(&windback_reflect::to_ron(&composed)), composed);
}
