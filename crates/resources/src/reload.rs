//! Building again from files that have changed, without losing what was good.

use std::collections::BTreeSet;

use crate::build::Request;
use crate::loading::outlive_panic;
use crate::store::{Garbage, Key, Stage, Store};
use crate::{File, ResourceError, Resources, Task};

/// What was built from some changed files, being built again to one side. Nobody sees the result
/// before [`commit`](Self::commit).
#[derive(Debug)]
pub struct Reload {
    resources: Resources,
    task: Task<Trial>,
}

/// What a [`Reload`] came to.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Reloaded {
    /// The names that have new values, sorted.
    pub names: Vec<String>,
    /// Why others keep their old ones.
    pub errors: Vec<ResourceError>,
}

struct Trial {
    /// A copy of the database, in which the files were read again.
    copy: Resources,
    /// The database's version when it was copied.
    version: u64,
    /// Each resource that read one of the files, and then all that was built from it.
    families: Vec<(Vec<Key>, Option<ResourceError>)>,
}

impl Resources {
    /// The files that resources were last built from, or failed on; sorted.
    pub fn files(&self) -> Vec<String> {
        let store = self.read();
        let files: BTreeSet<_> = store.slots().flat_map(|(_, slot)| &slot.files).collect();
        files.into_iter().cloned().collect()
    }

    /// Builds again, in the background, what was built from any of these files.
    pub fn reload<'a>(&self, files: impl IntoIterator<Item = &'a str>) -> Reload {
        let files: BTreeSet<_> = files.into_iter().map(File::normalize).collect();
        let (resources, live) = (self.unpinned(), self.unpinned());
        Reload { resources, task: self.spawn(move || try_out(&live, &files)) }
    }
}

fn try_out(live: &Resources, files: &BTreeSet<String>) -> Trial {
    let mut store = live.read().copy();
    let version = store.version;
    let readers = store.slots().filter(|(_, slot)| slot.files.iter().any(|it| files.contains(it)));
    let roots: Vec<_> = readers.map(|(key, _)| key).collect();
    let was_good =
        |key: &Key| store.slot(key).is_some_and(|it| matches!(it.stage, Stage::Done(Ok(_))));
    let in_memory =
        |key: &Key| store.slot(key).is_some_and(|it| !matches!(it.stage, Stage::Unbuilt));
    let families: Vec<Vec<_>> = (roots.iter())
        .map(|root| {
            let family = store.with_dependents(root);
            let is_used = family.iter().any(in_memory);
            let member = |key: Key| {
                let counts = is_used && (key == *root || was_good(&key));
                (counts, key)
            };
            family.into_iter().map(member).collect()
        })
        .collect();
    let value = |key: &Key| match &store.slot(key)?.stage {
        Stage::Done(Ok(value)) => Some((key.clone(), value.clone())),
        _ => None,
    };
    store.previous = roots.iter().filter_map(value).collect();
    store.outdate(roots, true, &mut Garbage::new());
    let copy = live.on_store(store);
    let rebuild = |key: &Key| {
        let type_name = copy.read().slot(key).map_or("", |slot| slot.type_name);
        outlive_panic(|| Request::for_key(key, type_name).resolve(&copy, &key.name.text)).err()
    };
    let families = families.into_iter().map(|family| {
        let error = family.iter().filter(|(counts, _)| *counts).find_map(|(_, key)| rebuild(key));
        (family.into_iter().map(|(_, key)| key).collect(), error)
    });
    Trial { families: families.collect(), copy, version }
}

impl Reload {
    /// Whether [`commit`](Self::commit) would not wait.
    pub fn is_done(&self) -> bool {
        self.task.get().is_some()
    }

    /// Puts the new values in place of the old, and raises their versions. A resource that failed, or
    /// made one fail that was built from it, keeps its old value.
    pub fn commit(self) -> Reloaded {
        let Trial { copy, version, families } = self.task.wait();
        let copy = copy.read();
        let mut reloaded = Reloaded::default();
        self.resources.change(|store, garbage| {
            let mut accepted = Vec::new();
            for (family, error) in families {
                let Some(error) = error else {
                    accepted.push(family);
                    continue;
                };
                // Mending a file that only the new version names must bring on another try.
                let tried = copy.slot(&family[0]).map(|slot| slot.files.clone());
                store.slot_mut(&family[0]).files.extend(tried.into_iter().flatten());
                store.builds += 1;
                if reloaded.errors.iter().all(|it| it.to_string() != error.to_string()) {
                    reloaded.errors.push(error.clone());
                }
            }
            if accepted.is_empty() {
                return;
            }
            self.resources.end_epoch(store);
            let is_unchanged = |key: &&Key| {
                store.entries.get(&key.name).is_some_and(|entry| entry.version <= *version)
            };
            let members = accepted.iter().copied().flatten();
            let fresh: BTreeSet<_> = members.filter(is_unchanged).cloned().collect();
            store.outdate(accepted.iter().map(|family| family[0].clone()).collect(), true, garbage);
            adopt(store, &copy, &fresh, garbage);
            let names: BTreeSet<_> = fresh.iter().map(|key| key.name.text.name()).collect();
            reloaded.names = names.into_iter().map(str::to_owned).collect();
        });
        reloaded
    }
}

/// Takes over what `copy` built for `keys`, with the parts that those described and what they needed.
fn adopt(store: &mut Store, copy: &Store, keys: &BTreeSet<Key>, garbage: &mut Garbage) {
    for key in keys {
        for part in copy.slot(key).iter().flat_map(|slot| &slot.parts) {
            if let Some(description) = copy.entries.get(part).and_then(|it| it.description.clone())
            {
                store.describe_part(key, part, description, garbage);
            }
        }
    }
    let mut open: Vec<_> = keys.iter().collect();
    while let Some(key) = open.pop() {
        let Some(built) = copy.slot(key) else { continue };
        let slot = store.slot_mut(key);
        if let (Stage::Unbuilt, Stage::Done(outcome)) = (&slot.stage, &built.stage) {
            slot.stage = Stage::Done(outcome.clone());
            (slot.files, slot.kept) = (built.files.clone(), built.kept.clone());
            slot.type_name = built.type_name;
            built.needs.iter().for_each(|need| store.link(key, need));
            store.note_built(key);
            open.extend(&built.needs);
        }
    }
}
