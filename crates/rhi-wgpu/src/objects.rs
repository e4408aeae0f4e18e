//! wgpu's objects by handle, and making those that are built from others.

use std::collections::HashMap;

use windback_rhi::backend::{BackendError, BackendResult, Table};
use windback_rhi::{
    BindGroup, BindGroupDesc, Buffer, Cull, GroupLayout, Object, Pipeline, PipelineDesc, Resource,
    Sampler, Shader, Slot, Texture, VertexLayout,
};

use crate::convert;
use crate::gpu::Gpu;
use crate::texture::GpuTexture;

#[derive(Default)]
pub(crate) struct Objects {
    pub(crate) buffers: Table<Buffer, wgpu::Buffer>,
    pub(crate) textures: Table<Texture, GpuTexture>,
    pub(crate) samplers: Table<Sampler, wgpu::Sampler>,
    pub(crate) shaders: Table<Shader, wgpu::ShaderModule>,
    pub(crate) bind_groups: Table<BindGroup, wgpu::BindGroup>,
    pub(crate) pipelines: Table<Pipeline, wgpu::RenderPipeline>,
    layouts: HashMap<GroupLayout, wgpu::BindGroupLayout>,
}

impl Objects {
    pub(crate) fn destroy(&mut self, object: Object) {
        match object {
            Object::Buffer(buffer) => {
                self.buffers.remove(buffer).iter().for_each(wgpu::Buffer::destroy)
            }
            Object::Texture(texture) => {
                self.textures.remove(texture).into_iter().for_each(GpuTexture::destroy)
            }
            Object::Sampler(sampler) => drop(self.samplers.remove(sampler)),
            Object::Shader(shader) => drop(self.shaders.remove(shader)),
            Object::BindGroup(bind_group) => drop(self.bind_groups.remove(bind_group)),
            Object::Pipeline(pipeline) => drop(self.pipelines.remove(pipeline)),
            _ => {}
        }
    }

    fn layout(&mut self, gpu: &Gpu, layout: &GroupLayout) -> BackendResult<wgpu::BindGroupLayout> {
        if let Some(known) = self.layouts.get(layout) {
            return Ok(known.clone());
        }
        let entries = layout.slots().iter().map(|(binding, slot)| {
            let (binding, visibility) = (*binding, wgpu::ShaderStages::VERTEX_FRAGMENT);
            Ok(wgpu::BindGroupLayoutEntry {
                binding,
                visibility,
                ty: convert::slot(slot)?,
                count: None,
            })
        });
        let entries = &entries.collect::<BackendResult<Vec<_>>>()?;
        let desc = wgpu::BindGroupLayoutDescriptor { label: None, entries };
        let made = gpu.checked(gpu.device.create_bind_group_layout(&desc))?;
        self.layouts.insert(layout.clone(), made.clone());
        Ok(made)
    }

    pub(crate) fn bind_group(
        &mut self,
        gpu: &Gpu,
        desc: &BindGroupDesc,
    ) -> BackendResult<wgpu::BindGroup> {
        let layout = &self.layout(gpu, &desc.layout)?;
        let views = desc.resources.iter().map(|(_, resource)| match resource {
            Resource::Texture { texture, mips } => {
                Ok(Some(self.textures.get(*texture)?.sampled_view(mips.as_ref())))
            }
            _ => Ok(None),
        });
        let views = views.collect::<BackendResult<Vec<_>>>()?;
        let entries = desc.resources.iter().zip(&views).map(|((binding, resource), view)| {
            let resource = match (resource, view, desc.layout.get(*binding)) {
                (_, Some(view), _) => wgpu::BindingResource::TextureView(view),
                (&Resource::Sampler(sampler), ..) => {
                    wgpu::BindingResource::Sampler(self.samplers.get(sampler)?)
                }
                (&Resource::Buffer { buffer, offset }, _, Some(Slot::Uniform(uniform))) => {
                    let (buffer, size) =
                        (self.buffers.get(buffer)?, wgpu::BufferSize::new(uniform.size.into()));
                    wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset, size })
                }
                _ => return Err(BackendError::unsupported(resource)),
            };
            Ok(wgpu::BindGroupEntry { binding: *binding, resource })
        });
        let entries = &entries.collect::<BackendResult<Vec<_>>>()?;
        let desc = wgpu::BindGroupDescriptor { label: Some(&desc.label), layout, entries };
        gpu.checked(gpu.device.create_bind_group(&desc))
    }

    fn pipeline_layout(
        &mut self,
        gpu: &Gpu,
        desc: &PipelineDesc,
    ) -> BackendResult<wgpu::PipelineLayout> {
        let mut groups = Vec::new();
        for layout in &desc.groups {
            groups
                .push((!layout.slots().is_empty()).then(|| self.layout(gpu, layout)).transpose()?);
        }
        let used = groups.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        let bind_group_layouts = &groups[..used].iter().map(Option::as_ref).collect::<Vec<_>>();
        let desc = wgpu::PipelineLayoutDescriptor {
            label: Some(&desc.label),
            bind_group_layouts,
            immediate_size: 0,
        };
        gpu.checked(gpu.device.create_pipeline_layout(&desc))
    }

    pub(crate) fn pipeline(
        &mut self,
        gpu: &Gpu,
        desc: &PipelineDesc,
    ) -> BackendResult<wgpu::RenderPipeline> {
        let layout = self.pipeline_layout(gpu, desc)?;
        let module = self.shaders.get(desc.shader)?;
        let attributes =
            desc.vertex_buffers.iter().map(attributes).collect::<BackendResult<Vec<_>>>()?;
        let buffers = desc.vertex_buffers.iter().zip(&attributes).map(|(layout, attributes)| {
            use wgpu::VertexStepMode::{Instance, Vertex};
            let step_mode = if layout.per_instance { Instance } else { Vertex };
            Some(wgpu::VertexBufferLayout {
                array_stride: layout.stride.into(),
                step_mode,
                attributes,
            })
        });
        let targets = desc.colors.iter().map(|target| convert::color_target(target).map(Some));
        let targets = &targets.collect::<BackendResult<Vec<_>>>()?;

        gpu.checked(gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&desc.label),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(&desc.vertex_entry),
                compilation_options: Default::default(),
                buffers: &buffers.collect::<Vec<_>>(),
            },
            fragment: desc.fragment_entry.as_deref().map(|entry| wgpu::FragmentState {
                module,
                entry_point: Some(entry),
                compilation_options: Default::default(),
                targets,
            }),
            primitive: wgpu::PrimitiveState {
                topology: convert::topology(desc.topology)?,
                front_face: if desc.clockwise { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw },
                cull_mode: match desc.cull {
                    Cull::None => None,
                    Cull::Back => Some(wgpu::Face::Back),
                    Cull::Front => Some(wgpu::Face::Front),
                },
                ..Default::default()
            },
            depth_stencil: desc.depth.map(convert::depth_state).transpose()?,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        }))
    }
}

fn attributes(layout: &VertexLayout) -> BackendResult<Vec<wgpu::VertexAttribute>> {
    let attributes = layout.attributes.iter().map(|attribute| {
        Ok(wgpu::VertexAttribute {
            format: convert::vertex_format(attribute.format)?,
            offset: attribute.offset.into(),
            shader_location: attribute.location,
        })
    });
    attributes.collect()
}
