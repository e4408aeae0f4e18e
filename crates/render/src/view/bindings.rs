//! The bind groups that every stage's shaders can count on.

use windback_rhi::{
    BindGroup, BindGroupDesc, Buffer, GroupLayout, SampleType, Sampler, SamplerType, Texture,
    TextureShape,
};

use super::scratch::Scratch;
use super::shadows::ShadowsUniform;
use super::uniforms::{LightsUniform, SkyUniform, ViewUniform};
use crate::gpu::Gpu;
use crate::{FrameInfo, Result, Viewpoint};

#[derive(Debug)]
pub(crate) struct ViewBindings {
    pub(crate) objects_layout: GroupLayout,
    pub(crate) view_layout: GroupLayout,
    resources: ViewResources,
}

#[derive(Debug)]
pub(super) struct ViewResources {
    pub(super) objects: Texture,
    pub(super) sky: Buffer,
    pub(super) lights: Buffer,
    pub(super) lamps: Texture,
    pub(super) lamp_bins: Texture,
    pub(super) panorama: Texture,
    pub(super) reflections: Texture,
    pub(super) sky_sampler: Sampler,
    pub(super) nearest_sampler: Sampler,
    pub(super) shadows: Buffer,
    pub(super) shadow_sampler: Sampler,
}

impl ViewBindings {
    pub(super) fn new(resources: ViewResources) -> Self {
        let view_layout = GroupLayout::new()
            .uniform(0, ViewUniform::layout().dynamic())
            .uniform(1, SkyUniform::layout())
            .uniform(2, LightsUniform::layout())
            .texture(3, TextureShape::D2, SampleType::Unfiltered)
            .texture(4, TextureShape::D2, SampleType::Uint)
            .texture(5, TextureShape::Cube, SampleType::Float)
            .sampler(6, SamplerType::Filtering)
            .sampler(7, SamplerType::Nearest)
            .texture(8, TextureShape::Cube, SampleType::Float)
            .uniform(9, ShadowsUniform::layout())
            .texture(10, TextureShape::D2, SampleType::Depth)
            .texture(11, TextureShape::D2, SampleType::Depth)
            .sampler(12, SamplerType::Comparison);
        let objects_layout =
            GroupLayout::new().texture(0, TextureShape::D2, SampleType::Unfiltered);
        Self { objects_layout, view_layout, resources }
    }

    pub(crate) fn objects_group(&self, gpu: &mut Gpu, scratch: &mut Scratch) -> Result<BindGroup> {
        let desc =
            BindGroupDesc::new("objects", &self.objects_layout).bind(0, self.resources.objects);
        scratch.bind_group(gpu, &desc)
    }

    pub(crate) fn view_group(
        &self,
        gpu: &mut Gpu,
        scratch: &mut Scratch,
        frame: &FrameInfo,
        viewpoint: &Viewpoint,
        [sun_shadows, lamp_shadows]: [Texture; 2],
    ) -> Result<(BindGroup, u32)> {
        let (view, offset) =
            scratch.viewpoint(gpu, bytemuck::bytes_of(&ViewUniform::new(frame, viewpoint)))?;
        let desc = BindGroupDesc::new("view", &self.view_layout)
            .bind(0, view)
            .bind(1, self.resources.sky)
            .bind(2, self.resources.lights)
            .bind(3, self.resources.lamps)
            .bind(4, self.resources.lamp_bins)
            .bind(5, self.resources.panorama)
            .bind(6, self.resources.sky_sampler)
            .bind(7, self.resources.nearest_sampler)
            .bind(8, self.resources.reflections)
            .bind(9, self.resources.shadows)
            .bind(10, sun_shadows)
            .bind(11, lamp_shadows)
            .bind(12, self.resources.shadow_sampler);
        Ok((scratch.bind_group(gpu, &desc)?, offset))
    }
}
