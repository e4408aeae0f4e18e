//! A sky of clouds and hills, as an HDR panorama.

use std::f32::consts::{PI, TAU};

use windback::content::{ColorSpace, ImageError};
use windback::prelude::*;

use crate::noise::{ease, lumps};

const WIDTH: u32 = 2048;

/// Describes the panorama.
#[derive(Reflect, Clone, Default, PartialEq)]
pub(crate) struct Sunset {
    /// The way to the sun, which is drawn as a glow: a `DirectionalLight` gives its light.
    sun: Vec3,
}

impl Sunset {
    pub(crate) fn image(&self) -> Result<Image, ImageError> {
        let sun = self.sun.normalize_or(Vec3::Y);
        let rounds: Vec<_> = (0..WIDTH)
            .map(|x| scalar::sin_cos(((x as f32 + 0.5) / WIDTH as f32 - 0.5) * TAU))
            .map(|(sin, cos)| Vec2::new(sin, -cos))
            .map(|round| (round, [3.0, 5.0].map(|detail| lumps(round * detail + 9.0, 6))))
            .collect();
        let mut pixels = Vec::with_capacity((WIDTH * WIDTH * 2) as usize);
        for y in 0..WIDTH / 2 {
            let (ring, height) = scalar::sin_cos((y as f32 + 0.5) / (WIDTH / 2) as f32 * PI);
            for &(round, ridges) in &rounds {
                let toward = Vec3::new(round.x * ring, height, round.y * ring);
                pixels.extend(light(toward, sun, ridges).extend(1.0).to_array());
            }
        }
        Image::new(WIDTH, WIDTH / 2, pixels, ColorSpace::Linear)
    }
}

fn light(toward: Vec3, sun: Vec3, [far_ridge, near_ridge]: [f32; 2]) -> Vec3 {
    let (height, from_sun) = (toward.y.max(0.0), toward.distance_squared(sun));
    let sunward = 1.0 / (1.0 + from_sun * 1.1);
    let haze =
        Vec3::new(0.62, 0.36, 0.36).lerp(Vec3::new(2.8, 1.05, 0.22), sunward * sunward.sqrt());
    let blue = Vec3::new(0.13, 0.33, 0.7).lerp(Vec3::new(0.03, 0.11, 0.4), height.sqrt());
    let low = 1.0 / (1.0 + height * height * 110.0);
    let glow = 0.02 / (from_sun + 0.01) + 30.0 * ease(0.0008, 0.0004, from_sun);
    let mut light = blue.lerp(haze, low) + Vec3::new(1.0, 0.62, 0.3) * glow;

    if height > 0.0 {
        // A level sheet of cloud, bright on the side where it thins toward the sun.
        let place = Vec2::new(toward.x * 1.5, toward.z * 1.7) / (height + 0.14);
        let cloud = lumps(place, 6);
        let lit = ease(-0.07, 0.1, cloud - lumps(place + Vec2::new(sun.x, sun.z) * 0.2, 3));
        let bright = Vec3::new(1.1, 0.7, 0.6).lerp(Vec3::new(3.2, 1.7, 0.8), sunward);
        let color = Vec3::new(0.24, 0.21, 0.33).lerp(bright, lit * lit);
        light = light.lerp(color, ease(0.46, 0.64, cloud) * ease(0.02, 0.14, height) * 0.92);
    }
    let hill = Vec3::new(0.07, 0.08, 0.16);
    for (top, mist) in [(far_ridge * 0.13 - 0.015, 0.42), (near_ridge * 0.08 - 0.015, 0.2)] {
        light = light.lerp(hill.lerp(haze, mist), ease(top + 0.002, top - 0.002, toward.y));
    }
    light.lerp(Vec3::new(0.11, 0.085, 0.08), ease(0.0, -0.2, toward.y))
}
