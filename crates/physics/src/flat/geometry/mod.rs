//! Shapes as convex pieces, which is all that the rest of 2D collision knows.

mod region;
mod split;
mod tiles;

use std::fmt;
use std::sync::{Arc, OnceLock};

use windback_math::glam::DAffine2;
use windback_math::{Affine2, Contour, DVec2, IVec2, PathStep, Shape2d, UVec2, Vec2};
use windback_spatial::Octree;

pub(super) use self::region::{Region, Sweep};
pub use self::tiles::TileShape2d;
use self::tiles::Tiles;
use crate::error::{Error, check, check_each};
use crate::parameters::WITHIN_LIMIT;

/// How far a straight edge may be from the curve that it stands for, as a share of the shape's size.
const CURVE_TOLERANCE: f32 = 1e-3;
const MOST_EDGES: usize = 4096;
const NO_AREA: Error = Error::UnsupportedShape("it has no area, and no open line");

/// A [`Shape2d`] or a grid of tiles, made ready to collide. Clones share it.
#[derive(Clone)]
pub struct Geometry2d(Arc<Form>);

enum Form {
    Convex {
        corners: Vec<DVec2>,
        /// It reaches this far beyond its corners.
        radius: f64,
        /// Stands in for a round shape that is stretched unevenly.
        outline: OnceLock<Vec<DVec2>>,
    },
    Several {
        pieces: Vec<Vec<DVec2>>,
        /// What the pieces were cut from. A closed one ends where it began.
        contours: Vec<Vec<Vec2>>,
        tree: Octree<u32>,
        bounds: Region,
    },
    Tiles(Tiles),
}

/// A convex part of a placed shape.
#[derive(Clone, Copy)]
pub(super) struct Piece<'a> {
    /// Anticlockwise, along the world's axes and from `origin`. One is a point, and two a line.
    pub(super) corners: &'a [DVec2],
    pub(super) origin: DVec2,
    pub(super) radius: f64,
    /// Its cell in a grid. In any other shape, X numbers it.
    pub(super) id: IVec2,
    /// Whether it is a tile that is one-way by itself.
    pub(super) one_way: bool,
}

impl Geometry2d {
    /// A shape's closed contours are filled, by the even-odd rule, and its open ones are thin lines.
    pub fn new(shape: &Shape2d) -> Result<Self, Error> {
        let sizes = 1e-9..=1e9;
        let (size, radius) = match *shape {
            Shape2d::Rectangle { size } => (size, 0.0),
            Shape2d::RoundedRectangle { size, radius } => {
                check("Shape2d.radius", radius, 0.0..=f32::MAX)?;
                (size, radius.min(size.min_element() / 2.0))
            }
            Shape2d::Circle { radius } => {
                check("Shape2d.radius", radius, 1e-9..=5e8)?;
                (Vec2::splat(2.0 * radius), radius)
            }
            _ => return Self::of_contours(shape),
        };
        size.to_array().into_iter().try_for_each(|it| check("Shape2d.size", it, sizes.clone()))?;
        let DVec2 { x, y } = size.as_dvec2() / 2.0 - f64::from(radius);
        let mut corners = [(-x, -y), (x, -y), (x, y), (-x, y)].map(DVec2::from).to_vec();
        corners.dedup();
        if corners.len() > 1 && corners.first() == corners.last() {
            corners.pop();
        }
        Ok(Self::convex(corners, radius.into()))
    }

    /// A grid of rectangles, with the least corner of cell (0, 0) at the origin.
    ///
    /// `is_solid` is asked about a cell whenever something comes near it, and must always give the
    /// same answer. So making this costs nothing, and an edit is a new one.
    pub fn tiles(
        count: UVec2,
        tile_size: Vec2,
        is_solid: impl Fn(IVec2) -> bool + Send + Sync + 'static,
    ) -> Result<Self, Error> {
        let whole = vec![TileShape2d::default()];
        Self::shaped_tiles(count, tile_size, whole, move |cell| is_solid(cell).then_some(0))
    }

    /// A grid like that of [`tiles`](Self::tiles), with slopes, slabs and one-way ledges.
    ///
    /// `shape_at` gives a cell's index in `shapes`. With none, or one beyond them, it is empty.
    pub fn shaped_tiles(
        count: UVec2,
        tile_size: Vec2,
        mut shapes: Vec<TileShape2d>,
        shape_at: impl Fn(IVec2) -> Option<usize> + Send + Sync + 'static,
    ) -> Result<Self, Error> {
        for axis in 0..2 {
            check("the size of a tile", tile_size[axis], 1e-9..=1e9)?;
            check("the number of tiles along an axis", count[axis] as f32, 0.0..=1e6)?;
        }
        let size = tile_size.as_dvec2();
        shapes.iter_mut().flat_map(|shape| &mut shape.corners).for_each(|corner| *corner *= size);
        let tiles = Tiles { count, size, shapes, shape_at: Box::new(shape_at) };
        Ok(Self(Arc::new(Form::Tiles(tiles))))
    }

