//! What of a material, a mesh and a transform chooses a pipeline.

use windback_content::{AlphaMode, Map, Material, Shading};
use windback_rhi::Topology;

/// Which objects a [`Draw`](crate::Draw) is for, by their materials.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Surfaces {
    /// Every one.
    #[default]
    All,
    /// The opaque and the cut out, whatever their shading.
    Solid,
    /// The solid ones that the G-buffer can hold: PBR and Blinn-Phong.
    Deferred,
    /// The other solid ones: toon and unlit.
    Forward,
    /// The blended ones and glass. They are drawn from back to front.
    Transparent,
    /// Those that light passes through.
    Glass,
    /// Those that stop light: the solid ones, and blended ones where their alpha is over a half.
    Shadowing,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Model {
    #[default]
    Pbr,
    BlinnPhong,
    Toon,
    Unlit,
}

/// Draws are sorted by it, so cut-outs, which defeat early depth tests, follow the opaque.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Alpha {
    #[default]
    Opaque,
    Cutout,
    Blended,
    Additive,
}

/// What of a material decides the stage that draws it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Kind {
    pub(crate) alpha: Alpha,
    pub(crate) model: Model,
    pub(crate) glass: bool,
}

impl Kind {
    pub(crate) fn of(material: &Material) -> Self {
        let model = match material.shading {
            Shading::BlinnPhong => Model::BlinnPhong,
            Shading::Toon { .. } => Model::Toon,
            Shading::Unlit => Model::Unlit,
            _ => Model::Pbr,
        };
        let alpha = match material.alpha {
            AlphaMode::Mask { .. } => Alpha::Cutout,
            AlphaMode::Blend => Alpha::Blended,
            AlphaMode::Add => Alpha::Additive,
            _ => Alpha::Opaque,
        };
        Self { alpha, model, glass: material.transmission > 0.0 && model != Model::Unlit }
    }

    pub(crate) fn is_blended(self) -> bool {
        matches!(self.alpha, Alpha::Blended | Alpha::Additive)
    }

    pub(crate) fn is_among(self, surfaces: Surfaces) -> bool {
        let is_solid = !self.glass && !self.is_blended();
        let fits_g_buffer = matches!(self.model, Model::Pbr | Model::BlinnPhong);
        match surfaces {
            Surfaces::All => true,
            Surfaces::Solid => is_solid,
            Surfaces::Deferred => is_solid && fits_g_buffer,
            Surfaces::Forward => is_solid && !fits_g_buffer,
            Surfaces::Transparent => !is_solid,
            Surfaces::Glass => self.glass,
            Surfaces::Shadowing => !self.glass && self.alpha != Alpha::Additive,
        }
    }
}

/// Some of a material's maps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Maps(u8);

impl Maps {
    pub(crate) fn of(is_in: impl Fn(Map) -> bool) -> Self {
        Self(Map::ALL.iter().filter(|&&map| is_in(map)).map(|&map| 1 << map as u8).sum())
    }

