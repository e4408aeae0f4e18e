//! Capturing a world, and going back to what was captured.

use std::any::TypeId;
use std::fmt;

use crate::schedule::SystemKey;
use crate::storage::{AnySingleton, CloneValues, Image, Kind, clone_values};
use crate::type_map::TypeMap;
use crate::{ChangeTick, Component, World};

type CloneSingleton = fn(&AnySingleton) -> Box<AnySingleton>;

fn clone_singleton<T: Component + Clone>(value: &AnySingleton) -> Box<AnySingleton> {
    Box::new(T::clone(value.downcast_ref().expect("a rule is filed under its type")))
}

#[derive(Clone, Copy)]
enum Rule {
    Clone(CloneValues, CloneSingleton),
    Exempt,
}

/// How snapshots treat each type. This is set-up rather than state, so a restore leaves it alone.
#[derive(Default)]
pub(super) struct Rules(TypeMap<Rule>);

impl Rules {
    fn of(&self, kind: &Kind) -> Option<Rule> {
        self.0.get(&kind.id).copied()
    }
}

/// The state of a world at one moment: entities, components, singletons, row order, the ids to
/// come, change ticks, logged removals, and when each system last ran.
pub struct Snapshot {
    storage: Image,
    singletons: Vec<(&'static Kind, CloneSingleton, Box<AnySingleton>)>,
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
    /// The types in use that are neither registered nor exempt, sorted by name.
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
    /// Lets snapshots capture components and singletons of type `T`, unless it is exempt.
    pub fn register_clone<T: Component + Clone>(&mut self) {
        let rule = Rule::Clone(clone_values::<T>, clone_singleton::<T>);
        self.rules.0.entry(TypeId::of::<T>()).or_insert(rule);
    }

    /// Leaves `T` out of snapshots, and as it is in a restore.
    ///
    /// An entity that lives both before and after the restore keeps its `T`, or its lack of one.
    /// One that the restore brings back has none. Row order is exact only if no entity of the
    /// snapshot has gained or lost an exempt component since, by being despawned or otherwise.
    pub fn exempt<T: Component>(&mut self) {
        self.rules.0.insert(TypeId::of::<T>(), Rule::Exempt);
    }

    /// Whether a type has been made [`exempt`](Self::exempt).
    pub fn is_exempt(&self, id: TypeId) -> bool {
        matches!(self.rules.0.get(&id), Some(Rule::Exempt))
    }

    /// Captures the world.
    ///
    /// # Errors
    /// Names every type that is in use and cannot be captured.
    pub fn snapshot(&self) -> Result<Snapshot, SnapshotError> {
        self.check_capture()?;
        let storage = self.storage.capture(|kind| match self.rules.of(kind)? {
            Rule::Clone(clone, _) => Some(clone),
            Rule::Exempt => None,
        });
        let singletons =
            self.singletons.iter().filter_map(|(kind, value)| match self.rules.of(kind)? {
                Rule::Clone(_, clone) => Some((kind, clone, clone(value?))),
                Rule::Exempt => None,
            });
        Ok(Snapshot {
            storage,
            singletons: singletons.collect(),
            last_runs: self.last_runs.clone(),
        })
    }

    fn check_capture(&self) -> Result<(), SnapshotError> {
        let (mut unregistered, mut lent) = (Vec::new(), Vec::new());
        let components = self.storage.kinds_in_use().map(|kind| (kind, true));
        for (kind, held) in
            components.chain(self.singletons.iter().map(|(kind, value)| (kind, value.is_some())))
        {
            match self.rules.of(kind) {
                None => unregistered.push((kind.name)()),
                Some(Rule::Clone(..)) if !held => lent.push((kind.name)()),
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
        let exempt = |kind: &Kind| matches!(self.rules.of(kind), Some(Rule::Exempt));
        let singletons = snapshot.singletons.iter().filter(|(kind, ..)| !exempt(kind));
        let singletons: Vec<_> =
            singletons.map(|(kind, clone, value)| (*kind, clone(&**value))).collect();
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
