use bytemuck::{Pod, Zeroable};
use windback_content::{AlphaMode, Image, Material};
use windback_ids::Ref;
use windback_math::Vec2;
use windback_rhi::{
    BindGroup, BindGroupDesc, Buffer, BufferDesc, BufferUsage, GroupLayout, SampleType,
    SamplerDesc, SamplerType, Texture, TextureShape, Wrap, uniform,
};

use super::texture::Textures;
use crate::gpu::Gpu;
use crate::range::{self, within};
use crate::{Owned, Result, TextureId};

pub(crate) type Resolve<'a> = dyn FnMut(&Ref<Image>) -> Option<TextureId> + 'a;

/// `Material` in `material.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Uniform {
    color: [f32; 4],
    emissive: [f32; 3],
    roughness: f32,
    metallic: f32,
    alpha_cutoff: f32,
    normal_scale: f32,
    specular: f32,
    uv_scale: [f32; 2],
    uv_offset: [f32; 2],
}

pub(crate) fn layout() -> GroupLayout {
    let uniform = uniform!(Uniform {
        color,
        emissive,
        roughness,
        metallic,
        alpha_cutoff,
        normal_scale,
        specular,
        uv_scale,
        uv_offset,
    });
    let layout = GroupLayout::new().uniform(0, uniform).sampler(1, SamplerType::Filtering);
    (2..5).fold(layout, |layout, map| layout.texture(map, TextureShape::D2, SampleType::Float))
}

/// What of a mesh, a material and a transform chooses a pipeline. Draws are sorted by it, so
/// cut-outs, which defeat early depth tests, come last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Variant {
    cutout: bool,
    color_map: bool,
    normal_map: bool,
    normal_map_is_srgb: bool,
    emissive_map: bool,
    pub(crate) vertex_colors: bool,
    pub(crate) double_sided: bool,
    pub(crate) mirrored: bool,
}

impl Variant {
    /// Without what only changes the look of a surface, and not its outline.
    pub(crate) fn silhouette(self) -> Self {
        Self {
            color_map: self.color_map && self.cutout,
            vertex_colors: self.vertex_colors && self.cutout,
            normal_map: false,
            normal_map_is_srgb: false,
            emissive_map: false,
            ..self
        }
    }

    pub(crate) fn flags(self) -> impl Iterator<Item = &'static str> {
        let flags = [
            ("CUTOUT", self.cutout),
            ("COLOR_MAP", self.color_map),
            ("NORMAL_MAP", self.normal_map),
            ("NORMAL_MAP_IS_SRGB", self.normal_map_is_srgb),
            ("EMISSIVE_MAP", self.emissive_map),
            ("DOUBLE_SIDED", self.double_sided),
            ("COLORS", self.vertex_colors),
            ("TANGENTS", self.normal_map),
            ("UVS", self.color_map || self.normal_map || self.emissive_map),
        ];
        flags.into_iter().filter_map(|(flag, is_set)| is_set.then_some(flag))
    }
}

#[derive(Debug)]
pub(crate) struct GpuMaterial {
    buffer: Owned<Buffer>,
    /// Colour, normals and emission. An id that names nothing is a missing texture.
    maps: [Option<TextureId>; 3],
    cutout: bool,
    double_sided: bool,
    pub(crate) emits: bool,
    /// With the textures that it holds.
    group: Option<(Owned<BindGroup>, [Texture; 3])>,
}

impl GpuMaterial {
    pub(crate) fn new(
        gpu: &mut Gpu,
        material: &Material,
        resolve: &mut Resolve<'_>,
    ) -> Result<Self> {
        let desc = BufferDesc::new("material", BufferUsage::Uniform, size_of::<Uniform>() as u64);
        let buffer = gpu.device.create_buffer(&desc)?;
        let buffer = gpu.own(buffer);
        let mut new = Self {
            buffer,
            maps: [None; 3],
            cutout: false,
            double_sided: false,
            emits: false,
            group: None,
        };
        new.set(gpu, material, resolve)?;
        Ok(new)
    }

    pub(crate) fn set(
        &mut self,
        gpu: &mut Gpu,
        material: &Material,
        resolve: &mut Resolve<'_>,
    ) -> Result<()> {
        let share = |value, fallback| within(value, 0.0..=1.0, fallback);
        let finite = |v: Vec2, fallback| v.to_array().map(|c| within(c, -1e9..=1e9, fallback));
        let cutoff = match material.alpha {
            AlphaMode::Mask { cutoff } => Some(share(cutoff, 0.5)),
            _ => None,
        };
        let uniform = Uniform {
            color: material.color.to_array().map(|channel| share(channel, 1.0)),
            emissive: range::light(material.emissive, material.emissive_strength).into(),
            roughness: share(material.roughness, 0.5),
            metallic: share(material.metallic, 0.0),
            alpha_cutoff: cutoff.unwrap_or(0.0),
            normal_scale: within(material.normal_scale, -1e3..=1e3, 1.0),
            specular: share(material.specular, 0.5),
            uv_scale: finite(material.uv_scale, 1.0),
            uv_offset: finite(material.uv_offset, 0.0),
        };
        gpu.device.write_buffer(self.buffer.get(), 0, bytemuck::bytes_of(&uniform))?;
        self.maps = [&material.color_texture, &material.normal_texture, &material.emissive_texture]
            .map(|name| name.as_ref().map(|name| resolve(name).unwrap_or_default()));
        self.emits = uniform.emissive != [0.0; 3];
        (self.cutout, self.double_sided) = (cutoff.is_some(), material.double_sided);
        Ok(())
    }

    /// The bind group, which is made again if one of its textures has been replaced or removed.
    pub(crate) fn bind(
        &mut self,
        gpu: &mut Gpu,
        textures: &Textures,
    ) -> Result<(BindGroup, Variant)> {
        let [color, normal, emissive] = self.maps;
        let normal_map = normal.and_then(|id| textures.uploaded.get(id));
        let variant = Variant {
            cutout: self.cutout,
            color_map: color.is_some(),
            normal_map: normal_map.is_some(),
            normal_map_is_srgb: normal_map.is_some_and(|map| map.is_srgb),
            emissive_map: emissive.is_some(),
            double_sided: self.double_sided,
            ..Variant::default()
        };
        let wanted = self.maps.map(|map| {
            let find = |id| textures.uploaded.get(id).unwrap_or(&textures.placeholder);
            map.map_or(&textures.white, find).texture.get()
        });
        if let Some((group, held)) = &self.group
            && *held == wanted
        {
            return Ok((group.get(), variant));
        }

        // Anisotropic filtering is nearly free on a GPU, and the slowest thing in a software frame.
        let anisotropy = if gpu.device.capabilities().software { 1 } else { 8 };
        let sampler = SamplerDesc::linear().wrap(Wrap::Repeat).anisotropy(anisotropy);
        let desc = BindGroupDesc::new("material", &layout())
            .bind(0, self.buffer.get())
            .bind(1, gpu.device.sampler(&sampler)?);
        let desc = (2..).zip(wanted).fold(desc, |desc, (binding, map)| desc.bind(binding, map));
        let group = gpu.device.create_bind_group(&desc)?;
        self.group = Some((gpu.own(group), wanted));
        Ok((group, variant))
    }
}
