mod builder;
mod deform;
pub(crate) mod normals;
mod primitive;
mod tangents;

use windback_math::{Aabb, Vec2, Vec3, Vec4};

pub use builder::{MeshBuilder, MeshError};
pub use deform::{Influences, MorphTarget};

/// What a [`Mesh`]'s indices list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Topology {
    /// Three vertices each, counter-clockwise when seen from the front.
    #[default]
    Triangles,
    /// Two vertices each.
    Lines,
    /// One vertex each.
    Points,
}

/// Indexed triangles, lines or points.
///
/// A mesh is valid by construction: every index is in range, every number is finite, and every
/// vertex has a position, a unit normal, a unit tangent and texture coordinates. Make one with
/// [`Mesh::builder`], or from a [`Primitive`](windback_math::Primitive) with `Mesh::from`.
#[derive(Clone, PartialEq)]
pub struct Mesh {
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    tangents: Vec<Vec4>,
    uvs: Vec<Vec2>,
    second_uvs: Option<Vec<Vec2>>,
    colors: Option<Vec<Vec4>>,
    influences: Option<Vec<Influences>>,
    morph_targets: Vec<MorphTarget>,
    topology: Topology,
    indices: Vec<u32>,
    bounds: Aabb,
}

impl Mesh {
    /// Starts a mesh from its vertices' positions.
    pub fn builder(positions: impl Into<Vec<Vec3>>) -> MeshBuilder {
        MeshBuilder::new(positions.into())
    }

    /// Positions, in metres.
    pub fn positions(&self) -> &[Vec3] {
        &self.positions
    }

    /// Unit normals, one a vertex.
    pub fn normals(&self) -> &[Vec3] {
        &self.normals
    }

    /// Unit tangents, one a vertex, as in glTF: `xyz` points the way that `u` grows, and
    /// `normal.cross(xyz) * w` points up the picture.
    pub fn tangents(&self) -> &[Vec4] {
        &self.tangents
    }

    /// Texture coordinates, one pair a vertex. (0, 0) is the picture's top left corner.
    pub fn uvs(&self) -> &[Vec2] {
        &self.uvs
    }

    /// A second pair of texture coordinates for each vertex, if the mesh has them.
    pub fn second_uvs(&self) -> Option<&[Vec2]> {
        self.second_uvs.as_deref()
    }

    /// Linear RGBA colours, one a vertex, if the mesh has them.
    pub fn colors(&self) -> Option<&[Vec4]> {
        self.colors.as_deref()
    }

    /// Whether the indices list triangles, lines or points.
    pub fn topology(&self) -> Topology {
        self.topology
    }

    /// Three vertex numbers for each triangle, two for each line, or one for each point.
    pub fn indices(&self) -> &[u32] {
        &self.indices
    }

    /// The vertex numbers of each triangle. Lines and points have none.
    pub fn triangle_indices(&self) -> &[[u32; 3]] {
        match self.topology {
            Topology::Triangles => self.indices.as_chunks().0,
            Topology::Lines | Topology::Points => &[],
        }
    }

    /// The box around the vertices that are indexed; a point at the origin if there are none.
    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// The number of triangles, degenerate ones included.
    pub fn triangle_count(&self) -> usize {
        self.triangle_indices().len()
    }

    /// The corners of each triangle.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [Vec3; 3]> {
        let triangles = self.triangle_indices().iter();
        triangles.map(|triangle| triangle.map(|index| self.positions[index as usize]))
    }

    /// The surface area, in square metres.
    pub fn area(&self) -> f64 {
        self.triangles().map(|corners| normals::area_vector(corners).length()).sum()
    }
}

impl std::fmt::Debug for Mesh {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Mesh")
            .field("vertices", &self.positions.len())
            .field("topology", &self.topology)
            .field("triangles", &self.triangle_count())
            .field("bounds", &self.bounds)
            .finish_non_exhaustive()
    }
}
