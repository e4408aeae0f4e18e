use windback_physics::{Body, BodyDescriptor, PhysicsSettings, Quat, Shape, Vec3};

use crate::bench::*;

fn moving(mass: f32, velocity: Vec3) -> Body {
    Body::dynamic().with_mass(mass).with_velocity(velocity)
}

#[test]
fn a_dropped_body_rebounds_to_e_squared_of_its_height() {
    for body in [ball(0.5), block(Vec3::ONE), capsule(0.5, 0.5).with_rotation(lying())] {
        for e in [0.3, 0.5, 0.8, 1.0] {
            let mut bench = Bench::with_floor();
            let body =
                bench.put(body.clone().with_position(Vec3::Y * 2.5).with_collider(bouncy(e)));
            bench.run(0.65);
            while bench.of(body).velocity.y > 0.0 {
                bench.tick();
            }
            let top = bench.of(body);
            assert_close(top.position, Vec3::Y * (0.5 + 2.0 * e * e), 0.05 * 2.0 * e * e);
            assert_close(top.angular_velocity, Vec3::ZERO, 0.01);
        }
    }
}

#[test]
fn a_bounce_is_the_same_whenever_in_a_step_it_falls() {
    for millimetres in 0..110 {
        let mut bench = Bench::weightless();
        bench.put(floor());
        let falling = ball(0.5).with_collider(bouncy(0.8)).with_body(moving(1.0, Vec3::Y * -6.0));
        let body = bench.put(falling.with_position(Vec3::Y * (0.7 + millimetres as f32 / 1000.0)));
        bench.run(0.2);
        assert_close(bench.of(body).velocity, Vec3::Y * 4.8, 1e-3);
    }
}

#[test]
fn without_restitution_a_dropped_ball_stays_down() {
    let mut bench = Bench::with_floor();
    let body = bench.put(ball(0.5).with_position(Vec3::Y * 2.5));
    bench.run(0.65);
    for _ in 0..60 {
        bench.tick();
        assert_near(bench.of(body).position.y, 0.5, 5e-3);
    }
}

#[test]
fn a_marble_sends_off_the_last_of_a_row() {
    for (count, radius) in [(3, 0.5), (3, 0.008), (8, 0.5)] {
        let mut bench = Bench::weightless();
        let marble =
            |x: f32| ball(radius).with_position(Vec3::X * x * radius).with_collider(bouncy(1.0));
        bench.put(marble(-5.0).with_body(Body::dynamic().with_velocity(Vec3::X * 2.0)));
        let row: Vec<_> = (0..count).map(|place| bench.put(marble(2.0 * place as f32))).collect();
        bench.run(1.5);
        assert_close(bench.of(row[count - 1]).velocity, Vec3::X * 2.0, 0.05 * 2.0);
        assert_close(bench.of(row[count - 2]).velocity, Vec3::ZERO, 0.05 * 2.0);
    }
}

#[test]
fn a_head_on_collision_obeys_momentum_and_restitution() {
    for shape in [ball(0.5), block(Vec3::ONE)] {
        for e in [0.0, 0.5, 1.0] {
            let mut bench = Bench::weightless();
            let shape = shape.clone().with_collider(bouncy(e));
            let light = bench.put(shape.clone().with_body(moving(1.0, Vec3::X * 4.0)));
            let heavy =
                bench.put(shape.with_body(moving(3.0, Vec3::ZERO)).with_position(Vec3::X * 2.03));
            bench.run(1.0);
            assert_close(bench.of(light).velocity, Vec3::X * (1.0 - 3.0 * e), 0.05);
            assert_close(bench.of(heavy).velocity, Vec3::X * (1.0 + e), 0.05);
        }
    }
}

#[test]
fn a_glancing_blow_leaves_along_the_line_of_centres_and_a_near_miss_misses() {
    let play = |aside: f32| {
        let mut bench = Bench::weightless();
        let smooth = ball(0.5).with_collider(bouncy(1.0).with_friction(0.0));
        let start = Vec3::new(-3.1, 0.0, aside);
        bench.put(smooth.clone().with_position(start).with_body(moving(1.0, Vec3::X * 30.0)));
        let struck = bench.put(smooth.with_body(moving(1.0, Vec3::ZERO)));
        bench.run(0.5);
        bench.of(struck).velocity
    };
    assert_close(play(0.6), Vec3::new(0.8, 0.0, -0.6) * 0.8 * 30.0, 0.05);
    assert_eq!(play(1.01), Vec3::ZERO);
}

