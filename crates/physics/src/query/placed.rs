//! Questions about two shapes of any kind.

use windback_math::{Aabb, DVec3, Mat3, Quat, Sphere, Vec3};
use windback_spatial::Ellipsoid;

use super::advance::{Impact, TOLERANCE, advance, pass_clear};
use super::{Beam, ROUNDING, beyond, widened};
use crate::Shape;
use crate::bodies::Rigid;
use crate::narrow::gjk::{Outcome, closest};
use crate::narrow::support::Difference;
use crate::narrow::{self, Posed};
use crate::numeric::{max, min, to_local};
use crate::shape::Convex;

const ORIGIN: Posed =
    Posed { convex: Convex::Sphere { radius: 0.0 }, axes: Mat3::IDENTITY, position: Vec3::ZERO };

/// A shape with the pose of its mass frame. Callers put the origin near it, to keep precision.
#[derive(Clone, Copy)]
pub(crate) struct Placed<'a> {
    pub(crate) shape: &'a Shape,
    pub(crate) axes: Mat3,
    pub(crate) position: Vec3,
}

/// The point of a shape that is nearest to something, or deepest in it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Nearest {
    /// Negative for a depth.
    pub(crate) gap: f32,
    pub(crate) point: Vec3,
    /// Out of the shape.
    pub(crate) normal: Vec3,
    pub(crate) part: u32,
}

impl<'a> Placed<'a> {
    /// A body as seen from `origin`.
    #[inline]
    pub(crate) fn of(shape: &'a Shape, rigid: &Rigid, origin: Vec3) -> Self {
        let position = (rigid.position - origin) + rigid.position_low;
        Self { shape, axes: rigid.rotation.to_matrix(), position }
    }

    #[inline]
    pub(crate) fn bounds(&self) -> Aabb {
        moved(&self.shape.bounds(&self.axes), self.position)
    }

