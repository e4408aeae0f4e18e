//! Describing a sampler.

/// How neighbouring texels, or neighbouring mips, are mixed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Filter {
    /// The nearest one.
    Nearest,
    /// A weighted mean.
    Linear,
}

/// What lies beyond a texture's edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Wrap {
    /// The edge's texels.
    Clamp,
    /// The texture again.
    Repeat,
    /// The texture again, mirrored each time.
    Mirror,
}

/// When a new value passes against a stored one. With reversed depth, nearer is `Greater`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Compare {
    /// It never passes.
    Never,
    /// New < stored.
    Less,
    /// New <= stored.
    LessEqual,
    /// New == stored.
    Equal,
    /// New != stored.
    NotEqual,
    /// New >= stored.
    GreaterEqual,
    /// New > stored.
    Greater,
    /// It always passes.
    Always,
}

/// Describes a [`Sampler`](crate::Sampler). The default is [`SamplerDesc::linear`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct SamplerDesc {
    /// The filter where a texel is smaller than a pixel.
    pub min: Filter,
    /// The filter where a texel is larger than a pixel.
    pub mag: Filter,
    /// The filter between mips.
    pub mip: Filter,
    /// Beyond the left and right edges.
    pub wrap_u: Wrap,
    /// Beyond the top and bottom edges.
    pub wrap_v: Wrap,
    /// 1 to 16 samples at a slant; more than 1 needs all filters linear. A device without
    /// anisotropic filtering ignores it.
    pub anisotropy: u8,
    /// Makes it a `sampler_comparison`, for shadow maps.
    pub compare: Option<Compare>,
}

impl SamplerDesc {
    /// Trilinear and clamped.
    pub const fn linear() -> Self {
        Self::nearest().filters(Filter::Linear, Filter::Linear, Filter::Linear)
    }

    /// Unfiltered and clamped.
    pub const fn nearest() -> Self {
        let (filter, wrap) = (Filter::Nearest, Wrap::Clamp);
        Self {
            min: filter,
            mag: filter,
            mip: filter,
            wrap_u: wrap,
            wrap_v: wrap,
            anisotropy: 1,
            compare: None,
        }
    }

    /// Sets each filter.
    #[must_use]
    pub const fn filters(self, min: Filter, mag: Filter, mip: Filter) -> Self {
        Self { min, mag, mip, ..self }
    }

    /// Wraps both axes alike.
    #[must_use]
    pub const fn wrap(self, wrap: Wrap) -> Self {
        self.wrap_uv(wrap, wrap)
    }

    /// Wraps each axis in its own way.
    #[must_use]
    pub const fn wrap_uv(self, wrap_u: Wrap, wrap_v: Wrap) -> Self {
        Self { wrap_u, wrap_v, ..self }
    }

    /// Sets the most samples taken at a slant.
    #[must_use]
    pub const fn anisotropy(self, anisotropy: u8) -> Self {
        Self { anisotropy, ..self }
    }

    /// Makes it a comparison sampler.
    #[must_use]
    pub const fn compare(self, compare: Compare) -> Self {
        Self { compare: Some(compare), ..self }
    }

    pub(crate) fn filters_linearly(&self) -> bool {
        [self.min, self.mag, self.mip].contains(&Filter::Linear)
    }
}

impl Default for SamplerDesc {
    fn default() -> Self {
        Self::linear()
    }
}
