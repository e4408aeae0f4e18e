//! Times whole frames at 1280 x 720, off-screen, while the camera drifts.
//!
//!     cargo run --release --example frame_times [lights|cubes|moving|heap] [gl|vulkan] [FILE.png]
//!
//! Each scene is timed with its stages taken out one by one, which shows what each costs, and on the
//! recording device, which shows the time spent outside the driver.

use std::f32::consts::{FRAC_PI_4, PI, TAU};
use std::time::Instant;

use windback_content::{Material, Mesh};
use windback_math::{Affine3A, Color, Mat3A, Primitive, Transform, UVec2, Vec2, Vec3, scalar};
use windback_render::{
    Camera, DirectionalLight, Object, ObjectId, PointLight, RenderScene, Renderer, Sky, Target,
    View,
};
use windback_rhi::Device;
use windback_rhi_wgpu::DeviceDesc;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const FRAMES: usize = 15;

fn main() -> Result<()> {
    let mut args = std::env::args().skip(1);
    let case = args.next().unwrap_or("lights".into());
    let api = args.next().as_deref().unwrap_or("auto").parse()?;
    let mut bench = Bench::new(DeviceDesc::new(api).open_blocking()?, &case)?;
    println!("{case} on {}", bench.renderer.device().capabilities().adapter);

    bench.time("with FXAA")?;
    if let Some(file) = args.next() {
        std::fs::write(file, bench.renderer.read_picture(&bench.view)?.to_png())?;
    }
    bench.view.camera.antialias = false;
    bench.time("whole frame")?;
    for stage in ["shadow", "skybox", "lighting"] {
        bench.view.pipeline.remove(stage)?;
        bench.time(&format!("less {stage}"))?;
    }
    Bench::new(Device::recording().0, &case)?.time("no driver")
}

struct Bench {
    renderer: Renderer,
    scene: RenderScene,
    view: View,
    turning: Vec<(ObjectId, Affine3A)>,
}

impl Bench {
    fn new(device: Device, case: &str) -> Result<Self> {
        let eye = Transform::from_xyz(0.0, 35.0, 55.0).looking_at(Vec3::ZERO, Vec3::Y);
        let view = View::new(Camera::perspective(FRAC_PI_4), eye.to_affine());
        let (renderer, scene) = (Renderer::new(device)?, RenderScene::new());
        let mut bench = Self { renderer, scene, view, turning: Vec::new() };
        match case {
            "lights" => bench.add_lights()?,
            "cubes" => drop(bench.add_cubes()?),
            "moving" => bench.turning = bench.add_cubes()?,
            "heap" => bench.add_heap()?,
            _ => return Err(format!("{case:?} is not lights, cubes, moving or heap").into()),
        }
        Ok(bench)
    }

    fn add_lights(&mut self) -> Result<()> {
        let Self { renderer, scene, .. } = self;
        let floor = renderer.add_mesh(&Mesh::from(Primitive::Plane { size: Vec2::splat(70.0) }))?;
        let cube = renderer.add_mesh(&Mesh::from(Primitive::Box { size: Vec3::ONE }))?;
        let ball = renderer.add_mesh(&ball(16, 8)?)?;
        let grey = renderer.add_material(&Material::new(Color::srgb(0.7, 0.7, 0.7)), |_| None)?;
        scene.add_object(Object::new(floor, grey, Affine3A::IDENTITY));
        for index in 0..441 {
            let (x, z) = ((index % 21 - 10) as f32 * 3.0, (index / 21 - 10) as f32 * 3.0);
            let at = |y| Transform::from_xyz(x, y, z).to_affine();
            scene.add_object(Object::new(cube, grey, at(0.5)));
            scene.add_object(Object::new(ball, grey, at(1.5)));
            let color = Color::hsv((index as f32 * 0.2718).fract(), 0.8, 1.0);
            scene.add_light(PointLight::new(300.0, 5.0).with_color(color), at(3.0));
        }
        scene.set_sky(&Sky::default().with_intensity(0.05), None);
        Ok(())
    }

