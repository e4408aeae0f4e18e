mod mipmaps;
mod pixels;

use std::borrow::Cow;

pub use pixels::{ColorSpace, PixelFormat, Pixels};

/// An RGBA picture with straight alpha, in rows from the top, and optionally its mipmaps.
#[derive(Clone, PartialEq)]
pub struct Image {
    width: u32,
    height: u32,
    color_space: ColorSpace,
    /// Never empty. All are of one format.
    levels: Vec<Pixels>,
}

/// One mip level of an [`Image`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Level<'a> {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// `width * height` pixels, in rows from the top.
    pub pixels: &'a Pixels,
}

/// Why pixels are not an [`Image`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ImageError {
    /// The size is zero, or is not that of the data.
    #[error("{values} values are not the RGBA pixels of a {width}x{height} image")]
    Size {
        /// The width asked for.
        width: u32,
        /// The height asked for.
        height: u32,
        /// The number of channel values given.
        values: usize,
    },
    /// A face of a cube is unlike the first.
    #[error(
        "a cube's faces must be squares of one size and one colour space, and this is {width}x{height}"
    )]
    Face {
        /// Counted from 0.
        face: usize,
        /// Its width.
        width: u32,
        /// Its height.
        height: u32,
    },
}

impl Image {
    /// An image from a `Vec` of `u8`, `u16` or `f32` with four values a pixel.
    pub fn new(
        width: u32,
        height: u32,
        pixels: impl Into<Pixels>,
        color_space: ColorSpace,
    ) -> Result<Self, ImageError> {
        let pixels = pixels.into();
        let values = pixels.value_count();
        if values == 0 || values as u128 != u128::from(width) * u128::from(height) * 4 {
            return Err(ImageError::Size { width, height, values });
        }
        Ok(Self { width, height, color_space, levels: vec![pixels] })
    }

    /// The faces of a cube, one above the other, in the format of the first.
    pub fn cube_strip(faces: [&Self; 6]) -> Result<Self, ImageError> {
        let Self { width: side, color_space, .. } = *faces[0];
        let shape = |it: &Self| (it.width, it.height, it.color_space);
        if let Some(face) = faces.iter().position(|it| shape(it) != (side, side, color_space)) {
            let Self { width, height, .. } = *faces[face];
            return Err(ImageError::Face { face, width, height });
        }
        let pixels = faces.iter().flat_map(|face| face.pixels().iter());
        Self::new(side, side * 6, Pixels::collect(faces[0].format(), pixels), color_space)
    }

    /// An 8-bit image from a function of column and row. It is at least one pixel in size.
    pub fn from_fn(
        width: u32,
        height: u32,
        color_space: ColorSpace,
        mut pixel: impl FnMut(u32, u32) -> [u8; 4],
    ) -> Self {
        let (width, height) = (width.max(1), height.max(1));
        let places = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        let pixels = Pixels::Rgba8(places.flat_map(|(x, y)| pixel(x, y)).collect());
        Self { width, height, color_space, levels: vec![pixels] }
    }

    /// A magenta and black chequerboard, to draw in place of a missing texture.
    pub fn placeholder() -> Self {
        let square = |x: u32, y: u32| match (x / 8 + y / 8) % 2 {
            0 => [255, 0, 255, 255],
            _ => [0, 0, 0, 255],
        };
        Self::from_fn(64, 64, ColorSpace::Srgb, square).with_mipmaps()
    }

    /// In pixels.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// In pixels.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// How a channel is stored.
    pub fn format(&self) -> PixelFormat {
        self.pixels().format()
    }

    /// What the stored values mean.
    pub fn color_space(&self) -> ColorSpace {
        self.color_space
    }

    /// The full-size pixels.
    pub fn pixels(&self) -> &Pixels {
        &self.levels[0]
    }

    /// The full-size level and then the mipmaps, each half the size of the last, rounded down.
    pub fn levels(&self) -> impl ExactSizeIterator<Item = Level<'_>> {
        self.levels.iter().enumerate().map(|(index, pixels)| Level {
            width: (self.width >> index).max(1),
            height: (self.height >> index).max(1),
            pixels,
        })
    }

    /// The stored values of one pixel, integers scaled to 0..=1, or `None` outside the image.
    pub fn pixel(&self, x: u32, y: u32) -> Option<[f32; 4]> {
        (x < self.width && y < self.height)
            .then(|| self.pixels().get(y as usize * self.width as usize + x as usize))
    }

    /// The mean of the stored values of each channel, integers scaled to 0..=1.
    pub fn mean(&self) -> [f64; 4] {
        let add =
            |sum: [f64; 4], pixel: [f32; 4]| [0, 1, 2, 3].map(|c| sum[c] + f64::from(pixel[c]));
        let count = f64::from(self.width) * f64::from(self.height);
        self.pixels().iter().fold([0.0; 4], add).map(|sum| sum / count)
    }

    /// Adds every mip level down to one pixel, unless they are there.
    ///
    /// Each pixel is the mean of the area that it covers, taken in linear light. In an sRGB image
    /// colours are weighted by alpha, so that what is hidden does not bleed into what shows.
    #[must_use]
    pub fn with_mipmaps(mut self) -> Self {
        if self.levels.len() == 1 {
            let chain = mipmaps::chain(self.pixels(), self.width, self.height, self.color_space);
            self.levels.extend(chain);
        }
        self
    }

    /// Says what the stored values mean, without changing them. Mipmaps are filtered again.
    #[must_use]
    pub fn with_color_space(mut self, color_space: ColorSpace) -> Self {
        let is_stale = self.color_space != color_space && self.levels.len() > 1;
        self.color_space = color_space;
        if is_stale {
            self.levels.truncate(1);
            return self.with_mipmaps();
        }
        self
    }

    /// The image with every level in another format, in the same colour space. Integer formats
    /// clamp to 0..=1.
    pub fn to_format(&self, format: PixelFormat) -> Cow<'_, Self> {
        if format == self.format() {
            return Cow::Borrowed(self);
        }
        let levels = self.levels.iter().map(|level| Pixels::collect(format, level.iter()));
        Cow::Owned(Self { levels: levels.collect(), ..*self })
    }
}

impl std::fmt::Debug for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Image")
            .field("width", &self.width)
            .field("height", &self.height)
            .field("format", &self.format())
            .field("color_space", &self.color_space)
            .field("levels", &self.levels.len())
            .finish()
    }
}
