//! Hard scenes of joints, at default settings.

use windback_math::Rng;
use windback_physics::{BodyId, Joint, JointKind, Limits, Quat, TaskPool, Vec3};

use crate::bench::*;

/// The widest that any joint's anchors part in 10 s.
fn worst_gap(bench: &mut Bench) -> f32 {
    let mut worst = 0.0;
    for _ in 0..600 {
        bench.tick();
        worst = bench.joints().map(|joint| joint.distance).fold(worst, f32::max);
    }
    assert_eq!(bench.bodies().count(), bench.moving_bodies().count());
    worst
}

/// Of boxes of one size and 1 kg.
fn energy(bench: &Bench, size: Vec3) -> f32 {
    let inertia = (size.length_squared() - size * size) / 12.0;
    let energies = bench.movable().map(|body| {
        let spin = body.rotation.inverse() * body.angular_velocity;
        (body.velocity.length_squared() + spin.dot(inertia * spin)) / 2.0 + G * body.position.y
    });
    energies.sum()
}

#[test]
fn chains_released_level_hold_together_even_far_from_the_origin() {
    let mut bench = Bench::new();
    for index in 0..100 {
        bench.chain(Vec3::Z * index as f32, 30);
    }
    assert_below("the worst gap in chains", worst_gap(&mut bench), 0.035);
    let mut bench = Bench::new();
    bench.chain(Vec3::splat(10_000.0), 30);
    assert_below("the worst gap 10 km out", worst_gap(&mut bench), 0.035);
}

#[test]
fn a_chain_of_20_holds_1000_kg() {
    let mut bench = Bench::new();
    let last = bench.chain(Vec3::ZERO, 20);
    let load = bench.put(weighing(1000.0, ball(0.5).with_position(Vec3::X * 10.5)));
    bench.join(load, last, Joint::ball().with_anchor(Vec3::X * -0.5));
    assert_below("the worst gap under 1,000 kg", worst_gap(&mut bench), 0.1);
}

#[test]
fn three_hinged_rods_keep_their_energy() {
    let (mut bench, size) = (Bench::new(), Vec3::new(1.0, 0.1, 0.1));
    let mut before = None;
    for index in 0..3 {
        let rod =
            bench.put(weighing(1.0, block(size).with_position(Vec3::X * (index as f32 + 0.5))));
        let hinge = Joint::hinge(Vec3::Z).with_anchor(Vec3::X * -0.5);
        match before.replace(rod) {
            Some(before) => bench.join(rod, before, hinge),
            None => bench.pin(rod, hinge),
        };
    }
    // The first and the last pass through each other, as if side by side.
    let rods: Vec<BodyId> = bench.bodies().map(|body| body.id).collect();
    bench.join(rods[0], rods[2], Joint::composed([]));
    // All that they can lose: the fall from level to hanging straight.
    let whole = G * 4.5;
    let mut lost = Vec::new();
    for _ in 0..3600 {
        bench.tick();
        lost.push(-energy(&bench, size) / whole);
    }
    assert_below("the most energy gained", -lost.iter().copied().fold(0.0, f32::min), 0.01);
    assert_below("energy lost at 10 s", lost[599], 0.05);
    assert_below("energy lost at 60 s", lost[3599], 0.15);
}

#[test]
fn thin_rods_on_hinges_that_point_every_way_gain_no_energy() {
    for thickness in [0.1, 0.02, 0.004] {
        let (mut bench, mut rng) = (Bench::new(), Rng::new(1));
        let (size, mut before) = (Vec3::new(1.0, thickness, thickness), None);
        for index in 0..6 {
            let rod = bench.put(weighing(1.0, block(size).with_position(Vec3::X * index as f32)));
            let hinge = Joint::hinge(rng.direction()).with_anchor(Vec3::X * -0.5);
            match before.replace(rod) {
                Some(before) => bench.join(rod, before, hinge),
                None => bench.pin(rod, hinge),
            };
        }
        for _ in 0..1200 {
            bench.tick();
            assert!(energy(&bench, size) < 0.01 * 18.0 * G && bench.set_aside().is_empty());
        }
    }
}

#[test]
fn a_body_that_spins_radians_in_a_substep_stays_on_its_joint() {
    let mut bench = Bench::new();
    let top = bench.put(block(Vec3::new(1.0, 0.1, 0.3)));
    bench.set_velocity(top, Vec3::ZERO, Vec3::Y * 3000.0).unwrap();
    let joint = bench.pin(top, Joint::ball().with_anchor(Vec3::new(0.05, 0.1, 0.0)));
    bench.run(5.0);
    assert!(bench.of(top).angular_velocity.length() > 1.0);
    assert_below("the gap after a violent spin", bench.joint_state(joint).unwrap().distance, 0.01);
}

