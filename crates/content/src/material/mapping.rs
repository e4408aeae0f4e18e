use windback_math::{Affine2, Mat2, Vec2, scalar};

/// One of the textures of a [`Material`](crate::Material).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Map {
    /// `color_texture`.
    Color,
    /// `normal_texture`.
    Normal,
    /// `emissive_texture`.
    Emissive,
    /// `metal_rough_texture`.
    MetalRough,
    /// `occlusion_texture`.
    Occlusion,
}

impl Map {
    /// Each, in the order of their numbers.
    pub const ALL: &[Self] =
        &[Self::Color, Self::Normal, Self::Emissive, Self::MetalRough, Self::Occlusion];

    /// Whether it holds colours, as opposed to data that no sRGB curve may touch.
    pub fn holds_colors(self) -> bool {
        matches!(self, Self::Color | Self::Emissive)
    }
}

/// How each texture of a [`Material`](crate::Material) is laid on the surface.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub struct Mappings {
    /// Of `color_texture`.
    pub color: Mapping,
    /// Of `normal_texture`.
    pub normal: Mapping,
    /// Of `emissive_texture`.
    pub emissive: Mapping,
    /// Of `metal_rough_texture`.
    pub metal_rough: Mapping,
    /// Of `occlusion_texture`.
    pub occlusion: Mapping,
}

impl Mappings {
    /// That of one texture.
    pub fn get(&self, map: Map) -> &Mapping {
        [&self.color, &self.normal, &self.emissive, &self.metal_rough, &self.occlusion]
            [map as usize]
    }

    /// That of one texture, to change.
    pub fn get_mut(&mut self, map: Map) -> &mut Mapping {
        match map {
            Map::Color => &mut self.color,
            Map::Normal => &mut self.normal,
            Map::Emissive => &mut self.emissive,
            Map::MetalRough => &mut self.metal_rough,
            Map::Occlusion => &mut self.occlusion,
        }
    }
}

/// Where one texture is read, and how it is filtered.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub struct Mapping {
    /// Whether it uses the mesh's second texture coordinates, where the mesh has them.
    pub second_uvs: bool,
    /// Multiplies the coordinates first.
    pub scale: Vec2,
    /// Then turns them about the picture's top left corner, anticlockwise, in radians.
    pub rotation: f32,
    /// Is added last.
    pub offset: Vec2,
    /// What lies left and right of the picture.
    pub wrap_u: Wrap,
    /// What lies above and below it.
    pub wrap_v: Wrap,
    /// Whether texels are blended when they are larger than pixels. Pixel art turns this off.
    pub smooth: bool,
    /// Whether smaller copies are read at a distance, which stops shimmer.
    pub mipmaps: bool,
}

/// What a texture shows outside the coordinates 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub enum Wrap {
    /// The picture again.
    #[default]
    Repeat,
    /// The picture again, with every other copy flipped.
    Mirror,
    /// Its edge.
    Clamp,
}

impl Default for Mapping {
    fn default() -> Self {
        Self {
            second_uvs: false,
            scale: Vec2::ONE,
            rotation: 0.0,
            offset: Vec2::ZERO,
            wrap_u: Wrap::Repeat,
            wrap_v: Wrap::Repeat,
            smooth: true,
            mipmaps: true,
        }
    }
}

impl Mapping {
    /// Scale, rotation and offset together.
    pub fn transform(&self) -> Affine2 {
        // V runs down the picture, so anticlockwise there is the negative angle.
        let (sin, cos) = scalar::sin_cos(self.rotation);
        let columns = (Vec2::new(cos, -sin) * self.scale.x, Vec2::new(sin, cos) * self.scale.y);
        Affine2::from_mat2_translation(Mat2::from_cols(columns.0, columns.1), self.offset)
    }
}
