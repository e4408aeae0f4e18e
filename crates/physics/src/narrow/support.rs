//! What the general path asks of a convex shape: its farthest point and its feature in a direction.

use std::f32::consts::FRAC_1_SQRT_2;

use windback_math::glam::DMat3;
use windback_math::{DVec3, Vec3};

use super::Posed;
use super::merge::ALIKE;
use crate::numeric::to_local;
use crate::shape::{Convex, SKETCH};

/// A face with a lesser cosine to a direction does not face that way.
const EDGE_ON: f32 = 0.05;

/// A point of the Minkowski difference B - A, and the point of A that gave it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Vertex {
    pub(crate) point: DVec3,
    pub(crate) on_a: DVec3,
}

/// The Minkowski difference of two convex sets, as GJK and EPA see it.
pub(crate) trait Cores {
    /// A point inside it.
    fn centre(&self) -> DVec3;
    fn farthest(&self, direction: DVec3) -> Vertex;
}

/// Two cores, in `f64`: in `f32` a small body on a large floor gets a noisy normal.
pub(crate) struct Difference<'a>([Core<'a>; 2]);

/// A shape without its skin, at a pose.
pub(crate) struct Core<'a> {
    convex: Convex<'a>,
    axes: DMat3,
    position: DVec3,
}

impl<'a> Difference<'a> {
    pub(crate) fn new(a: &Posed<'a>, b: &Posed<'a>) -> Self {
        Self([Core::new(a), Core::new(b)])
    }

    /// Moves A.
    pub(crate) fn shift_first(&mut self, by: DVec3) {
        self.0[0].position += by;
    }
}

impl Cores for Difference<'_> {
    fn centre(&self) -> DVec3 {
        self.0[1].centre() - self.0[0].centre()
    }

    #[inline]
    fn farthest(&self, direction: DVec3) -> Vertex {
        let on_a = self.0[0].farthest(-direction);
        Vertex { point: self.0[1].farthest(direction) - on_a, on_a }
    }
}

impl<'a> Core<'a> {
    pub(crate) fn new(&Posed { convex, axes, position }: &Posed<'a>) -> Self {
        Self { convex, axes: axes.as_dmat3(), position: position.as_dvec3() }
    }

    /// A point inside it.
    pub(crate) fn centre(&self) -> DVec3 {
        match self.convex {
            Convex::Triangle([a, b, c]) => self.position + self.axes * (a + b + c).as_dvec3() / 3.0,
            _ => self.position,
        }
    }

    #[inline]
    pub(crate) fn farthest(&self, direction: DVec3) -> DVec3 {
        let along = |axis: DVec3, half: f32| axis * f64::from(half).copysign(axis.dot(direction));
        let DMat3 { x_axis, y_axis, z_axis } = self.axes;
        let local = || self.axes.transpose() * direction;
        self.position
            + match self.convex {
                Convex::Sphere { .. } => DVec3::ZERO,
                Convex::Capsule { half_height, .. } => along(y_axis, half_height),
                Convex::Box { half_size: half } => {
                    along(x_axis, half.x) + along(y_axis, half.y) + along(z_axis, half.z)
                }
                Convex::Cylinder { radius, half_height } => {
                    let outward = x_axis * x_axis.dot(direction) + z_axis * z_axis.dot(direction);
                    outward.normalize_or_zero() * f64::from(radius - self.convex.skin())
                        + along(y_axis, half_height - self.convex.skin())
                }
                Convex::Ellipsoid { radii } => {
                    let radii = (radii - self.convex.skin()).as_dvec3();
                    self.axes * ((local() * radii).normalize_or(DVec3::Y) * radii)
                }
                Convex::Hull(hull) => self.axes * hull.farthest(local().as_vec3()).as_dvec3(),
                Convex::Triangle(corners) => {
                    let ([a, b, c], local) = (corners.map(|it| it.as_dvec3()), local());
                    let farther = |a: DVec3, b: DVec3| if (b - a).dot(local) > 0.0 { b } else { a };
                    self.axes * farther(farther(a, b), c)
                }
            }
    }
}

