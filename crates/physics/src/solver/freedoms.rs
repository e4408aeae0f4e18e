//! Axis locks, as the directions in which eight bodies can still move.
//!
//! In the units of `Motion::spin` inertia is the same about every axis, so a body whose rotation is
//! locked answers an angular impulse with its projection onto the spins that are left.

use std::mem::offset_of;

use windback_math::Vec3;

use super::wide::{LANES, Quats, Vectors, Wide, gather};
use crate::bodies::Rigid;

#[derive(Clone, Copy)]
pub(super) struct Freedoms<F> {
    /// For each axis of the world, 1 if it can move along it, else 0.
    pub(super) along: Vectors<F>,
    /// Likewise, if it can turn about it.
    pub(super) about: Vectors<F>,
    /// Orthonormal or zero: they span the spins that are left.
    spins: [Vectors<F>; 3],
}

/// Where any of `Rigid::locks` is set.
#[inline(always)]
pub(super) fn is_locked<F: Wide>(rigids: &[&Rigid; LANES]) -> F {
    let (locks, _) = gather::<F, _>(rigids, offset_of!(Rigid, locks));
    (locks.x + locks.y + locks.z).gt(F::zero())
}

impl<F: Wide> Freedoms<F> {
    #[inline(always)]
    pub(super) fn new(rigids: &[&Rigid; LANES], frame: Quats<F>, spin_scale: Vectors<F>) -> Self {
        let (locks, _) = gather::<F, _>(rigids, offset_of!(Rigid, locks));
        let (mut along, mut about) = ([F::zero(); 3], [F::zero(); 3]);
        for (axis, lock) in locks.to_array().into_iter().enumerate() {
            let turns = F::splat(Rigid::NO_TURN).gt(lock);
            about[axis] = turns & F::one();
            along[axis] = F::one() - turns.select(lock, lock - F::splat(Rigid::NO_TURN));
        }
        let (along, mut spins) = (Vectors::from_array(along), frame.inverse().axes());
        for axis in 0..3 {
            let mut spin = spins[axis] / spin_scale;
            for earlier in &spins[..axis] {
                spin = spin.across(*earlier);
            }
            spins[axis] = spin * (about[axis] / spin.length());
        }
        let mut this = Self { along, about: Vectors::from_array(about), spins };
        for (axis, unit) in Vec3::AXES.into_iter().enumerate() {
            this.spins[axis] =
                Vectors::select(this.turns_freely(), Vectors::splat(unit), spins[axis]);
        }
        this
    }

    #[inline(always)]
    pub(super) fn turns_freely(&self) -> F {
        (self.about.x * self.about.y * self.about.z).gt(F::zero())
    }

    /// The part of a spin that the locks allow.
    #[inline(always)]
    pub(super) fn allowed(&self, spin: Vectors<F>) -> Vectors<F> {
        let [x, y, z] = self.spins;
        x * x.dot(spin) + y * y.dot(spin) + z * z.dot(spin)
    }
}

/// Fills a box that only bodies with locks need, and that is reused from step to step.
#[inline(always)]
pub(super) fn refill<T>(place: &mut Option<Box<T>>, value: T) {
    match place {
        Some(place) => **place = value,
        None => *place = Some(Box::new(value)),
    }
}
