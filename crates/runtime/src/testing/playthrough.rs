use std::ops::{Deref, DerefMut};
use std::path::Path;

use windback_ecs::{Component, Entity};
use windback_math::Vec3;
use windback_scene::{Aspect, Aspects, SceneError, Transforms, Tree};

use crate::{App, Error, Game, Result};

/// A recording, played with no window for a test to look at. It is also the [`Game`].
///
/// Nodes are named by their id, or else by their path, in the main world.
#[derive(Debug)]
pub struct Playthrough {
    game: Game,
}

impl Playthrough {
    /// Starts the game as `--replay` does, so any difference from the recorded state is an error.
    pub fn exact(app: App, recording: impl AsRef<Path>) -> Result<Self> {
        Self::start(app, recording.as_ref(), &[])
    }

    /// Plays the recording's input alone, so the test outlives changes that its assertions allow.
    pub fn open(app: App, recording: impl AsRef<Path>) -> Result<Self> {
        Self::start(app, recording.as_ref(), &["--unchecked"])
    }

    fn start(mut app: App, recording: &Path, more: &[&str]) -> Result<Self> {
        let flags = ["--headless", "--replay", &recording.to_string_lossy()];
        let started = Self { game: app.build_with(flags.iter().chain(more).copied())? };
        started.check_faults().map(|()| started)
    }

    /// Plays until this many ticks have run. It is an error if an aspect or a system fails on the
    /// way, or if the recording or the game ends first.
    pub fn play_to(&mut self, tick: u64) -> Result {
        if tick < self.ticks() {
            return Err(Error::msg(format_args!(
                "tick {tick} is past: this is tick {}",
                self.ticks()
            )));
        }
        self.play_until(|it| Ok(it.ticks() == tick)).map(drop)
    }

    /// Plays until something holds, and returns the tick. Errors are as for [`play_to`](Self::play_to).
    pub fn play_until(&mut self, mut holds: impl FnMut(&Self) -> Result<bool>) -> Result<u64> {
        while !holds(self)? {
            if !self.is_running() {
                return Err(Error::msg(format_args!(
                    "the playthrough ended first, at tick {}",
                    self.ticks()
                )));
            }
            self.game.step()?;
            self.check_faults()?;
        }
        Ok(self.ticks())
    }

    /// Plays the rest. It is an error if an aspect or a system fails on the way.
    pub fn play_to_end(&mut self) -> Result {
        self.play_until(|it| Ok(!it.is_running())).map(drop)
    }

    /// The entity of a node.
    pub fn node(&self, name: &str) -> Result<Entity> {
        let world = self.simulation();
        Ok(world.find_id(name).map_or_else(|| world.find_path(None, name), Ok)?)
    }

    /// A node's component.
    pub fn get<T: Component>(&self, name: &str) -> Result<&T> {
        let missing =
            || SceneError::Missing { node: name.to_owned(), part: std::any::type_name::<T>() };
        Ok(self.simulation().get(self.node(name)?).ok_or_else(missing)?)
    }

    /// A node's aspect.
    pub fn aspect<A: Aspect>(&self, name: &str) -> Result<&A> {
        Ok(self.simulation().aspect(self.node(name)?)?)
    }

    /// Where a node is in the world.
    pub fn position(&self, name: &str) -> Result<Vec3> {
        Ok(self.simulation().world_transform(self.node(name)?)?.translation.into())
    }

    fn check_faults(&self) -> Result {
        self.faults()
            .first()
            .map_or(Ok(()), |fault| Err(Error::msg(format_args!("tick {}: {fault}", self.ticks()))))
    }
}

impl Deref for Playthrough {
    type Target = Game;

    fn deref(&self) -> &Game {
        &self.game
    }
}

impl DerefMut for Playthrough {
    fn deref_mut(&mut self) -> &mut Game {
        &mut self.game
    }
}
