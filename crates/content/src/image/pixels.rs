/// What an image's red, green and blue values mean. Alpha is always linear.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub enum ColorSpace {
    /// Colours under the sRGB transfer curve: photographs, paintings and screenshots.
    #[default]
    Srgb,
    /// Amounts of light, or data such as normals.
    Linear,
}

/// How a pixel's four channels are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PixelFormat {
    /// A `u8` each.
    Rgba8,
    /// A `u16` each.
    Rgba16,
    /// An `f32` each, which may exceed 1.
    Rgba32Float,
}

/// Pixel data: red, green, blue and alpha in turn.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Pixels {
    /// 255 is 1.
    Rgba8(Vec<u8>),
    /// 65,535 is 1.
    Rgba16(Vec<u16>),
    /// Values may exceed 1.
    Rgba32Float(Vec<f32>),
}

impl Pixels {
    /// How a pixel is stored.
    pub fn format(&self) -> PixelFormat {
        match self {
            Self::Rgba8(_) => PixelFormat::Rgba8,
            Self::Rgba16(_) => PixelFormat::Rgba16,
            Self::Rgba32Float(_) => PixelFormat::Rgba32Float,
        }
    }

    /// The data as it lies in memory, ready to upload.
    pub fn as_bytes(&self) -> &[u8] {
        match self {
            Self::Rgba8(values) => values,
            Self::Rgba16(values) => bytemuck::cast_slice(values),
            Self::Rgba32Float(values) => bytemuck::cast_slice(values),
        }
    }

    /// Each pixel's stored values, integers scaled to 0..=1.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = [f32; 4]> {
        (0..self.value_count() / 4).map(|index| self.get(index))
    }

    pub(super) fn value_count(&self) -> usize {
        match self {
            Self::Rgba8(values) => values.len(),
            Self::Rgba16(values) => values.len(),
            Self::Rgba32Float(values) => values.len(),
        }
    }

    pub(super) fn get(&self, index: usize) -> [f32; 4] {
        match self {
            Self::Rgba8(values) => values.as_chunks().0[index].map(|v| f32::from(v) / 255.0),
            Self::Rgba16(values) => values.as_chunks().0[index].map(|v| f32::from(v) / 65535.0),
            Self::Rgba32Float(values) => values.as_chunks().0[index],
        }
    }

    pub(crate) fn collect(format: PixelFormat, pixels: impl Iterator<Item = [f32; 4]>) -> Self {
        let values = pixels.flatten();
        // The casts saturate, which clamps.
        match format {
            PixelFormat::Rgba8 => Self::Rgba8(values.map(|v| (v * 255.0 + 0.5) as u8).collect()),
            PixelFormat::Rgba16 => {
                Self::Rgba16(values.map(|v| (v * 65535.0 + 0.5) as u16).collect())
            }
            PixelFormat::Rgba32Float => Self::Rgba32Float(values.collect()),
        }
    }
}

impl From<Vec<u8>> for Pixels {
    fn from(values: Vec<u8>) -> Self {
        Self::Rgba8(values)
    }
}

impl From<Vec<u16>> for Pixels {
    fn from(values: Vec<u16>) -> Self {
        Self::Rgba16(values)
    }
}

impl From<Vec<f32>> for Pixels {
    fn from(values: Vec<f32>) -> Self {
        Self::Rgba32Float(values)
    }
}
