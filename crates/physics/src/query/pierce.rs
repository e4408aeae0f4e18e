//! Where a ray meets one shape, in closed form.
//!
//! The work is in `f64` and in the shape's own axes, so that a ray from kilometres away is as true
//! as one from nearby.

use windback_math::{Aabb, DVec3, Mat3, Ray, Vec3};
use windback_spatial::TriangleMesh;

use super::placed::bounds_of_part;
use super::{Beam, beyond, widened};
use crate::Shape;
use crate::bodies::Rigid;
use crate::numeric::min;
use crate::shape::Convex;

/// Where a ray first meets a shape.
#[derive(Clone, Copy)]
pub(super) struct Piercing {
    pub(super) distance: f32,
    pub(super) normal: Vec3,
    pub(super) part: u32,
}

/// A ray in `f64`.
#[derive(Clone, Copy)]
pub(super) struct Line {
    pub(super) origin: DVec3,
    pub(super) direction: DVec3,
}

/// The part of a line that is in a convex solid, and the way out of the solid where it enters.
#[derive(Clone, Copy)]
struct Chord {
    enter: f64,
    leave: f64,
    normal: DVec3,
}

impl Line {
    /// The first point of a body within a finite `limit`.
    #[inline]
    pub(super) fn pierce(&self, shape: &Shape, rigid: &Rigid, limit: f32) -> Option<Piercing> {
        let origin = self.origin - rigid.position.as_dvec3() - rigid.position_low.as_dvec3();
        let line = Self { origin, ..*self };
        let found = match shape.as_convex() {
            Some(convex @ Convex::Sphere { .. }) => line.pierce_convex(convex),
            convex => {
                let axes = rigid.rotation.to_matrix();
                let line = line.in_axes(&axes);
                let found = match (convex, shape.as_mesh()) {
                    (Some(convex), _) => line.pierce_convex(convex),
                    (_, Some((mesh, scale))) => line.pierce_mesh(mesh, scale, shape.lever(), limit),
                    _ => line.pierce_parts(shape, limit),
                };
                found.map(|found| Piercing { normal: axes * found.normal, ..found })
            }
        };
        found.filter(|found| found.distance <= limit)
    }

    #[inline]
    pub(super) fn at(&self, distance: f64) -> DVec3 {
        self.origin + self.direction * distance
    }

    #[inline]
    fn in_axes(&self, axes: &Mat3) -> Self {
        let inverse = axes.as_dmat3().transpose();
        Self { origin: inverse * self.origin, direction: inverse * self.direction }
    }

    /// How far it can go and stay well clear of a ball about the origin.
    fn run_up(&self, radius: f32) -> f64 {
        let clear = -self.origin.dot(self.direction) - 1.01 * f64::from(radius);
        if clear > 0.0 { clear } else { 0.0 }
    }

    fn pierce_mesh(
        &self,
        mesh: &TriangleMesh,
        scale: Vec3,
        radius: f32,
        limit: f32,
    ) -> Option<Piercing> {
        let (run_up, scale) = (self.run_up(radius), scale.as_dvec3());
        let [origin, direction] =
            [self.at(run_up), self.direction].map(|it| (it / scale).as_vec3());
        let hit = mesh.cast_ray(Ray { origin, direction }, beyond(limit) - run_up as f32)?;
        let distance = (run_up + f64::from(hit.distance)) as f32;
        let normal = (hit.normal.as_dvec3() / scale).normalize().as_vec3();
        Some(Piercing { distance, normal, part: hit.triangle })
    }

    fn pierce_parts(&self, shape: &Shape, limit: f32) -> Option<Piercing> {
        let run_up = self.run_up(shape.lever());
        let (start, bounds) = (self.at(run_up).as_vec3(), widened(&shape.bounds(&Mat3::IDENTITY)));
        // A beam with some width covers the shape in a few strides.
        let width = Vec3::splat(bounds.size().max_element() / 32.0);
        let beam = Beam::new(Aabb::from_center(start, width), self.direction.as_vec3());
        let (mut best, mut limit) = (None::<Piercing>, beyond(limit) - run_up as f32);
        beam.march(&bounds, limit, |region, _| {
            shape.visit_parts(&Mat3::IDENTITY, Vec3::ZERO, region, |part, posed| {
                if !beam.meets(&bounds_of_part(&posed), limit) {
                    return;
                }
                let line = Self { origin: self.origin - posed.position.as_dvec3(), ..*self };
                if let Some(found) = line.in_axes(&posed.axes).pierce_convex(posed.convex)
                    && best.is_none_or(|best| (found.distance, part) < (best.distance, best.part))
                {
                    limit = min(limit, beyond(found.distance) - run_up as f32);
                    best = Some(Piercing { normal: posed.axes * found.normal, part, ..found });
                }
            });
            limit
        });
        best
    }

