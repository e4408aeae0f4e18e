//! Checking a command list by walking it as the GPU would.

use super::buffers::check_span;
use super::pass::Pass;
use super::{Device, check_multiple};
use crate::error::{Checked, Fault, ensure, fail};
use crate::{
    Buffer, BufferUsage, Command, CommandList, ErrorKind, Rect, Result, Slice, Stats, TextureDesc,
};

impl Device {
    /// Checks the whole list, and starts the GPU on it. If any command is at fault, none is run.
    pub fn submit(&mut self, list: &CommandList) -> Result<Stats> {
        let mut stats = Stats { objects_alive: self.objects_alive(), ..self.pending };
        let mut pass = None;
        for (index, command) in list.commands().iter().enumerate() {
            if let Err(fault) = self.check_command(command, &mut pass, &mut stats) {
                let fault = fault.within(format_args!("commands[{index}].{}", command.name()));
                return Err(match (command, pass) {
                    (Command::BeginPass(desc), _) => fault.on("submit", "pass", &desc.label),
                    (_, Some(pass)) => fault.on("submit", "pass", &pass.desc.label),
                    (_, None) => fault.in_call("submit"),
                });
            }
        }
        if let Some(pass) = pass {
            let fault =
                Fault::new(ErrorKind::PassOrder, "commands", "the pass is never ended".into());
            return Err(fault.on("submit", "pass", &pass.desc.label));
        }
        self.backend
            .submit(list.commands())
            .map_err(|error| Fault::from(error).in_call("submit"))?;
        self.pending = Stats::default();
        Ok(stats)
    }

    fn check_command<'a>(
        &'a self,
        command: &'a Command,
        open: &mut Option<Pass<'a>>,
        stats: &mut Stats,
    ) -> Checked {
        let Some(pass) = open else {
            return match *command {
                Command::BeginPass(ref desc) => {
                    *open = Some(Pass::begin(self, desc)?);
                    stats.passes += 1;
                    Ok(())
                }
                Command::CopyBuffer { from, from_offset, to, to_offset, size } => {
                    self.check_buffer_copy((from, from_offset), (to, to_offset), size)
                }
                Command::CopyTexture { from, rect, to, x, y } => {
                    self.check_texture_copy((from, rect), (to, Rect { x, y, ..rect }))
                }
                _ => fail!(PassOrder, "", "no pass has been begun"),
            };
        };
        match command {
            Command::BeginPass(_) | Command::CopyBuffer { .. } | Command::CopyTexture { .. } => {
                fail!(PassOrder, "", "pass {:?} has not been ended", pass.desc.label)
            }
            Command::EndPass => *open = None,
            Command::SetPipeline(pipeline) => {
                pass.set_pipeline(*pipeline)?;
                stats.pipeline_changes += 1;
            }
            &Command::SetBindGroup { group, bind_group, offset } => {
                pass.set_bind_group(group, bind_group, offset)?;
                stats.bind_group_changes += 1;
            }
            &Command::SetVertexBuffer { slot, buffer, offset } => {
                pass.set_vertex_buffer(slot, buffer, offset)?
            }
            &Command::SetIndexBuffer { buffer, format } => {
                pass.indices =
                    Some((self.buffer_for(buffer, BufferUsage::Index, "buffer")?, format));
            }
            Command::SetViewport { rect, depth } => {
                pass.check_rect(*rect)?;
                ensure!(rect.width > 0 && rect.height > 0, Empty, "rect", "{rect} has no area");
                let rising = 0.0 <= depth.start && depth.start <= depth.end && depth.end <= 1.0;
                ensure!(rising, InvalidValue, "depth", "{depth:?} does not rise within 0 to 1");
            }
            Command::SetScissor(rect) => pass.check_rect(*rect)?,
            Command::Draw { vertices, instances } => {
                pass.draw(false, vertices, instances, stats)?
            }
            Command::DrawIndexed { indices, instances } => {
                pass.draw(true, indices, instances, stats)?
            }
        }
        Ok(())
    }

    fn check_buffer_copy(&self, from: (Buffer, u64), to: (Buffer, u64), size: u64) -> Checked {
        let source = self.buffers.get(from.0, "from")?;
        let destination = self.buffer_for(to.0, source.usage, "to")?;
        ensure!(from.0 != to.0, Feedback, "to", "buffer {:?} is copied to itself", source.label);
        check_multiple(from.1, 4, "from_offset")?;
        check_multiple(to.1, 4, "to_offset")?;
        check_multiple(size, 4, "size")?;
        check_span(source, from.1, size, "from")?;
        check_span(destination, to.1, size, "to")
    }

    fn check_texture_copy(&self, from: (Slice, Rect), to: (Slice, Rect)) -> Checked {
        let (source, _) = self.copyable(from.0, Some(from.1), "from")?;
        let (TextureDesc { label, format, .. }, _) = self.copyable(to.0, Some(to.1), "to")?;
        ensure!(
            from.0.texture != to.0.texture,
            Feedback,
            "to",
            "texture {label:?} is copied to itself"
        );
        ensure!(
            *format == source.format,
            WrongFormat,
            "to",
            "texture {label:?} is {format:?}, and {:?} is {:?}",
            source.label,
            source.format
        );
        Ok(())
    }
}
