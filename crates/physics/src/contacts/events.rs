//! The events of pairs that begin and cease to touch.

use windback_math::Vec3;

use super::block::Row;
use super::look::REUSE;
use super::{Contacts, Place};
use crate::bodies::Bodies;
use crate::numeric::{max, min};
use crate::{Collision, CollisionKind};

impl Contacts {
    /// The slots of the pairs that touch, the lower first, in order.
    pub(crate) fn touching(&self) -> Vec<[u32; 2]> {
        let rows = self.all_blocks().flat_map(|block| block.near.iter().zip(&block.loads));
        let rows = rows.filter(|(_, load)| load.touching > 0.0);
        let mut pairs: Vec<_> = rows.map(|(it, _)| [it.a.min(it.b), it.a.max(it.b)]).collect();
        pairs.sort_unstable();
        pairs.dedup();
        pairs
    }

    /// The events that follow from manifolds having just begun or ceased to touch. A pair touches
    /// while any of its manifolds does.
    pub(crate) fn collisions(&self, changed: &[Place], bodies: &Bodies) -> Vec<Collision> {
        let row = |&Place { block, row }: &Place| self.blocks[block as usize].row(row as usize);
        let (mut collisions, mut shared) = (Vec::with_capacity(changed.len()), Vec::new());
        for place in changed {
            let row = row(place);
            if row.manifold.has_siblings {
                shared.push(((row.pair.a, row.pair.b), place.row, place.block));
            } else {
                let touches = row.load.touching > 0.0;
                let kind = if touches { CollisionKind::Started } else { CollisionKind::Ended };
                collisions.push(row.collision(kind, bodies));
            }
        }
        shared.sort_unstable();
        for changed in shared.chunk_by(|first, second| first.0 == second.0) {
            let (pair, first, block) = changed[0];
            let block = &self.blocks[block as usize];
            let touches = |row: u32| block.loads[row as usize].touching > 0.0;
            let starts = touches(first);
            if changed.iter().any(|&(_, row, _)| touches(row) != starts) {
                continue;
            }
            let rows = (0..).zip(&block.near).filter(|(_, other)| (other.a, other.b) == pair);
            let touching = rows.filter(|&(row, _)| touches(row)).count();
            if !starts && touching == 0 {
                collisions.push(block.row(first as usize).collision(CollisionKind::Ended, bodies));
            } else if starts && touching == changed.len() {
                let started = |&(_, row, _): &(_, u32, _)| {
                    block.row(row as usize).collision(CollisionKind::Started, bodies)
                };
                collisions.extend(changed.iter().map(started).reduce(combine));
            }
        }
        collisions
    }
}

/// One event for two manifolds of a pair: the sum of their impulses, at the harder one's point.
fn combine(first: Collision, second: Collision) -> Collision {
    let sum = first.normal * first.impulse + second.normal * second.impulse;
    let harder = if second.impulse > first.impulse { second } else { first };
    Collision { normal: sum.normalize_or(harder.normal), impulse: sum.length(), ..harder }
}

impl Row {
    /// Its event, at the bodies' present poses.
    pub(super) fn collision(&self, kind: CollisionKind, bodies: &Bodies) -> Collision {
        let Self { pair, manifold, load } = self;
        let [a, b] = [pair.a, pair.b].map(|slot| &bodies.rigids[slot as usize]);
        let normal =
            if pair.both_balls { a.offset_to(b).normalize_or(Vec3::Y) } else { manifold.normal };
        let anchors = &manifold.anchors[..usize::from(pair.points)];
        let gap = |on_a, on_b| (b.frame().rotate(on_b) - a.frame().rotate(on_a)).dot(normal);
        let lowest = anchors.iter().map(|p| gap(p.on_a, p.on_b)).fold(f32::INFINITY, min);
        let (sum, count) = anchors
            .iter()
            .filter(|anchor| gap(anchor.on_a, anchor.on_b) <= lowest + REUSE)
            .fold((Vec3::ZERO, 0.0), |(sum, count), anchor| (sum + anchor.on_b, count + 1.0));
        let mut slots = [pair.a as usize, pair.b as usize];
        slots.sort_unstable();
        Collision {
            kind,
            bodies: slots.map(|slot| bodies.id(slot)),
            user_data: slots.map(|slot| bodies.records[slot].user_data),
            point: b.position + b.frame().rotate(sum / max(count, 1.0)) - normal * b.skin,
            normal: if pair.a < pair.b { normal } else { -normal },
            impulse: if kind == CollisionKind::Started { load.impulse } else { 0.0 },
        }
    }
}
