//! Walking up steps.

use windback_math::DVec2;

use super::{MOST_SLIDES, Side2d, Walk};
use crate::flat::Key2d;
use crate::flat::nearby::{Scope, Stop};

/// How many places are tried for a footing, from the foot of a step to a radius beyond.
const FOOTINGS: u8 = 16;

/// A way over a step: up, ahead, and down to a floor.
struct Stride<K> {
    rise: f64,
    advance: f64,
    landing: Stop<K>,
}

impl<K: Key2d> Walk<K> {
    /// Goes on toward a place, over each step that has ended its slide.
    pub(super) fn climb(&mut self, scope: Scope<'_, K>, goal: DVec2, height: f64) {
        let level = self.level;
        let across = level.up.perp();
        let ahead = across * self.velocity.dot(across).signum();
        let faces = |normal: DVec2| level.side(normal) == Side2d::Wall && normal.dot(ahead) < 0.0;
        for _ in 0..MOST_SLIDES {
            let left = (goal - self.at).dot(ahead);
            if left <= 0.0 || !self.normals.iter().copied().any(faces) {
                return;
            }
            let Some(Stride { rise, advance, landing }) = self.stride(scope, ahead, height) else {
                return;
            };
            self.go(level.up * rise);
            self.go(ahead * advance);
            self.go(level.up * -landing.distance);
            // A step that is climbed was no wall.
            self.moved.touches.retain(|touch| !faces(touch.normal.as_dvec2()));
            self.touch(&landing);
            self.slide(scope, ahead * (left - advance).max(0.0), level);
        }
    }

    /// The shortest that ends on a floor. A round foot must go some way in before it finds one.
    fn stride(&mut self, scope: Scope<'_, K>, ahead: DVec2, height: f64) -> Option<Stride<K>> {
        let (level, nearby) = (self.level, &mut self.nearby);
        let (window, outer) = (nearby.probe.window(), nearby.probe.outer);
        let highest = self.at.dot(level.up) - nearby.probe.depth(level.up) + height + window;
        let mut room = |from, direction, reach| {
            nearby
                .first_stop(scope, from, direction, reach, |_| true)
                .map_or(reach, |it| it.distance)
        };
        let rise = room(self.at, level.up, height);
        let raised = self.at + level.up * rise;
        let free = room(raised, ahead, outer + 2.0 * window);
        let is_floor = |normal| level.side(normal) == Side2d::Floor;
        (0..=FOOTINGS)
            .map(|index| 2.0 * window + outer * f64::from(index) / f64::from(FOOTINGS))
            .take_while(|&advance| advance <= free)
            .find_map(|advance| {
                let above = raised + ahead * advance;
                let landing = nearby.first_stop(scope, above, -level.up, rise, is_floor)?;
                (landing.point.dot(level.up) <= highest).then_some(Stride {
                    rise,
                    advance,
                    landing,
                })
            })
    }
}
