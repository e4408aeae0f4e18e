//! What the database knows: descriptions, what was built from them, and what needs what.
//!
//! Everything here runs under the database's lock, so nothing here runs a user's code. Values that
//! are let go are put in a [`Garbage`], which the caller drops after unlocking.

use std::any::{Any, TypeId};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};
use std::thread::ThreadId;

use windback_ids::Ref;

use crate::description::Shared;
use crate::watchers::{Watchers, WordMap};
use crate::{BuildContext, BuildError, Description, ResourceError};

pub(crate) type Garbage = Vec<Box<dyn Any>>;
pub(crate) type Outcome = Result<Shared, ResourceError>;
pub(crate) type Construct =
    Arc<dyn Fn(&Description, &mut BuildContext<'_>) -> Result<Shared, BuildError> + Send + Sync>;

/// A name that the store made itself, so that holding it keeps no caller's reference alive.
pub(crate) type Name = Ref<()>;

/// One resource: a name built as one type.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Key {
    pub(crate) name: Name,
    pub(crate) type_id: TypeId,
}

pub(crate) struct Constructor {
    pub(crate) builds: &'static str,
    pub(crate) construct: Construct,
}

/// A build in progress.
pub(crate) struct Job {
    pub(crate) thread: ThreadId,
    pub(crate) done: Arc<OnceLock<()>>,
    /// What its constructor is asking for at this moment.
    pub(crate) waits_for: Option<Key>,
    /// Something it is built from has changed, so its result must not be kept.
    pub(crate) outdated: bool,
}

#[derive(Default)]
pub(crate) enum Stage {
    #[default]
    Unbuilt,
    Building(Job),
    Done(Outcome),
}

/// The edges outlast the value, so a change passes through a freed resource to what was built
/// from it.
#[derive(Default)]
pub(crate) struct Slot {
    pub(crate) stage: Stage,
    pub(crate) watchers: Watchers,
    needs: BTreeSet<Key>,
    needed_by: BTreeSet<Key>,
    /// The names that its constructor described.
    parts: Vec<Name>,
}

#[derive(Default)]
pub(crate) struct Entry {
    pub(crate) description: Option<Description>,
    pub(crate) version: u64,
    slots: Vec<(TypeId, Slot)>,
    owner: Owner,
}

/// Who wrote a description.
#[derive(Clone, Default, PartialEq)]
enum Owner {
    /// Nobody, or a build that is now out of date: a constructor may replace it.
    #[default]
    Vacant,
    Caller,
    Constructor(Key),
}

#[derive(Default)]
pub(crate) struct Store {
    pub(crate) entries: WordMap<Name, Entry>,
    /// By description type, then resource type.
    pub(crate) constructors: BTreeMap<(TypeId, TypeId), Constructor>,
    pub(crate) version: u64,
}

impl Store {
    pub(crate) fn slot(&self, name: &Ref<()>, type_id: TypeId) -> Option<&Slot> {
        let slots = &self.entries.get(name)?.slots;
        slots.iter().find(|(id, _)| *id == type_id).map(|(_, slot)| slot)
    }

    pub(crate) fn slot_mut(&mut self, key: &Key) -> &mut Slot {
        let slots = &mut self.entries.entry(key.name.clone()).or_default().slots;
        let index = slots.iter().position(|(id, _)| *id == key.type_id).unwrap_or_else(|| {
            slots.push((key.type_id, Slot::default()));
            slots.len() - 1
        });
        &mut slots[index].1
    }

    pub(crate) fn key(&self, name: &Ref<()>, type_id: TypeId) -> Key {
        let known = self.entries.get_key_value(name).map(|(name, _)| name.clone());
        Key { name: known.unwrap_or_else(|| Ref::new(name.name())), type_id }
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        let described = self.entries.iter().filter(|(_, entry)| entry.description.is_some());
        described.map(|(name, _)| name.name())
    }

    pub(crate) fn link(&mut self, dependent: &Key, dependency: &Key) {
        self.slot_mut(dependent).needs.insert(dependency.clone());
        self.slot_mut(dependency).needed_by.insert(dependent.clone());
    }

    /// Forgets what `dependent` was last built from.
    pub(crate) fn unlink(&mut self, dependent: &Key) {
        for dependency in std::mem::take(&mut self.slot_mut(dependent).needs) {
            self.slot_mut(&dependency).needed_by.remove(dependent);
        }
    }

    /// Sets or removes a description for a caller. Returns the old one.
    pub(crate) fn describe(
        &mut self,
        name: &Name,
        description: Option<Description>,
        garbage: &mut Garbage,
    ) -> Option<Description> {
        let owner = if description.is_some() { Owner::Caller } else { Owner::Vacant };
        self.replace(name, description, owner, garbage)
    }