    #[inline]
    fn visit_parts(&self, region: &Aabb, mut visit: impl FnMut(u32, Posed<'a>)) {
        match self.shape.as_convex() {
            Some(convex) => visit(0, Posed { convex, axes: self.axes, position: self.position }),
            None => self.shape.visit_parts(&self.axes, self.position, &widened(region), visit),
        }
    }

    /// The lowest part of it that shares a point with another shape.
    pub(crate) fn overlap(&self, other: &Self) -> Option<u32> {
        let mut lowest = None;
        other.visit_parts(&self.bounds(), |_, probe| self.overlap_convex(&probe, &mut lowest));
        lowest
    }

    /// The lowest part of it that holds the origin.
    pub(super) fn holds_origin(&self) -> Option<u32> {
        let mut lowest = None;
        if self.shape.as_mesh().is_none() {
            self.overlap_convex(&ORIGIN, &mut lowest);
        }
        lowest
    }

    fn overlap_convex(&self, probe: &Posed, lowest: &mut Option<u32>) {
        self.visit_parts(&bounds_of_part(probe), |index, part| {
            if lowest.is_none_or(|lowest| index < lowest) && overlap(probe, &part) {
                *lowest = Some(index);
            }
        });
    }

    /// Its point nearest to another shape, within a finite `limit`.
    pub(crate) fn nearest_to(&self, other: &Self, limit: f32) -> Option<Nearest> {
        let mut best: Option<Nearest> = None;
        other.visit_parts(&self.bounds().grown(limit), |_, probe| {
            let limit = best.map_or(limit, |best| min(beyond(best.gap), limit));
            if let Some(found) = self.nearest_to_convex(&probe, limit) {
                keep_nearer(&mut best, found);
            }
        });
        best
    }

    /// Its point nearest to the origin, within a finite `limit`.
    pub(super) fn nearest_to_origin(&self, limit: f32) -> Option<Nearest> {
        self.nearest_to_convex(&ORIGIN, limit)
    }

    fn nearest_to_convex(&self, probe: &Posed, limit: f32) -> Option<Nearest> {
        let measure = |part: u32, posed: &Posed, limit: f32| {
            if pass_clear(probe, DVec3::ZERO, posed, limit) {
                return None;
            }
            let found = narrow::separation(probe, posed, limit)?;
            Some(Nearest { gap: found.distance, point: found.on_b, normal: -found.normal, part })
        };
        let Self { axes, position, .. } = *self;
        if let Some(convex) = self.shape.as_convex() {
            return measure(0, &Posed { convex, axes, position }, limit);
        }
        let (mut bound, mut best) = (limit, None::<Nearest>);
        if let Some((mesh, scale)) = self.shape.as_mesh()
            && !matches!(probe.convex, Convex::Triangle(_))
        {
            // The triangle nearest to the probe's centre is a good guess, and for a ball the answer.
            let (centre, least) = (self.to_mesh(probe.position, scale), scale.abs().min_element());
            let reach = beyond(limit + probe.convex.lever() + probe.convex.skin());
            let reach = (reach + ROUNDING * position.length()) / least;
            let triangle = mesh.closest_point(centre, reach)?.triangle;
            let convex = Convex::Triangle(mesh.triangle(triangle)?.map(|corner| corner * scale));
            let guess = measure(triangle, &Posed { convex, axes, position }, limit);
            if matches!(probe.convex, Convex::Sphere { .. }) && even(scale).is_some() {
                return guess;
            }
            bound = guess.map_or(limit, |guess| min(beyond(guess.gap), limit));
            best = guess;
        }
        // Whatever lies within `reach` is in the box, so the first find that does is the nearest.
        let around = bounds_of_part(probe);
        let mut reach = min(bound, 0.05 * self.shape.lever());
        loop {
            self.visit_parts(&around.grown(reach), |index, part| {
                let bound = best.map_or(bound, |best| min(beyond(best.gap), bound));
                if bounds_of_part(&part).intersects(&widened(&around.grown(bound)))
                    && let Some(found) = measure(index, &part, bound)
                {
                    keep_nearer(&mut best, found);
                }
            });
            if reach >= bound || best.is_some_and(|best| best.gap <= reach) {
                return best;
            }
            reach = min(max(4.0 * reach, TOLERANCE), best.map_or(bound, |best| best.gap));
        }
    }

    /// Where it stops another shape, and with which part. See [`advance`].
    pub(crate) fn stop(
        &self,
        other: &Self,
        direction: DVec3,
        limit: f32,
        target: f32,
    ) -> Option<(Impact, u32)> {
        let mut best: Option<(Impact, u32)> = None;
        // Only those parts of the other can meet it that it would meet by moving the opposite way.
        let back = Beam::new(self.bounds().grown(target + TOLERANCE), -direction.as_vec3());
        let [x, y, z] = [0, 1, 2].map(|axis| back.extent(axis, [0.0, limit]));
        let region = Aabb::new(Vec3::new(x[0], y[0], z[0]), Vec3::new(x[1], y[1], z[1]));
        other.visit_parts(&region, |_, probe| {
            let limit = best.map_or(limit, |(best, _)| min(beyond(best.time), limit));
            if let Some(found) = self.stop_convex(&probe, direction, limit, target) {
                keep_earlier(&mut best, found);
            }
        });
        best
    }

    fn stop_convex(
        &self,
        probe: &Posed,
        direction: DVec3,
        mut limit: f32,
        target: f32,
    ) -> Option<(Impact, u32)> {
        let Self { axes, position, .. } = *self;
        if let Some(convex) = self.shape.as_convex() {
            let impact =
                advance(probe, direction, limit, &Posed { convex, axes, position }, target);
            return impact.map(|impact| (impact, 0));
        }
        let beam =
            Beam::new(bounds_of_part(probe).grown(target + 2.0 * TOLERANCE), direction.as_vec3());
        let (bounds, mut best) = (widened(&self.bounds()), None);
        let [enter, leave] = beam.span(&bounds);
        if enter > min(leave, limit) {
            return None;
        }
        if let Some(swept) = self.sweep_round(probe, direction, [enter, leave], target) {
            return swept.filter(|(impact, _)| impact.time <= limit);
        }
        // A large triangle is in many strides' boxes, and need be tried only once.
        let mut tried = [u32::MAX; 64];
        beam.march(&bounds, limit, |region, _| {
            self.visit_parts(region, |index, part| {
                if std::mem::replace(&mut tried[index as usize % 64], index) != index
                    && beam.meets(&bounds_of_part(&part), limit)
                    && let Some(impact) = advance(probe, direction, limit, &part, target)
                {
                    limit = min(beyond(impact.time), limit);
                    keep_earlier(&mut best, (impact, index));
                }
            });
            limit
        });
        best
    }

    /// A mesh's own sweep over a span of the path, for the shapes that it has one for.
    fn sweep_round(
        &self,
        probe: &Posed,
        direction: DVec3,
        [enter, leave]: [f32; 2],
        target: f32,
    ) -> Option<Option<(Impact, u32)>> {
        let (mesh, scale) = self.shape.as_mesh()?;
        let (size, length) = (even(scale)?, leave - enter);
        let start = probe.position.as_dvec3() + direction * f64::from(enter);
        let centre = self.to_mesh(start.as_vec3(), scale);
        let motion = to_local(&self.axes, (direction * f64::from(length)).as_vec3()) / scale;
        let clearance = target + 0.5 * TOLERANCE;
        let hit = match probe.convex {
            Convex::Sphere { radius } => {
                mesh.sweep_sphere(Sphere::new(centre, (radius + clearance) / size), motion)
            }
            // Grown by a margin it would be no ellipsoid, and a mirror's axes are no rotation.
            Convex::Ellipsoid { radii } if target == 0.0 && scale.min_element() > 0.0 => {
                let rotation = Quat::from_mat3(&(self.axes.transpose() * probe.axes));
                let radii = (radii + clearance) / size;
                mesh.sweep_ellipsoid(Ellipsoid::new(centre, radii, rotation), motion)
            }
            _ => return None,
        };
        Some(hit.map(|hit| {
            let impact = Impact {
                time: enter + hit.time * length,
                gap: clearance - hit.depth * size,
                point: self.position + self.axes * (hit.point * scale),
                normal: self.axes * (hit.normal * scale.signum()),
            };
            (impact, hit.triangle)
        }))
    }

    fn to_mesh(self, point: Vec3, scale: Vec3) -> Vec3 {
        to_local(&self.axes, point - self.position) / scale
    }
}

#[inline]
pub(crate) fn moved(bounds: &Aabb, by: Vec3) -> Aabb {
    Aabb::new(bounds.min + by, bounds.max + by)
}

#[inline]
pub(super) fn bounds_of_part(part: &Posed) -> Aabb {
    moved(&widened(&part.convex.bounds(&part.axes)), part.position)
}

/// The size of a scale that keeps balls round.
fn even(scale: Vec3) -> Option<f32> {
    (scale.abs() == Vec3::splat(scale.x.abs())).then_some(scale.x.abs())
}

fn overlap(a: &Posed, b: &Posed) -> bool {
    if pass_clear(a, DVec3::ZERO, b, 0.0) {
        return false;
    }
    let skins = f64::from(a.convex.skin() + b.convex.skin());
    match closest(&Difference::new(a, b), skins) {
        Outcome::Beyond(_) => false,
        Outcome::Apart(found) => found.distance <= skins,
        Outcome::Overlap(_) => true,
    }
}

fn keep_nearer(best: &mut Option<Nearest>, found: Nearest) {
    if best.is_none_or(|best| (found.gap, found.part) < (best.gap, best.part)) {
        *best = Some(found);
    }
}

/// Of impacts at the start, the deepest comes first.
fn keep_earlier(best: &mut Option<(Impact, u32)>, found: (Impact, u32)) {
    let rank = |(impact, part): (Impact, u32)| {
        (impact.time, if impact.time == 0.0 { impact.gap } else { 0.0 }, part)
    };
    if best.is_none_or(|best| rank(found) < rank(best)) {
        *best = Some(found);
    }
}
