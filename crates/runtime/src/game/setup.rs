//! Makes a game's worlds and fills them.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use windback_ecs::{ChangeTick, World};
use windback_input::{ActionFrame, ActionNames, Actions, Controls};
use windback_math::{Rng, StableHasher};
use windback_resources::Resources;
use windback_scene::{Transforms, Types};
use windback_tasks::TaskPool;

use super::{Motion, Simulated, Stages, WorldKey, Worlds};
use crate::app::Parts;
use crate::clock::Clock;
use crate::devices::Devices;
use crate::flow::{Loads, Patience, Singletons, Staging};
use crate::hooks::Warned;
use crate::rewind::Timeline;
use crate::save::Saving;
use crate::{
    Exit, Flags, Flow, Game, Keep, Outbox, OwnWorld, Plugin, Result, Rewind, Rumbles, Saves, Time,
};

/// What each new simulated world is given.
pub(crate) struct Furniture {
    flags: Flags,
    pub(crate) actions: ActionNames,
    installers: Vec<fn(&mut World)>,
    pub(crate) singletons: Singletons,
    worlds_made: u64,
}

impl Game {
    pub(crate) fn register(types: &mut Types) {
        types.state::<Time>().state::<Rng>().state::<Actions>().state::<Exit>();
        // A save holds the first four by its own means. The player's fingers are not loaded.
        types.unsaved::<Time>().unsaved::<Rng>().unsaved::<Flow>().unsaved::<Resources>();
        types.unsaved::<Actions>().unsaved::<Exit>().unsaved::<Rewind>();
        types.component::<OwnWorld>();
        types.component::<Keep>().state::<Flow>().state::<Resources>().hasher(|world| {
            let mut hasher = StableHasher::new();
            world
                .singleton::<Time>()
                .inspect(|time| (time.steps, time.dt.to_bits()).hash(&mut hasher));
            world.singleton::<Rng>().inspect(|rng| rng.hash(&mut hasher));
            world.singleton::<Flow>().inspect(|flow| flow.hash_state(&mut hasher));
            hasher.finish()
        });
    }

    pub(crate) fn new(
        parts: Parts,
        types: Arc<Types>,
        plugins: Vec<Box<dyn Plugin>>,
        flags: &Flags,
    ) -> Self {
        let Parts { schedule, commands, loader, settings, maps, .. } = parts;
        let (devices, rebinds) = Devices::new(maps);
        let actions = rebinds.map().names();
        let mut game = Self {
            worlds: Worlds::default(),
            presentation: World::new(),
            furniture: Furniture {
                flags: flags.clone(),
                actions: actions.clone(),
                installers: parts.installers,
                singletons: parts.singletons,
                worlds_made: 0,
            },
            loads: Loads::new(loader, types.clone()),
            hot_reload: parts.hot_reload,
            staging: Staging::default(),
            types,
            commands,
            stages: Stages { schedule, pool: TaskPool::new(settings.threads), faults: Vec::new() },
            plugins,
            clock: Clock::new(settings.tick_rate),
            timeline: Timeline::new(settings.rewind_reach, parts.exempt_worlds),
            settings,
            ticks: 0,
            last_frame_end: ChangeTick::ZERO,
            devices,
            saving: Saving::default(),
        };
        let rng = Rng::new(!game.settings.seed);
        game.presentation = game.furnish(World::apart(), Flow::MAIN, rng, actions);
        service(&mut game.presentation, Outbox::default());
        service(&mut game.presentation, rebinds);
        service(&mut game.presentation, game.settings.preferences.clone());
        game.presentation.insert_singleton(Controls::default());
        let main = game.blank_world(Flow::MAIN);
        game.worlds.insert(main);
        game
    }

    /// A simulated world with no scene, which is not yet one of the game's.
    pub(crate) fn blank_world(&mut self, name: &str) -> Simulated {
        let mut hasher = StableHasher::new();
        hasher.write(name.as_bytes());
        let salt = if name == Flow::MAIN { 0 } else { hasher.finish() };
        let rng = Rng::new(self.settings.seed ^ salt);
        let mut world = self.furnish(World::new(), name, rng, self.furniture.actions.clone());
        self.furniture.worlds_made += 1;
        service(&mut world, WorldKey(self.furniture.worlds_made));
        self.furniture.installers.iter().for_each(|install| install(&mut world));
        Simulated { name: name.into(), world, motion: Motion::Still }
    }

    /// The world of this name, which is made with no scene unless it is open.
    pub(crate) fn open_blank(&mut self, name: &str) -> &mut Simulated {
        if self.worlds.get(name).is_none() {
            let blank = self.blank_world(name);
            self.worlds.insert(blank);
        }
        self.worlds.iter_mut().find(|it| *it.name == *name).expect("it has just been opened")
    }

    fn furnish(&self, mut world: World, name: &str, rng: Rng, names: ActionNames) -> World {
        let mut actions = Actions::new();
        actions.advance(&ActionFrame::idle(names), 0.0);
        self.types.install(&mut world);
        world.insert_singleton(self.clock.time(0));
        world.insert_singleton(rng);
        world.insert_singleton(actions);
        world.insert_singleton(Flow::new(name));
        world.insert_singleton(self.loads.loader.resources.pinned());
        service(&mut world, self.stages.pool.clone());
        service(&mut world, self.furniture.flags.clone());
        service(&mut world, Warned::default());
        world.exempt_scratch(Saves::default);
        world.insert_singleton(Saves::default());
        world.exempt_scratch(Rumbles::default);
        world.insert_singleton(Rumbles::default());
        Rewind::install(&mut world);
        world
    }

    /// Loads the first scene, which unlike a later one must be sound.
    pub(crate) fn start(&mut self) -> Result {
        let scene = self.settings.scene.clone().map(|path| self.loads.now(&path)).transpose()?;
        self.switch_scene(Flow::MAIN, scene);
        self.follow_flow(Patience::Wait);
        let Self { worlds, presentation, stages, .. } = self;
        worlds.lend(presentation, 1.0, |world| {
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
