//! The obstacles round one probe, and which of them stops it.

use std::ops::Range;

use windback_math::{DVec2, IVec2};

use super::geometry::{Piece, Region, Sweep};
use super::obstacle::{Block, Corner, FULL, Feature, Obstacle, Probe, add_corners};
use super::slot::Slot;
use super::world::{Key2d, World2d};

/// The colliders that count.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a, K> {
    pub(super) world: &'a World2d<K>,
    pub(super) admits: &'a dyn Fn(&Slot<K>) -> bool,
    /// A query may see triggers, stops at what it starts in, and hits one-way walls from any side.
    pub(super) is_query: bool,
    /// Whether one-way walls and tiles count.
    pub(super) one_ways: bool,
}

/// A piece of a collider.
#[derive(Clone, Debug)]
pub(super) struct Near<K> {
    pub(super) key: K,
    id: IVec2,
    is_tile: bool,
    pub(super) is_mover: bool,
    /// The side from which it blocks, if it is one-way.
    top: Option<DVec2>,
    corners: Range<usize>,
    origin: DVec2,
    radius: f64,
}

impl<K> Near<K> {
    pub(super) fn tile(&self) -> Option<IVec2> {
        self.is_tile.then_some(self.id)
    }

    pub(super) fn is_one_way(&self) -> bool {
        self.top.is_some()
    }

    /// Whether it is solid on a side. A one-way wall is within 60° of its top.
    pub(super) fn faces(&self, normal: DVec2) -> bool {
        self.top.is_none_or(|top| top.dot(normal) > 0.5)
    }
}

/// What stops a probe.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stop<K> {
    pub(super) key: K,
    pub(super) tile: Option<IVec2>,
    pub(super) distance: f64,
    pub(super) point: DVec2,
    pub(super) normal: DVec2,
    pub(super) is_overlap: bool,
}

/// It keeps its memory from one probe to the next. No answer depends on what else it has gathered,
/// or in what order the octree gave it.
pub(super) struct Nearby<K> {
    pub(super) probe: Probe,
    /// In order of key and piece.
    pieces: Vec<Near<K>>,
    corners: Vec<Corner>,
    /// It has every piece that touches this.
    region: Region,
    /// Holds all that it has searched for this probe.
    pub(super) searched: Region,
    blocks: Vec<(usize, Block)>,
    points: Vec<DVec2>,
}

impl<K: Key2d> Nearby<K> {
    pub(super) fn new() -> Self {
        let (probe, pieces, corners, blocks, points) = Default::default();
        Self {
            probe,
            pieces,
            corners,
            region: Region::EMPTY,
            searched: Region::EMPTY,
            blocks,
            points,
        }
    }

    /// Returns the probe's place.
    pub(super) fn set_probe(&mut self, piece: Piece<'_>) -> DVec2 {
        (self.region, self.searched) = (Region::EMPTY, Region::EMPTY);
        self.probe.set(piece)
    }

    /// Is called when the scope changes.
    pub(super) fn forget(&mut self) {
        self.region = Region::EMPTY;
    }

    pub(super) fn obstacles(&self) -> impl Iterator<Item = (&Near<K>, Obstacle<'_>)> {
        self.pieces.iter().map(|near| (near, obstacle(near, &self.corners, &self.probe)))
    }

    /// Makes sure that it has what the probe may touch within `reach` of a place.
    pub(super) fn cover(&mut self, scope: Scope<'_, K>, at: DVec2, reach: f64) {
        let needed = self.probe.bounds(at).grown(reach + self.probe.window());
        if !self.region.contains(needed) {
            let region = needed.grown(4.0 * self.probe.window());
            self.gather(scope, Sweep::still(region), at);
            self.region = region;
        }
    }

    /// A sweep that moves ends soon after the first piece that is sure to stop it.
    fn gather(&mut self, scope: Scope<'_, K>, mut sweep: Sweep, at: DVec2) {
        self.searched = self.searched.union(sweep.start.swept(sweep.direction * sweep.reach));
        let Self { probe, pieces, corners, points, .. } = self;
        pieces.clear();
        corners.clear();
        let direction = sweep.direction;
        scope.world.along(&mut sweep, scope.is_query, |slot, sweep| {
            if !(scope.admits)(slot) {
                return;
            }
            let (key, is_mover, is_tile) = (slot.key, slot.is_mover, slot.geometry.is_tiles());
            slot.geometry.pieces(&slot.pose, sweep, points, |piece, reach| {
                let one_way = slot.collider.one_way || piece.one_way;
                if one_way && !scope.one_ways {
                    return;
                }
                let top = (one_way && !scope.is_query).then(|| slot.top());
                let (first, Piece { id, origin, radius, .. }) = (corners.len(), piece);
                add_corners(piece.corners, probe, corners);
                let range = first..corners.len();
                let near = Near { key, id, is_tile, is_mover, top, corners: range, origin, radius };
                if direction != DVec2::ZERO {
                    let block = obstacle(&near, corners, probe).block(at, direction, |_| false);
                    let is_sure =
                        |it: &Block| top.is_none() && (scope.is_query || !it.is_overlap());
                    if let Some(block) = block.filter(is_sure) {
                        *reach = reach.min(block.touch.distance + probe.window());
                    }
                }
                pieces.push(near);
            });
        });
        pieces.sort_unstable_by_key(|near| (near.key, near.id.y, near.id.x));
    }