    /// Whether it is one convex area, as a mover must be.
    pub fn is_convex(&self) -> bool {
        matches!(*self.0, Form::Convex { .. })
    }

    fn convex(corners: Vec<DVec2>, radius: f64) -> Self {
        Self(Arc::new(Form::Convex { corners, radius, outline: OnceLock::new() }))
    }

    fn of_contours(shape: &Shape2d) -> Result<Self, Error> {
        let check_point =
            |point: Vec2| check_each("a point of Shape2d", point.extend(0.0), WITHIN_LIMIT);
        if let Shape2d::Path { steps } = shape {
            // A curve with a bad control point may still come out as one sound edge.
            steps.iter().try_for_each(|step| match *step {
                PathStep::Quadratic { control, .. } => check_point(control),
                PathStep::Cubic { first, second, .. } => {
                    check_point(first).and(check_point(second))
                }
                _ => Ok(()),
            })?;
        }
        let (min, max) = shape.bounds();
        let contours = shape.contours((max - min).max_element() * CURVE_TOLERANCE);
        contours.iter().flat_map(|it| &it.points).try_for_each(|&point| check_point(point))?;
        if contours.iter().map(|it| it.points.len()).sum::<usize>() > MOST_EDGES {
            return Err(Error::UnsupportedShape("it has more than 4,096 edges; split it up"));
        }
        let (mut closed, mut pieces) = (Vec::new(), Vec::new());
        for contour in &contours {
            let points: Vec<_> = contour.points.iter().map(|it| it.as_dvec2()).collect();
            if contour.closed {
                closed.push(points);
            } else {
                pieces.extend(points.windows(2).map(<[_]>::to_vec));
            }
        }
        if let ([only], []) = (&closed[..], &pieces[..])
            && let Some(corners) = split::as_convex(only)
        {
            return Ok(Self::convex(corners, 0.0));
        }
        pieces.extend(split::trapezoids(&closed)?);
        let (mut tree, mut bounds) = (Octree::new(), Region::EMPTY);
        for (index, piece) in (0..).zip(&pieces) {
            let region = Region::around(piece.iter().copied());
            tree.insert(region.to_aabb(), index).map_err(|_| NO_AREA)?;
            bounds = bounds.union(region);
        }
        if pieces.is_empty() {
            return Err(NO_AREA);
        }
        let contours = contours.iter().map(|Contour { points, closed, .. }| {
            points.iter().chain(points.first().filter(|_| *closed)).copied().collect()
        });
        Ok(Self(Arc::new(Form::Several { pieces, contours: contours.collect(), tree, bounds })))
    }

    pub(super) fn is_tiles(&self) -> bool {
        matches!(*self.0, Form::Tiles(_))
    }

    pub(super) fn bounds(&self, pose: &Affine2) -> Region {
        let local = match &*self.0 {
            Form::Convex { corners, radius, .. } => {
                Region::around(corners.iter().copied()).grown(*radius)
            }
            Form::Several { bounds, .. } => *bounds,
            Form::Tiles(tiles) => {
                Region::around([DVec2::ZERO, tiles.count.as_dvec2() * tiles.size])
            }
        };
        local.transformed(&pose.as_daffine2())
    }

    /// Gives `line` its edges; of a grid, those of the tiles in a region.
    pub(super) fn outline(&self, pose: &Affine2, region: Region, mut line: impl FnMut(Vec2, Vec2)) {
        if let Form::Several { contours, .. } = &*self.0 {
            let edges = contours.iter().flat_map(|points| points.windows(2));
            return edges
                .for_each(|it| line(pose.transform_point2(it[0]), pose.transform_point2(it[1])));
        }
        self.pieces(pose, &mut Sweep::still(region), &mut Vec::new(), |piece, _| {
            let round = (piece.radius > 0.0).then(|| round_off(piece.corners, piece.radius));
            let corners = round.as_deref().unwrap_or(piece.corners).iter();
            let corners = corners.map(|&corner| (piece.origin + corner).as_vec2());
            corners.clone().zip(corners.cycle().skip(1)).for_each(|(from, to)| line(from, to));
        });
    }

