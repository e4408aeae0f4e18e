//! Changes the pipeline from outside the crate: adds two stages, moves one, replaces the sky and
//! removes the shadows.
//!
//!     cargo run --example custom_stage [FILE.png]

use windback_content::{Material, Mesh};
use windback_math::{Affine3A, Color, Primitive, Transform, UVec2, Vec2, Vec3};
use windback_render::{
    Camera, DirectionalLight, Draw, FrameInfo, FrameTexture, Object, RenderScene, RenderSets,
    Renderer, Result, ShaderFile, Stage, StageContext, Target, Uses, View,
};
use windback_rhi::Blend;
use windback_rhi_wgpu::{Api, DeviceDesc};

const HIGHLIGHT_WGSL: &str = r#"
    #include "mesh.wgsl"

    @group(3) @binding(0) var<uniform> color: vec4f;

    @fragment
    fn fs_main(in: Varyings) -> @location(0) vec4f {
        let stripe = step(0.5, fract((in.clip.x + in.clip.y) / 16.0));
        return vec4f(color.rgb, color.a * stripe);
    }
"#;

const VIGNETTE_WGSL: &str = r#"
    #include "fullscreen.wgsl"
    #include "view.wgsl"

    @group(3) @binding(0) var picture: texture_2d<f32>;

    @fragment
    fn fs_main(@builtin(position) clip: vec4f) -> @location(0) vec4f {
        let uv = clip.xy * view.inverse_size;
        let color = texel_at(picture, uv);
        return vec4f(color.rgb * (1.0 - smoothstep(0.25, 0.75, distance(uv, vec2f(0.5)))), color.a);
    }
"#;

const DUSK_WGSL: &str = r#"
    #include "fullscreen.wgsl"
    #include "view.wgsl"

    @fragment
    fn fs_main(@builtin(position) clip: vec4f) -> @location(0) vec4f {
        let height = 1.0 - exp(-6.0 * max(ray_through(clip.xy).y, 0.0));
        return vec4f(mix(vec3f(0.9, 0.35, 0.2), vec3f(0.05, 0.04, 0.2), height), 1.0);
    }
"#;

/// Hatches the objects of the set "selected".
struct Highlight(ShaderFile, Color);

impl Stage for Highlight {
    fn name(&self) -> &str {
        "highlight"
    }

    fn declare(&self, _: &FrameInfo, uses: &mut Uses) {
        uses.write(FrameTexture::OUTPUT);
    }

    fn record(&mut self, cx: &mut StageContext<'_>) -> Result<()> {
        let color = self.1.to_array();
        let draw = Draw::new(&self.0).silhouette().uniform(bytemuck::bytes_of(&color));
        cx.draw_set("selected", &draw.blend(Blend::ALPHA))
    }
}

/// Darkens the corners. It reads the output as it was, and writes it anew.
struct Vignette(ShaderFile);

impl Stage for Vignette {
    fn name(&self) -> &str {
        "vignette"
    }

    fn declare(&self, _: &FrameInfo, uses: &mut Uses) {
        uses.read(FrameTexture::OUTPUT).write(FrameTexture::OUTPUT);
    }

    fn record(&mut self, cx: &mut StageContext<'_>) -> Result<()> {
        cx.draw_screen(&Draw::new(&self.0).input(FrameTexture::OUTPUT))
    }
}

/// A sky of our own.
struct Dusk(ShaderFile);

impl Stage for Dusk {
    fn name(&self) -> &str {
        "dusk"
    }

    fn declare(&self, _: &FrameInfo, uses: &mut Uses) {
        uses.write(FrameTexture::LIGHT).write(FrameTexture::DEPTH);
    }

    fn record(&mut self, cx: &mut StageContext<'_>) -> Result<()> {
        cx.draw_screen(&Draw::new(&self.0))
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let file = std::env::args().nth(1).unwrap_or("custom_stage.png".into());
    let mut renderer = Renderer::new(DeviceDesc::new(Api::Auto).open_blocking()?)?;
    let floor = renderer.add_mesh(&Mesh::from(Primitive::Plane { size: Vec2::splat(12.0) }))?;
    let ball = renderer.add_mesh(&Mesh::from(Primitive::Sphere { radius: 0.8 }))?;
    let clay = renderer.add_material(&Material::new(Color::srgb(0.6, 0.5, 0.45)), |_| None)?;

    let mut scene = RenderScene::new();
    let selected = scene.render_set("selected")?;
    scene.add_object(Object::new(floor, clay, Affine3A::IDENTITY));
    for (x, also) in [(-2.0, RenderSets::NONE), (0.0, selected), (2.0, RenderSets::NONE)] {
        let object = Object::new(ball, clay, Transform::from_xyz(x, 0.8, 0.0).to_affine());
        scene.add_object(object.with_sets(RenderSets::default() | also));
    }
    let sun = Transform::from_xyz(3.0, 2.0, 2.0).looking_at(Vec3::ZERO, Vec3::Y);
    scene.add_light(DirectionalLight::default(), sun.to_affine());

    let mut view = View::new(Camera::default(), Transform::from_xyz(0.0, 1.5, 5.0).to_affine());
    let pipeline = &mut view.pipeline;
    let yellow = Color::rgba(1.0, 0.6, 0.0, 0.7);
    pipeline.insert_after("tonemap", Vignette(ShaderFile::new("vignette.wgsl", VIGNETTE_WGSL)))?;
    pipeline.push(Highlight(ShaderFile::new("highlight.wgsl", HIGHLIGHT_WGSL), yellow))?;
    // Ahead of anti-aliasing, the stripes are smoothed too.
    pipeline.move_before("highlight", "fxaa")?;
    pipeline.replace("skybox", Dusk(ShaderFile::new("dusk.wgsl", DUSK_WGSL)))?;
    pipeline.remove("shadow")?;

    renderer.render(&mut scene, &mut view, Target::Offscreen(UVec2::new(1280, 720)))?;
    std::fs::write(&file, renderer.read_picture(&view)?.to_png())?;
    println!("saved {file}, drawn by {:?}", view.pipeline);
    Ok(())
}
