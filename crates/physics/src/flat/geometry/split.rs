//! Contours as convex pieces.

use std::collections::BTreeMap;

use windback_math::DVec2;

use super::Region;
use crate::Error;

/// The most heights at which a fill is cut, and the most pieces that come of it.
const MOST_CUTS: usize = 1 << 14;
const MOST_PIECES: usize = 1 << 16;
const TANGLED: Error = Error::UnsupportedShape("its edges cross too often to be made solid");

fn edges(points: &[DVec2]) -> impl Iterator<Item = (DVec2, DVec2)> {
    points.iter().copied().zip(points.iter().copied().cycle().skip(1))
}

/// A contour's corners, anticlockwise, if it goes once round a convex area.
pub(super) fn as_convex(points: &[DVec2]) -> Option<Vec<DVec2>> {
    let mut points = points.to_vec();
    points.dedup();
    if points.first() == points.last() {
        points.pop();
    }
    let steps: Vec<_> = edges(&points).map(|(from, to)| (to - from).normalize()).collect();
    let area: f64 = edges(&points).map(|(a, b)| (a - points[0]).perp_dot(b - points[0])).sum();
    let mut corners = Vec::new();
    for ((before, after), (_, corner)) in edges(&steps).zip(edges(&points)) {
        // Points along a straight edge stray from it by rounding.
        match before.perp_dot(after) * area.signum() {
            turn if turn > 1e-6 => corners.push(corner),
            turn if turn < -1e-6 || before.dot(after) < 0.0 => return None,
            _ => {}
        }
    }
    if area < 0.0 {
        corners.reverse();
    }
    let rises: Vec<_> = edges(&corners).map(|(a, b)| (b.y, b.x) > (a.y, a.x)).collect();
    let reversals = rises.iter().zip(rises.iter().cycle().skip(1)).filter(|(a, b)| a != b).count();
    (corners.len() > 2 && reversals == 2).then_some(corners)
}

/// An edge from its lower end to its higher.
#[derive(Clone, Copy)]
struct Edge(DVec2, DVec2);

impl Edge {
    fn at(self, y: f64) -> DVec2 {
        let along = ((y - self.0.y) / (self.1.y - self.0.y)).clamp(0.0, 1.0);
        DVec2::new(self.0.x + (self.1.x - self.0.x) * along, y)
    }

    fn crossing(self, other: Self) -> Option<f64> {
        let (low, high) = (self.0.y.max(other.0.y), self.1.y.min(other.1.y));
        let gap = |y| self.at(y).x - other.at(y).x;
        let (below, above) = (low < high).then(|| (gap(low), gap(high)))?;
        (below * above < 0.0).then(|| low + (high - low) * below / (below - above))
    }
}

/// What an odd number of the contours enclose, as trapezoids. Unlike clipping ears, this takes
/// holes and edges that cross.
pub(super) fn trapezoids(contours: &[Vec<DVec2>]) -> Result<Vec<Vec<DVec2>>, Error> {
    let bounds = Region::around(contours.iter().flatten().copied());
    let least = (bounds.max - bounds.min).max_element() * 1e-9;
    let sides: Vec<_> = (contours.iter().flat_map(|points| edges(points)))
        .filter(|(a, b)| a.y != b.y)
        .map(|(a, b)| if a.y < b.y { Edge(a, b) } else { Edge(b, a) })
        .collect();
    let crossings = sides
        .iter()
        .enumerate()
        .flat_map(|(index, side)| sides[..index].iter().filter_map(|&other| side.crossing(other)));
    let corners = contours.iter().flatten().map(|point| point.y);
    let mut cuts: Vec<_> = corners.chain(crossings).take(MOST_CUTS + 1).collect();
    if cuts.len() > MOST_CUTS {
        return Err(TANGLED);
    }
    cuts.sort_by(f64::total_cmp);
    cuts.dedup_by(|later, kept| *later - *kept <= least);

    // A trapezoid grows upward for as long as it lies between the same two sides.
    let (mut pieces, mut growing) = (Vec::new(), BTreeMap::new());
    for (index, &low) in cuts.iter().enumerate() {
        let middle = cuts.get(index + 1).map_or(f64::INFINITY, |high| low.midpoint(*high));
        let spans = |&side: &usize| sides[side].0.y <= middle && middle < sides[side].1.y;
        let mut cut: Vec<_> = (0..sides.len()).filter(spans).collect();
        cut.sort_by(|&a, &b| sides[a].at(middle).x.total_cmp(&sides[b].at(middle).x));
        let pairs = cut.chunks_exact(2).map(|pair| (pair[0], pair[1]));
        let next = pairs.map(|pair| (pair, growing.remove(&pair).unwrap_or(low))).collect();
        for ((left, right), bottom) in std::mem::replace(&mut growing, next) {
            let [left, right] = [sides[left], sides[right]];
            let mut points = vec![left.at(bottom), right.at(bottom), right.at(low), left.at(low)];
            if points[2].x - points[3].x <= least {
                points.remove(2);
            }
            if points[1].x - points[0].x <= least {
                points.remove(1);
            }
            pieces.extend((points.len() > 2).then_some(points));
        }
        if pieces.len() > MOST_PIECES {
            return Err(TANGLED);
        }
    }
    Ok(pieces)
}
