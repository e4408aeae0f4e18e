//! One convex piece against another, as a point against their Minkowski difference.
//!
//! The moving piece, or probe, comes in three sizes. It comes to rest at its full size, so it fits
//! a gap as wide as itself. It is blocked only by what its slightly smaller *core* would hit, so the
//! edge of the next tile is no obstacle. And it is lifted out of what overlaps it at a *firm* size
//! between the two, so that rounding never adds up to the core. All is in `f64`.

use windback_math::DVec2;

use super::geometry::{Piece, Region};

/// The core is smaller than the probe by at least this share.
const LEAST_SHRINK: f64 = 1.0 / 256.0;
/// And by eight steps of an `f32` at its place, as a share of that.
const ROUNDING: f64 = 1.0 / 1_048_576.0;
pub(super) const FULL: f64 = 1.0;

/// A convex piece that moves. Its place is that of its middle.
#[derive(Clone, Debug, Default)]
pub(super) struct Probe {
    /// From its corners to its middle, anticlockwise.
    inward: Vec<DVec2>,
    radius: f64,
    /// The least and the greatest distance from its middle to its edge.
    pub(super) inner: f64,
    pub(super) outer: f64,
    /// Its core's size, as a share of its own.
    pub(super) core: f64,
    half_box: [DVec2; 2],
}

impl Probe {
    /// Takes a piece's shape, and returns its place.
    pub(super) fn set(&mut self, piece: Piece<'_>) -> DVec2 {
        let middle = piece.corners.iter().sum::<DVec2>() / piece.corners.len() as f64;
        self.inward.clear();
        self.inward.extend(piece.corners.iter().map(|&corner| middle - corner));
        let edges = self.inward.iter().zip(self.inward.iter().cycle().skip(1));
        let heights = edges.map(|(&a, &b)| a.perp_dot((b - a).normalize_or_zero()).abs());
        let farthest = self.inward.iter().map(|it| it.length_squared()).fold(0.0, f64::max);
        self.radius = piece.radius;
        self.inner = heights.fold(f64::INFINITY, f64::min) + piece.radius;
        self.outer = farthest.sqrt() + piece.radius;
        let bounds = Region::around(self.inward.iter().map(|&it| -it)).grown(piece.radius);
        self.half_box = [bounds.min, bounds.max];
        let place = piece.origin + middle;
        let rounding = place.abs().max_element() * ROUNDING / self.inner;
        self.core = FULL - if self.inner > 0.0 { rounding.clamp(LEAST_SHRINK, 0.25) } else { 0.0 };
        place
    }

    pub(super) fn firm(&self) -> f64 {
        self.core.midpoint(FULL)
    }

    /// Two hits that are nearer to each other than this come together.
    pub(super) fn window(&self) -> f64 {
        2.0 * (FULL - self.core) * self.outer
    }

    /// How far it reaches from its middle against a direction.
    pub(super) fn depth(&self, up: DVec2) -> f64 {
        self.inward.iter().map(|it| it.dot(up)).fold(0.0, f64::max) + self.radius
    }

    pub(super) fn bounds(&self, at: DVec2) -> Region {
        Region { min: at + self.half_box[0], max: at + self.half_box[1] }
    }
}

/// A corner of an obstacle, and the face that leaves it anticlockwise.
#[derive(Clone, Copy, Debug)]
pub(super) struct Corner {
    wall: DVec2,
    probe: DVec2,
    normal: DVec2,
}

/// Appends the corners of the places at which a probe would overlap a piece.
pub(super) fn add_corners(wall: &[DVec2], probe: &Probe, corners: &mut Vec<Corner>) {
    let mut sides = [Outline::new(wall), Outline::new(&probe.inward)];
    if sides.iter().all(|side| side.edges_left == 0) {
        corners.push(Corner { wall: wall[0], probe: probe.inward[0], normal: DVec2::Y });
    }
    let is_late = |edge: DVec2| edge.y < 0.0 || (edge.y == 0.0 && edge.x < 0.0);
    loop {
        let (edge, taken) = match sides.each_ref().map(Outline::edge) {
            [None, None] => break,
            [Some(a), None] => (a, [true, false]),
            [None, Some(b)] => (b, [false, true]),
            [Some(a), Some(b)] => {
                let is_split = is_late(a) != is_late(b);
                let lead =
                    if is_split { if is_late(b) { 1.0 } else { -1.0 } } else { a.perp_dot(b) };
                (if lead >= 0.0 { a } else { b }, [lead >= 0.0, lead <= 0.0])
            }
        };
        let [wall, probe] = sides.each_ref().map(|side| side.points[side.at]);
        corners.extend(edge.try_normalize().map(|it| Corner { wall, probe, normal: -it.perp() }));
        for (side, _) in sides.iter_mut().zip(taken).filter(|&(_, is_taken)| is_taken) {
            (side.at, side.edges_left) = (side.next(), side.edges_left - 1);
        }
    }
}

