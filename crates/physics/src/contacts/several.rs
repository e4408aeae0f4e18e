//! The narrow phase for a pair with a compound or a mesh, which may have several manifolds.
//!
//! Each manifold is a row of its own, and the rows of a pair may lie anywhere in their block. They
//! have the same slack and stamp, so they fall due in the same step, and are then renewed together.

use windback_math::Vec3;

use super::Pair;
use super::block::Row;
use super::colours::UNCOLOURED;
use super::look::{Surroundings, reuse};
use super::manifold::{Load, Manifold, SAME_SIDE};
use crate::narrow::{Patch, Placed, Search};
use crate::numeric::min;

/// As a share of the smaller body's reach: an overlap that no load explains.
const DEEP: f32 = 0.05;

/// The rows that the last renewal made, and the memory that it needs.
#[derive(Default)]
pub(super) struct Renewal {
    /// One that carries on an old row has its colour, and the rest have none.
    pub(super) rows: Vec<Row>,
    search: Search,
}

impl Renewal {
    /// Leaves a pair with no rows.
    pub(super) fn forget(&mut self, old: &[Row], departures: &mut Vec<Pair>) {
        self.rows.clear();
        departures.extend(old.iter().map(|row| row.pair));
    }

    /// Makes a pair's rows afresh. Each takes over the forces of the `old` row that is most like it.
    /// The old rows that none carries on are added to `departures`.
    pub(super) fn renew(
        &mut self,
        pair: &Pair,
        old: &mut [Row],
        world: &Surroundings,
        departures: &mut Vec<Pair>,
    ) {
        self.rows.clear();
        let [a, b] = [pair.a, pair.b].map(|slot| &world.bodies.rigids[slot as usize]);
        let shapes = [pair.a, pair.b].map(|slot| world.bodies.solids[slot as usize].shape.as_ref());
        let [Some(shape_a), Some(shape_b)] = shapes else { return self.forget(old, departures) };
        let (offset, margin) = world.offset_and_margin(pair);
        let frames = [a.frame(), b.frame()];
        let axes = frames.map(|frame| frame.to_matrix());
        let patches = self.search.collide(
            &Placed { shape: shape_a, axes: axes[0], position: Vec3::ZERO, spin: world.spin(a) },
            &Placed { shape: shape_b, axes: axes[1], position: offset, spin: world.spin(b) },
            (b.velocity - a.velocity) * world.dt,
            margin,
        );
        // Parts that are deep in each other push every way, and would wedge the two apart at any
        // speed. Only those that agree with the deepest count.
        let depth = |patch: &Patch| {
            a.skin + b.skin - patch.points().iter().map(|it| it.distance).fold(f32::INFINITY, min)
        };
        let deep = DEEP * min(a.lever + a.skin, b.lever + b.skin);
        let way_out = (patches.first().map(|(patch, _)| patch))
            .filter(|patch| shape_b.as_mesh().is_none() && depth(patch) > deep);
        let patches = patches.iter().filter(|(patch, _)| {
            way_out.is_none_or(|way_out| patch.normal.dot(way_out.normal) > SAME_SIDE)
        });
        let slack = min(reuse(&shape_a.kind(), a.margin()), reuse(&shape_b.kind(), b.margin()));
        let pair = Pair { slack, colour: UNCOLOURED, points: 0, both_balls: false, ..*pair };
        let blank = Row { pair, manifold: Manifold::EMPTY, load: Load::default() };
        self.rows.resize(patches.clone().count(), blank);

        let force = |row: &Row| row.load.normal_forces.iter().sum::<f32>();
        old.sort_by(|first, second| force(second).total_cmp(&force(first)));
        for row in &*old {
            let forces = row.load.normal_forces;
            let points = 1..usize::from(row.pair.points);
            let busiest =
                points.fold(0, |best, at| if forces[at] > forces[best] { at } else { best });
            let place = axes[0] * row.manifold.anchors[busiest].on_a;
            let mut best = (f32::INFINITY, None);
            for (index, (patch, _)) in patches.clone().enumerate() {
                let cosine = patch.normal.dot(row.manifold.normal);
                if self.rows[index].pair.colour == UNCOLOURED && cosine > SAME_SIDE {
                    let unlike =
                        remoteness(patch, place) / (a.lever + a.skin) + 4.0 * (1.0 - cosine);
                    if unlike < best.0 {
                        best = (unlike, Some(index));
                    }
                }
            }
            let Pair { colour, points, .. } = row.pair;
            match best.1 {
                Some(index) => {
                    self.rows[index] = Row { pair: Pair { colour, points, ..pair }, ..*row }
                }
                None => departures.push(row.pair),
            }
        }

        // Two convex shapes, after an edit, go back to the short path.
        let has_siblings = shape_a.as_convex().is_none() || shape_b.as_convex().is_none();
        for (Row { pair, manifold, load }, (patch, finishes)) in self.rows.iter_mut().zip(patches) {
            pair.points =
                manifold.renew(load, usize::from(pair.points), patch, &axes, offset) as u8;
            manifold.stamp(offset, frames, margin);
            manifold.has_siblings = has_siblings;
            world.coat(pair, *finishes, load);
        }
        // A pair touches while any row does, and only the solver can tell that it has parted.
        let touches = |rows: &[Row]| rows.iter().any(|row| row.load.touching > 0.0);
        if touches(old)
            && !touches(&self.rows)
            && let Some(first) = self.rows.first_mut()
        {
            first.load.touching = 1.0;
        }
    }
}

/// From a place on A to the nearest point of a patch.
fn remoteness(patch: &Patch, place: Vec3) -> f32 {
    let distances = patch.points().iter().map(|point| point.on_a.distance_squared(place));
    distances.fold(f32::INFINITY, min).sqrt()
}
