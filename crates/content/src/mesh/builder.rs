use windback_math::{Aabb, Vec2, Vec3, Vec4};

use super::normals::{Smoothing, corner_normals};
use super::{Influences, Mesh, MorphTarget, Topology, tangents};

/// Gathers a [`Mesh`]'s vertex data, checks it, and makes what is missing.
#[derive(Clone, Debug)]
#[must_use]
pub struct MeshBuilder {
    positions: Vec<Vec3>,
    normals: Option<Vec<Vec3>>,
    tangents: Option<Vec<Vec4>>,
    uvs: Option<Vec<Vec2>>,
    second_uvs: Option<Vec<Vec2>>,
    colors: Option<Vec<Vec4>>,
    tangents_follow_second_uvs: bool,
    influences: Option<Vec<Influences>>,
    morph_targets: Vec<MorphTarget>,
    topology: Topology,
    indices: Option<Vec<u32>>,
}

/// Why vertex data is not a [`Mesh`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MeshError {
    /// An attribute does not have one value for each position.
    #[error("the mesh has {expected} positions but {found} {attribute}")]
    Length {
        /// The attribute's name.
        attribute: &'static str,
        /// The number of positions.
        expected: usize,
        /// The number of values.
        found: usize,
    },
    /// A value is infinite or not a number.
    #[error("vertex {vertex} of the mesh's {attribute} is not finite")]
    NotFinite {
        /// The attribute's name.
        attribute: &'static str,
        /// The vertex, counted from 0.
        vertex: usize,
    },
    /// The number of corners is not a multiple of three.
    #[error("{0} corners do not make whole triangles")]
    PartialTriangle(usize),
    /// The number of ends is odd.
    #[error("{0} ends do not make whole lines")]
    PartialLine(usize),
    /// An index names no vertex.
    #[error("index {index} is out of range for {vertices} vertices")]
    IndexOutOfRange {
        /// The index.
        index: u32,
        /// The number of vertices.
        vertices: usize,
    },
}

impl MeshBuilder {
    pub(super) fn new(positions: Vec<Vec3>) -> Self {
        Self {
            positions,
            normals: None,
            tangents: None,
            uvs: None,
            second_uvs: None,
            colors: None,
            tangents_follow_second_uvs: false,
            influences: None,
            morph_targets: Vec::new(),
            topology: Topology::Triangles,
            indices: None,
        }
    }

    /// Makes lines or points instead of triangles. Their missing normals point up.
    pub fn topology(self, topology: Topology) -> Self {
        Self { topology, ..self }
    }

    /// Vertex numbers as [`Mesh::indices`] gives them. Without them, the vertices are taken in order.
    pub fn indices(self, indices: impl Into<Vec<u32>>) -> Self {
        Self { indices: Some(indices.into()), ..self }
    }

    /// Normals of any length. Those that are missing, zero or not finite are computed: smooth, but
    /// for edges that bend by more than 50 degrees.
    pub fn normals(self, normals: impl Into<Vec<Vec3>>) -> Self {
        Self { normals: Some(normals.into()), ..self }
    }

    /// Tangents as [`Mesh::tangents`] gives them. Without them, they follow the texture coordinates.
    pub fn tangents(self, tangents: impl Into<Vec<Vec4>>) -> Self {
        Self { tangents: Some(tangents.into()), ..self }
    }

    /// Texture coordinates from the picture's top left corner. Without them, all are zero.
    pub fn uvs(self, uvs: impl Into<Vec<Vec2>>) -> Self {
        Self { uvs: Some(uvs.into()), ..self }
    }

    /// A second set of texture coordinates, as for baked occlusion.
    pub fn second_uvs(self, uvs: impl Into<Vec<Vec2>>) -> Self {
        Self { second_uvs: Some(uvs.into()), ..self }
    }

    /// Linear RGBA vertex colours.
    pub fn colors(self, colors: impl Into<Vec<Vec4>>) -> Self {
        Self { colors: Some(colors.into()), ..self }
    }

    /// Makes missing tangents from the second texture coordinates, for a normal map that uses those.
    pub fn tangents_follow_second_uvs(self) -> Self {
        Self { tangents_follow_second_uvs: true, ..self }
    }

    /// The joints that move each vertex.
    pub fn influences(self, influences: impl Into<Vec<Influences>>) -> Self {
        Self { influences: Some(influences.into()), ..self }
    }

    /// Other forms of the mesh.
    pub fn morph_targets(self, targets: impl Into<Vec<MorphTarget>>) -> Self {
        Self { morph_targets: targets.into(), ..self }
    }

