//! Rays, sweeps, points and overlaps. One with a number that is not finite finds nothing.

use std::fmt;

use windback_math::{Affine2, DVec2, IVec2, Vec2};

use super::geometry::{Geometry2d, Piece, Region, Sweep, check_pose};
use super::nearby::{Nearby, Scope};
use super::obstacle::FULL;
use super::slot::Slot;
use super::world::{Key2d, World2d};
use crate::parameters::setters;

/// Longer than the world is wide.
const FARTHEST: f32 = 1e10;

/// Which colliders a query sees. The default is all of them but triggers.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Filter2d<'a, K> {
    /// A collider must be in one of these layers. Its own mask plays no part.
    pub mask: u32,
    /// Whether triggers count.
    pub triggers: bool,
    /// Whether movers count.
    pub movers: bool,
    /// Whether one-way walls and tiles count. If they do, they are solid from every side.
    pub one_ways: bool,
    /// A collider to pass by, with those that it [owns](World2d::set_owner).
    pub excluded: Option<K>,
    /// Has the last word. It is asked in no fixed order, about colliders that may then be missed.
    pub predicate: Option<&'a dyn Fn(K) -> bool>,
}

impl<K> Default for Filter2d<'_, K> {
    fn default() -> Self {
        let (excluded, predicate) = (None, None);
        Self { mask: u32::MAX, triggers: false, movers: true, one_ways: true, excluded, predicate }
    }
}

impl<'a, K: Key2d> Filter2d<'a, K> {
    setters! {
        with_mask => mask: u32,
        with_triggers => triggers: bool,
        with_movers => movers: bool,
        with_one_ways => one_ways: bool,
    }

    setters! {
        some:
        with_excluded => excluded: K,
        with_predicate => predicate: &'a dyn Fn(K) -> bool,
    }

    fn admits(&self, slot: &Slot<K>) -> bool {
        slot.collider.layers & self.mask != 0
            && (self.triggers || !slot.collider.trigger)
            && (self.movers || !slot.is_mover)
            && self.excluded.is_none_or(|it| it != slot.key && it != slot.owner)
            && self.predicate.is_none_or(|wanted| wanted(slot.key))
    }
}

impl<K: fmt::Debug> fmt::Debug for Filter2d<'_, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Filter2d")
            .field("mask", &self.mask)
            .field("triggers", &self.triggers)
            .field("movers", &self.movers)
            .field("one_ways", &self.one_ways)
            .field("excluded", &self.excluded)
            .field("predicate", &self.predicate.map(|_| ..))
            .finish()
    }
}

/// Where a ray or a swept shape meets a collider.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit2d<K> {
    /// Which collider.
    pub other: K,
    /// Which of its cells, if it is a grid of tiles.
    pub tile: Option<IVec2>,
    /// How far the query went, in world units. It is zero if it starts inside.
    pub distance: f32,
    /// On the collider's edge, or the middle of the query if it starts inside.
    pub point: Vec2,
    /// Of length one, out of the collider; against the direction if the query starts inside.
    pub normal: Vec2,
}

fn point(at: Vec2) -> Piece<'static> {
    let origin = at.as_dvec2();
    Piece { corners: &[DVec2::ZERO], origin, radius: 0.0, id: IVec2::ZERO, one_way: false }
}

fn each_piece(geometry: &Geometry2d, pose: &Affine2, mut visit: impl FnMut(Piece<'_>)) {
    if check_pose(pose).is_ok() {
        let mut whole = Sweep::still(geometry.bounds(pose));
        geometry.pieces(pose, &mut whole, &mut Vec::new(), |piece, _| visit(piece));
    }
}

impl<K: Key2d> World2d<K> {
    /// The first collider on a ray. `direction` has any length, and `reach` may be infinite.
    pub fn cast_ray(
        &self,
        origin: Vec2,
        direction: Vec2,
        reach: f32,
        filter: Filter2d<'_, K>,
    ) -> Option<Hit2d<K>> {
        origin.is_finite().then(|| self.cast(point(origin), direction, reach, filter))?
    }

    /// The first collider that would stop a shape on its way. As with a mover, that is not one which
    /// it slides along or only grazes.
    pub fn cast_shape(
        &self,
        shape: &Geometry2d,
        pose: Affine2,
        direction: Vec2,
        reach: f32,
        filter: Filter2d<'_, K>,
    ) -> Option<Hit2d<K>> {
        let mut hits = Vec::new();
        each_piece(shape, &pose, |piece| hits.extend(self.cast(piece, direction, reach, filter)));
        hits.into_iter()
            .min_by(|a, b| a.distance.total_cmp(&b.distance).then(a.other.cmp(&b.other)))
    }

    /// The colliders that cover a point, their edges included, in order of key.
    pub fn at_point(&self, at: Vec2, filter: Filter2d<'_, K>) -> Vec<K> {
        let mut found = Vec::new();
        if at.is_finite() {
            self.overlap(point(at), filter, |distance| distance <= 0.0, &mut found);
        }
        found
    }

    /// The colliders that overlap a shape, and do not merely touch it, in order of key.
    pub fn overlapping(
        &self,
        shape: &Geometry2d,
        pose: Affine2,
        filter: Filter2d<'_, K>,
    ) -> Vec<K> {
        let mut found = Vec::new();
        each_piece(shape, &pose, |piece| self.overlap(piece, filter, |it| it < 0.0, &mut found));
        found
    }

    /// Gives `line` the edges of the colliders that reach into a box, to draw.
    pub fn outline(&self, min: Vec2, max: Vec2, mut line: impl FnMut(K, Vec2, Vec2)) {
        let limit = |corner: Vec2| corner.clamp(Vec2::splat(-FARTHEST), Vec2::splat(FARTHEST));
        let region = Region { min: limit(min).as_dvec2(), max: limit(max).as_dvec2() };
        self.along(&mut Sweep::still(region), true, |slot, _| {
            slot.geometry.outline(&slot.pose, region, |from, to| line(slot.key, from, to));
        });
    }

    fn cast(
        &self,
        piece: Piece<'_>,
        direction: Vec2,
        reach: f32,
        filter: Filter2d<'_, K>,
    ) -> Option<Hit2d<K>> {
        let direction = direction.as_dvec2().try_normalize().filter(|_| reach >= 0.0)?;
        let scope = Scope {
            world: self,
            admits: &|slot| filter.admits(slot),
            is_query: true,
            one_ways: filter.one_ways,
        };
        let mut nearby = Nearby::new();
        let at = nearby.set_probe(piece);
        let stop = nearby.first_stop(scope, at, direction, reach.min(FARTHEST).into(), |_| true)?;
        let (point, normal) =
            if stop.is_overlap { (at, -direction) } else { (stop.point, stop.normal) };
        let (point, normal, distance) = (point.as_vec2(), normal.as_vec2(), stop.distance as f32);
        Some(Hit2d { other: stop.key, tile: stop.tile, distance, point, normal })
    }

    fn overlap(
        &self,
        piece: Piece<'_>,
        filter: Filter2d<'_, K>,
        counts: fn(f64) -> bool,
        found: &mut Vec<K>,
    ) {
        let scope = Scope {
            world: self,
            admits: &|slot| filter.admits(slot),
            is_query: true,
            one_ways: filter.one_ways,
        };
        let mut nearby = Nearby::new();
        let at = nearby.set_probe(piece);
        nearby.cover(scope, at, 0.0);
        let overlaps = nearby.obstacles().filter(|(_, it)| counts(it.nearest(at, FULL).distance));
        found.extend(overlaps.map(|(near, _)| near.key));
        found.sort_unstable();
        found.dedup();
    }
}
