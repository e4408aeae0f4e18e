use windback_math::UVec2;
use windback_rhi::Format;

/// A texture that stages pass to each other, known by its name. The view makes it when a stage
/// first writes it, and keeps it from frame to frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FrameTexture {
    /// What stages, errors and [`View::show`](crate::View::show) call it.
    pub name: &'static str,
    /// How a texel is stored. The texture starts each frame as zeroes, which in depth is far.
    pub format: Format,
    /// How large it is.
    pub extent: Extent,
    /// How [`View::show`](crate::View::show) turns it into a picture.
    pub look: Look,
    /// Whether it has smaller copies, which [`make_mips`](crate::StageContext::make_mips) draws.
    pub mips: bool,
    /// Whether it starts a frame with what the frame before left in it. It is zeroes only when it
    /// is new: after a frame that did not use it, or a change of its size.
    pub kept: bool,
}

/// The size of a [`FrameTexture`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Extent {
    /// The view's width and height divided by this, rounded up.
    ViewOver(u32),
    /// This many texels across, and this many down.
    Texels(u32, u32),
}

/// What the values of a [`FrameTexture`] mean to someone who looks at it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Look {
    /// Linear colours from 0 to 1.
    Color,
    /// Linear colours with no upper bound.
    Light,
    /// Directions as `encode_normal` in `surface.wgsl` packs them.
    Normal,
    /// Metres in the first channel, as a float or as the bits of one.
    Distance,
    /// Reversed perspective depth.
    Depth,
    /// A number from 0 to 1 in the first channel.
    Grey,
    /// Whole numbers that name things: each is given a colour of its own.
    Label,
}

impl FrameTexture {
    /// Surface colour, with ambient occlusion in alpha.
    pub const ALBEDO: Self = Self::new("albedo", Format::Rgba8Srgb);
    /// The normal in two channels, roughness with the shading, and metallic with specular.
    pub const NORMAL: Self = Self::new("normal", Format::Rgba16Float).with_look(Look::Normal);
    /// Metres along the camera's axis, as the bits of an `f32`; 0 where there is no surface.
    pub const LINEAR_DEPTH: Self =
        Self::new("linear_depth", Format::R32Uint).with_look(Look::Distance);
    /// The depth buffer: 1 is near and 0 is far.
    pub const DEPTH: Self = Self::new("depth", Format::Depth32Float).with_look(Look::Depth);
    /// The light that reaches the camera, times its exposure. Alpha is how much of the pixel is covered.
    pub const LIGHT: Self = Self::new("light", Format::Rgba16Float).with_look(Look::Light);
    /// The light buffer before the transparent surfaces, for glass to show. Alpha is depth in metres.
    pub const BACKDROP: Self =
        Self::new("backdrop", Format::Rgba16Float).with_look(Look::Light).with_mips();
    /// The share of ambient light that nearby surfaces let through.
    pub const OCCLUSION: Self = Self::new("occlusion", Format::R8Unorm).with_look(Look::Grey);
    /// One texel: what automatic exposure multiplies the light buffer by.
    pub const EXPOSURE: Self = Self::new("exposure", Format::R16Float)
        .with_extent(Extent::Texels(1, 1))
        .with_look(Look::Grey);
    /// The light buffer as it would be if all of it were scattered. A texel is 2 x 2 pixels.
    pub const BLOOM: Self = Self::new("bloom", Format::Rgba16Float)
        .with_extent(Extent::ViewOver(2))
        .with_look(Look::Light);
    /// The picture, in linear colours from 0 to 1. Its last writers draw into the target itself.
    pub const OUTPUT: Self = Self::new("output", Format::Rgba8Srgb);

    /// A texture of colours, of the view's size.
    pub const fn new(name: &'static str, format: Format) -> Self {
        Self {
            name,
            format,
            extent: Extent::ViewOver(1),
            look: Look::Color,
            mips: false,
            kept: false,
        }
    }

    /// Sets [`extent`](Self::extent).
    pub const fn with_extent(self, extent: Extent) -> Self {
        Self { extent, ..self }
    }

    /// Sets [`look`](Self::look).
    pub const fn with_look(self, look: Look) -> Self {
        Self { look, ..self }
    }

    /// Sets [`mips`](Self::mips).
    pub const fn with_mips(self) -> Self {
        Self { mips: true, ..self }
    }

    /// Makes it [`kept`](Self::kept).
    pub const fn kept(self) -> Self {
        Self { kept: true, ..self }
    }

    /// Its width and height in a view of this size.
    pub fn size(&self, view: UVec2) -> UVec2 {
        match self.extent {
            Extent::ViewOver(divisor) => view.map(|side| side.div_ceil(divisor.max(1))),
            Extent::Texels(width, height) => UVec2::new(width, height),
        }
    }
}

pub(crate) fn holds_whole_numbers(format: Format) -> bool {
    use Format::*;
    matches!(format, R8Uint | R16Uint | R32Uint | Rg32Uint | Rgba32Uint)
}
