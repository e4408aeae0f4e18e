//! The outline of a stroke.
//!
//! It winds once round a rectangle for each edge, a wedge for each corner and a cap for each end,
//! all the same way. Filled by the non-zero rule it is their union, however tight the turns are.

use std::f32::consts::PI;

use windback_math::{Vec2, scalar};

use crate::{LineCap, LineJoin};

/// The longest that a mitre may be, from its inner corner to its point, in widths of its stroke.
const MITER_LIMIT: f32 = 4.0;
/// Points that are nearer than this are one, since rounding would choose the way between them.
const NEAREST: f32 = 0.01;

#[derive(Clone, Copy)]
pub(in crate::canvas) struct Nib {
    pub(in crate::canvas) width: f32,
    /// Whether the width is in the stretched space, and so the same in every direction.
    pub(in crate::canvas) is_even: bool,
    pub(in crate::canvas) join: LineJoin,
    pub(in crate::canvas) cap: LineCap,
}

impl Nib {
    /// The closed contours round a line through points, whose units are about a pixel.
    pub(super) fn outline(
        self,
        mut points: Vec<Vec2>,
        closed: bool,
        tolerance: f32,
    ) -> Vec<Vec<Vec2>> {
        points.dedup_by(|a, b| a.distance(*b) < NEAREST);
        while closed && points.len() > 1 && points[0].distance(points[points.len() - 1]) < NEAREST {
            points.pop();
        }
        if points.len() < 2 {
            return Vec::new();
        }
        let there = self.left_side(&points, closed, tolerance);
        points.reverse();
        let back = self.left_side(&points, closed, tolerance);
        if closed { vec![there, back] } else { vec![[there, back].concat()] }
    }

    /// That of an open line starts after one cap, and ends with the other.
    fn left_side(self, points: &[Vec2], closed: bool, tolerance: f32) -> Vec<Vec2> {
        let (count, mut side) = (points.len(), Vec::new());
        for at in 1..count + usize::from(closed) {
            let [from, corner, to] = [at - 1, at, at + 1].map(|it| points[it % count]);
            match closed || at + 1 < count {
                true => self.turn(&mut side, corner, [corner - from, to - corner], tolerance),
                false => self.end(&mut side, corner, corner - from, tolerance),
            }
        }
        side
    }

    fn turn(self, side: &mut Vec<Vec2>, corner: Vec2, edges: [Vec2; 2], tolerance: f32) {
        let (half, [before, after]) = (self.width / 2.0, edges.map(Vec2::normalize_or_zero));
        let (sin, cos) = (before.perp_dot(after), before.dot(after).max(-1.0));
        let [first, last] = [before, after].map(|it| it.perp() * half);
        let miter = (first + last) / (1.0 + cos);
        if sin > 0.0 {
            // On the inside, the two rectangles' overlap is cut off only if it lies within the
            // nearer half of both.
            let overlap = half * sin / (1.0 + cos).min(1.0);
            return match cos > -0.99 && 2.0 * overlap <= edges[0].length().min(edges[1].length()) {
                true => side.push(corner + miter),
                false => side.extend([corner + first, corner, corner + last]),
            };
        }
        let longest = match self.join {
            LineJoin::Miter => half * MITER_LIMIT,
            _ => half + tolerance / 2.0,
        };
        if cos > -0.99 && miter.length() <= longest {
            return side.push(corner + miter);
        }
        side.push(corner + first);
        if self.join == LineJoin::Round {
            side.extend(arc(corner, first, scalar::atan2(sin.abs(), cos), tolerance));
        }
        side.push(corner + last);
    }

    fn end(self, side: &mut Vec<Vec2>, end: Vec2, edge: Vec2, tolerance: f32) {
        let ahead = edge.normalize_or_zero() * self.width / 2.0;
        let end = if self.cap == LineCap::Square { end + ahead } else { end };
        side.push(end + ahead.perp());
        if self.cap == LineCap::Round {
            side.extend(arc(end, ahead.perp(), PI, tolerance));
        }
        side.push(end - ahead.perp());
    }
}

/// The points between the ends of an arc that goes clockwise from `middle + start`.
fn arc(middle: Vec2, start: Vec2, angle: f32, tolerance: f32) -> impl Iterator<Item = Vec2> {
    let edges = (angle * (start.length() / (4.0 * tolerance)).sqrt()).ceil().min(64.0);
    (1..edges as u32).map(move |step| {
        let (sin, cos) = scalar::sin_cos(angle * step as f32 / edges);
        middle + start * cos - start.perp() * sin
    })
}
