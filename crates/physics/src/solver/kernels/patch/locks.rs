//! Contacts of bodies with axis locks.

use super::{Arms, Patches};
use crate::solver::freedoms::{Freedoms, refill};
use crate::solver::kernels::row::Row;
use crate::solver::wide::{Vectors, Wide};

/// A body that gives less than this share of its inverse mass along a normal cannot move that way.
/// To push it would be to drive a wedge of under 2°.
const LEAST_GIVE: f32 = 1e-3;
/// As a share of the bodies' inverse masses: it keeps a row of friction that moves nothing finite.
const LEAST_SLIDE: f32 = 1e-6;

/// What takes the place of the inverse masses in the linear part of a row.
#[derive(Clone)]
pub(super) struct Locked<F> {
    /// For each body, along each axis of the world.
    pub(super) inverse_mass: [Vectors<F>; 2],
    /// Of both, along the normal.
    pub(super) linear: F,
}

impl<F: Wide> Arms<F> {
    #[inline(always)]
    fn within(self, [a, b]: &[Freedoms<F>; 2]) -> Self {
        Self([a.allowed(self.0[0]), b.allowed(self.0[1])])
    }
}

impl<F: Wide, const N: usize> Patches<F, N> {
    /// Takes out of the prepared rows what the bodies cannot do.
    #[inline(always)]
    pub(super) fn lock(&mut self, freedoms: &[Freedoms<F>; 2]) {
        let (softness, inverse_mass, count) = (self.softness, self.inverse_mass, self.count());
        let by_axis = [freedoms[0].along * inverse_mass[0], freedoms[1].along * inverse_mass[1]];
        let (both, squares) = (by_axis[0] + by_axis[1], self.normal * self.normal);
        let linear = both.dot(squares);
        refill(&mut self.locked, Locked { inverse_mass: by_axis, linear });

        for point in &mut self.points[..count] {
            point.arms = point.arms.within(freedoms);
            let mut gives = F::zero();
            for side in 0..2 {
                let share = freedoms[side].along.dot(squares) + point.arms.0[side].length_squared();
                gives = gives | (share.gt(F::splat(LEAST_GIVE)) & inverse_mass[side].gt(F::zero()));
            }
            let row = softness.row(linear + point.arms.coupling(point.arms, inverse_mass));
            point.row = Row::only_where(row, gives);
            point.impulse = gives & point.impulse;
        }

        let least = (inverse_mass[0] + inverse_mass[1]) * F::splat(LEAST_SLIDE);
        let [u, v] = self.tangents;
        let [arms_u, arms_v] = self.tangent_arms;
        let (arms_u, arms_v) = (arms_u.within(freedoms), arms_v.within(freedoms));
        let uu = both.dot(u * u) + arms_u.coupling(arms_u, inverse_mass);
        let vv = both.dot(v * v) + arms_v.coupling(arms_v, inverse_mass);
        let uv = both.dot(u * v) + arms_u.coupling(arms_v, inverse_mass);
        let half = (uu - vv) * F::splat(0.5);
        self.grip.row = softness.row((vv + half + (half * half + uv * uv).sqrt()).max(least));
        self.tangent_arms = [arms_u, arms_v];
        if N > 1 {
            let arms = self.twist.arms.within(freedoms);
            self.twist.grip.row = softness.row(arms.coupling(arms, inverse_mass).max(least));
            self.twist.arms = arms;
        }
    }
}
