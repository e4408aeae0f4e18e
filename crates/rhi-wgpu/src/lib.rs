#![doc = include_str!("../README.md")]

mod api;
mod backend;
mod convert;
mod encode;
mod gpu;
mod objects;
mod open;
mod surface;
mod texture;

pub use api::{Api, ParseApiError};
pub use open::{DeviceDesc, OpenError};
/// The interface that this crate implements, so that it can be a program's only dependency.
pub use windback_rhi as rhi;
