//! What is set within a pass, and whether a draw has all that it needs.

use std::ops::Range;

use super::bind_groups::BindGroupRecord;
use super::buffers::check_span;
use super::pipelines::PipelineRecord;
use super::{Device, check_limit, check_multiple};
use crate::error::{Checked, ensure, fail};
use crate::{
    BindGroup, Buffer, BufferDesc, BufferUsage, Format, Group, IndexFormat, Load, PassDesc,
    Pipeline, Rect, Slice, Stats, TextureDesc, Topology,
};

/// The state of an open pass.
pub(super) struct Pass<'a> {
    device: &'a Device,
    pub(super) desc: &'a PassDesc,
    size: (u32, u32),
    colors: Vec<Format>,
    depth: Option<Format>,
    pipeline: Option<&'a PipelineRecord>,
    groups: [Option<&'a BindGroupRecord>; 4],
    /// Each slot's buffer and offset.
    vertices: Vec<Option<(&'a BufferDesc, u64)>>,
    pub(super) indices: Option<(&'a BufferDesc, IndexFormat)>,
}

impl<'a> Pass<'a> {
    pub(super) fn begin(device: &'a Device, desc: &'a PassDesc) -> Checked<Self> {
        let mut size = None;
        let mut attach = |slice: Slice, is_depth: bool| -> Checked<Format> {
            let texture = device.sliced(slice, "target")?;
            let TextureDesc { label, format, .. } = texture;
            ensure!(
                texture.target,
                WrongUsage,
                "target",
                "texture {label:?} was not made as a target"
            );
            let wanted = if is_depth { "depth" } else { "colour" };
            ensure!(
                format.is_depth() == is_depth,
                WrongFormat,
                "target",
                "texture {label:?} is {format:?}, not a {wanted} format"
            );
            let (width, height) = texture.mip_size(slice.mip);
            let first = *size.get_or_insert((width, height));
            ensure!(
                first == (width, height),
                SizeMismatch,
                "target",
                "texture {label:?} is {width}x{height}, and the first target is {}x{}",
                first.0,
                first.1
            );
            Ok(*format)
        };

        let mut colors = Vec::with_capacity(desc.colors.len());
        for (index, (slice, load)) in desc.colors.iter().enumerate() {
            let mut check = || -> Checked<Format> {
                let repeated = desc.colors[..index].iter().any(|(other, _)| other == slice);
                ensure!(!repeated, Duplicate, "target", "is already a target of this pass");
                if let Load::Clear(color) = load {
                    ensure!(
                        color.iter().all(|c| c.is_finite()),
                        InvalidValue,
                        "load",
                        "{color:?} is not finite"
                    );
                }
                attach(*slice, false)
            };
            colors.push(check().map_err(|fault| fault.within(format_args!("colors[{index}]")))?);
        }
        device.check_color_budget(colors.iter().copied())?;

        let mut depth = None;
        if let Some((slice, load)) = desc.depth {
            if let Load::Clear(value) = load {
                ensure!(
                    (0.0..=1.0).contains(&value),
                    InvalidValue,
                    "depth.load",
                    "{value} is not from 0 to 1"
                );
            }
            depth = Some(attach(slice, true).map_err(|fault| fault.within("depth"))?);
        }
        let Some(size) = size else {
            fail!(Empty, "colors", "a pass needs a colour or a depth target");
        };
        let vertices = vec![None; device.capabilities.max_vertex_buffers as usize];
        Ok(Self {
            device,
            desc,
            size,
            colors,
            depth,
            pipeline: None,
            groups: [None; 4],
            vertices,
            indices: None,
        })
    }

    pub(super) fn check_rect(&self, rect: Rect) -> Checked {
        let (width, height) = self.size;
        ensure!(
            rect.fits(self.size),
            OutOfBounds,
            "rect",
            "{rect} reaches outside the {width}x{height} target"
        );
        Ok(())
    }

    pub(super) fn set_pipeline(&mut self, pipeline: Pipeline) -> Checked {
        let record = self.device.pipelines.get(pipeline, "pipeline")?;
        let colors = || record.desc.colors.iter().map(|target| target.format);
        let depth = record.desc.depth.map(|depth| depth.format);
        ensure!(
            colors().eq(self.colors.iter().copied()) && depth == self.depth,
            TargetMismatch,
            "pipeline",
            "pipeline {:?} draws into {:?} with depth {depth:?}, and the pass has {:?} with depth {:?}",
            record.desc.label,
            colors().collect::<Vec<_>>(),
            self.colors,
            self.depth
        );
        self.pipeline = Some(record);
        Ok(())
    }

    pub(super) fn set_bind_group(
        &mut self,
        group: Group,
        bind_group: BindGroup,
        offset: Option<u32>,
    ) -> Checked {
        let device = self.device;
        let record = device.bind_groups.get(bind_group, "bind_group")?;
        let label = &record.label;
        for &(binding, object) in &record.objects {
            ensure!(
                device.is_alive(object),
                StaleHandle,
                "bind_group",
                "@binding({binding}) of bind group {label:?} was destroyed"
            );
        }
        for (texture, mips) in &record.sampled {
            let colors = self.desc.colors.iter().map(|(slice, _)| *slice);
            let mut targets = colors.chain(self.desc.depth.map(|(slice, _)| slice));
            if targets.any(|target| target.texture == *texture && mips.contains(&target.mip)) {
                let texture = &device.textures.get(*texture, "bind_group")?.label;
                fail!(
                    Feedback,
                    "bind_group",
                    "bind group {label:?} samples texture {texture:?}, which is a target of this pass"
                );
            }
        }
        match (offset, record.max_offset) {
            (None, None) => {}
            (Some(offset), Some(most)) => {
                check_multiple(offset.into(), device.capabilities.uniform_alignment, "offset")?;
                ensure!(
                    u64::from(offset) <= most,
                    OutOfBounds,
                    "offset",
                    "{offset} moves the uniform of bind group {label:?} out of its buffer; the most is {most}"
                );
            }
            (None, Some(_)) => fail!(
                BindingMismatch,
                "offset",
                "bind group {label:?} has a dynamic uniform; use set_bind_group_at"
            ),
            (Some(_), None) => fail!(
                BindingMismatch,
                "offset",
                "bind group {label:?} has no dynamic uniform; use set_bind_group"
            ),
        }
        self.groups[group.index()] = Some(record);
        Ok(())
    }

    pub(super) fn set_vertex_buffer(&mut self, slot: u32, buffer: Buffer, offset: u64) -> Checked {
        check_limit(slot.into(), self.device.capabilities.max_vertex_buffers - 1, "slot")?;
        let desc = self.device.buffer_for(buffer, BufferUsage::Vertex, "buffer")?;
        check_multiple(offset, 4, "offset")?;
        check_span(desc, offset, 4, "offset")?;
        self.vertices[slot as usize] = Some((desc, offset));
        Ok(())
    }

    pub(super) fn draw(
        &self,
        indexed: bool,
        elements: &Range<u32>,
        instances: &Range<u32>,
        stats: &mut Stats,
    ) -> Checked {
        let field = if indexed { "indices" } else { "vertices" };
        ensure!(elements.start <= elements.end, InvalidValue, field, "{elements:?} runs backward");
        ensure!(
            instances.start <= instances.end,
            InvalidValue,
            "instances",
            "{instances:?} runs backward"
        );
        let Some(PipelineRecord { desc, layout_ids }) = self.pipeline else {
            fail!(Unbound, "", "no pipeline has been set in this pass");
        };
        let label = &desc.label;

        for group in Group::ALL {
            let Some(wanted) = layout_ids[group.index()] else { continue };
            let Some(bound) = self.groups[group.index()] else {
                fail!(Unbound, "", "pipeline {label:?} needs a bind group at Group::{group:?}");
            };
            ensure!(
                bound.layout_id == wanted,
                LayoutMismatch,
                "",
                "bind group {:?} does not have the layout that pipeline {label:?} has for Group::{group:?}",
                bound.label
            );
        }

        for (slot, (layout, bound)) in desc.vertex_buffers.iter().zip(&self.vertices).enumerate() {
            let Some((buffer, offset)) = bound else {
                fail!(Unbound, "", "pipeline {label:?} needs a vertex buffer in slot {slot}");
            };
            let (range, field) = match (layout.per_instance, indexed) {
                (true, _) => (instances, "instances"),
                (false, false) => (elements, field),
                (false, true) => continue,
            };
            let (bytes, stride) = (buffer.size - offset, u64::from(layout.stride));
            ensure!(
                u64::from(range.end) * stride <= bytes,
                OutOfBounds,
                field,
                "{range:?} is past the {} that buffer {:?} holds in slot {slot}",
                bytes / stride,
                buffer.label
            );
        }

        if indexed {
            let Some((buffer, format)) = self.indices else {
                fail!(Unbound, "", "no index buffer has been set in this pass");
            };
            let held = buffer.size / u64::from(format.size());
            ensure!(
                u64::from(elements.end) <= held,
                OutOfBounds,
                field,
                "{elements:?} is past the {held} that buffer {:?} holds",
                buffer.label
            );
            let strip = matches!(desc.topology, Topology::TriangleStrip | Topology::LineStrip);
            ensure!(
                !strip,
                WrongUsage,
                "",
                "pipeline {label:?} draws strips, which are not indexed"
            );
        }

        let (count, copies) =
            (u64::from(elements.end - elements.start), u64::from(instances.end - instances.start));
        let triangles = match desc.topology {
            Topology::Triangles => count / 3,
            Topology::TriangleStrip => count.saturating_sub(2),
            Topology::Lines | Topology::LineStrip | Topology::Points => 0,
        };
        stats.draw_calls += 1;
        stats.instances += copies;
        stats.triangles = stats.triangles.saturating_add(triangles * copies);
        Ok(())
    }
}