    pub(crate) fn has(self, map: Map) -> bool {
        self.0 & (1 << map as u8) != 0
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = Map> {
        Map::ALL.iter().copied().filter(move |&map| self.has(map))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Primitives {
    #[default]
    Triangles,
    Lines,
    Points,
}

impl From<Primitives> for Topology {
    fn from(primitives: Primitives) -> Self {
        match primitives {
            Primitives::Triangles => Self::Triangles,
            Primitives::Lines => Self::Lines,
            Primitives::Points => Self::Points,
        }
    }
}

/// The functions of a material's own shader that a pipeline calls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Hooks {
    /// The shader's number in its renderer, or 0 for none.
    pub(crate) program: u64,
    pub(crate) surface: bool,
    pub(crate) vertex: bool,
    /// Whether `surface` may `discard`.
    pub(crate) discards: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Variant {
    pub(crate) kind: Kind,
    pub(crate) hooks: Hooks,
    /// Those in the material's bind group; `None` if the draw does without the group.
    pub(crate) bound: Option<Maps>,
    /// Those that the shader reads.
    pub(crate) read: Maps,
    /// Those of data that the sampler decodes as if they were colours.
    pub(crate) miscoded: Maps,
    /// Those whose colours are divided by their alpha once they are filtered.
    pub(crate) premultiplied: Maps,
    /// It is drawn as a cut-out for its shader's `discard` alone.
    pub(crate) ignores_alpha: bool,
    pub(crate) second_uvs: bool,
    pub(crate) vertex_colors: bool,
    pub(crate) double_sided: bool,
    pub(crate) mirrored: bool,
    /// Whether it is far enough to need a depth slice, but is drawn without one.
    pub(crate) own_depth: bool,
    pub(crate) primitives: Primitives,
}

impl Variant {
    /// Without what only changes the look of a surface, and not its outline.
    pub(crate) fn silhouette(self) -> Self {
        let has_alpha = self.kind.alpha != Alpha::Opaque;
        let has_holes = has_alpha || self.hooks.discards;
        let alpha = if has_holes { Alpha::Cutout } else { Alpha::Opaque };
        let kind = Kind { alpha, ..Kind::default() };
        // A material's own functions may read anything, and its group has their bindings.
        if self.hooks.vertex || (self.hooks.surface && has_holes) {
            return Self { kind, ignores_alpha: has_holes && !has_alpha, ..self };
        }
        Self {
            kind,
            hooks: Hooks::default(),
            bound: self.bound.filter(|_| has_holes),
            read: Maps::of(|map| map == Map::Color && has_holes && self.read.has(map)),
            miscoded: Maps::default(),
            premultiplied: Maps::default(),
            second_uvs: self.second_uvs && has_holes,
            vertex_colors: self.vertex_colors && has_holes,
            ..self
        }
    }

    pub(crate) fn flags(self) -> impl Iterator<Item = &'static str> {
        let Kind { alpha, model, glass } = self.kind;
        let Hooks { surface, vertex, .. } = self.hooks;
        let flags = [
            ("PBR", model == Model::Pbr),
            ("BLINN_PHONG", model == Model::BlinnPhong),
            ("TOON", model == Model::Toon),
            ("UNLIT", model == Model::Unlit),
            ("GLASS", glass),
            ("CUTOUT", alpha == Alpha::Cutout),
            ("IGNORES_ALPHA", self.ignores_alpha),
            ("BLENDED", self.kind.is_blended()),
            ("ADDITIVE", alpha == Alpha::Additive),
            ("COLOR_MAP", self.read.has(Map::Color)),
            ("NORMAL_MAP", self.read.has(Map::Normal)),
            ("EMISSIVE_MAP", self.read.has(Map::Emissive)),
            ("METAL_ROUGH_MAP", self.read.has(Map::MetalRough)),
            ("OCCLUSION_MAP", self.read.has(Map::Occlusion)),
            ("COLOR_MAP_IS_PREMULTIPLIED", self.premultiplied.has(Map::Color)),
            ("EMISSIVE_MAP_IS_PREMULTIPLIED", self.premultiplied.has(Map::Emissive)),
            ("NORMAL_MAP_IS_SRGB", self.miscoded.has(Map::Normal)),
            ("METAL_ROUGH_MAP_IS_SRGB", self.miscoded.has(Map::MetalRough)),
            ("OCCLUSION_MAP_IS_SRGB", self.miscoded.has(Map::Occlusion)),
            ("DOUBLE_SIDED", self.double_sided),
            ("OWN_DEPTH", self.own_depth),
            ("COLORS", self.vertex_colors),
            ("TANGENTS", self.read.has(Map::Normal) || surface),
            ("UVS", self.read != Maps::default() || surface || vertex),
            ("TINTED", self.vertex_colors || vertex),
            ("POSITIONS", surface),
            ("CUSTOM", surface),
            ("CUSTOM_VERTEX", vertex),
            ("SECOND_UVS", self.second_uvs),
        ];
        flags.into_iter().filter_map(|(flag, is_set)| is_set.then_some(flag))
    }
}
