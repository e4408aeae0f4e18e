//! The post effects together, and what their tests share.

use windback_math::{Color, Primitive, UVec2, Vec3};
use windback_render::{
    AmbientOcclusion, AutoExposure, Bloom, Camera, Draw, FrameInfo, FrameTexture, Outline, Result,
    ShaderFile, Stage, StageContext, ToneCurve, Uses,
};
use windback_rhi::{BufferUsage, Call};
use windback_rhi_wgpu::Api;

use crate::rig::{Rig, aimed, assert_shows, at, matte};

/// Fills the light buffer from a WGSL expression in `pixel`, `uv` and `k`, four numbers to vary.
pub(crate) struct Paint {
    shader: ShaderFile,
    k: [f32; 4],
}

impl Stage for Paint {
    fn name(&self) -> &str {
        "paint"
    }

    fn declare(&self, _: &FrameInfo, uses: &mut Uses) {
        uses.write(FrameTexture::LIGHT);
    }

    fn record(&mut self, cx: &mut StageContext<'_>) -> Result<()> {
        cx.draw_screen(&Draw::new(&self.shader).uniform(bytemuck::bytes_of(&self.k)))
    }
}

impl Rig {
    /// A dark room whose light buffer is `expression`; see [`Paint`].
    pub(crate) fn painted(expression: &str) -> Self {
        let wgsl = format!(
            "#include \"fullscreen.wgsl\"
            #include \"view.wgsl\"
            @group(3) @binding(0) var<uniform> k: vec4f;
            @fragment fn fs_main(@builtin(position) clip: vec4f) -> @location(0) vec4f {{
                let pixel = floor(clip.xy);
                let uv = clip.xy * view.inverse_size;
                return {expression};
            }}"
        );
        let mut rig = Self::dark_room();
        let pipeline = &mut rig.view.pipeline;
        let before = pipeline.names().take_while(|&name| name != "exposure");
        for name in before.map(String::from).collect::<Vec<_>>() {
            pipeline.remove(&name).unwrap();
        }
        let paint = Paint { shader: ShaderFile::new("paint.wgsl", wgsl), k: [0.0; 4] };
        pipeline.insert_before("exposure", paint).unwrap();
        rig
    }

    pub(crate) fn paint(&mut self, k: [f32; 4]) -> &mut Self {
        self.view.pipeline.get_mut::<Paint>().unwrap().k = k;
        self
    }
}

fn with_everything(camera: Camera) -> Camera {
    camera
        .with_tone_curve(ToneCurve::Filmic)
        .with_auto_exposure(AutoExposure::default())
        .with_bloom(Bloom::default())
        .with_occlusion(AmbientOcclusion::default())
        .with_outline(Outline::default())
}

fn furnish(rig: &mut Rig) {
    rig.floor(&matte(0.5));
    rig.add(Primitive::Box { size: Vec3::splat(2.0) }, &matte(0.7), at(1.5, 1.0, 0.0));
    let lamp = matte(0.0).with_emissive(Color::rgb(1.0, 0.4, 0.1), 10.0);
    rig.add(Primitive::Sphere { radius: 0.5 }, &lamp, at(-1.0, 0.5, 1.0));
    rig.sun(Vec3::ONE);
    rig.view.pose = aimed(Vec3::new(-1.0, 3.0, 6.0), Vec3::Y);
    rig.view.camera = with_everything(Camera::default());
}

#[test]
fn opengl_and_vulkan_agree_on_every_effect_at_any_size() {
    let [mut gl, mut vulkan] = [Api::Gl, Api::Vulkan].map(Rig::on);
    [&mut gl, &mut vulkan].into_iter().for_each(furnish);
    for (width, height) in [(161, 97), (1, 1), (2, 1), (1, 7), (3, 3), (64, 2)] {
        for shown in [None, Some("occlusion")] {
            let [ours, theirs] = [&mut gl, &mut vulkan].map(|rig| {
                rig.size = UVec2::new(width, height);
                rig.view.elapsed = f32::INFINITY;
                rig.view.camera.outline = Some(Outline::default().with_color(Color::WHITE));
                rig.view.show(shown);
                rig.picture()
            });
            let differing = ours.differences(&theirs, 3) as u32;
            assert!(
                differing <= width * height / 200,
                "{differing} of {width}x{height}, {shown:?}"
            );
            assert!(ours.pixel(0, 0).min_element() > 0.02, "{width}x{height}, {shown:?}");
        }
    }
}

