//! What enters and leaves sensors.

use std::collections::BTreeSet;

use windback_math::{Rng, Vec2};
use windback_physics::SensorEventKind::{self, Entered, Left};
use windback_physics::{
    Body, BodyDescriptor, BodyId, Character, Collider, Filter, Quat, Shape, TaskPool, Vec3,
};

use crate::bench::{Bench, DT, ball, block, cube_at};
use crate::queries::model::{KINDS, Model};

fn sensing() -> Collider {
    Collider::default().with_sensor(true)
}

fn zone(size: Vec3) -> BodyDescriptor {
    BodyDescriptor::fixed(Shape::cuboid(size).unwrap()).with_collider(sensing())
}

fn tick(bench: &mut Bench) -> Vec<(SensorEventKind, BodyId, BodyId)> {
    bench.tick();
    bench.sensor_events().iter().map(|event| (event.kind, event.sensor, event.body)).collect()
}

fn inside(bench: &Bench, sensor: BodyId) -> Vec<BodyId> {
    bench.in_sensor(sensor).unwrap().collect()
}

#[test]
fn a_ball_enters_and_leaves_in_the_steps_that_its_speed_gives() {
    let mut bench = Bench::weightless();
    let sensor = bench.put(zone(Vec3::splat(2.0)).with_user_data(1));
    let moving = Body::dynamic().with_velocity(Vec3::X * 0.1 / DT);
    let ball =
        bench.put(ball(0.5).with_body(moving).with_position(Vec3::X * -3.05).with_user_data(2));
    let mut seen = Vec::new();
    for step in 1..=60 {
        bench.tick();
        let events = bench.sensor_events().iter();
        seen.extend(events.map(|it| (step, it.kind, it.sensor_user_data, it.body_user_data)));
        assert_eq!(inside(&bench, sensor) == [ball], (16..46).contains(&step));
    }
    assert_eq!(seen, [(16, Entered, 1, 2), (46, Left, 1, 2)]);
    assert_eq!(bench.of(ball).velocity, moving.velocity);
}

