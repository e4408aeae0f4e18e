//! How long a body has been all but still.

use super::Rigid;
use crate::numeric::max;

/// In metres a second. Towers sway at up to two thirds of it.
const SLOW: f32 = 0.015;
/// In seconds. A pendulum near the top of its swing, or a domino near its balance, is slow for less.
pub(crate) const CALM_ENOUGH: f32 = 2.0;
/// Time under this speed, in metres a second, counts `STILL_WEIGHT` times.
const STILL: f32 = 5e-4;
const STILL_WEIGHT: f32 = 4.0;
/// In metres: the spin of a smaller body counts as that of one this large.
const LEAST_RADIUS: f32 = 0.1;

impl Rigid {
    /// How fast its fastest point moves, at most.
    #[inline]
    pub(crate) fn unrest(&self) -> f32 {
        let radius = max(self.lever + self.skin, LEAST_RADIUS);
        self.velocity.length() + self.angular_velocity.length() * radius
    }

    pub(crate) fn is_slow(&self) -> bool {
        self.unrest() < SLOW
    }

    /// What `Activity::calm` becomes after a step. A body that is being pushed out of an overlap
    /// travels with no velocity.
    #[inline]
    pub(crate) fn calm_after(&self, calm: f32, dt: f32) -> f32 {
        let way = max(self.unrest() * dt, self.travel);
        let weight = if way < STILL * dt { STILL_WEIGHT } else { 1.0 };
        if way < SLOW * dt { calm + weight * dt } else { 0.0 }
    }
}
