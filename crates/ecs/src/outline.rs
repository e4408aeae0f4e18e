//! All that decides a world's future but for its values, as plain data that can leave the process.

use std::any::TypeId;
use std::fmt;

use windback_ids::Entity;

use crate::storage::{Kind, Storage};
use crate::{ChangeTick, Component, Schedule, World};

/// A type of component, for code that learns it at run time.
#[derive(Clone, Copy)]
pub struct ComponentType(pub(crate) &'static Kind);

impl ComponentType {
    /// The one for `T`.
    pub const fn of<T: Component>() -> Self {
        Self(Kind::of::<T>())
    }

    /// Its id.
    pub fn id(self) -> TypeId {
        self.0.id
    }

    /// Its Rust name.
    pub fn name(self) -> &'static str {
        (self.0.name)()
    }
}

impl fmt::Debug for ComponentType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A world's ids, its order of iteration, and which changes each system has yet to see.
///
/// Change ticks are reduced to *moments*, which count from 1: a system sees a write whose moment
/// is later than its own.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Outline {
    /// In the order of iteration. An empty one holds a place in that order.
    pub archetypes: Vec<Archetype>,
    /// The ids that will be given out before any new slot is, last first.
    pub vacant: Vec<Entity>,
    /// The slots that have used up their generations.
    pub retired: Vec<u32>,
    /// The name of each system, and the moment of its last run; 0 if it has had none.
    pub systems: Vec<(String, u32)>,
}

/// The entities that have one set of components.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Archetype {
    /// In the order of iteration.
    pub entities: Vec<Entity>,
    /// Each component, with the moments at which each entity's was added and last written.
    pub columns: Vec<(ComponentType, Vec<[u32; 2]>)>,
}

/// No world has this [`Outline`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OutlineError {
    /// Living, vacant and retired ids must use each slot once, with none left out.
    #[error("slot {0} of the entities is used twice, or is out of range")]
    Slot(u32),
    /// A world made by [`World::new`] never gives out this id.
    #[error("entity {0} has a generation that is out of range")]
    Generation(Entity),
    /// There are more than a world can hold.
    #[error("there are too many archetypes")]
    Archetypes,
}

impl World {
    /// What [`from_outline`](Self::from_outline) needs, with the systems of `schedule`.
    pub fn outline(&self, schedule: &Schedule) -> Outline {
        let runs = || schedule.keys().map(|(name, key)| (name, self.last_runs.get(&key).copied()));
        let mut ticks: Vec<_> = runs().filter_map(|(_, tick)| tick).collect();
        ticks.sort_unstable();
        ticks.dedup();
        let moment = |tick: ChangeTick| 1 + ticks.partition_point(|&run| run < tick) as u32;
        let (vacant, retired) = self.storage.entities().unused();
        let systems = runs().map(|(name, tick)| (name, tick.map_or(0, moment))).collect();
        Outline { archetypes: self.storage.archetypes(moment), vacant, retired, systems }
    }

    /// A world with the ids and the order of an outline, and no singletons.
    ///
    /// `fill` is called with the index of each archetype in turn. It gives that one's entities their
    /// components by [`insert`](Self::insert), all of one entity before the next.
    pub fn from_outline<E: From<OutlineError>>(
        outline: &Outline,
        mut fill: impl FnMut(&mut Self, usize) -> Result<(), E>,
    ) -> Result<Self, E> {
        let mut world = Self::new();
        world.storage = Storage::from_outline(outline, ChangeTick(outline.end() + 1))?;
        let archetypes = world.storage.table_count();
        for index in 0..outline.archetypes.len() {
            fill(&mut world, index)?;
            // Those that entities only passed through would change the order of later ones.
            world.storage.drop_empty_tables(archetypes);
        }
        Ok(world)
    }

    /// Has the systems of `schedule` see the changes that they would have seen in the world of the
    /// outline that this was made from. One that the outline does not name sees none.
    pub fn backdate(&mut self, outline: &Outline, schedule: &Schedule) {
        let end = outline.end().min(self.change_tick().previous().0);
        let tick = |moment: u32| ChangeTick(u64::from(moment).min(end));
        self.storage.backdate(&outline.archetypes, tick);
        for (name, key) in schedule.keys() {
            let known = outline.systems.iter().find(|(known, _)| *known == name);
            self.last_runs.insert(key, tick(known.map_or(u32::MAX, |&(_, moment)| moment)));
        }
    }

    /// Takes the entities and components of another world in place of its own, and keeps its
    /// singletons. It counts as a [restore](Self::restore_count).
    pub fn replace_entities(&mut self, other: Self) {
        let old = std::mem::replace(&mut self.storage, other.storage);
        self.storage.track_removals_as(&old);
        (self.last_runs, self.since) = (other.last_runs, ChangeTick::ZERO);
        self.restore_count += 1;
    }

    /// The types of the singletons that it has.
    pub fn singleton_types(&self) -> impl Iterator<Item = ComponentType> {
        self.singletons.iter().map(|(kind, _)| ComponentType(kind))
    }
}

impl Outline {
    /// The moment of the writes that no system has seen.
    fn end(&self) -> u64 {
        1 + self.systems.iter().map(|&(_, moment)| u64::from(moment)).max().unwrap_or(0)
    }
}
