use std::ops::Mul;
use std::str::FromStr;

use glam::{Vec3, Vec4};

use crate::scalar;

/// A colour in linear light, with alpha not multiplied in. The default is white.
///
/// Files write it as sRGB text, `"#c03020"` or `"#c0302080"`, or as linear `(r, g, b)` or
/// `(r, g, b, a)`, which may exceed one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect), reflect(text, tuple))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Color {
    /// Red.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub r: f32,
    /// Green.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub g: f32,
    /// Blue.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub b: f32,
    /// Opacity.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0, max = 1.0, default = 1.0))]
    pub a: f32,
}

/// Text that is not a colour.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a colour; write \"#rgb\", \"#rrggbb\" or \"#rrggbbaa\" in hexadecimal")]
pub struct ParseColorError(String);

impl Color {
    /// Full red, green and blue.
    pub const WHITE: Self = Self::rgb(1.0, 1.0, 1.0);
    /// No light, opaque.
    pub const BLACK: Self = Self::rgb(0.0, 0.0, 0.0);
    /// No light and no opacity.
    pub const TRANSPARENT: Self = Self::rgba(0.0, 0.0, 0.0, 0.0);

    /// Opaque, from linear values.
    pub const fn rgb(r: f32, g: f32, b: f32) -> Self {
        Self::rgba(r, g, b, 1.0)
    }

    /// From linear values.
    pub const fn rgba(r: f32, g: f32, b: f32, a: f32) -> Self {
        Self { r, g, b, a }
    }

    /// Opaque, from sRGB values in `0..=1`.
    pub fn srgb(r: f32, g: f32, b: f32) -> Self {
        Self::rgb(Self::decode_srgb(r), Self::decode_srgb(g), Self::decode_srgb(b))
    }

    /// From sRGB bytes and an alpha byte, as images store them.
    pub fn from_srgb8(bytes: [u8; 4]) -> Self {
        let [r, g, b, a] = bytes.map(|byte| f32::from(byte) / 255.0);
        Self { a, ..Self::srgb(r, g, b) }
    }

    /// Opaque, from a hue in turns (0 and 1 are red), and saturation and value in `0..=1`.
    pub fn hsv(hue: f32, saturation: f32, value: f32) -> Self {
        let channel = |sixths: f32| {
            let place = (sixths + hue * 6.0).rem_euclid(6.0);
            value * (1.0 - saturation * place.min(4.0 - place).clamp(0.0, 1.0))
        };
        Self::srgb(channel(5.0), channel(3.0), channel(1.0))
    }

    /// The nearest sRGB bytes and alpha byte.
    pub fn to_srgb8(self) -> [u8; 4] {
        let [r, g, b] = [self.r, self.g, self.b].map(Self::encode_srgb);
        [r, g, b, self.a].map(|value| (value * 255.0).round() as u8)
    }

    /// Red, green, blue and alpha.
    pub const fn to_array(self) -> [f32; 4] {
        [self.r, self.g, self.b, self.a]
    }

    /// Red, green and blue.
    pub const fn to_vec3(self) -> Vec3 {
        Vec3::new(self.r, self.g, self.b)
    }

    /// Red, green, blue and alpha.
    pub const fn to_vec4(self) -> Vec4 {
        Vec4::from_array(self.to_array())
    }

    /// A fraction `t` of the way to `other`, in linear light.
    #[must_use]
    pub fn lerp(self, other: Self, t: f32) -> Self {
        let [r, g, b, a] = self.to_vec4().lerp(other.to_vec4(), t).to_array();
        Self { r, g, b, a }
    }

    /// One sRGB value in linear light.
    pub fn decode_srgb(value: f32) -> f32 {
        if value <= 0.04045 { value / 12.92 } else { scalar::powf((value + 0.055) / 1.055, 2.4) }
    }

    /// One linear value in sRGB.
    pub fn encode_srgb(value: f32) -> f32 {
        if value <= 0.003_130_8 {
            value * 12.92
        } else {
            1.055 * scalar::powf(value, 1.0 / 2.4) - 0.055
        }
    }
}

impl Default for Color {
    fn default() -> Self {
        Self::WHITE
    }
}

/// Scales the light and leaves alpha.
impl Mul<f32> for Color {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        Self::rgba(self.r * factor, self.g * factor, self.b * factor, self.a)
    }
}

impl FromStr for Color {
    type Err = ParseColorError;

    fn from_str(text: &str) -> Result<Self, ParseColorError> {
        let digits: Option<Vec<u8>> = text
            .strip_prefix('#')
            .and_then(|hex| hex.chars().map(|c| Some(c.to_digit(16)? as u8)).collect());
        let mut bytes = [255; 4];
        match digits {
            Some(digits) if matches!(digits.len(), 3 | 4) => {
                bytes.iter_mut().zip(digits).for_each(|(byte, digit)| *byte = digit * 17);
            }
            Some(digits) if matches!(digits.len(), 6 | 8) => {
                bytes
                    .iter_mut()
                    .zip(digits.chunks(2))
                    .for_each(|(byte, pair)| *byte = pair[0] * 16 + pair[1]);
            }
            _ => return Err(ParseColorError(text.to_owned())),
        }
        Ok(Self::from_srgb8(bytes))
    }
}

#[cfg(feature = "reflect")]
impl windback_reflect::TextForm for Color {
    fn from_text(text: &str) -> Result<Self, String> {
        text.parse().map_err(|error: ParseColorError| error.to_string())
    }

    fn to_text(&self) -> Option<String> {
        let bytes @ [r, g, b, a] = self.to_srgb8();
        let alpha = if a == 255 { String::new() } else { format!("{a:02x}") };
        (Self::from_srgb8(bytes) == *self).then(|| format!("#{r:02x}{g:02x}{b:02x}{alpha}"))
    }
}
