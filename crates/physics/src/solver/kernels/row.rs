//! XPBD's damped update of one row, in terms of its impulse `P` in a substep of length `h`.
//!
//! With stiffness `k = h omega` and damping ratio `z`, let `beta = k / (k + 2z)` and
//! `c = 1 / (k (k + 2z))`. A row of inverse mass `w`, error `s` and speed `v` takes
//!
//! ```text
//! b = beta s / h + c w P        dP = -(v + b) / (w (1 + c))
//! ```
//!
//! which is a compliance of `w h² / k²`. Errors here are already over `h`.

use crate::solver::wide::Wide;

/// Any stiffer and brick walls shake for ever. For stiffer contacts, take more substeps.
pub(super) const STIFFNESS: f32 = 0.72;
const DAMPING_RATIO: f32 = 4.0;
/// A body with more manifolds than this has each of them softened, to stay stable.
pub(super) const CROWDED: f32 = 6.0;
/// In metres a second: the fastest that an overlap is pushed apart.
const MOST_PUSH: f32 = 0.5;
/// In metres a second: the fastest that a contact gives way. A bullet would sink through a spring.
const MOST_SINK: f32 = 5.0;

#[derive(Clone, Copy, Default)]
pub(super) struct Softness<F> {
    beta: F,
    c: F,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Row<F> {
    /// `c w`.
    give: F,
    /// `1 / (w (1 + c))`.
    pub(super) mass: F,
}

impl<F: Wide> Row<F> {
    /// Outside the mask, it takes no impulse.
    #[inline(always)]
    pub(super) fn only_where(self, mask: F) -> Self {
        Self { give: mask & self.give, mass: mask & self.mass }
    }
}

impl<F: Wide> Softness<F> {
    #[inline(always)]
    pub(super) fn of_contact(manifolds: F) -> Self {
        let k = F::splat(STIFFNESS) * (F::splat(CROWDED) / manifolds).min(F::one()).sqrt();
        let c = F::one() / (k * (k + F::splat(2.0 * DAMPING_RATIO)));
        Self { beta: k * k * c, c }
    }

    #[inline(always)]
    pub(super) fn row(self, inverse_mass: F) -> Row<F> {
        self.row_again(inverse_mass, F::one() / (inverse_mass * (F::one() + self.c)))
    }

    /// The same row from its `mass`, with no division.
    #[inline(always)]
    pub(super) fn row_again(self, inverse_mass: F, mass: F) -> Row<F> {
        Row { give: self.c * inverse_mass, mass }
    }

    /// `1 / w`.
    #[inline(always)]
    pub(super) fn rigid_mass(self, row: Row<F>) -> F {
        row.mass * (F::one() + self.c)
    }

    /// A row that only pushes. Returns the change in `impulse`.
    #[inline(always)]
    pub(super) fn push<const RELAX: bool>(
        self,
        row: Row<F>,
        speed: F,
        gap: F,
        impulse: &mut F,
    ) -> F {
        let change = if RELAX {
            // What is still on its way is left for the next step, where it may bounce or pass
            // clear.
            let change = (speed + gap.max(F::zero())) * self.rigid_mass(row);
            gap.gt(F::zero()).select(change.max(F::zero()), change)
        } else {
            // An open gap may close at once; an overlap is pushed out softly.
            let bias = gap.max(gap * self.beta) + row.give * *impulse;
            let soft = (speed + bias.max(F::splat(-MOST_PUSH))) * row.mass;
            soft.min((speed + (gap.max(F::zero()) + F::splat(MOST_SINK))) * self.rigid_mass(row))
        };
        let before = std::mem::replace(impulse, (*impulse - change).max(F::zero()));
        *impulse - before
    }

    /// `N` rows of friction whose impulse is at most `limit` long. Their error is `grip.slip` plus
    /// `slide`, the motion since the step began. Returns the change in the impulse.
    #[inline(always)]
    pub(super) fn hold<const N: usize, const RELAX: bool>(
        self,
        grip: &mut Grip<F, N>,
        speed: [F; N],
        slide: [F; N],
        limit: F,
    ) -> [F; N] {
        let (mut slip, mut wanted) = (slide, grip.impulse);
        for i in 0..N {
            slip[i] = grip.slip[i] + slide[i];
            wanted[i] = wanted[i]
                - if RELAX {
                    speed[i] * self.rigid_mass(grip.row)
                } else {
                    (speed[i] + (self.beta * slip[i] + grip.row.give * wanted[i])) * grip.row.mass
                };
        }
        let (slides, share) = shorten(wanted, limit);
        // A sliding contact keeps only as much slip as would hold the limit.
        let (strained, kept) = shorten(slip, grip.row.give * limit / self.beta);
        let lost = (slides & strained) & (F::one() - kept);
        let mut change = wanted;
        for i in 0..N {
            grip.slip[i] = if RELAX { slip[i] } else { grip.slip[i] } - slip[i] * lost;
            let impulse = wanted[i] * share;
            change[i] = impulse - std::mem::replace(&mut grip.impulse[i], impulse);
        }
        change
    }

    /// The impulse that would stop `speed`, cut to `limit`.
    #[inline(always)]
    pub(super) fn brake<const N: usize>(
        self,
        grip: &Grip<F, N>,
        speed: [F; N],
        limit: F,
    ) -> [F; N] {
        let mut impulse = speed;
        for part in &mut impulse {
            *part = -*part * self.rigid_mass(grip.row);
        }
        let (_, share) = shorten(impulse, limit);
        for part in &mut impulse {
            *part = *part * share;
        }
        impulse
    }
}

/// Rows of friction that share a limit and an inverse mass.
#[derive(Clone, Copy)]
pub(super) struct Grip<F, const N: usize> {
    pub(super) row: Row<F>,
    /// At the step's start, less what sliding has let go; after the relax pass, at its end.
    pub(super) slip: [F; N],
    pub(super) impulse: [F; N],
}

impl<F: Wide, const N: usize> Default for Grip<F, N> {
    fn default() -> Self {
        Self { row: Row::default(), slip: [F::zero(); N], impulse: [F::zero(); N] }
    }
}

/// Where `vector` is longer than `limit`, and the factor that keeps it within.
#[inline(always)]
fn shorten<F: Wide, const N: usize>(vector: [F; N], limit: F) -> (F, F) {
    let mut squared = vector[0] * vector[0];
    for &part in &vector[1..] {
        squared = squared + part * part;
    }
    let length = if N == 1 { vector[0].abs() } else { squared.sqrt() };
    let longer = length.gt(limit);
    (longer, longer.select(limit / length, F::one()))
}

/// The lanes in which a gap closes within this substep, fast enough to bounce.
#[inline(always)]
pub(super) fn impacts<F: Wide>(speed: F, gap: F, restitution: F, threshold: f32) -> F {
    restitution.gt(F::zero()) & F::splat(-threshold).gt(speed) & F::zero().gt(gap + speed)
}
