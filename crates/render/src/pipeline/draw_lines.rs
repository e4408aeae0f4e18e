use windback_rhi::{BufferUsage, Topology, VertexFormat, VertexLayout};

use super::{Shared, StageContext};
use crate::lines::Line;
use crate::{Draw, Result};

impl StageContext<'_> {
    /// Draws the scene's lines: those that objects hide, and then those on top. Each is a strip of
    /// four vertices, whose inputs are those of `lines.wgsl`.
    pub fn draw_lines(&mut self, hidden: &Draw<'_>, on_top: &Draw<'_>) -> Result<()> {
        let layers = &self.shared.scene.lines.layers;
        for (layer, (lines, draw)) in layers.iter().zip([hidden, on_top]).enumerate() {
            if lines.is_empty() {
                continue;
            }
            let layout = VertexLayout::per_instance(size_of::<Line>() as u32)
                .attribute(0, VertexFormat::Float32x3)
                .attribute(1, VertexFormat::Float32x3)
                .attribute(2, VertexFormat::Unorm16x4)
                .attribute(3, VertexFormat::Float32);
            let desc = self.prepare(draw)?.topology(Topology::TriangleStrip).vertex_buffer(layout);
            let Shared { gpu, scratch, commands, .. } = &mut self.shared;
            let bytes = bytemuck::cast_slice(lines);
            let buffer = scratch.lines[layer].write(
                gpu,
                "lines",
                BufferUsage::Vertex,
                bytes,
                bytes.len(),
            )?;
            commands
                .set_pipeline(gpu.shaders.pipeline(&mut gpu.device, &desc)?)
                .set_vertex_buffer(0, buffer, 0)
                .draw(0..4, 0..lines.len() as u32);
        }
        Ok(())
    }
}
