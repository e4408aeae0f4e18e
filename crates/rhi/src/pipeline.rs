//! Describing a pipeline.

use std::hash::{Hash, Hasher};

use crate::{Blend, Compare, Format, Group, GroupLayout, Label, Shader, VertexFormat};

/// One input of a vertex shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Attribute {
    /// Its `@location`.
    pub location: u32,
    /// How it is stored.
    pub format: VertexFormat,
    /// Bytes from the start of the element; a multiple of 4.
    pub offset: u32,
}

/// How one vertex buffer is laid out.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct VertexLayout {
    /// Bytes from one element to the next: a multiple of 4, from 4 to 252.
    pub stride: u32,
    /// Whether it has an element for each instance, and not for each vertex.
    pub per_instance: bool,
    /// What an element holds.
    pub attributes: Vec<Attribute>,
}

impl VertexLayout {
    /// A buffer with `stride` bytes for each vertex.
    pub const fn per_vertex(stride: u32) -> Self {
        Self { stride, per_instance: false, attributes: Vec::new() }
    }

    /// A buffer with `stride` bytes for each instance.
    pub const fn per_instance(stride: u32) -> Self {
        Self { stride, per_instance: true, attributes: Vec::new() }
    }

    /// Adds an attribute straight after the last one.
    #[must_use]
    pub fn attribute(self, location: u32, format: VertexFormat) -> Self {
        let end = |last: &Attribute| last.offset.saturating_add(last.format.size());
        let offset = self.attributes.last().map_or(0, end);
        self.attribute_at(location, format, offset)
    }

    /// Adds an attribute `offset` bytes into the element.
    #[must_use]
    pub fn attribute_at(mut self, location: u32, format: VertexFormat, offset: u32) -> Self {
        self.attributes.push(Attribute { location, format, offset });
        self
    }
}

/// What the vertices make.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Topology {
    /// Three vertices a triangle.
    #[default]
    Triangles,
    /// Each vertex makes a triangle with the two before it. Not for indexed draws.
    TriangleStrip,
    /// Two vertices a line, one pixel wide.
    Lines,
    /// Each vertex makes a line with the one before it. Not for indexed draws.
    LineStrip,
    /// One pixel a vertex.
    Points,
}

/// Which triangles are left out. The front is the side from which the vertices run anticlockwise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Cull {
    /// Both sides are drawn.
    #[default]
    None,
    /// Those that face away.
    Back,
    /// Those that face the viewer.
    Front,
}

/// One colour output of a pipeline. A bare [`Format`] converts to one that overwrites.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct ColorTarget {
    /// The format of the texture drawn into.
    pub format: Format,
    /// How the output is mixed with what is there; `None` replaces it.
    pub blend: Option<Blend>,
    /// Whether red, green, blue and alpha are written.
    pub write: [bool; 4],
}

impl ColorTarget {
    /// A target that is overwritten.
    pub const fn new(format: Format) -> Self {
        Self { format, blend: None, write: [true; 4] }
    }

    /// Mixes the output with what is there.
    #[must_use]
    pub const fn blend(self, blend: Blend) -> Self {
        Self { blend: Some(blend), ..self }
    }

    /// Writes only some of red, green, blue and alpha.
    #[must_use]
    pub const fn write(self, write: [bool; 4]) -> Self {
        Self { write, ..self }
    }
}

impl From<Format> for ColorTarget {
    fn from(format: Format) -> Self {
        Self::new(format)
    }
}

/// The depth test of a pipeline.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct DepthState {
    /// The format of the depth texture.
    pub format: Format,
    /// When a fragment is kept.
    pub compare: Compare,
    /// Whether a kept fragment's depth is stored.
    pub write: bool,
    /// Added to a triangle's depth, in the smallest steps of the format.
    pub constant_bias: i32,
    /// Added to a triangle's depth, in multiples of its change in depth across a pixel.
    pub slope_bias: f32,
}

impl DepthState {
    /// Tests and writes depth.
    pub const fn new(format: Format, compare: Compare) -> Self {
        Self { format, compare, write: true, constant_bias: 0, slope_bias: 0.0 }
    }

