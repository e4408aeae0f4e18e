//! Throws a ball at a tower of boxes, tells of the hard hits, and winds the world back.

use windback_physics::{Body, BodyDescriptor, Error, PhysicsWorld, Shape, TaskPool, Vec3};

fn main() -> Result<(), Error> {
    let names = ["the floor", "the ball", "a box"];
    let mut world = PhysicsWorld::default();
    let floor = Shape::cuboid(Vec3::new(100.0, 1.0, 100.0))?;
    world.add(BodyDescriptor::fixed(floor).with_position(Vec3::Y * -0.5))?;
    world.add(
        BodyDescriptor::dynamic(Shape::sphere(0.4)?)
            .with_body(Body::dynamic().with_mass(5.0).with_velocity(Vec3::new(10.0, 3.0, 0.0)))
            .with_position(Vec3::new(-6.0, 1.5, 0.1))
            .with_user_data(1),
    )?;
    for level in 0..6 {
        let cube = BodyDescriptor::dynamic(Shape::cuboid(Vec3::ONE)?).with_user_data(2);
        world.add(cube.with_position(Vec3::Y * (level as f32 + 0.5)))?;
    }

    let pool = TaskPool::inline();
    let mut rewound = world.clone();
    for step in 0..240 {
        world.step(1.0 / 60.0, &pool)?;
        for hit in world.collisions().iter().filter(|collision| collision.impulse > 2.0) {
            let [a, b] = hit.user_data.map(|index| names[index as usize]);
            println!(
                "step {step}: {a} and {b} meet at {:.2} with {:.1} N s",
                hit.point, hit.impulse
            );
        }
    }
    for _ in 0..240 {
        rewound.step(1.0 / 60.0, &pool)?;
    }
    println!("the run ends at {:016x}, and its replay at {:016x}", world.hash(), rewound.hash());
    Ok(())
}
