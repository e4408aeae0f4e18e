//! Every kind of body together, on rough ground.

use windback_math::Rng;
use windback_physics::{Body, BodyDescriptor, Shape, TaskPool, Vec2, Vec3};

use super::*;
use crate::bench::*;

/// A bowl with bumps.
fn height(x: f32, z: f32) -> f32 {
    let bumps =
        0.5 * scalar::sin(0.9 * x) * scalar::sin(0.8 * z) + 0.1 * scalar::sin(5.0 * x + 3.0 * z);
    0.01 * (x * x + z * z) + bumps
}

fn strewn(ground: Shape) -> Bench {
    let (mut bench, mut rng) = (Bench::new(), Rng::new(13));
    bench.put(BodyDescriptor::fixed(ground));
    let shapes = [
        Shape::sphere(0.4).unwrap(),
        Shape::cuboid(Vec3::new(0.9, 0.3, 0.6)).unwrap(),
        Shape::capsule(0.2, 0.3).unwrap(),
        Shape::cylinder(0.35, 0.25).unwrap(),
        Shape::ellipsoid(Vec3::new(0.5, 0.2, 0.3)).unwrap(),
        rock(&mut rng, 0.5),
        table().scaled(Vec3::splat(0.7)).unwrap(),
    ];
    for (index, shape) in (0..300u16).zip(shapes.iter().cycle()) {
        let cell = Vec3::from([index % 10, index / 100, index / 10 % 10].map(f32::from));
        let body = BodyDescriptor::dynamic(shape.clone()).with_rotation(rng.rotation());
        let body = body.with_body(Body::dynamic().with_angular_damping(1.0));
        bench.put(body.with_position(cell * 1.7 + Vec3::new(-7.6, 4.0, -7.6)));
    }
    bench
}

fn field() -> Shape {
    let sample = |at: u16| height(f32::from(at % 81) * 0.5 - 20.0, f32::from(at / 81) * 0.5 - 20.0);
    let heights: Vec<f32> = (0..81 * 81).map(sample).collect();
    Shape::height_field(81, 81, &heights, Vec2::splat(0.5)).unwrap()
}

#[test]
fn hundreds_of_mixed_bodies_settle_on_rough_ground_and_none_gets_through() {
    for ground in [sheet([80, 80], 0.5, height), field()] {
        let mut bench = awake(strewn(ground));
        bench.run(15.0);
        let mut speeds = Vec::new();
        for body in bench.bodies().skip(1) {
            let centre = bench.shape(body.id).unwrap().unwrap().center_of_mass();
            let Vec3 { x, y, z } = body.position + body.rotation * centre;
            assert!(y > height(x, z) - 0.05 && x.abs().max(z.abs()) < 20.0, "{body:?}");
            speeds.push(body.velocity.length());
        }
        speeds.sort_by(f32::total_cmp);
        assert_below("the speed that 97% are under", speeds[291], 0.015);
    }
}

#[test]
fn bodies_shot_at_rough_ground_stay_over_it() {
    let (ground, mut rng) = (sheet([80, 80], 0.5, height), Rng::new(14));
    let mut through = Vec::new();
    for (name, body) in sliders().iter().cycle().take(400) {
        let mut bench = Bench::new();
        bench.put(BodyDescriptor::fixed(ground.clone()));
        let speed = *rng.pick(&[10.0, 30.0, 100.0]).unwrap();
        let shot =
            Body::dynamic().with_velocity((rng.direction() * 0.7 - Vec3::Y).normalize() * speed);
        let place = rng.point(Vec3::new(-3.0, 2.0, -3.0), Vec3::splat(3.0));
        let id = bench
            .put(body.clone().with_body(shot).with_position(place).with_rotation(rng.rotation()));
        bench.run(6.0 / speed + 0.1);
        let centre = bench.shape(id).unwrap().unwrap().center_of_mass();
        let Vec3 { x, y, z } = bench.of(id).position + bench.of(id).rotation * centre;
        if y < height(x, z) - 0.15 && x.abs().max(z.abs()) < 19.0 {
            through.push((*name, speed));
        }
    }
    assert_eq!(through, []);
}

#[test]
fn they_take_the_same_course_on_two_threads_and_after_a_clone() {
    let mut alone = strewn(sheet([80, 80], 0.5, height));
    let mut shared = alone.clone();
    shared.pool = TaskPool::new(2);
    assert_eq!(alone.run(1.5), shared.run(1.5));
    let mut restored = alone.clone();
    let events = alone.run(0.5);
    assert!(events.len() > 100 && events == shared.run(0.5) && events == restored.run(0.5));
    assert!(alone.hash() == shared.hash() && alone.hash() == restored.hash());
}
