//! The impulse that a joint's row takes in a substep.
//!
//! This is the update of `kernels/row.rs`, written for the speed `u` that the row would have with
//! no impulse of its own. With `a = k²` and `b = k (k + 2z)`,
//!
//! ```text
//! P = -(a s / h + b u) / (w (1 + b))
//! ```

use std::f32::consts::{PI, TAU};

use super::{Line, Row};
use crate::joints::{Law, Measure};
use crate::solver::Timing;
use crate::solver::kernels::row::{CROWDED, STIFFNESS};
use crate::solver::wide::Wide;

const LOCK_DAMPING_RATIO: f32 = 0.3;
/// As a contact's, so that a limit does not bounce.
const LIMIT_DAMPING_RATIO: f32 = 4.0;
/// In metres or radians a second: the fastest that a rigid row closes an error.
const MOST_PULL: f32 = 5.0;
/// In metres and in radians a second: the most that a motor with no stated force adds in a substep.
/// Contacts and other joints can hold that much.
const MOST_THRUST: f32 = 10.0;
const MOST_TURN: f32 = 30.0;

/// The stiffest that a row may be.
#[derive(Clone, Copy, Default)]
pub(super) struct Spring<F> {
    a: F,
    lock_b: F,
    /// `1 / (1 + b)`.
    lock_share: F,
    limit_b: F,
}

impl<F: Wide> Spring<F> {
    /// `crowd` is how many joints the busier body has.
    #[inline(always)]
    pub(super) fn rigid(crowd: F) -> Self {
        let k = F::splat(STIFFNESS) * (F::splat(CROWDED) / crowd).min(F::one()).sqrt();
        let lock_b = k * (k + F::splat(2.0 * LOCK_DAMPING_RATIO));
        let limit_b = k * (k + F::splat(2.0 * LIMIT_DAMPING_RATIO));
        Self { a: k * k, lock_b, lock_share: F::one() / (F::one() + lock_b), limit_b }
    }

    /// `w P`, given what it was before.
    #[inline(always)]
    pub(super) fn lock(&self, error: F, speed: F, held: F, timing: &Timing) -> F {
        let pull = gentle(self.a * error * F::splat(timing.per_h), held, self.lock_b);
        -(pull + self.lock_b * speed) * self.lock_share
    }

    #[inline(always)]
    pub(super) fn bound(
        &self,
        line: &Line<F>,
        measure: Measure,
        speed: F,
        &Row { impulse, numbers: [min, max, compliance, damping] }: &Row<F>,
        timing: &Timing,
    ) -> F {
        let (h, per_h, w) = (F::splat(timing.h), F::splat(timing.per_h), line.inverse_mass);
        let is_range = max.gt(min);
        // A soft spring is stepped explicitly, which keeps its energy. It takes on a rigid row's
        // damping only as it nears a rigid row's stiffness.
        let hardness = (h * h * w / (compliance * self.a)).min(F::one());
        let a = self.a * hardness;
        let b = hardness * hardness * is_range.select(self.limit_b, self.lock_b) + h * damping * w;
        let (is_soft, held) = (F::one().gt(hardness), w * impulse);
        let middle = middle(measure, min, max);
        let mut impulses = [min, max];
        for (side, impulse) in impulses.iter_mut().enumerate() {
            let error = (line.error - (*impulse - middle)) * per_h;
            let is_open = if side == 0 { error.gt(F::zero()) } else { F::zero().gt(error) };
            let pull = is_soft.select(a * error, gentle(a * error, held, b));
            let pull = (is_open & is_range).select(b * error, pull);
            *impulse = -(pull + b * speed) * line.mass / (F::one() + b);
        }
        is_range.select(impulses[0].max(F::zero()) + impulses[1].min(F::zero()), impulses[0])
    }
}

/// Cuts `a s / h` so that what the load `w P` does not explain closes no faster than `MOST_PULL`.
#[inline(always)]
fn gentle<F: Wide>(pull: F, held: F, b: F) -> F {
    let most = b * F::splat(MOST_PULL);
    pull.min(most + (-held).max(F::zero())).max(-most - held.max(F::zero()))
}

#[inline(always)]
pub(super) fn drive<F: Wide>(
    line: &Line<F>,
    measure: Measure,
    speed: F,
    [min, max, wanted, force]: [F; 4],
    timing: &Timing,
) -> F {
    // It eases off over the last few substeps before a limit, which it would else stretch.
    let (value, rate) = (line.error + middle(measure, min, max), F::splat(0.25 * timing.per_h));
    let (least, most) = ((min - value) * rate, (max - value) * rate);
    let wanted = wanted.max(least.min(F::zero())).min(most.max(F::zero()));
    let strongest = line.mass * F::splat(if measure.is_angle() { MOST_TURN } else { MOST_THRUST });
    let most = F::zero().gt(force).select(strongest, force * F::splat(timing.h));
    ((wanted - speed) * line.mass).min(most).max(-most)
}

/// What a measure is counted from. A twist goes the short way round from its limits' middle.
#[inline(always)]
fn middle<F: Wide>(measure: Measure, min: F, max: F) -> F {
    if measure == Measure::Twist { (min + max) * F::splat(0.5) } else { F::zero() }
}

/// A measure as `Line::error` has it.
#[inline(always)]
pub(super) fn centred<F: Wide>(value: F, law: Law, measure: Measure, [min, max, ..]: [F; 4]) -> F {
    let error = value - if law == Law::Lock { min } else { middle(measure, min, max) };
    if measure != Measure::Twist {
        return error;
    }
    let (half, whole) = (F::splat(PI), F::splat(TAU));
    error - (error.gt(half) & whole) + ((-half).gt(error) & whole)
}
