//! The outlines of shapes.

use std::f32::consts::PI;

use windback_math::{Aabb, Vec3};

use super::Pen;
use crate::narrow::Posed;
use crate::query::Placed;
use crate::shape::Convex;

impl Pen<'_> {
    pub(super) fn outline(&mut self, &Placed { shape, axes, position }: &Placed, region: &Aabb) {
        let Some((mesh, scale)) = shape.as_mesh() else {
            return shape.visit_parts(&axes, position, region, |_, part| match part.convex {
                Convex::Box { half_size } if !shape.has_volume() => self.plane(&part, half_size),
                _ => self.convex(&part),
            });
        };
        // Two triangles share most edges, and one line is enough.
        let mut edges = Vec::new();
        shape.visit_parts(&axes, position, region, |triangle, _| {
            let [a, b, c] = mesh.indices()[triangle as usize];
            edges.extend([(a, b), (b, c), (c, a)].map(|(a, b)| (a.min(b), a.max(b))));
        });
        edges.sort_unstable();
        edges.dedup();
        let at = |vertex: u32| position + axes * (mesh.vertices()[vertex as usize] * scale);
        edges.into_iter().for_each(|(a, b)| self.line(at(a), at(b)));
    }

    /// A rectangle with its diagonals, which tell it from a frame.
    fn plane(&mut self, &Posed { axes, position, .. }: &Posed, half_size: Vec3) {
        let (x, z) = (axes.x_axis * half_size.x, axes.z_axis * half_size.z);
        for (side, along) in [(x, z), (-x, z), (z, x), (-z, x)] {
            self.cross(position + side, &[along]);
        }
        self.cross(position, &[x + z, x - z]);
    }

    fn convex(&mut self, &Posed { convex, axes, position }: &Posed) {
        let arms = |size: Vec3| [0, 1, 2].map(|axis| axes.col(axis) * size[axis]);
        match convex {
            Convex::Sphere { radius } => self.globe(position, arms(Vec3::splat(radius))),
            Convex::Ellipsoid { radii } => self.globe(position, arms(radii)),
            Convex::Box { half_size } => {
                let [x, y, z] = arms(half_size);
                for [along, u, v] in [[x, y, z], [y, z, x], [z, x, y]] {
                    for middle in [u + v, u - v, v - u, -u - v] {
                        self.cross(position + middle, &[along]);
                    }
                }
            }
            Convex::Cylinder { radius, half_height } => {
                self.tube(position, arms(Vec3::new(radius, half_height, radius)));
            }
            Convex::Capsule { radius, half_height } => {
                let ([x, y, z], half) = (arms(Vec3::splat(radius)), axes.y_axis * half_height);
                self.tube(position, [x, half, z]);
                for across in [x, z] {
                    self.arc(position + half, [across, y], [0.0, PI]);
                    self.arc(position - half, [across, -y], [0.0, PI]);
                }
            }
            Convex::Hull(hull) => {
                hull.edges().for_each(|[a, b]| self.line(position + axes * a, position + axes * b));
            }
            Convex::Triangle(corners) => {
                let [a, b, c] = corners.map(|corner| position + axes * corner);
                [(a, b), (b, c), (c, a)].into_iter().for_each(|(from, to)| self.line(from, to));
            }
        }
    }

    /// Three great circles.
    fn globe(&mut self, centre: Vec3, [x, y, z]: [Vec3; 3]) {
        [[x, y], [y, z], [z, x]].into_iter().for_each(|radii| self.ellipse(centre, radii));
    }

    /// Two rims and four lines between them.
    fn tube(&mut self, centre: Vec3, [x, y, z]: [Vec3; 3]) {
        [y, -y].into_iter().for_each(|end| self.ellipse(centre + end, [x, z]));
        [x, z, -x, -z].into_iter().for_each(|side| self.cross(centre + side, &[y]));
    }
}
