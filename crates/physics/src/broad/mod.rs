//! The broad phase: sweep and prune along X, in regions.
//!
//! One sorted axis degrades in a dense pile, so space is cut into columns along X, in layers: one
//! for each size of body, with static bodies kept apart. A body lives in the one column that holds
//! its least corner. Bounds are padded, and only bodies that leave theirs are swept.
//!
//! A pair exists exactly while two bodies' bounds overlap. So a pair is new if the bounds did not
//! overlap before, and no table of pairs is needed to tell.

mod bounds;
mod region;
mod search;
mod shift;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use windback_math::Aabb;

pub(crate) use self::bounds::foresee;
use self::region::{Entry, Key, Region};
use crate::bodies::{Bodies, Change, Presence};
use crate::query::Sheet;
use crate::solver::Crew;
use crate::world::clone_by_field;

#[derive(Clone, Debug)]
struct Proxy {
    bounds: Aabb,
    /// The bounds under which its pairs were made. They differ only during an update, or from a
    /// shift of the origin to the next update.
    paired: Aabb,
    region: Option<u32>,
}

#[derive(Debug, Default)]
pub(crate) struct BroadPhase {
    proxies: Vec<Proxy>,
    regions: Vec<Region>,
    directory: BTreeMap<Key, u32>,
    free_regions: Vec<u32>,
    /// The origin has moved since the last update.
    is_shifted: bool,
    /// For queries, once one has asked: of the static regions, and of the rest.
    sheets: [OnceLock<Arc<Sheet>>; 2],
}

clone_by_field!(BroadPhase { proxies, regions, directory, free_regions, is_shifted, sheets });

impl BroadPhase {
    #[inline]
    pub(crate) fn overlap(&self, a: u32, b: u32) -> bool {
        self.proxies[a as usize].bounds.intersects(&self.proxies[b as usize].bounds)
    }

    /// Gives every changed body new bounds, and returns the pairs that this makes, in a fixed
    /// order.
    pub(crate) fn update(
        &mut self,
        bodies: &mut Bodies,
        dt: f32,
        crew: &Crew,
    ) -> impl Iterator<Item = [u32; 2]> + use<> {
        let absent = Proxy { bounds: Aabb::EMPTY, paired: Aabb::EMPTY, region: None };
        self.proxies.resize(bodies.records.len(), absent);
        let mut dirty = Vec::new();
        for index in 0..bodies.changed.len() {
            self.place(bodies.changed[index], bodies, dt, &mut dirty);
        }
        let is_shifted = std::mem::take(&mut self.is_shifted);
        if is_shifted {
            dirty = self.directory.values().copied().collect();
        }
        dirty.sort_unstable();

        let (proxies, bodies) = (&self.proxies, &*bodies);
        crew.for_each_picked(&mut self.regions, &dirty, 4, |index, region| {
            region.refresh(|entry| {
                let slot = entry.slot as usize;
                if bodies.activity[slot].change == Change::None && !is_shifted {
                    return true;
                }
                let proxy = &proxies[slot];
                let dynamic = bodies.rigids[slot].inverse_mass > 0.0;
                *entry = Entry { bounds: proxy.bounds, slot: entry.slot, dynamic, changed: true };
                proxy.region == Some(index as u32)
            });
        });

        let layers: Vec<u8> = self.layers().collect();
        let mut found = vec![Vec::new(); dirty.len()];
        crew.for_each_mut(&mut found, 1, |index, pairs| {
            self.sweep(&self.regions[dirty[index] as usize], &layers, pairs);
        });

        for &slot in &bodies.changed {
            let proxy = &mut self.proxies[slot as usize];
            proxy.paired = proxy.bounds;
        }
        if is_shifted {
            self.proxies.iter_mut().for_each(|proxy| proxy.paired = proxy.bounds);
        }
        for index in dirty {
            let region = &mut self.regions[index as usize];
            region.settle();
            self.sheets[usize::from(region.key.moves())].take();
            if region.is_empty() {
                self.directory.remove(&region.key);
                self.free_regions.push(index);
            }
        }
        found.into_iter().flatten()
    }

