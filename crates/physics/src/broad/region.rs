//! One column of space, with its bodies sorted along X.

use windback_math::{Aabb, Vec3};

use crate::numeric::max;
use crate::world::clone_by_field;

/// The width of the finest layer's columns, in metres. Each layer's are four times the last's.
const FINEST: f32 = 1.0 / 16.0;
const LEVELS: u8 = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key {
    /// Twice the level of size, and 1 more for bodies that move.
    pub(super) layer: u8,
    pub(super) y: i32,
    pub(super) z: i32,
}

impl Key {
    /// The region for some bounds, in the finest layer whose columns are twice as wide as they are.
    pub(super) fn of(bounds: &Aabb, moves: bool) -> Self {
        let size = bounds.size().max_element();
        let level = (0..LEVELS).find(|level| size <= 0.5 * width(2 * level)).unwrap_or(LEVELS);
        Self::at(2 * level + u8::from(moves), bounds.min)
    }

    /// The least and greatest keys of a layer whose bodies may reach into `bounds`.
    pub(super) fn span(layer: u8, bounds: &Aabb) -> (Self, Self) {
        (Self::at(layer, bounds.min - 0.51 * width(layer)), Self::at(layer, bounds.max))
    }

    pub(super) fn moves(self) -> bool {
        self.layer & 1 == 1
    }

    pub(super) fn can_meet(self, layer: u8) -> bool {
        (self.layer | layer) & 1 == 1
    }

    fn at(layer: u8, point: Vec3) -> Self {
        let cell = |value: f32| (value / width(layer)).floor().clamp(-2e9, 2e9) as i32;
        Self { layer, y: cell(point.y), z: cell(point.z) }
    }
}

pub(super) fn width(layer: u8) -> f32 {
    FINEST * (1u64 << (layer & !1)) as f32
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub(super) bounds: Aabb,
    pub(super) slot: u32,
    pub(super) dynamic: bool,
    /// Its bounds are new in this update.
    pub(super) changed: bool,
}

#[derive(Debug)]
pub(super) struct Region {
    pub(super) key: Key,
    pub(super) entries: Vec<Entry>,
    /// Copies of the changed entries, during an update.
    changed: Vec<Entry>,
    pub(super) bounds: Aabb,
    /// The greatest length of an entry along X.
    pub(super) longest: f32,
    disturbed: bool,
}

clone_by_field!(Region { key, entries, changed, bounds, longest, disturbed });

impl Region {
    pub(super) fn new(key: Key) -> Self {
        let (entries, changed) = (Vec::new(), Vec::new());
        Self { key, entries, changed, bounds: Aabb::EMPTY, longest: 0.0, disturbed: false }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub(super) fn changed(&self) -> &[Entry] {
        &self.changed
    }

    /// Adds an entry for the next `refresh` to fill in.
    pub(super) fn admit(&mut self, slot: u32) {
        self.entries.push(Entry { bounds: Aabb::EMPTY, slot, dynamic: false, changed: true });
    }

    /// Notes that it needs a refresh, and returns whether that is news.
    pub(super) fn disturb(&mut self) -> bool {
        !std::mem::replace(&mut self.disturbed, true)
    }

    /// Has `update` bring each entry up to date or refuse it, and sorts those that stay.
    pub(super) fn refresh(&mut self, mut update: impl FnMut(&mut Entry) -> bool) {
        let (mut bounds, mut longest) = (Aabb::EMPTY, 0.0);
        self.entries.retain_mut(|entry| {
            if !update(entry) {
                return false;
            }
            bounds = bounds.union(&entry.bounds);
            longest = max(longest, entry.bounds.max.x - entry.bounds.min.x);
            if entry.changed {
                self.changed.push(*entry);
            }
            !entry.changed
        });
        (self.bounds, self.longest) = (bounds, longest * 1.001);
        self.changed.sort_by(|a, b| a.bounds.min.x.total_cmp(&b.bounds.min.x));

        // The rest are still in order: merge from the back.
        let mut kept = self.entries.len();
        self.entries.extend_from_slice(&self.changed);
        for (earlier, entry) in self.changed.iter().enumerate().rev() {
            let place =
                self.entries[..kept].partition_point(|e| e.bounds.min.x <= entry.bounds.min.x);
            self.entries.copy_within(place..kept, place + earlier + 1);
            self.entries[place + earlier] = *entry;
            kept = place;
        }
    }

    /// Ends an update.
    pub(super) fn settle(&mut self) {
        self.entries.iter_mut().for_each(|entry| entry.changed = false);
        self.changed.clear();
        self.disturbed = false;
    }

    /// Gives each of `sorted` with every entry that it overlaps.
    #[inline]
    pub(super) fn sweep(&self, sorted: &[Entry], mut overlap: impl FnMut(&Entry, &Entry)) {
        let mut rest = &self.entries[..];
        for query in sorted.iter().filter(|query| query.bounds.intersects(&self.bounds)) {
            let Aabb { min, max } = query.bounds;
            let start = min.x - self.longest;
            rest = &rest[rest.partition_point(|entry| entry.bounds.min.x < start)..];
            // Hits are too irregular to branch on one by one.
            for run in rest.chunks(16).take_while(|run| run[0].bounds.min.x <= max.x) {
                let mut hits = 0u32;
                for (index, Entry { bounds, .. }) in run.iter().enumerate() {
                    let hit = (bounds.min.x <= max.x)
                        & (bounds.min.y <= max.y)
                        & (bounds.min.z <= max.z)
                        & (min.x <= bounds.max.x)
                        & (min.y <= bounds.max.y)
                        & (min.z <= bounds.max.z);
                    hits |= u32::from(hit) << index;
                }
                while hits != 0 {
                    overlap(query, &run[hits.trailing_zeros() as usize]);
                    hits &= hits - 1;
                }
            }
        }
    }
}
