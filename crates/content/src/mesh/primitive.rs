use std::f32::consts::{FRAC_PI_2, TAU};

use windback_math::{Primitive, Vec2, Vec3, Vec4, scalar};

use super::Mesh;

/// Sides of a round shape.
const SEGMENTS: u32 = 32;

/// Bands between a pole and the equator.
const BANDS: u32 = 8;

impl From<Primitive> for Mesh {
    /// The shape's surface, centred on the origin. A plane faces up.
    ///
    /// Each flat face shows the whole texture, and a round surface wraps it once, with the seam at
    /// the back (-Z). A size that is negative or not finite counts as zero.
    fn from(primitive: Primitive) -> Self {
        let length = |value: f32| if (0.0..1e30).contains(&value) { value } else { 0.0 };
        let mut surface = Surface::default();
        match primitive {
            Primitive::Box { size } => surface.cuboid(size.map(length) / 2.0),
            Primitive::Sphere { radius } => surface.capsule(length(radius), 0.0),
            Primitive::Capsule { radius, half_height } => {
                surface.capsule(length(radius), length(half_height));
            }
            Primitive::Cylinder { radius, half_height } => {
                surface.cylinder(length(radius), length(half_height));
            }
            Primitive::Plane { size } => {
                surface.face(Vec3::Y, Vec3::X, Vec3::new(size.x, 0.0, size.y).map(length) / 2.0);
            }
            // `Primitive` can grow; a shape that this version cannot mesh shows as its bounds.
            other => surface.cuboid(other.bounds().max.map(length)),
        }
        Mesh::builder(surface.positions)
            .normals(surface.normals)
            .tangents(surface.tangents)
            .uvs(surface.uvs)
            .indices(surface.indices)
            .build()
            .expect("finite sizes give a valid mesh")
    }
}

#[derive(Default)]
struct Surface {
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    tangents: Vec<Vec4>,
    uvs: Vec<Vec2>,
    indices: Vec<u32>,
}

/// A circle of vertices about the Y axis.
struct Ring {
    /// Distance from the axis, and height.
    point: Vec2,
    /// The normal's outward and upward parts.
    normal: Vec2,
    v: f32,
}

impl Surface {
    fn vertex(&mut self, position: Vec3, normal: Vec3, tangent: Vec3, uv: Vec2) -> u32 {
        self.positions.push(position);
        self.normals.push(normal);
        self.tangents.push(tangent.extend(1.0));
        self.uvs.push(uv);
        self.positions.len() as u32 - 1
    }

    fn face(&mut self, normal: Vec3, right: Vec3, half_size: Vec3) {
        let up = normal.cross(right);
        let [a, b, c, d] = [Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X].map(|uv| {
            let corner = normal + right * (2.0 * uv.x - 1.0) + up * (1.0 - 2.0 * uv.y);
            self.vertex(corner * half_size, normal, right, uv)
        });
        self.indices.extend([a, b, c, a, c, d]);
    }

    fn cuboid(&mut self, half_size: Vec3) {
        for normal in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
            self.face(normal, Vec3::Y.cross(normal), half_size);
        }
        self.face(Vec3::Y, Vec3::X, half_size);
        self.face(Vec3::NEG_Y, Vec3::X, half_size);
    }

    fn capsule(&mut self, radius: f32, half_height: f32) {
        let outline = (radius * FRAC_PI_2 + half_height).max(f32::MIN_POSITIVE) * 2.0;
        let ring = |band: u32, side: f32| {
            let angle = band as f32 / BANDS as f32 * FRAC_PI_2;
            let up = if band == BANDS { 0.0 } else { scalar::cos(angle) * side };
            let normal = Vec2::new(scalar::sin(angle), up);
            let from_pole = radius * angle / outline;
            Ring {
                point: normal * radius + Vec2::Y * (half_height * side),
                normal,
                v: if side > 0.0 { from_pole } else { 1.0 - from_pole },
            }
        };
        // A sphere's halves share the equator.
        let lower_rings = if half_height > 0.0 { BANDS + 1 } else { BANDS };
        let upper = (0..=BANDS).map(|band| ring(band, 1.0));
        let lower = (0..lower_rings).rev().map(|band| ring(band, -1.0));
        self.revolve(&upper.chain(lower).collect::<Vec<_>>());
    }

    fn cylinder(&mut self, radius: f32, half_height: f32) {
        let ring = |height, v| Ring { point: Vec2::new(radius, height), normal: Vec2::X, v };
        self.revolve(&[ring(half_height, 0.0), ring(-half_height, 1.0)]);
        for side in [1.0, -1.0] {
            let normal = Vec3::Y * side;
            let centre = self.vertex(normal * half_height, normal, Vec3::X, Vec2::splat(0.5));
            for segment in 0..SEGMENTS {
                let out = outward(segment);
                let uv = Vec2::new(out.x, out.z * side) * 0.5 + 0.5;
                let this = self.vertex(out * radius + normal * half_height, normal, Vec3::X, uv);
                let next = centre + 1 + (segment + 1) % SEGMENTS;
                self.indices.extend(if side > 0.0 {
                    [centre, this, next]
                } else {
                    [centre, next, this]
                });
            }
        }
    }

    /// Joins rings that are given from the top down.
    fn revolve(&mut self, rings: &[Ring]) {
        let first = self.positions.len() as u32;
        let is_pole = |ring: &Ring| ring.normal.x == 0.0;
        for ring in rings {
            for segment in 0..=SEGMENTS {
                let out = outward(segment);
                let u = segment as f32 + if is_pole(ring) { 0.5 } else { 0.0 };
                self.vertex(
                    out * ring.point.x + Vec3::Y * ring.point.y,
                    out * ring.normal.x + Vec3::Y * ring.normal.y,
                    Vec3::Y.cross(out),
                    Vec2::new((u / SEGMENTS as f32).min(1.0), ring.v),
                );
            }
        }
        for (band, pair) in (0..).zip(rings.windows(2)) {
            for segment in 0..SEGMENTS {
                let upper = first + band * (SEGMENTS + 1) + segment;
                let lower = upper + SEGMENTS + 1;
                if is_pole(&pair[1]) {
                    self.indices.extend([upper, lower, upper + 1]);
                    continue;
                }
                self.indices.extend([upper, lower, lower + 1]);
                if !is_pole(&pair[0]) {
                    self.indices.extend([upper, lower + 1, upper + 1]);
                }
            }
        }
    }
}

/// The horizontal direction of a segment's first edge. The last edge is the first, bit for bit.
fn outward(segment: u32) -> Vec3 {
    let angle = (segment % SEGMENTS) as f32 / SEGMENTS as f32 * TAU;
    Vec3::new(-scalar::sin(angle), 0.0, -scalar::cos(angle))
}
