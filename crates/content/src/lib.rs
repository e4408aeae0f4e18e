#![doc = include_str!("../README.md")]

mod error;
mod height_field;
mod image;
mod import;
mod material;
mod mesh;
mod model;
mod source;

pub use error::Error;
pub use height_field::{HeightField, HeightFieldError};
pub use image::{ColorSpace, Image, ImageError, Level, PixelFormat, Pixels};
pub use material::{AlphaMode, Map, Mapping, Mappings, Material, Shading, Wrap};
pub use mesh::{Mesh, MeshBuilder, MeshError, Topology};
pub use model::{Model, Part};
pub use source::{FolderSource, MemorySource, Source};
