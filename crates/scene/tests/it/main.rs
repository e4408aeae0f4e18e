//! The tree, transforms, aspects and scene files, on plain worlds.

mod aspects;
mod files;
mod fixture;
mod prefabs;
mod presentation;
mod requirements;
mod saves;
mod signals;
mod spawning;
mod transforms;
mod tree;
