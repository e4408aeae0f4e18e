//! The moments that a game has been through.
//!
//! A moment follows each tick that did something to a world that is not exempt, so neither a pause
//! nor a rewind uses up the reach.

use std::sync::Arc;

use windback_ecs::{History, SnapshotError};
use windback_input::{ActionFrame, Actions};

use super::Status;
use super::log::Log;
use super::track::{Step, Stepper, Track};
use crate::InputFrame;
use crate::flow::owner_of;
use crate::game::{Simulated, Stages, Worlds};
use crate::input::Command;

#[derive(Clone, Default)]
pub(crate) struct Timeline {
    pub(super) reach: u32,
    exempt: Arc<[Box<str>]>,
    /// Whether the moment before the first tick has been recorded.
    has_begun: bool,
    oldest: u64,
    pub(super) present: u64,
    newest: u64,
    pub(super) tracks: Vec<Track>,
    /// The input that led to each moment. It outlasts the moments while it is played again.
    inputs: Log<InputFrame>,
    pub(super) is_playing_again: bool,
    /// How far the last tick went back, if it wound.
    pub(super) wound: Option<i64>,
    /// While time is wound, the worlds' own `Actions` are those of the past.
    pub(super) actions: Option<Actions>,
    /// The types that have been reported.
    uncaptured: Vec<&'static str>,
}

impl Timeline {
    pub(crate) fn new(reach: u32, exempt: Vec<Box<str>>) -> Self {
        Self { reach, exempt: exempt.into(), ..Self::default() }
    }

    pub(super) fn rewinds(&self, world: &str) -> bool {
        // A node's world is exempt with the node's.
        let mut line = std::iter::successors(Some(world), |name| owner_of(name));
        self.reach > 0 && line.all(|name| self.exempt.iter().all(|exempt| **exempt != *name))
    }

    /// Whether the last tick wound this world in place of stepping it.
    pub(crate) fn has_wound(&self, world: &str) -> bool {
        self.wound.is_some() && self.rewinds(world)
    }

    pub(super) fn status(&self) -> Status {
        let (behind, ahead) = (self.present - self.oldest, self.newest - self.present);
        Status { behind: behind as u32, ahead: ahead as u32, wound: self.wound }
    }

    pub(super) fn next_old_input(&self) -> Option<&InputFrame> {
        self.inputs.get(self.present + 1)
    }

    /// The moment that is `ticks` back, or the nearest.
    pub(super) fn moment_back(&self, ticks: i64) -> u64 {
        self.present.saturating_add_signed(ticks.saturating_neg()).clamp(self.oldest, self.newest)
    }

    pub(super) fn check(&self, worlds: &Worlds) -> Result<(), SnapshotError> {
        worlds
            .iter()
            .filter(|it| self.rewinds(&it.name))
            .try_for_each(|it| History::check(&it.world))
    }

    /// Steps a world, and keeps what is needed to repeat that.
    pub(crate) fn step(
        &mut self,
        it: &mut Simulated,
        actions: &ActionFrame,
        commands: Vec<Command>,
        stepper: Stepper<'_>,
    ) {
        let step = Step { actions: actions.clone(), commands, status: self.status() };
        let present = self.present;
        match self.tracks.iter_mut().find(|track| track.name == it.name && track.covers(present)) {
            Some(track) => track.step(&mut it.world, step, stepper),
            None => step.run(&mut it.world, stepper),
        }
    }

    /// The first moment is left until now so that it has what was done to the game after it was built.
    pub(super) fn begin(&mut self, worlds: &mut Worlds, stages: &mut Stages) {
        if !std::mem::replace(&mut self.has_begun, true) {
            self.record_worlds(worlds, stages, 0);
        }
    }

    /// Makes the worlds as they are the next moment, in place of any later ones.
    pub(super) fn record(&mut self, worlds: &mut Worlds, stages: &mut Stages, input: InputFrame) {
        let present = self.present;
        self.tracks.retain(|track| !track.begins_after(present));
        self.tracks.iter_mut().for_each(|track| track.last = track.last.min(present));
        self.record_worlds(worlds, stages, present + 1);
        if !self.is_playing_again {
            self.inputs.end_with(self.present, input);
        }
        self.inputs.forget_before(self.oldest + 1);
        self.is_playing_again &= self.next_old_input().is_some();
    }

    fn record_worlds(&mut self, worlds: &mut Worlds, stages: &mut Stages, moment: u64) {
        self.oldest = self.oldest.max(moment.saturating_sub(self.reach.into()));
        for it in worlds.iter_mut() {
            if !self.rewinds(&it.name) {
                continue;
            }
            let is_its = |track: &Track| track.name == it.name && track.covers(self.present);
            let track = match self.tracks.iter().position(is_its) {
                Some(index) => &mut self.tracks[index],
                None => self.tracks.push_mut(Track::new(it.name.clone(), moment, self.reach)),
            };
            match track.record(&mut it.world, moment) {
                Ok(()) => self.oldest = self.oldest.max(track.limit()),
                Err(error) => {
                    self.oldest = moment;
                    self.report(&error, stages);
                }
            }
        }
        (self.present, self.newest) = (moment, moment);
        let oldest = self.oldest;
        self.tracks.retain(|track| track.last >= oldest);
    }

    pub(super) fn report(&mut self, error: &SnapshotError, stages: &mut Stages) {
        for &name in &error.unregistered {
            if !self.uncaptured.contains(&name) {
                self.uncaptured.push(name);
                stages.fault(format!(
                    "time cannot be wound back while a world holds {}",
                    advice(&[name])
                ));
            }
        }
    }
}

/// Names types that cannot be captured, and says what to do.
pub(super) fn advice(names: &[&str]) -> String {
    format!(
        "{}, which cannot be captured; register it with App::component, App::singleton or App::state",
        names.join(" and ")
    )
}
