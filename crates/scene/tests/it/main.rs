//! The tree, transforms, aspects and scene files, on plain worlds.

mod aspects;
mod files;
mod fixture;
mod presentation;
mod saves;
mod transforms;
mod tree;
