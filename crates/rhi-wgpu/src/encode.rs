//! A command list, played into a wgpu encoder.

use windback_rhi::backend::{BackendError, BackendResult};
use windback_rhi::{Command, IndexFormat, PassDesc, Rect};

use crate::convert;
use crate::objects::Objects;

pub(crate) fn encode(
    objects: &Objects,
    encoder: &mut wgpu::CommandEncoder,
    commands: &[Command],
) -> BackendResult {
    let mut commands = commands.iter();
    while let Some(command) = commands.next() {
        match *command {
            Command::BeginPass(ref desc) => {
                let mut pass = begin_pass(objects, encoder, desc)?;
                for command in
                    commands.by_ref().take_while(|command| !matches!(command, Command::EndPass))
                {
                    encode_in_pass(objects, &mut pass, command)?;
                }
            }
            Command::CopyBuffer { from, from_offset, to, to_offset, size } => {
                let (from, to) = (objects.buffers.get(from)?, objects.buffers.get(to)?);
                encoder.copy_buffer_to_buffer(from, from_offset, to, to_offset, size);
            }
            Command::CopyTexture { from, rect, to, x, y } => encoder.copy_texture_to_texture(
                objects.textures.get(from.texture)?.place(from, rect.x, rect.y),
                objects.textures.get(to.texture)?.place(to, x, y),
                convert::extent(rect.width, rect.height),
            ),
            _ => return Err(BackendError::unsupported(command)),
        }
    }
    Ok(())
}

fn begin_pass<'a>(
    objects: &Objects,
    encoder: &'a mut wgpu::CommandEncoder,
    desc: &PassDesc,
) -> BackendResult<wgpu::RenderPass<'a>> {
    let colors = desc.colors.iter().map(|&(slice, load)| {
        let color = |color: [f32; 4]| {
            let [r, g, b, a] = color.map(f64::from);
            wgpu::Color { r, g, b, a }
        };
        Ok(Some(wgpu::RenderPassColorAttachment {
            view: objects.textures.get(slice.texture)?.target_view(slice),
            depth_slice: None,
            resolve_target: None,
            ops: convert::operations(load, color)?,
        }))
    });
    let depth = desc.depth.map(|(slice, load)| {
        Ok(wgpu::RenderPassDepthStencilAttachment {
            view: objects.textures.get(slice.texture)?.target_view(slice),
            depth_ops: Some(convert::operations(load, |depth| depth)?),
            stencil_ops: None,
        })
    });
    Ok(encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some(&desc.label),
        color_attachments: &colors.collect::<BackendResult<Vec<_>>>()?,
        depth_stencil_attachment: depth.transpose()?,
        ..Default::default()
    }))
}

fn encode_in_pass(
    objects: &Objects,
    pass: &mut wgpu::RenderPass<'_>,
    command: &Command,
) -> BackendResult {
    match *command {
        Command::SetPipeline(pipeline) => pass.set_pipeline(objects.pipelines.get(pipeline)?),
        Command::SetBindGroup { group, bind_group, offset } => {
            pass.set_bind_group(
                group.index() as u32,
                objects.bind_groups.get(bind_group)?,
                offset.as_slice(),
            );
        }
        Command::SetVertexBuffer { slot, buffer, offset } => {
            pass.set_vertex_buffer(slot, objects.buffers.get(buffer)?.slice(offset..));
        }
        Command::SetIndexBuffer { buffer, format } => {
            let format = match format {
                IndexFormat::U16 => wgpu::IndexFormat::Uint16,
                IndexFormat::U32 => wgpu::IndexFormat::Uint32,
            };
            pass.set_index_buffer(objects.buffers.get(buffer)?.slice(..), format);
        }
        Command::SetViewport { rect: Rect { x, y, width, height }, ref depth } => {
            pass.set_viewport(
                x as f32,
                y as f32,
                width as f32,
                height as f32,
                depth.start,
                depth.end,
            );
        }
        Command::SetScissor(Rect { x, y, width, height }) => {
            pass.set_scissor_rect(x, y, width, height)
        }
        Command::Draw { ref vertices, ref instances } => {
            pass.draw(vertices.clone(), instances.clone())
        }
        Command::DrawIndexed { ref indices, ref instances } => {
            pass.draw_indexed(indices.clone(), 0, instances.clone())
        }
        _ => return Err(BackendError::unsupported(command)),
    }
    Ok(())
}