/// A walk round a convex polygon, from its lowest corner.
struct Outline<'a> {
    points: &'a [DVec2],
    at: usize,
    edges_left: usize,
}

impl<'a> Outline<'a> {
    fn new(points: &'a [DVec2]) -> Self {
        let height = |index: usize| (points[index].y, points[index].x);
        let at =
            (1..points.len()).fold(0, |low, it| if height(it) < height(low) { it } else { low });
        Self { points, at, edges_left: if points.len() > 1 { points.len() } else { 0 } }
    }

    fn next(&self) -> usize {
        if self.at + 1 == self.points.len() { 0 } else { self.at + 1 }
    }

    fn edge(&self) -> Option<DVec2> {
        (self.edges_left > 0).then(|| self.points[self.next()] - self.points[self.at])
    }
}

/// A face or a round corner of an obstacle, and how far it is.
#[derive(Clone, Copy, Debug)]
pub(super) struct Feature {
    /// Negative inside.
    pub(super) distance: f64,
    pub(super) normal: DVec2,
    index: usize,
    pub(super) is_face: bool,
}

/// The places at which a probe overlaps a piece. Each method takes the probe's size.
#[derive(Clone, Copy)]
pub(super) struct Obstacle<'a> {
    pub(super) corners: &'a [Corner],
    pub(super) origin: DVec2,
    pub(super) radius: f64,
    pub(super) probe: &'a Probe,
}

