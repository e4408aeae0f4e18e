//! Finding the bodies that a query may meet.
//!
//! Most are found in the broad phase. But it learns of edits only in a step, and a blow during a
//! step can carry a body out of its padded bounds. The first query after a step gathers such
//! *strays* in an octree, and later edits keep that up to date. So a world that is never asked pays
//! nothing, and the simulation never depends on what was asked.
//!
//! The order in which bodies are found does depend on what was asked before, and no result may.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use windback_math::{Aabb, Ray, Sphere, Vec3};
use windback_spatial::{ItemId, Octree};

use super::atlas::Atlas;
use super::placed::moved;
use super::{Beam, Filter, ROUNDING, widened};
use crate::bodies::{Bodies, Presence};
use crate::broad::BroadPhase;
use crate::numeric::{max, min};
use crate::{PhysicsWorld, Shape};

/// It carries nothing over, so a clone starts with none gathered.
#[derive(Default)]
pub(crate) struct Strays(OnceLock<Index>);

struct Index {
    strays: Option<Gathered>,
}

#[derive(Default)]
struct Gathered {
    slots: Octree<u32>,
    items: BTreeMap<u32, ItemId>,
}

impl Clone for Strays {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Strays {
    /// For when bodies or their bounds change wholesale.
    pub(crate) fn forget(&mut self) {
        self.0.take();
    }
}

impl Index {
    fn note(&mut self, slot: u32, bodies: &Bodies, broad_phase: &BroadPhase) {
        // If it is covered, an item that it has from before is out of date, which only costs a test.
        let bounds = bounds_of(bodies, slot as usize);
        let Some(bounds) = bounds.filter(|bounds| !broad_phase.covers(slot, bounds)) else {
            return;
        };
        let Gathered { slots, items } = self.strays.get_or_insert_default();
        // Poses and sizes are finite, and a world has fewer bodies than an octree can hold.
        if let Some(&item) = items.get(&slot) {
            _ = slots.update(item, widened(&bounds));
        } else if let Ok(item) = slots.insert(widened(&bounds), slot) {
            items.insert(slot, item);
        }
    }
}

/// Where a search has a `limit`, `visit` returns the new one, and may be given a body twice.
impl PhysicsWorld {
    /// Has queries see a body whose pose or shape has been set.
    pub(crate) fn show_to_queries(&mut self, slot: usize) {
        if let Some(index) = self.strays.0.get_mut() {
            index.note(slot as u32, &self.bodies, &self.broad_phase);
        }
    }

    #[inline]
    fn index(&self) -> &Index {
        self.strays.0.get_or_init(|| {
            let bodies = &self.bodies;
            let mut index = Index { strays: None };
            let went_far = |slot: &&u32| {
                bodies.rigids[**slot as usize].travel > bodies.activity[**slot as usize].room
            };
            for &slot in bodies.changed.iter().chain(bodies.moving.iter().filter(went_far)) {
                index.note(slot, bodies, &self.broad_phase);
            }
            index
        })
    }

    /// Visits, once each, the bodies that pass `filter` and whose bounds now overlap a box.
    pub(crate) fn for_each_in_box<'a>(
        &'a self,
        region: &Aabb,
        filter: &Filter,
        mut visit: impl FnMut(usize, &'a Shape),
    ) {
        let (Index { strays }, region) = (self.index(), widened(region));
        let mut offer = |slot: u32, as_stray: bool| {
            let Some(shape) = filter.admit(&self.bodies, slot as usize) else { return };
            let bounds = bounds_of(&self.bodies, slot as usize);
            let Some(bounds) = bounds.filter(|bounds| bounds.intersects(&region)) else { return };
            let is_stray = strays.as_ref().is_some_and(|strays| {
                !self.broad_phase.covers(slot, &bounds) && strays.items.contains_key(&slot)
            });
            if is_stray == as_stray {
                visit(slot as usize, shape);
            }
        };
        Atlas::of(&self.broad_phase).in_box(&region, |slot| offer(slot, false));
        if let Some(strays) = strays {
            strays.slots.in_box(region).for_each(|(_, &slot)| offer(slot, true));
        }
    }

    /// Visits the slots whose bounds in the broad phase overlap a body's, its own included.
    pub(super) fn for_each_paired(&self, slot: usize, visit: impl FnMut(u32)) {
        if let Some(bounds) = self.broad_phase.listed_bounds(slot) {
            Atlas::of(&self.broad_phase).in_box(bounds, visit);
        }
    }

    /// Visits the slots that a ray may meet within a finite `limit`.
    #[inline]
    pub(super) fn along_ray(&self, ray: Ray, mut limit: f32, mut visit: impl FnMut(usize) -> f32) {
        let Index { strays } = self.index();
        let beam = Beam::new(Aabb::new(ray.origin, ray.origin), ray.direction);
        Atlas::of(&self.broad_phase).along(&beam, limit, |slot| {
            limit = visit(slot as usize);
            limit
        });
        if let Some(strays) = strays {
            strays.slots.cast_ray(ray, limit, |_, &slot| Some(visit(slot as usize)));
        }
    }

    /// Visits the slots that a beam may meet within a finite `limit`.
    pub(super) fn along_beam(
        &self,
        beam: &Beam,
        mut limit: f32,
        mut visit: impl FnMut(usize) -> f32,
    ) {
        let Index { strays } = self.index();
        Atlas::of(&self.broad_phase).along(beam, limit, |slot| {
            limit = visit(slot as usize);
            limit
        });
        let Some(Gathered { slots, .. }) = strays else { return };
        beam.march(&slots.extent(), limit, |region, [after, to]| {
            for (item, &slot) in slots.in_box(*region) {
                let span = slots.bounds(item).and_then(|it| beam.clip(&it, [0.0, min(to, limit)]));
                if span.is_some_and(|[enter, _]| enter > after) {
                    limit = visit(slot as usize);
                }
            }
            limit
        });
    }

    /// Visits the slots that may be within a finite `limit` of a point.
    pub(super) fn around(&self, point: Vec3, limit: f32, mut visit: impl FnMut(usize) -> f32) {
        let (Index { strays }, doubt) = (self.index(), 2.0 * ROUNDING * point.length());
        let mut limit = limit + doubt;
        Atlas::of(&self.broad_phase).around(point, limit, |slot| {
            limit = visit(slot as usize) + doubt;
            limit
        });
        let Some(Gathered { slots, .. }) = strays else { return };
        // In shells that grow, from the nearest that any can be to the farthest.
        let extent = slots.extent();
        let nearest = extent.distance_squared(point).sqrt();
        let (mut done, mut depth) = (-1.0, max(1.0, nearest / 1024.0));
        while done < limit && done < nearest + extent.size().length() {
            let radius = min(nearest + depth, limit);
            for (item, &slot) in slots.in_sphere(Sphere::new(point, radius * (1.0 + ROUNDING))) {
                let distance = slots.bounds(item).map(|it| it.distance_squared(point).sqrt());
                if distance.is_some_and(|distance| done < distance && distance <= limit) {
                    limit = visit(slot as usize) + doubt;
                }
            }
            (done, depth) = (radius, 2.0 * depth);
        }
    }
}

/// A box around a body as it is now, if it has a shape and takes part.
#[inline]
pub(crate) fn bounds_of(bodies: &Bodies, slot: usize) -> Option<Aabb> {
    let is_present = bodies.records[slot].presence == Presence::Simulated;
    let shape = bodies.solids[slot].shape.as_ref().filter(|_| is_present)?;
    let rigid = &bodies.rigids[slot];
    Some(moved(&shape.bounds(&rigid.rotation.to_matrix()), rigid.position))
}
