#![doc = include_str!("../README.md")]

mod assets;
mod camera;
mod canvas;
mod composition;
mod error;
mod flat;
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
mod sign;
mod sky;
pub mod stages;
mod view;

pub use assets::material::variant::Surfaces;
pub use assets::{MaterialId, MeshId, PanoramaId, TextureId};
pub use camera::{Camera, Projection, ToneCurve};
pub use canvas::{
    Blending, Camera2d, Canvas, CanvasImage, CanvasSprite, CanvasView, Framing, LineCap, LineJoin,
    Paint, Place, SheetTile, Stamp, Stroke, TileSheet, Viewpoint2d,
};
pub use composition::{Backdrop, Composition, Layer, PixelRect};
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
pub use sign::Sign;
pub use sky::Sky;
pub use view::{ShadowMap, View, Viewpoint};
