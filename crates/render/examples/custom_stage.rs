//! Changes the pipeline from outside the crate: two stages draw an outline round a render set.
//!
//!     cargo run --example custom_stage [FILE.png]

use windback_content::{Material, Mesh};
use windback_math::{Affine3A, Color, Primitive, Transform, UVec2, Vec2, Vec3};
use windback_render::{
    Camera, DirectionalLight, Draw, FrameInfo, FrameTexture, Look, Object, RenderScene, RenderSets,
    Renderer, Result, ShaderFile, Stage, StageContext, Target, Uses, View,
};
use windback_rhi::{Blend, Format};
use windback_rhi_wgpu::{Api, DeviceDesc};

const MASK: FrameTexture = FrameTexture::new("mask", Format::R8Unorm).with_look(Look::Grey);

const MASK_WGSL: &str = r#"
    #include "mesh.wgsl"

    @fragment
    fn fs_main() -> @location(0) f32 {
        return 1.0;
    }
"#;

const OUTLINE_WGSL: &str = r#"
    #include "fullscreen.wgsl"
    #include "view.wgsl"

    @group(3) @binding(0) var mask: texture_2d<f32>;
    @group(3) @binding(1) var<uniform> color: vec4f;

    fn masked(pixel: vec2f) -> f32 {
        return textureLoad(mask, vec2i(clamp(pixel, vec2f(0.0), view.size - 1.0)), 0).x;
    }

    @fragment
    fn fs_main(@builtin(position) clip: vec4f) -> @location(0) vec4f {
        var nearby = 0.0;
        for (var angle = 0.0; angle < 2.0 * PI; angle += PI / 6.0) {
            nearby = max(nearby, masked(clip.xy + 4.0 * vec2f(cos(angle), sin(angle))));
        }
        return vec4f(color.rgb, nearby * (1.0 - masked(clip.xy)));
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

/// Draws the set "selected" into a texture of its own.
struct Mask(ShaderFile);

impl Stage for Mask {
    fn name(&self) -> &str {
        "mask"
    }

    fn declare(&self, _: &FrameInfo, uses: &mut Uses) {
        uses.write(MASK);
    }

    fn record(&mut self, cx: &mut StageContext<'_>) -> Result<()> {
        cx.draw_set("selected", &Draw::new(&self.0).silhouette())
    }
}

/// Paints the pixels just outside the mask.
struct Outline(ShaderFile, Color);

impl Stage for Outline {
    fn name(&self) -> &str {
        "outline"
    }

    fn declare(&self, _: &FrameInfo, uses: &mut Uses) {
        uses.read(MASK).write(FrameTexture::OUTPUT);
    }

    fn record(&mut self, cx: &mut StageContext<'_>) -> Result<()> {
        let color = self.1.to_array();
        let draw = Draw::new(&self.0).input(MASK).uniform(bytemuck::bytes_of(&color));
        cx.draw_screen(&draw.blend(Blend::ALPHA))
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
    pipeline.insert_after("geometry", Mask(ShaderFile::new("mask.wgsl", MASK_WGSL)))?;
    pipeline
        .push(Outline(ShaderFile::new("outline.wgsl", OUTLINE_WGSL), Color::srgb(1.0, 0.8, 0.1)))?;
    // Ahead of anti-aliasing, the outline is smoothed too.
    pipeline.move_before("outline", "fxaa")?;
    pipeline.replace("skybox", Dusk(ShaderFile::new("dusk.wgsl", DUSK_WGSL)))?;
    pipeline.remove("shadow")?;

    renderer.render(&mut scene, &mut view, Target::Offscreen(UVec2::new(1280, 720)))?;
    std::fs::write(&file, renderer.read_picture(&view)?.to_png())?;
    println!("saved {file}, drawn by {:?}", view.pipeline);
    Ok(())
}
