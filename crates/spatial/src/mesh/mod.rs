//! Triangles that stay put, in a tree of boxes eight wide.

mod build;
mod query;
mod sweep;
mod tree;
mod triangle;

use std::fmt;
use std::sync::Arc;

use windback_math::{Aabb, Vec3};

pub use self::query::{ClosestPoint, RayHit};
pub use self::sweep::{Ellipsoid, SweepHit};
use self::tree::Tree;

const MAX_TRIANGLES: usize = 1 << 27;

/// Why a [`TriangleMesh`] could not be built.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum MeshError {
    /// There is no triangle.
    #[error("a mesh needs at least one triangle")]
    Empty,
    /// A vertex is infinite or not a number.
    #[error("vertex {vertex} must be finite, not {position}")]
    NotFinite {
        /// Its index.
        vertex: usize,
        /// Its value.
        position: Vec3,
    },
    /// A triangle names a vertex that is not there.
    #[error("triangle {triangle} names vertex {vertex}, but the mesh has {vertex_count} vertices")]
    OutOfRange {
        /// The triangle's index.
        triangle: usize,
        /// The index that it holds.
        vertex: u32,
        /// How many vertices there are.
        vertex_count: usize,
    },
    /// There are too many triangles.
    #[error("a mesh holds at most {MAX_TRIANGLES} triangles, not {0}; split it")]
    TooLarge(usize),
}

/// Triangles to cast rays at, sweep shapes against and search. Clones share one copy of the data.
///
/// Triangles keep the indices they were given with, and have two sides. One of no area is a line or
/// a point, which rays miss and the other queries find.
///
/// A query never allocates, and finds nothing if its shape holds a NaN or a negative size. Its
/// result has the same bits on every platform and in every build.
#[derive(Clone)]
pub struct TriangleMesh {
    data: Arc<Data>,
}

struct Data {
    vertices: Vec<Vec3>,
    indices: Vec<[u32; 3]>,
    tree: Tree,
    bounds: Aabb,
}

impl TriangleMesh {
    /// Builds a mesh from its vertices, and the indices of three of them for each triangle.
    pub fn new(vertices: Vec<Vec3>, indices: Vec<[u32; 3]>) -> Result<Self, MeshError> {
        check(&vertices, &indices)?;
        let corners_of = |triangle: u32| corners(&vertices, indices[triangle as usize]);
        let (tree, bounds) = build::build(indices.len() as u32, corners_of);
        Ok(Self { data: Arc::new(Data { vertices, indices, tree, bounds }) })
    }

    /// The vertices, as given.
    pub fn vertices(&self) -> &[Vec3] {
        &self.data.vertices
    }

    /// Each triangle's vertices, as given.
    pub fn indices(&self) -> &[[u32; 3]] {
        &self.data.indices
    }

    /// A triangle's corners, if there is one of that index.
    pub fn triangle(&self, index: u32) -> Option<[Vec3; 3]> {
        Some(corners(self.vertices(), *self.indices().get(index as usize)?))
    }

    /// The least box around the triangles.
    pub fn bounds(&self) -> Aabb {
        self.data.bounds
    }
}

impl fmt::Debug for TriangleMesh {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("TriangleMesh")
            .field("triangles", &self.data.indices.len())
            .field("bounds", &self.data.bounds)
            .finish_non_exhaustive()
    }
}

#[inline]
fn corners(vertices: &[Vec3], [a, b, c]: [u32; 3]) -> [Vec3; 3] {
    [vertices[a as usize], vertices[b as usize], vertices[c as usize]]
}

fn check(vertices: &[Vec3], indices: &[[u32; 3]]) -> Result<(), MeshError> {
    if indices.is_empty() {
        return Err(MeshError::Empty);
    }
    if indices.len() > MAX_TRIANGLES {
        return Err(MeshError::TooLarge(indices.len()));
    }
    if let Some(vertex) = vertices.iter().position(|position| !position.is_finite()) {
        return Err(MeshError::NotFinite { vertex, position: vertices[vertex] });
    }
    let (all, vertex_count) = (indices.as_flattened(), vertices.len());
    match all.iter().position(|&vertex| vertex as usize >= vertex_count) {
        Some(at) => Err(MeshError::OutOfRange { triangle: at / 3, vertex: all[at], vertex_count }),
        None => Ok(()),
    }
}
