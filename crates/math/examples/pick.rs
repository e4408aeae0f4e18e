//! Scatters balls from a seed, and finds which of them a camera sees and which it looks straight at.

use windback_math::glam::camera::rh::proj::directx::perspective;
use windback_math::{Frustum, Mat4, Ray, Rng, Sphere, Transform, Vec3};

fn main() {
    let mut rng = Rng::new(7);
    let balls: Vec<_> =
        (0..1000).map(|_| Sphere::new(rng.direction() * rng.range(5.0..30.0), 1.0)).collect();

    let eye = Transform::from_xyz(0.0, 2.0, 0.0).looking_at(balls[0].center, Vec3::Y);
    let view = Mat4::from(eye.to_affine().inverse());
    let frustum = Frustum::from_matrix(&(perspective(1.0, 16.0 / 9.0, 0.1, 100.0) * view));
    println!(
        "{} of {} in view",
        balls.iter().filter(|ball| frustum.intersects_sphere(ball)).count(),
        balls.len()
    );

    let ray = Ray::new(eye.translation, eye.forward());
    if let Some(distance) =
        balls.iter().filter_map(|ball| ray.hit_sphere(ball)).min_by(f32::total_cmp)
    {
        println!("the first ball ahead is {distance:.2} m away");
    }
}
