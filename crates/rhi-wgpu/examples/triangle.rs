//! Draws a triangle off-screen and prints it to the terminal.
//!
//! `cargo run -p windback-rhi-wgpu --example triangle [auto|gl|vulkan|metal|dx12]`

use std::error::Error;
use std::process::ExitCode;

use windback_rhi_wgpu::rhi::{
    CommandList, Format, Load, PassDesc, PipelineDesc, ShaderDesc, TextureDesc,
};
use windback_rhi_wgpu::{Api, DeviceDesc};

const WGSL: &str = "
struct Corner { @builtin(position) position: vec4f, @location(0) color: vec3f }

@vertex fn vs_main(@builtin(vertex_index) index: u32) -> Corner {
    var positions = array(vec2f(0.0, 0.9), vec2f(-0.9, -0.9), vec2f(0.9, -0.9));
    var color = vec3f();
    color[index] = 1.0;
    return Corner(vec4f(positions[index], 0.0, 1.0), color);
}

@fragment fn fs_main(corner: Corner) -> @location(0) vec4f {
    return vec4f(corner.color, 1.0);
}";

fn draw() -> Result<(), Box<dyn Error>> {
    let api = std::env::args().nth(1).map_or(Ok(Api::Auto), |name| name.parse())?;
    let mut device = DeviceDesc::new(api).open_blocking()?;

    let shader = device.create_shader(&ShaderDesc::new("triangle.wgsl", WGSL))?;
    let pipeline =
        device.pipeline(&PipelineDesc::new("triangle", shader).color(Format::Rgba8Srgb))?;
    let picture =
        device.create_texture(&TextureDesc::new("picture", Format::Rgba8Srgb, 48, 20).target())?;

    let mut list = CommandList::new();
    list.begin_pass(PassDesc::new("triangle").color(picture, Load::Clear([0.0; 4])))
        .set_pipeline(pipeline)
        .draw(0..3, 0..1)
        .end_pass();
    device.submit(&list)?;

    let pixels = device.read_texture(picture)?;
    for y in 0..pixels.height {
        for x in 0..pixels.width {
            match *pixels.texel(x, y) {
                [r, g, b, 255] => print!("\x1b[38;2;{r};{g};{b}m#"),
                _ => print!(" "),
            }
        }
        println!("\x1b[0m");
    }
    println!("drawn by {} on {}", device.capabilities().backend, device.capabilities().adapter);
    Ok(())
}

fn main() -> ExitCode {
    draw().map_or_else(
        |error| {
            eprintln!("{error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
