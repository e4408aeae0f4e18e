//! Questions about where bodies are: rays, casts, overlaps and distances.
//!
//! `index` finds the bodies that a question may concern, and `pierce` and `placed` answer it for
//! one body, about an origin at the question's own place.

mod advance;
mod atlas;
mod beam;
mod filter;
mod hit;
mod index;
mod pierce;
mod placed;
mod touching;

use windback_math::{Aabb, Quat, Ray, Vec3};

use self::advance::{Impact, TOLERANCE};
pub(crate) use self::atlas::{Bounded, Column, Listed, Sheet};
pub(crate) use self::beam::{Beam, widened};
pub use self::filter::Filter;
pub use self::hit::{Hit, Overlap, ShapeCast};
pub(crate) use self::index::Strays;
use self::pierce::Line;
use self::placed::Nearest;
pub(crate) use self::placed::{Placed, moved};
pub use self::touching::ContactPoint;
pub(crate) use self::touching::for_each_point;
use crate::error::{FINITE, check, check_each};
use crate::numeric::{Rotation, max, min};
use crate::parameters::{LIMIT, WITHIN_LIMIT};
use crate::{BodyId, Error, PhysicsWorld, Shape};

/// As a share of a number: more than rounding can take from it in a few operations.
pub(crate) const ROUNDING: f32 = 4.0 * f32::EPSILON;
/// In metres: farther than any two bodies can be apart.
const FARTHEST: f32 = 16.0 * LIMIT;

/// Queries see the world as it is now, with every edit since the last step, and change nothing. Of
/// bodies equally near, the one with the lower handle comes first.
///
/// # Errors
/// If a number is not finite, a direction or rotation is zero, or a distance is negative. A
/// `max_distance` may be infinite.
impl PhysicsWorld {
    /// The first body that a ray meets within `max_distance` metres. The ray's direction may have
    /// any length. One that starts inside a solid meets it at distance 0.
    pub fn cast_ray(
        &self,
        ray: Ray,
        max_distance: f32,
        filter: &Filter,
    ) -> Result<Option<Hit>, Error> {
        let (line, ray) = checked_ray(ray)?;
        let mut best = Best::within(max_distance)?;
        self.along_ray(ray, best.limit(), |slot| {
            best.offer(self.pierce(&line, slot, best.limit(), filter))
        });
        Ok(best.hit)
    }

    /// Replaces `hits` with where a ray first meets each body on its way, nearest first.
    pub fn cast_ray_all(
        &self,
        ray: Ray,
        max_distance: f32,
        filter: &Filter,
        hits: &mut Vec<Hit>,
    ) -> Result<(), Error> {
        let ((line, ray), limit) = (checked_ray(ray)?, checked_distance(max_distance)?);
        hits.clear();
        self.along_ray(ray, beyond(limit), |slot| {
            hits.extend(self.pierce(&line, slot, limit, filter));
            beyond(limit)
        });
        hits.sort_unstable_by(|a, b| a.distance.total_cmp(&b.distance).then(a.body.cmp(&b.body)));
        hits.dedup_by_key(|hit| hit.body);
        Ok(())
    }

    /// The first body that stops a moving shape, which is then at most 0.02 mm short of its margin.
    ///
    /// What the shape touches at the start stops it only if the motion leads deeper, so it is free
    /// to slide along a floor or to leave a wall. Such a hit has a [`depth`](Hit::depth).
    pub fn cast_shape(&self, cast: &ShapeCast, filter: &Filter) -> Result<Option<Hit>, Error> {
        let &ShapeCast { shape, ray, max_distance, rotation, margin } = cast;
        let (line, Ray { origin, direction }) = checked_ray(ray)?;
        check("ShapeCast.margin", margin, 0.0..=LIMIT)?;
        let (probe, mut best) = (checked_probe(shape, rotation)?, Best::within(max_distance)?);
        let beam =
            Beam::new(moved(&probe.bounds().grown(margin + 2.0 * TOLERANCE), origin), direction);
        self.along_beam(&beam, best.limit(), |slot| {
            let stopped = filter.admit(&self.bodies, slot).and_then(|shape| {
                let body = Placed::of(shape, &self.bodies.rigids[slot], origin);
                body.stop(&probe, line.direction, best.limit(), margin)
            });
            best.offer(stopped.map(|(Impact { time, gap, point, normal }, part)| {
                let hit =
                    self.hit(slot, origin, Nearest { gap: gap - margin, point, normal, part });
                Hit { distance: time, depth: if time == 0.0 { hit.depth } else { 0.0 }, ..hit }
            }))
        });
        Ok(best.hit)
    }

