//! A recording device with everything that one valid draw needs.

use std::fmt::Debug;

use windback_rhi::*;

pub(crate) const COLOR: Format = Format::Rgba8Srgb;

const WGSL: &str = "
    @group(2) @binding(0) var<uniform> tint: vec4f;
    @vertex fn vs_main(@location(0) at: vec2f, @location(1) depth: f32) -> @builtin(position) vec4f {
        return vec4f(at, depth, 1.0);
    }
    @fragment fn fs_main() -> @location(0) vec4f { return tint; }";

pub(crate) struct Fixture {
    pub(crate) device: Device,
    pub(crate) recording: Recording,
    /// 8x4, with two mips.
    pub(crate) target: Texture,
    /// 512 bytes.
    pub(crate) uniforms: Buffer,
    /// 48 bytes: six vertices in slot 0, or twelve instances in slot 1.
    pub(crate) vertices: Buffer,
    /// 12 bytes.
    pub(crate) indices: Buffer,
    pub(crate) material: BindGroup,
    pub(crate) desc: PipelineDesc,
    pub(crate) pipeline: Pipeline,
}

impl Fixture {
    pub(crate) fn new() -> Self {
        let (mut device, recording) = Device::recording();
        let mut buffer = |label, usage, size| {
            device.create_buffer(&BufferDesc::new(label, usage, size)).unwrap()
        };
        let uniforms = buffer("uniforms", BufferUsage::Uniform, 512);
        let vertices = buffer("vertices", BufferUsage::Vertex, 48);
        let indices = buffer("indices", BufferUsage::Index, 12);
        let target = device
            .create_texture(&TextureDesc::new("target", COLOR, 8, 4).mips(2).target())
            .unwrap();
        let layout = GroupLayout::new().uniform(0, Uniform::new(16));
        let material = device
            .create_bind_group(&BindGroupDesc::new("material", &layout).bind(0, uniforms))
            .unwrap();
        let shader = device.create_shader(&ShaderDesc::new("flat.wgsl", WGSL)).unwrap();
        let desc = PipelineDesc::new("flat", shader)
            .group(Group::Material, &layout)
            .vertex_buffer(VertexLayout::per_vertex(8).attribute(0, VertexFormat::Float32x2))
            .vertex_buffer(VertexLayout::per_instance(4).attribute(1, VertexFormat::Float32))
            .color(COLOR);
        let pipeline = device.pipeline(&desc).unwrap();
        recording.take_calls();
        Self { device, recording, target, uniforms, vertices, indices, material, desc, pipeline }
    }

    pub(crate) fn texture(&mut self, desc: TextureDesc) -> Texture {
        self.device.create_texture(&desc).unwrap()
    }

    /// A list whose pass is open, with nothing set.
    pub(crate) fn begun(&self) -> CommandList {
        let mut list = CommandList::new();
        list.begin_pass(PassDesc::new("main").color(self.target, Load::Keep));
        list
    }

    /// A list whose pass is open and ready for a draw.
    pub(crate) fn ready(&self) -> CommandList {
        let mut list = self.begun();
        list.set_pipeline(self.pipeline)
            .set_bind_group(Group::Material, self.material)
            .set_vertex_buffer(0, self.vertices, 0)
            .set_vertex_buffer(1, self.vertices, 0)
            .set_index_buffer(self.indices, IndexFormat::U16);
        list
    }
}

/// Asserts the error's kind and the end of its field, and returns it.
#[track_caller]
pub(crate) fn refused<T: Debug>(result: Result<T>, kind: ErrorKind, field: &str) -> Error {
    let error = result.unwrap_err();
    assert!(
        error.kind() == kind && error.field().ends_with(field),
        "wanted {kind:?} in {field:?}, got {error:?}"
    );
    assert!(!error.call().is_empty() && !error.cause().is_empty(), "{error:?}");
    error
}
