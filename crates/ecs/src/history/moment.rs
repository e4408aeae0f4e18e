//! A whole world at one step, and a world's place among such moments.

use std::any::TypeId;
use std::sync::Arc;

use crate::schedule::SystemKey;
use crate::storage::frame::{Differences, Frame, Visit};
use crate::storage::{AnySingleton, Kind};
use crate::type_map::TypeMap;
use crate::world::{Cloner, Rule};
use crate::{ChangeTick, World};

/// One value of a singleton, shared by the moments between two writes.
#[derive(Clone)]
struct Version {
    kind: &'static Kind,
    cloner: &'static Cloner,
    serial: u64,
    value: Arc<Box<AnySingleton>>,
}

#[derive(Clone)]
pub(super) struct Moment {
    pub(super) frame: Frame,
    singletons: Vec<Version>,
    last_runs: TypeMap<ChangeTick, SystemKey>,
}

impl Moment {
    /// Has a moment with no parent become its child.
    pub(super) fn absorb(&mut self, child: &Self, versions: &mut Versions) {
        self.frame.absorb(&child.frame);
        self.last_runs.clone_from(&child.last_runs);
        versions.take_back(std::mem::replace(&mut self.singletons, child.singletons.clone()));
    }

    pub(super) fn discard(self, versions: &mut Versions) {
        versions.take_back(self.singletons);
    }
}

/// Makes versions of singletons, in the memory of discarded ones where it can.
#[derive(Default)]
pub(super) struct Versions {
    made: u64,
    spares: TypeMap<Vec<Box<AnySingleton>>>,
}

impl Versions {
    /// One that gives none of the serial numbers that this has given.
    pub(super) fn sequel(&self) -> Self {
        Self { made: self.made, ..Self::default() }
    }

    fn make(&mut self, kind: &'static Kind, cloner: &'static Cloner, of: &AnySingleton) -> Version {
        let value = match self.spares.get_mut(&kind.id).and_then(Vec::pop) {
            Some(mut spare) => {
                (cloner.assign)(&mut *spare, of);
                spare
            }
            None => (cloner.singleton)(of),
        };
        self.made += 1;
        Version { kind, cloner, serial: self.made, value: Arc::new(value) }
    }

    fn take_back(&mut self, versions: Vec<Version>) {
        // A step discards two moments at the most, and makes one.
        const SPARES: usize = 2;
        for Version { kind, value, .. } in versions {
            let spares = self.spares.entry(kind.id).or_default();
            spares.extend(Arc::into_inner(value).filter(|_| spares.len() < SPARES));
        }
    }
}

/// How a world relates to the moments of a history.
#[derive(Default)]
pub(super) struct Cursor {
    /// The step of the moment that the world was like at a visit, but for `stale`.
    place: Option<(u64, Visit)>,
    stale: Differences,
    /// Each singleton's version at that visit, and its count of writes.
    singletons: TypeMap<(u64, u64)>,
}

impl Cursor {
    pub(super) fn step(&self) -> Option<u64> {
        self.place.as_ref().map(|&(step, _)| step)
    }

    /// False if the world has been replaced, restored, or used with another history.
    pub(super) fn follows(&self, world: &World) -> bool {
        self.place.as_ref().is_some_and(|(_, visit)| world.storage.was_last_visit(visit))
    }

    /// If it is at `from`, which is about to be discarded, it moves to a neighbour. `child` is the
    /// later of the two.
    pub(super) fn leave(&mut self, from: u64, to: u64, child: &Moment) {
        if let Some((step, _)) = self.place.as_mut().filter(|(step, _)| *step == from) {
            *step = to;
            self.stale.add_frame(&child.frame);
        }
    }

    /// Where the world may differ from the moment at the end of the path that `path` gives from a step.
    pub(super) fn differences<'a>(
        &mut self,
        world: &World,
        path: impl FnOnce(u64) -> Vec<&'a Moment>,
    ) -> Differences {
        let mut differences = std::mem::take(&mut self.stale);
        // The place is given up, so that a panic in what follows leaves none that is wrong.
        match self.place.take().filter(|(_, visit)| world.storage.was_last_visit(visit)) {
            Some((step, visit)) => {
                path(step).into_iter().for_each(|moment| differences.add_frame(&moment.frame));
                world.storage.add_changes(&visit, &mut differences);
                differences
            }
            None => {
                self.singletons.clear();
                Differences::everything()
            }
        }
    }

    fn has(&self, world: &World, version: &Version) -> bool {
        let id = version.kind.id;
        self.singletons.get(&id) == Some(&(version.serial, world.singletons.writes(id)))
    }

    fn note(&mut self, world: &World, id: TypeId, serial: u64) {
        self.singletons.insert(id, (serial, world.singletons.writes(id)));
    }

    /// The world must be fit to capture.
    pub(super) fn capture(
        &mut self,
        world: &mut World,
        step: u64,
        parent: Option<&Moment>,
        differences: Differences,
        versions: &mut Versions,
    ) -> Moment {
        let cloner = |kind: &Kind| world.rules.cloner(kind).expect("the world was checked").rows;
        let frame = world.storage.frame(parent.map(|parent| &parent.frame), differences, cloner);
        let mut singletons = Vec::new();
        for (kind, value) in world.singletons.iter() {
            let Some((cloner, value)) = world.rules.cloner(kind).zip(value) else { continue };
            let mut earlier = parent.into_iter().flat_map(|parent| &parent.singletons);
            let same = earlier.find(|it| it.kind.id == kind.id).filter(|it| self.has(world, it));
            let version = same.cloned().unwrap_or_else(|| versions.make(kind, cloner, value));
            self.note(world, kind.id, version.serial);
            singletons.push(version);
        }
        self.place = Some((step, world.storage.visit()));
        Moment { frame, singletons, last_runs: world.last_runs.clone() }
    }

    /// `line` is the moment of `step` and then each of its ancestors.
    pub(super) fn restore(
        &mut self,
        world: &mut World,
        step: u64,
        line: &[&Moment],
        differences: Differences,
    ) {
        let frames: Vec<_> = line.iter().map(|moment| &moment.frame).collect();
        world.storage.go_to(&frames, differences);
        let Moment { singletons, last_runs, .. } = line[0];
        world.last_runs.clone_from(last_runs);
        let (rules, is_repeating) = (world.rules.clone(), world.is_repeating);
        let goes_back = |kind: &Kind| match rules.of(kind) {
            Some(Rule::Exempt(_)) => false,
            Some(Rule::Kept(_)) => is_repeating,
            Some(Rule::Clone(_)) | None => true,
        };
        let was_there = |kind: &Kind| singletons.iter().any(|it| it.kind.id == kind.id);
        world.singletons.clear(|kind| goes_back(kind) && !was_there(kind));
        for version in singletons.iter().filter(|version| goes_back(version.kind)) {
            if self.has(world, version) {
                continue;
            }
            let Version { kind, cloner, serial, value } = version;
            match world.singletons.any_mut(kind.id) {
                Some(present) => (cloner.assign)(present, &***value),
                None => _ = world.singletons.insert(kind, (cloner.singleton)(&***value)),
            }
            self.note(world, kind.id, *serial);
        }
        self.place = Some((step, world.storage.visit()));
    }
}
