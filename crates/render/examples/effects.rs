//! Saves one scene with each post effect in turn, at 1280 x 720, and prints what each adds to a frame.
//!
//!     cargo run --release --example effects [FOLDER] [TEXTURE]
//!
//! With the name of an intermediate texture, such as `occlusion`, the frames that have it show that.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use windback_content::{Material, Mesh};
use windback_math::{Color, Primitive, Quat, Transform, UVec2, Vec2, Vec3};
use windback_render::{
    AmbientOcclusion, AutoExposure, Bloom, Camera, DirectionalLight, Object, Outline, RenderScene,
    RenderSets, Renderer, Target, ToneCurve, View,
};
use windback_rhi_wgpu::{Api, DeviceDesc};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const ROUNDS: usize = 15;

fn main() -> Result<()> {
    let mut args = std::env::args().skip(1);
    let (folder, shown) = (PathBuf::from(args.next().unwrap_or("effects".into())), args.next());
    std::fs::create_dir_all(&folder)?;
    let mut renderer = Renderer::new(DeviceDesc::new(Api::Auto).open_blocking()?)?;
    let mut scene = courtyard(&mut renderer)?;

    let plain = Camera::default;
    let together = plain()
        .with_tone_curve(ToneCurve::Filmic)
        .with_auto_exposure(AutoExposure::default())
        .with_bloom(Bloom::default())
        .with_occlusion(AmbientOcclusion::default());
    let cameras = [
        ("plain", plain()),
        ("filmic", plain().with_tone_curve(ToneCurve::Filmic)),
        ("auto_exposure", plain().with_auto_exposure(AutoExposure::default())),
        ("bloom", plain().with_bloom(Bloom::default())),
        ("occlusion", plain().with_occlusion(AmbientOcclusion::default())),
        ("outline", plain().with_outline(Outline::default())),
        ("selection", plain().with_outline(Outline::around("selected"))),
        ("together", together),
    ];
    let eye = Transform::from_xyz(2.5, 2.2, 6.0).looking_at(Vec3::new(-0.3, 1.0, 0.0), Vec3::Y);
    let mut views =
        cameras.map(|(name, camera)| (name, View::new(camera, eye.to_affine()), Duration::MAX));
    for _ in 0..ROUNDS {
        for (_, view, least) in &mut views {
            view.show(shown.as_deref());
            let start = Instant::now();
            renderer.render(&mut scene, view, Target::Offscreen(UVec2::new(1280, 720)))?;
            renderer.device_mut().wait_idle()?;
            *least = start.elapsed().min(*least);
        }
    }
    for (name, view, least) in &views {
        std::fs::write(folder.join(format!("{name}.png")), renderer.read_picture(view)?.to_png())?;
        let ratio = least.div_duration_f64(views[0].2);
        println!("{name:>13}: {least:6.1?}, {ratio:.2} times the plain frame");
    }
    Ok(())
}

/// A shady corner with steps, pillars, some things on the ground, and a row of coloured lamps.
fn courtyard(renderer: &mut Renderer) -> Result<RenderScene> {
    let mut scene = RenderScene::new();
    let selected = scene.render_set("selected")?;
    let mut add = |shape: Primitive, material: &Material, place: [f32; 3], turn, sets| {
        let mesh = renderer.add_mesh(&Mesh::from(shape))?;
        let material = renderer.add_material(material, |_| None)?;
        let pose =
            Transform::from_translation(place.into()).with_rotation(Quat::from_rotation_y(turn));
        let object = Object::new(mesh, material, pose.to_affine());
        scene.add_object(object.with_sets(RenderSets::default() | sets));
        Result::Ok(())
    };
    let paint = |r, g, b| Material::new(Color::srgb(r, g, b));
    let block = |x, y, z| Primitive::Box { size: Vec3::new(x, y, z) };
    let ball = |radius| Primitive::Sphere { radius };
    let (stone, none) = (paint(0.8, 0.76, 0.7), RenderSets::NONE);

    add(
        Primitive::Plane { size: Vec2::splat(400.0) },
        &paint(0.7, 0.7, 0.68),
        [0.0; 3],
        0.0,
        none,
    )?;
    add(block(7.0, 3.5, 0.4), &stone, [-0.7, 1.75, -2.2], 0.0, none)?;
    add(block(0.4, 3.5, 5.0), &stone, [-4.0, 1.75, 0.5], 0.0, none)?;
    for step in [1.0, 2.0, 3.0, 4.0] {
        add(
            block(2.0, 0.25 * step, 0.4),
            &stone,
            [-2.8, 0.125 * step, -0.2 - 0.4 * step],
            0.0,
            none,
        )?;
    }
    for z in [-1.0, 1.0] {
        add(
            Primitive::Cylinder { radius: 0.2, half_height: 1.2 },
            &stone,
            [2.3, 1.2, z],
            0.0,
            none,
        )?;
    }
    add(ball(0.6), &paint(0.75, 0.2, 0.15).with_roughness(0.2), [0.0, 0.6, 0.6], 0.0, selected)?;
    add(block(1.0, 1.0, 1.0), &paint(0.25, 0.45, 0.8), [0.7, 0.5, -1.2], 0.4, selected)?;
    add(block(0.6, 0.6, 0.6), &paint(0.35, 0.65, 0.35), [-1.2, 0.3, 2.2], 0.9, none)?;
    add(block(0.04, 2.0, 0.04), &stone, [-0.9, 1.0, 1.2], 0.0, none)?;
    for (index, hue) in (0..).zip([0.0, 0.08, 0.33, 0.55, 0.66]) {
        let lamp = paint(0.0, 0.0, 0.0).with_emissive(Color::hsv(hue, 1.0, 1.0), 30.0);
        add(ball(0.12), &lamp, [-3.0 + 1.1 * index as f32, 2.7, -1.8], 0.0, none)?;
    }
    let sun = Transform::from_xyz(-3.0, 3.5, -3.0).looking_at(Vec3::ZERO, Vec3::Y);
    scene.add_light(DirectionalLight::default(), sun.to_affine());
    Ok(scene)
}
