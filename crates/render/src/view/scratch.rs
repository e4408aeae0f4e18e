//! What a view's frames ask for again and again. The nth uniform or draw list of a frame is the
//! nth of the frame before, so a steady frame makes nothing and uploads only what differs.

use std::collections::HashMap;

use windback_rhi::{
    BindGroup, BindGroupDesc, Buffer, BufferDesc, BufferUsage, Rect, Resource, Texture,
};

use super::draw_list::{DrawList, Subject};
use crate::assets::Assets;
use crate::flat::Batches;
use crate::gpu::Gpu;
use crate::{Owned, RenderScene, Result, Viewpoint};

/// The alignment of uniforms.
const VIEWPOINT_STRIDE: usize = 256;
const VIEWPOINTS_PER_PAGE: usize = 256;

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

/// A part of a texture; and where it was drawn from, with a digest of what.
type Drawn = ((Texture, Rect), (Viewpoint, u64));

#[derive(Debug, Default)]
pub(crate) struct Scratch {
    /// For each layer of the scene's lines.
    pub(crate) lines: [MirroredBuffer; 2],
    pub(crate) signs: Batches,
    uniforms: Vec<MirroredBuffer>,
    uniforms_used: usize,
    /// The uniforms of this frame's viewpoints, and the buffers that hold a page of them each.
    viewpoints: Vec<[u8; VIEWPOINT_STRIDE]>,
    viewpoint_pages: Vec<MirroredBuffer>,
    /// The lights', whose number changes as the camera moves, and the camera's.
    draw_lists: [Vec<DrawList>; 2],
    draw_lists_used: [usize; 2],
    /// Each with whether this frame has asked for it.
    bind_groups: HashMap<BindGroupDesc, (Owned<BindGroup>, bool)>,
    has_new_group: bool,
    /// What parts of kept textures hold, by this frame and by the last.
    drawn: [Vec<Drawn>; 2],
}

fn next<'a, T: Default>(items: &'a mut Vec<T>, used: &mut usize) -> &'a mut T {
    if *used == items.len() {
        items.push(T::default());
    }
    *used += 1;
    &mut items[*used - 1]
}

fn write_page(gpu: &mut Gpu, page: &mut MirroredBuffer, bytes: &[u8]) -> Result<Buffer> {
    let size = VIEWPOINTS_PER_PAGE * VIEWPOINT_STRIDE;
    page.write(gpu, "uniform", BufferUsage::Uniform, bytes, size)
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

    /// As [`uniform`](Self::uniform), at an offset. Viewpoints come and go as the camera moves, and
    /// this way need no buffer or bind group of their own.
    pub(crate) fn viewpoint(&mut self, gpu: &mut Gpu, bytes: &[u8]) -> Result<(Buffer, u32)> {
        let mut padded = [0; VIEWPOINT_STRIDE];
        padded[..bytes.len()].copy_from_slice(bytes);
        let index =
            self.viewpoints.iter().position(|known| *known == padded).unwrap_or_else(|| {
                self.viewpoints.push(padded);
                self.viewpoints.len() - 1
            });
        let page = index / VIEWPOINTS_PER_PAGE;
        if page == self.viewpoint_pages.len() {
            self.viewpoint_pages.push(MirroredBuffer::default());
        }
        let buffer = write_page(gpu, &mut self.viewpoint_pages[page], &[])?;
        Ok((buffer, (index % VIEWPOINTS_PER_PAGE * VIEWPOINT_STRIDE) as u32))
    }

    /// Call it once the frame is recorded.
    pub(crate) fn upload_viewpoints(&mut self, gpu: &mut Gpu) -> Result<()> {
        let pages =
            self.viewpoint_pages.iter_mut().zip(self.viewpoints.chunks(VIEWPOINTS_PER_PAGE));
        for (page, viewpoints) in pages {
            write_page(gpu, page, viewpoints.as_flattened())?;
        }
        Ok(())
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

    /// Says whether the last frame left the same there.
    pub(crate) fn note_drawn(&mut self, place: (Texture, Rect), what: (Viewpoint, u64)) -> bool {
        self.drawn[0].push((place, what));
        self.drawn[1].contains(&(place, what))
    }

    /// For a frame that was not submitted.
    pub(crate) fn forget_drawn(&mut self) {
        self.drawn[0].clear();
    }

    pub(crate) fn bind_group(&mut self, gpu: &mut Gpu, desc: &BindGroupDesc) -> Result<BindGroup> {
        if let Some((group, used)) = self.bind_groups.get_mut(desc) {
            *used = true;
            return Ok(group.get());
        }
        let group = gpu.device.create_bind_group(desc)?;
        self.bind_groups.insert(desc.clone(), (gpu.own(group), true));
        self.has_new_group = true;
        Ok(group)
    }

    /// Drops the bind groups that the frame did not ask for, if others may have taken their place
    /// or they hold what has been freed. Those of something that is just out of view stay.
    pub(crate) fn end_frame(&mut self, gpu: &Gpu) {
        self.drawn.swap(0, 1);
        self.drawn[0].clear();
        (self.uniforms_used, self.draw_lists_used) = (0, [0; 2]);
        self.viewpoints.clear();
        let is_steady = !std::mem::take(&mut self.has_new_group);
        let is_alive = |(_, resource): &(u32, Resource)| match *resource {
            Resource::Texture { texture, .. } => gpu.device.is_alive(texture),
            _ => true,
        };
        self.bind_groups.retain(|desc, (_, used)| {
            std::mem::take(used) || (is_steady && desc.resources.iter().all(is_alive))
        });
    }
}
