//! From batches to commands.

use std::sync::Weak;

use windback_content::{DrawVertex, Sampling};
use windback_rhi::{
    BindGroup, BindGroupDesc, Blend, BlendFactor, BlendOp, Buffer, BufferUsage, ColorTarget,
    CommandList, Format, Group, GroupLayout, IndexFormat, Pipeline, PipelineDesc, SampleType,
    Texture, TextureShape, Topology, Uniform, VertexFormat, VertexLayout,
};

use super::quad::Quad;
use super::uploads::image_layout;
use super::{Batches, Finish, Kind, Placement};
use crate::assets::Assets;
use crate::gpu::Gpu;
use crate::{Blending, Owned, Result, ShaderFile};

/// Adds light, and hides nothing of what a see-through picture is later laid over.
const ADDITIVE: Blend = Blend::new(
    BlendOp::Add(BlendFactor::One, BlendFactor::One),
    BlendOp::Add(BlendFactor::Zero, BlendFactor::One),
);

/// Each with what it binds.
#[derive(Debug, Default)]
pub(super) struct Groups {
    placements: Option<(Buffer, Owned<BindGroup>)>,
    depth: Option<(Texture, Owned<BindGroup>)>,
}

/// What chooses a pipeline.
#[derive(Clone, Copy, PartialEq)]
enum Variant {
    Quads { pictures: bool, shapes: bool },
    Triangles { finish: Finish, textured: bool },
}

fn placement_layout() -> GroupLayout {
    GroupLayout::new().uniform(0, Uniform::new(Placement::SIZE).dynamic())
}

fn depth_layout() -> GroupLayout {
    GroupLayout::new().texture(0, TextureShape::D2, SampleType::Uint)
}

/// The group in `slot`, which is made anew if it binds something else.
fn group_of<R: Copy + PartialEq + Into<windback_rhi::Resource>>(
    gpu: &mut Gpu,
    slot: &mut Option<(R, Owned<BindGroup>)>,
    resource: R,
    layout: fn() -> GroupLayout,
) -> Result<BindGroup> {
    if let Some((_, group)) = slot.as_ref().filter(|it| it.0 == resource) {
        return Ok(group.get());
    }
    let desc = BindGroupDesc::new("flat", &layout()).bind(0, resource);
    let group = gpu.device.create_bind_group(&desc)?;
    *slot = Some((resource, gpu.own(group)));
    Ok(group)
}

/// Says whether `slot` held something else.
fn changes<T: PartialEq>(slot: &mut Option<T>, value: T) -> bool {
    slot.replace(value) != *slot
}

