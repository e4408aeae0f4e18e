#![doc = include_str!("../README.md")]

mod assets;
mod camera;
mod composition;
mod error;
mod fog;
mod gpu;
mod light;
mod lines;
mod pipeline;
mod post;
mod range;
mod renderer;
mod scene;
mod shader;
mod sky;
pub mod stages;
mod view;

pub use assets::material::variant::Surfaces;
pub use assets::{MaterialId, MeshId, PanoramaId, TextureId};
pub use camera::{Camera, Projection, ToneCurve};
pub use composition::{Composition, Layer, PixelRect};
pub use error::{Error, Result};
pub use fog::Fog;
pub use gpu::Owned;
pub use light::{DirectionalLight, Light, PointLight, SpotLight};
pub use lines::{Lines, Pen};
pub use pipeline::{
    Draw, Extent, FrameInfo, FrameTexture, Look, Pipeline, Stage, StageContext, Uses,
};
pub use post::{AmbientOcclusion, AutoExposure, Bloom, Outline};
pub use renderer::{FrameStats, Renderer, Target};
pub use scene::{LightId, Object, ObjectId, RenderScene, RenderSets};
pub use shader::{MaterialShader, ShaderFile, check_shader};
pub use sky::Sky;
pub use view::{ShadowMap, View, Viewpoint};