#[test]
fn a_bullet_enters_and_leaves_a_thin_sensor_in_one_step_and_a_near_miss_does_not() {
    let corners =
        [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(|(x, z)| Vec3::new(x, 0.0, z));
    let sheet = Shape::mesh(corners.to_vec(), vec![[0, 1, 2], [0, 2, 3]]).unwrap();
    for shape in [Shape::plane(Vec2::splat(2.0)).unwrap(), sheet] {
        for spin in [0.0, 40.0] {
            let mut bench = Bench::weightless();
            let sensor = bench.put(BodyDescriptor::fixed(shape.clone()).with_collider(sensing()));
            let way = Vec3::new(0.0, -400.0, 300.0);
            let fast = Body::dynamic().with_velocity(way).with_angular_velocity(Vec3::X * spin);
            let [hit, _] = [0.99, 1.02].map(|x| {
                let start = Vec3::X * x - way * (0.4 * DT);
                bench.put(block(Vec3::splat(0.01)).with_body(fast).with_position(start))
            });
            assert_eq!(tick(&mut bench), [(Entered, sensor, hit), (Left, sensor, hit)]);
            assert_eq!(tick(&mut bench), []);
        }
    }
}

#[test]
fn a_ball_that_is_struck_from_a_long_rest_trips_a_thin_sensor_in_that_step() {
    let mut bench = Bench::weightless();
    let gate = bench.put(zone(Vec3::new(0.01, 1.0, 1.0)).with_position(Vec3::X * 0.5));
    let struck = bench.put(ball(0.1).with_collider(Collider::default().with_restitution(1.0)));
    bench.run(2.0);
    let club = Body::dynamic().with_mass(100.0).with_velocity(Vec3::X * 120.0);
    let unsensed = Collider::default().with_layers(2);
    bench.set_collider(gate, sensing().with_mask(1)).unwrap();
    bench.put(ball(0.1).with_body(club).with_collider(unsensed).with_position(Vec3::X * -0.5));
    assert_eq!(tick(&mut bench), [(Entered, gate, struck), (Left, gate, struck)]);
}

#[test]
fn a_blade_that_swings_through_a_body_senses_it_but_one_that_is_put_beyond_does_not() {
    let mut bench = Bench::weightless();
    let blade = zone(Vec3::new(4.0, 0.02, 0.02)).with_body(Body::kinematic());
    let blade = bench.put(blade.with_rotation(Quat::from_rotation_y(-0.7)));
    let [struck, _] = [1.8, 2.2].map(|x| bench.put(ball(0.1).with_position(Vec3::X * x)));
    bench.run(2.0);
    bench.set_target(blade, Vec3::ZERO, Quat::from_rotation_y(0.7)).unwrap();
    assert_eq!(tick(&mut bench), [(Entered, blade, struck), (Left, blade, struck)]);
    bench.set_pose(blade, Vec3::ZERO, Quat::from_rotation_y(-0.7)).unwrap();
    assert_eq!(tick(&mut bench), []);
}

#[test]
fn a_fast_character_trips_a_thin_sensor() {
    let mut bench = Bench::with_floor();
    let wire = bench.put(zone(Vec3::new(0.01, 4.0, 4.0)).with_position(Vec3::X * 1.5));
    let person = BodyDescriptor::kinematic(Shape::capsule(0.3, 0.6).unwrap());
    let person = bench.put(person.with_position(Vec3::Y * 0.91));
    bench.tick();
    bench.move_character(person, &Character::default(), Vec3::X * 200.0, DT).unwrap();
    assert_eq!(tick(&mut bench), [(Entered, wire, person), (Left, wire, person)]);
}

#[test]
fn whatever_ends_the_overlap_gives_one_left() {
    type Ending = fn(&mut Bench, BodyId, BodyId) -> Result<(), windback_physics::Error>;
    let endings: [Ending; 11] = [
        |bench, sensor, _| bench.remove(sensor),
        |bench, _, body| bench.remove(body),
        |bench, sensor, _| bench.set_pose(sensor, Vec3::X * 50.0, Quat::IDENTITY),
        |bench, _, body| bench.set_pose(body, Vec3::X * 50.0, Quat::IDENTITY),
        |bench, sensor, _| bench.set_shape(sensor, Shape::sphere(0.1).ok()),
        |bench, _, body| bench.set_shape(body, None),
        |bench, sensor, _| bench.set_collider(sensor, Collider::default()),
        |bench, sensor, _| bench.set_collider(sensor, sensing().with_mask(2)),
        |bench, _, body| bench.set_collider(body, sensing()),
        |bench, _, body| bench.set_body(body, None),
        |bench, _, body| bench.set_body(body, Some(Body::dynamic().with_force(Vec3::X * 1e30))),
    ];
    for (index, end) in endings.into_iter().enumerate() {
        let mut bench = Bench::weightless();
        let sensor = bench.put(zone(Vec3::splat(4.0)).with_user_data(1));
        let body = bench.put(cube_at(1.0, 0.0, 0.0).with_user_data(2));
        assert_eq!(tick(&mut bench), [(Entered, sensor, body)]);
        (0..120).for_each(|_| assert_eq!(tick(&mut bench), []));
        bench.set_collider(body, Collider::default().with_layers(5)).unwrap();
        assert_eq!(tick(&mut bench), [], "an edit that changes nothing is silent");

        end(&mut bench, sensor, body).unwrap();
        bench.put(BodyDescriptor::default().with_user_data(3));
        assert_eq!(tick(&mut bench), [(Left, sensor, body)], "ending {index}");
        let event = bench.sensor_events()[0];
        assert_eq!((event.sensor_user_data, event.body_user_data), (1, 2));
        assert_eq!(tick(&mut bench), []);
    }
}

#[test]
fn a_sensor_notices_what_can_move_and_shares_a_layer() {
    let mut bench = Bench::with_floor();
    let resting = bench.put(cube_at(0.0, 0.5, 0.0));
    let kinematic = bench.put(cube_at(2.0, 0.5, 0.0).with_body(Body::kinematic()));
    bench.put(cube_at(-2.0, 0.5, 0.0).with_collider(Collider::default().with_mask(1)));
    bench.put(zone(Vec3::ONE).with_body(Body::kinematic()));
    bench.run(3.0);
    let sensor = bench.put(zone(Vec3::splat(9.0)).with_collider(sensing().with_layers(2)));
    assert_eq!(tick(&mut bench), [(Entered, sensor, resting), (Entered, sensor, kinematic)]);
    bench.remove(resting).unwrap();
    assert_eq!(inside(&bench, sensor), [kinematic]);
    assert_eq!(inside(&bench, kinematic), []);
}

#[test]
fn going_from_one_sensor_to_another_tells_of_the_leaving_first() {
    let mut bench = Bench::weightless();
    let [a, b] = [0.0, 5.0].map(|x| bench.put(zone(Vec3::ONE).with_position(Vec3::X * x)));
    let body = bench.put(cube_at(5.0, 0.0, 0.0));
    bench.tick();
    bench.set_pose(body, Vec3::ZERO, Quat::IDENTITY).unwrap();
    assert_eq!(tick(&mut bench), [(Left, b, body), (Entered, a, body)]);
}

#[test]
fn sensors_follow_a_shift_of_the_origin_without_an_event() {
    let (mut bench, far) = (Bench::weightless(), Vec3::new(1e4, 0.0, -5e3));
    let sensor = bench.put(zone(Vec3::splat(2.0)).with_position(far));
    let moving = Body::dynamic().with_velocity(Vec3::X * 0.1 / DT);
    let ball = bench.put(ball(0.55).with_body(moving).with_position(far));
    assert_eq!(tick(&mut bench), [(Entered, sensor, ball)]);
    bench.shift_origin(far).unwrap();
    (1..15).for_each(|_| assert_eq!(tick(&mut bench), []));
    assert_eq!(tick(&mut bench), [(Left, sensor, ball)]);
}

/// A pile falls through sensors of every shape and kind.
fn sensed_pile(side: usize) -> (Bench, Vec<(BodyId, Shape)>) {
    let (mut bench, mut rng) = (Bench::pile(side, 4), Rng::new(1));
    let sensors = (0..2 * KINDS).map(|index| {
        let model = Model::random(index % KINDS, &mut rng);
        let mut sensor = BodyDescriptor::fixed(model.shape.clone()).with_collider(sensing());
        if index >= KINDS {
            let kind =
                if index % 2 == 0 || model.is_mesh() { Body::kinematic() } else { Body::dynamic() };
            let drifting = kind.with_velocity(rng.direction()).with_gravity_scale(0.1);
            sensor = sensor.with_body(drifting.with_angular_velocity(rng.direction()));
        }
        let position = rng.point(Vec3::new(-3.0, 0.0, -3.0), Vec3::splat(3.0));
        (bench.put(sensor.with_position(position).with_rotation(rng.rotation())), model.shape)
    });
    let sensors = sensors.collect();
    (bench, sensors)
}

#[test]
fn events_add_up_to_what_an_overlap_query_finds() {
    let (mut bench, sensors) = sensed_pile(4);
    let (mut told, mut overlaps, mut count) = (BTreeSet::new(), Vec::new(), 0);
    for _ in 0..150 {
        for (kind, sensor, body) in tick(&mut bench) {
            let pair = (sensor, body);
            assert!(if kind == Entered { told.insert(pair) } else { told.remove(&pair) });
            count += 1;
        }
        for (sensor, shape) in &sensors {
            let listed = inside(&bench, *sensor);
            assert!(told.iter().filter(|it| it.0 == *sensor).map(|it| &it.1).eq(&listed));
            let (at, filter) = (bench.of(*sensor), Filter::default().with_statics(false));
            bench.overlap_shape(shape, at.position, at.rotation, &filter, &mut overlaps).unwrap();
            let found: BTreeSet<_> = overlaps.iter().map(|overlap| overlap.body).collect();
            for &body in found.symmetric_difference(&listed.into_iter().collect()) {
                let hit = bench.closest_to_shape(body, shape, at.position, at.rotation);
                let hit = hit.unwrap().unwrap();
                assert!(hit.distance < 1.1e-3 && hit.depth < 1e-5, "{sensor}: {hit:?}");
            }
        }
    }
    assert!(count > 300, "{count}");
}

#[test]
fn events_are_the_same_after_a_restore_and_on_more_threads() {
    let (mut bench, _) = sensed_pile(8);
    bench.run(0.3);
    let mut restored = bench.clone();
    restored.pool = TaskPool::new(3);
    let run = |bench: &mut Bench| (0..30).map(|_| tick(bench)).collect::<Vec<_>>();
    let events = run(&mut bench);
    assert!(events.concat().len() > 50);
    assert_eq!(events, run(&mut restored));
}
