//! The public behaviour of the octree, the triangle mesh and solids.

mod edges;
mod mesh;
mod properties;
mod solids;
mod twin;