impl Obstacle<'_> {
    fn corner(&self, index: usize, size: f64) -> DVec2 {
        self.corners[index].wall + self.corners[index].probe * size
    }

    fn after(&self, index: usize) -> usize {
        if index + 1 == self.corners.len() { 0 } else { index + 1 }
    }

    /// How far along a face a point is, and how long the face is.
    fn along(&self, index: usize, point: DVec2, size: f64) -> (f64, f64) {
        let (start, tangent) = (self.corner(index, size), self.corners[index].normal.perp());
        ((point - start).dot(tangent), (self.corner(self.after(index), size) - start).dot(tangent))
    }

    pub(super) fn nearest(&self, at: DVec2, size: f64) -> Feature {
        let (point, radius) = (at - self.origin, self.radius + self.probe.radius * size);
        let (mut index, mut height) = (0, f64::NEG_INFINITY);
        for (face, corner) in self.corners.iter().enumerate() {
            let above = (point - self.corner(face, size)).dot(corner.normal);
            if above > height {
                (index, height) = (face, above);
            }
        }
        let face = |index: usize| {
            let normal = self.corners[index].normal;
            let distance = (point - self.corner(index, size)).dot(normal) - radius;
            Feature { distance, normal, index, is_face: true }
        };
        let (count, normal) = (self.corners.len(), self.corners[index].normal);
        let (along, length) = self.along(index, point, size);
        if (height <= 0.0 && count > 2) || (count > 1 && (0.0..=length).contains(&along)) {
            return face(index);
        }
        // Of two faces that are all but in line, rounding may have picked the wrong one.
        let next = if along < 0.0 { (index + count - 1) % count } else { self.after(index) };
        if count > 2 && self.corners[next].normal.dot(normal) > 0.999 {
            let (along, length) = self.along(next, point, size);
            if (0.0..=length).contains(&along) {
                return face(next);
            }
        }
        let index = if along < 0.0 { index } else { next };
        let away = point - self.corner(index, size);
        let (distance, normal) = (away.length() - radius, away.normalize_or(normal));
        Feature { distance, normal, index, is_face: false }
    }

    /// Where a ray from outside goes in.
    pub(super) fn entry(&self, at: DVec2, direction: DVec2, size: f64) -> Option<Feature> {
        let (point, radius) = (at - self.origin, self.radius + self.probe.radius * size);
        for (index, &Corner { normal, .. }) in self.corners.iter().enumerate() {
            let closing = -direction.dot(normal);
            let height = (point - self.corner(index, size)).dot(normal) - radius;
            if closing > 0.0 && height >= -1e-9 * self.probe.outer && self.corners.len() > 1 {
                let distance = height.max(0.0) / closing;
                let (along, length) = self.along(index, point + direction * distance, size);
                // So that a ray aimed at a corner cannot slip between its faces.
                if (-1e-9 * length..=length * (1.0 + 1e-9)).contains(&along) {
                    return Some(Feature { distance, normal, index, is_face: true });
                }
            }
        }
        let round = (0..self.corners.len()).filter(|_| radius > 0.0).filter_map(|index| {
            let to = self.corner(index, size) - point;
            let (ahead, aside) = (to.dot(direction), direction.perp_dot(to));
            let short = (ahead > 0.0 && aside.abs() < radius)
                .then(|| (radius * radius - aside * aside).sqrt())?;
            let normal = -(direction * short + direction.perp() * aside) / radius;
            Some(Feature { distance: (ahead - short).max(0.0), normal, index, is_face: false })
        });
        round.min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    /// How far a probe that overlaps must go to be clear.
    pub(super) fn exit(&self, at: DVec2, direction: DVec2) -> f64 {
        let reach = |index| (self.corner(index, FULL) + self.origin - at).dot(direction);
        let last = (0..self.corners.len()).map(reach).fold(0.0, f64::max);
        let beyond = last + self.radius + self.probe.outer * 2.0;
        let back = self.entry(at + direction * beyond, -direction, FULL);
        back.map_or(last, |back| beyond - back.distance)
    }

    /// Where a probe that sets out from here is stopped, if it is, however far away that is.
    ///
    /// That is if its core would hit. It is also if it would only graze a face that has the core
    /// right behind it and `is_exposed`, so that a light press does not sink it.
    pub(super) fn block(
        &self,
        at: DVec2,
        direction: DVec2,
        is_exposed: impl FnOnce(&Feature) -> bool,
    ) -> Option<Block> {
        let (near, core) = (self.nearest(at, FULL), self.probe.core);
        let touch = if near.distance > 0.0 {
            self.entry(at, direction, FULL)?
        } else if self.nearest(at, core).distance < 0.0 {
            return Some(Block {
                touch: Feature { distance: 0.0, ..near },
                core: f64::NEG_INFINITY,
            });
        } else {
            Feature { distance: 0.0, ..near }
        };
        let Some(hit) = self.entry(at, direction, core) else {
            let behind = || self.entry(at + direction * touch.distance, -touch.normal, core);
            let stops = touch.is_face
                && direction.dot(touch.normal) < -1e-9
                && behind().is_some_and(|it| it.is_face && it.normal.dot(touch.normal) > 0.999)
                && is_exposed(&touch);
            return stops.then_some(Block { touch, core: f64::INFINITY });
        };
        let is_same_corner = !hit.is_face && !touch.is_face && hit.index == touch.index;
        let touch =
            if is_same_corner { touch } else { Feature { distance: touch.distance, ..hit } };
        Some(Block { touch, core: hit.distance })
    }

    /// The point of the piece that a probe touches.
    pub(super) fn point(&self, at: DVec2, feature: &Feature) -> DVec2 {
        let mut point = self.corners[feature.index].wall;
        if feature.is_face {
            let (along, length) = self.along(feature.index, at - self.origin, FULL);
            let next = self.corners[self.after(feature.index)].wall;
            point = point.lerp(next, (along / length.max(f64::MIN_POSITIVE)).clamp(0.0, 1.0));
        }
        self.origin + point + feature.normal * self.radius
    }
}

/// Where an obstacle stops a probe.
#[derive(Clone, Copy, Debug)]
pub(super) struct Block {
    pub(super) touch: Feature,
    /// How far the core would get. It is negative if the core overlaps already.
    pub(super) core: f64,
}

impl Block {
    pub(super) fn is_overlap(&self) -> bool {
        self.core < 0.0
    }
}
