//! Materials on the GPU, as `material.wgsl` binds them.

pub(crate) mod custom;
mod uniform;
pub(crate) mod variant;

use std::rc::Rc;

use windback_content::{Image, Map, Mapping, Mappings, Material};
use windback_ids::Ref;
use windback_rhi::{
    BindGroup, BindGroupDesc, Buffer, BufferDesc, BufferUsage, Filter, GroupLayout, Resource,
    SampleType, SamplerDesc, SamplerType, Texture, TextureShape, Wrap,
};

use super::texture::Textures;
use crate::gpu::Gpu;
use crate::range::within;
use crate::{Owned, Result, TextureId};
use custom::{Custom, GpuProgram};
use uniform::MaterialUniform;
use variant::{Alpha, Hooks, Kind, Maps, Variant};

pub(crate) type Resolve<'a> = dyn FnMut(&Ref<Image>) -> Option<TextureId> + 'a;

type PerMap<T> = [T; Map::ALL.len()];

/// That of a map's texture. Its sampler has the next.
fn binding(map: Map) -> u32 {
    1 + 2 * map as u32
}

/// It is nearly free on a GPU, and the slowest thing in a software frame.
fn anisotropy(gpu: &Gpu) -> u8 {
    if gpu.device.capabilities().software { 1 } else { 8 }
}

pub(crate) fn layout(maps: Maps, program: Option<&GpuProgram>) -> GroupLayout {
    let uniform = GroupLayout::new().uniform(0, MaterialUniform::layout());
    let plain = program.into_iter().fold(uniform, |layout, program| program.extend(layout));
    maps.iter().fold(plain, |layout, map| {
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
        let linear = SamplerDesc::linear();
        let sampler = match (mapping.smooth, mapping.mipmaps) {
            (true, true) => linear.anisotropy(anisotropy(gpu)),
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
    pub(crate) double_sided: bool,
    pub(crate) kind: Kind,
    pub(crate) emits: bool,
    /// How far its shader may move a vertex.
    pub(crate) bounds_margin: f32,
    custom: Option<Box<Custom>>,
    group: Option<(Owned<BindGroup>, Held)>,
}

/// What a bind group was made from: the maps, and the material's own shader with what that binds.
type Held = (PerMap<Option<Texture>>, Hooks, Vec<(u32, Resource)>);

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
            bounds_margin: 0.0,
            custom: None,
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
        match material.shader {
            Some(_) => self.custom.get_or_insert_default().set(material, resolve),
            None => self.custom = None,
        }
        self.emits = uniform.emissive != [0.0; 3] || self.custom.is_some();
        self.bounds_margin = within(material.bounds_margin, 0.0..=1e9, 0.0);
        (self.kind, self.double_sided) = (Kind::of(material), material.double_sided);
        Ok(())
    }

    pub(crate) fn set_program(&mut self, program: Rc<GpuProgram>) {
        if let Some(custom) = &mut self.custom {
            custom.set_program(program);
        }
    }

    pub(crate) fn has_bumps(&self) -> bool {
        self.maps[Map::Normal as usize].is_some() || self.custom.is_some()
    }

    /// The bind group, which is made again if one of its textures has been replaced or removed.
    /// `None` if the material names a shader and has none that works.
    pub(crate) fn bind(
        &mut self,
        gpu: &mut Gpu,
        textures: &Textures,
    ) -> Result<Option<(BindGroup, Variant)>> {
        let own = match self.custom.as_mut().map(|it| it.bind(gpu, textures)).transpose()? {
            Some(None) => return Ok(None),
            own => own.flatten(),
        };
        let (program, resources) = own.unzip();
        let hooks = program.as_ref().map(|it| it.hooks).unwrap_or_default();
        // A missing picture shows as the placeholder, and missing data is done without.
        let found: PerMap<_> = std::array::from_fn(|index| {
            let placeholder = Map::ALL[index].holds_colors().then_some(&textures.placeholder);
            textures.uploaded.get(self.maps[index]?.0).or(placeholder)
        });
        let maps = Maps::of(|map| found[map as usize].is_some());
        let is_srgb = |map: Map| found[map as usize].is_some_and(|texture| texture.is_srgb);
        let pictures = found.map(|texture| Some(texture?.texture.get()));
        // With no use for alpha, such a map shows as it would over black.
        let has_own_alpha = self.kind.alpha != Alpha::Opaque
            && found[Map::Color as usize].is_some_and(|texture| texture.is_premultiplied);
        let is_color_map = |map: Map| pictures[map as usize] == pictures[Map::Color as usize];
        let variant = Variant {
            kind: self.kind,
            hooks,
            bound: Some(maps),
            read: maps,
            miscoded: Maps::of(|map| !map.holds_colors() && is_srgb(map)),
            premultiplied: Maps::of(|map| has_own_alpha && map.holds_colors() && is_color_map(map)),
            second_uvs: self.second_uvs,
            double_sided: self.double_sided,
            ..Variant::default()
        };
        let wanted = (pictures, hooks, resources.unwrap_or_default());
        if let Some((group, held)) = &self.group
            && *held == wanted
        {
            return Ok(Some((group.get(), variant)));
        }

        let mut desc = BindGroupDesc::new("material", &layout(maps, program.as_deref()))
            .bind(0, self.buffer.get());
        desc.resources.extend_from_slice(&wanted.2);
        for &map in Map::ALL {
            if let Some((texture, (_, reading))) =
                pictures[map as usize].zip(self.maps[map as usize])
            {
                let texture = if reading.mipmaps { texture.into() } else { texture.mips(0..1) };
                let sampler = gpu.device.sampler(&reading.sampler)?;
                desc = desc.bind(binding(map), texture).bind(binding(map) + 1, sampler);
            }
        }
        let group = gpu.device.create_bind_group(&desc)?;
        self.group = Some((gpu.own(group), wanted));
        Ok(Some((group, variant)))
    }
}
