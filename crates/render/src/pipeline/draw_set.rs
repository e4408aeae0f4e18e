//! Drawing objects: one instanced call for each mesh and material in view.

use std::ops::Range;

use windback_rhi::{BindGroup, Buffer, Cull, Group};

use super::mesh_pipeline::MeshPipeline;
use super::{Shared, StageContext};
use crate::assets::material::variant::{Primitives, Variant};
use crate::view::draw_list::{Run, Subject};
use crate::{Draw, RenderSets, Result, Surfaces};

struct Call {
    variant: Variant,
    cull: Cull,
    material: BindGroup,
    run: Run,
}

/// What all the calls of one draw share.
struct Batch {
    instances: Buffer,
    /// Every pipeline that they need.
    pipelines: Vec<((Variant, Cull), MeshPipeline)>,
}

impl StageContext<'_> {
    /// Draws the objects in view of the [view's own sets](crate::View::sets), for a shader that
    /// includes `mesh.wgsl`.
    pub fn draw_objects(&mut self, draw: &Draw<'_>) -> Result<()> {
        self.draw_sets(self.shared.frame.sets, draw)
    }

    /// As [`draw_objects`](Self::draw_objects), for one render set. A name that the scene does not
    /// have is an empty set.
    pub fn draw_set(&mut self, set: &str, draw: &Draw<'_>) -> Result<()> {
        self.draw_sets(self.shared.scene.find_set(set), draw)
    }

    /// Whether [`draw_objects`](Self::draw_objects) would find any of these surfaces.
    pub fn sees(&mut self, surfaces: Surfaces) -> Result<bool> {
        let subject = self.subject(self.shared.frame.sets);
        let Shared { gpu, assets, scene, scratch, stats, .. } = &mut self.shared;
        let list = scratch.draw_list(gpu, assets, scene, &subject, &mut stats.culled)?;
        Ok(list.runs.iter().chain(&list.sorted_runs).any(|run| run.kind.is_among(surfaces)))
    }

    pub(super) fn subject(&self, sets: RenderSets) -> Subject {
        let frame = self.shared.frame;
        let is_camera = self.viewpoint == frame.viewpoint;
        let slices = if is_camera { frame.slices.clone() } else { Default::default() };
        Subject { sets, viewpoint: self.viewpoint, slices, is_camera }
    }

    fn draw_sets(&mut self, sets: RenderSets, draw: &Draw<'_>) -> Result<()> {
        let own_layout = self.bind(draw)?;
        let subject = self.subject(sets);
        let Shared { gpu, assets, scene, scratch, stats, bindings, commands, .. } =
            &mut self.shared;
        let list = scratch.draw_list(gpu, assets, scene, &subject, &mut stats.culled)?;
        let Some(instances) = list.buffer() else { return Ok(()) };

        let counted = stats.instances;
        let mut call = |run: &Run| -> Result<Call> {
            let (material, mut variant) = assets.bind_material(gpu, run.material)?;
            if let Some(mesh) = assets.meshes.get(run.mesh) {
                variant.vertex_colors = mesh.has_colors;
                variant.second_uvs &= mesh.has_second_uvs;
                variant.primitives = mesh.primitives;
            }
            variant.mirrored = run.mirrored;
            let mut variant = if draw.silhouette { variant.silhouette() } else { variant };
            if subject.is_camera && !draw.silhouette {
                stats.instances += run.instances.len() as u32;
            }
            // Where slices meet, what is blended would be drawn twice or not at all.
            variant.own_depth = run.kind.is_among(Surfaces::Transparent) && run.slices.end > 1;
            let cull = if variant.double_sided { Cull::None } else { Cull::Back };
            Ok(Call { variant, cull, material, run: run.clone() })
        };
        let [solid, sorted] = [&list.runs, &list.sorted_runs].map(|runs| {
            let wanted = runs.iter().filter(|run| run.kind.is_among(draw.surfaces));
            wanted.map(&mut call).collect::<Result<Vec<_>>>()
        });
        let (mut solid, sorted) = (solid?, backs_first(sorted?));
        solid.sort_unstable_by_key(|call| {
            (call.variant, call.run.depth_rank, call.run.instances.start)
        });
        commands.set_bind_group(Group::Frame, bindings.objects_group(gpu, scratch)?);

        let mut batch = Batch { instances, pipelines: Vec::new() };
        for key in solid.iter().chain(&sorted).map(|call| (call.variant, call.cull)) {
            if batch.pipelines.iter().rev().all(|known| known.0 != key) {
                let Some(pipeline) = self.mesh_pipeline(draw, &own_layout, key)? else {
                    // Each new start has one shader fewer to fail on.
                    self.shared.stats.instances = counted;
                    return self.draw_sets(sets, draw);
                };
                batch.pipelines.push((key, pipeline));
            }
        }
        if subject.slices.count() == 1 {
            self.issue(&batch, &solid);
        } else {
            for slice in 0..subject.slices.count() as u8 {
                let within = || solid.iter().filter(|call| call.run.slices.contains(&slice));
                if within().next().is_some() {
                    let (viewpoint, depths) = subject.slices.cut(&subject.viewpoint, slice);
                    self.bind_view(&viewpoint)?;
                    self.set_depths(depths);
                    self.issue(&batch, within());
                }
            }
            self.bind_view(&subject.viewpoint)?;
            self.set_depths(0.0..1.0);
        }
        self.issue(&batch, &sorted);
        Ok(())
    }

    fn set_depths(&mut self, depths: Range<f32>) {
        self.shared.commands.set_viewport(self.viewport, depths);
    }

    fn issue<'c>(&mut self, batch: &Batch, calls: impl IntoIterator<Item = &'c Call>) {
        let (mut bound, mut bound_material) = (None, None);
        for &Call { variant, cull, material, ref run } in calls {
            let is_it = |known: &&(_, MeshPipeline)| known.0 == (variant, cull);
            if !bound.as_ref().is_some_and(is_it) {
                (bound, bound_material) = (batch.pipelines.iter().find(is_it), None);
                bound.into_iter().for_each(|(_, it)| _ = self.shared.commands.set_pipeline(it.0));
            }
            let Some((_, (_, streams))) = bound else { continue };
            let Shared { assets, commands, .. } = &mut self.shared;
            let mesh = assets.meshes.get(run.mesh).and_then(|mesh| mesh.buffers.as_ref());
            let Some(mesh) = mesh else { continue };
            if variant.bound.is_some() && bound_material.replace(material) != Some(material) {
                commands.set_bind_group(Group::Material, material);
            }
            commands.set_vertex_buffer(0, batch.instances, u64::from(run.instances.start) * 4);
            for (slot, &stream) in (1..).zip(streams) {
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
}

/// Splits each blended thing with two sides into its back and then its front, which puts a convex
/// one's triangles in order.
fn backs_first(calls: Vec<Call>) -> Vec<Call> {
    let mut split = Vec::with_capacity(calls.len());
    for call in calls {
        let Variant { kind, double_sided, primitives, .. } = call.variant;
        if !(kind.is_blended() && double_sided && primitives == Primitives::Triangles) {
            split.push(call);
            continue;
        }
        for instance in call.run.instances.clone() {
            let run = Run { instances: instance..instance + 1, ..call.run.clone() };
            split.extend([Cull::Front, Cull::Back].map(|cull| Call {
                cull,
                run: run.clone(),
                ..call
            }));
        }
    }
    split
}