    /// What first stops the probe within `reach`. Of those that come together, the first with a
    /// normal that is `wanted`.
    pub(super) fn first_stop(
        &mut self,
        scope: Scope<'_, K>,
        at: DVec2,
        direction: DVec2,
        reach: f64,
        wanted: impl Fn(DVec2) -> bool,
    ) -> Option<Stop<K>> {
        let window = self.probe.window();
        if reach <= 2.0 * self.probe.outer {
            self.cover(scope, at, reach);
        } else {
            let start = self.probe.bounds(at).grown(window);
            self.gather(scope, Sweep { start, direction, reach: reach + window }, at);
            self.forget();
        }
        self.find_blocks(at, direction, scope.is_query);
        let distances = self.blocks.iter().map(|(_, block)| block.touch.distance);
        let distance = distances.min_by(f64::total_cmp).filter(|&it| it <= reach)?;
        self.blocks.retain(|(_, block)| block.touch.distance <= distance + window);
        let rank = |block: &Block| (!block.is_overlap(), !block.touch.is_face);
        self.blocks.sort_by(|(_, a), (_, b)| rank(a).cmp(&rank(b)).then(a.core.total_cmp(&b.core)));

        // At a seam, the true surface is the one along which the probe clears all the others, and
        // if it can, without being lifted off them.
        let (end, core) = (at + direction * distance, self.probe.core);
        let of = |index: usize| obstacle(&self.pieces[index], &self.corners, &self.probe);
        let candidates = || self.blocks.iter().filter(|(_, block)| wanted(block.touch.normal));
        let clears = |&(index, block): &(usize, Block), may_lift: bool| {
            let along = direction.reject_from_normalized(block.touch.normal).normalize_or_zero();
            let mut others = self.blocks.iter().filter(|&&(other, _)| other != index);
            others.all(|&(other, Block { touch, .. })| {
                let is_level = !touch.is_face || along.dot(touch.normal) < 0.02;
                (may_lift || (block.touch.is_face && is_level))
                    && of(other).entry(end, along, core).is_none()
            })
        };
        let clearing = |may_lift| candidates().find(|it| clears(it, may_lift));
        let nearest =
            || candidates().min_by(|a, b| a.1.touch.distance.total_cmp(&b.1.touch.distance));
        let &(index, block) = clearing(false).or_else(|| clearing(true)).or_else(nearest)?;
        let (near, point) = (&self.pieces[index], of(index).point(end, &block.touch));
        let (normal, is_overlap) = (block.touch.normal, block.is_overlap());
        Some(Stop { key: near.key, tile: near.tile(), distance, point, normal, is_overlap })
    }

    fn find_blocks(&mut self, at: DVec2, direction: DVec2, is_query: bool) {
        let Self { probe, pieces, corners, blocks, .. } = self;
        // Where another piece is touched too, and faces another way, this may be a cut between them.
        let is_exposed = |face: &Feature| {
            let there = at + direction * face.distance;
            let mut others =
                pieces.iter().map(|it| obstacle(it, corners, probe).nearest(there, FULL));
            let rounding = (FULL - probe.core) * probe.inner / 4.0;
            !is_query
                && others.all(|it| it.distance > rounding || it.normal.dot(face.normal) > 0.999)
        };
        let found = pieces.iter().enumerate().filter_map(|(index, near)| {
            Some((index, obstacle(near, corners, probe).block(at, direction, is_exposed)?))
        });
        blocks.clear();
        blocks.extend(found);
        if is_query {
            return;
        }
        // Half way through a one-way wall, its other pieces and its neighbours' corners are no floor.
        let passed =
            blocks.iter().filter(|(index, it)| it.is_overlap() && pieces[*index].is_one_way());
        let passed: Vec<_> = passed.map(|&(index, _)| pieces[index].key).collect();
        blocks.retain(|&(index, Block { touch, .. })| {
            let near = &pieces[index];
            let is_passed = || {
                (!touch.is_face && !passed.is_empty())
                    || obstacle(near, corners, probe).nearest(at, probe.core).distance < 0.0
                    || (!near.is_tile && passed.contains(&near.key))
            };
            direction.dot(touch.normal) < -1e-9
                && near.faces(touch.normal)
                && !(near.is_one_way() && is_passed())
        });
    }
}

fn obstacle<'a, K>(near: &Near<K>, corners: &'a [Corner], probe: &'a Probe) -> Obstacle<'a> {
    let corners = &corners[near.corners.clone()];
    Obstacle { corners, origin: near.origin, radius: near.radius, probe }
}
