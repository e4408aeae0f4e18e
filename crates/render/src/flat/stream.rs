use bytemuck::Pod;
use windback_rhi::{Buffer, BufferDesc, BufferUsage};

use crate::gpu::Gpu;
use crate::{Owned, Result};

/// A list that is filled anew, and uploaded only if it differs from the one before.
#[derive(Debug)]
pub(super) struct Stream<T> {
    pub(super) items: Vec<T>,
    /// What the buffer holds, until `is_sent`. The two change places, so nothing is copied.
    before: Vec<T>,
    is_sent: bool,
    /// With its size.
    buffer: Option<(Owned<Buffer>, usize)>,
}

impl<T> Default for Stream<T> {
    fn default() -> Self {
        Self { items: Vec::new(), before: Vec::new(), is_sent: false, buffer: None }
    }
}

impl<T: Pod> Stream<T> {
    pub(super) fn len(&self) -> u32 {
        self.items.len() as u32
    }

    pub(super) fn clear(&mut self) {
        if std::mem::take(&mut self.is_sent) {
            std::mem::swap(&mut self.items, &mut self.before);
        }
        self.items.clear();
    }

    /// The buffer, which then starts with the items.
    pub(super) fn upload(
        &mut self,
        gpu: &mut Gpu,
        label: &'static str,
        usage: BufferUsage,
    ) -> Result<Buffer> {
        let bytes: &[u8] = bytemuck::cast_slice(&self.items);
        let buffer = match &self.buffer {
            Some((buffer, size)) if *size >= bytes.len() => buffer.get(),
            _ => {
                let size = bytes.len().next_power_of_two().max(1024);
                let made = gpu.device.create_buffer(&BufferDesc::new(label, usage, size as u64))?;
                self.buffer = Some((gpu.own(made), size));
                self.before.clear();
                made
            }
        };
        if !self.is_sent && !bytemuck::cast_slice(&self.before).starts_with(bytes) {
            self.before.clear();
            gpu.device.write_buffer(buffer, 0, bytes)?;
        }
        self.is_sent = true;
        Ok(buffer)
    }
}
