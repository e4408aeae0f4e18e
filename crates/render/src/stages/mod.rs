//! The built-in stages. Each uses only what a stage from outside the crate can.

mod forward;
mod fxaa;
mod geometry;
mod inspect;
mod lighting;
mod lines;
mod shadow;
mod skybox;
mod tonemap;
mod transparent;

pub use forward::ForwardStage;
pub use fxaa::FxaaStage;
pub use geometry::GeometryStage;
pub(crate) use inspect::InspectStage;
pub use lighting::LightingStage;
pub use lines::LinesStage;
pub use shadow::ShadowStage;
pub use skybox::SkyboxStage;
pub use tonemap::TonemapStage;
pub use transparent::{BackdropStage, TransparentStage};
