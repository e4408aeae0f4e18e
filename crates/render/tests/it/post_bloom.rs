//! Bloom moves light and makes none.

use windback_math::UVec2;
use windback_render::Bloom;

use crate::rig::{Picture, Rig};

/// A square of light `k.z`, whose side is `k.w` pixels and whose corner is at `k.xy`.
const SQUARE: &str = "vec4f(vec3f(k.z * f32(all(pixel >= k.xy) && all(pixel < k.xy + k.w))), 1.0)";

fn scattering_everything(size: f32) -> Rig {
    let mut rig = Rig::painted(SQUARE);
    rig.view.camera.bloom = Some(Bloom::default().with_intensity(1.0).with_size(size));
    rig.size = UVec2::splat(128);
    rig
}

/// The light of the pixels whose middles, as shares of the picture's height, pass `counts`.
fn light_in(picture: &Picture, counts: impl Fn(f32, f32) -> bool) -> f32 {
    let (width, height) = (picture.0.width(), picture.0.height());
    let share = |pixel| (pixel as f32 + 0.5) / height as f32;
    let pixels = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
    pixels.filter(|&(x, y)| counts(share(x), share(y))).map(|(x, y)| picture.pixel(x, y).x).sum()
}

#[test]
fn all_the_light_is_kept_wherever_it_falls() {
    let mut rig = scattering_everything(0.12);
    for (intensity, x, y) in
        [(1.0, 60.0, 60.0), (1.0, 33.0, 71.0), (1.0, 0.0, 0.0), (0.4, 9.0, 116.0)]
    {
        rig.view.camera.bloom = rig.view.camera.bloom.map(|it| it.with_intensity(intensity));
        let picture = rig.paint([x, y, 0.9, 12.0]).picture();
        let kept = light_in(&picture, |_, _| true) / (0.9 * 144.0);
        assert!((kept - 1.0).abs() < 0.015, "{kept} of the light at {x}, {y}");
        assert!(picture.pixel(x as u32 + 15, y as u32 + 6).x > 0.005, "no glow at {x}, {y}");
    }
}

#[test]
fn a_flat_picture_is_left_alone() {
    let mut rig = Rig::painted("k");
    rig.paint([0.05, 0.4, 0.9, 1.0]);
    for (width, height) in [(101, 67), (1, 1), (2, 33)] {
        rig.size = UVec2::new(width, height);
        let [plain, bloomed] = [None, Some(Bloom::default().with_intensity(1.0))].map(|bloom| {
            rig.view.camera.bloom = bloom;
            rig.picture()
        });
        assert_eq!(plain.differences(&bloomed, 1), 0);
    }
}

#[test]
fn the_glow_is_centred_and_as_wide_at_any_resolution() {
    let mut rig = scattering_everything(0.12);
    let beyond = [96, 144, 272].map(|side| {
        rig.size = UVec2::splat(side);
        let side = side as f32;
        let picture = rig.paint([side * 7.0 / 16.0, side * 7.0 / 16.0, 1.0, side / 8.0]).picture();
        let all = side * side / 64.0;
        let [left, top] = [light_in(&picture, |x, _| x < 0.5), light_in(&picture, |_, y| y < 0.5)];
        assert!((left / all - 0.5).abs() < 0.015 && (top / all - 0.5).abs() < 0.015);
        light_in(&picture, |x, _| (x - 0.5).abs() > 0.125) / all
    });
    // Of six Gaussians with deviations of 0.12, 0.06 and so on, these put 32%, 7% and 0.2% there.
    assert!(beyond.iter().all(|share| (share - 0.39 / 6.0).abs() < 0.015), "{beyond:?}");
}

#[test]
fn a_lone_glint_does_not_flash_and_a_wide_light_keeps_its_power() {
    let mut rig = scattering_everything(0.12);
    let mut glow = |light, side| rig.paint([60.0, 60.0, light, side]).picture().pixel(60, 100).x;
    // Both hold the same light, and the first is too dim to be held back.
    let (spread, glint) = (glow(16.0, 16.0), glow(4096.0, 1.0));
    assert!(glint < spread / 20.0, "{glint} and {spread}");
    let bright = glow(160.0, 16.0);
    assert!(bright > spread * 7.5, "{bright} and {spread}");
}

#[test]
fn a_pixel_that_is_not_a_number_spoils_no_other() {
    let mut rig = Rig::painted("select(vec4f(0.5), k, all(pixel == vec2f(20.0)))");
    rig.view.camera.bloom = Some(Bloom::default());
    rig.view.camera.auto_exposure = Some(Default::default());
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        rig.view.elapsed = f32::INFINITY;
        crate::rig::assert_shows(rig.paint([bad; 4]).picture().middle(), [0.18; 3]);
    }
}
