//! Makes a game's two worlds and fills them.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use windback_ecs::{ChangeTick, World};
use windback_input::{ActionFrame, Actions, Collector, InputMap};
use windback_math::{Rng, StableHasher};
use windback_scene::{Scene, Simulation, Transforms, Types};
use windback_tasks::TaskPool;

use super::stages::Stages;
use crate::app::Parts;
use crate::clock::Clock;
use crate::hooks::Warned;
use crate::{Exit, Flags, Game, Outbox, Plugin, Result, Time, stage};

impl Game {
    pub(crate) fn register(types: &mut Types) {
        types.state::<Time>().state::<Rng>().state::<Actions>().state::<Exit>().hasher(|world| {
            let mut hasher = StableHasher::new();
            world
                .singleton::<Time>()
                .inspect(|time| (time.steps, time.dt.to_bits()).hash(&mut hasher));
            world.singleton::<Rng>().inspect(|rng| rng.hash(&mut hasher));
            hasher.finish()
        });
    }

    pub(crate) fn new(
        parts: Parts,
        types: Arc<Types>,
        bindings: InputMap,
        plugins: Vec<Box<dyn Plugin>>,
        flags: &Flags,
    ) -> Self {
        let Parts { schedule, commands, loader, settings, presentation_actions, .. } = parts;
        let (pool, clock) = (TaskPool::new(settings.threads), Clock::new(settings.tick_rate));
        let mut simulated = bindings.clone();
        presentation_actions.iter().for_each(|action| simulated.unbind(action));
        let furnish = |mut world: World, rng: Rng, bindings: &InputMap| {
            let mut actions = Actions::new();
            actions.advance(&ActionFrame::idle(bindings.names()));
            types.install(&mut world);
            world.insert_singleton(clock.time(0));
            world.insert_singleton(rng);
            world.insert_singleton(actions);
            service(&mut world, loader.resources.clone());
            service(&mut world, pool.clone());
            service(&mut world, flags.clone());
            service(&mut world, Warned::default());
            world
        };
        let simulation = furnish(World::new(), Rng::new(settings.seed), &simulated);
        let mut presentation = furnish(World::apart(), Rng::new(!settings.seed), &bindings);
        service(&mut presentation, Outbox::default());
        Self {
            simulation,
            presentation,
            settings,
            types,
            resources: loader.resources,
            commands,
            stages: Stages { schedule, pool, faults: Vec::new() },
            plugins,
            clock,
            ticks: 0,
            before_last_tick: ChangeTick::ZERO,
            last_frame_end: ChangeTick::ZERO,
            tick_input: Collector::new(simulated),
            frame_input: Collector::new(bindings),
        }
    }

    pub(crate) fn start(&mut self, scene: Option<Scene>) -> Result {
        let Self { simulation, presentation, stages, .. } = self;
        scene.map(|scene| scene.spawn(simulation, Some(presentation)));
        stages.run(stage::STARTUP, simulation);
        simulation.propagate_transforms();
        Simulation::lend(simulation, presentation, 1.0, |world| {
            stages.settle(world);
            world.propagate_transforms();
        });
        self.each_plugin(|plugin, game| plugin.start(game))
    }
}

/// Gives a world a singleton that is no part of its state.
fn service<T: Send + Sync + 'static>(world: &mut World, service: T) {
    world.exempt::<T>();
    world.insert_singleton(service);
}
