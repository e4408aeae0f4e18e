//! One shape at a pose, and the exact answers about it.

use std::fmt;
use std::sync::{Arc, LazyLock};

use windback_math::{Aabb, Affine3A, DVec3, Primitive, Ray, Vec3};

use super::convex::{Convex, even_scale};
use super::gjk::{Gap, cast, gap};
use crate::TriangleMesh;

/// A cast along a mesh is cut into at most this many stretches, each of which tests only the
/// triangles near it.
const MOST_STRETCHES: f32 = 256.0;

type Build = Box<dyn FnOnce() -> Option<TriangleMesh> + Send>;

/// A [`TriangleMesh`] that is built when a query first reaches its box.
pub struct LazyMesh {
    bounds: Aabb,
    mesh: LazyLock<Option<TriangleMesh>, Build>,
}

impl LazyMesh {
    /// `bounds` must hold the mesh. If `build` gives none, queries find nothing there.
    pub fn new(
        bounds: Aabb,
        build: impl FnOnce() -> Option<TriangleMesh> + Send + 'static,
    ) -> Self {
        Self { bounds, mesh: LazyLock::new(Box::new(build)) }
    }
}

impl From<TriangleMesh> for LazyMesh {
    fn from(mesh: TriangleMesh) -> Self {
        Self::new(mesh.bounds(), || Some(mesh))
    }
}

impl fmt::Debug for LazyMesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LazyMesh").field("bounds", &self.bounds).finish_non_exhaustive()
    }
}

/// A copy is equal to nothing but itself.
impl PartialEq for LazyMesh {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

#[derive(Clone, Debug, PartialEq)]
enum Form {
    Primitive(Primitive),
    Mesh(Arc<LazyMesh>),
}

/// A simple shape, which is filled, or a mesh, which is hollow, at a pose that may stretch or shear it.
#[derive(Clone, Debug, PartialEq)]
pub struct Solid {
    form: Form,
    pub(super) pose: Affine3A,
}

impl<C: Into<Convex>> From<C> for Solid {
    fn from(convex: C) -> Self {
        let Convex { primitive, pose } = convex.into();
        Self { form: Form::Primitive(primitive), pose }
    }
}

impl Solid {
    /// A mesh at a pose. One that the pose flattens is never found.
    pub fn mesh(mesh: Arc<LazyMesh>, pose: Affine3A) -> Self {
        Self { form: Form::Mesh(mesh), pose }
    }

    /// From its own space to the world's.
    pub fn pose(&self) -> Affine3A {
        self.pose
    }

    /// The box around it in its own space, which is empty if a size is negative.
    #[inline]
    pub fn own_bounds(&self) -> Aabb {
        match &self.form {
            Form::Primitive(Primitive::Capsule { half_height: ..0.0, .. }) => Aabb::EMPTY,
            Form::Primitive(primitive) => primitive.bounds(),
            Form::Mesh(mesh) => mesh.bounds,
        }
    }

    /// A box around it in the world.
    #[inline]
    pub fn bounds(&self) -> Aabb {
        self.own_bounds().transformed(&self.pose)
    }

    /// The nearest point, if it is within `reach`; it may also give one beyond.
    pub(super) fn closest(&self, point: Vec3, reach: f32) -> Option<Gap> {
        let probe = Convex::from(point).support();
        let mesh = match self.parts()? {
            Parts::Convex(convex) => return Some(gap(&probe, DVec3::ZERO, &convex.support(), 0.0)),
            Parts::Mesh(mesh) => mesh,
        };
        let to_triangle = |triangle: [DVec3; 3]| gap(&probe, DVec3::ZERO, &triangle, 0.0);
        let scale = even_scale(&self.pose);
        let own_reach = scale.map_or(f32::INFINITY, |scale| reach / scale * 1.001 + 1e-3);
        let near = mesh.triangles.closest_point(mesh.own_point(point), own_reach)?;
        let near = to_triangle(mesh.placed(mesh.triangles.triangle(near.triangle)?));
        if scale.is_some() {
            return Some(near);
        }
        // What is nearest in the mesh's own space is only a bound once that is stretched.
        let around = Aabb::from_center(point, Vec3::splat(near.distance as f32));
        Some(mesh.near(around).map(to_triangle).fold(near, nearer))
    }

    pub(super) fn overlaps(&self, shape: &Convex) -> bool {
        let probe = shape.support();
        match self.parts() {
            Some(Parts::Convex(it)) => gap(&probe, DVec3::ZERO, &it.support(), 1e9).distance == 0.0,
            Some(Parts::Mesh(mesh)) => mesh
                .near(shape.bounds())
                .any(|triangle| gap(&probe, DVec3::ZERO, &triangle, 1e9).distance == 0.0),
            None => false,
        }
    }

