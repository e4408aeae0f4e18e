//! The tree, transforms, aspects and scene files, on plain worlds.

mod aspects;
mod editing;
mod files;
mod fixture;
mod formatting;
mod level;
mod merging;
mod prefabs;
mod presentation;
mod requirements;
mod saves;
mod signals;
mod spawning;
mod transforms;
mod tree;
