//! The pipeline for objects of one variant, and what is done when a material's shader allows none.

use windback_rhi::{Cull, Group, GroupLayout, Pipeline, VertexFormat, VertexLayout};

use super::StageContext;
use crate::assets::material;
use crate::assets::material::variant::{Hooks, Primitives, Variant};
use crate::assets::mesh::Stream;
use crate::{Draw, Result};

/// With the streams that it reads, in the order of their slots.
pub(super) type MeshPipeline = (Pipeline, Vec<Stream>);

impl StageContext<'_> {
    /// `None` if the variant's material has a shader that cannot be drawn with. That is then
    /// logged and given up, so its materials must be bound again.
    pub(super) fn mesh_pipeline(
        &mut self,
        draw: &Draw<'_>,
        own_layout: &GroupLayout,
        (variant, cull): (Variant, Cull),
    ) -> Result<Option<MeshPipeline>> {
        let program = self.shared.assets.programs.get(variant.hooks);
        let mut build = |variant| self.build_mesh_pipeline(draw, own_layout, variant, cull);
        let Some(program) = program else { return build(variant).map(Some) };
        let mut built = build(variant);
        if built.is_err() {
            // The fault may be in the stage's own shader, which has a last good text of its own.
            build(Variant { hooks: Hooks::default(), ..variant })?;
            built = build(variant);
        }
        Ok(built.inspect(|_| program.note_drawn()).inspect_err(|error| program.fail(error)).ok())
    }

    fn build_mesh_pipeline(
        &mut self,
        draw: &Draw<'_>,
        own_layout: &GroupLayout,
        variant: Variant,
        cull: Cull,
    ) -> Result<MeshPipeline> {
        let program = self.shared.assets.programs.get(variant.hooks);
        let has_normals = !draw.silhouette || program.is_some();
        let mut flags: Vec<_> = variant.flags().chain(has_normals.then_some("NORMALS")).collect();
        let streams = Stream::needed(&flags);
        flags.extend(&draw.flags);
        let layout = variant.bound.map(|maps| material::layout(maps, program.as_deref()));
        let mut desc = self
            .describe(draw, &flags, own_layout, program.as_ref().map(|it| &it.shader))?
            .group(Group::Frame, &self.shared.bindings.objects_layout)
            .group(Group::Material, &layout.unwrap_or_default())
            .topology(variant.primitives.into())
            .cull(if variant.primitives == Primitives::Triangles { cull } else { Cull::None })
            .clockwise(variant.mirrored)
            .vertex_buffer(VertexLayout::per_instance(4).attribute(0, VertexFormat::Uint32));
        if variant.kind.is_blended() {
            desc.depth = desc.depth.map(|depth| depth.write(false));
        }
        let desc = streams.iter().fold(desc, |desc, stream| desc.vertex_buffer(stream.layout()));
        Ok((self.pipeline(&desc)?, streams))
    }
}
