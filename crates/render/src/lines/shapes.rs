//! Shapes, as straight lines.

use std::f32::consts::{PI, TAU};

use windback_math::{Aabb, Affine3A, Color, Primitive, Vec3, scalar};

use super::Pen;

/// The straight lines in a whole circle. They stray from it by 0.2% of its radius.
const SEGMENTS_A_TURN: f32 = 48.0;

impl Pen<'_> {
    /// Lines from each point to the next.
    pub fn polyline(&mut self, points: impl IntoIterator<Item = Vec3>) -> &mut Self {
        self.shape(true, |pen| {
            points.into_iter().reduce(|from, to| {
                pen.line(from, to);
                to
            });
        })
    }

    /// A dot as wide as the pen.
    pub fn point(&mut self, at: Vec3) -> &mut Self {
        self.line(at, at)
    }

    /// A line along each axis, `size` metres long, through `center`.
    pub fn cross(&mut self, center: Vec3, size: f32) -> &mut Self {
        self.shape(true, |pen| {
            for reach in Vec3::AXES.map(|axis| axis * size * 0.5) {
                pen.line(center - reach, center + reach);
            }
        })
    }

    /// A line with a head at `to`, which takes a fifth of its length.
    pub fn arrow(&mut self, from: Vec3, to: Vec3) -> &mut Self {
        self.shape(true, |pen| {
            pen.line(from, to);
            if let Some(along) = (to - from).try_normalize() {
                let (neck, spread) = (to.lerp(from, 0.2), from.distance(to) * 0.07);
                let (u, v) = along.any_orthonormal_pair();
                for side in [u, v, -u, -v] {
                    pen.line(neck + side * spread, to);
                }
            }
        })
    }

    /// A pose's X, Y and Z as red, green and blue arrows, `length` times as long as its own.
    pub fn axes(&mut self, pose: Affine3A, length: f32) -> &mut Self {
        const COLORS: [Color; 3] =
            [Color::rgb(1.0, 0.04, 0.04), Color::rgb(0.1, 0.8, 0.04), Color::rgb(0.04, 0.2, 1.0)];
        self.shape(true, |pen| {
            for (axis, color) in Vec3::AXES.into_iter().zip(COLORS) {
                pen.fork().at(pose).color(color).arrow(Vec3::ZERO, axis * length);
            }
        })
    }

    /// The path of `start` as it turns about the line through `center` along `axis`, anticlockwise
    /// as seen from the axis's tip, by `angle` radians or at most a whole turn.
    pub fn arc(&mut self, center: Vec3, axis: Vec3, start: Vec3, angle: f32) -> &mut Self {
        self.shape(angle.is_finite(), |pen| {
            if let Some(axis) = axis.try_normalize() {
                let arm = (start - center).reject_from_normalized(axis);
                pen.sweep(start - arm, arm, axis.cross(arm), angle.clamp(-TAU, TAU));
            }
        })
    }

    /// A circle that faces along `normal`.
    pub fn circle(&mut self, center: Vec3, normal: Vec3, radius: f32) -> &mut Self {
        self.shape(true, |pen| {
            if let Some((u, v)) = normal.try_normalize().map(|unit| unit.any_orthonormal_pair()) {
                pen.sweep(center, u * radius, v * radius, TAU);
            }
        })
    }

    /// A circle about each axis.
    pub fn sphere(&mut self, center: Vec3, radius: f32) -> &mut Self {
        self.shape(true, |pen| {
            let [x, y, z] = Vec3::AXES.map(|axis| axis * radius);
            for (u, v) in [(x, y), (y, z), (z, x)] {
                pen.sweep(center, u, v, TAU);
            }
        })
    }

    /// The edges of a box whose whole lengths are `size`. For a turned one, use [`at`](Self::at).
    pub fn cuboid(&mut self, center: Vec3, size: Vec3) -> &mut Self {
        self.aabb(Aabb::from_center(center, size.abs() * 0.5))
    }

    /// The edges of a box, unless it is empty.
    pub fn aabb(&mut self, aabb: Aabb) -> &mut Self {
        self.shape(aabb.is_finite() && !aabb.is_empty(), |pen| {
            let corner = |bits: usize| {
                let ends = [aabb.min, aabb.max];
                Vec3::new(ends[bits & 1].x, ends[bits >> 1 & 1].y, ends[bits >> 2].z)
            };
            for from in 0..8 {
                for axis in [1, 2, 4].into_iter().filter(|axis| from & axis == 0) {
                    pen.line(corner(from), corner(from | axis));
                }
            }
        })
    }

    /// A cylinder whose ends are centred on `from` and `to`.
    pub fn cylinder(&mut self, from: Vec3, to: Vec3, radius: f32) -> &mut Self {
        self.shape(from.is_finite() && to.is_finite(), |pen| _ = pen.tube(from, to, radius))
    }

    /// A capsule whose half balls are centred on `from` and `to`.
    pub fn capsule(&mut self, from: Vec3, to: Vec3, radius: f32) -> &mut Self {
        self.shape(from.is_finite() && to.is_finite(), |pen| {
            let [along, u, v] = pen.tube(from, to, radius);
            for side in [u, v] {
                pen.sweep(to, side, along, PI);
                pen.sweep(from, side, -along, PI);
            }
        })
    }

    /// A simple shape at a pose, which may stretch it.
    pub fn primitive(&mut self, primitive: Primitive, pose: Affine3A) -> &mut Self {
        self.shape(true, |pen| {
            let mut pen = pen.fork().at(pose);
            match primitive {
                Primitive::Sphere { radius } => pen.sphere(Vec3::ZERO, radius),
                Primitive::Capsule { radius, half_height } => {
                    pen.capsule(Vec3::NEG_Y * half_height, Vec3::Y * half_height, radius)
                }
                Primitive::Cylinder { radius, half_height } => {
                    pen.cylinder(Vec3::NEG_Y * half_height, Vec3::Y * half_height, radius)
                }
                Primitive::Plane { size } => pen.polyline(
                    [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5), (-0.5, -0.5)]
                        .map(|(x, z)| Vec3::new(x * size.x, 0.0, z * size.y)),
                ),
                _ => pen.aabb(primitive.bounds()),
            };
        })
    }

    /// Two circles and four lines between them. Returns the tube's axes, each `radius` long.
    fn tube(&mut self, from: Vec3, to: Vec3, radius: f32) -> [Vec3; 3] {
        let along = (to - from).normalize_or(Vec3::Y);
        let (u, v) = along.any_orthonormal_pair();
        let [along, u, v] = [along, u, v].map(|axis| axis * radius);
        self.sweep(from, u, v, TAU);
        self.sweep(to, u, v, TAU);
        for side in [u, v, -u, -v] {
            self.line(from + side, to + side);
        }
        [along, u, v]
    }

    /// From `center + u`, turning toward `center + v`.
    fn sweep(&mut self, center: Vec3, u: Vec3, v: Vec3, angle: f32) {
        let segments = (angle.abs() / TAU * SEGMENTS_A_TURN).ceil().max(1.0);
        let (sin, cos) = scalar::sin_cos(angle / segments);
        let turned = |&(u, v): &(Vec3, Vec3)| Some((u * cos + v * sin, v * cos - u * sin));
        let arms = std::iter::successors(Some((u, v)), turned).take(segments as usize + 1);
        self.polyline(arms.map(|(arm, _)| center + arm));
    }
}
