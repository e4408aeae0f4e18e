//! An entity's place in the world, and the one before it.

use windback_math::{Affine2, Affine3A, Transform, Vec3};

/// Where an entity was in the world when transforms were last propagated. Every entity with a
/// `Transform` is given one.
#[derive(Clone, Copy, Debug, Default)]
pub struct WorldTransform {
    current: Affine3A,
    /// The columns of where it was before `step`, if it slid from there. Packed, they leave the whole
    /// in two cache lines.
    previous: [f32; 12],
    /// The last step in which it changed.
    step: u64,
    motion: Motion,
}

/// Below this turn (about 0.05 rad), blending the matrices shrinks by under 0.04%.
const SMALL_TURN: f32 = 0.0025;

const _: () = assert!(size_of::<WorldTransform>() == 128);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Motion {
    #[default]
    Unplaced,
    Appeared,
    Slid,
}

impl WorldTransform {
    /// The mapping from the entity's space to the world's.
    #[inline]
    pub fn affine(&self) -> &Affine3A {
        &self.current
    }

    /// The entity's position.
    #[inline]
    pub fn translation(&self) -> Vec3 {
        self.current.translation.into()
    }

    /// Whether it came here by being spawned or [teleported](crate::Transforms::teleport), not by moving.
    #[inline]
    pub fn has_jumped(&self) -> bool {
        self.motion != Motion::Slid
    }

    #[inline]
    pub(super) fn set(&mut self, place: Affine3A, step: u64) {
        if self.motion == Motion::Unplaced {
            self.motion = Motion::Appeared;
        } else if self.step != step {
            (self.previous, self.motion) = (self.current.to_cols_array(), Motion::Slid);
        }
        (self.current, self.step) = (place, step);
    }

    pub(super) fn forget_past(&mut self) {
        self.motion = Motion::Unplaced;
    }

    #[inline]
    pub(crate) fn moved_in(&self, step: u64) -> bool {
        self.step == step && self.motion == Motion::Slid
    }

    #[inline]
    pub(crate) fn blended(&self, step: u64, blend: f32) -> Affine3A {
        if !self.moved_in(step) || blend >= 1.0 {
            return self.current;
        }
        let (from, to) = (&Affine3A::from_cols_array(&self.previous), &self.current);
        let near = |axis| {
            let (from, to) = (from.matrix3.col(axis), to.matrix3.col(axis));
            from.distance_squared(to) <= SMALL_TURN * to.length_squared()
        };
        if (0..3).all(near) {
            let matrix3 = from.matrix3 + (to.matrix3 - from.matrix3) * blend;
            Affine3A { matrix3, translation: from.translation.lerp(to.translation, blend) }
        } else {
            blend_turning(from, to, blend)
        }
    }

    #[inline]
    pub(crate) fn blended_2d(&self, step: u64, blend: f32) -> Affine2 {
        let to = flat(&self.current);
        if !self.moved_in(step) || blend >= 1.0 {
            return to;
        }
        let from = flat(&Affine3A::from_cols_array(&self.previous));
        let translation = from.translation.lerp(to.translation, blend);
        if from.matrix2 == to.matrix2 {
            return Affine2 { translation, ..to };
        }
        let change = to.matrix2 - from.matrix2;
        let near = |axis| {
            change.col(axis).length_squared() <= SMALL_TURN * to.matrix2.col(axis).length_squared()
        };
        if near(0) && near(1) {
            Affine2 { matrix2: from.matrix2 + change * blend, translation }
        } else {
            flat(&blend_turning(&Affine3A::from_cols_array(&self.previous), &self.current, blend))
        }
    }
}

#[inline]
fn flat(pose: &Affine3A) -> Affine2 {
    Affine2::from_cols(pose.x_axis.truncate(), pose.y_axis.truncate(), pose.translation.truncate())
}

#[inline(never)]
fn blend_turning(from: &Affine3A, to: &Affine3A, blend: f32) -> Affine3A {
    Transform::from_affine(from).lerp(&Transform::from_affine(to), blend).to_affine()
}
