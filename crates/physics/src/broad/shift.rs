//! Moving the origin under the broad phase.

use windback_math::{Aabb, Vec3};

use super::region::Key;
use super::{BroadPhase, bounds};
use crate::bodies::{Bodies, Change};

impl BroadPhase {
    /// Follows bodies whose positions have lost `offset`.
    ///
    /// Rounding keeps order, so bounds that overlapped still do and no pair ends. It can make others
    /// meet, so the next update sweeps every body, with `paired` still as it was.
    pub(crate) fn shift(&mut self, offset: Vec3, bodies: &mut Bodies) {
        let regions = std::mem::take(&mut self.regions);
        self.directory.clear();
        self.free_regions.clear();
        self.sheets = Default::default();
        for slot in 0..self.proxies.len() {
            let Some(region) = self.proxies[slot].region else { continue };
            let Aabb { min, max } = self.proxies[slot].bounds;
            let (mut bounds, activity) =
                (Aabb::new(min - offset, max - offset), &mut bodies.activity[slot]);
            // Bounds that were made far out may be too coarse for where they are now.
            if let (Some(shape), Change::None) = (&bodies.solids[slot].shape, activity.change) {
                bounds = bounds.union(&bounds::tight(shape, &bodies.rigids[slot]));
            }
            activity.room = 0.0;
            let index = self.region_at(Key::of(&bounds, regions[region as usize].key.moves()));
            self.regions[index as usize].admit(slot as u32);
            (self.proxies[slot].bounds, self.proxies[slot].region) = (bounds, Some(index));
        }
        for region in &mut self.regions {
            region.refresh(|entry| {
                entry.bounds = self.proxies[entry.slot as usize].bounds;
                true
            });
            region.settle();
        }
        self.is_shifted = true;
    }
}