    fn add_cubes(&mut self) -> Result<Vec<(ObjectId, Affine3A)>> {
        let Self { renderer, scene, .. } = self;
        let cube = renderer.add_mesh(&Mesh::from(Primitive::Box { size: Vec3::splat(0.1) }))?;
        let red = renderer.add_material(&Material::new(Color::srgb(0.8, 0.3, 0.2)), |_| None)?;
        let sun = Transform::from_xyz(1.0, 3.0, 2.0).looking_at(Vec3::ZERO, Vec3::Y);
        scene.add_light(DirectionalLight::default().with_shadows(false), sun.to_affine());
        let cubes = (0..100_000).map(|index| {
            let place =
                Vec3::new((index % 317 - 158) as f32, 0.0, (index / 317 - 158) as f32) * 0.2;
            let pose = Affine3A::from_translation(place);
            (scene.add_object(Object::new(cube, red, pose)), pose)
        });
        Ok(cubes.collect())
    }

    /// 500 balls on a floor, under the default sun.
    fn add_heap(&mut self) -> Result<()> {
        let Self { renderer, scene, view, .. } = self;
        let floor =
            renderer.add_mesh(&Mesh::from(Primitive::Box { size: Vec3::new(40.0, 1.0, 40.0) }))?;
        let ball = renderer.add_mesh(&Mesh::from(Primitive::Sphere { radius: 0.5 }))?;
        let grey = renderer.add_material(&Material::new(Color::srgb(0.6, 0.6, 0.6)), |_| None)?;
        let red = renderer.add_material(&Material::new(Color::srgb(0.8, 0.3, 0.2)), |_| None)?;
        scene.add_object(Object::new(floor, grey, Affine3A::from_translation(Vec3::NEG_Y)));
        for index in 0..500 {
            let place = [index % 10 - 5, index / 100, index / 10 % 10 - 5].map(|n| n as f32);
            scene.add_object(Object::new(ball, red, Affine3A::from_translation(place.into())));
        }
        let sun = Transform::from_xyz(-3.0, 3.0, 1.0).looking_at(Vec3::ZERO, Vec3::Y);
        scene.add_light(DirectionalLight::default(), sun.to_affine());
        view.pose = Transform::from_xyz(0.0, 9.0, 20.0).looking_at(Vec3::Y, Vec3::Y).to_affine();
        Ok(())
    }

    fn time(&mut self, label: &str) -> Result<()> {
        let mut times = Vec::new();
        let mut stats = Default::default();
        for frame in 0..=FRAMES {
            let start = Instant::now();
            let matrix3 = Mat3A::from_rotation_y(frame as f32 * 0.1);
            for &(id, pose) in &self.turning {
                self.scene.set_transform(id, Affine3A { matrix3, ..pose });
            }
            self.view.pose.translation.x = frame as f32 * 0.01;
            let target = Target::Offscreen(UVec2::new(1280, 720));
            stats = self.renderer.render(&mut self.scene, &mut self.view, target)?;
            self.renderer.device_mut().wait_idle()?;
            times.push(start.elapsed().as_secs_f64() * 1e3);
        }
        // The first frame compiles shaders.
        let first = times.remove(0);
        times.sort_by(f64::total_cmp);
        println!(
            "{label:>14}: median {:6.2} ms, least {:6.2}, first {first:4.0}; {} draws, {} instances, {} bytes up",
            times[FRAMES / 2],
            times[0],
            stats.draw_calls,
            stats.instances,
            stats.bytes_uploaded,
        );
        Ok(())
    }
}

/// A sphere 1 m across.
fn ball(sides: u32, bands: u32) -> Result<Mesh> {
    let (mut normals, mut indices) = (Vec::new(), Vec::new());
    for band in 0..=bands {
        let (ring, y) = scalar::sin_cos(PI * band as f32 / bands as f32);
        for side in 0..sides {
            let (x, z) = scalar::sin_cos(TAU * side as f32 / sides as f32);
            normals.push(Vec3::new(x * ring, y, z * ring));
            let (here, next) = (band * sides + side, band * sides + (side + 1) % sides);
            if band + 1 < bands {
                indices.extend([here, here + sides, next + sides]);
            }
            if 0 < band && band < bands {
                indices.extend([here, next + sides, next]);
            }
        }
    }
    let positions: Vec<_> = normals.iter().map(|normal| normal * 0.5).collect();
    Ok(Mesh::builder(positions).normals(normals).indices(indices).build()?)
}
