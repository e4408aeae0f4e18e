//! Meshes: each primitive's vertices, as lists of triangles, lines or points.

use std::collections::HashMap;
use std::sync::Arc;

use gltf_json::accessor::Type;
use gltf_json::mesh::{Mode, Primitive, Semantic};
use gltf_json::validation::Checked;
use gltf_json::{Accessor, Index};
use windback_math::{Vec2, Vec3, Vec4};

use super::material::Surface;
use super::{Importer, Result, item, known};
use crate::mesh::normals::area_vector;
use crate::{Influences, Material, Mesh, ModelMesh, MorphTarget, Part, Shading, Topology};

/// Roughly what a vertex takes in a mesh, in bytes.
pub(super) const VERTEX_SIZE: u64 = 96;

/// The vertices of one primitive.
struct Vertices<'a> {
    importer: &'a Importer<'a>,
    json: &'a Primitive,
    at: &'a str,
    /// How many the file has.
    count: usize,
    /// Which of those each of the mesh's is.
    picked: Vec<u32>,
}

impl Importer<'_> {
    pub(super) fn meshes(
        &self,
        mut surfaces: Vec<Surface>,
        target_names: &[Vec<String>],
    ) -> Result<Vec<ModelMesh>> {
        // Exporters repeat a primitive for each material that it is drawn with.
        let mut made: HashMap<String, Option<Arc<Mesh>>> = HashMap::new();
        let mut meshes = Vec::new();
        for (index, (mesh, names)) in self.root.meshes.iter().zip(target_names).enumerate() {
            let (name, mut parts) = (mesh.name.clone().unwrap_or_default(), Vec::new());
            for (number, json) in mesh.primitives.iter().enumerate() {
                let at = format!("meshes[{index}].primitives[{number}]");
                if let Some(index) = json.material {
                    item(&self.root.materials, "materials", index, format_args!("{at}.material"))?;
                }
                let surface = json.material.map_or(self.root.materials.len(), |it| it.value());
                let surface = &mut surfaces[surface];
                let Primitive { attributes, indices, mode, targets, .. } = json;
                let needs = (surface.uv_sets, surface.material.mappings.normal.second_uvs);
                let key = format!("{:?}", (attributes, indices, mode, targets, needs));
                let mesh = match made.get(&key) {
                    Some(mesh) => mesh.clone(),
                    None => self.primitive(json, surface, &at)?.map(Arc::new),
                };
                made.insert(key, mesh.clone());
                let Some(mesh) = mesh else { continue };
                let is_lit = mesh.topology() == Topology::Triangles
                    || attribute(json, Semantic::Normals).is_some();
                let unlit =
                    || Material::clone(&surface.material).with_shading(Shading::Unlit).into();
                let material = if is_lit {
                    &surface.material
                } else {
                    surface.unlit.get_or_insert_with(unlit)
                };
                self.spend(name.len() as u64, &at)?;
                parts.push(Part::new(&name, mesh, material.clone()));
            }
            let targets = mesh.primitives.iter().filter_map(|it| Some(it.targets.as_ref()?.len()));
            let mut morph_targets = names.clone();
            morph_targets.resize(targets.max().unwrap_or(0), String::new());
            meshes.push(ModelMesh { name, parts: parts.into(), morph_targets });
        }
        Ok(meshes)
    }

    fn primitive(&self, json: &Primitive, surface: &Surface, at: &str) -> Result<Option<Mesh>> {
        let Some(index) = attribute(json, Semantic::Positions) else {
            self.advise(at, "it has no POSITION, and is skipped");
            return Ok(None);
        };
        let positions =
            self.floats(index, &[Type::Vec3], format_args!("{at}.attributes.POSITION"))?;
        let count = positions.count();
        let (topology, mut indices) = self.listed(json, count, at)?;
        if indices.is_empty() {
            return Ok(None);
        }
        let has_normals = attribute(json, Semantic::Normals).is_some();
        let is_flat = topology == Topology::Triangles && !has_normals;
        let picked = pick(&mut indices, count, is_flat);
        let morphing = json.targets.as_ref().map_or(0, Vec::len) * size_of::<[Vec3; 3]>();
        self.spend((picked.len() as u64).saturating_mul(VERTEX_SIZE + morphing as u64), at)?;
        let vertices = Vertices { importer: self, json, at, count, picked };

        let positions =
            vertices.picked.iter().map(|&it| Vec3::from_array(positions.get(it as usize)));
        let positions: Vec<_> = positions.collect();
        let mut normals = vertices.read(Semantic::Normals, &[Type::Vec3], Vec3::from_array)?;
        let mut targets = vertices.morph_targets()?;
        if is_flat {
            let flat = normals.insert(flat_normals(&positions));
            for target in targets.iter_mut().filter(|it| !it.positions.is_empty()) {
                let moved = positions.iter().zip(&target.positions).map(|(it, by)| it + by);
                let turned = flat_normals(&moved.collect::<Vec<_>>());
                target.normals = turned.iter().zip(&*flat).map(|(new, old)| new - old).collect();
            }
        }
        let mut mesh = Mesh::builder(positions).topology(topology).indices(indices);
        mesh = mesh.morph_targets(targets);
        if let Some(normals) = normals {
            mesh = mesh.normals(normals);
        }
        let tangents = vertices.read(Semantic::Tangents, &[Type::Vec4], Vec4::from_array)?;
        if let Some(tangents) = tangents.filter(|_| has_normals) {
            mesh = mesh.tangents(tangents);
        }
        let [first, second] = surface.uv_sets.map(Semantic::TexCoords);
        if let Some(uvs) = vertices.read(first, &[Type::Vec2], Vec2::from_array)? {
            mesh = mesh.uvs(uvs);
        }
        if let Some(uvs) = vertices.read(second, &[Type::Vec2], Vec2::from_array)? {
            mesh = mesh.second_uvs(uvs);
        }
        if surface.material.mappings.normal.second_uvs {
            mesh = mesh.tangents_follow_second_uvs();
        }
        let colors =
            vertices.read(Semantic::Colors(0), &[Type::Vec3, Type::Vec4], Vec4::from_array)?;
        if let Some(colors) = colors {
            mesh = mesh.colors(colors);
        }
        if let Some(influences) = vertices.influences()? {
            mesh = mesh.influences(influences);
        }
        mesh.build().map(Some).map_err(|error| format!("{at}: {error}"))
    }

    /// The indices, with strips, loops and fans written out.
    fn listed(&self, json: &Primitive, count: usize, at: &str) -> Result<(Topology, Vec<u32>)> {
        let mut given = match json.indices {
            Some(index) => self.indices(index, format_args!("{at}.indices"))?,
            None => (0..count as u32).collect(),
        };
        if let Some(index) = given.iter().find(|&&index| index as usize >= count) {
            return Err(format!("{at}.indices: it names vertex {index}, and there are {count}"));
        }
        self.spend(given.len() as u64 * 12, at)?;
        let mode = known(&json.mode, format_args!("{at}.mode"))?;
        let spare = match mode {
            Mode::Triangles => given.len() % 3,
            Mode::Lines => given.len() % 2,
            _ => 0,
        };
        if spare > 0 {
            self.warn(at, format_args!("{spare} vertices are left over at its end"));
            given.truncate(given.len() - spare);
        }
        if mode == Mode::LineLoop && given.len() > 1 {
            given.push(given[0]);
        }
        let strip = |(n, it): (usize, &[u32])| [it[0], it[1 + n % 2], it[2 - n % 2]];
        Ok(match mode {
            Mode::Points => (Topology::Points, given),
            Mode::Lines => (Topology::Lines, given),
            Mode::LineLoop | Mode::LineStrip => {
                (Topology::Lines, given.windows(2).flatten().copied().collect())
            }
            Mode::Triangles => (Topology::Triangles, given),
            Mode::TriangleStrip => {
                (Topology::Triangles, given.windows(3).enumerate().flat_map(strip).collect())
            }
            Mode::TriangleFan => {
                let blades = given.windows(3).flat_map(|it| [it[1], it[2], given[0]]);
                (Topology::Triangles, blades.collect())
            }
        })
    }
}