    /// Visits the pieces that a sweep may touch, in no fixed order. `visit` may shorten its reach.
    pub(super) fn pieces(
        &self,
        pose: &Affine2,
        sweep: &mut Sweep,
        scratch: &mut Vec<DVec2>,
        mut visit: impl FnMut(Piece<'_>, &mut f64),
    ) {
        let pose = pose.as_daffine2();
        let mut place = |local: &[DVec2], origin, radius, id, one_way, reach: &mut f64| {
            scratch.clear();
            scratch.extend(local.iter().map(|&corner| pose.matrix2 * corner));
            if pose.matrix2.determinant() < 0.0 {
                scratch.reverse();
            }
            visit(Piece { corners: scratch, origin, radius, id, one_way }, reach);
        };
        let localised = |sweep: &Sweep| {
            let inverse = pose.inverse();
            let start = sweep.start.transformed(&inverse);
            let rounding = (start.min.abs() + inverse.translation.abs()).max_element() * 1e-12;
            let direction = inverse.matrix2 * sweep.direction;
            Sweep { start: start.grown(rounding), direction, reach: sweep.reach }
        };
        match &*self.0 {
            Form::Convex { corners, radius, outline } => {
                let (corners, radius) = match (*radius > 0.0).then(|| even_scale(&pose)) {
                    None => (corners, 0.0),
                    Some(Some(scale)) => (corners, radius * scale),
                    Some(None) => (outline.get_or_init(|| round_off(corners, *radius)), 0.0),
                };
                place(corners, pose.translation, radius, IVec2::ZERO, false, &mut sweep.reach);
            }
            Form::Several { pieces, tree, .. } => {
                let mut local = localised(sweep);
                local.through(tree, |index, local| {
                    let id = IVec2::new(index as i32, 0);
                    place(&pieces[index], pose.translation, 0.0, id, false, &mut local.reach);
                });
                sweep.reach = local.reach;
            }
            Form::Tiles(tiles) => {
                let mut local = localised(sweep);
                tiles.along(&mut local, |cell, shape, reach| {
                    let origin = pose.transform_point2(cell.as_dvec2() * tiles.size);
                    place(&shape.corners, origin, 0.0, cell, shape.one_way, reach);
                });
                sweep.reach = local.reach;
            }
        }
    }
}

/// How much a pose enlarges things, if it leaves circles round.
fn even_scale(pose: &DAffine2) -> Option<f64> {
    let (x, y) = (pose.matrix2.x_axis, pose.matrix2.y_axis);
    let square = x.length_squared();
    let is_even = (square - y.length_squared()).abs().max(x.dot(y).abs()) <= 1e-5 * square;
    // Rounding makes a turn a slight stretch, which is not to change the radius as it turns.
    is_even.then(|| if (square - 1.0).abs() < 1e-6 { 1.0 } else { square.sqrt() })
}

/// A polygon for all that lies within `radius` of a rectangle, which may be a line or a point.
fn round_off(corners: &[DVec2], radius: f64) -> Vec<DVec2> {
    const STEPS: u8 = 16;
    let mut outline = Vec::new();
    let along = corners.get(1).map_or(DVec2::X, |&next| (next - corners[0]).normalize());
    for from in [along, along.perp(), -along, -along.perp()] {
        let reach = |corner: &&DVec2| corner.dot(from + from.perp());
        let corner = corners.iter().max_by(|a, b| reach(a).total_cmp(&reach(b)));
        outline.extend((0..=STEPS).map(|step| {
            // The tangent of half the angle, which gives points of a circle with no sine.
            let t = f64::from(step) / f64::from(STEPS);
            let outward = (from * (1.0 - t * t) + from.perp() * (2.0 * t)) / (1.0 + t * t);
            corner.copied().unwrap_or_default() + outward * radius
        }));
    }
    split::as_convex(&outline).unwrap_or(outline)
}

/// Refuses a pose that flattens a shape, or is beyond the world.
pub(super) fn check_pose(pose: &Affine2) -> Result<(), Error> {
    check_each("the position", pose.translation.extend(0.0), WITHIN_LIMIT)?;
    let (x, y) = (pose.matrix2.x_axis, pose.matrix2.y_axis);
    check("the scale along X", x.length(), 1e-9..=1e9)?;
    check("the scale along Y", y.length(), 1e-9..=1e9)?;
    if x.normalize().perp_dot(y.normalize()).abs() < 1e-6 {
        return Err(Error::UnsupportedShape("it is turned edge-on to the XY plane"));
    }
    Ok(())
}

impl fmt::Debug for Geometry2d {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Geometry2d")
            .field("bounds", &self.bounds(&Affine2::IDENTITY))
            .finish_non_exhaustive()
    }
}
