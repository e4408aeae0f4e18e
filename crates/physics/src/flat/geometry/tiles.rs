use std::ops::RangeInclusive;

use windback_math::{DVec2, IVec2, UVec2};

use super::{Region, Sweep};

/// A grid whose cell (0, 0) has its least corner at the origin.
pub(super) struct Tiles {
    pub(super) count: UVec2,
    pub(super) size: DVec2,
    pub(super) is_solid: Box<dyn Fn(IVec2) -> bool + Send + Sync>,
}

impl Tiles {
    /// Visits the solid cells under a sweep, row by row in its direction, so that a long ray reads
    /// only the cells before its hit.
    pub(super) fn along(&self, sweep: &mut Sweep, mut visit: impl FnMut(IVec2, &mut f64)) {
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
                if (self.is_solid)(IVec2::new(x, y)) {
                    visit(IVec2::new(x, y), &mut sweep.reach);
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