#[test]
fn two_cubes_held_by_a_fixed_joint_land_flat_and_settle() {
    let mut bench = Bench::with_floor();
    let (a, b) = (bench.put(cube_at(0.0, 2.0, 0.0)), bench.put(cube_at(1.0, 2.0, 0.0)));
    bench.join(a, b, Joint::fixed());
    for mut bench in bench.with_and_without_sleep() {
        let mut least = energy(&bench, Vec3::ONE);
        for _ in 0..600 {
            bench.tick();
            // Rising out of the floor's give is no gain.
            assert!(energy(&bench, Vec3::ONE) < least.max(G) + 0.01);
            least = least.min(energy(&bench, Vec3::ONE));
        }
        assert_below("the speed of fixed cubes at rest", bench.top_speed(), 1e-4);
        assert_close(bench.of(a).position, Vec3::Y * 0.5, 0.01);
        assert_close(bench.of(b).position - bench.of(a).position, Vec3::X, 0.01);
    }
}

#[test]
fn a_limp_limb_with_limits_comes_to_rest_on_the_floor() {
    let (mut bench, mut rng) = (Bench::with_floor(), Rng::new(5));
    let mut before = None;
    for index in 0..12 {
        let place = Vec3::Y * (1.0 + 0.5 * index as f32);
        let part = block(Vec3::new(0.2, 0.45, 0.15)).with_position(place);
        let part = bench.put(weighing(rng.range(1.0..8.0), part));
        bench.apply_impulse(part, rng.direction() * 3.0).unwrap();
        let joint = if index % 2 == 0 {
            let twist = Some(Limits::new(-0.4, 0.4));
            Joint::new(JointKind::Ball { cone: Some(0.9), twist }).with_axis(Vec3::Y)
        } else {
            Joint::new(JointKind::Hinge { limits: Some(Limits::new(0.0, 2.0)), motor: None })
        };
        if let Some(before) = before.replace(part) {
            bench.join(part, before, joint.with_anchor(Vec3::Y * -0.25));
        }
    }
    for mut bench in bench.with_and_without_sleep() {
        bench.run(10.0);
        assert_below("the speed of a limb at rest", bench.top_speed(), 0.005);
        let gap = bench.joints().map(|joint| joint.distance).fold(0.0, f32::max);
        assert_below("its worst gap", gap, 0.001);
    }
}

#[test]
fn a_body_with_more_joints_than_there_are_colours_holds_them_all() {
    let (mut bench, mut rng) = (Bench::new(), Rng::new(6));
    let hub = bench.put(cube_at(0.0, 0.0, 0.0));
    let hook = bench.pin(hub, Joint::fixed());
    for _ in 0..80 {
        let mut load = weighing(1.0, ball(0.1).with_position(rng.direction() * 0.5));
        load.shape = None;
        let load = bench.put(load);
        bench.join(load, hub, Joint::ball());
    }
    for mut bench in bench.with_and_without_sleep() {
        bench.run(10.0);
        assert_below("the speed about a crowded hub", bench.top_speed(), 0.001);
        assert_close(bench.joint_state(hook).unwrap().force, Vec3::Y * 81.0 * G, 1.0);
    }
}

#[test]
fn islands_that_do_not_touch_a_joint_are_as_they_would_be_without_it() {
    let (mut plain, mut jointed) = (Bench::pile(3, 3), Bench::pile(3, 3));
    let door = jointed.put(cube_at(0.0, 300.0, 0.0).with_rotation(Quat::from_rotation_z(0.3)));
    jointed.pin(door, Joint::hinge(Vec3::Z).with_anchor(Vec3::X));
    assert_eq!(plain.run(3.0), jointed.run(3.0));
    assert!(plain.bodies().all(|body| jointed.of(body.id) == body));
}

#[test]
fn threads_and_snapshots_give_the_same_bits_and_breaks() {
    let mut start = Bench::pile(4, 3);
    let mut rng = Rng::new(8);
    for index in 0..60 {
        let last = start
            .chain(Vec3::new(-3.0, 5.0 + (index / 12) as f32, (index % 12) as f32 * 0.4 - 2.2), 12);
        let joint = if index % 20 == 0 { Joint::hinge(Vec3::Z) } else { Joint::ball() };
        start.pin(last, joint.with_break_force(rng.range(10.0..400.0)));
    }
    // Enough in one island's number of substeps for threads to share its colours.
    for index in 0..40 {
        start.chain(Vec3::new(0.0, 300.0, index as f32), 30);
    }
    start.run(0.05);
    let run = |mut bench: Bench, threads| {
        bench.pool = TaskPool::new(threads);
        let mut broken = Vec::new();
        for _ in 0..90 {
            bench.tick();
            broken.extend_from_slice(bench.broken_joints());
        }
        (bench.hash(), broken)
    };
    let (two, five) = (run(start.clone(), 2), run(start.clone(), 5));
    let alone = run(start, 1);
    assert!(alone.1.len() > 10);
    assert!(alone == two && alone == five);
}
