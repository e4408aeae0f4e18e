//! What the runtime adds to an aspect's context.

use std::any::Any;
use std::collections::HashSet;
use std::sync::{Arc, Mutex};

use windback_ecs::World;
use windback_input::{Action, Actions, Controls, PadStatus, Rebinds, Rumble};
use windback_math::Rng;
use windback_reflect::{Reflect, unknown_name};
use windback_resources::{Ref, ResourceError};
use windback_scene::{Context, SceneError};

use crate::{Exit, Flow, Outbox, Rewind, Rumbles, Saves, Time, WorldKey, resource_of, world_named};

/// The names of the unknown actions that have been warned of.
#[derive(Default)]
pub(crate) struct Warned(Mutex<HashSet<String>>);

/// Time, input and chance, for the hooks of aspects. In `update` each is the presentation's own.
pub trait GameContext: sealed::Context {
    /// The length of this tick, or of this frame, in seconds.
    fn dt(&self) -> f32;

    /// How far the world has come.
    fn time(&self) -> Time;

    /// In the simulation, the whole number of ticks nearest to a time in seconds, as a timer takes it.
    fn ticks_in(&self, seconds: f32) -> u32 {
        (seconds / self.dt()).round() as u32
    }

    /// An action of the first player. An unknown name is idle, and is warned of once.
    fn action(&self, name: &str) -> Action {
        self.action_of(0, name)
    }

    /// An action of any player, counted from 0.
    fn action_of(&self, player: usize, name: &str) -> Action;

    /// Whether a player has a gamepad, and whether it has just come or gone.
    fn pad(&self, player: usize) -> PadStatus;

    /// Shakes a player's gamepad, if they have one.
    fn rumble(&mut self, player: usize, rumble: Rumble);

    /// Switches input contexts, and captures the cursor.
    fn controls(&mut self) -> Result<&mut Controls, SceneError>;

    /// From `update`, the player's own changes to the bindings.
    fn rebinds(&mut self) -> Result<&mut Rebinds, SceneError>;

    /// The world's random numbers.
    fn rng(&mut self) -> Result<&mut Rng, SceneError>;

    /// From `update`, sends a command to the next tick, as [`Outbox::send`] does.
    fn send(&mut self, command: &dyn Reflect) -> Result<(), SceneError>;

    /// Switches scenes, opens worlds, pauses and slows time.
    fn flow(&mut self) -> Result<&mut Flow, SceneError>;

    /// Saves the game, and loads one.
    fn saves(&mut self) -> Result<&mut Saves, SceneError>;

    /// Winds time back, and tells whether it is being wound.
    fn rewind(&mut self) -> Result<&mut Rewind, SceneError>;

    /// A resource, or `None` while it is loaded in the background. In the simulation, the tick in
    /// which it arrives is recorded.
    fn resource<T: Any + Send + Sync>(
        &mut self,
        name: &Ref<T>,
    ) -> Result<Option<Arc<T>>, ResourceError>;

    /// From `update`, any open world, as [`world_named`] gives it.
    fn world_named(&self, name: &str) -> Option<&World>;

    /// Ends the run after this tick or frame.
    fn exit(&mut self);
}

mod sealed {
    pub trait Context {}
    impl Context for windback_scene::Context<'_> {}
}

impl GameContext for Context<'_> {
    #[inline]
    fn dt(&self) -> f32 {
        self.time().dt
    }

    #[inline]
    fn time(&self) -> Time {
        self.singleton().copied().unwrap_or_default()
    }

    fn action_of(&self, player: usize, name: &str) -> Action {
        let Ok(actions) = self.singleton::<Actions>() else { return Action::default() };
        let action = actions.of(player, name);
        if !action.is_known()
            && let Some(Ok(mut warned)) =
                self.world().singleton::<Warned>().map(|warned| warned.0.lock())
            && !warned.contains(name)
        {
            warned.insert(name.to_owned());
            tracing::warn!("{}", unknown_name(name, "an action", actions.names().iter()));
        }
        action
    }

    fn pad(&self, player: usize) -> PadStatus {
        self.world().singleton::<Actions>().map(|actions| actions.pad(player)).unwrap_or_default()
    }

    fn rumble(&mut self, player: usize, rumble: Rumble) {
        if let Some(rumbles) = self.world_mut().singleton_mut::<Rumbles>() {
            rumbles.play(player, rumble);
        }
    }

    fn controls(&mut self) -> Result<&mut Controls, SceneError> {
        self.singleton_mut()
    }

    fn rebinds(&mut self) -> Result<&mut Rebinds, SceneError> {
        self.singleton_mut()
    }

    fn rng(&mut self) -> Result<&mut Rng, SceneError> {
        self.singleton_mut()
    }

    fn send(&mut self, command: &dyn Reflect) -> Result<(), SceneError> {
        self.singleton_mut::<Outbox>().map(|outbox| outbox.send(command))
    }

    fn flow(&mut self) -> Result<&mut Flow, SceneError> {
        self.singleton_mut()
    }

    fn saves(&mut self) -> Result<&mut Saves, SceneError> {
        self.singleton_mut()
    }

    fn rewind(&mut self) -> Result<&mut Rewind, SceneError> {
        self.singleton_mut()
    }

    fn resource<T: Any + Send + Sync>(
        &mut self,
        name: &Ref<T>,
    ) -> Result<Option<Arc<T>>, ResourceError> {
        let found = resource_of(self.world(), name);
        if found.is_none() && self.world().singleton::<WorldKey>().is_some() {
            self.flow().into_iter().for_each(|flow| flow.fetch(name));
        }
        found.transpose()
    }

    fn world_named(&self, name: &str) -> Option<&World> {
        world_named(self.world(), name)
    }

    fn exit(&mut self) {
        self.world_mut().insert_singleton(Exit);
    }
}
