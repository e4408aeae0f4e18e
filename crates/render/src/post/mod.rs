//! The settings of the effects that a [`Camera`](crate::Camera) can ask for.

mod auto_exposure;
mod bloom;
mod occlusion;
mod outline;

pub use auto_exposure::AutoExposure;
pub use bloom::Bloom;
pub use occlusion::AmbientOcclusion;
pub use outline::Outline;
