use windback_math::Color;

#[test]
fn every_srgb_byte_survives_a_trip_through_linear_light() {
    for byte in 0..=255 {
        assert_eq!(Color::from_srgb8([byte; 4]).to_srgb8(), [byte; 4]);
    }
}

#[test]
fn half_the_light_is_srgb_188() {
    assert_eq!((Color::WHITE * 0.5).to_srgb8(), [188, 188, 188, 255]);
}

#[test]
fn hexadecimal_text_is_read_in_each_length() {
    let bytes = |text: &str| text.parse::<Color>().map(Color::to_srgb8);
    assert_eq!(bytes("#c03020"), Ok([0xc0, 0x30, 0x20, 0xff]));
    assert_eq!(bytes("#C0302080"), Ok([0xc0, 0x30, 0x20, 0x80]));
    assert_eq!(bytes("#f80"), Ok([0xff, 0x88, 0x00, 0xff]));
    for bad in ["", "#", "c03020", "#c0302", "#ggg", "#ééé", "#+12"] {
        assert!(bytes(bad).is_err(), "{bad}");
    }
}

#[test]
fn hues_a_third_apart_are_the_primaries() {
    let bytes = [0.0, 1.0, 2.0].map(|thirds| Color::hsv(thirds / 3.0, 1.0, 1.0).to_srgb8());
    assert_eq!(bytes, [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255]]);
}

#[cfg(feature = "reflect")]
#[test]
fn files_hold_text_where_it_is_exact_and_linear_numbers_otherwise() {
    use windback_reflect::{from_bytes, to_ron};
    for (text, color) in [
        ("\"#c03020\"", Color::from_srgb8([0xc0, 0x30, 0x20, 255])),
        ("(4, 0.5, 0, 1)", Color::rgb(4.0, 0.5, 0.0)),
    ] {
        assert_eq!(to_ron(&color).trim(), text);
        assert_eq!(from_bytes::<Color>("c.ron", text.as_bytes()).unwrap(), color);
    }
    assert_eq!(from_bytes::<Color>("c.ron", b"(1, 0, 0)").unwrap(), Color::rgb(1.0, 0.0, 0.0));
}
