use std::f32::consts::PI;

use windback_math::{Aabb, Mat3, Vec2, Vec3};

use super::{Hull, turned};
use crate::numeric::{max, min, to_local};

/// What the narrow phase collides: a core, and for round shapes a radius all about it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Convex<'a> {
    Sphere {
        radius: f32,
    },
    Capsule {
        radius: f32,
        half_height: f32,
    },
    Box {
        half_size: Vec3,
    },
    Cylinder {
        radius: f32,
        half_height: f32,
    },
    Ellipsoid {
        radii: Vec3,
    },
    Hull(&'a Hull),
    /// Its corners are in its mesh's frame, so may be far from the origin. It may have no area.
    Triangle([Vec3; 3]),
}

impl Convex<'_> {
    /// From the core to the surface.
    #[inline]
    pub(crate) fn skin(self) -> f32 {
        match self {
            Self::Sphere { radius } | Self::Capsule { radius, .. } => radius,
            Self::Box { .. } | Self::Hull(_) | Self::Triangle(_) => 0.0,
            // With a rounded rim, a resting cylinder's core stays apart, and needs no EPA.
            Self::Cylinder { radius, half_height } => min(0.01, 0.1 * min(radius, half_height)),
            // Its core is an ellipsoid with each radius less by this.
            Self::Ellipsoid { radii } => min(0.01, 0.05 * radii.min_element()),
        }
    }

    /// From the centre to the farthest point of the core: the lever by which turning moves it.
    pub(crate) fn lever(self) -> f32 {
        match self {
            Self::Sphere { .. } => 0.0,
            Self::Capsule { half_height, .. } => half_height,
            Self::Box { half_size } => half_size.length(),
            Self::Cylinder { radius, half_height } => {
                (Vec2::new(radius, half_height) - self.skin()).length()
            }
            Self::Ellipsoid { radii } => radii.max_element() - self.skin(),
            Self::Hull(hull) => hull.lever,
            Self::Triangle(corners) => corners.map(Vec3::length).into_iter().fold(0.0, max),
        }
    }

    /// From the centre to the farthest point of the surface.
    #[inline]
    pub(crate) fn size(self) -> f32 {
        self.lever() + self.skin()
    }

    /// A box in world axes around it, about its origin: the least, but for a hull of many vertices.
    #[inline]
    pub(crate) fn bounds(self, axes: &Mat3) -> Aabb {
        match self {
            Self::Hull(hull) if hull.vertices().len() > 16 => {
                let Aabb { min, max } = turned(&hull.bounds, axes);
                Aabb::new(min.max(Vec3::splat(-hull.lever)), max.min(Vec3::splat(hull.lever)))
            }
            _ => self.tight_bounds(axes),
        }
    }

    /// The least box in world axes around it, about its origin.
    #[inline]
    pub(crate) fn tight_bounds(self, axes: &Mat3) -> Aabb {
        let around = |points: &[Vec3]| Aabb::from_points(points.iter().map(|&at| *axes * at));
        let half_size = match self {
            Self::Sphere { radius } => Vec3::splat(radius),
            Self::Capsule { radius, half_height } => axes.y_axis.abs() * half_height + radius,
            Self::Box { half_size } => axes.abs() * half_size,
            Self::Cylinder { radius, half_height } => {
                let rim = axes.x_axis * axes.x_axis + axes.z_axis * axes.z_axis;
                axes.y_axis.abs() * half_height + rim.map(f32::sqrt) * radius
            }
            Self::Ellipsoid { radii } => {
                Vec3::from(Vec3::AXES.map(|way| (to_local(axes, way) * radii).length()))
            }
            Self::Hull(hull) => return around(hull.vertices()),
            Self::Triangle(corners) => return around(&corners),
        };
        Aabb::new(-half_size, half_size)
    }

    pub(crate) fn volume(self) -> f32 {
        match self {
            Self::Sphere { radius } => 4.0 / 3.0 * PI * radius * radius * radius,
            Self::Capsule { radius, half_height } => {
                PI * radius * radius * (2.0 * half_height + 4.0 / 3.0 * radius)
            }
            Self::Box { half_size } => 8.0 * half_size.element_product(),
            Self::Cylinder { radius, half_height } => 2.0 * PI * radius * radius * half_height,
            Self::Ellipsoid { radii } => 4.0 / 3.0 * PI * radii.element_product(),
            Self::Hull(hull) => hull.mass.volume,
            Self::Triangle(_) => 0.0,
        }
    }

    /// The moments of inertia about its own axes, for a mass of 1 kg.
    pub(crate) fn unit_inertia(self) -> Vec3 {
        let along_y = |along: f32, across: f32| Vec3::new(across, along, across);
        match self {
            Self::Sphere { radius } => Vec3::splat(0.4 * radius * radius),
            Self::Box { half_size } => {
                let Vec3 { x, y, z } = half_size * half_size / 3.0;
                Vec3::new(y + z, z + x, x + y)
            }
            Self::Cylinder { radius: r, half_height: h } => {
                along_y(r * r / 2.0, r * r / 4.0 + h * h / 3.0)
            }
            Self::Capsule { radius: r, half_height: h } => {
                let tube_share = h / (h + 2.0 / 3.0 * r);
                let tube = Self::Cylinder { radius: r, half_height: h }.unit_inertia();
                let caps = along_y(0.4 * r * r, 0.4 * r * r + h * h + 0.75 * h * r);
                tube * tube_share + caps * (1.0 - tube_share)
            }
            Self::Ellipsoid { radii } => Self::Box { half_size: radii }.unit_inertia() * 0.6,
            Self::Hull(hull) => hull.mass.unit_inertia,
            Self::Triangle(_) => Vec3::ONE,
        }
    }
}
