//! An ellipsoid that falls on hills, then walks over them by sweeping and sliding.

use windback_math::scalar::sin;
use windback_math::{Quat, Ray, Vec3};
use windback_spatial::{Ellipsoid, MeshError, TriangleMesh};

/// The gap that the walker keeps from what it meets, in metres.
const SKIN: f32 = 0.001;

fn hills(cells: u32) -> Result<TriangleMesh, MeshError> {
    let row = cells + 1;
    let vertex = |at| {
        let (x, z) = ((at % row) as f32, (at / row) as f32);
        Vec3::new(x, 2.0 * sin(0.2 * x) * sin(0.15 * z), z)
    };
    let corners = (0..cells * cells).map(|cell| cell / cells * row + cell % cells);
    let indices = corners.flat_map(|at| [[at, at + row, at + 1], [at + 1, at + row, at + row + 1]]);
    TriangleMesh::new((0..row * row).map(vertex).collect(), indices.collect())
}

/// Moves until something is in the way, then spends the rest of the motion along it.
fn slide(ground: &TriangleMesh, walker: &mut Ellipsoid, mut motion: Vec3) {
    for _ in 0..4 {
        let Some(hit) = ground.sweep_ellipsoid(*walker, motion) else {
            walker.center += motion;
            return;
        };
        walker.center += motion * hit.time + hit.normal * (hit.depth + SKIN);
        motion = (motion * (1.0 - hit.time)).reject_from_normalized(hit.normal);
    }
}

fn main() -> Result<(), MeshError> {
    let ground = hills(128)?;
    let start = Vec3::new(10.0, 6.0, 40.0);
    let mut walker = Ellipsoid::new(start, Vec3::new(0.4, 0.9, 0.4), Quat::IDENTITY);
    for second in 1..=8 {
        for _ in 0..60 {
            slide(&ground, &mut walker, Vec3::new(5.0, -5.0, 0.0) / 60.0);
        }
        print!("second {second}: at {:.1}", walker.center);
        match ground.cast_ray(Ray::new(walker.center, Vec3::NEG_Y), f32::INFINITY) {
            Some(hit) => println!(", {:.2} m over triangle {}", hit.distance, hit.triangle),
            None => println!(", off the map"),
        }
    }
    Ok(())
}
