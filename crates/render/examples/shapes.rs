//! A floor, a sun and some materials, with every setting at its default.
//!
//!     cargo run --example shapes [FILE.png] [TEXTURE]
//!
//! With the name of an intermediate texture, such as `normal`, that is saved in place of the picture.

use windback_content::{AlphaMode, ColorSpace, Image, Material, Mesh};
use windback_ids::Ref;
use windback_math::{Color, Primitive, Quat, Transform, UVec2, Vec2, Vec3, scalar};
use windback_render::{Camera, DirectionalLight, Object, RenderScene, Renderer, Target, View};
use windback_rhi_wgpu::{Api, DeviceDesc};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut args = std::env::args().skip(1);
    let file = args.next().unwrap_or("shapes.png".into());
    let mut renderer = Renderer::new(DeviceDesc::new(Api::Auto).open_blocking()?)?;

    let (tiles, holes, ripples) = (Ref::new("tiles"), Ref::new("holes"), Ref::new("ripples"));
    let textures = [
        (&tiles, renderer.add_texture(&tiles_image())?),
        (&holes, renderer.add_texture(&holes_image())?),
        (&ripples, renderer.add_texture(&ripples_image())?),
    ];
    let resolve = |name: &Ref<Image>| textures.iter().find(|t| t.0 == name).map(|t| t.1);

    let paint = |r, g, b| Material::new(Color::srgb(r, g, b));
    let repeat = |material: Material, x, y| material.with_uv_transform(Vec2::new(x, y), Vec2::ZERO);
    let floor = repeat(Material::default().with_color_texture(tiles.clone()), 10.0, 10.0);
    let cage = repeat(paint(0.9, 0.9, 0.85).with_color_texture(holes.clone()), 3.0, 3.0)
        .with_alpha(AlphaMode::Mask { cutoff: 0.5 })
        .with_double_sided(true);
    let rippled = repeat(paint(0.2, 0.6, 0.35).with_normal_texture(ripples.clone()), 1.0, 8.0);
    let gold = paint(1.0, 0.8, 0.4).with_metallic(1.0).with_roughness(0.25);
    let ember = paint(0.1, 0.1, 0.1).with_emissive(Color::srgb(1.0, 0.45, 0.1), 3.0);
    let cube = |size| Primitive::Box { size: Vec3::splat(size) };
    let things = [
        (Primitive::Plane { size: Vec2::splat(20.0) }, floor, [0.0, 0.0, 0.0]),
        (
            Primitive::Sphere { radius: 1.0 },
            paint(0.75, 0.19, 0.13).with_roughness(0.3),
            [0.0, 1.0, 0.0],
        ),
        (cube(1.6), paint(0.2, 0.4, 0.8), [-2.8, 0.8, -0.5]),
        (Primitive::Cylinder { radius: 0.7, half_height: 1.1 }, rippled, [2.6, 1.1, -1.0]),
        (
            Primitive::Capsule { radius: 0.5, half_height: 0.6 },
            Material::default(),
            [-1.2, 1.1, -3.0],
        ),
        (Primitive::Sphere { radius: 0.6 }, gold, [1.5, 0.6, 1.8]),
        (cube(1.2), cage, [-1.7, 0.61, 2.2]),
        (Primitive::Sphere { radius: 0.25 }, ember, [3.2, 0.25, 1.6]),
    ];

    let mut scene = RenderScene::new();
    for (shape, material, place) in things {
        let mesh = renderer.add_mesh(&Mesh::from(shape))?;
        let material = renderer.add_material(&material, resolve)?;
        let pose =
            Transform::from_translation(place.into()).with_rotation(Quat::from_rotation_y(0.5));
        scene.add_object(Object::new(mesh, material, pose.to_affine()));
    }
    let sun = Transform::from_xyz(-4.0, 5.0, 2.5).looking_at(Vec3::ZERO, Vec3::Y);
    scene.add_light(DirectionalLight::default(), sun.to_affine());

    let eye = Transform::from_xyz(0.5, 2.8, 6.5).looking_at(Vec3::Y, Vec3::Y);
    let mut view = View::new(Camera::default(), eye.to_affine());
    view.show(args.next().as_deref());
    let stats = renderer.render(&mut scene, &mut view, Target::Offscreen(UVec2::new(1280, 720)))?;
    std::fs::write(&file, renderer.read_picture(&view)?.to_png())?;
    println!("saved {file}: {} draw calls, {} triangles", stats.draw_calls, stats.triangles);
    println!("textures: {}", view.textures().collect::<Vec<_>>().join(", "));
    Ok(())
}

fn tiles_image() -> Image {
    Image::from_fn(128, 128, ColorSpace::Srgb, |x, y| match (x / 64 + y / 64) % 2 {
        0 => [168, 164, 156, 255],
        _ => [146, 143, 137, 255],
    })
}

fn holes_image() -> Image {
    Image::from_fn(64, 64, ColorSpace::Srgb, |x, y| {
        let from_middle = UVec2::new(x, y).as_vec2().distance(Vec2::splat(31.5));
        [255, 255, 255, ((from_middle - 24.0) * 64.0 + 128.0) as u8]
    })
}

fn ripples_image() -> Image {
    Image::from_fn(4, 64, ColorSpace::Linear, |_, y| {
        let slope = 0.6 * scalar::sin(y as f32 / 64.0 * std::f32::consts::TAU);
        let stored = Vec3::new(0.0, slope, 1.0).normalize() * 127.5 + 128.0;
        [stored.x as u8, stored.y as u8, stored.z as u8, 255]
    })
}
