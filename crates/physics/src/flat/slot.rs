//! One collider, and its travel in a step.

use std::ops::Range;

use windback_math::{Affine2, DVec2, Vec2};
use windback_spatial::ItemId;

use super::geometry::{Geometry2d, Region};
use super::{Collider2d, Key2d};

#[derive(Clone, Debug)]
pub(super) struct Slot<K> {
    pub(super) key: K,
    pub(super) owner: K,
    pub(super) geometry: Geometry2d,
    pub(super) collider: Collider2d,
    pub(super) pose: Affine2,
    /// Where its travel in this step began.
    pub(super) from: Affine2,
    /// Its part of the world's `turns`.
    pub(super) turns: Range<u32>,
    pub(super) item: ItemId,
    /// Its item in the world's `resting`.
    pub(super) rest: Option<ItemId>,
    pub(super) is_mover: bool,
    pub(super) is_changed: bool,
}

impl<K: Key2d> Slot<K> {
    pub(super) fn meets(&self, other: &Self) -> bool {
        self.owner != other.owner && self.collider.meets(&other.collider)
    }

    /// Whether it is a trigger for the other's kind.
    pub(super) fn senses(&self, other: &Self) -> bool {
        self.collider.trigger && (other.is_mover || self.collider.senses_all)
    }

    /// The normal of its top, which a shear turns away from its Y axis.
    pub(super) fn top(&self) -> DVec2 {
        let matrix = self.pose.matrix2.as_dmat2();
        matrix.x_axis.perp().normalize() * matrix.determinant().signum()
    }

    pub(super) fn tree(&self) -> usize {
        self.collider.trigger.into()
    }

    pub(super) fn swept_bounds(&self, turns: &[Vec2]) -> Region {
        let bounds = self.geometry.bounds(&self.pose);
        let start = if self.from.matrix2 == self.pose.matrix2 {
            bounds
        } else {
            bounds.union(self.geometry.bounds(&self.from))
        };
        let end = self.pose.translation.as_dvec2();
        self.path(turns).fold(start, |all, place| all.union(bounds.shifted(place - end)))
    }

    /// Its places in this step, from first to last.
    pub(super) fn path<'a>(
        &self,
        turns: &'a [Vec2],
    ) -> impl Iterator<Item = DVec2> + Clone + use<'a, K> {
        let turns = turns[self.turns.start as usize..self.turns.end as usize].iter();
        [self.from.translation]
            .into_iter()
            .chain(turns.copied())
            .chain([self.pose.translation])
            .map(Vec2::as_dvec2)
    }
}
