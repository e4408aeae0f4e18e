//! A box that moves along a line, for finding what a ray or a cast may meet.

use windback_math::{Aabb, Vec3};

use super::ROUNDING;
use crate::numeric::{max, min};

/// A march takes no more strides than this, however thin the beam.
const MOST_STRIDES: f32 = 128.0;

/// Distances along it are in lengths of `direction`. Rounding only ever makes it meet more.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Beam {
    pub(crate) direction: Vec3,
    /// Where it starts.
    bounds: Aabb,
    inverse: Vec3,
}

impl Beam {
    pub(crate) fn new(bounds: Aabb, direction: Vec3) -> Self {
        // Finite, so that no product with it is a NaN.
        let inverse = direction.map(|part| (1.0 / part).clamp(-1e30, 1e30));
        Self { direction, bounds: widened(&bounds).grown(1e-12), inverse }
    }

    /// Where it enters and leaves a box that is not empty. It misses if it leaves first.
    #[inline(always)]
    pub(crate) fn span(&self, other: &Aabb) -> [f32; 2] {
        let a = (other.min - self.bounds.max) * self.inverse;
        let b = (other.max - self.bounds.min) * self.inverse;
        let enter = max(max(min(a.x, b.x), min(a.y, b.y)), max(min(a.z, b.z), 0.0));
        let leave = min(min(max(a.x, b.x), max(a.y, b.y)), max(a.z, b.z));
        [enter, leave * (1.0 + ROUNDING)]
    }

    /// The part of a span that is in a box.
    #[inline]
    pub(crate) fn clip(&self, other: &Aabb, [from, to]: [f32; 2]) -> Option<[f32; 2]> {
        let [enter, leave] = self.span(other);
        let [from, to] = [max(from, enter), min(to, leave)];
        (from <= to).then_some([from, to])
    }

    /// Whether it meets a box within `limit`.
    #[inline]
    pub(crate) fn meets(&self, other: &Aabb, limit: f32) -> bool {
        self.clip(other, [0.0, limit]).is_some()
    }

    /// The least and greatest coordinates that a finite span of it covers.
    #[inline]
    pub(crate) fn extent(&self, axis: usize, span: [f32; 2]) -> [f32; 2] {
        let [from, to] = span.map(|distance| distance * self.direction[axis]);
        let doubt = 2.0 * ROUNDING * to.abs();
        [
            self.bounds.min[axis] + (min(from, to) - doubt),
            self.bounds.max[axis] + (max(from, to) + doubt),
        ]
    }

    /// Covers its way through `within` in short boxes, from near to far, up to a finite `limit`.
    /// `visit` gets each box with the distances that it covers, and returns the new limit.
    pub(crate) fn march(
        &self,
        within: &Aabb,
        mut limit: f32,
        mut visit: impl FnMut(&Aabb, [f32; 2]) -> f32,
    ) {
        let Some([first, last]) = self.clip(within, [0.0, limit]) else { return };
        let own_length = self.bounds.size().max_element() / self.direction.abs().max_element();
        let stride = max(max(2.0 * own_length, (last - first) / MOST_STRIDES), ROUNDING * last);
        let (mut from, mut after) = (first, f32::NEG_INFINITY);
        while from <= limit && after < last {
            let to = min(from + stride, last);
            let [x, y, z] = [0, 1, 2].map(|axis| self.extent(axis, [from, to]));
            let region = Aabb::new(Vec3::new(x[0], y[0], z[0]), Vec3::new(x[1], y[1], z[1]));
            limit = visit(&widened(&region), [after, to]);
            (from, after) = (to, to);
        }
    }
}

/// With room for the rounding of its corners, and of those that it is compared with.
#[inline]
pub(crate) fn widened(bounds: &Aabb) -> Aabb {
    let doubt = bounds.min.abs().max(bounds.max.abs()) * ROUNDING;
    Aabb::new(bounds.min - doubt, bounds.max + doubt)
}
