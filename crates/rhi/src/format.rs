//! The formats of texels and of vertex attributes.

/// The type of number that a shader sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Number {
    Float,
    Uint,
    Sint,
}

impl Number {
    pub(crate) const fn wgsl(self) -> &'static str {
        match self {
            Self::Float => "f32",
            Self::Uint => "u32",
            Self::Sint => "i32",
        }
    }
}

/// How a texel is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// One byte, 0 to 1.
    R8Unorm,
    /// Two bytes, each 0 to 1.
    Rg8Unorm,
    /// Four bytes, each 0 to 1, with no transfer curve: for data such as normals.
    Rgba8Unorm,
    /// Four bytes of sRGB colour. Shaders read, write and blend linear values.
    Rgba8Srgb,
    /// [`Rgba8Srgb`](Self::Rgba8Srgb) with blue first. Only a window's frame has this format.
    Bgra8Srgb,
    /// Ten bits for each colour and two for alpha, 0 to 1.
    Rgb10A2Unorm,
    /// Three small unsigned floats in four bytes. A target only with
    /// [`Capabilities::packed_float_targets`](crate::Capabilities::packed_float_targets).
    Rg11B10Float,
    /// One half float.
    R16Float,
    /// Two half floats.
    Rg16Float,
    /// Four half floats: the usual HDR target.
    Rgba16Float,
    /// One float. Neither filtered nor blended, and a target only with
    /// [`Capabilities::float32_targets`](crate::Capabilities::float32_targets).
    R32Float,
    /// Two floats, with the limits of [`R32Float`](Self::R32Float).
    Rg32Float,
    /// Four floats, with the limits of [`R32Float`](Self::R32Float).
    Rgba32Float,
    /// One 8-bit unsigned integer.
    R8Uint,
    /// One 16-bit unsigned integer.
    R16Uint,
    /// One 32-bit unsigned integer.
    R32Uint,
    /// Two 32-bit unsigned integers.
    Rg32Uint,
    /// Four 32-bit unsigned integers.
    Rgba32Uint,
    /// 16-bit depth. Depth textures are drawn into and sampled, never written, copied or read back.
    Depth16Unorm,
    /// Floating-point depth.
    Depth32Float,
}

impl Format {
    /// Bytes in one texel.
    pub const fn texel_size(self) -> u32 {
        use Format::*;
        match self {
            R8Unorm | R8Uint => 1,
            Rg8Unorm | R16Float | R16Uint | Depth16Unorm => 2,
            Rgba8Unorm | Rgba8Srgb | Bgra8Srgb | Rgb10A2Unorm | Rg11B10Float | Rg16Float
            | R32Float | R32Uint | Depth32Float => 4,
            Rgba16Float | Rg32Float | Rg32Uint => 8,
            Rgba32Float | Rgba32Uint => 16,
        }
    }

    /// How many numbers a texel holds.
    pub const fn channels(self) -> u32 {
        use Format::*;
        match self {
            R8Unorm | R16Float | R32Float | R8Uint | R16Uint | R32Uint | Depth16Unorm
            | Depth32Float => 1,
            Rg8Unorm | Rg16Float | Rg32Float | Rg32Uint => 2,
            Rg11B10Float => 3,
            Rgba8Unorm | Rgba8Srgb | Bgra8Srgb | Rgb10A2Unorm | Rgba16Float | Rgba32Float
            | Rgba32Uint => 4,
        }
    }

    /// Whether it holds depth.
    pub const fn is_depth(self) -> bool {
        matches!(self, Self::Depth16Unorm | Self::Depth32Float)
    }

    /// Whether the GPU encodes what is written to it as sRGB, and decodes what is read.
    pub const fn is_srgb(self) -> bool {
        matches!(self, Self::Rgba8Srgb | Self::Bgra8Srgb)
    }

    /// Whether it can be filtered linearly and blended on every device.
    pub const fn is_filterable(self) -> bool {
        matches!(self.number(), Number::Float)
            && !self.is_depth()
            && !matches!(self, Self::R32Float | Self::Rg32Float | Self::Rgba32Float)
    }

    pub(crate) const fn number(self) -> Number {
        use Format::*;
        match self {
            R8Uint | R16Uint | R32Uint | Rg32Uint | Rgba32Uint => Number::Uint,
            _ => Number::Float,
        }
    }
}

/// How a vertex attribute is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum VertexFormat {
    /// `f32`.
    Float32,
    /// `[f32; 2]`.
    Float32x2,
    /// `[f32; 3]`.
    Float32x3,
    /// `[f32; 4]`.
    Float32x4,
    /// Two half floats.
    Float16x2,
    /// Four half floats.
    Float16x4,
    /// `[u8; 4]`, seen as floats from 0 to 1.
    Unorm8x4,
    /// `[i8; 4]`, seen as floats from -1 to 1.
    Snorm8x4,
    /// `[u16; 2]`, seen as floats from 0 to 1.
    Unorm16x2,
    /// `[u16; 4]`, seen as floats from 0 to 1.
    Unorm16x4,
    /// `[i16; 2]`, seen as floats from -1 to 1.
    Snorm16x2,
    /// `[i16; 4]`, seen as floats from -1 to 1.
    Snorm16x4,
    /// `[u8; 4]`, seen as `vec4<u32>`.
    Uint8x4,
    /// `[u16; 4]`, seen as `vec4<u32>`.
    Uint16x4,
    /// `u32`.
    Uint32,
    /// `[u32; 2]`.
    Uint32x2,
    /// `[u32; 4]`.
    Uint32x4,
    /// `i32`.
    Sint32,
}

impl VertexFormat {
    /// Bytes in one attribute.
    pub const fn size(self) -> u32 {
        use VertexFormat::*;
        match self {
            Float32 | Float16x2 | Unorm8x4 | Snorm8x4 | Unorm16x2 | Snorm16x2 | Uint8x4
            | Uint32 | Sint32 => 4,
            Float32x2 | Float16x4 | Unorm16x4 | Snorm16x4 | Uint16x4 | Uint32x2 => 8,
            Float32x3 => 12,
            Float32x4 | Uint32x4 => 16,
        }
    }

    pub(crate) const fn number(self) -> Number {
        use VertexFormat::*;
        match self {
            Uint8x4 | Uint16x4 | Uint32 | Uint32x2 | Uint32x4 => Number::Uint,
            Sint32 => Number::Sint,
            _ => Number::Float,
        }
    }
}
