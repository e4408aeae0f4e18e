use std::f32::consts::{PI, TAU};

/// Triangles that wind anticlockwise.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    pub positions: Vec<[f32; 3]>,
    pub normals: Vec<[f32; 3]>,
    pub indices: Vec<u16>,
}

impl Mesh {
    pub(crate) fn cube(edge: f32) -> Self {
        let mut mesh = Self::default();
        for axis in 0..3 {
            for sign in [1.0, -1.0] {
                mesh.add_square(axis, sign, edge / 2.0, edge / 2.0);
            }
        }
        mesh
    }

    pub(crate) fn floor(edge: f32) -> Self {
        let mut mesh = Self::default();
        mesh.add_square(1, 1.0, 0.0, edge / 2.0);
        mesh
    }

    pub(crate) fn sphere(radius: f32, sectors: u16, stacks: u16) -> Self {
        let mut mesh = Self::default();
        for stack in 0..=stacks {
            let (ring, y) = sin_cos(PI * f32::from(stack) / f32::from(stacks));
            for sector in 0..=sectors {
                let (x, z) = sin_cos(TAU * f32::from(sector) / f32::from(sectors));
                let normal = [x * ring, y, z * ring];
                mesh.normals.push(normal);
                mesh.positions.push(normal.map(|part| part * radius));
            }
        }
        for stack in 0..stacks {
            for above in (0..sectors).map(|sector| stack * (sectors + 1) + sector) {
                let below = above + sectors + 1;
                if stack > 0 {
                    mesh.indices.extend([above, below, above + 1]);
                }
                if stack + 1 < stacks {
                    mesh.indices.extend([above + 1, below, below + 1]);
                }
            }
        }
        mesh
    }

    /// One that faces along `axis`, or against it, at `distance` from the origin.
    fn add_square(&mut self, axis: usize, sign: f32, distance: f32, half_edge: f32) {
        let turned = |mut vector: [f32; 3]| {
            vector.rotate_right(axis);
            vector
        };
        let first = self.positions.len() as u16;
        for [u, v] in [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]] {
            self.positions.push(turned([sign * distance, sign * u * half_edge, v * half_edge]));
            self.normals.push(turned([sign, 0.0, 0.0]));
        }
        self.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
    }
}

#[expect(clippy::disallowed_methods, reason = "both sides run on one machine")]
fn sin_cos(angle: f32) -> (f32, f32) {
    angle.sin_cos()
}
