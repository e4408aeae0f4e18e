//! The forms that colliders take.
//!
//! Within the crate, a shape's geometry is in its *mass frame*: the origin is its centre of mass and
//! the axes are its principal axes. A body's `Rigid` holds the pose of that frame.

mod compound;
mod convex;
mod hull;
mod mass;
mod mesh;
mod outline;
mod parts;
mod primitives;
mod quickhull;
mod scale;

use std::ops::RangeInclusive;
use std::sync::Arc;

use windback_math::{Aabb, Mat3, Vec3};
use windback_spatial::TriangleMesh;

use self::compound::Compound;
pub use self::compound::Part;
pub(crate) use self::convex::Convex;
pub(crate) use self::hull::{Hull, SKETCH};
use self::mass::Mass;
pub(crate) use self::mesh::Mesh;
pub(crate) use self::outline::Outline;
use crate::numeric::Rotation;

const SIZES: RangeInclusive<f32> = 1e-4..=1e8;
/// Along each axis, from the origin of a shape.
const PLACES: RangeInclusive<f32> = -1e8..=1e8;

/// The form of a collider. A `Shape` that exists is valid, and its clones share their data.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape(Form);

#[derive(Clone, Debug, PartialEq)]
enum Form {
    Sphere { radius: f32 },
    Capsule { radius: f32, half_height: f32 },
    Box { half_size: Vec3 },
    Cylinder { radius: f32, half_height: f32 },
    Ellipsoid { radii: Vec3 },
    Plane { half_size: Vec3 },
    Hull(Arc<Hull>),
    Compound(Arc<Compound>),
    Mesh(Arc<Mesh>),
}

/// A shape by how it collides.
#[derive(Clone, Copy)]
pub(crate) enum Kind<'a> {
    Convex(Convex<'a>),
    Compound(&'a Compound),
    Mesh(&'a Mesh),
}

impl Shape {
    /// In cubic metres; 0 for a plane, a mesh or a height field. Where the parts of a compound
    /// overlap, each counts.
    pub fn volume(&self) -> f32 {
        match self.kind() {
            Kind::Convex(convex) if self.has_volume() => convex.volume(),
            Kind::Compound(compound) => compound.mass.volume,
            _ => 0.0,
        }
    }

    /// In the shape's own axes. It is the origin for all but hulls and compounds.
    pub fn center_of_mass(&self) -> Vec3 {
        self.mass_frame().map_or(Vec3::ZERO, |(centre, _)| centre)
    }

    /// The least box around it, in its own axes.
    pub fn local_bounds(&self) -> Aabb {
        let (centre, rotation) = self.mass_frame().unwrap_or((Vec3::ZERO, Rotation::IDENTITY));
        let axes = rotation.to_matrix();
        let Aabb { min, max } = match self.kind() {
            Kind::Convex(convex) => convex.tight_bounds(&axes),
            Kind::Compound(compound) => compound.tight_bounds(&axes),
            Kind::Mesh(mesh) => mesh.bounds,
        };
        Aabb::new(min + centre, max + centre)
    }
}

/// What the rest of the crate asks of a shape, in its mass frame.
impl Shape {
    #[inline]
    pub(crate) fn kind(&self) -> Kind<'_> {
        Kind::Convex(match self.0 {
            Form::Sphere { radius } => Convex::Sphere { radius },
            Form::Capsule { radius, half_height } => Convex::Capsule { radius, half_height },
            Form::Box { half_size } | Form::Plane { half_size } => Convex::Box { half_size },
            Form::Cylinder { radius, half_height } => Convex::Cylinder { radius, half_height },
            Form::Ellipsoid { radii } => Convex::Ellipsoid { radii },
            Form::Hull(ref hull) => Convex::Hull(hull),
            Form::Compound(ref compound) => return Kind::Compound(compound),
            Form::Mesh(ref mesh) => return Kind::Mesh(mesh),
        })
    }

    /// For all but compounds, meshes and height fields.
    #[inline]
    pub(crate) fn as_convex(&self) -> Option<Convex<'_>> {
        if let Kind::Convex(convex) = self.kind() { Some(convex) } else { None }
    }

    /// The triangles of a mesh or a height field, and the scale by which their corners are to be
    /// multiplied. It may be uneven or negative.
    pub(crate) fn as_mesh(&self) -> Option<(&TriangleMesh, Vec3)> {
        if let Form::Mesh(mesh) = &self.0 { Some((mesh.triangles(), mesh.scale)) } else { None }
    }

    /// The pose of the mass frame in the user's frame of the shape, unless they are the same.
    #[inline]
    pub(crate) fn mass_frame(&self) -> Option<(Vec3, Rotation)> {
        self.mass().and_then(|mass| mass.frame)
    }

    #[inline]
    fn mass(&self) -> Option<&Mass> {
        match &self.0 {
            Form::Hull(hull) => Some(&hull.mass),
            Form::Compound(compound) => Some(&compound.mass),
            _ => None,
        }
    }

    /// In kilograms, on a collider of this density.
    pub(crate) fn mass_at(&self, density: f32) -> f32 {
        density
            * if let Form::Compound(compound) = &self.0 { compound.weight } else { self.volume() }
    }

    /// Whether it can be dynamic.
    pub(crate) fn has_volume(&self) -> bool {
        !matches!(self.0, Form::Plane { .. } | Form::Mesh(_))
    }

    /// From the core to the surface. A compound's is 0, whatever its parts have.
    pub(crate) fn skin(&self) -> f32 {
        self.as_convex().map_or(0.0, Convex::skin)
    }

    /// From the centre to the farthest point of the core: the lever by which turning moves it.
    pub(crate) fn lever(&self) -> f32 {
        match self.kind() {
            Kind::Convex(convex) => convex.lever(),
            Kind::Compound(compound) => compound.lever,
            Kind::Mesh(mesh) => {
                let Aabb { min, max } = mesh.solid_bounds();
                min.abs().max(max.abs()).length()
            }
        }
    }

    /// A box in world axes around it, about its centre. It need not be the least.
    #[inline]
    pub(crate) fn bounds(&self, axes: &Mat3) -> Aabb {
        match self.kind() {
            Kind::Convex(convex) => convex.bounds(axes),
            Kind::Compound(compound) => turned(&compound.bounds(), axes),
            Kind::Mesh(mesh) => turned(&mesh.solid_bounds(), axes),
        }
    }

    /// The moments of inertia about its own axes, for a mass of 1 kg.
    pub(crate) fn unit_inertia(&self) -> Vec3 {
        match self.kind() {
            Kind::Convex(convex) => convex.unit_inertia(),
            Kind::Compound(compound) => compound.mass.unit_inertia,
            Kind::Mesh(_) => Vec3::ONE,
        }
    }
}

/// The least box around a finite box that has been turned about the origin.
#[inline]
pub(crate) fn turned(bounds: &Aabb, axes: &Mat3) -> Aabb {
    Aabb::from_center(*axes * bounds.center(), axes.abs() * bounds.half_size())
}
