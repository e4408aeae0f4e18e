//! What walls that travel do to a mover.

use windback_math::DVec2;

use super::Walk;
use super::level::Level;
use crate::flat::Key2d;
use crate::flat::geometry::Sweep;
use crate::flat::nearby::Scope;
use crate::flat::slot::Slot;

/// Whether a mover has been put where a wall would carry it, as when one parent holds both.
fn has_gone_with<K>(own: &Slot<K>, wall: &Slot<K>) -> bool {
    let [from, to] = [own.from, own.pose].map(|pose| pose.translation.as_dvec2());
    let size = to.abs().max(wall.pose.translation.abs().as_dvec2()).max_element();
    from != to && carried(wall, from).distance(to) <= 0.01 * from.distance(to) + 1e-6 * size
}

/// Where a point would be, had it gone with a wall.
fn carried<K>(wall: &Slot<K>, point: DVec2) -> DVec2 {
    let (from, to) = (wall.from.as_daffine2(), wall.pose.as_daffine2());
    if from.matrix2 == to.matrix2 {
        return point + (to.translation - from.translation);
    }
    to.transform_point2(from.inverse().transform_point2(point))
}

impl<K: Key2d> Walk<K> {
    /// Goes with its floor, and ahead of the walls that come at it. Returns whether any did either.
    pub(super) fn give_way(&mut self, scope: Scope<'_, K>, own: &Slot<K>) -> bool {
        let is_pusher =
            |slot: &Slot<K>| !slot.is_mover && slot.from != slot.pose && !has_gone_with(own, slot);
        let (start, world) = (self.at, scope.world);
        let floor = self.before.floor.and_then(|floor| world.slot(floor.other));
        let floor =
            floor.filter(|slot| is_pusher(slot) && !slot.collider.trigger && (scope.admits)(slot));
        let mut pushers = Vec::new();
        world.along(&mut Sweep::still(self.nearby.probe.bounds(start)), false, |slot, _| {
            pushers.extend((is_pusher(slot) && (scope.admits)(slot)).then_some(slot.key));
        });
        pushers.sort_unstable();

        // Other movers get out of its way afterwards.
        let is_still = |slot: &Slot<K>| !slot.is_mover && !is_pusher(slot) && (scope.admits)(slot);
        let still = Scope { admits: &is_still, ..scope };
        let mut is_pushed = floor.is_some();
        if let Some(floor) = floor {
            self.slide(still, carried(floor, start) - start, Level::default());
        }
        for wall in pushers.into_iter().filter_map(|key| world.slot(key)) {
            // As the wall sees it, the mover comes from where it would have been carried.
            let from = carried(wall, start);
            let Some(direction) = (self.at - from).try_normalize() else { continue };
            let only = Scope { admits: &|slot| slot.key == wall.key, ..scope };
            self.nearby.forget();
            let stop =
                self.nearby.first_stop(only, from, direction, from.distance(self.at), |_| true);
            self.nearby.forget();
            if let Some(stop) = stop {
                let depth = (from + direction * stop.distance - self.at).dot(stop.normal);
                self.touch(&stop);
                self.slide(still, stop.normal * depth, Level::default());
                is_pushed = true;
            }
        }
        self.nearby.forget();
        is_pushed
    }
}
