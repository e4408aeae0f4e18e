//! Moves the same nodes on both sides, and times bringing world transforms up to date.

use bevy_ecs::prelude::{ChildOf, IntoScheduleConfigs, Schedule};
use bevy_ecs::schedule::SingleThreadedExecutor;
use bevy_tasks::{ComputeTaskPool, TaskPoolBuilder};
use bevy_transform::components::GlobalTransform;
use bevy_transform::systems::{self, StaticTransformOptimizations};
use peers_harness::{Pairs, Row, seconds};
use windback_ecs::{Entity, TaskPool, World};
use windback_math::{Rng, Transform};
use windback_scene::{Transforms, WorldTransform};

use crate::forest::{forest, plant};
use crate::{NODES, PAIRS};

const THREADS: usize = if cfg!(feature = "parallel") { 2 } else { 1 };
/// A sample is the mean of this many steps, so that neither side is timed only from a cold cache.
const STEPS: usize = 5;
const NUDGE: f32 = 0.001;

trait Side {
    fn nudge(&mut self, node: usize);
    fn propagate(&mut self);
    fn position(&self, node: usize) -> [f32; 3];
}

struct Ours(World, Vec<Entity>);

impl Ours {
    fn new() -> Self {
        let mut world = World::new();
        world.insert_singleton(TaskPool::new(THREADS));
        let nodes = plant(&mut world, NODES);
        Self(world, nodes)
    }
}

impl Side for Ours {
    fn nudge(&mut self, node: usize) {
        self.0.get_mut::<Transform>(self.1[node]).unwrap().translation.x += NUDGE;
    }

    fn propagate(&mut self) {
        self.0.begin_step();
        self.0.propagate_transforms();
    }

    fn position(&self, node: usize) -> [f32; 3] {
        self.0.get::<WorldTransform>(self.1[node]).unwrap().translation().to_array()
    }
}

type BevyTransform = bevy_transform::components::Transform;

struct Bevy(bevy_ecs::world::World, Vec<bevy_ecs::entity::Entity>, Schedule);

impl Bevy {
    fn new(optimizations: StaticTransformOptimizations) -> Self {
        ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(THREADS).build());
        let (mut world, mut nodes) = (bevy_ecs::world::World::new(), Vec::new());
        world.insert_resource(optimizations);
        for (parent, Transform { translation, rotation, .. }) in forest(NODES) {
            let mut local = BevyTransform::from_translation(translation.to_array().into());
            [local.rotation.x, local.rotation.y, local.rotation.z, local.rotation.w] =
                rotation.to_array();
            nodes.push(match parent {
                Some(parent) => world.spawn((local, ChildOf(nodes[parent]))).id(),
                None => world.spawn(local).id(),
            });
        }
        // The systems are a chain, and share out their own work.
        let mut schedule = Schedule::default();
        schedule.set_executor(SingleThreadedExecutor::new()).add_systems(
            (
                systems::mark_dirty_trees,
                systems::propagate_parent_transforms,
                systems::sync_simple_transforms,
            )
                .chain(),
        );
        Self(world, nodes, schedule)
    }
}

impl Side for Bevy {
    fn nudge(&mut self, node: usize) {
        self.0.get_mut::<BevyTransform>(self.1[node]).unwrap().translation.x += NUDGE;
    }

    fn propagate(&mut self) {
        self.2.run(&mut self.0);
        self.0.clear_trackers();
    }

    fn position(&self, node: usize) -> [f32; 3] {
        self.0.get::<GlobalTransform>(self.1[node]).unwrap().translation().to_array()
    }
}

/// Each step moves another seeded choice of nodes, at any depth. The moving is not timed.
fn sampler(side: &mut dyn Side, moving: usize) -> impl FnMut() -> f64 {
    let (mut rng, mut order) = (Rng::new(2), (0..NODES).collect::<Vec<_>>());
    side.propagate();
    move || {
        let step = |_| {
            for place in (0..moving).take_while(|_| moving < NODES) {
                order.swap(place, place + rng.below(NODES - place));
            }
            order[..moving].iter().for_each(|&node| side.nudge(node));
            seconds(|| side.propagate())
        };
        (0..STEPS).map(step).sum::<f64>() / STEPS as f64
    }
}

fn compare(name: &str, moving: usize) -> Row {
    let mut ours = Ours::new();
    let mut marking = Bevy::new(StaticTransformOptimizations::Enabled);
    let mut sweeping = Bevy::new(StaticTransformOptimizations::Disabled);
    let pairs = Pairs::sample_each(
        PAIRS,
        &mut sampler(&mut ours, moving),
        &mut [&mut sampler(&mut marking, moving), &mut sampler(&mut sweeping, moving)],
    );
    for (theirs, node) in
        [&marking, &sweeping].iter().flat_map(|&it| (0..NODES).map(move |n| (it, n)))
    {
        let (a, b) = (ours.position(node), theirs.position(node));
        assert!((0..3).all(|axis| (a[axis] - b[axis]).abs() < 1e-3), "node {node}: {a:?}, {b:?}");
    }
    let rows = pairs.into_iter().zip(["on", "off"]).map(|(pairs, state)| {
        let note = format!("bevy_transform on {THREADS} threads, static optimisations {state}");
        pairs.scaled(1e3).row(name, "ms").with_note(note)
    });
    rows.max_by(|a, b| a.ratio.total_cmp(&b.ratio)).unwrap()
}

pub fn all_moving(name: &str) -> Row {
    compare(name, NODES)
}

pub fn few_moving(name: &str) -> Row {
    compare(name, NODES / 100)
}
