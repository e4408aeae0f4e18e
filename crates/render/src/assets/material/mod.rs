//! Materials on the GPU, as `material.wgsl` binds them.

mod uniform;
pub(crate) mod variant;

use windback_content::{Image, Map, Mapping, Mappings, Material};
use windback_ids::Ref;
use windback_rhi::{
    BindGroup, BindGroupDesc, Buffer, BufferDesc, BufferUsage, Filter, GroupLayout, SampleType,
    SamplerDesc, SamplerType, Texture, TextureShape, Wrap,
};

use super::texture::Textures;
use crate::gpu::Gpu;
use crate::{Owned, Result, TextureId};
use uniform::MaterialUniform;
use variant::{Kind, Maps, Variant};

pub(crate) type Resolve<'a> = dyn FnMut(&Ref<Image>) -> Option<TextureId> + 'a;

type PerMap<T> = [T; Map::ALL.len()];

/// That of a map's texture. Its sampler has the next.
fn binding(map: Map) -> u32 {
    1 + 2 * map as u32
}

pub(crate) fn layout(maps: Maps) -> GroupLayout {
    maps.iter().fold(GroupLayout::new().uniform(0, MaterialUniform::layout()), |layout, map| {
        let layout = layout.texture(binding(map), TextureShape::D2, SampleType::Float);
        layout.sampler(binding(map) + 1, SamplerType::Filtering)
    })
}

/// How a map is filtered.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Reading {
    sampler: SamplerDesc,
    mipmaps: bool,
}

impl Reading {
    fn new(gpu: &Gpu, mapping: &Mapping) -> Self {
        let wrap = |wrap| match wrap {
            windback_content::Wrap::Mirror => Wrap::Mirror,
            windback_content::Wrap::Clamp => Wrap::Clamp,
            _ => Wrap::Repeat,
        };
        // Anisotropic filtering is nearly free on a GPU, and the slowest thing in a software frame.
        let anisotropy = if gpu.device.capabilities().software { 1 } else { 8 };
        let linear = SamplerDesc::linear();
        let sampler = match (mapping.smooth, mapping.mipmaps) {
            (true, true) => linear.anisotropy(anisotropy),
            (true, false) => linear,
            (false, true) => linear.filters(Filter::Linear, Filter::Nearest, Filter::Linear),
            (false, false) => SamplerDesc::nearest(),
        };
        let sampler = sampler.wrap_uv(wrap(mapping.wrap_u), wrap(mapping.wrap_v));
        Self { sampler, mipmaps: mapping.mipmaps }
    }
}

#[derive(Debug)]
pub(crate) struct GpuMaterial {
    buffer: Owned<Buffer>,
    /// An id that names nothing is a missing texture.
    maps: PerMap<Option<(TextureId, Reading)>>,
    second_uvs: bool,
    double_sided: bool,
    pub(crate) kind: Kind,
    pub(crate) emits: bool,
    /// With the textures that it holds.
    group: Option<(Owned<BindGroup>, PerMap<Option<Texture>>)>,
}

impl GpuMaterial {
    pub(crate) fn new(
        gpu: &mut Gpu,
        material: &Material,
        resolve: &mut Resolve<'_>,
    ) -> Result<Self> {
        let size = size_of::<MaterialUniform>() as u64;
        let buffer =
            gpu.device.create_buffer(&BufferDesc::new("material", BufferUsage::Uniform, size))?;
        let mut new = Self {
            buffer: gpu.own(buffer),
            maps: PerMap::default(),
            second_uvs: false,
            double_sided: false,
            kind: Kind::default(),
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
        let uniform = MaterialUniform::new(material);
        gpu.device.write_buffer(self.buffer.get(), 0, bytemuck::bytes_of(&uniform))?;
        let mappings: &Mappings = &material.mappings;
        let maps = std::array::from_fn(|index| {
            let map = Map::ALL[index];
            let id = resolve(material.texture(map)?).unwrap_or_default();
            Some((id, Reading::new(gpu, mappings.get(map))))
        });
        if std::mem::replace(&mut self.maps, maps) != maps {
            self.group = None;
        }
        let is_second = |&map: &Map| maps[map as usize].is_some() && mappings.get(map).second_uvs;
        self.second_uvs = Map::ALL.iter().any(is_second);
        self.emits = uniform.emissive != [0.0; 3];
        (self.kind, self.double_sided) = (Kind::of(material), material.double_sided);
        Ok(())
    }

    /// The bind group, which is made again if one of its textures has been replaced or removed.
    pub(crate) fn bind(
        &mut self,
        gpu: &mut Gpu,
        textures: &Textures,
    ) -> Result<(BindGroup, Variant)> {
        // A missing picture shows as the placeholder, and missing data is done without.
        let found: PerMap<_> = std::array::from_fn(|index| {
            let placeholder = Map::ALL[index].holds_colors().then_some(&textures.placeholder);
            textures.uploaded.get(self.maps[index]?.0).or(placeholder)
        });
        let maps = Maps::of(|map| found[map as usize].is_some());
        let is_srgb = |map: Map| found[map as usize].is_some_and(|texture| texture.is_srgb);
        let variant = Variant {
            kind: self.kind,
            bound: Some(maps),
            read: maps,
            miscoded: Maps::of(|map| !map.holds_colors() && is_srgb(map)),
            second_uvs: self.second_uvs,
            double_sided: self.double_sided,
            ..Variant::default()
        };
        let wanted = found.map(|texture| Some(texture?.texture.get()));
        if let Some((group, held)) = &self.group
            && *held == wanted
        {
            return Ok((group.get(), variant));
        }

        let mut desc = BindGroupDesc::new("material", &layout(maps)).bind(0, self.buffer.get());
        for &map in Map::ALL {
            if let Some((texture, (_, reading))) = wanted[map as usize].zip(self.maps[map as usize])
            {
                let texture = if reading.mipmaps { texture.into() } else { texture.mips(0..1) };
                let sampler = gpu.device.sampler(&reading.sampler)?;
                desc = desc.bind(binding(map), texture).bind(binding(map) + 1, sampler);
            }
        }
        let group = gpu.device.create_bind_group(&desc)?;
        self.group = Some((gpu.own(group), wanted));
        Ok((group, variant))
    }
}
