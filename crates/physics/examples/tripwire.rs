//! A turret looks for a target, checks that its shot has room, and fires through a tripwire.

use windback_physics::{
    Body, BodyDescriptor, Collider, DebugOptions, Error, Filter, PhysicsWorld, Ray, Shape,
    ShapeCast, TaskPool, Vec3,
};

const NAMES: [&str; 4] = ["the floor", "the crate", "the tripwire", "the shell"];

fn main() -> Result<(), Error> {
    let (mut world, pool) = (PhysicsWorld::default(), TaskPool::inline());
    let floor = Shape::cuboid(Vec3::new(100.0, 1.0, 100.0))?;
    world.add(BodyDescriptor::fixed(floor).with_position(Vec3::Y * -0.5))?;
    let target = BodyDescriptor::dynamic(Shape::cuboid(Vec3::splat(2.0))?).with_user_data(1);
    world.add(target.with_position(Vec3::new(20.0, 1.0, 0.0)))?;
    let tripwire = BodyDescriptor::fixed(Shape::cuboid(Vec3::new(0.01, 3.0, 3.0))?)
        .with_collider(Collider::default().with_sensor(true));
    world.add(tripwire.with_position(Vec3::new(7.0, 1.5, 0.0)).with_user_data(2))?;
    let name = |user_data: u64| NAMES[user_data as usize];

    // Queries need no step first.
    let turret = Vec3::Y;
    let movable = Filter::default().with_statics(false);
    let Some(nearest) = world.nearest_body(turret, 50.0, &movable)? else { return Ok(()) };
    println!("{} is {} m away", name(nearest.user_data), nearest.distance);

    let (aim, mut hits) = (Ray::new(turret, nearest.point - turret), Vec::new());
    world.cast_ray_all(aim, 50.0, &Filter::default().with_sensors(true), &mut hits)?;
    for hit in &hits {
        println!("the line of sight meets {} at {}", name(hit.user_data), hit.point);
    }
    let shell = Shape::sphere(0.1)?;
    if let Some(hit) = world.cast_shape(&ShapeCast::new(&shell, aim, 50.0), &Filter::default())? {
        println!("a shell would go {:.2} m and hit {}", hit.distance, name(hit.user_data));
    }

    // It goes 5 m a step, and the wire is 1 cm thick.
    let fired = Body::dynamic().with_velocity(aim.direction * 300.0);
    world.add(
        BodyDescriptor::dynamic(shell).with_body(fired).with_position(turret).with_user_data(3),
    )?;
    for step in 1..=5 {
        world.step(1.0 / 60.0, &pool)?;
        for event in world.sensor_events() {
            let [body, sensor] = [event.body_user_data, event.sensor_user_data].map(name);
            println!("step {step}: {body} {:?} {sensor}", event.kind);
        }
    }

    let mut lines = 0;
    world.debug_draw(&DebugOptions::default(), |_| lines += 1)?;
    println!("a renderer would draw all this in {lines} lines");
    Ok(())
}
