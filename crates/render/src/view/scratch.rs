//! What a view's frames ask for again and again. The nth uniform or draw list of a frame is the
//! nth of the frame before, so a steady frame makes nothing and uploads only what differs.

use std::collections::HashMap;

use windback_rhi::{BindGroup, BindGroupDesc, Buffer, BufferDesc, BufferUsage};

use super::draw_list::{DrawList, Subject};
use crate::assets::Assets;
use crate::gpu::Gpu;
use crate::{Owned, RenderScene, Result};

/// A buffer, and a copy of what it holds.
#[derive(Debug, Default)]
pub(crate) struct MirroredBuffer {
    /// With its size.
    buffer: Option<(Owned<Buffer>, usize)>,
    bytes: Vec<u8>,
}

impl MirroredBuffer {
    pub(crate) fn get(&self) -> Option<Buffer> {
        self.buffer.as_ref().map(|(buffer, _)| buffer.get())
    }

    /// Makes the buffer, of at least `room` bytes, start with `bytes`.
    pub(crate) fn write(
        &mut self,
        gpu: &mut Gpu,
        label: &'static str,
        usage: BufferUsage,
        bytes: &[u8],
        room: usize,
    ) -> Result<Buffer> {
        let buffer = match &self.buffer {
            Some((buffer, size)) if *size >= room => buffer.get(),
            _ => {
                let size = room.next_power_of_two().max(256);
                let buffer =
                    gpu.device.create_buffer(&BufferDesc::new(label, usage, size as u64))?;
                self.buffer = Some((gpu.own(buffer), size));
                self.bytes.clear();
                buffer
            }
        };
        if !self.bytes.starts_with(bytes) {
            self.bytes.clear();
            gpu.device.write_buffer(buffer, 0, bytes)?;
            self.bytes.extend_from_slice(bytes);
        }
        Ok(buffer)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Scratch {
    /// For each layer of the scene's lines.
    pub(crate) lines: [MirroredBuffer; 2],
    uniforms: Vec<MirroredBuffer>,
    uniforms_used: usize,
    /// The lights', whose number changes as the camera moves, and the camera's.
    draw_lists: [Vec<DrawList>; 2],
    draw_lists_used: [usize; 2],
    /// Each with whether this frame has asked for it.
    bind_groups: HashMap<BindGroupDesc, (Owned<BindGroup>, bool)>,
}

fn next<'a, T: Default>(items: &'a mut Vec<T>, used: &mut usize) -> &'a mut T {
    if *used == items.len() {
        items.push(T::default());
    }
    *used += 1;
    &mut items[*used - 1]
}

impl Scratch {
    /// A buffer that holds `bytes` throughout this frame. Equal bytes share one.
    pub(crate) fn uniform(&mut self, gpu: &mut Gpu, bytes: &[u8]) -> Result<Buffer> {
        let same = self.uniforms[..self.uniforms_used].iter().find(|held| held.bytes == bytes);
        if let Some(buffer) = same.and_then(MirroredBuffer::get) {
            return Ok(buffer);
        }
        let uniform = next(&mut self.uniforms, &mut self.uniforms_used);
        uniform.write(gpu, "uniform", BufferUsage::Uniform, bytes, bytes.len())
    }

    /// Stages that draw the same subject share one. The camera's first adds to `culled`.
    pub(crate) fn draw_list(
        &mut self,
        gpu: &mut Gpu,
        assets: &Assets,
        scene: &RenderScene,
        subject: &Subject,
        culled: &mut u32,
    ) -> Result<&DrawList> {
        let pool = usize::from(subject.is_camera);
        let (lists, used) = (&mut self.draw_lists[pool], &mut self.draw_lists_used[pool]);
        if let Some(same) = lists[..*used].iter().position(|list| list.is_of(subject)) {
            return Ok(&lists[same]);
        }
        let list = next(lists, used);
        list.update(gpu, assets, scene, subject)?;
        if subject.is_camera && *used == 1 {
            *culled += list.culled;
        }
        Ok(list)
    }

    pub(crate) fn bind_group(&mut self, gpu: &mut Gpu, desc: &BindGroupDesc) -> Result<BindGroup> {
        if let Some((group, used)) = self.bind_groups.get_mut(desc) {
            *used = true;
            return Ok(group.get());
        }
        let group = gpu.device.create_bind_group(desc)?;
        self.bind_groups.insert(desc.clone(), (gpu.own(group), true));
        Ok(group)
    }

    /// Drops the bind groups that the frame did not ask for: they may hold what has been freed.
    pub(crate) fn end_frame(&mut self) {
        (self.uniforms_used, self.draw_lists_used) = (0, [0; 2]);
        self.bind_groups.retain(|_, (_, used)| std::mem::take(used));
    }
}
