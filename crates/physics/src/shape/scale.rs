//! Stretching and mirroring.

use std::f32::consts::TAU;

use windback_math::{Mat3, Vec2, Vec3, scalar};

use super::{Form, Part, Shape, mass};
use crate::error::{Error, FINITE, check_each};

/// Two scales that differ by less than this share are the same, and so are right angles.
const EVEN: f32 = 1e-3;

impl Shape {
    /// This shape, stretched about its origin along its own axes. A negative scale mirrors it.
    ///
    /// A sphere becomes an ellipsoid. A capsule or a cylinder whose circles turn oval becomes a hull
    /// of 32 sides, as does a compound's part that is skewed. A mesh or a height field shares its
    /// triangles with this one.
    ///
    /// # Errors
    /// If a size leaves its range, as with a scale of 0.
    pub fn scaled(&self, scale: Vec3) -> Result<Self, Error> {
        check_each("scale", scale, FINITE)?;
        if scale == Vec3::ONE {
            return Ok(self.clone());
        }
        self.0.scaled(scale)
    }
}

impl Form {
    /// The numbers of a primitive form need not be in range until they have been scaled.
    pub(super) fn scaled(&self, scale: Vec3) -> Result<Shape, Error> {
        let size = scale.abs();
        let even = |other: f32| (size.x - other).abs() <= EVEN * size.x;
        let is_even = even(size.y) && even(size.z);
        match *self {
            Self::Sphere { radius } if is_even => Shape::sphere(radius * size.x),
            Self::Sphere { radius } => Shape::ellipsoid(size * radius),
            Self::Ellipsoid { radii } => Shape::ellipsoid(size * radii),
            Self::Box { half_size } => Shape::cuboid(2.0 * half_size * size),
            Self::Plane { half_size } => {
                Shape::plane(2.0 * Vec2::new(half_size.x * size.x, half_size.z * size.z))
            }
            Self::Capsule { radius, half_height } => {
                let thinnest = size.min_element();
                let round = |scale: f32| Shape::capsule(radius * scale, half_height * scale);
                if is_even {
                    return round(size.x);
                }
                round(thinnest).and_then(|_| self.skewed(Mat3::from_diagonal(size)))
            }
            Self::Cylinder { radius, half_height } => {
                let round = |scale: f32| Shape::cylinder(radius * scale, half_height * size.y);
                if even(size.z) {
                    return round(size.x);
                }
                round(size.x)
                    .and(round(size.z))
                    .and_then(|_| self.skewed(Mat3::from_diagonal(size)))
            }
            Self::Hull(_) => self.skewed(Mat3::from_diagonal(scale)),
            Self::Compound(ref compound) => {
                let parts = compound.parts.iter().map(|part| scaled_part(part, scale));
                Shape::compound(parts.collect::<Result<Vec<Part>, Error>>()?)
            }
            Self::Mesh(ref mesh) => mesh.scaled(scale),
        }
    }

    /// The hull of a convex form under a linear map.
    fn skewed(&self, by: Mat3) -> Result<Shape, Error> {
        let mut points = match *self {
            Self::Sphere { radius } => lathe(Vec3::splat(radius), 0.0, 8),
            Self::Ellipsoid { radii } => lathe(radii, 0.0, 8),
            Self::Capsule { radius, half_height } => lathe(Vec3::splat(radius), half_height, 4),
            Self::Cylinder { radius, half_height } => lathe(Vec3::splat(radius), half_height, 0),
            Self::Box { half_size } => {
                let sign = |corner: u32, bit: u32| if corner >> bit & 1 == 0 { -1.0 } else { 1.0 };
                (0..8)
                    .map(|at| half_size * Vec3::from([0, 1, 2].map(|bit| sign(at, bit))))
                    .collect()
            }
            Self::Hull(ref hull) => {
                let (centre, axes) = hull.mass.pose();
                hull.vertices().iter().map(|&vertex| centre + axes * vertex).collect()
            }
            Self::Plane { .. } | Self::Compound(_) | Self::Mesh(_) => Vec::new(),
        };
        points.iter_mut().for_each(|point| *point = by * *point);
        Shape::convex_hull(&points)
    }
}

/// Points on two circles about Y, and on `rings` more of a dome over each.
fn lathe(radii: Vec3, half_height: f32, rings: u16) -> Vec<Vec3> {
    const SIDES: u16 = 32;
    let mut points = Vec::new();
    for ring in 0..=rings {
        let (up, out) = scalar::sin_cos(TAU / 4.0 * f32::from(ring) / f32::from(rings.max(1)));
        for side in 0..SIDES {
            let (x, z) = scalar::sin_cos(TAU * f32::from(side) / f32::from(SIDES));
            let point = Vec3::new(x * out, up, z * out) * radii + Vec3::Y * half_height;
            points.extend([point, point.with_y(-point.y)]);
        }
    }
    points
}

fn scaled_part(part: &Part, scale: Vec3) -> Result<Part, Error> {
    let is_ball = matches!(part.shape.0, Form::Sphere { .. });
    let turned = if is_ball { Mat3::IDENTITY } else { part.turn().to_matrix() };
    let map = Mat3::from_diagonal(scale) * turned;
    let mut own = Vec3::from([0, 1, 2].map(|axis| map.col(axis).length()));
    // The mirror stays in the shape, since a rotation cannot hold it.
    own.x = own.x.copysign(scale.signum().element_product());
    let [x, y, z] = [0, 1, 2].map(|axis| map.col(axis) / own[axis]);
    let is_square = [x.dot(y), y.dot(z), z.dot(x)].iter().all(|cosine| cosine.abs() < EVEN);
    let (shape, axes) = match is_square {
        true => (part.shape.scaled(own)?, Mat3::from_cols(x, y, z)),
        false => (part.shape.0.skewed(map)?, Mat3::IDENTITY),
    };
    let rotation = mass::rotation(&axes.as_dmat3()).to_quat();
    Ok(Part { shape, position: part.position * scale, rotation, ..*part })
}