    #[inline]
    fn pierce_convex(&self, convex: Convex) -> Option<Piercing> {
        let chord = match convex {
            Convex::Sphere { radius } => self.through_ball(radius.into())?,
            Convex::Box { half_size } => {
                let slab = |axis: usize| self.through_slab(axis, half_size[axis].into());
                slab(0)?.within(slab(1)?)?.within(slab(2)?)?
            }
            Convex::Capsule { radius, half_height } => {
                self.through_capsule(radius.into(), half_height.into())?
            }
            Convex::Cylinder { radius, half_height } => self
                .through_tube(radius.into())?
                .within(self.through_slab(1, half_height.into())?)?,
            Convex::Ellipsoid { radii } => {
                let radii = radii.as_dvec3();
                let line = Self { origin: self.origin / radii, direction: self.direction / radii };
                let chord = line.through_ball(1.0)?;
                Chord { normal: chord.normal / radii, ..chord }
            }
            Convex::Hull(hull) => hull.faces().iter().try_fold(Chord::ALL, |chord, face| {
                chord.within(self.behind_plane(face.normal.as_dvec3(), face.distance.into())?)
            })?,
            // Rays meet triangles through their mesh.
            Convex::Triangle(_) => return None,
        };
        let (distance, normal) =
            if chord.enter >= 0.0 { (chord.enter, chord.normal) } else { (0.0, -self.direction) };
        let (distance, normal) = ((distance as f32).abs(), normal.as_vec3().normalize_or(Vec3::Y));
        (chord.leave > 0.0).then_some(Piercing { distance, normal, part: 0 })
    }

    #[inline]
    fn through_ball(&self, radius: f64) -> Option<Chord> {
        let squared = self.direction.length_squared();
        if squared < 1e-60 {
            return (self.origin.length_squared() <= radius * radius).then_some(Chord::ALL);
        }
        // From the nearest point, not by the quadratic's formula, which cancels far from the ball.
        let middle = -self.origin.dot(self.direction) / squared;
        let room = radius * radius - self.at(middle).length_squared();
        (room >= 0.0).then(|| {
            let half = (room / squared).sqrt();
            Chord { enter: middle - half, leave: middle + half, normal: self.at(middle - half) }
        })
    }

    /// An endless one along Y.
    #[inline]
    fn through_tube(&self, radius: f64) -> Option<Chord> {
        let [origin, direction] = [self.origin, self.direction].map(|it| it.with_y(0.0));
        Self { origin, direction }.through_ball(radius)
    }

    #[inline]
    fn through_capsule(&self, radius: f64, half_height: f64) -> Option<Chord> {
        let tube = self.through_tube(radius)?;
        let cap = |height: f64| {
            Self { origin: self.origin - DVec3::Y * height, ..*self }.through_ball(radius)
        };
        let side = self.through_slab(1, half_height).and_then(|slab| tube.within(slab));
        [cap(half_height), cap(-half_height), side].into_iter().flatten().reduce(|a, b| Chord {
            leave: if a.leave > b.leave { a.leave } else { b.leave },
            ..if b.enter < a.enter { b } else { a }
        })
    }

    #[inline]
    fn through_slab(&self, axis: usize, half: f64) -> Option<Chord> {
        let (start, pace) = (self.origin[axis], self.direction[axis]);
        if pace == 0.0 {
            return (start.abs() <= half).then_some(Chord::ALL);
        }
        let (far, normal) = (half.copysign(pace), DVec3::AXES[axis] * -pace.signum());
        Some(Chord { enter: (-far - start) / pace, leave: (far - start) / pace, normal })
    }

    #[inline]
    fn behind_plane(&self, normal: DVec3, distance: f64) -> Option<Chord> {
        let (height, pace) = (self.origin.dot(normal) - distance, self.direction.dot(normal));
        if pace == 0.0 {
            return (height <= 0.0).then_some(Chord::ALL);
        }
        let crossing = -height / pace;
        Some(match pace < 0.0 {
            true => Chord { enter: crossing, normal, ..Chord::ALL },
            false => Chord { leave: crossing, ..Chord::ALL },
        })
    }
}

impl Chord {
    const ALL: Self = Self { enter: f64::NEG_INFINITY, leave: f64::INFINITY, normal: DVec3::ZERO };

    #[inline]
    fn within(self, other: Self) -> Option<Self> {
        let leave = if self.leave < other.leave { self.leave } else { other.leave };
        let later = if other.enter > self.enter { other } else { self };
        (later.enter <= leave).then_some(Self { leave, ..later })
    }
}
