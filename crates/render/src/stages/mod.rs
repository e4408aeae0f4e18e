//! The built-in stages. Each uses only what a stage from outside the crate can.

mod bloom;
mod exposure;
mod forward;
mod fxaa;
mod geometry;
mod inspect;
mod lighting;
mod lines;
mod occlusion;
mod outline;
mod shadow;
mod signs;
mod skybox;
mod tonemap;
mod transparent;

pub use bloom::BloomStage;
pub use exposure::ExposureStage;
pub use forward::ForwardStage;
pub use fxaa::FxaaStage;
pub use geometry::GeometryStage;
pub(crate) use inspect::InspectStage;
pub use lighting::LightingStage;
pub use lines::LinesStage;
pub use occlusion::OcclusionStage;
pub use outline::OutlineStage;
pub use shadow::ShadowStage;
pub use signs::SignsStage;
pub use skybox::SkyboxStage;
pub use tonemap::TonemapStage;
pub use transparent::{BackdropStage, TransparentStage};
