//! The components, as scene files write them.

use windback_math::Color;
use windback_reflect::from_bytes;
use windback_render::{Camera, DirectionalLight, PointLight, Sky, SpotLight, ToneCurve};

fn read<T: windback_reflect::Reflect + Default>(text: &str) -> T {
    from_bytes("test.ron", text.as_bytes()).unwrap()
}

#[test]
fn fields_that_are_left_out_take_their_defaults() {
    assert_eq!(read::<Camera>("()"), Camera::default());
    assert_eq!(read::<DirectionalLight>("()"), DirectionalLight::default());
    assert_eq!(read::<PointLight>("(intensity: 900)"), PointLight::new(900.0, 20.0));
    assert_eq!(read::<SpotLight>("(range: 4)"), SpotLight::new(400.0, 4.0));
    assert_eq!(
        read::<Camera>("(projection: Orthographic(), tone_curve: Clamp)"),
        Camera::orthographic(10.0).with_tone_curve(ToneCurve::Clamp)
    );
    let sky = read::<Sky>(r##"(image: "dawn.hdr", ground: "#000000")"##);
    assert_eq!((sky.image.unwrap().name(), sky.ground), ("dawn.hdr", Color::BLACK));
}
