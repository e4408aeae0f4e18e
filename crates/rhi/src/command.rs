//! A frame's work, as a flat list.

use std::ops::Range;

use crate::{BindGroup, Buffer, Group, IndexFormat, Label, Pipeline, Rect, Slice};

/// What a target holds when a pass begins.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Load<T> {
    /// This value everywhere, whatever the viewport and scissor. Colours are linear.
    Clear(T),
    /// What it held before.
    Keep,
}

/// The targets of a pass. All have the same size.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PassDesc {
    /// Its name in errors.
    pub label: Label,
    /// The colour targets, by `@location`.
    pub colors: Vec<(Slice, Load<[f32; 4]>)>,
    /// The depth target. It cannot be sampled in the same pass.
    pub depth: Option<(Slice, Load<f32>)>,
}

impl PassDesc {
    /// A pass with no targets yet.
    pub fn new(label: impl Into<Label>) -> Self {
        Self { label: label.into(), colors: Vec::new(), depth: None }
    }

    /// Adds a colour target.
    #[must_use]
    pub fn color(mut self, target: impl Into<Slice>, load: Load<[f32; 4]>) -> Self {
        self.colors.push((target.into(), load));
        self
    }

    /// Sets the depth target.
    #[must_use]
    pub fn depth(self, target: impl Into<Slice>, load: Load<f32>) -> Self {
        Self { depth: Some((target.into(), load)), ..self }
    }
}

/// One step of a [`CommandList`], whose methods of the same names describe them.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant and field is the method and argument of that name")]
pub enum Command {
    BeginPass(Box<PassDesc>),
    EndPass,
    SetPipeline(Pipeline),
    SetBindGroup { group: Group, bind_group: BindGroup, offset: Option<u32> },
    SetVertexBuffer { slot: u32, buffer: Buffer, offset: u64 },
    SetIndexBuffer { buffer: Buffer, format: IndexFormat },
    SetViewport { rect: Rect, depth: Range<f32> },
    SetScissor(Rect),
    Draw { vertices: Range<u32>, instances: Range<u32> },
    DrawIndexed { indices: Range<u32>, instances: Range<u32> },
    CopyBuffer { from: Buffer, from_offset: u64, to: Buffer, to_offset: u64, size: u64 },
    CopyTexture { from: Slice, rect: Rect, to: Slice, x: u32, y: u32 },
}

impl Command {
    /// The name of the [`CommandList`] method that records it.
    pub const fn name(&self) -> &'static str {
        match self {
            Self::BeginPass(_) => "begin_pass",
            Self::EndPass => "end_pass",
            Self::SetPipeline(_) => "set_pipeline",
            Self::SetBindGroup { .. } => "set_bind_group",
            Self::SetVertexBuffer { .. } => "set_vertex_buffer",
            Self::SetIndexBuffer { .. } => "set_index_buffer",
            Self::SetViewport { .. } => "set_viewport",
            Self::SetScissor(_) => "set_scissor",
            Self::Draw { .. } => "draw",
            Self::DrawIndexed { .. } => "draw_indexed",
            Self::CopyBuffer { .. } => "copy_buffer",
            Self::CopyTexture { .. } => "copy_texture",
        }
    }
}

/// Commands in order. It is plain data: it borrows no device, can be filled on any thread, and can
/// be submitted many times. Nothing is checked until [`Device::submit`](crate::Device::submit).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CommandList {
    commands: Vec<Command>,
}

impl CommandList {
    /// An empty list.
    pub const fn new() -> Self {
        Self { commands: Vec::new() }
    }

    /// What has been recorded.
    pub fn commands(&self) -> &[Command] {
        &self.commands
    }

    /// Empties the list, and keeps its memory.
    pub fn clear(&mut self) {
        self.commands.clear();
    }

    /// Moves all of `other`'s commands to the end of this list.
    pub fn append(&mut self, other: &mut Self) -> &mut Self {
        self.commands.append(&mut other.commands);
        self
    }

    fn push(&mut self, command: Command) -> &mut Self {
        self.commands.push(command);
        self
    }

    /// Starts drawing into targets. Nothing is set, and the viewport and scissor cover them.
    pub fn begin_pass(&mut self, pass: PassDesc) -> &mut Self {
        self.push(Command::BeginPass(Box::new(pass)))
    }

    /// Ends the pass.
    pub fn end_pass(&mut self) -> &mut Self {
        self.push(Command::EndPass)
    }

    /// Chooses the pipeline. Bind groups and buffers stay as they were set.
    pub fn set_pipeline(&mut self, pipeline: Pipeline) -> &mut Self {
        self.push(Command::SetPipeline(pipeline))
    }

    /// Binds a group that has no dynamic uniform.
    pub fn set_bind_group(&mut self, group: Group, bind_group: BindGroup) -> &mut Self {
        self.push(Command::SetBindGroup { group, bind_group, offset: None })
    }

    /// Binds a group with its dynamic uniform moved on by `offset` bytes, a multiple of
    /// [`Capabilities::uniform_alignment`](crate::Capabilities::uniform_alignment).
    pub fn set_bind_group_at(
        &mut self,
        group: Group,
        bind_group: BindGroup,
        offset: u32,
    ) -> &mut Self {
        self.push(Command::SetBindGroup { group, bind_group, offset: Some(offset) })
    }

    /// Feeds a slot from `offset` bytes into a buffer; the offset is a multiple of 4.
    pub fn set_vertex_buffer(&mut self, slot: u32, buffer: Buffer, offset: u64) -> &mut Self {
        self.push(Command::SetVertexBuffer { slot, buffer, offset })
    }

    /// Chooses the indices of indexed draws.
    pub fn set_index_buffer(&mut self, buffer: Buffer, format: IndexFormat) -> &mut Self {
        self.push(Command::SetIndexBuffer { buffer, format })
    }

    /// Maps clip space onto a part of the targets, and clip depth onto `depth` (usually `0.0..1.0`).
    pub fn set_viewport(&mut self, rect: Rect, depth: Range<f32>) -> &mut Self {
        self.push(Command::SetViewport { rect, depth })
    }

    /// Leaves what is outside `rect` untouched.
    pub fn set_scissor(&mut self, rect: Rect) -> &mut Self {
        self.push(Command::SetScissor(rect))
    }

    /// Draws vertices in order.
    pub fn draw(&mut self, vertices: Range<u32>, instances: Range<u32>) -> &mut Self {
        self.push(Command::Draw { vertices, instances })
    }

    /// Draws the vertices that a range of the index buffer names. WebGL2 has no base vertex: to
    /// share a vertex buffer among meshes, give [`set_vertex_buffer`](Self::set_vertex_buffer) an offset.
    pub fn draw_indexed(&mut self, indices: Range<u32>, instances: Range<u32>) -> &mut Self {
        self.push(Command::DrawIndexed { indices, instances })
    }

    /// Outside a pass, copies between two buffers of one usage. All three numbers are multiples of 4.
    pub fn copy_buffer(
        &mut self,
        from: Buffer,
        from_offset: u64,
        to: Buffer,
        to_offset: u64,
        size: u64,
    ) -> &mut Self {
        self.push(Command::CopyBuffer { from, from_offset, to, to_offset, size })
    }

    /// Outside a pass, copies `rect` of one colour texture to `x`, `y` in another of its format.
    pub fn copy_texture(
        &mut self,
        from: impl Into<Slice>,
        rect: Rect,
        to: impl Into<Slice>,
        x: u32,
        y: u32,
    ) -> &mut Self {
        self.push(Command::CopyTexture { from: from.into(), rect, to: to.into(), x, y })
    }
}