    /// Replaces `overlaps` with the bodies that share a point with a shape, in the order of their
    /// handles.
    pub fn overlap_shape(
        &self,
        shape: &Shape,
        position: Vec3,
        rotation: Quat,
        filter: &Filter,
        overlaps: &mut Vec<Overlap>,
    ) -> Result<(), Error> {
        check_each("the position", position, WITHIN_LIMIT)?;
        let probe = checked_probe(shape, rotation)?;
        self.overlap(position, &probe.bounds(), filter, overlaps, |body| body.overlap(&probe));
        Ok(())
    }

    /// Replaces `overlaps` with the bodies that hold a point, in the order of their handles. A mesh
    /// is only a surface, and holds nothing.
    pub fn overlap_point(
        &self,
        point: Vec3,
        filter: &Filter,
        overlaps: &mut Vec<Overlap>,
    ) -> Result<(), Error> {
        check_each("the point", point, WITHIN_LIMIT)?;
        let bounds = Aabb::new(Vec3::ZERO, Vec3::ZERO);
        self.overlap(point, &bounds, filter, overlaps, |body| body.holds_origin());
        Ok(())
    }

    /// The body nearest to a point, within `max_distance` metres, and its nearest point. From inside
    /// a solid the distance is 0, and the hit has the nearest way out and its [`depth`](Hit::depth).
    pub fn nearest_body(
        &self,
        point: Vec3,
        max_distance: f32,
        filter: &Filter,
    ) -> Result<Option<Hit>, Error> {
        check_each("the point", point, WITHIN_LIMIT)?;
        let mut best = Best::within(max_distance)?;
        self.around(point, best.limit(), |slot| {
            let nearest = filter.admit(&self.bodies, slot).and_then(|shape| {
                Placed::of(shape, &self.bodies.rigids[slot], point).nearest_to_origin(best.limit())
            });
            best.offer(nearest.map(|nearest| self.hit(slot, point, nearest)))
        });
        Ok(best.hit)
    }

    /// The point of one body's surface that is nearest to another point, unless it has no shape.
    pub fn closest_point(&self, body: BodyId, point: Vec3) -> Result<Option<Hit>, Error> {
        check_each("the point", point, WITHIN_LIMIT)?;
        self.measure(body, point, |body| body.nearest_to_origin(FARTHEST))
    }

    /// The point of one body that is nearest to a shape or deepest in it, unless it has no shape.
    pub fn closest_to_shape(
        &self,
        body: BodyId,
        shape: &Shape,
        position: Vec3,
        rotation: Quat,
    ) -> Result<Option<Hit>, Error> {
        check_each("the position", position, WITHIN_LIMIT)?;
        let probe = checked_probe(shape, rotation)?;
        self.measure(body, position, |body| body.nearest_to(&probe, FARTHEST))
    }
}

impl PhysicsWorld {
    #[inline]
    fn pierce(&self, line: &Line, slot: usize, limit: f32, filter: &Filter) -> Option<Hit> {
        let shape = filter.admit(&self.bodies, slot)?;
        let found = line.pierce(shape, &self.bodies.rigids[slot], limit)?;
        let (point, normal) = (line.at(found.distance.into()).as_vec3(), found.normal);
        let nearest = Nearest { gap: found.distance, point, normal, part: found.part };
        Some(self.hit(slot, Vec3::ZERO, nearest))
    }

