//! Making and filling buffers.

use super::{Device, check_multiple, check_size};
use crate::error::{Checked, ensure};
use crate::{Buffer, BufferDesc, BufferUsage, Label, Result};

impl Device {
    /// Makes a buffer of zeroes.
    pub fn create_buffer(&mut self, desc: &BufferDesc) -> Result<Buffer> {
        self.add_buffer(desc).map_err(|fault| fault.on("create_buffer", "buffer", &desc.label))
    }

    /// Makes a buffer that holds `bytes`, padded with zeroes to a multiple of 4.
    pub fn create_buffer_with(
        &mut self,
        label: impl Into<Label>,
        usage: BufferUsage,
        bytes: &[u8],
    ) -> Result<Buffer> {
        let size = bytes.len().next_multiple_of(4) as u64;
        let buffer = self.create_buffer(&BufferDesc::new(label, usage, size))?;
        let (words, rest) = bytes.split_at(bytes.len() / 4 * 4);
        let mut written = self.write_buffer(buffer, 0, words);
        if written.is_ok() && !rest.is_empty() {
            let mut last = [0; 4];
            last[..rest.len()].copy_from_slice(rest);
            written = self.write_buffer(buffer, words.len() as u64, &last);
        }
        if written.is_err() {
            self.destroy(buffer)?;
        }
        written.map(|()| buffer)
    }

    fn add_buffer(&mut self, desc: &BufferDesc) -> Checked<Buffer> {
        check_size(desc.size, self.capabilities.max_buffer_size, "size")?;
        check_multiple(desc.size, 4, "size")?;
        let buffer =
            self.buffers.create(desc.clone(), |new| self.backend.create_buffer(new, desc))?;
        self.pending.objects_created += 1;
        Ok(buffer)
    }

    /// How a buffer was made.
    pub fn buffer_desc(&self, buffer: Buffer) -> Result<&BufferDesc> {
        self.buffers.get(buffer, "buffer").map_err(|fault| fault.in_call("buffer_desc"))
    }

    /// Writes `bytes` at `offset`; the offset and the length are multiples of 4.
    ///
    /// The write lands before the whole of the next submission. So two draws of one submission that
    /// need different values need different places, such as the offsets of a dynamic uniform.
    pub fn write_buffer(&mut self, buffer: Buffer, offset: u64, bytes: &[u8]) -> Result<()> {
        const CALL: &str = "write_buffer";
        let desc = self.buffers.get(buffer, "buffer").map_err(|fault| fault.in_call(CALL))?;
        let mut write = || -> Checked {
            check_multiple(offset, 4, "offset")?;
            check_multiple(bytes.len() as u64, 4, "bytes")?;
            check_span(desc, offset, bytes.len() as u64, "bytes")?;
            if !bytes.is_empty() {
                self.backend.write_buffer(buffer, offset, bytes)?;
            }
            Ok(())
        };
        write().map_err(|fault| fault.on(CALL, "buffer", &desc.label))?;
        self.pending.bytes_uploaded += bytes.len() as u64;
        Ok(())
    }

    /// A buffer's descriptor, if it was made for `usage`.
    pub(super) fn buffer_for(
        &self,
        buffer: Buffer,
        usage: BufferUsage,
        field: &str,
    ) -> Checked<&BufferDesc> {
        let desc = self.buffers.get(buffer, field)?;
        let BufferDesc { label, usage: made, .. } = desc;
        ensure!(
            *made == usage,
            WrongUsage,
            field,
            "buffer {label:?} has the usage {made:?}, not {usage:?}"
        );
        Ok(desc)
    }
}

/// Checks that `length` bytes at `offset` lie in the buffer.
pub(super) fn check_span(desc: &BufferDesc, offset: u64, length: u64, field: &str) -> Checked {
    let BufferDesc { label, size, .. } = desc;
    ensure!(
        offset.checked_add(length).is_some_and(|end| end <= *size),
        OutOfBounds,
        field,
        "{length} bytes at offset {offset} do not fit in the {size} bytes of buffer {label:?}"
    );
    Ok(())
}
