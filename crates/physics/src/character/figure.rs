//! A character's shape, in a space where it is a segment with a radius.

use windback_math::DVec3;
use windback_math::glam::DMat3;

use crate::numeric::Rotation;
use crate::shape::Convex;
use crate::{Error, Shape};

/// All points within `radius` of the segment from `-half` to `half`, in a figure's round space.
#[derive(Clone, Copy)]
pub(super) struct Probe {
    pub(super) half: DVec3,
    pub(super) radius: f64,
}

impl Probe {
    pub(super) fn ball(radius: f64) -> Self {
        Self { half: DVec3::ZERO, radius }
    }

    /// How far it reaches along a unit direction.
    #[inline]
    pub(super) fn reach(&self, direction: DVec3) -> f64 {
        self.radius + self.half.dot(direction).abs()
    }
}

/// The linear maps between the world's axes and the space in which an ellipsoid is a ball. That
/// space only stretches, so no length in it is less than in the world.
#[derive(Clone, Copy)]
pub(super) struct Stretch {
    /// Symmetric, so it also takes normals back to the world.
    pub(super) to_round: DMat3,
    pub(super) to_world: DMat3,
}

/// A character's shape with its skin on.
#[derive(Clone, Copy)]
pub(super) struct Figure {
    pub(super) probe: Probe,
    pub(super) stretch: Option<Stretch>,
    /// Half its size along the world's axes.
    pub(super) half_bounds: DVec3,
    /// Its least radius across `up`.
    pub(super) girth: f64,
    /// From its centre to its foot.
    pub(super) half_height: f64,
}

impl Figure {
    pub(super) fn new(shape: Option<&Shape>, rotation: Rotation, skin: f32) -> Result<Self, Error> {
        let (axes, skin) = (rotation.to_matrix().as_dmat3(), f64::from(skin));
        let capsule = |radius: f32, half_height: f32| {
            let (girth, half_height) = (f64::from(radius) + skin, f64::from(half_height));
            let half = axes.y_axis * half_height;
            Self {
                probe: Probe { half, radius: girth },
                stretch: None,
                half_bounds: half.abs() + girth,
                girth,
                half_height: half_height + girth,
            }
        };
        match shape.and_then(Shape::as_convex) {
            Some(Convex::Sphere { radius }) => Ok(capsule(radius, 0.0)),
            Some(Convex::Capsule { radius, half_height }) => Ok(capsule(radius, half_height)),
            Some(Convex::Ellipsoid { radii }) => Ok(Self::ellipsoid(radii.as_dvec3() + skin, axes)),
            _ => Err(Error::UnsupportedShape("a character is a capsule, an ellipsoid or a sphere")),
        }
    }

    fn ellipsoid(radii: DVec3, axes: DMat3) -> Self {
        let radius = radii.max_element();
        let to_world = axes * DMat3::from_diagonal(radii / radius) * axes.transpose();
        let [x, y, z] = [to_world.x_axis, to_world.y_axis, to_world.z_axis].map(DVec3::length);
        Self {
            probe: Probe::ball(radius),
            stretch: Some(Stretch { to_round: to_world.inverse(), to_world }),
            half_bounds: DVec3::new(x, y, z) * radius,
            girth: radii.x.min(radii.z),
            half_height: radii.y,
        }
    }

    #[inline]
    pub(super) fn round(&self, vector: DVec3) -> DVec3 {
        self.stretch.as_ref().map_or(vector, |stretch| stretch.to_round * vector)
    }
}
