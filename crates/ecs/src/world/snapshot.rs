//! Capturing a world, and going back to what was captured.

use std::fmt;

use super::{Cloner, Rule};
use crate::schedule::SystemKey;
use crate::storage::{AnySingleton, Image, Kind};
use crate::type_map::TypeMap;
use crate::{ChangeTick, World};

/// The state of a world at one moment: entities, components, singletons, row order, the ids to
/// come, change ticks, logged removals, and when each system last ran.
pub struct Snapshot {
    storage: Image,
    singletons: Vec<(&'static Kind, &'static Cloner, Box<AnySingleton>)>,
    last_runs: TypeMap<ChangeTick, SystemKey>,
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot").field("entities", &self.storage.len()).finish_non_exhaustive()
    }
}

/// The world holds state that a snapshot would lose.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SnapshotError {
    /// The types in use that are neither registered nor exempt, sorted by name. To a
    /// [`History`](crate::History), an exempt component is one of them too.
    pub unregistered: Vec<&'static str>,
    /// The singletons that [`World::with_singleton`] has taken out, sorted by name.
    pub lent: Vec<&'static str>,
}

impl fmt::Display for SnapshotError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let causes = [
            (&self.unregistered, "call register_clone or exempt for each"),
            (&self.lent, "taken out by with_singleton; take the snapshot outside that call"),
        ];
        for (index, (names, cause)) in
            causes.iter().filter(|(names, _)| !names.is_empty()).enumerate()
        {
            let start = if index == 0 { "cannot capture" } else { ", nor" };
            write!(f, "{start} {} ({cause})", names.join(", "))?;
        }
        Ok(())
    }
}

impl std::error::Error for SnapshotError {}

impl World {
    /// Captures the world.
    ///
    /// # Errors
    /// Names every type that is in use and cannot be captured.
    pub fn snapshot(&self) -> Result<Snapshot, SnapshotError> {
        self.check_capture(true)?;
        let storage = self.storage.capture(|kind| Some(self.rules.cloner(kind)?.values));
        let singletons = self.singletons.iter().filter_map(|(kind, value)| {
            let cloner = self.rules.cloner(kind)?;
            Some((kind, cloner, (cloner.singleton)(value?)))
        });
        Ok(Snapshot {
            storage,
            singletons: singletons.collect(),
            last_runs: self.last_runs.clone(),
        })
    }

    pub(crate) fn check_capture(&self, allow_exempt_components: bool) -> Result<(), SnapshotError> {
        let (mut unregistered, mut lent) = (Vec::new(), Vec::new());
        for kind in self.storage.kinds_in_use() {
            match self.rules.of(kind) {
                Some(Rule::Clone(_) | Rule::Kept(_)) => {}
                Some(Rule::Exempt(_)) if allow_exempt_components => {}
                _ => unregistered.push((kind.name)()),
            }
        }
        for (kind, value) in self.singletons.iter() {
            match self.rules.of(kind) {
                None => unregistered.push((kind.name)()),
                Some(Rule::Clone(_) | Rule::Kept(_)) if value.is_none() => lent.push((kind.name)()),
                Some(_) => {}
            }
        }
        if unregistered.is_empty() && lent.is_empty() {
            return Ok(());
        }
        unregistered.sort_unstable();
        unregistered.dedup();
        lent.sort_unstable();
        Err(SnapshotError { unregistered, lent })
    }

    /// Goes back to a snapshot of this or any other world. From there the same edits and systems
    /// give the same ids, order and changes as they did after it was taken.
    ///
    /// The change clock goes back too, so a tick kept outside the world is void: see
    /// [`restore_count`](Self::restore_count). If a `Clone` panics, the world stays as it was.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        let exempt = |kind: &Kind| matches!(self.rules.of(kind), Some(Rule::Exempt(_)));
        let singletons = snapshot.singletons.iter().filter(|(kind, ..)| !exempt(kind));
        let singletons: Vec<_> =
            singletons.map(|(kind, cloner, value)| (*kind, (cloner.singleton)(&**value))).collect();
        // What is replaced is dropped last, when a panic cannot leave the world half restored.
        let _components = self.storage.restore(&snapshot.storage, exempt);
        let _singletons = self.singletons.clear(|kind| !exempt(kind));
        for (kind, value) in singletons {
            self.singletons.insert(kind, value);
        }
        self.last_runs.clone_from(&snapshot.last_runs);
        self.since = ChangeTick::ZERO;
        self.restore_count += 1;
    }

    /// How often the world has been restored. Code that mirrors the world from outside starts
    /// afresh when this changes, since a restore is reported as neither changes nor removals.
    pub fn restore_count(&self) -> u64 {
        self.restore_count
    }
}
