//! What the database knows: descriptions, what was built from them, and what needs what.
//!
//! Everything here runs under the database's lock, so nothing here runs a user's code. Values that
//! are let go are put in a [`Garbage`], which the caller drops after unlocking.

use std::any::{Any, TypeId};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock, Weak};
use std::thread::ThreadId;

use windback_ids::Ref;

use crate::description::Shared;
use crate::scope::{Scope, ScopeId};
use crate::watchers::{Watchers, WordMap};
use crate::{BuildContext, BuildError, Description, File, ResourceError};

pub(crate) type Garbage = Vec<Box<dyn Any>>;
pub(crate) type Outcome = Result<Shared, ResourceError>;
pub(crate) type Construct =
    Arc<dyn Fn(&Description, &mut BuildContext<'_>) -> Result<Shared, BuildError> + Send + Sync>;

/// A name within a scope.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Name {
    pub(crate) scope: ScopeId,
    /// Any that the store keeps it has made itself, so that no caller's reference is kept alive.
    pub(crate) text: Ref<()>,
}

impl Name {
    pub(crate) fn key(&self, type_id: TypeId) -> Key {
        Key { name: self.clone(), type_id }
    }
}

/// One resource: a name built as one type.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Key {
    pub(crate) name: Name,
    pub(crate) type_id: TypeId,
}

#[derive(Clone)]
pub(crate) struct Constructor {
    pub(crate) builds: &'static str,
    pub(crate) construct: Construct,
}

/// A build in progress.
#[derive(Clone)]
pub(crate) struct Job {
    pub(crate) thread: ThreadId,
    pub(crate) done: Arc<OnceLock<()>>,
    /// What its constructor is asking for at this moment.
    pub(crate) waits_for: Option<Key>,
    /// Something it is built from has changed, so its result must not be kept.
    pub(crate) outdated: bool,
}

#[derive(Clone, Default)]
pub(crate) enum Stage {
    #[default]
    Unbuilt,
    Building(Job),
    Done(Outcome),
}

/// The edges outlast the value, so a change passes through a freed resource to what was built
/// from it.
#[derive(Clone, Default)]
pub(crate) struct Slot {
    pub(crate) stage: Stage,
    pub(crate) watchers: Watchers,
    pub(crate) needs: BTreeSet<Key>,
    pub(crate) needed_by: BTreeSet<Key>,
    /// The names that its constructor described.
    pub(crate) parts: Vec<Name>,
    /// The files that its constructor read.
    pub(crate) files: BTreeSet<String>,
    /// What its constructor asked to have kept with it.
    pub(crate) kept: Vec<Shared>,
    pub(crate) type_name: &'static str,
    /// A background thread is going to build it.
    pub(crate) is_queued: bool,
}

impl Slot {
    pub(crate) fn discard(&mut self, garbage: &mut Garbage) {
        garbage.push(Box::new((std::mem::take(&mut self.stage), std::mem::take(&mut self.kept))));
    }
}

#[derive(Clone, Default)]
pub(crate) struct Entry {
    pub(crate) description: Option<Description>,
    pub(crate) version: u64,
    pub(crate) slots: Vec<(TypeId, Slot)>,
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

#[derive(Clone, Default)]
pub(crate) struct Store {
    pub(crate) entries: WordMap<Name, Entry>,
    /// By description type, then resource type.
    pub(crate) constructors: BTreeMap<(TypeId, TypeId), Constructor>,
    pub(crate) version: u64,
    /// Rises whenever a resource may have come to depend on another file.
    pub(crate) builds: u64,
    pub(crate) scopes: BTreeMap<ScopeId, Weak<Scope>>,
    pub(crate) scopes_made: ScopeId,
    /// By path and type, the latest resource of a scope to have been built from that file alone.
    pub(crate) shared: BTreeMap<(String, TypeId), Key>,
    /// In the copy that a reload works on, the values that it is to replace.
    pub(crate) previous: BTreeMap<Key, Shared>,
}

impl Entry {
    pub(crate) fn slot(&self, type_id: TypeId) -> Option<&Slot> {
        self.slots.iter().find(|(id, _)| *id == type_id).map(|(_, slot)| slot)
    }
}

impl Store {
    /// What `text` means to one who sees these scopes.
    pub(crate) fn find(
        &self,
        scopes: impl Iterator<Item = ScopeId>,
        text: &Ref<()>,
    ) -> Option<(&Name, &Entry)> {
        let mut sought = Name { scope: 0, text: text.clone() };
        scopes.chain([0]).find_map(|scope| {
            sought.scope = scope;
            let found = self.entries.get_key_value(&sought);
            found.filter(|(_, entry)| scope == 0 || entry.description.is_some())
        })
    }

    /// As [`find`](Self::find), but a name that none has is the database's own.
    pub(crate) fn name(&self, scopes: impl Iterator<Item = ScopeId>, text: &Ref<()>) -> Name {
        let known = self.find(scopes, text).map(|(name, _)| name.clone());
        known.unwrap_or_else(|| Name { scope: 0, text: Ref::new(text.name()) })
    }