    pub(super) fn cast_ray(&self, ray: Ray, reach: f32) -> Option<Gap> {
        let Form::Mesh(_) = self.form else {
            return self.cast(&ray.origin.into(), ray.direction, reach);
        };
        let Parts::Mesh(mesh) = self.parts()? else { return None };
        let direction = mesh.inverse.transform_vector3(ray.direction);
        let hit = mesh
            .triangles
            .cast_ray(Ray { origin: mesh.own_point(ray.origin), direction }, reach)?;
        let normal = (mesh.inverse.matrix3.transpose() * hit.normal).as_dvec3().try_normalize();
        Some(Gap { distance: hit.distance.into(), point: ray.at(hit.distance).as_dvec3(), normal })
    }

    pub(super) fn cast(&self, shape: &Convex, direction: Vec3, reach: f32) -> Option<Gap> {
        // The margin keeps a hit whose distance rounds to the reach.
        let (probe, limit) = (shape.support(), f64::from(reach.next_up()));
        let mesh = match self.parts()? {
            Parts::Convex(it) => return cast(&probe, direction.as_dvec3(), limit, &it.support()),
            Parts::Mesh(mesh) => mesh,
        };
        let (start, bounds) = (shape.bounds(), self.bounds());
        let grown = Aabb::from_center(bounds.center(), bounds.half_size() + start.half_size());
        let enter = Ray { origin: start.center(), direction }.hit_aabb(&grown)?;
        let (span, pace) = (grown.size().length(), direction.length());
        let stretches = (span / start.size().length()).clamp(1.0, MOST_STRETCHES) as u32;
        let step = if pace > 0.0 { span / pace / stretches as f32 } else { 0.0 };

        let mut best: Option<Gap> = None;
        for stretch in 0..=stretches {
            let [from, to] = [stretch, stretch + 1].map(|index| enter + step * index as f32);
            let limit = best.map_or(limit, |best| best.distance);
            if f64::from(from) > limit && stretch > 0 {
                break;
            }
            let moved = |by: f32| Aabb::new(start.min + direction * by, start.max + direction * by);
            for triangle in mesh.near(moved(from).union(&moved(to))) {
                let hit = cast(&probe, direction.as_dvec3(), limit, &triangle);
                best = best.into_iter().chain(hit).reduce(nearer);
            }
        }
        best
    }

    fn parts(&self) -> Option<Parts<'_>> {
        match &self.form {
            Form::Primitive(primitive) => Some(Parts::Convex(Convex::new(*primitive, self.pose))),
            Form::Mesh(mesh) => {
                let linear = self.pose.matrix3;
                let inverse = (linear.determinant() != 0.0).then(|| linear.inverse());
                let inverse = inverse.filter(|inverse| inverse.is_finite())?;
                Some(Parts::Mesh(PlacedMesh {
                    triangles: mesh.mesh.as_ref()?,
                    pose: self.pose,
                    inverse: Affine3A::from_mat3(inverse.into()),
                }))
            }
        }
    }
}

fn nearer(a: Gap, b: Gap) -> Gap {
    if b.distance < a.distance { b } else { a }
}

enum Parts<'a> {
    Convex(Convex),
    Mesh(PlacedMesh<'a>),
}

struct PlacedMesh<'a> {
    triangles: &'a TriangleMesh,
    pose: Affine3A,
    /// Without the translation, which is taken off first so that a distant mesh stays precise.
    inverse: Affine3A,
}

impl PlacedMesh<'_> {
    fn own_point(&self, point: Vec3) -> Vec3 {
        self.inverse.transform_vector3(point - Vec3::from(self.pose.translation))
    }

    fn placed(&self, corners: [Vec3; 3]) -> [DVec3; 3] {
        let origin = Vec3::from(self.pose.translation).as_dvec3();
        corners.map(|corner| origin + self.pose.transform_vector3(corner).as_dvec3())
    }

    /// The triangles that a box of the world touches, and some more.
    fn near(&self, region: Aabb) -> impl Iterator<Item = [DVec3; 3]> {
        let half_size = region.half_size() * 1.001 + region.center().abs() * 1e-6;
        let own = Aabb::from_center(
            self.own_point(region.center()),
            self.inverse.matrix3.abs() * half_size,
        );
        self.triangles.in_box(own).map(|(_, corners)| self.placed(corners))
    }
}
