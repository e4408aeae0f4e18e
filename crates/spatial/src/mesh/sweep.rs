//! Balls and ellipsoids that move in a line. An ellipsoid is a ball in a space scaled to suit it.

use windback_math::glam::DMat3;
use windback_math::{DQuat, DVec3, Quat, Ray, Sphere, Vec3};

use super::TriangleMesh;
use super::triangle::Triangle;
use crate::lanes::Beam;

/// Motion within this angle of a surface, in radians, is along it. That covers the rounding left
/// by projecting an `f32` motion onto a contact's plane.
const GRAZING: f64 = 1e-6;

/// A ball stretched along three axes, then turned.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ellipsoid {
    /// The middle.
    pub center: Vec3,
    /// The distance from the middle to the surface along each of its own axes; all above zero.
    pub radii: Vec3,
    /// From its own axes to the mesh's.
    pub rotation: Quat,
}

impl Ellipsoid {
    /// From the middle, the three radii and the rotation.
    pub const fn new(center: Vec3, radii: Vec3, rotation: Quat) -> Self {
        Self { center, radii, rotation }
    }
}

/// Where a moving shape is stopped by a [`TriangleMesh`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SweepHit {
    /// The share of the motion that is free, from 0 to 1.
    pub time: f32,
    /// The point of contact, on the triangle.
    pub point: Vec3,
    /// The contact's unit normal, from the mesh toward the shape.
    pub normal: Vec3,
    /// For a start in overlap, a distance along `normal` that frees the shape from this triangle.
    /// Otherwise zero.
    pub depth: f32,
    /// The triangle's index.
    pub triangle: u32,
}

impl TriangleMesh {
    /// The first contact of a ball whose centre moves by `motion`, with either side of the mesh.
    ///
    /// A triangle that the ball touches at the start stops it only if the motion leads deeper or
    /// through, so it is free to leave. Of those that stop it the deepest is given, at time zero,
    /// with its [`depth`](SweepHit::depth). With no motion at all, every such triangle counts.
    ///
    /// A ball of no radius is a ray.
    pub fn sweep_sphere(&self, sphere: Sphere, motion: Vec3) -> Option<SweepHit> {
        let Sphere { center, radius } = sphere;
        if radius == 0.0 {
            let ray = Ray { origin: center, direction: motion };
            return self.cast_ray(ray, 1.0).map(|hit| SweepHit {
                time: hit.distance,
                point: ray.at(hit.distance),
                normal: hit.normal,
                depth: 0.0,
                triangle: hit.triangle,
            });
        }
        let beam = Beam::new(center, Vec3::splat(radius), motion)?;
        let ball = Ball { radius: f64::from(radius), motion: motion.as_dvec3() };
        self.sweep(&beam, center, &ball, |offset| offset, |offset| offset, |normal| normal)
    }

    /// Like [`sweep_sphere`](Self::sweep_sphere), for an ellipsoid, which does not turn as it goes.
    ///
    /// Overlaps are compared in the space where it is a ball, so a `depth` frees the ellipsoid but
    /// may not be the shortest way out.
    pub fn sweep_ellipsoid(&self, ellipsoid: Ellipsoid, motion: Vec3) -> Option<SweepHit> {
        let Ellipsoid { center, radii, rotation } = ellipsoid;
        let rotation = DQuat::from_array(rotation.to_array().map(f64::from));
        let length = rotation.length();
        if !(radii.cmpgt(Vec3::ZERO).all() && length > 0.0 && length.is_finite()) {
            return None;
        }
        let (turn, radii) = (DMat3::from_quat(rotation / length), radii.as_dvec3());
        let from_ball = turn * DMat3::from_diagonal(radii);
        let normal_from_ball = turn * DMat3::from_diagonal(1.0 / radii);
        let to_ball = normal_from_ball.transpose();

        let half_size = DVec3::from([0, 1, 2].map(|axis| from_ball.row(axis).length()));
        self.sweep(
            &Beam::new(center, half_size.as_vec3(), motion)?,
            center,
            &Ball { radius: 1.0, motion: to_ball * motion.as_dvec3() },
            |offset| to_ball * offset,
            |offset| from_ball * offset,
            |normal| normal_from_ball * normal,
        )
    }

    #[inline]
    fn sweep(
        &self,
        beam: &Beam,
        center: Vec3,
        ball: &Ball,
        to_ball: impl Fn(DVec3) -> DVec3,
        from_ball: impl Fn(DVec3) -> DVec3,
        normal_from_ball: impl Fn(DVec3) -> DVec3,
    ) -> Option<SweepHit> {
        let center = center.as_dvec3();
        let (cost, triangle, contact) = self.data.tree.least(
            1.0,
            |boxes, limit| boxes.along_beam(beam, limit),
            |corners, limit| {
                let Triangle([a, b, c]) = Triangle::around(corners, center);
                ball.meet(&Triangle([to_ball(a), to_ball(b), to_ball(c)]), limit)
            },
        )?;
        let normal = normal_from_ball(contact.normal);
        let shrink = 1.0 / normal.length();
        Some(SweepHit {
            time: if cost > 0.0 { cost as f32 } else { 0.0 },
            point: (center + from_ball(contact.point)).as_vec3(),
            normal: (normal * shrink).as_vec3(),
            depth: if cost < 0.0 { (-cost * shrink) as f32 } else { 0.0 },
            triangle,
        })
    }
}

