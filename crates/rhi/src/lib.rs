#![doc = include_str!("../README.md")]

pub mod backend;
mod binding;
mod blend;
mod buffer;
mod capabilities;
mod command;
mod device;
mod error;
mod format;
mod handle;
mod pipeline;
mod recording;
mod sampler;
mod shader;
mod texture;

pub use binding::{
    BindGroupDesc, Group, GroupLayout, Resource, SampleType, SamplerType, Slot, Uniform,
    UniformField,
};
pub use blend::{Blend, BlendFactor, BlendOp};
pub use buffer::{BufferDesc, BufferUsage, IndexFormat};
pub use capabilities::{Capabilities, Stats};
pub use command::{Command, CommandList, Load, PassDesc};
pub use device::Device;
pub use error::{Error, ErrorKind, Label, Result, SourceLocation};
pub use format::{Format, VertexFormat};
pub use handle::{BindGroup, Buffer, Handle, Object, Pipeline, Sampler, Shader, Texture};
pub use pipeline::{
    Attribute, ColorTarget, Cull, DepthState, PipelineDesc, Topology, VertexLayout,
};
pub use recording::{Call, Recording};
pub use sampler::{Compare, Filter, SamplerDesc, Wrap};
pub use shader::{Declared, ShaderDesc, ShaderScalar, Variable};
pub use texture::{Frame, Pixels, Rect, Slice, TextureDesc, TextureShape};
