use windback_math::glam::DAffine2;
use windback_math::{Aabb, DVec2};

/// A box along the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::flat) struct Region {
    pub(in crate::flat) min: DVec2,
    pub(in crate::flat) max: DVec2,
}

impl Region {
    pub(in crate::flat) const EMPTY: Self = Self { min: DVec2::INFINITY, max: DVec2::NEG_INFINITY };

    pub(in crate::flat) fn around(points: impl IntoIterator<Item = DVec2>) -> Self {
        points.into_iter().fold(Self::EMPTY, |all, point| Self {
            min: all.min.min(point),
            max: all.max.max(point),
        })
    }

    pub(in crate::flat) fn grown(self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub(in crate::flat) fn shifted(self, by: DVec2) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    pub(in crate::flat) fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub(in crate::flat) fn swept(self, motion: DVec2) -> Self {
        self.union(self.shifted(motion))
    }

    pub(in crate::flat) fn contains(self, other: Self) -> bool {
        (self.min.cmple(other.min) & self.max.cmpge(other.max)).all()
    }

    pub(in crate::flat) fn transformed(self, pose: &DAffine2) -> Self {
        let half = (self.max - self.min) / 2.0;
        let middle = pose.transform_point2(self.min + half);
        let half = pose.matrix2.x_axis.abs() * half.x + pose.matrix2.y_axis.abs() * half.y;
        Self { min: middle - half, max: middle + half }
    }

    /// For an octree: flat, and rounded outward.
    pub(in crate::flat) fn to_aabb(self) -> Aabb {
        let Self { min, max } = self.grown(self.min.abs().max(self.max.abs()).max_element() * 3e-7);
        Aabb::new(min.as_vec2().extend(0.0), max.as_vec2().extend(0.0))
    }
}

/// A box on its way. It goes `reach` lengths of `direction`.
#[derive(Clone, Copy, Debug)]
pub(in crate::flat) struct Sweep {
    pub(in crate::flat) start: Region,
    pub(in crate::flat) direction: DVec2,
    pub(in crate::flat) reach: f64,
}

impl Sweep {
    pub(in crate::flat) fn still(start: Region) -> Self {
        Self { start, direction: DVec2::ZERO, reach: 0.0 }
    }

    /// Calls `visit` for the items that it may touch, near ones first as a rule. That is given the
    /// reach, and may shorten it.
    pub(in crate::flat) fn through(
        &mut self,
        tree: &windback_spatial::Octree<u32>,
        mut visit: impl FnMut(usize, &mut Self),
    ) {
        if self.reach == 0.0 {
            tree.in_box(self.start.to_aabb()).for_each(|(_, &item)| visit(item as usize, self));
            return;
        }
        let (mut start, direction) = (self.start.to_aabb(), self.direction.as_vec2().extend(0.0));
        (start.min.z, start.max.z) = (-1.0, 1.0);
        let padded = |reach: f64| (reach * 1.00001) as f32;
        tree.cast_box(start, direction, padded(self.reach), |_, &item| {
            visit(item as usize, self);
            Some(padded(self.reach))
        });
    }
}
