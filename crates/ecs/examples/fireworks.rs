//! Rockets burst into sparks. The show is wound back half way, and ends the same the second time.

use std::error::Error;

use windback_ecs::{
    Commands, Entity, Query, Schedule, Single, SingleMut, Stage, TaskPool, With, World,
};

const UPDATE: Stage = Stage::new("update");
const STEP: f32 = 1.0 / 60.0;

#[derive(Clone)]
struct Height(f32);

#[derive(Clone)]
struct Speed(f32);

#[derive(Clone)]
struct Rocket;

#[derive(Clone)]
struct Gravity(f32);

#[derive(Clone)]
struct Clock(u32);

fn launch(mut clock: SingleMut<Clock>, mut commands: Commands) {
    if clock.0.is_multiple_of(30) {
        commands.spawn((Rocket, Height(0.0), Speed(20.0)));
    }
    clock.0 += 1;
}

fn fly(mut bodies: Query<(&mut Height, &mut Speed)>, gravity: Single<Gravity>) {
    bodies.for_each(|(height, speed)| {
        speed.0 -= gravity.0 * STEP;
        height.0 += speed.0 * STEP;
    });
}

fn burst(rockets: Query<(Entity, &Height, &Speed), With<Rocket>>, mut commands: Commands) {
    for (rocket, height, _) in rockets.iter().filter(|(_, _, speed)| speed.0 < 0.0) {
        commands.despawn(rocket);
        (-10..=10_i8).for_each(|speed| commands.spawn((height.clone(), Speed(speed.into()))));
    }
}

fn land(bodies: Query<(Entity, &Height)>, mut commands: Commands) {
    for (entity, height) in &bodies {
        if height.0 < 0.0 {
            commands.despawn(entity);
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut schedule = Schedule::new();
    schedule.add(UPDATE, launch);
    schedule.add(UPDATE, fly).after(launch);
    schedule.add(UPDATE, burst);
    schedule.add(UPDATE, land);

    let mut world = World::new();
    world.register_clone::<Height>();
    world.register_clone::<Speed>();
    world.register_clone::<Rocket>();
    world.register_clone::<Clock>();
    world.exempt::<Gravity>();
    world.insert_singleton(Gravity(9.81));
    world.insert_singleton(Clock(0));

    let pool = TaskPool::default();
    let play = |world: &mut World, label: &str| {
        (0..300).try_for_each(|_| schedule.run_stage(UPDATE, world, &pool))?;
        let total: f32 = world.read::<&Height>().iter().map(|height| height.0).sum();
        println!("{label}: {} in the air, {total} m up in all", world.len());
        Ok::<_, Box<dyn Error>>(())
    };

    play(&mut world, "at 5 s")?;
    let half_way = world.snapshot()?;
    play(&mut world, "at 10 s")?;
    world.restore(&half_way);
    play(&mut world, "at 10 s again")
}
