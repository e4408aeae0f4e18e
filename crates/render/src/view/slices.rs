//! Depth slices: a view drawn in parts, each with near and far planes of its own.
//!
//! OpenGL takes depth through the range -1 to 1, which leaves it 24 bits however it is stored: with
//! a near plane at 0.1 m, things 20 km away are told apart only if 200 m lie between them. A slice
//! has all 24 bits to itself, and is then squeezed into just those values that the whole view would
//! give it. So the depth buffer means the same with and without slices, and no stage need know.

use std::ops::Range;

use crate::Viewpoint;

/// The first slice ends at this many times the near plane.
const FIRST_REACH: f32 = 1000.0;
/// Each later one ends at this many times its start, which tells apart 6 mm in a kilometre.
const REACH: f32 = 100.0;
/// The share by which a slice reaches into its neighbours, so that no crack shows.
const OVERLAP: f32 = 0.001;
const MOST_SLICES: usize = 8;

/// The depths, in metres, at which one slice ends and the next begins.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Slices(Vec<f32>);

impl Slices {
    pub(crate) fn new(viewpoint: &Viewpoint) -> Self {
        let ends =
            std::iter::successors(Some(viewpoint.near * FIRST_REACH), |end| Some(end * REACH));
        let ends = ends.take_while(|end| viewpoint.perspective && end * 1.5 < viewpoint.far);
        Self(ends.take(MOST_SLICES - 1).collect())
    }

    pub(crate) fn count(&self) -> usize {
        self.0.len() + 1
    }

    /// Those that hold some of the depths within `reach` of `depth`.
    #[inline]
    pub(crate) fn spanned(&self, depth: f32, reach: f32) -> Range<u8> {
        let at = |depth: f32| self.0.iter().filter(|&&end| depth > end).count() as u8;
        at(depth - reach)..at(depth + reach) + 1
    }

    /// The viewpoint of one slice, and the values that it takes in the depth buffer.
    pub(crate) fn cut(&self, whole: &Viewpoint, slice: u8) -> (Viewpoint, Range<f32>) {
        let slice = usize::from(slice);
        let near =
            slice.checked_sub(1).map_or(whole.near, |before| self.0[before] * (1.0 - OVERLAP));
        let far = self.0.get(slice).map_or(whole.far, |end| end * (1.0 + OVERLAP));
        let stored = |depth: f32| {
            let [near, far, depth] = [whole.near, whole.far, depth].map(f64::from);
            (near * (far - depth) / (depth * (far - near))) as f32
        };
        (Viewpoint { near, far, ..*whole }, stored(far)..stored(near))
    }
}