#[test]
fn two_fast_bodies_collide_and_keep_their_momentum() {
    let mut bench = Bench::weightless();
    let tilted = block(Vec3::splat(0.3)).with_rotation(Quat::from_rotation_z(0.3));
    let left = bench.put(tilted.with_body(moving(1.0, Vec3::X * 200.0)));
    let right = ball(0.2).with_body(moving(2.0, Vec3::X * -150.0));
    let right = bench.put(right.with_position(Vec3::X * 20.0));
    assert!(!bench.run(0.2).is_empty());
    let (left, right) = (bench.of(left).velocity, bench.of(right).velocity);
    assert_close(left + right * 2.0, Vec3::X * -100.0, 0.01);
    assert!(left.x < 50.0, "{left}");
}

#[test]
fn a_capsule_shot_at_a_thin_wall_stops_there() {
    let mut bench = Bench::weightless();
    let wall = BodyDescriptor::fixed(Shape::cuboid(Vec3::new(0.02, 10.0, 10.0)).unwrap());
    bench.put(wall.with_position(Vec3::X * 30.0));
    let shot = bench.put(capsule(0.1, 0.2).with_body(moving(1.0, Vec3::X * 500.0)));
    bench.run(0.1);
    assert_near(bench.of(shot).position.x, 29.8, 0.2);
    bench.run(1.0);
    assert!(bench.of(shot).position.x < 29.9);
}

#[test]
fn a_bouncy_box_comes_to_rest_in_strong_gravity_whichever_was_made_first() {
    for floor_first in [true, false] {
        let mut bench = Bench::new();
        bench.set_settings(PhysicsSettings::default().with_gravity(Vec3::Y * -100.0)).unwrap();
        let cube = cube_at(0.0, 3.0, 0.0).with_collider(bouncy(0.5));
        for body in if floor_first { [floor(), cube] } else { [cube, floor()] } {
            bench.put(body);
        }
        for mut bench in bench.with_and_without_sleep() {
            bench.run(3.0);
            assert_below("its speed", bench.top_speed(), 1e-3);
            assert_near(bench.movable().next().unwrap().position.y, 0.5, 1e-3);
        }
    }
}

#[test]
fn bodies_spawned_overlapping_part_gently() {
    let shapes = [ball(0.5), block(Vec3::ONE), capsule(0.5, 0.3), cylinder(0.5, 0.5)];
    for (first, second) in shapes.iter().flat_map(|a| shapes.iter().map(move |b| (a, b))) {
        for offset in [Vec3::ZERO, Vec3::new(0.2, 0.1, 0.05)] {
            let mut bench = Bench::weightless();
            let (a, b) =
                (bench.put(first.clone()), bench.put(second.clone().with_position(offset)));
            for _ in 0..240 {
                bench.tick();
                assert!(bench.of(a).velocity.distance(bench.of(b).velocity) <= 3.0);
            }
            let apart = bench.of(a).position.distance(bench.of(b).position);
            assert!(apart > 0.99, "{apart} between {first:?} and {second:?}");
        }
    }
}

#[test]
fn a_fast_body_that_just_clears_an_edge_flies_on() {
    for body in [ball(0.5), block(Vec3::ONE), capsule(0.3, 0.2), cylinder(0.5, 0.5)] {
        for start in [-3.0, -3.3, -3.6] {
            let mut bench = Bench::weightless();
            bench.put(BodyDescriptor::fixed(Shape::cuboid(Vec3::ONE).unwrap()));
            let flying = body.clone().with_body(moving(1.0, Vec3::X * 50.0));
            let flying = bench.put(flying.with_position(Vec3::new(start, 1.01, 0.0)));
            assert_eq!(bench.run(0.2), [], "{body:?} from {start}");
            assert_eq!(bench.of(flying).velocity, Vec3::X * 50.0);
        }
    }
}
