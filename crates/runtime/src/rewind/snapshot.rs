//! A whole game at one moment.

use std::fmt;
use std::sync::Arc;

use windback_ecs::Snapshot;

use super::timeline::advice;
use super::{Rewind, Timeline};
use crate::game::Motion;
use crate::{Error, Game, Result};

/// Every simulated world of a [`Game`], exempt ones too, and the past that it could be wound back
/// to. It keeps the resources that those use loaded.
pub struct GameSnapshot {
    worlds: Vec<(Arc<str>, Snapshot)>,
    timeline: Timeline,
}

impl fmt::Debug for GameSnapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GameSnapshot").field("worlds", &self.worlds).finish_non_exhaustive()
    }
}

impl Game {
    /// Captures the simulation. The error names each type that cannot be captured.
    pub fn snapshot(&self) -> Result<GameSnapshot> {
        let worlds = self.worlds.iter().map(|it| {
            let snapshot = it.world.snapshot().map_err(|error| {
                let held = advice(&error.unregistered);
                Error::msg(format_args!("the world {:?} holds {held}", it.name))
            })?;
            Ok((it.name.clone(), snapshot))
        });
        Ok(GameSnapshot { worlds: worlds.collect::<Result<_>>()?, timeline: self.timeline.clone() })
    }

    /// Goes back to a snapshot of this game, or of another built from the same app. From there the
    /// same input gives the same ticks, rewinds included.
    ///
    /// The count of [ticks](Self::ticks) and the presentation stay as they are. This is not input, so
    /// unlike a [`rewind`](Self::rewind) it is in no recording.
    pub fn restore(&mut self, snapshot: &GameSnapshot) {
        self.worlds.retain(|it| snapshot.worlds.iter().any(|(name, _)| *name == it.name));
        for (name, world) in &snapshot.worlds {
            let it = self.open_blank(name);
            it.world.restore(world);
            it.motion = Motion::Still;
        }
        self.timeline.clone_from(&snapshot.timeline);
        Rewind::tell(&mut self.presentation, self.timeline.status());
    }
}
