//! Getting out of what a mover overlaps.

use windback_math::DVec2;

use super::Walk;
use super::level::Level;
use crate::flat::Key2d;
use crate::flat::nearby::{Near, Scope};
use crate::flat::obstacle::{FULL, Feature, Obstacle};

/// The most pieces that a way out leads through.
const MOST_LEGS: usize = 1024;
/// A way out through another wall is taken only if it is this many times shorter.
const CROSSING_COST: f64 = 4.0;

/// A one-way wall holds up only what has barely sunk into its top.
fn holds<K>(near: &Near<K>, obstacle: &Obstacle<'_>, at: DVec2) -> bool {
    let probe = obstacle.probe;
    let firm = obstacle.nearest(at, probe.firm());
    firm.distance < 0.0
        && (!near.is_one_way()
            || (near.faces(firm.normal) && obstacle.nearest(at, probe.core).distance >= 0.0))
}

impl<K: Key2d> Walk<K> {
    /// The deepest overlap with a wall, or with a mover.
    pub(super) fn deepest(
        &mut self,
        scope: Scope<'_, K>,
        at: DVec2,
        movers: bool,
    ) -> Option<Feature> {
        self.nearby.cover(scope, at, 0.0);
        let held = self
            .nearby
            .obstacles()
            .filter(|(near, it)| near.is_mover == movers && holds(near, it, at));
        held.map(|(_, it)| it.nearest(at, FULL)).min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    /// Takes the shortest way out of the walls, and returns its direction. One that is `confined`
    /// goes only a little way and through no other wall, or else is crushed.
    pub(super) fn escape(&mut self, scope: Scope<'_, K>, confined: bool) -> Option<DVec2> {
        self.moved.is_crushed = false;
        let first = self.deepest(scope, self.at, false)?;
        let lift = first.normal * -first.distance;
        let mut directions = vec![first.normal];
        if let Some(second) = self.deepest(scope, self.at + lift, false) {
            // In a corner, the way out is along the first wall until it is clear of the second.
            let along = first.normal.perp();
            let both = lift + along * (-second.distance / along.dot(second.normal));
            directions.extend(both.try_normalize());
            let compass =
                [DVec2::Y, DVec2::X, DVec2::ONE, DVec2::new(-1.0, 1.0), second.normal, along];
            directions.extend(compass.map(DVec2::normalize).into_iter().flat_map(|it| [it, -it]));
        }
        let (mut cost, mut best) =
            (if confined { self.nearby.probe.inner } else { f64::INFINITY }, None);
        for direction in directions {
            let Some(length) = self.way_out(scope, direction, cost) else { continue };
            let crosses = self.crosses(scope, direction, length);
            let own_cost = if crosses { length * CROSSING_COST } else { length };
            if own_cost < cost && !(confined && crosses) {
                (cost, best) = (own_cost, Some((direction, length)));
            }
        }
        self.moved.is_crushed = best.is_none();
        let (direction, length) = best?;
        self.go(direction * length);
        Some(direction)
    }

    /// Steps out of the mover that it overlaps most, stopped only by walls. Returns whether there
    /// was one.
    pub(super) fn leave_movers(&mut self, scope: Scope<'_, K>) -> bool {
        let Some(Feature { distance, normal, .. }) = self.deepest(scope, self.at, true) else {
            return false;
        };
        // Those that were put in one place fan out, and do not all go one way.
        let aside = if -distance > self.nearby.probe.inner { 2.0 * self.quirk - 1.0 } else { 0.0 };
        let walls = Scope { admits: &|slot| !slot.is_mover && (scope.admits)(slot), ..scope };
        self.nearby.forget();
        self.slide(walls, (normal + normal.perp() * aside) * -distance, Level::default());
        self.nearby.forget();
        true
    }

    fn way_out(&mut self, scope: Scope<'_, K>, direction: DVec2, limit: f64) -> Option<f64> {
        let mut length = 0.0;
        for _ in 0..MOST_LEGS {
            let at = self.at + direction * length;
            self.nearby.cover(scope, at, 0.0);
            let held =
                self.nearby.obstacles().filter(|(near, it)| !near.is_mover && holds(near, it, at));
            let Some(leg) = held.map(|(_, it)| it.exit(at, direction)).max_by(f64::total_cmp)
            else {
                return Some(length);
            };
            length += leg;
            if length > limit {
                break;
            }
        }
        None
    }

    /// Whether a way leads through a wall that the mover is not in now. A long one is taken to.
    fn crosses(&mut self, scope: Scope<'_, K>, direction: DVec2, length: f64) -> bool {
        if length > 8.0 * self.nearby.probe.outer {
            return true;
        }
        self.nearby.cover(scope, self.at, length);
        let core = self.nearby.probe.core;
        self.nearby.obstacles().any(|(near, it)| {
            !(near.is_mover || near.is_one_way())
                && it.nearest(self.at, core).distance >= 0.0
                && it.entry(self.at, direction, core).is_some_and(|hit| hit.distance < length)
        })
    }
}
