use windback_ids::Ref;
use windback_math::{Color, Vec2, Vec3, Vec4};

use crate::Image;

/// A value for something that a [`Shader`](crate::Shader) declares.
///
/// A file writes `2.5`, `true`, `(1, 0)`, `"#ff5010"` or `Image("rock")`.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect), reflect(text))]
#[non_exhaustive]
pub enum Parameter {
    /// For an `f32` or, if it is whole, an `i32` or a `u32`.
    #[cfg_attr(feature = "reflect", reflect(bare))]
    Number(f32),
    /// For a `bool`.
    #[cfg_attr(feature = "reflect", reflect(bare))]
    Flag(bool),
    /// For a `vec2`.
    #[cfg_attr(feature = "reflect", reflect(bare))]
    Vec2(Vec2),
    /// For a `vec3`.
    #[cfg_attr(feature = "reflect", reflect(bare))]
    Vec3(Vec3),
    /// For a `vec4`.
    #[cfg_attr(feature = "reflect", reflect(bare))]
    Vec4(Vec4),
    /// For a `vec3f` or a `vec4f`, which is given linear values.
    Color(Color),
    /// For a `texture_2d<f32>`.
    Image(Ref<Image>),
}

impl Parameter {
    /// The picture, if it is one.
    pub fn image(&self) -> Option<&Ref<Image>> {
        if let Self::Image(image) = self { Some(image) } else { None }
    }
}

impl Default for Parameter {
    fn default() -> Self {
        Self::Number(0.0)
    }
}

macro_rules! from {
    ($($variant:ident($type:ty)),+) => {$(
        impl From<$type> for Parameter {
            fn from(value: $type) -> Self {
                Self::$variant(value)
            }
        }
    )+};
}

from!(Number(f32), Flag(bool), Vec2(Vec2), Vec3(Vec3), Vec4(Vec4), Color(Color), Image(Ref<Image>));

#[cfg(feature = "reflect")]
impl windback_reflect::TextForm for Parameter {
    fn from_text(text: &str) -> Result<Self, String> {
        Color::from_text(text).map(Self::Color).map_err(|error| match text.starts_with('#') {
            true => error,
            false => format!("{error}; a texture is written Image({text:?})"),
        })
    }

    fn to_text(&self) -> Option<String> {
        if let Self::Color(color) = self { color.to_text() } else { None }
    }
}
