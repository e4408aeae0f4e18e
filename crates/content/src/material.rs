use windback_ids::Ref;
use windback_math::{Color, Vec2};

use crate::Image;

/// How a surface answers light. Each texture multiplies the value that it is named after.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub struct Material {
    /// The diffuse colour, or a metal's reflected colour. Vertex colours multiply it.
    pub color: Color,
    /// An sRGB picture of the colour and its alpha.
    pub color_texture: Option<Ref<Image>>,
    /// From 0, polished, to 1, matte.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0, max = 1.0))]
    pub roughness: f32,
    /// 1 for bare metal, 0 for everything else.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0, max = 1.0))]
    pub metallic: f32,
    /// The strength of a non-metal's highlight: seen head-on, it reflects 0.08 times this.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0, max = 1.0))]
    pub specular: f32,
    /// The colour of the light that the surface gives off. It lights nothing else.
    pub emissive: Color,
    /// Multiplies `emissive`, for surfaces brighter than white.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub emissive_strength: f32,
    /// An sRGB picture of the light given off.
    pub emissive_texture: Option<Ref<Image>>,
    /// A linear tangent-space normal map, with green pointing up the picture.
    pub normal_texture: Option<Ref<Image>>,
    /// Multiplies the X and Y of the normal map: 0 flattens it.
    pub normal_scale: f32,
    /// Textures are read at `uv * uv_scale + uv_offset`, and repeat.
    pub uv_scale: Vec2,
    /// Added to texture coordinates after `uv_scale`.
    pub uv_offset: Vec2,
    /// What the colour's alpha does.
    pub alpha: AlphaMode,
    /// Whether the backs of triangles are drawn too, lit with the normal turned round.
    pub double_sided: bool,
}

/// What the alpha of a [`Material`]'s colour does.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub enum AlphaMode {
    /// Alpha is ignored.
    #[default]
    Opaque,
    /// The surface has holes, as foliage and fences do.
    Mask {
        /// Nothing is drawn where alpha is below this.
        #[cfg_attr(feature = "reflect", reflect(default = 0.5, min = 0.0, max = 1.0))]
        cutoff: f32,
    },
}

impl Default for Material {
    fn default() -> Self {
        Self {
            color: Color::WHITE,
            color_texture: None,
            roughness: 0.5,
            metallic: 0.0,
            specular: 0.5,
            emissive: Color::BLACK,
            emissive_strength: 1.0,
            emissive_texture: None,
            normal_texture: None,
            normal_scale: 1.0,
            uv_scale: Vec2::ONE,
            uv_offset: Vec2::ZERO,
            alpha: AlphaMode::Opaque,
            double_sided: false,
        }
    }
}

impl Material {
    /// An opaque, half-rough non-metal of this colour.
    pub fn new(color: Color) -> Self {
        Self { color, ..Self::default() }
    }

    /// Sets [`color_texture`](Self::color_texture).
    pub fn with_color_texture(self, texture: Ref<Image>) -> Self {
        Self { color_texture: Some(texture), ..self }
    }

    /// Sets [`roughness`](Self::roughness).
    pub fn with_roughness(self, roughness: f32) -> Self {
        Self { roughness, ..self }
    }

    /// Sets [`metallic`](Self::metallic).
    pub fn with_metallic(self, metallic: f32) -> Self {
        Self { metallic, ..self }
    }

    /// Sets [`specular`](Self::specular).
    pub fn with_specular(self, specular: f32) -> Self {
        Self { specular, ..self }
    }

    /// Sets [`emissive`](Self::emissive) and [`emissive_strength`](Self::emissive_strength).
    pub fn with_emissive(self, emissive: Color, emissive_strength: f32) -> Self {
        Self { emissive, emissive_strength, ..self }
    }

    /// Sets [`emissive_texture`](Self::emissive_texture).
    pub fn with_emissive_texture(self, texture: Ref<Image>) -> Self {
        Self { emissive_texture: Some(texture), ..self }
    }

    /// Sets [`normal_texture`](Self::normal_texture).
    pub fn with_normal_texture(self, texture: Ref<Image>) -> Self {
        Self { normal_texture: Some(texture), ..self }
    }

    /// Sets [`uv_scale`](Self::uv_scale) and [`uv_offset`](Self::uv_offset).
    pub fn with_uv_transform(self, uv_scale: Vec2, uv_offset: Vec2) -> Self {
        Self { uv_scale, uv_offset, ..self }
    }

    /// Sets [`alpha`](Self::alpha).
    pub fn with_alpha(self, alpha: AlphaMode) -> Self {
        Self { alpha, ..self }
    }

    /// Sets [`double_sided`](Self::double_sided).
    pub fn with_double_sided(self, double_sided: bool) -> Self {
        Self { double_sided, ..self }
    }

    /// Every texture that the material names.
    pub fn textures(&self) -> impl Iterator<Item = &Ref<Image>> {
        [&self.color_texture, &self.emissive_texture, &self.normal_texture].into_iter().flatten()
    }
}
