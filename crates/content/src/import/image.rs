use super::{extension, read};
use crate::source::normalize;
use crate::{Error, Image, Source};

/// The image file formats that have an importer.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    Png,
    Jpeg,
    Hdr,
}

impl Format {
    fn detect(bytes: &[u8]) -> Option<Self> {
        match bytes {
            [0x89, b'P', b'N', b'G', ..] => Some(Self::Png),
            [0xff, 0xd8, 0xff, ..] => Some(Self::Jpeg),
            _ if bytes.starts_with(b"#?RADIANCE") || bytes.starts_with(b"#?RGBE") => {
                Some(Self::Hdr)
            }
            _ => None,
        }
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Png => "PNG",
            Self::Jpeg => "JPEG",
            Self::Hdr => "HDR",
        }
    }

    #[cfg(not(all(feature = "hdr", feature = "jpeg", feature = "png")))]
    pub(super) fn missing_feature(self) -> String {
        let feature = self.name().to_ascii_lowercase();
        format!("reading {} needs the \"{feature}\" feature of windback-content", self.name())
    }
}

impl Image {
    /// Whether a path ends in the extension of an image format: `.png`, `.jpg`, `.jpeg` or `.hdr`,
    /// in any case.
    pub fn is_image_path(path: &str) -> bool {
        matches!(extension(path).as_str(), "png" | "jpg" | "jpeg" | "hdr")
    }

    /// Reads a file and [decodes](Self::decode) it.
    pub fn load(source: &dyn Source, path: &str) -> Result<Self, Error> {
        let path = normalize(path);
        Self::decode(&source.describe(&path), &read(source, &path)?)
    }

    /// Decodes a PNG, JPEG or Radiance HDR file at its own bit depth, without mipmaps.
    ///
    /// The bytes choose the format; `file` is only for the error. HDR is linear and the others are
    /// sRGB: use [`with_color_space`](Self::with_color_space) for data such as normals.
    pub fn decode(file: &str, bytes: &[u8]) -> Result<Self, Error> {
        let decoded = match Format::detect(bytes) {
            #[cfg(any(feature = "hdr", feature = "jpeg", feature = "png"))]
            Some(format) => super::codecs::decode(format, bytes),
            #[cfg(not(any(feature = "hdr", feature = "jpeg", feature = "png")))]
            Some(format) => Err(format.missing_feature()),
            None if bytes.is_empty() => Err("the file is empty".to_owned()),
            None if bytes.starts_with(b"version https://git-lfs") => {
                Err("this is a Git LFS pointer, not the image; run `git lfs pull`".to_owned())
            }
            None => Err("this is not a PNG, JPEG or Radiance HDR image".to_owned()),
        };
        decoded.map_err(|cause| Error::new(file, cause))
    }
}
