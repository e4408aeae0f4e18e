//! From tobj's polygons to one mesh for each object and material.

use std::collections::HashMap;

use windback_math::{Color, Vec2, Vec3, Vec4};

use super::scan::{Run, Scan};
use super::triangulate::triangulate;
use crate::Mesh;
use crate::mesh::normals::corner_normals;

/// Each mesh with the first of its runs, in file order.
pub(super) fn meshes(scan: &Scan) -> Result<Vec<(Run, Mesh)>, String> {
    let options = tobj::LoadOptions { single_index: true, ..Default::default() };
    let (models, _) = tobj::load_obj_buf(&mut scan.text.as_bytes(), &options, |_| {
        Err(tobj::LoadError::OpenFileFailed)
    })
    .map_err(|error| error.to_string())?;
    let runs: Vec<(Run, tobj::Mesh)> =
        scan.runs.iter().copied().zip(models.into_iter().map(|model| cut(model.mesh))).collect();

    // Over the whole model, so that a smooth surface stays smooth where its material changes.
    let (triangles, rules): (Vec<_>, Vec<_>) = runs
        .iter()
        .filter(|(run, _)| !run.has_normals)
        .flat_map(|(run, mesh)| {
            let triangles = mesh.indices.as_chunks::<3>().0.iter();
            triangles.map(|t| (t.map(|index| vec3(&mesh.positions, index)), run.smoothing))
        })
        .unzip();
    let mut computed = corner_normals(&triangles, |triangle| rules[triangle]).into_iter();

    let mut parts: Vec<(Run, Vertices)> = Vec::new();
    let mut places = HashMap::new();
    for (run, mesh) in &runs {
        let place = *places.entry((run.object, run.material)).or_insert_with(|| {
            parts.push((*run, Vertices::default()));
            parts.len() - 1
        });
        parts[place].1.append(mesh, scan.full_color, &mut computed);
    }
    parts.into_iter().map(|(run, vertices)| Ok((run, vertices.build()?))).collect()
}

fn vec3(values: &[f32], index: u32) -> Vec3 {
    Vec3::from(values.as_chunks().0[index as usize])
}

/// The mesh with its polygons cut into triangles.
fn cut(mesh: tobj::Mesh) -> tobj::Mesh {
    if mesh.face_arities.is_empty() {
        return mesh;
    }
    let (mut polygon, mut corners, mut indices) = (Vec::new(), Vec::new(), Vec::new());
    let mut rest = &mesh.indices[..];
    for &arity in &mesh.face_arities {
        let face;
        (face, rest) = rest.split_at(arity as usize);
        polygon.clear();
        polygon.extend(face.iter().map(|&index| vec3(&mesh.positions, index)));
        triangulate(&polygon, &mut corners);
        indices.extend(corners.drain(..).map(|corner| face[corner]));
    }
    tobj::Mesh { indices, face_arities: Vec::new(), ..mesh }
}

#[derive(Default)]
struct Vertices {
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    uvs: Vec<Vec2>,
    colors: Vec<Vec4>,
    indices: Vec<u32>,
}

impl Vertices {
    /// A mesh without normals takes one for each corner from `computed`.
    fn append(
        &mut self,
        mesh: &tobj::Mesh,
        full_color: Option<f32>,
        computed: &mut impl Iterator<Item = Vec3>,
    ) {
        let mut known = HashMap::with_capacity(mesh.positions.len() / 3);
        for &index in &mesh.indices {
            let normal = if mesh.normals.is_empty() {
                computed.next().unwrap_or_default()
            } else {
                vec3(&mesh.normals, index)
            };
            let vertex = known.entry((index, normal.to_array().map(f32::to_bits)));
            self.indices.push(*vertex.or_insert_with(|| {
                self.positions.push(vec3(&mesh.positions, index));
                self.normals.push(normal);
                // OBJ counts v from the bottom of the picture.
                let uv = mesh.texcoords.as_chunks().0.get(index as usize);
                self.uvs.push(uv.map_or(Vec2::ZERO, |&[u, v]| Vec2::new(u, 1.0 - v)));
                if let Some(full) = full_color {
                    let stored =
                        (vec3(&mesh.vertex_color, index) / full).clamp(Vec3::ZERO, Vec3::ONE);
                    self.colors.push(stored.map(Color::decode_srgb).extend(1.0));
                }
                self.positions.len() as u32 - 1
            }));
        }
    }

    fn build(self) -> Result<Mesh, String> {
        let mesh =
            Mesh::builder(self.positions).normals(self.normals).uvs(self.uvs).indices(self.indices);
        let mesh = if self.colors.is_empty() { mesh } else { mesh.colors(self.colors) };
        mesh.build().map_err(|error| error.to_string())
    }
}