    /// Finishes the mesh. Vertices keep their numbers; where a computed normal or tangent differs
    /// between the triangles round a vertex, copies of the vertex are appended.
    pub fn build(self) -> Result<Mesh, MeshError> {
        let count = self.positions.len();
        check("positions", Some(&self.positions), count, Vec3::is_finite)?;
        check("normals", self.normals.as_deref(), count, |_| true)?;
        check("tangents", self.tangents.as_deref(), count, Vec4::is_finite)?;
        check("texture coordinates", self.uvs.as_deref(), count, Vec2::is_finite)?;
        check("second texture coordinates", self.second_uvs.as_deref(), count, Vec2::is_finite)?;
        check("colours", self.colors.as_deref(), count, Vec4::is_finite)?;
        let is_finite = |it: Influences| Vec4::from(it.weights).is_finite();
        check("joint weights", self.influences.as_deref(), count, is_finite)?;
        let offsets =
            self.morph_targets.iter().flat_map(|it| [&it.positions, &it.normals, &it.tangents]);
        for offsets in offsets.filter(|it| !it.is_empty()) {
            check("morph offsets", Some(offsets), count, Vec3::is_finite)?;
        }
        let indices = self.indices.unwrap_or_else(|| (0..count as u32).collect());
        match (self.topology, indices.len()) {
            (Topology::Triangles, n) if !n.is_multiple_of(3) => {
                return Err(MeshError::PartialTriangle(n));
            }
            (Topology::Lines, n) if !n.is_multiple_of(2) => return Err(MeshError::PartialLine(n)),
            _ => {}
        }
        if let Some(&index) = indices.iter().find(|&&index| index as usize >= count) {
            return Err(MeshError::IndexOutOfRange { index, vertices: count });
        }

        let has_tangents = self.tangents.is_some();
        let mut mesh = Mesh {
            bounds: bounds(indices.iter().map(|&index| self.positions[index as usize])),
            positions: self.positions,
            normals: self.normals.unwrap_or_else(|| vec![Vec3::ZERO; count]),
            tangents: self.tangents.unwrap_or_else(|| vec![Vec4::ZERO; count]),
            uvs: self.uvs.unwrap_or_else(|| vec![Vec2::ZERO; count]),
            second_uvs: self.second_uvs,
            colors: self.colors,
            influences: self.influences,
            morph_targets: self.morph_targets,
            topology: self.topology,
            indices,
        };
        complete_normals(&mut mesh);
        if !has_tangents {
            tangents::accumulate(&mut mesh, self.tangents_follow_second_uvs);
        }
        tangents::orthonormalize(&mut mesh);
        Ok(mesh)
    }
}

fn check<T: Copy>(
    attribute: &'static str,
    values: Option<&[T]>,
    expected: usize,
    is_finite: fn(T) -> bool,
) -> Result<(), MeshError> {
    let Some(values) = values else { return Ok(()) };
    if values.len() != expected {
        return Err(MeshError::Length { attribute, expected, found: values.len() });
    }
    match values.iter().position(|&value| !is_finite(value)) {
        Some(vertex) => Err(MeshError::NotFinite { attribute, vertex }),
        None => Ok(()),
    }
}

fn bounds(mut points: impl Iterator<Item = Vec3>) -> Aabb {
    let first = points.next().unwrap_or_default();
    let (min, max) = points.fold((first, first), |(min, max), p| (min.min(p), max.max(p)));
    Aabb { min, max }
}

fn complete_normals(mesh: &mut Mesh) {
    mesh.normals.iter_mut().for_each(|normal| *normal = normal.normalize_or_zero());
    if !mesh.normals.contains(&Vec3::ZERO) {
        return;
    }
    let mut normals = corner_normals(&mesh.triangles().collect::<Vec<_>>(), |_| Smoothing::Crease);
    for (normal, &index) in normals.iter_mut().zip(&mesh.indices) {
        if mesh.normals[index as usize] != Vec3::ZERO {
            *normal = mesh.normals[index as usize];
        }
    }
    if mesh.topology == Topology::Triangles {
        split_vertices(mesh, |corner| normals[corner].to_array().map(f32::to_bits));
    }
    // What stays is for vertices that no triangle uses.
    mesh.normals.iter_mut().for_each(|normal| *normal = normal.normalize_or(Vec3::Y));
    for (&index, normal) in mesh.indices.iter().zip(normals) {
        mesh.normals[index as usize] = normal;
    }
}

/// Copies vertices until the corners that share one also share their `key`.
pub(super) fn split_vertices<K: Copy + Eq + std::hash::Hash>(
    mesh: &mut Mesh,
    key: impl Fn(usize) -> K,
) {
    let mut first_keys = vec![None; mesh.positions.len()];
    let mut copies = std::collections::HashMap::new();
    for corner in 0..mesh.indices.len() {
        let (vertex, key) = (mesh.indices[corner] as usize, key(corner));
        if *first_keys[vertex].get_or_insert(key) == key {
            continue;
        }
        mesh.indices[corner] = *copies.entry((vertex, key)).or_insert_with(|| {
            mesh.positions.push(mesh.positions[vertex]);
            mesh.normals.push(mesh.normals[vertex]);
            mesh.tangents.push(mesh.tangents[vertex]);
            mesh.uvs.push(mesh.uvs[vertex]);
            if let Some(uvs) = &mut mesh.second_uvs {
                uvs.push(uvs[vertex]);
            }
            if let Some(colors) = &mut mesh.colors {
                colors.push(colors[vertex]);
            }
            if let Some(influences) = &mut mesh.influences {
                influences.push(influences[vertex]);
            }
            for target in &mut mesh.morph_targets {
                for offsets in [&mut target.positions, &mut target.normals, &mut target.tangents] {
                    offsets.extend(offsets.get(vertex).copied());
                }
            }
            mesh.positions.len() as u32 - 1
        });
    }
}