/// A ball that starts at the origin.
struct Ball {
    radius: f64,
    motion: DVec3,
}

struct Contact {
    point: DVec3,
    /// Of length one.
    normal: DVec3,
}

impl Ball {
    /// The contact that stops the ball, and its cost: the time, or minus the depth of an overlap.
    /// A contact later than `limit` may be left out.
    #[inline]
    fn meet(&self, triangle: &Triangle, limit: f64) -> Option<(f64, Contact)> {
        let front = triangle.normal();
        let mut on_face = None;
        let mut clear_of_plane = false;
        if let Some(front) = front {
            let height = -triangle.0[0].dot(front);
            let normal = front * 1f64.copysign(height);
            let (gap, closing) = (height.abs() - self.radius, -self.motion.dot(normal));
            clear_of_plane = gap > 0.0;
            if closing > 0.0 {
                let time = if clear_of_plane { gap / closing } else { 0.0 };
                if time > limit {
                    return None;
                }
                let point = self.motion * time - normal * self.radius;
                on_face =
                    triangle.covers(point, front).then_some((time, Contact { point, normal }));
            } else if clear_of_plane {
                return None;
            }
        }
        if !clear_of_plane && let Some((depth, contact)) = self.overlap(triangle, front) {
            let counts = self.motion == DVec3::ZERO || self.presses(&contact);
            return counts.then_some((-depth, contact));
        }
        on_face.or_else(|| self.meet_rim(triangle, limit)).filter(|(_, it)| self.presses(it))
    }

    #[inline]
    fn presses(&self, contact: &Contact) -> bool {
        let closing = -self.motion.dot(contact.normal);
        closing > 0.0 && closing * closing > GRAZING * GRAZING * self.motion.length_squared()
    }

    #[inline]
    fn overlap(&self, triangle: &Triangle, front: Option<DVec3>) -> Option<(f64, Contact)> {
        let point = triangle.closest(front);
        let squared = point.length_squared();
        if squared > self.radius * self.radius {
            return None;
        }
        let distance = squared.sqrt();
        // A centre on the triangle is on neither side: it goes back to the one it is leaving.
        let normal = match front {
            _ if distance > 1e-9 * self.radius => -point / distance,
            Some(front) if self.motion.dot(front) > 0.0 => -front,
            Some(front) => front,
            None => {
                let [a, b, c] = triangle.0;
                let line = (b - a).try_normalize().or((c - a).try_normalize());
                line.map_or(DVec3::Y, |line| line.any_orthonormal_vector())
            }
        };
        Some((self.radius - distance, Contact { point, normal }))
    }

    /// The first contact with an edge or a corner, for a ball that starts clear of the triangle.
    #[inline]
    fn meet_rim(&self, triangle: &Triangle, limit: f64) -> Option<(f64, Contact)> {
        let (motion, radius_squared) = (self.motion, self.radius * self.radius);
        // The lesser root of a t² - 2 b t + c, in the form that does not cancel.
        let root = |b: f64, c: f64, discriminant: f64| {
            if c > 0.0 { c / (b + discriminant.sqrt()) } else { 0.0 }
        };
        let (mut first, mut touched) = (limit, None);
        for (start, edge) in triangle.edges() {
            let (across, length) = (edge.cross(motion), edge.length_squared());
            let miss = start.dot(across);
            let room = radius_squared * across.length_squared() - miss * miss;
            // What misses an edge's whole line misses its corners too.
            if room < 0.0 {
                continue;
            }
            let offset = edge.cross(start);
            let closing = across.dot(offset);
            if closing > 0.0 {
                let gap = offset.length_squared() - radius_squared * length;
                let time = root(closing, gap, room * length);
                if time > first {
                    continue;
                }
                let along = (motion * time - start).dot(edge);
                if (0.0..=length).contains(&along) {
                    (first, touched) = (time, Some(start + edge * (along / length)));
                    continue;
                }
            }
            let room =
                radius_squared * motion.length_squared() - motion.cross(start).length_squared();
            let closing = motion.dot(start);
            if room >= 0.0 && closing > 0.0 {
                let time = root(closing, start.length_squared() - radius_squared, room);
                if time <= first {
                    (first, touched) = (time, Some(start));
                }
            }
        }
        let point = touched?;
        Some((first, Contact { point, normal: (motion * first - point).try_normalize()? }))
    }
}