    /// Sets whether depth is written.
    #[must_use]
    pub const fn write(self, write: bool) -> Self {
        Self { write, ..self }
    }

    /// Offsets the depth of triangles, as shadow maps need.
    #[must_use]
    pub const fn bias(self, constant_bias: i32, slope_bias: f32) -> Self {
        Self { constant_bias, slope_bias, ..self }
    }

    fn key(&self) -> (Format, Compare, bool, i32, u32) {
        (self.format, self.compare, self.write, self.constant_bias, self.slope_bias.to_bits())
    }
}

impl PartialEq for DepthState {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for DepthState {}

impl Hash for DepthState {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

/// Describes a [`Pipeline`](crate::Pipeline). Equal descriptors give the same pipeline.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct PipelineDesc {
    /// Its name in errors.
    pub label: Label,
    /// The module that holds both entry points.
    pub shader: Shader,
    /// The `@vertex` function.
    pub vertex_entry: Label,
    /// The `@fragment` function; `None` draws depth alone.
    pub fragment_entry: Option<Label>,
    /// The layout of each [`Group`]. An empty one needs no bind group.
    pub groups: [GroupLayout; 4],
    /// The layout of each vertex buffer, by slot.
    pub vertex_buffers: Vec<VertexLayout>,
    /// What the vertices make.
    pub topology: Topology,
    /// Which triangles are left out.
    pub cull: Cull,
    /// Makes the clockwise side the front, as a mirrored transform needs.
    pub clockwise: bool,
    /// The colour outputs, by `@location`. All must share one `blend` and `write`, as on WebGL2.
    pub colors: Vec<ColorTarget>,
    /// The depth test. A pipeline has one exactly when its pass has a depth target.
    pub depth: Option<DepthState>,
}

impl PipelineDesc {
    /// Unculled triangles through `vs_main` and `fs_main`, with no inputs or targets yet.
    pub fn new(label: impl Into<Label>, shader: Shader) -> Self {
        Self {
            label: label.into(),
            shader,
            vertex_entry: "vs_main".into(),
            fragment_entry: Some("fs_main".into()),
            groups: Default::default(),
            vertex_buffers: Vec::new(),
            topology: Topology::default(),
            cull: Cull::default(),
            clockwise: false,
            colors: Vec::new(),
            depth: None,
        }
    }

    /// Names the `@vertex` function.
    #[must_use]
    pub fn vertex_entry(self, name: impl Into<Label>) -> Self {
        Self { vertex_entry: name.into(), ..self }
    }

    /// Names the `@fragment` function.
    #[must_use]
    pub fn fragment_entry(self, name: impl Into<Label>) -> Self {
        Self { fragment_entry: Some(name.into()), ..self }
    }

    /// Runs no fragment shader, so that only depth is drawn.
    #[must_use]
    pub fn depth_only(self) -> Self {
        Self { fragment_entry: None, ..self }
    }

    /// Sets the layout of a group.
    #[must_use]
    pub fn group(mut self, group: Group, layout: &GroupLayout) -> Self {
        self.groups[group.index()] = layout.clone();
        self
    }

    /// Adds a vertex buffer, in the next slot.
    #[must_use]
    pub fn vertex_buffer(mut self, layout: VertexLayout) -> Self {
        self.vertex_buffers.push(layout);
        self
    }

    /// Sets what the vertices make.
    #[must_use]
    pub fn topology(self, topology: Topology) -> Self {
        Self { topology, ..self }
    }

    /// Sets which triangles are left out.
    #[must_use]
    pub fn cull(self, cull: Cull) -> Self {
        Self { cull, ..self }
    }

    /// Sets whether the clockwise side is the front.
    #[must_use]
    pub fn clockwise(self, clockwise: bool) -> Self {
        Self { clockwise, ..self }
    }

    /// Adds a colour output, at the next `@location`.
    #[must_use]
    pub fn color(mut self, target: impl Into<ColorTarget>) -> Self {
        self.colors.push(target.into());
        self
    }

    /// Sets the depth test.
    #[must_use]
    pub fn depth(self, depth: DepthState) -> Self {
        Self { depth: Some(depth), ..self }
    }
}
