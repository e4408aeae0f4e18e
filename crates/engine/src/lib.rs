#![doc = include_str!("../README.md")]

// So that the derive can name this crate from within it.
extern crate self as windback;

mod announce;
#[cfg(feature = "audio")]
pub mod audio;
#[cfg(feature = "physics")]
pub mod collision2d;
pub mod content;
#[cfg(feature = "render")]
mod drawings;
pub mod fade;
mod fly;
#[cfg(feature = "log")]
mod log;
mod material;
#[cfg(feature = "physics")]
pub mod physics;
#[cfg(all(feature = "render", feature = "spatial"))]
pub mod picking;
mod picture;
pub mod prelude;
#[cfg(feature = "render")]
pub mod render;
mod resource_file;
#[cfg(any(feature = "render", feature = "window"))]
mod size;
#[cfg(feature = "spatial")]
pub mod spatial;
pub mod sprites;
mod standard;
#[cfg(feature = "ui")]
pub mod statistics;
pub mod testing;
#[cfg(feature = "ui")]
pub mod text;
mod text_entry;
#[cfg(feature = "ui")]
pub mod ui;
#[cfg(feature = "window")]
pub mod window;

#[cfg(feature = "render")]
pub use drawings::Overlay;
pub use fly::{FlyCamera, FlyCameraPlugin};
#[cfg(feature = "log")]
pub use log::LogPlugin;
pub use standard::Standard;
pub use text_entry::TextEntry;
#[cfg(feature = "render")]
pub use windback_rhi as rhi;
pub use {
    windback_ecs as ecs, windback_input as input, windback_math as math,
    windback_resources as resources, windback_runtime as runtime, windback_scene as scene,
    windback_signals as signals,
};

/// A type's fields as data, and values to and from RON and JSON.
pub mod reflect {
    pub use windback_reflect::{ReflectThroughEngine as Reflect, *};
}
