use std::f32::consts::{FRAC_PI_2, TAU};

use glam::Vec2;

use crate::scalar;

/// A flat shape about the origin, with X to the right and Y up. Drawing, collision and picking all
/// understand it. Sizes are in the world's units.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Shape2d {
    /// A rectangle with square corners.
    Rectangle {
        /// The whole width and height.
        #[cfg_attr(feature = "reflect", reflect(default = Vec2::ONE, min = 0.0))]
        size: Vec2,
    },
    /// A rectangle with round corners.
    RoundedRectangle {
        /// The whole width and height.
        #[cfg_attr(feature = "reflect", reflect(default = Vec2::ONE, min = 0.0))]
        size: Vec2,
        /// Of each corner. At most half the shorter side counts.
        #[cfg_attr(feature = "reflect", reflect(default = 0.1, min = 0.0))]
        radius: f32,
    },
    /// A disc.
    Circle {
        /// From the middle to the edge.
        #[cfg_attr(feature = "reflect", reflect(default = 0.5, min = 0.0))]
        radius: f32,
    },
    /// Straight edges, from each point to the next and back to the first. It may be concave.
    Polygon {
        /// In either order round it.
        points: Vec<Vec2>,
    },
    /// Lines and curves. Where its contours overlap an even number of times, it has a hole.
    Path {
        /// The pen starts at the origin.
        steps: Vec<PathStep>,
    },
}

/// One move of the pen along a [`Shape2d::Path`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum PathStep {
    /// Starts another contour.
    Move {
        /// Its first point.
        to: Vec2,
    },
    /// A straight line.
    Line {
        /// Its end.
        to: Vec2,
    },
    /// A quadratic Bézier curve.
    Quadratic {
        /// What it bends toward.
        control: Vec2,
        /// Its end.
        to: Vec2,
    },
    /// A cubic Bézier curve.
    Cubic {
        /// What it sets out toward.
        first: Vec2,
        /// What it arrives from.
        second: Vec2,
        /// Its end.
        to: Vec2,
    },
    /// A straight line back to the contour's first point, which ends the contour.
    #[default]
    Close,
}

/// A run of straight edges, from [`Shape2d::contours`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Contour {
    /// Its corners in order. The first is not repeated at the end.
    pub points: Vec<Vec2>,
    /// Whether an edge leads from the last point to the first.
    pub closed: bool,
}

/// The most edges that stand for one curve, however fine the tolerance.
const MOST_EDGES: f32 = 1024.0;

/// A square of one unit.
impl Default for Shape2d {
    fn default() -> Self {
        Self::Rectangle { size: Vec2::ONE }
    }
}

impl Shape2d {
    /// The least and greatest corners of a box round it. A path's box holds its control points.
    pub fn bounds(&self) -> (Vec2, Vec2) {
        fn round(mut points: impl Iterator<Item = Vec2>) -> (Vec2, Vec2) {
            let first = points.next().unwrap_or_default();
            points.fold((first, first), |(min, max), point| (min.min(point), max.max(point)))
        }
        match self {
            Self::Rectangle { size } | Self::RoundedRectangle { size, .. } => {
                (-size.abs() / 2.0, size.abs() / 2.0)
            }
            Self::Circle { radius } => (Vec2::splat(-radius.abs()), Vec2::splat(radius.abs())),
            Self::Polygon { points } => round(points.iter().copied()),
            Self::Path { steps } => {
                let is_placed = matches!(steps.first(), Some(PathStep::Move { .. }));
                let points = steps.iter().filter_map(|step| match *step {
                    PathStep::Move { to } | PathStep::Line { to } => Some([to; 3]),
                    PathStep::Quadratic { control, to } => Some([control, to, to]),
                    PathStep::Cubic { first, second, to } => Some([first, second, to]),
                    PathStep::Close => None,
                });
                round(points.flatten().chain((!is_placed).then_some(Vec2::ZERO)))
            }
        }
    }