fn attribute(json: &Primitive, semantic: Semantic) -> Option<Index<Accessor>> {
    json.attributes.get(&Checked::Valid(semantic)).copied()
}

/// Chooses the file's vertices that the mesh has, and renumbers `indices` to suit.
fn pick(indices: &mut Vec<u32>, count: usize, is_flat: bool) -> Vec<u32> {
    if is_flat {
        return std::mem::replace(indices, (0..indices.len() as u32).collect());
    }
    if indices.len() >= count {
        return (0..count as u32).collect();
    }
    // Primitives may each use a little of one large list.
    let mut picked = indices.clone();
    picked.sort_unstable();
    picked.dedup();
    indices.iter_mut().for_each(|index| *index = picked.partition_point(|it| it < index) as u32);
    picked
}

fn flat_normals(corners: &[Vec3]) -> Vec<Vec3> {
    let normal =
        |&it: &[Vec3; 3]| area_vector(it).try_normalize().map_or(Vec3::Y, |it| it.as_vec3());
    corners.as_chunks().0.iter().flat_map(|triangle| [normal(triangle); 3]).collect()
}

impl Vertices<'_> {
    fn read<const N: usize, T>(
        &self,
        semantic: Semantic,
        types: &[Type],
        make: fn([f32; N]) -> T,
    ) -> Result<Option<Vec<T>>> {
        let at = format!("{}.attributes.{}", self.at, semantic.to_string());
        attribute(self.json, semantic).map(|index| self.gather(index, types, make, &at)).transpose()
    }

    fn gather<const N: usize, T>(
        &self,
        index: Index<Accessor>,
        types: &[Type],
        make: fn([f32; N]) -> T,
        at: &str,
    ) -> Result<Vec<T>> {
        let floats = self.importer.mended_floats(index, types, at)?;
        let (found, count) = (floats.count(), self.count);
        if found != count {
            return Err(format!("{at}: it has {found} elements, and POSITION has {count}"));
        }
        if let Some(element) = floats.first_broken {
            let cause = format_args!("element {element} is not a finite number; zero is used");
            self.importer.advise(at, cause);
        }
        Ok(self.picked.iter().map(|&vertex| make(floats.get(vertex as usize))).collect())
    }

    fn morph_targets(&self) -> Result<Vec<MorphTarget>> {
        let targets = self.json.targets.iter().flatten().enumerate().map(|(number, target)| {
            let read = |index: Option<Index<Accessor>>, name: &str| {
                let at = format!("{}.targets[{number}].{name}", self.at);
                index.map_or(Ok(Vec::new()), |it| {
                    self.gather(it, &[Type::Vec3], Vec3::from_array, &at)
                })
            };
            Ok(MorphTarget {
                positions: read(target.positions, "POSITION")?,
                normals: read(target.normals, "NORMAL")?,
                tangents: read(target.tangents, "TANGENT")?,
            })
        });
        targets.collect()
    }

    /// Of more than four joints, the strongest.
    fn influences(&self) -> Result<Option<Vec<Influences>>> {
        let mut all: Option<Vec<Influences>> = None;
        for set in 0.. {
            let joints = self.read(Semantic::Joints(set), &[Type::Vec4], |it: [f32; 4]| it)?;
            let weights = self.read(Semantic::Weights(set), &[Type::Vec4], |it: [f32; 4]| it)?;
            let Some((joints, weights)) = joints.zip(weights) else { break };
            let all = all.get_or_insert_with(|| vec![Influences::default(); joints.len()]);
            for (kept, (joints, weights)) in all.iter_mut().zip(joints.into_iter().zip(weights)) {
                for (joint, weight) in joints.into_iter().zip(weights) {
                    let place = kept.weights.partition_point(|&it| it >= weight);
                    if place < 4 {
                        kept.joints[place..].rotate_right(1);
                        kept.weights[place..].rotate_right(1);
                        (kept.joints[place], kept.weights[place]) = (joint as u16, weight);
                    }
                }
            }
        }
        for Influences { weights, .. } in all.iter_mut().flatten() {
            let sum: f32 = weights.iter().sum();
            *weights = weights.map(|weight| if sum > 0.0 { weight / sum } else { 0.0 });
        }
        Ok(all)
    }
}
