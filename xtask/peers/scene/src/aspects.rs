//! Moves every node by its own velocity: by an aspect on each, and by one system.

use std::sync::Arc;

use peers_harness::{Pairs, Row, seconds};
use windback_ecs::{Query, Schedule, Single, Stage, TaskPool, World};
use windback_math::{Rng, Transform, Vec3};
use windback_reflect::Reflect;
use windback_scene::{Aspect, Aspects, Context, Result, Types};

use crate::forest::plant;
use crate::{NODES, PAIRS};

const TICKS: usize = 10;
const STAGE: Stage = Stage::new("update");

/// Seconds in a tick, which both sides look up as a game does.
struct Step(f32);

#[derive(Reflect, Clone, Default)]
struct Drift {
    velocity: Vec3,
}

impl Aspect for Drift {
    fn fixed_update(&mut self, cx: &mut Context) -> Result {
        let dt = cx.singleton::<Step>()?.0;
        cx.get_mut::<Transform>()?.translation += self.velocity * dt;
        Ok(())
    }
}

fn drift(mut nodes: Query<(&mut Transform, &Drift)>, step: Single<Step>) {
    let dt = step.0;
    nodes.for_each(|(transform, drift)| transform.translation += drift.velocity * dt);
}

fn world(give: fn(&mut World, windback_ecs::Entity, Drift)) -> World {
    let (mut world, mut types, mut rng) = (World::new(), Types::new(), Rng::new(3));
    types.aspect::<Drift>();
    Arc::new(types).install(&mut world);
    world.insert_singleton(Step(1.0 / 60.0));
    for node in plant(&mut world, NODES) {
        give(&mut world, node, Drift { velocity: rng.direction() });
    }
    world.settle();
    world
}

/// Ticks end as a game's do, by ending the change tick, so that each write is stamped anew.
fn time(world: &mut World, mut tick: impl FnMut(&mut World)) -> f64 {
    let run = || {
        for _ in 0..TICKS {
            tick(world);
            world.settle();
            world.advance_tick();
        }
    };
    seconds(run) / (TICKS * NODES) as f64
}

pub fn against_a_system(name: &str) -> Row {
    let mut scripted = world(|world, node, drift| world.add_aspect(node, drift).unwrap());
    let mut plain = world(|world, node, drift| world.insert(node, drift).unwrap());
    let (mut schedule, pool) = (Schedule::new(), TaskPool::inline());
    schedule.add(STAGE, drift);
    let pairs = Pairs::sample(
        PAIRS,
        || time(&mut scripted, World::fixed_update_aspects),
        || time(&mut plain, |world| schedule.run_stage(STAGE, world, &pool).unwrap()),
    );
    let [scripted, plain] = [&scripted, &plain].map(|world| world.read::<&Transform>().iter());
    assert!(scripted.eq(plain), "both sides must have done the same");
    pairs.scaled(1e9).row(name, "ns a node")
}
