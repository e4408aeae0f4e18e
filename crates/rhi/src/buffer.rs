//! Describing a buffer.

use crate::Label;

/// What a buffer holds. It is one thing for life, as WebGL2 requires.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BufferUsage {
    /// Data for each vertex or for each instance.
    Vertex,
    /// Indices.
    Index,
    /// Uniforms.
    Uniform,
}

/// Describes a [`Buffer`](crate::Buffer). It starts as zeroes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BufferDesc {
    /// Its name in errors.
    pub label: Label,
    /// What it holds.
    pub usage: BufferUsage,
    /// In bytes: a multiple of 4, and not zero.
    pub size: u64,
}

impl BufferDesc {
    /// A buffer of `size` bytes.
    pub fn new(label: impl Into<Label>, usage: BufferUsage, size: u64) -> Self {
        Self { label: label.into(), usage, size }
    }
}

/// The width of an index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum IndexFormat {
    /// Two bytes. WebGL2 reserves the index 65,535.
    U16,
    /// Four bytes.
    U32,
}

impl IndexFormat {
    /// Bytes in one index.
    pub const fn size(self) -> u32 {
        match self {
            Self::U16 => 2,
            Self::U32 => 4,
        }
    }
}