impl Batches {
    /// Uploads what has changed, with any passes that this needs added to `commands`. Gives the
    /// commands that draw, for a pass on a target of `format`. `depth` is the scene's linear depth.
    pub(crate) fn record(
        &mut self,
        gpu: &mut Gpu,
        assets: &mut Assets,
        commands: &mut CommandList,
        format: Format,
        depth: Option<Texture>,
    ) -> Result<&mut CommandList> {
        let Self { runs, placements, quads, vertices, indices, groups, draws, .. } = self;
        draws.clear();
        if runs.is_empty() {
            return Ok(draws);
        }
        let placements = placements.upload(gpu, "placements", BufferUsage::Uniform)?;
        let placements = group_of(gpu, &mut groups.placements, placements, placement_layout)?;
        if let Some(depth) = depth {
            draws.set_bind_group(
                Group::View,
                group_of(gpu, &mut groups.depth, depth, depth_layout)?,
            );
        }
        if indices.len() > 0 {
            let indices = indices.upload(gpu, "flat indices", BufferUsage::Index)?;
            draws.set_index_buffer(indices, IndexFormat::U32);
        }

        let mut pipelines: Vec<(Variant, Pipeline)> = Vec::new();
        let (mut variant_set, mut placement_set, mut image_set, mut buffer_set) =
            Default::default();
        for run in runs.iter() {
            let image = run.image.as_ref().and_then(Weak::upgrade);
            let (variant, buffer) = match &run.kind {
                &Kind::Quads { image, has_shapes } => (
                    Variant::Quads { pictures: image.is_some(), shapes: has_shapes },
                    quads.upload(gpu, "quads", BufferUsage::Vertex)?,
                ),
                &Kind::Triangles(finish) => (
                    Variant::Triangles { finish, textured: image.is_some() },
                    vertices.upload(gpu, "flat vertices", BufferUsage::Vertex)?,
                ),
                Kind::Chunk(chunk) => {
                    let Some(chunk) = chunk.upgrade() else { continue };
                    (
                        Variant::Quads { pictures: true, shapes: false },
                        assets.flat.chunk(gpu, &chunk)?,
                    )
                }
            };
            if changes(&mut variant_set, variant) {
                let pipeline = match pipelines.iter().find(|known| known.0 == variant) {
                    Some(known) => known.1,
                    None => pipelines.push_mut((variant, variant.pipeline(gpu, format)?)).1,
                };
                draws.set_pipeline(pipeline);
            }
            if changes(&mut placement_set, run.placement) {
                let offset = run.placement * size_of::<Placement>() as u32;
                draws.set_bind_group_at(Group::Frame, placements, offset);
            }
            if variant.is_textured() {
                let is_field = variant.sampling() == Some(Sampling::Distance);
                let group =
                    assets.flat.image(gpu, &assets.textures, commands, image.as_ref(), is_field)?;
                if changes(&mut image_set, group) {
                    draws.set_bind_group(Group::Material, group);
                }
            }
            if changes(&mut buffer_set, buffer) {
                draws.set_vertex_buffer(0, buffer, 0);
            }
            match variant {
                Variant::Quads { .. } => draws.draw(0..4, run.range.clone()),
                Variant::Triangles { .. } => draws.draw_indexed(run.range.clone(), 0..1),
            };
        }
        Ok(draws)
    }
}

impl Variant {
    fn is_textured(self) -> bool {
        matches!(self, Self::Quads { pictures: true, .. } | Self::Triangles { textured: true, .. })
    }

    fn sampling(self) -> Option<Sampling> {
        if let Self::Triangles { finish, .. } = self { Some(finish.sampling) } else { None }
    }

    fn pipeline(self, gpu: &mut Gpu, format: Format) -> Result<Pipeline> {
        let is_hidden = matches!(self, Self::Triangles { finish, .. } if finish.hidden);
        let flags = [
            ("IMAGE", self.is_textured()),
            ("SHAPES", matches!(self, Self::Quads { shapes: true, .. })),
            ("PIXELATED", self.sampling() == Some(Sampling::Pixelated)),
            ("DISTANCE", self.sampling() == Some(Sampling::Distance)),
            ("HIDDEN", is_hidden),
        ];
        let flags: Vec<_> = flags.iter().filter(|flag| flag.1).map(|flag| flag.0).collect();
        let (file, topology, layout, blend) = match self {
            Self::Quads { .. } => {
                ("flat_quads.wgsl", Topology::TriangleStrip, Quad::layout(), Blend::PREMULTIPLIED)
            }
            Self::Triangles { finish, .. } => {
                let layout = VertexLayout::per_vertex(size_of::<DrawVertex>() as u32)
                    .attribute(0, VertexFormat::Float32x2)
                    .attribute(1, VertexFormat::Float32x2)
                    .attribute(2, VertexFormat::Unorm8x4);
                let adds = finish.blending == Blending::Additive;
                let blend = if adds { ADDITIVE } else { Blend::PREMULTIPLIED };
                ("flat_triangles.wgsl", Topology::default(), layout, blend)
            }
        };
        let shader = gpu.shaders.get(&mut gpu.device, &ShaderFile::own(file), &flags, None)?;
        let mut desc = PipelineDesc::new(file, shader)
            .group(Group::Frame, &placement_layout())
            .vertex_buffer(layout)
            .topology(topology)
            .color(ColorTarget::new(format).blend(blend));
        if is_hidden {
            desc = desc.group(Group::View, &depth_layout());
        }
        if self.is_textured() {
            desc = desc.group(Group::Material, &image_layout());
        }
        Ok(gpu.device.pipeline(&desc)?)
    }
}
