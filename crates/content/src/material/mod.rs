mod instance;
mod mapping;
mod parameter;
mod shader;

use std::collections::BTreeMap;

use windback_ids::Ref;
use windback_math::{Color, Vec2};

use crate::Image;
pub use instance::MaterialInstance;
pub use mapping::{Map, Mapping, Mappings, Wrap};
pub use parameter::Parameter;
pub use shader::{Shader, ShaderText};

/// How a surface answers light. Each texture multiplies the value that it is named after.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub struct Material {
    /// The law by which it is lit.
    pub shading: Shading,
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
    /// A linear picture with roughness in green and metallic in blue.
    pub metal_rough_texture: Option<Ref<Image>>,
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
    /// A linear picture whose red is the share of the sky's light that arrives.
    pub occlusion_texture: Option<Ref<Image>>,
    /// How much of the occlusion map counts.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0, max = 1.0))]
    pub occlusion_strength: f32,
    /// The share of a non-metal's diffuse light that passes through instead, tinted by the colour
    /// and blurred by roughness: 1 for glass.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0, max = 1.0))]
    pub transmission: f32,
    /// The index of refraction of what light passes through.
    #[cfg_attr(feature = "reflect", reflect(min = 1.0, max = 3.0))]
    pub ior: f32,
    /// How far light goes inside, in the mesh's units. 0 is a thin pane, which bends nothing.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub thickness: f32,
    /// Every texture is read at `uv * uv_scale + uv_offset`, and then through its own mapping.
    pub uv_scale: Vec2,
    /// Added to texture coordinates after `uv_scale`.
    pub uv_offset: Vec2,
    /// Each texture's own coordinates and filtering.
    pub mappings: Mappings,
    /// What the colour's alpha does.
    pub alpha: AlphaMode,
    /// Whether the backs of triangles are drawn too, lit with the normal turned round.
    pub double_sided: bool,
    /// WGSL that changes what the other fields give, point by point.
    pub shader: Option<Ref<Shader>>,
    /// Values for what the shader declares, by name. The rest keep the shader's defaults.
    pub parameters: BTreeMap<String, Parameter>,
    /// How far the shader may move a vertex, in the mesh's units, so that it is not culled while
    /// it is in view.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub bounds_margin: f32,
}

/// The law by which a [`Material`] is lit.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub enum Shading {
    /// Metal-rough microfacets, as in glTF.
    #[default]
    Pbr,
    /// Lambert diffuse with a Blinn-Phong highlight.
    BlinnPhong,
    /// Flat bands of light, and a hard highlight where it is smooth.
    Toon {
        /// The number of tones, shade included.
        #[cfg_attr(feature = "reflect", reflect(default = 3, min = 2, max = 16))]
        bands: u32,
    },
    /// The colour as it is, whatever the light and the camera's fixed exposure.
    Unlit,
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
    /// The surface covers that share of what is behind it.
    Blend,
    /// That share of the surface's light is added to what is behind it, as fire's is.
    Add,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            shading: Shading::Pbr,
            color: Color::WHITE,
            color_texture: None,
            roughness: 0.5,
            metallic: 0.0,
            metal_rough_texture: None,
            specular: 0.5,
            emissive: Color::BLACK,
            emissive_strength: 1.0,
            emissive_texture: None,
            normal_texture: None,
            normal_scale: 1.0,
            occlusion_texture: None,
            occlusion_strength: 1.0,
            transmission: 0.0,
            ior: 1.5,
            thickness: 0.0,
            uv_scale: Vec2::ONE,
            uv_offset: Vec2::ZERO,
            mappings: Mappings::default(),
            alpha: AlphaMode::Opaque,
            double_sided: false,
            shader: None,
            parameters: BTreeMap::new(),
            bounds_margin: 0.0,
        }
    }
}

impl Material {
    /// An opaque, half-rough non-metal of this colour.
    pub fn new(color: Color) -> Self {
        Self { color, ..Self::default() }
    }

    /// Clear, polished glass of this tint, through which light goes `thickness`.
    pub fn glass(color: Color, thickness: f32) -> Self {
        Self { roughness: 0.0, transmission: 1.0, thickness, ..Self::new(color) }
    }

    /// Sets [`shading`](Self::shading).
    pub fn with_shading(self, shading: Shading) -> Self {
        Self { shading, ..self }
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

    /// Sets [`metal_rough_texture`](Self::metal_rough_texture).
    pub fn with_metal_rough_texture(self, texture: Ref<Image>) -> Self {
        Self { metal_rough_texture: Some(texture), ..self }
    }

    /// Sets [`occlusion_texture`](Self::occlusion_texture).
    pub fn with_occlusion_texture(self, texture: Ref<Image>) -> Self {
        Self { occlusion_texture: Some(texture), ..self }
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

    /// Sets [`shader`](Self::shader).
    pub fn with_shader(self, shader: impl Into<Ref<Shader>>) -> Self {
        Self { shader: Some(shader.into()), ..self }
    }

    /// Sets one of the [`parameters`](Self::parameters).
    pub fn with_parameter(mut self, name: &str, value: impl Into<Parameter>) -> Self {
        self.parameters.insert(name.to_owned(), value.into());
        self
    }

    /// One of its textures.
    pub fn texture(&self, map: Map) -> Option<&Ref<Image>> {
        match map {
            Map::Color => self.color_texture.as_ref(),
            Map::Normal => self.normal_texture.as_ref(),
            Map::Emissive => self.emissive_texture.as_ref(),
            Map::MetalRough => self.metal_rough_texture.as_ref(),
            Map::Occlusion => self.occlusion_texture.as_ref(),
        }
    }

    /// Every texture that the material names, in its parameters too.
    pub fn textures(&self) -> impl Iterator<Item = &Ref<Image>> {
        let maps = Map::ALL.iter().filter_map(|&map| self.texture(map));
        maps.chain(self.parameters.values().filter_map(Parameter::image))
    }
}
