#![doc = include_str!("../README.md")]

mod lanes;
mod mesh;
mod octree;
mod solids;

pub use mesh::{ClosestPoint, Ellipsoid, MeshError, RayHit, SweepHit, TriangleMesh};
pub use octree::{Hit, ItemId, Octree, OctreeError};
pub use solids::{Convex, LazyMesh, Solid, SolidHit, Solids};
