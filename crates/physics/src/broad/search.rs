//! What queries read of the broad phase.

use std::sync::Arc;

use windback_math::Aabb;

use super::BroadPhase;
use super::region::{Entry, Key};
use crate::query::{Bounded, Column, Listed, Sheet};

impl BroadPhase {
    /// Whether the bounds that it has for a slot hold `bounds`.
    #[inline]
    pub(crate) fn covers(&self, slot: u32, bounds: &Aabb) -> bool {
        self.listed_bounds(slot as usize).is_some_and(|listed| listed.contains(bounds))
    }

    #[inline]
    pub(crate) fn listed_bounds(&self, slot: usize) -> Option<&Aabb> {
        self.proxies.get(slot).map(|proxy| &proxy.bounds).filter(|bounds| !bounds.is_empty())
    }

    /// The levels above the static regions, or above the rest. They are kept until those change.
    #[inline]
    pub(crate) fn sheet(&self, moves: bool) -> &Sheet {
        self.sheets[usize::from(moves)].get_or_init(|| {
            let layers = self.layers().filter(|layer| layer & 1 == u8::from(moves));
            let regions = layers.flat_map(|layer| {
                let [first, last] = [i32::MIN, i32::MAX].map(|at| Key { layer, y: at, z: at });
                self.directory.range(first..=last)
            });
            Arc::new(Sheet::new(regions.map(|(key, &index)| {
                let (index, region) = (index as usize, &self.regions[index as usize]);
                let (bounds, longest) = (region.bounds, region.longest);
                Column { layer: key.layer, row: key.y, index, bounds, longest }
            })))
        })
    }

    /// A column's bodies, in the order of their least corners along X.
    #[inline]
    pub(crate) fn entries(&self, column: usize) -> &[impl Listed + use<>] {
        &self.regions[column].entries
    }
}

impl Bounded for Entry {
    #[inline]
    fn bounds(&self) -> &Aabb {
        &self.bounds
    }
}

impl Listed for Entry {
    #[inline]
    fn slot(&self) -> u32 {
        self.slot
    }
}
