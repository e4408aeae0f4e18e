//! Drawing a render set: one instanced call for each mesh and material in view.

use windback_rhi::{BindGroup, Cull, Group, GroupLayout, Pipeline, VertexFormat, VertexLayout};

use super::{Shared, StageContext};
use crate::assets::material::{self, Variant};
use crate::assets::mesh::Stream;
use crate::view::draw_list::Run;
use crate::{Draw, Result};

struct Call {
    variant: Variant,
    material: BindGroup,
    run: Run,
}

impl StageContext<'_> {
    /// Draws the objects of a render set that are in view, for a shader that includes `mesh.wgsl`.
    /// A name that the scene does not have is an empty set.
    pub fn draw_set(&mut self, set: &str, draw: &Draw<'_>) -> Result<()> {
        let own_layout = self.bind(draw)?;
        let Shared { gpu, assets, scene, scratch, stats, frame, bindings, commands, .. } =
            &mut self.shared;
        let list = scratch.draw_list();
        list.update(gpu, scene, scene.find_set(set), &self.viewpoint)?;
        if self.viewpoint == frame.viewpoint {
            stats.instances += list.len();
            stats.culled += list.culled;
        }
        let Some(instances) = list.buffer() else { return Ok(()) };

        let mut calls = Vec::with_capacity(list.runs.len());
        for run in &list.runs {
            let material = assets.materials.get_mut(run.material);
            let (material, mut variant) =
                material.unwrap_or(&mut assets.missing_material).bind(gpu, &assets.textures)?;
            variant.vertex_colors = assets.meshes.get(run.mesh).is_some_and(|mesh| mesh.has_colors);
            variant.mirrored = run.mirrored;
            let variant = if draw.silhouette { variant.silhouette() } else { variant };
            calls.push(Call { variant, material, run: run.clone() });
        }
        calls.sort_unstable_by_key(|call| {
            (call.variant, call.run.depth_rank, call.run.instances.start)
        });
        commands.set_bind_group(Group::Frame, bindings.objects_group(gpu, scratch)?);

        for calls in calls.chunk_by(|a, b| a.variant == b.variant) {
            let (pipeline, streams) = self.mesh_pipeline(draw, calls[0].variant, &own_layout)?;
            let Shared { assets, commands, .. } = &mut self.shared;
            commands.set_pipeline(pipeline);
            let mut bound_material = None;
            for Call { material, run, .. } in calls {
                let mesh = assets.meshes.get(run.mesh).and_then(|mesh| mesh.buffers.as_ref());
                let Some(mesh) = mesh else { continue };
                if bound_material.replace(material) != Some(material) {
                    commands.set_bind_group(Group::Material, *material);
                }
                commands.set_vertex_buffer(0, instances, u64::from(run.instances.start) * 4);
                for (slot, &stream) in (1..).zip(&streams) {
                    commands.set_vertex_buffer(
                        slot,
                        mesh.vertices.get(),
                        mesh.offsets[stream as usize],
                    );
                }
                commands
                    .set_index_buffer(mesh.indices.get(), mesh.index_format)
                    .draw_indexed(0..mesh.index_count, 0..run.instances.len() as u32);
            }
        }
        Ok(())
    }

    fn mesh_pipeline(
        &mut self,
        draw: &Draw<'_>,
        variant: Variant,
        own_layout: &GroupLayout,
    ) -> Result<(Pipeline, Vec<Stream>)> {
        let mut flags: Vec<_> =
            variant.flags().chain((!draw.silhouette).then_some("NORMALS")).collect();
        let streams = Stream::needed(&flags);
        flags.extend(&draw.flags);
        let desc = self
            .describe(draw, &flags, own_layout)?
            .group(Group::Frame, &self.shared.bindings.objects_layout)
            .group(Group::Material, &material::layout())
            .cull(if variant.double_sided { Cull::None } else { Cull::Back })
            .clockwise(variant.mirrored)
            .vertex_buffer(VertexLayout::per_instance(4).attribute(0, VertexFormat::Uint32));
        let desc = streams.iter().fold(desc, |desc, stream| desc.vertex_buffer(stream.layout()));
        Ok((self.device().pipeline(&desc)?, streams))
    }
}