/// The part of a core that faces some way: a point, an edge, or a face wound anticlockwise.
pub(super) struct Feature {
    corners: [Vec3; SKETCH],
    count: usize,
    /// A face's outward normal; zero for the others.
    pub(super) normal: Vec3,
}

impl Feature {
    #[inline]
    pub(super) fn corners(&self) -> &[Vec3] {
        &self.corners[..self.count]
    }

    /// Whether it may stand for a face of more corners.
    #[inline]
    pub(super) fn is_full(&self) -> bool {
        self.count == SKETCH
    }

    #[inline]
    fn new<const N: usize>(given: [Vec3; N], normal: Vec3) -> Self {
        let mut corners = [Vec3::ZERO; SKETCH];
        corners[..N].copy_from_slice(&given);
        Self { corners, count: N, normal }
    }

    #[inline]
    pub(super) fn facing(posed: &Posed, direction: Vec3) -> Self {
        let (axes, centre) = (&posed.axes, posed.position);
        let edge = |centre: Vec3, half: Vec3| Self::new([centre - half, centre + half], Vec3::ZERO);
        let local = to_local(axes, direction);
        match posed.convex {
            Convex::Sphere { .. } => Self::new([centre], Vec3::ZERO),
            Convex::Capsule { half_height, .. } => edge(centre, axes.y_axis * half_height),
            Convex::Box { half_size } => {
                let i = local.abs().max_position();
                let (j, k) = ((i + 1) % 3, (i + 2) % 3);
                let side = 1f32.copysign(local[i]);
                let normal = axes.col(i) * side;
                let middle = centre + normal * half_size[i];
                let (u, v) = (axes.col(j) * half_size[j], axes.col(k) * (half_size[k] * side));
                Self::new([middle + u + v, middle - u + v, middle - u - v, middle + u - v], normal)
            }
            Convex::Cylinder { radius, half_height } => {
                let skin = posed.convex.skin();
                let (radius, half_height) = (radius - skin, half_height - skin);
                let outward = axes.x_axis * local.x + axes.z_axis * local.z;
                let sine = outward.length();
                if sine > FRAC_1_SQRT_2 {
                    return edge(centre + outward * (radius / sine), axes.y_axis * half_height);
                }
                // The corners are fixed on the cap, since ones that followed its tilt would jitter.
                let (normal, u) = (axes.y_axis * 1f32.copysign(local.y), axes.x_axis * radius);
                let v = normal.cross(u);
                let (p, q) = ((u + v) * FRAC_1_SQRT_2, (v - u) * FRAC_1_SQRT_2);
                let middle = centre + normal * half_height;
                Self::new([u, p, v, q, -u, -p, -v, -q].map(|spoke| middle + spoke), normal)
            }
            Convex::Ellipsoid { radii } => {
                let radii = radii - posed.convex.skin();
                let point = (local * radii).normalize_or(Vec3::Y) * radii;
                Self::new([centre + *axes * point], Vec3::ZERO)
            }
            Convex::Hull(hull) => {
                let face = hull.facing(local);
                if face.normal.dot(local) < EDGE_ON {
                    return Self::new([centre + *axes * hull.farthest(local)], Vec3::ZERO);
                }
                let mut feature = Self::new([], *axes * face.normal);
                for corner in hull.sketch(face) {
                    feature.corners[feature.count] = centre + *axes * corner;
                    feature.count += 1;
                }
                feature
            }
            Convex::Triangle(corners) => {
                let [a, b, c] = corners.map(|corner| centre + *axes * corner);
                let normal = (b - a).cross(c - a).normalize_or_zero();
                match normal.dot(direction) {
                    cosine if cosine > ALIKE => return Self::new([a, b, c], normal),
                    cosine if cosine < -ALIKE => return Self::new([a, c, b], -normal),
                    _ => {}
                }
                // The more level of the two edges at its farthest corner.
                let top = Vec3::from([a, b, c].map(|at| (at - a).dot(direction))).max_position();
                let [top, p, q] = [0, 1, 2].map(|step| [a, b, c][(top + step) % 3]);
                let slope = |end: Vec3| (end - top).normalize_or(-direction).dot(direction);
                Self::new([top, if slope(p) > slope(q) { p } else { q }], Vec3::ZERO)
            }
        }
    }
}
