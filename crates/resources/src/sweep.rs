//! Letting go of what nothing uses.

use std::sync::Arc;

use crate::description::Shared;
use crate::store::{Garbage, Stage, Store};
use crate::watchers::WordMap;

fn address(value: &Shared) -> usize {
    Arc::as_ptr(value).addr()
}

impl Store {
    /// Returns how many built resources it let go of.
    pub(crate) fn sweep(&mut self, garbage: &mut Garbage) -> usize {
        let mut freed = self.sweep_scopes(garbage);
        // Scopes share what was built from one file, and no slot is a user of it.
        let mut holders = WordMap::<usize, usize>::default();
        for (_, slot) in self.slots() {
            if let Stage::Done(Ok(value)) = &slot.stage {
                *holders.entry(address(value)).or_default() += 1;
            }
        }
        self.entries.retain(|_, entry| {
            let mut needed = entry.description.is_some() || entry.version > 0;
            for (_, slot) in &mut entry.slots {
                let unheld = match &slot.stage {
                    Stage::Done(Ok(value)) => Arc::strong_count(value) == holders[&address(value)],
                    Stage::Done(Err(_)) => true,
                    Stage::Unbuilt | Stage::Building(_) => false,
                };
                let watched = slot.watchers.any_alive();
                if unheld && !watched {
                    freed += usize::from(matches!(slot.stage, Stage::Done(Ok(_))));
                    slot.discard(garbage);
                }
                needed |= watched || !slot.needed_by.is_empty();
                needed |= !matches!(slot.stage, Stage::Unbuilt);
            }
            needed
        });
        freed
    }

    fn sweep_scopes(&mut self, garbage: &mut Garbage) -> usize {
        self.scopes.retain(|_, scope| scope.strong_count() > 0);
        let is_dead = |scope| scope != 0 && !self.scopes.contains_key(&scope);
        self.shared.retain(|_, key| !is_dead(key.name.scope));
        let dead = self.entries.extract_if(|name, _| is_dead(name.scope));
        let (mut freed, dead) = (0, dead.collect::<Vec<_>>());
        for (name, entry) in &dead {
            for (type_id, slot) in &entry.slots {
                freed += usize::from(matches!(slot.stage, Stage::Done(Ok(_))));
                for need in slot.needs.iter().filter(|need| need.name.scope == 0) {
                    self.slot_mut(need).needed_by.remove(&name.key(*type_id));
                }
            }
        }
        garbage.push(Box::new(dead));
        freed
    }
}