    fn place(&mut self, slot: u32, bodies: &mut Bodies, dt: f32, dirty: &mut Vec<u32>) {
        let (record, activity) =
            (&bodies.records[slot as usize], &mut bodies.activity[slot as usize]);
        let shape = bodies.solids[slot as usize].shape.as_ref();
        let mut proxy = self.proxies[slot as usize].clone();
        if activity.change == Change::Replaced {
            proxy.paired = Aabb::EMPTY;
        }
        let old = proxy.region.take();
        proxy.bounds = Aabb::EMPTY;
        if let Some(shape) = shape.filter(|_| record.presence == Presence::Simulated) {
            let moves = record.kind().is_some();
            let rigid = &bodies.rigids[slot as usize];
            proxy.bounds = bounds::padded(shape, rigid, activity, moves, dt);
            let key = Key::of(&proxy.bounds, moves);
            proxy.region = old.filter(|&index| self.regions[index as usize].key == key);
            if proxy.region.is_none() {
                let index = self.region_at(key);
                self.regions[index as usize].admit(slot);
                proxy.region = Some(index);
            }
        }
        for index in old.into_iter().chain(proxy.region) {
            if self.regions[index as usize].disturb() {
                dirty.push(index);
            }
        }
        self.proxies[slot as usize] = proxy;
    }

    fn region_at(&mut self, key: Key) -> u32 {
        *self.directory.entry(key).or_insert_with(|| {
            let index = self.free_regions.pop().unwrap_or_else(|| {
                self.regions.push(Region::new(key));
                self.regions.len() as u32 - 1
            });
            self.regions[index as usize].key = key;
            index
        })
    }

    /// Visits the static and kinematic bodies whose bounds overlap a box, as of the last update.
    pub(crate) fn for_each_undriven(&self, bounds: &Aabb, mut visit: impl FnMut(u32)) {
        let query = [Entry { bounds: *bounds, slot: 0, dynamic: false, changed: false }];
        for layer in self.layers() {
            self.for_each_region(layer, bounds, |region| {
                region.sweep(&query, |_, entry| {
                    if !entry.dynamic {
                        visit(entry.slot);
                    }
                });
            });
        }
    }

    fn layers(&self) -> impl Iterator<Item = u8> {
        let from = |layer| {
            let first = self.directory.range(Key { layer, y: i32::MIN, z: i32::MIN }..).next();
            first.map(|(key, _)| key.layer)
        };
        std::iter::successors(from(0), move |layer| from(layer + 1))
    }

    /// Finds the new pairs of a region's changed bodies.
    fn sweep(&self, region: &Region, layers: &[u8], pairs: &mut Vec<[u32; 2]>) {
        let changed = region.changed();
        let around = changed.iter().fold(Aabb::EMPTY, |all, entry| all.union(&entry.bounds));
        if changed.is_empty() {
            return;
        }
        for &layer in layers.iter().filter(|&&layer| region.key.can_meet(layer)) {
            self.for_each_region(layer, &around, |other| {
                other.sweep(changed, |a, b| {
                    let paired = |entry: &Entry| &self.proxies[entry.slot as usize].paired;
                    // Two changed bodies each find the other.
                    let once = !b.changed || a.slot < b.slot;
                    if once && (a.dynamic || b.dynamic) && !paired(a).intersects(paired(b)) {
                        pairs.push([a.slot, b.slot]);
                    }
                });
            });
        }
    }

    /// Visits the regions of a layer that may reach into `bounds`, skipping over empty space.
    fn for_each_region(&self, layer: u8, bounds: &Aabb, mut visit: impl FnMut(&Region)) {
        let (mut from, last) = Key::span(layer, bounds);
        let first_z = from.z;
        'seek: while from <= last {
            for (key, &index) in self.directory.range(from..=last) {
                if key.z < first_z || key.z > last.z {
                    from = Key { layer, y: key.y + i32::from(key.z > last.z), z: first_z };
                    continue 'seek;
                }
                visit(&self.regions[index as usize]);
            }
            return;
        }
    }
}
