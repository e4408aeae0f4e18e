use std::ops::RangeInclusive;

use windback_math::{DVec2, IVec2, UVec2, Vec2};

use super::{Region, Sweep, split};
use crate::error::{Error, check_each};
use crate::parameters::setters;

/// The solid part of a cell, for [`Geometry2d::shaped_tiles`](super::Geometry2d::shaped_tiles).
#[derive(Clone, Debug, PartialEq)]
pub struct TileShape2d {
    /// Anticlockwise.
    pub(super) corners: Vec<DVec2>,
    /// Whether it blocks only what comes down on it, whatever the rest of the grid does.
    pub one_way: bool,
}

/// The whole cell.
impl Default for TileShape2d {
    fn default() -> Self {
        Self { corners: vec![DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y], one_way: false }
    }
}

impl TileShape2d {
    /// A convex polygon, in a cell that reaches from (0, 0) to (1, 1).
    pub fn new(points: &[Vec2]) -> Result<Self, Error> {
        for point in points {
            check_each("a point of a tile's shape", point.extend(0.0), 0.0..=1.0)?;
        }
        let points: Vec<_> = points.iter().map(|point| point.as_dvec2()).collect();
        let corners = split::as_convex(&points)
            .ok_or(Error::UnsupportedShape("a tile's shape must be a convex polygon"))?;
        Ok(Self { corners, one_way: false })
    }

    setters! { with_one_way => one_way: bool }
}

/// A grid whose cell (0, 0) has its least corner at the origin.
pub(super) struct Tiles {
    pub(super) count: UVec2,
    pub(super) size: DVec2,
    /// Stretched to the size of a cell.
    pub(super) shapes: Vec<TileShape2d>,
    pub(super) shape_at: Box<dyn Fn(IVec2) -> Option<usize> + Send + Sync>,
}

impl Tiles {
    /// Visits the solid cells under a sweep, row by row in its direction, so that a long ray reads
    /// only the cells before its hit.
    pub(super) fn along(
        &self,
        sweep: &mut Sweep,
        mut visit: impl FnMut(IVec2, &TileShape2d, &mut f64),
    ) {
        let (start, direction) = (sweep.start, sweep.direction);
        // When the box first and last touches a row or a column.
        let times = |axis: usize, line: i32| {
            let low = f64::from(line) * self.size[axis];
            let ends = [low - start.max[axis], low + self.size[axis] - start.min[axis]];
            if direction[axis] == 0.0 {
                return (0.0, f64::INFINITY);
            }
            let [first, second] = ends.map(|end| end / direction[axis]);
            (first.min(second).max(0.0), first.max(second))
        };
        let rows = self.lines(1, start.swept(direction * sweep.reach));
        for y in ordered(rows, direction.y) {
            let (enters, leaves) = times(1, y);
            if enters > sweep.reach {
                break;
            }
            let [first, last] = [enters, leaves.min(sweep.reach)].map(|time| direction * time);
            let columns = self.lines(0, start.shifted(first).union(start.shifted(last)));
            for x in ordered(columns, direction.x) {
                if times(0, x).0 > sweep.reach {
                    break;
                }
                let cell = IVec2::new(x, y);
                if let Some(shape) = (self.shape_at)(cell).and_then(|it| self.shapes.get(it)) {
                    visit(cell, shape, &mut sweep.reach);
                }
            }
        }
    }

    /// The columns or rows of the grid that a region touches.
    fn lines(&self, axis: usize, region: Region) -> RangeInclusive<i32> {
        let first = (region.min[axis] / self.size[axis]).ceil() - 1.0;
        let last = (region.max[axis] / self.size[axis]).floor();
        (first as i32).max(0)..=(last as i32).min(self.count[axis] as i32 - 1)
    }
}

fn ordered(mut lines: RangeInclusive<i32>, direction: f64) -> impl Iterator<Item = i32> {
    std::iter::from_fn(move || if direction < 0.0 { lines.next_back() } else { lines.next() })
}