#[test]
fn an_effect_costs_nothing_unless_it_is_asked_for_and_then_makes_nothing_in_a_steady_frame() {
    let (mut rig, _) = Rig::recording();
    furnish(&mut rig);
    rig.view.camera = Camera::default();
    let plain = rig.render().draw_calls;
    let textures: Vec<_> = rig.view.textures().collect();

    rig.view.camera = with_everything(Camera::default());
    assert!(rig.render().draw_calls > plain);
    for frame in 0..20 {
        rig.view.elapsed = 0.01 * frame as f32;
        rig.view.pose.translation.x += 0.01;
        assert_eq!(rig.render().objects_created, 0, "in frame {frame}");
    }

    rig.view.camera = Camera::default();
    for name in ["occlusion", "exposure", "bloom", "outline"] {
        rig.view.pipeline.remove(name).unwrap();
    }
    assert_eq!(rig.render().draw_calls, plain);
    assert!(rig.view.textures().eq(textures));
}

#[test]
fn no_senseless_setting_fails_a_frame_or_reaches_a_uniform() {
    let (mut rig, recording) = Rig::recording();
    furnish(&mut rig);
    let odd = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, 0.0, -1.0, 1e-40, 0.5];
    for (x, y) in odd.into_iter().flat_map(|x| odd.map(|y| (x, y))) {
        let auto = AutoExposure::default().with_compensation(x).with_limits(x, y).with_times(x, y);
        let outline = Outline::default().with_color(Color::rgba(x, x, x, y)).with_width(x);
        rig.view.elapsed = x;
        rig.view.camera = Camera::default()
            .with_ev100(x)
            .with_auto_exposure(auto)
            .with_bloom(Bloom::default().with_intensity(x).with_size(y))
            .with_occlusion(AmbientOcclusion::default().with_radius(x).with_intensity(y))
            .with_outline(outline.with_depth_step(y).with_crease_angle(y));
        rig.render();
        for call in recording.take_calls() {
            let Call::WriteBuffer(buffer, range) = call else { continue };
            let Ok(desc) = rig.renderer.device().buffer_desc(buffer) else { continue };
            if desc.usage == BufferUsage::Uniform {
                let bytes = recording.buffer_bytes(buffer).unwrap();
                let (words, _) = bytes[..range.end as usize].as_chunks();
                assert!(words.iter().all(|&word| f32::from_ne_bytes(word).is_finite()), "{x}, {y}");
            }
        }
    }
}

#[test]
fn coverage_reaches_the_picture_and_its_edges_are_smoothed() {
    // Clear above a sloping edge, and `k` below it.
    let mut rig = Rig::painted("k * f32(pixel.y > 44.0 + pixel.x / 8.0)");
    rig.view.camera = rig.view.camera.clone().with_bloom(Bloom::default()).with_antialias(true);
    for [grey, alpha] in [[0.0, 1.0], [1.0, 1.0], [0.2, 0.4]] {
        let picture = rig.paint([grey, grey, grey, alpha]).picture();
        let alpha_at = |x, y| picture.0.pixel(x, y).unwrap()[3];
        assert_eq!(picture.0.pixel(50, 0).unwrap(), [0.0; 4]);
        assert_shows(picture.pixel(50, 100), [grey; 3]);
        assert!((alpha_at(50, 100) - alpha).abs() < 0.003);
        let partial = (0..101)
            .filter(|&x| (40..60).any(|y| (0.02..0.98).contains(&(alpha_at(x, y) / alpha))));
        assert!(partial.count() > 70);
    }
}

#[cfg(feature = "reflect")]
#[test]
fn a_scene_file_turns_effects_on() {
    let text = r##"(tone_curve: Filmic, auto_exposure: (), bloom: (), occlusion: (radius: 2),
        outline: (color: "#ffffff", set: "selected"))"##;
    let mut outline = Outline::default().with_color(Color::WHITE);
    outline.set = Some("selected".into());
    let expected = with_everything(Camera::default())
        .with_occlusion(AmbientOcclusion::default().with_radius(2.0))
        .with_outline(outline);
    assert_eq!(windback_reflect::from_bytes::<Camera>("a.ron", text.as_bytes()).unwrap(), expected);
}
