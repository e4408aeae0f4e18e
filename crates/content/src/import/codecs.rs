use std::io::{self, Cursor};

use image::{DynamicImage, ImageDecoder, ImageError};

use super::image::Format;
use crate::{ColorSpace, Image, Pixels};

/// The widest and tallest texture that GPUs commonly take.
const MAX_SIDE: u32 = 16_384;

/// The most memory that an image's full-size level may take, in MiB.
const MAX_MEBIBYTES: u64 = 512;

/// A header is believed up to this many pixels, whatever the size of the file.
const TRUSTED_PIXELS: u64 = 1 << 20;

pub(super) fn decode(format: Format, bytes: &[u8]) -> Result<Image, String> {
    let cut_short = || format!("the {} file is cut short", format.name());
    let explain = |error: ImageError| match error {
        ImageError::IoError(error) if error.kind() == io::ErrorKind::UnexpectedEof => cut_short(),
        error => {
            let cause = std::error::Error::source(&error).unwrap_or(&error).to_string();
            format!("the {} file is broken: {}", format.name(), cause.trim())
        }
    };
    let reader = Cursor::new(bytes);
    // Beside each decoder: the most pixels that one byte of its format can stand for.
    let (decoder, pixels_per_byte): (Box<dyn ImageDecoder>, u64) = match format {
        #[cfg(feature = "png")]
        Format::Png => {
            let decoder =
                image::codecs::png::PngDecoder::with_limits(reader, image::Limits::default());
            // Deflate packs at most 1,032 bytes into one. The header gives the bits of a channel.
            let bits = bytes.get(24).map_or(1, |&bits| bits.max(1));
            (Box::new(decoder.map_err(explain)?), 1032 * 8 / u64::from(bits))
        }
        #[cfg(feature = "jpeg")]
        Format::Jpeg => {
            // The decoder would paint what is missing grey and say nothing.
            if !jpeg_has_end(bytes) {
                return Err(cut_short());
            }
            // A block of 64 pixels takes at least one bit.
            (Box::new(image::codecs::jpeg::JpegDecoder::new(reader).map_err(explain)?), 64 * 8)
        }
        #[cfg(feature = "hdr")]
        Format::Hdr => {
            // A run of 127 pixels takes eight bytes.
            (Box::new(image::codecs::hdr::HdrDecoder::new_nonstrict(reader).map_err(explain)?), 16)
        }
        #[cfg(not(all(feature = "hdr", feature = "jpeg", feature = "png")))]
        _ => return Err(format.missing_feature()),
    };

    let (width, height) = decoder.dimensions();
    if !(1..=MAX_SIDE).contains(&width) || !(1..=MAX_SIDE).contains(&height) {
        return Err(format!("the image is {width}x{height}; a side may be 1 to {MAX_SIDE} pixels"));
    }
    let pixels = u64::from(width) * u64::from(height);
    if pixels > TRUSTED_PIXELS.max(bytes.len() as u64 * pixels_per_byte) {
        let (short, length) = (cut_short(), bytes.len());
        return Err(format!("{short}: {length} bytes cannot hold its {width}x{height} pixels"));
    }
    let color = decoder.color_type();
    let channel_bytes = color.bytes_per_pixel() / color.channel_count();
    if pixels * 4 * u64::from(channel_bytes) > MAX_MEBIBYTES << 20 {
        return Err(format!("the image is {width}x{height}, which takes over {MAX_MEBIBYTES} MiB"));
    }

    let decoded = DynamicImage::from_decoder(decoder).map_err(explain)?;
    let (pixels, space) = match channel_bytes {
        1 => (Pixels::from(decoded.into_rgba8().into_raw()), ColorSpace::Srgb),
        2 => (Pixels::from(decoded.into_rgba16().into_raw()), ColorSpace::Srgb),
        _ => (Pixels::from(decoded.into_rgba32f().into_raw()), ColorSpace::Linear),
    };
    Image::new(width, height, pixels, space).map_err(|error| error.to_string())
}

/// Whether the end marker follows the start of the picture's data. Segments before that are
/// stepped over, since a thumbnail inside one has markers of its own.
#[cfg(feature = "jpeg")]
fn jpeg_has_end(bytes: &[u8]) -> bool {
    let mut rest = &bytes[2..];
    while let [0xff, 0xc0..=0xd9 | 0xdb..=0xfe, high, low, ..] = *rest {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    rest.windows(2).any(|marker| marker == [0xff, 0xd9])
}

#[cfg(feature = "png")]
impl Image {
    /// The full-size level as a PNG file: 8-bit for an 8-bit image and otherwise 16-bit.
    ///
    /// Integer values are written as they are stored. Linear floats are light, and so are clamped
    /// and encoded as sRGB.
    pub fn to_png(&self) -> Vec<u8> {
        use image::codecs::png::{CompressionType, FilterType, PngEncoder};
        use image::{ExtendedColorType, ImageEncoder};
        use windback_math::Color;

        let encoded;
        let (pixels, layout) = match self.pixels() {
            pixels @ Pixels::Rgba8(_) => (pixels, ExtendedColorType::Rgba8),
            pixels @ Pixels::Rgba16(_) => (pixels, ExtendedColorType::Rgba16),
            pixels @ Pixels::Rgba32Float(_) => {
                let curve = match self.color_space() {
                    ColorSpace::Linear => Color::encode_srgb,
                    ColorSpace::Srgb => std::convert::identity,
                };
                let stored = pixels.iter().map(|[r, g, b, a]| [curve(r), curve(g), curve(b), a]);
                encoded = Pixels::collect(crate::PixelFormat::Rgba16, stored);
                (&encoded, ExtendedColorType::Rgba16)
            }
        };
        let mut png = Vec::new();
        PngEncoder::new_with_quality(&mut png, CompressionType::Default, FilterType::Adaptive)
            .write_image(pixels.as_bytes(), self.width(), self.height(), layout)
            .expect("an image's size matches its pixels, and writing to memory cannot fail");
        png
    }
}
