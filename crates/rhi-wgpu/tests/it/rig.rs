//! A device, and the few steps that every picture takes.

use windback_rhi::*;
use windback_rhi_wgpu::{Api, DeviceDesc};

pub(crate) const BLACK: [u8; 4] = [0, 0, 0, 255];
pub(crate) const RED: [u8; 4] = [255, 0, 0, 255];
pub(crate) const GREEN: [u8; 4] = [0, 255, 0, 255];
pub(crate) const BLUE: [u8; 4] = [0, 0, 255, 255];
pub(crate) const WHITE: [u8; 4] = [255; 4];
pub(crate) const CLEAR_BLACK: Load<[f32; 4]> = Load::Clear([0.0, 0.0, 0.0, 1.0]);

/// Keeps every bit of the floats that a shader returns through `exact`.
pub(crate) const EXACT: Format = Format::Rgba32Uint;

/// `cover` draws one anticlockwise triangle over the whole viewport, with (0, 0) at its top left.
const PRELUDE: &str = "
    struct Covered { @builtin(position) pixel: vec4f, @location(0) uv: vec2f }

    fn covered(index: u32, depth: f32) -> Covered {
        let uv = vec2f(f32(index & 2u), f32((index & 1u) * 2u));
        return Covered(vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, depth, 1.0), uv);
    }

    fn exact(value: vec4f) -> vec4u { return bitcast<vec4u>(value); }

    @vertex fn cover(@builtin(vertex_index) index: u32) -> Covered { return covered(index, 0.5); }
    @fragment fn red() -> @location(0) vec4f { return vec4f(1.0, 0.0, 0.0, 1.0); }
    @fragment fn green() -> @location(0) vec4f { return vec4f(0.0, 1.0, 0.0, 1.0); }
";

pub(crate) struct Rig {
    pub(crate) device: Device,
}

impl Rig {
    pub(crate) fn new(api: Api) -> Self {
        let device = DeviceDesc::new(api).open_blocking().unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(device.capabilities().backend, api.name());
        Self { device }
    }

    /// The start of a pipeline whose vertex shader is `cover`.
    pub(crate) fn covering(&mut self, wgsl: &str) -> PipelineDesc {
        let desc = ShaderDesc::new("test.wgsl", wgsl).include("prelude.wgsl", PRELUDE);
        PipelineDesc::new("test", self.device.create_shader(&desc).unwrap()).vertex_entry("cover")
    }

    pub(crate) fn pipeline(&mut self, desc: PipelineDesc) -> Pipeline {
        self.device.pipeline(&desc).unwrap()
    }

    pub(crate) fn texture(&mut self, desc: TextureDesc) -> Texture {
        self.device.create_texture(&desc).unwrap()
    }

    pub(crate) fn target(&mut self, format: Format, width: u32, height: u32) -> Texture {
        self.texture(TextureDesc::new("target", format, width, height).target())
    }

    pub(crate) fn buffer<T: bytemuck::Pod>(&mut self, usage: BufferUsage, data: &[T]) -> Buffer {
        self.device.create_buffer_with("data", usage, bytemuck::cast_slice(data)).unwrap()
    }

    /// A bind group with `resources` at bindings 0, 1, ...
    pub(crate) fn group(&mut self, layout: &GroupLayout, resources: &[Resource]) -> BindGroup {
        let mut desc = BindGroupDesc::new("group", layout);
        desc.resources.extend((0..).zip(resources.iter().cloned()));
        self.device.create_bind_group(&desc).unwrap()
    }

    pub(crate) fn pass(&mut self, pass: PassDesc, record: impl FnOnce(&mut CommandList)) -> Stats {
        let mut list = CommandList::new();
        record(list.begin_pass(pass));
        self.device.submit(list.end_pass()).unwrap()
    }

    /// Draws into a new black `Rgba8Unorm` target, and reads it.
    pub(crate) fn picture(
        &mut self,
        width: u32,
        height: u32,
        record: impl FnOnce(&mut CommandList),
    ) -> Pixels {
        let target = self.target(Format::Rgba8Unorm, width, height);
        self.pass(PassDesc::new("picture").color(target, CLEAR_BLACK), record);
        self.device.read_texture(target).unwrap()
    }

    /// Runs `fs_main` over a row of `width` [`EXACT`] pixels, with `resources` in group 0.
    pub(crate) fn evaluate(
        &mut self,
        wgsl: &str,
        layout: &GroupLayout,
        resources: &[Resource],
        width: u32,
    ) -> Vec<[f32; 4]> {
        let desc = self.covering(wgsl).group(Group::Frame, layout).color(EXACT);
        let (pipeline, group) = (self.pipeline(desc), self.group(layout, resources));
        let target = self.target(EXACT, width, 1);
        self.pass(PassDesc::new("evaluate").color(target, CLEAR_BLACK), |list| {
            list.set_pipeline(pipeline).set_bind_group(Group::Frame, group).draw(0..3, 0..1);
        });
        self.read(target)
    }

    pub(crate) fn read<T: bytemuck::Pod>(&mut self, slice: impl Into<Slice>) -> Vec<T> {
        let bytes = self.device.read_texture(slice).unwrap().bytes;
        bytes.chunks(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect()
    }
}

/// The rows of a picture with a letter for each pure colour, and `.` for black.
pub(crate) fn letters(pixels: &Pixels) -> Vec<String> {
    let key = [(BLACK, '.'), (RED, 'R'), (GREEN, 'G'), (BLUE, 'B'), (WHITE, 'W')];
    let letter = |x, y| {
        key.iter().find(|(color, _)| color == pixels.texel(x, y)).map_or('?', |entry| entry.1)
    };
    (0..pixels.height).map(|y| (0..pixels.width).map(|x| letter(x, y)).collect()).collect()
}

#[track_caller]
pub(crate) fn assert_near<T: Copy + Into<f32> + std::fmt::Debug>(
    actual: &[T],
    expected: &[T],
    tolerance: f32,
) {
    let near = |(a, b): (&T, &T)| ((*a).into() - (*b).into()).abs() <= tolerance;
    let alike = actual.len() == expected.len() && actual.iter().zip(expected).all(near);
    assert!(alike, "{actual:?} is not within {tolerance} of {expected:?}");
}

pub(crate) fn reds(pixels: &[[f32; 4]]) -> Vec<f32> {
    pixels.iter().map(|pixel| pixel[0]).collect()
}
