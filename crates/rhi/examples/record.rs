//! Tests a piece of rendering with no GPU: a mistake in a layout is caught, and once it is mended
//! the calls and the cost of a frame are printed.

use windback_rhi::{
    BindGroupDesc, BufferUsage, CommandList, Device, Error, Format, Group, GroupLayout, Load,
    PassDesc, PipelineDesc, ShaderDesc, TextureDesc, Uniform, uniform,
};

const WGSL: &str = "
struct Fog { density: f32, color: vec3f }
@group(0) @binding(0) var<uniform> fog: Fog;

@vertex fn vs_main(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
    return vec4f(f32(i & 1u) * 4.0 - 1.0, f32(i & 2u) * 2.0 - 1.0, 0.0, 1.0);
}

@fragment fn fs_main() -> @location(0) vec4f {
    return vec4f(fog.color, fog.density);
}";

/// Wrong: WGSL starts a `vec3f` at a multiple of 16 bytes.
#[repr(C)]
struct PackedFog {
    density: f32,
    color: [f32; 3],
}

#[repr(C)]
struct Fog {
    density: f32,
    _gap: [f32; 3],
    color: [f32; 3],
    _end: f32,
}

fn draw_fog(device: &mut Device, fog: Uniform) -> Result<(), Error> {
    let bytes = vec![0; fog.size as usize];
    let layout = GroupLayout::new().uniform(0, fog);
    let shader = device.create_shader(&ShaderDesc::new("fog.wgsl", WGSL))?;
    let desc =
        PipelineDesc::new("fog", shader).group(Group::Frame, &layout).color(Format::Rgba16Float);
    let pipeline = device.pipeline(&desc)?;

    let buffer = device.create_buffer_with("fog", BufferUsage::Uniform, &bytes)?;
    let group = device.create_bind_group(&BindGroupDesc::new("fog", &layout).bind(0, buffer))?;
    let target = device
        .create_texture(&TextureDesc::new("scene", Format::Rgba16Float, 320, 180).target())?;

    let mut list = CommandList::new();
    list.begin_pass(PassDesc::new("fog").color(target, Load::Keep))
        .set_pipeline(pipeline)
        .set_bind_group(Group::Frame, group)
        .draw(0..3, 0..1)
        .end_pass();
    println!("{:#?}", device.submit(&list)?);
    Ok(())
}

fn main() -> Result<(), Error> {
    let (mut device, _) = Device::recording();
    if let Err(error) = draw_fog(&mut device, uniform!(PackedFog { density, color })) {
        println!("caught: {error}\n");
    }

    let (mut device, recording) = Device::recording();
    draw_fog(&mut device, uniform!(Fog { density, color }))?;
    for command in recording.last_submit() {
        println!("{command:?}");
    }
    Ok(())
}
