//! Making shaders and pipelines.

use super::{Device, check_limit, check_multiple, check_size};
use crate::error::{Checked, ensure};
use crate::shader::Module;
use crate::{
    Attribute, ColorTarget, DepthState, Format, Group, Pipeline, PipelineDesc, Result, Shader,
    ShaderDesc, Topology, VertexLayout,
};

/// WebGL2's limit of 255, rounded down to a multiple of 4.
const MAX_STRIDE: u32 = 252;
/// What all the colour targets of a pass may take for one pixel, on a tiled GPU.
const MAX_TARGET_BYTES: u32 = 32;

pub(super) struct PipelineRecord {
    pub(super) desc: PipelineDesc,
    /// The number of each group's layout, unless it is empty.
    pub(super) layout_ids: [Option<usize>; 4],
}

impl Device {
    /// Parses and validates WGSL. An error gives the file, the line and the cause.
    pub fn create_shader(&mut self, desc: &ShaderDesc) -> Result<Shader> {
        self.add_shader(desc).map_err(|fault| fault.on("create_shader", "shader", desc.name()))
    }

    fn add_shader(&mut self, desc: &ShaderDesc) -> Checked<Shader> {
        let module = Module::compile(desc)?;
        let shader = self
            .shaders
            .create(module, |new| self.backend.create_shader(new, desc.name(), desc.wgsl()))?;
        self.pending.objects_created += 1;
        Ok(shader)
    }

    /// The pipeline for a descriptor, made the first time that it is asked for. The shader's
    /// bindings, inputs and outputs are checked against the descriptor's layouts and targets.
    pub fn pipeline(&mut self, desc: &PipelineDesc) -> Result<Pipeline> {
        match self.pipeline_cache.get(desc) {
            Some(pipeline) => Ok(*pipeline),
            None => self
                .add_pipeline(desc)
                .map_err(|fault| fault.on("pipeline", "pipeline", &desc.label)),
        }
    }

    fn add_pipeline(&mut self, desc: &PipelineDesc) -> Checked<Pipeline> {
        let mut layout_ids = [None; 4];
        for (group, layout) in Group::ALL.into_iter().zip(&desc.groups) {
            if !layout.slots().is_empty() {
                let id = self
                    .layout_id(layout)
                    .map_err(|fault| fault.within(format_args!("groups[{group:?}]")))?;
                layout_ids[group.index()] = Some(id);
            }
        }
        self.check_slot_counts(&desc.groups).map_err(|fault| fault.within("groups"))?;
        self.check_vertex_buffers(&desc.vertex_buffers)?;
        self.check_targets(desc)?;
        self.shaders.get(desc.shader, "shader")?.check_pipeline(desc, &self.capabilities)?;

        let record = PipelineRecord { desc: desc.clone(), layout_ids };
        let pipeline =
            self.pipelines.create(record, |new| self.backend.create_pipeline(new, desc))?;
        self.pipeline_cache.insert(desc.clone(), pipeline);
        self.pending.objects_created += 1;
        Ok(pipeline)
    }

    fn check_vertex_buffers(&self, layouts: &[VertexLayout]) -> Checked {
        check_limit(layouts.len() as u64, self.capabilities.max_vertex_buffers, "vertex_buffers")?;
        let mut locations = Vec::new();
        for (slot, layout) in layouts.iter().enumerate() {
            self.check_vertex_layout(layout, &mut locations)
                .map_err(|fault| fault.within(format_args!("vertex_buffers[{slot}]")))?;
        }
        Ok(())
    }

    fn check_vertex_layout(&self, layout: &VertexLayout, locations: &mut Vec<u32>) -> Checked {
        let stride = layout.stride;
        check_size(stride.into(), MAX_STRIDE, "stride")?;
        check_multiple(stride.into(), 4, "stride")?;
        ensure!(
            !layout.attributes.is_empty(),
            Empty,
            "attributes",
            "a vertex buffer needs at least one"
        );
        for (index, &Attribute { location, format, offset }) in layout.attributes.iter().enumerate()
        {
            let field = |name| format!("attributes[{index}].{name}");
            check_limit(
                location.into(),
                self.capabilities.max_vertex_attributes - 1,
                &field("location"),
            )?;
            ensure!(
                !locations.contains(&location),
                Duplicate,
                field("location"),
                "{location} is used twice"
            );
            locations.push(location);
            check_multiple(offset.into(), 4, &field("offset"))?;
            let fits = offset.saturating_add(format.size()) <= stride;
            ensure!(
                fits,
                OutOfBounds,
                field("offset"),
                "{format:?} at {offset} does not fit in the stride of {stride}"
            );
        }
        Ok(())
    }

    fn check_targets(&self, desc: &PipelineDesc) -> Checked {
        let PipelineDesc { colors, depth, .. } = desc;
        ensure!(
            !colors.is_empty() || depth.is_some(),
            Empty,
            "colors",
            "a pipeline needs a colour or a depth target"
        );
        ensure!(
            colors.is_empty() || desc.fragment_entry.is_some(),
            MissingEntryPoint,
            "fragment_entry",
            "colour targets need a fragment shader"
        );
        self.check_color_budget(colors.iter().map(|target| target.format))?;
        for (index, &ColorTarget { format, blend, write }) in colors.iter().enumerate() {
            let field = |name| format!("colors[{index}].{name}");
            ensure!(
                !format.is_depth(),
                WrongFormat,
                field("format"),
                "{format:?} is not a colour format"
            );
            self.check_drawable(format, &field("format"))?;
            ensure!(
                blend.is_none() || format.is_filterable(),
                WrongFormat,
                field("blend"),
                "{format:?} cannot be blended"
            );
            let alike = (blend, write) == (colors[0].blend, colors[0].write);
            ensure!(
                alike,
                InvalidValue,
                field("blend"),
                "on WebGL2 every target blends and writes as the first does"
            );
        }
        if let Some(DepthState { format, constant_bias, slope_bias, .. }) = *depth {
            ensure!(
                format.is_depth(),
                WrongFormat,
                "depth.format",
                "{format:?} is not a depth format"
            );
            ensure!(
                slope_bias.is_finite(),
                InvalidValue,
                "depth.slope_bias",
                "{slope_bias} is not finite"
            );
            let triangles = matches!(desc.topology, Topology::Triangles | Topology::TriangleStrip);
            let unbiased = constant_bias == 0 && slope_bias == 0.0;
            ensure!(
                triangles || unbiased,
                InvalidValue,
                "depth.constant_bias",
                "only triangles can be biased"
            );
        }
        Ok(())
    }

    pub(super) fn check_color_budget(&self, formats: impl Iterator<Item = Format>) -> Checked {
        let (mut count, mut bytes) = (0, 0u32);
        for format in formats {
            // WebGPU's accounting: four-byte colours are unpacked to twice that while blending.
            let unpacked = format.texel_size() == 4 && format.channels() > 2;
            let cost = if unpacked { 8 } else { format.texel_size() };
            let alignment = match format {
                Format::Rgb10A2Unorm | Format::Rg11B10Float => 4,
                _ => format.texel_size() / format.channels(),
            };
            bytes = bytes.next_multiple_of(alignment) + cost;
            count += 1;
        }
        check_limit(count, self.capabilities.max_color_targets, "colors")?;
        ensure!(
            bytes <= MAX_TARGET_BYTES,
            OverLimit,
            "colors",
            "the targets take {bytes} bytes a pixel (8 for each four-byte colour), and the limit is {MAX_TARGET_BYTES}"
        );
        Ok(())
    }
}