    /// Sets a description for the constructor of `whole`, unless one in good standing is there.
    pub(crate) fn describe_part(
        &mut self,
        whole: &Key,
        name: &Name,
        description: Description,
        garbage: &mut Garbage,
    ) {
        if self.entries.get(name).is_some_and(|entry| entry.owner != Owner::Vacant) {
            garbage.push(Box::new(description));
            return;
        }
        let old = self.replace(name, Some(description), Owner::Constructor(whole.clone()), garbage);
        garbage.push(Box::new(old));
        self.slot_mut(whole).parts.push(name.clone());
    }

    fn replace(
        &mut self,
        name: &Name,
        description: Option<Description>,
        owner: Owner,
        garbage: &mut Garbage,
    ) -> Option<Description> {
        let by_caller = !matches!(owner, Owner::Constructor(_));
        let entry = self.entries.entry(name.clone()).or_default();
        let old = std::mem::replace(&mut entry.description, description);
        entry.owner = owner;
        if old.is_some() || !entry.slots.is_empty() {
            self.outdate_name(name, by_caller, garbage);
        }
        old
    }

    pub(crate) fn outdate_name(&mut self, name: &Name, by_caller: bool, garbage: &mut Garbage) {
        let Some(entry) = self.entries.get_mut(name) else { return };
        entry.version = self.version + 1;
        let keys = entry.slots.iter().map(|&(type_id, _)| Key { name: name.clone(), type_id });
        let keys = keys.collect();
        self.outdate(keys, by_caller, garbage);
    }

    /// Outdates what was built, or failed to be, for one pair of types.
    pub(crate) fn outdate_pair(&mut self, from: TypeId, to: TypeId, garbage: &mut Garbage) {
        let affected = self.entries.iter().filter(|(_, entry)| {
            entry.description.as_ref().is_some_and(|description| description.value_type() == from)
                && entry.slots.iter().any(|(id, _)| *id == to)
        });
        let keys: Vec<_> =
            affected.map(|(name, _)| Key { name: name.clone(), type_id: to }).collect();
        if !keys.is_empty() {
            self.outdate(keys, true, garbage);
        }
    }

    /// Discards `roots` and all that was built from them, under a new version.
    ///
    /// Dependents give up their parts only in a change made `by_caller`. Otherwise two resources
    /// that each use a part of the other would outdate each other for ever.
    fn outdate(&mut self, roots: Vec<Key>, by_caller: bool, garbage: &mut Garbage) {
        self.version += 1;
        let mut open: Vec<_> = roots.into_iter().map(|key| (key, true)).collect();
        while let Some((key, gives_up_parts)) = open.pop() {
            self.unlink(&key);
            let slot = self.slot_mut(&key);
            match &mut slot.stage {
                Stage::Building(job) => job.outdated = true,
                stage => garbage.push(Box::new(std::mem::take(stage))),
            }
            open.extend(std::mem::take(&mut slot.needed_by).into_iter().map(|k| (k, by_caller)));
            if gives_up_parts {
                self.give_up_parts(&key);
            }
            self.entries.entry(key.name).or_default().version = self.version;
        }
    }

    /// Lets the next build of `whole` describe its parts afresh.
    pub(crate) fn give_up_parts(&mut self, whole: &Key) {
        for name in std::mem::take(&mut self.slot_mut(whole).parts) {
            if let Some(entry) = self.entries.get_mut(&name)
                && matches!(&entry.owner, Owner::Constructor(owner) if owner == whole)
            {
                entry.owner = Owner::Vacant;
            }
        }
    }

    /// Lets go of what nothing uses. Returns how many of those were built resources.
    pub(crate) fn sweep(&mut self, garbage: &mut Garbage) -> usize {
        let mut freed = 0;
        self.entries.retain(|_, entry| {
            let mut needed = entry.description.is_some() || entry.version > 0;
            for (_, slot) in &mut entry.slots {
                let unheld = match &slot.stage {
                    Stage::Done(Ok(value)) => Arc::strong_count(value) == 1,
                    Stage::Done(Err(_)) => true,
                    Stage::Unbuilt | Stage::Building(_) => false,
                };
                let watched = slot.watchers.any_alive();
                if unheld && !watched {
                    freed += usize::from(matches!(slot.stage, Stage::Done(Ok(_))));
                    garbage.push(Box::new(std::mem::take(&mut slot.stage)));
                }
                needed |= watched || !slot.needed_by.is_empty();
                needed |= !matches!(slot.stage, Stage::Unbuilt);
            }
            needed
        });
        freed
    }
}