    fn overlap(
        &self,
        origin: Vec3,
        bounds: &Aabb,
        filter: &Filter,
        overlaps: &mut Vec<Overlap>,
        part_of: impl Fn(Placed) -> Option<u32>,
    ) {
        overlaps.clear();
        self.for_each_in_box(&moved(bounds, origin), filter, |slot, shape| {
            if let Some(part) = part_of(Placed::of(shape, &self.bodies.rigids[slot], origin)) {
                let user_data = self.bodies.records[slot].user_data;
                overlaps.push(Overlap { body: self.bodies.id(slot), user_data, part });
            }
        });
        overlaps.sort_unstable_by_key(|overlap| overlap.body);
    }

    fn measure(
        &self,
        body: BodyId,
        origin: Vec3,
        nearest: impl FnOnce(Placed) -> Option<Nearest>,
    ) -> Result<Option<Hit>, Error> {
        let slot = self.bodies.slot(body)?;
        let shape = self.bodies.solids[slot].shape.as_ref();
        let placed = shape.map(|shape| Placed::of(shape, &self.bodies.rigids[slot], origin));
        Ok(placed.and_then(nearest).map(|nearest| self.hit(slot, origin, nearest)))
    }

    #[inline]
    fn hit(&self, slot: usize, origin: Vec3, Nearest { gap, point, normal, part }: Nearest) -> Hit {
        let (body, user_data) = (self.bodies.id(slot), self.bodies.records[slot].user_data);
        let (distance, depth) = (max(gap, 0.0), max(-gap, 0.0));
        Hit { body, user_data, distance, depth, point: origin + point, normal, part }
    }
}

/// The nearest hit so far.
struct Best {
    hit: Option<Hit>,
    distance: f32,
}

impl Best {
    fn within(max_distance: f32) -> Result<Self, Error> {
        Ok(Self { hit: None, distance: checked_distance(max_distance)? })
    }

    /// How far a search must look, so that it misses no hit that ties.
    #[inline]
    fn limit(&self) -> f32 {
        beyond(self.distance)
    }

    /// Returns the new limit.
    #[inline]
    fn offer(&mut self, hit: Option<Hit>) -> f32 {
        if let Some(hit) = hit
            && hit.distance <= self.distance
            && self.hit.is_none_or(|best| (hit.distance, hit.body) < (best.distance, best.body))
        {
            (self.hit, self.distance) = (Some(hit), hit.distance);
        }
        self.limit()
    }
}

/// A limit that is not negative, and lets through whatever rounds to `distance`.
#[inline]
fn beyond(distance: f32) -> f32 {
    max(distance, 0.0) * (1.0 + 2.0 * ROUNDING) + 1e-6
}

fn checked_distance(max_distance: f32) -> Result<f32, Error> {
    check("max_distance", max_distance, 0.0..=f32::INFINITY)?;
    Ok(min(max_distance, FARTHEST))
}

/// The ray with a direction of unit length, in both precisions.
#[inline]
fn checked_ray(Ray { origin, direction }: Ray) -> Result<(Line, Ray), Error> {
    check_each("the ray's origin", origin, WITHIN_LIMIT)?;
    check_each("the ray's direction", direction, FINITE)?;
    let longest = direction.abs().max_element();
    check("the length of the ray's direction", longest, f32::MIN_POSITIVE..=f32::MAX)?;
    let line = Line { origin: origin.as_dvec3(), direction: direction.as_dvec3().normalize() };
    Ok((line, Ray { origin, direction: line.direction.as_vec3() }))
}

/// A shape that a user has turned about the origin.
fn checked_probe(shape: &Shape, rotation: Quat) -> Result<Placed<'_>, Error> {
    let (rotation, length) = Rotation::normalize(rotation);
    check("the length of the rotation's quaternion", length, 1e-6..=1e6)?;
    let (position, rotation) = match shape.mass_frame() {
        Some((centre, axes)) => (rotation.rotate(centre), rotation * axes),
        None => (Vec3::ZERO, rotation),
    };
    Ok(Placed { shape, axes: rotation.to_matrix(), position })
}
