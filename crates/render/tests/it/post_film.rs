//! Exposure, by hand and automatic, and the filmic curve.

use windback_math::{UVec2, Vec3, scalar};
use windback_render::{AutoExposure, Camera, ToneCurve};

use crate::rig::{Rig, assert_shows};

fn grey(level: f32) -> [f32; 4] {
    [level, level, level, 1.0]
}

fn adapting(expression: &str, auto: AutoExposure) -> Rig {
    let mut rig = Rig::painted(expression);
    rig.view.camera.auto_exposure = Some(auto);
    rig.size = UVec2::splat(32);
    rig
}

#[test]
fn an_exposure_value_gives_the_saturation_of_iso_12232() {
    // At ISO 100 a sensor saturates at 78 / (100 x 0.65) x 2^EV cd/m².
    let camera = Camera::default().with_ev100(15.0);
    assert!((camera.exposure * 1.2 * 32768.0 - 1.0).abs() < 1e-6);
    assert!((camera.ev100() - 15.0).abs() < 1e-5);
}

#[test]
fn the_filmic_curve_keeps_middle_grey_and_gives_its_formula() {
    let mut rig = Rig::painted("k");
    (rig.view.camera.tone_curve, rig.size) = (ToneCurve::Filmic, UVec2::ONE);
    for x in [0.0, 0.01, 0.05, 0.18, 0.5, 1.0, 4.0, 30000.0] {
        let odds = 0.18 / 0.82 * scalar::powf(x / 0.18, 1.5);
        assert_shows(rig.paint(grey(x)).picture().middle(), [odds / (1.0 + odds); 3]);
    }
}

#[test]
fn under_the_filmic_curve_a_pure_light_keeps_its_hue_on_the_way_to_white() {
    let hue =
        |c: Vec3| scalar::atan2(3_f32.sqrt() * (c.y - c.z), 2.0 * c.x - c.y - c.z).to_degrees();
    let mut rig = Rig::painted("vec4f(k.rgb * exp2(pixel.x * 0.5 - 3.0), 1.0)");
    (rig.view.camera.tone_curve, rig.size) = (ToneCurve::Filmic, UVec2::new(28, 1));
    for color in [Vec3::X, Vec3::Z, Vec3::new(1.0, 0.25, 0.0), Vec3::new(0.0, 0.3, 1.0)] {
        let picture = rig.paint(color.extend(1.0).into()).picture();
        for x in 1..28 {
            let (before, shown) = (picture.pixel(x - 1, 0), picture.pixel(x, 0));
            assert!(shown.cmpge(before - 0.01).all(), "{color} dims from {before} to {shown}");
            // Cutting each channel off turns this orange by 46°.
            if shown.min_element() < 0.8 {
                assert!((hue(shown) - hue(color)).abs() < 12.0, "{color} shows as {shown}");
            }
        }
        assert!(picture.pixel(27, 0).min_element() > 0.98);
    }
}

#[test]
fn automatic_exposure_starts_at_middle_grey_within_its_limits() {
    let default = AutoExposure::default();
    let mut rig = adapting("k", default);
    for (auto, level, expected) in [
        (default, 0.01, 0.18),
        (default, 20.0, 0.18),
        (default.with_compensation(1.0), 20.0, 0.36),
        (default.with_limits(2.0, 1.0), 2.0, 0.5),
        (default.with_limits(2.0, 1.0), 0.02, 0.04),
    ] {
        // A frame without it makes it forget.
        rig.view.camera.auto_exposure = None;
        rig.render();
        rig.view.camera.auto_exposure = Some(auto);
        assert_shows(rig.paint(grey(level)).picture().middle(), [expected; 3]);
    }
}

#[test]
fn automatic_exposure_decays_exponentially_at_any_frame_rate() {
    let mut rig = adapting("k", AutoExposure::default().with_times(0.5, 2.0));
    for (frames, level, time) in [(1, 4.0, 0.5), (50, 4.0, 0.5), (1, 0.25, 2.0), (50, 0.25, 2.0)] {
        rig.view.elapsed = f32::INFINITY;
        assert_shows(rig.paint(grey(1.0)).picture().middle(), [0.18; 3]);
        rig.paint(grey(level)).view.elapsed = time / frames as f32;
        (0..frames).for_each(|_| _ = rig.render());
        rig.view.elapsed = 0.0;
        let expected = 0.18 * scalar::powf(level, scalar::exp(-1.0));
        assert_shows(rig.picture().middle(), [expected; 3]);
    }
}

#[test]
fn automatic_exposure_meters_the_geometric_mean_and_ignores_black() {
    let halves = "vec4f(vec3f(select(k.x, k.y, uv.x > 0.5)), 1.0)";
    let mut rig = adapting(halves, AutoExposure::default());
    (rig.size, rig.view.elapsed) = (UVec2::splat(256), f32::INFINITY);
    assert_shows(rig.paint([1.0, 16.0, 0.0, 0.0]).picture().pixel(9, 9), [0.18 / 4.0; 3]);
    assert_shows(rig.paint([2.0, 0.0, 0.0, 0.0]).picture().pixel(9, 9), [0.18; 3]);
    // A fade to black leaves it where it was.
    rig.paint([0.0; 4]).render();
    rig.view.elapsed = 0.0;
    assert_shows(rig.paint([4.0; 4]).picture().middle(), [0.36; 3]);
}