    /// Whether its fill covers a point. A fill closes any contour that is open.
    pub fn contains(&self, point: Vec2) -> bool {
        let (min, max) = self.bounds();
        if !(point.cmpge(min).all() && point.cmple(max).all()) {
            return false;
        }
        match self {
            Self::Rectangle { .. } => true,
            Self::RoundedRectangle { radius, .. } | Self::Circle { radius } => {
                let radius = radius.abs().min(max.min_element());
                (point.abs() - max + radius).max(Vec2::ZERO).length_squared() <= radius * radius
            }
            Self::Polygon { points } => encloses(points, point),
            Self::Path { .. } => {
                let contours = self.contours((max - min).max_element() * 1e-4);
                contours.iter().filter(|it| encloses(&it.points, point)).count() % 2 == 1
            }
        }
    }

    /// Its edge as straight lines, none further than `tolerance` from the curve that it stands for.
    /// Those of a rectangle or a circle go anticlockwise.
    pub fn contours(&self, tolerance: f32) -> Vec<Contour> {
        let points = match self {
            Self::Rectangle { size } => rounded(size.abs() / 2.0, 0.0, tolerance),
            Self::RoundedRectangle { radius, .. } | Self::Circle { radius } => {
                rounded(self.bounds().1, radius.abs(), tolerance)
            }
            Self::Polygon { points } => points.clone(),
            Self::Path { steps } => return flatten(steps, tolerance),
        };
        vec![Contour { points, closed: true }]
    }
}

/// By the number of edges that a ray to the right crosses.
fn encloses(points: &[Vec2], point: Vec2) -> bool {
    let edges = points.iter().zip(points.iter().cycle().skip(1));
    let crossed = edges.filter(|(a, b)| {
        (a.y > point.y) != (b.y > point.y)
            && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
    });
    crossed.count() % 2 == 1
}

/// How many edges a curve needs, if one edge would stray by `sag`: `n` stray by `sag / n²`.
fn edges(sag: f32, tolerance: f32) -> u32 {
    ((sag / tolerance).sqrt().ceil().clamp(1.0, MOST_EDGES) as u32).max(1)
}

fn rounded(half: Vec2, radius: f32, tolerance: f32) -> Vec<Vec2> {
    let radius = radius.min(half.min_element());
    let count = edges(radius * FRAC_PI_2 * FRAC_PI_2 / 8.0, tolerance);
    let mut points = Vec::new();
    for (quarter, toward) in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].into_iter().enumerate() {
        let middle = (half - radius) * (toward + toward.perp());
        points.push(middle + toward * radius);
        points.extend((1..count).map(|step| {
            let turns = (quarter as f32 + step as f32 / count as f32) / 4.0;
            let (sin, cos) = scalar::sin_cos(turns * TAU);
            middle + Vec2::new(cos, sin) * radius
        }));
        points.push(middle + toward.perp() * radius);
    }
    without_repeats(points, true).points
}

fn without_repeats(mut points: Vec<Vec2>, closed: bool) -> Contour {
    points.dedup();
    if closed && points.len() > 1 && points.first() == points.last() {
        points.pop();
    }
    Contour { points, closed }
}

fn flatten(steps: &[PathStep], tolerance: f32) -> Vec<Contour> {
    let (mut contours, mut points) = (Vec::new(), vec![Vec2::ZERO]);
    for step in steps {
        let from = points[points.len() - 1];
        let [first, second, to] = match *step {
            PathStep::Line { to } => {
                points.push(to);
                continue;
            }
            PathStep::Move { .. } | PathStep::Close => {
                let next = if let PathStep::Move { to } = *step { to } else { points[0] };
                let ended = std::mem::replace(&mut points, vec![next]);
                contours.push(without_repeats(ended, *step == PathStep::Close));
                continue;
            }
            PathStep::Quadratic { control, to } => {
                [from.lerp(control, 2.0 / 3.0), to.lerp(control, 2.0 / 3.0), to]
            }
            PathStep::Cubic { first, second, to } => [first, second, to],
        };
        let bend = (from - 2.0 * first + second).length().max((first - 2.0 * second + to).length());
        let count = edges(0.75 * bend, tolerance);
        points.extend((1..count).map(|step| {
            let t = step as f32 / count as f32;
            let middle = first.lerp(second, t);
            from.lerp(first, t).lerp(middle, t).lerp(middle.lerp(second.lerp(to, t), t), t)
        }));
        points.push(to);
    }
    contours.push(without_repeats(points, false));
    contours.retain(|contour| contour.points.len() > 1);
    contours
}