    pub(crate) fn slot(&self, key: &Key) -> Option<&Slot> {
        self.entries.get(&key.name)?.slot(key.type_id)
    }

    pub(crate) fn slots(&self) -> impl Iterator<Item = (Key, &Slot)> {
        self.entries.iter().flat_map(|(name, entry)| {
            entry.slots.iter().map(|(type_id, slot)| (name.key(*type_id), slot))
        })
    }

    pub(crate) fn slot_mut(&mut self, key: &Key) -> &mut Slot {
        let slots = &mut self.entries.entry(key.name.clone()).or_default().slots;
        let index = slots.iter().position(|(id, _)| *id == key.type_id).unwrap_or_else(|| {
            slots.push((key.type_id, Slot::default()));
            slots.len() - 1
        });
        &mut slots[index].1
    }

    pub(crate) fn key(
        &self,
        scopes: impl Iterator<Item = ScopeId>,
        text: &Ref<()>,
        type_id: TypeId,
    ) -> Key {
        Key { name: self.name(scopes, text), type_id }
    }

    /// The described names that these scopes show. One may come twice.
    pub(crate) fn names(&self, scopes: &[ScopeId]) -> impl Iterator<Item = &str> {
        let described = self.entries.iter().filter(|(name, entry)| {
            entry.description.is_some() && (name.scope == 0 || scopes.contains(&name.scope))
        });
        described.map(|(name, _)| name.text.name())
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
        let owner = Owner::Constructor(whole.clone());
        let file = description.get::<File>().map(|file| File::normalize(&file.path));
        let is_same_file = file.is_some() && file == self.file_of(name);
        match self.entries.get_mut(name).filter(|_| is_same_file) {
            // A file is watched by itself, so what was built from it still holds.
            Some(entry) => entry.owner = owner,
            None => {
                let old = self.replace(name, Some(description), owner, garbage);
                garbage.push(Box::new(old));
            }
        }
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
        if self.entries.contains_key(name) {
            self.shared.retain(|_, key| key.name != *name);
        }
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
    pub(crate) fn outdate(&mut self, roots: Vec<Key>, by_caller: bool, garbage: &mut Garbage) {
        self.version += 1;
        let mut open: Vec<_> = roots.into_iter().map(|key| (key, true)).collect();
        while let Some((key, gives_up_parts)) = open.pop() {
            self.unlink(&key);
            self.file_of(&key.name).map(|path| self.shared.remove(&(path, key.type_id)));
            let slot = self.slot_mut(&key);
            match &mut slot.stage {
                Stage::Building(job) => job.outdated = true,
                _ => slot.discard(garbage),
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

    /// Notes a finished build, and offers one that stands on its file alone to other scopes.
    pub(crate) fn note_built(&mut self, key: &Key) {
        self.builds += 1;
        let stands_alone = self.slot(key).is_some_and(|slot| {
            matches!(slot.stage, Stage::Done(Ok(_)))
                && slot.needs.is_empty()
                && slot.parts.is_empty()
        });
        if let Some(path) = self.file_of(&key.name).filter(|_| stands_alone && key.name.scope != 0)
        {
            self.shared.insert((path, key.type_id), key.clone());
        }
    }

    /// Gives a resource of a scope what another has built from the same file, if one has.
    pub(crate) fn share(&mut self, key: &Key) -> Option<Outcome> {
        let path = self.file_of(&key.name).filter(|_| key.name.scope != 0)?;
        let twin = self.slot(self.shared.get(&(path, key.type_id))?)?;
        let Stage::Done(outcome @ Ok(_)) = &twin.stage else { return None };
        let (outcome, files) = (outcome.clone(), twin.files.clone());
        let slot = self.slot_mut(key);
        (slot.stage, slot.files) = (Stage::Done(outcome.clone()), files);
        self.note_built(key);
        Some(outcome)
    }

    /// The path of a name that is described as a file.
    pub(crate) fn file_of(&self, name: &Name) -> Option<String> {
        let description = self.entries.get(name)?.description.as_ref()?;
        Some(File::normalize(&description.get::<File>()?.path))
    }

    /// `root`, and then all that was built from it, directly or not.
    pub(crate) fn with_dependents(&self, root: &Key) -> Vec<Key> {
        let (mut found, mut seen, mut next) = (vec![root.clone()], BTreeSet::from([root]), 0);
        while let Some(key) = found.get(next) {
            let dependents = self.slot(key).into_iter().flat_map(|slot| &slot.needed_by);
            found.extend(dependents.filter(|&it| seen.insert(it)).cloned());
            next += 1;
        }
        found
    }

    /// The same descriptions and finished resources, to be changed apart from these.
    pub(crate) fn copy(&self) -> Self {
        let mut copy = self.clone();
        for (_, slot) in copy.entries.values_mut().flat_map(|entry| &mut entry.slots) {
            slot.is_queued = false;
            if let Stage::Building(_) = slot.stage {
                slot.stage = Stage::Unbuilt;
            }
        }
        copy
    }
}
