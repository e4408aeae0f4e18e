mod node;

use std::sync::Arc;

use windback_ids::Ref;
use windback_math::{Aabb, Affine3A, Vec3};

use crate::mesh::normals::area_vector;
use crate::{Clip, Error, Image, Material, Mesh, Skin};
pub use node::{Beam, Lens, ModelCamera, ModelLight, ModelMesh, ModelNode, ModelScene};

/// Meshes with their materials and the images that those name: what a model file holds.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Model {
    /// What is drawn, in file order. Of a tree of nodes, it is the scene that is shown, at rest.
    pub parts: Vec<Part>,
    /// Every material that the file defines, used or not, with its name, in file order.
    pub materials: Vec<(String, Arc<Material>)>,
    /// The textures of the parts' materials, with mipmaps. Each is named by its path in the source,
    /// with a suffix such as `#normal` unless it is that file read as colours. A texture that is
    /// not here is missing: draw a placeholder.
    pub images: Vec<(Ref<Image>, Arc<Image>)>,
    /// The paths of the image files that were found and decoded to make `images`. One within the
    /// model's file is named like `fox.glb#images[0]`.
    pub texture_files: Vec<String>,
    /// The file's nodes, of all its scenes. An OBJ file has none.
    pub nodes: Vec<ModelNode>,
    /// What nodes draw.
    pub meshes: Vec<ModelMesh>,
    /// At least one, if there are nodes.
    pub scenes: Vec<ModelScene>,
    /// Which of `scenes` is drawn and instanced.
    pub shown_scene: usize,
    /// What moves the vertices of nodes' meshes.
    pub skins: Vec<Skin>,
    /// What moves nodes.
    pub clips: Vec<Clip>,
    /// The extensions of its format that the file uses, supported or not.
    pub extensions_used: Vec<String>,
    /// Those that it cannot do without.
    pub extensions_required: Vec<String>,
    /// Faults that the importer worked round.
    pub warnings: Vec<Error>,
}

/// One mesh of a [`Model`] and the material that it is drawn with.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Part {
    /// The name of the object in the file. It may be empty, and parts may share one.
    pub name: String,
    /// Parts may share one.
    pub mesh: Arc<Mesh>,
    /// From the mesh's space to the model's. It may mirror, which leaves front faces in front.
    pub transform: Affine3A,
    /// One of the model's [`materials`](Model::materials), or the default material. Lines and points
    /// that have no normals get an unlit copy.
    pub material: Arc<Material>,
}

impl Part {
    /// A part from owned or shared data.
    pub fn new(
        name: impl Into<String>,
        mesh: impl Into<Arc<Mesh>>,
        material: impl Into<Arc<Material>>,
    ) -> Self {
        let (name, mesh, material) = (name.into(), mesh.into(), material.into());
        Self { name, mesh, transform: Affine3A::IDENTITY, material }
    }

    /// Sets [`transform`](Self::transform).
    #[must_use]
    pub fn with_transform(self, transform: Affine3A) -> Self {
        Self { transform, ..self }
    }

    /// The mesh's positions, in the model's space.
    pub fn positions(&self) -> impl ExactSizeIterator<Item = Vec3> {
        self.mesh.positions().iter().map(|&position| self.transform.transform_point3(position))
    }

    /// The vertex numbers of each triangle, counter-clockwise in the model's space.
    pub fn triangle_indices(&self) -> impl ExactSizeIterator<Item = [u32; 3]> {
        let is_mirrored = self.transform.matrix3.determinant() < 0.0;
        let triangles = self.mesh.triangle_indices().iter();
        triangles.map(move |&[a, b, c]| if is_mirrored { [a, c, b] } else { [a, b, c] })
    }

    /// The corners of each triangle, in the model's space.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [Vec3; 3]> {
        self.triangle_indices().map(|triangle| triangle.map(|index| self.position(index)))
    }

    /// The tightest box round what is drawn, in the model's space; empty if nothing is.
    pub fn bounds(&self) -> Aabb {
        let axes = self.transform.matrix3.to_cols_array();
        let is_upright = axes.iter().enumerate().all(|(at, &it)| at % 4 == 0 || it == 0.0);
        if is_upright && !self.mesh.indices().is_empty() {
            let Aabb { min, max } = self.mesh.bounds();
            return Aabb::from_points([min, max].map(|it| self.transform.transform_point3(it)));
        }
        Aabb::from_points(self.mesh.indices().iter().map(|&index| self.position(index)))
    }

    fn position(&self, index: u32) -> Vec3 {
        self.transform.transform_point3(self.mesh.positions()[index as usize])
    }
}

impl Model {
    /// A model of these parts, with no images.
    pub fn new(parts: impl IntoIterator<Item = Part>) -> Self {
        Self { parts: parts.into_iter().collect(), ..Self::default() }
    }

    /// The image that a material's texture names, unless it is missing.
    pub fn image(&self, texture: &Ref<Image>) -> Option<&Arc<Image>> {
        self.images.iter().find(|(name, _)| name == texture).map(|(_, image)| image)
    }

    /// The number of triangles in all parts, degenerate ones included.
    pub fn triangle_count(&self) -> usize {
        self.parts.iter().map(|part| part.mesh.triangle_count()).sum()
    }

    /// The surface area of all parts, in square metres.
    pub fn area(&self) -> f64 {
        let area = |part: &Part| part.triangles().map(|it| area_vector(it).length()).sum::<f64>();
        self.parts.iter().map(area).sum()
    }

    /// The box around all parts; a point at the origin if there are none.
    pub fn bounds(&self) -> Aabb {
        self.parts
            .iter()
            .filter(|part| !part.mesh.indices().is_empty())
            .map(Part::bounds)
            .reduce(|a, b| a.union(&b))
            .unwrap_or(Aabb { min: Vec3::ZERO, max: Vec3::ZERO })
    }

    /// The number of image files that were found and decoded.
    pub fn texture_count(&self) -> usize {
        self.texture_files.len()
    }
}

impl From<Mesh> for Model {
    /// One part with the default material.
    fn from(mesh: Mesh) -> Self {
        Self::new([Part::new("", mesh, Material::default())])
    }
}
