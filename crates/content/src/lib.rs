#![doc = include_str!("../README.md")]

mod animation;
mod atlas;
mod draw_list;
mod error;
mod height_field;
mod image;
mod import;
mod material;
mod mesh;
mod model;
mod source;
mod tile_map;

pub use animation::{Channel, Clip, Interpolation, Joint, Keys, Skin};
pub use atlas::{Atlas, AtlasClip, AtlasFault, AtlasGrid, AtlasRegion, Cutout, Frame};
pub use atlas::{Playback, SpriteSheet};
pub use draw_list::{Brush, DrawBatch, DrawList, DrawVertex, Sampling};
pub use error::Error;
pub use height_field::{HeightField, HeightFieldError};
pub use image::{ColorSpace, Image, ImageError, Level, PixelFormat, Pixels};
pub use material::{AlphaMode, Map, Mapping, Mappings, Material, Shading, Wrap};
pub use material::{MaterialInstance, Parameter, Shader, ShaderText};
pub use mesh::{Influences, Mesh, MeshBuilder, MeshError, MorphTarget, Topology};
pub use model::{
    Beam, Lens, Model, ModelCamera, ModelLight, ModelMesh, ModelNode, ModelScene, Part,
};
pub use source::{FolderSource, MemorySource, Source};
pub use tile_map::{Tile, TileMap};
