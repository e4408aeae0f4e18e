use windback_content::{ColorSpace, Image, PixelFormat, Pixels};
use windback_math::Rng;

use crate::assert_near;

fn smallest(image: &Image) -> &Pixels {
    image.levels().last().unwrap().pixels
}

#[test]
fn mipmaps_average_light_and_not_stored_values() {
    let stripes = |x, _| if x == 0 { [0, 0, 0, 255] } else { [255; 4] };
    let image = Image::from_fn(2, 2, ColorSpace::Srgb, stripes).with_mipmaps();
    // Half of full light is 0.7354 in sRGB.
    assert_eq!(smallest(&image).as_bytes(), [188, 188, 188, 255]);
    let wide = Image::from_fn(2, 2, ColorSpace::Srgb, stripes);
    let wide = wide.to_format(PixelFormat::Rgba16).into_owned().with_mipmaps();
    assert_near(smallest(&wide).iter().next().unwrap()[0], 0.735_357, 2e-5);

    let data = image.with_color_space(ColorSpace::Linear);
    assert_eq!(smallest(&data).as_bytes(), [128, 128, 128, 255]);
}

#[test]
fn hidden_colours_do_not_bleed_into_mipmaps() {
    let pixels: Vec<u8> = vec![0, 255, 0, 255, 255, 0, 0, 0];
    let image = Image::new(2, 1, pixels, ColorSpace::Srgb).unwrap().with_mipmaps();
    let [red, green, _, alpha] = smallest(&image).iter().next().unwrap();
    assert!(red < 0.01 && green == 1.0, "{red} {green}");
    assert_near(alpha, 0.5, 0.003);
}

#[test]
fn every_level_of_an_odd_sized_image_keeps_its_mean() {
    let mut rng = Rng::new(1);
    let pixels: Vec<f32> = (0..13 * 5 * 4).map(|_| rng.next_f32() * 100.0).collect();
    let image = Image::new(13, 5, pixels, ColorSpace::Linear).unwrap().with_mipmaps();
    let sizes: Vec<_> = image.levels().map(|level| (level.width, level.height)).collect();
    assert_eq!(sizes, [(13, 5), (6, 2), (3, 1), (1, 1)]);
    for level in image.levels() {
        let sum: f32 = level.pixels.iter().map(|pixel| pixel[0]).sum();
        assert_near(sum / (level.width * level.height) as f32, image.mean()[0], 1e-3);
    }
}

#[test]
fn pixels_must_match_the_size() {
    for (width, height, values) in [(2, 2, 15), (0, 0, 0), (u32::MAX, u32::MAX, 4)] {
        assert!(Image::new(width, height, vec![0u8; values], ColorSpace::Srgb).is_err());
    }
}

#[test]
fn floats_are_clamped_into_bytes() {
    let image = Image::new(1, 1, vec![-1.0, 0.5, 7.0, 1.0], ColorSpace::Linear).unwrap();
    assert_eq!(image.to_format(PixelFormat::Rgba8).pixels().as_bytes(), [0, 128, 255, 255]);
    assert_eq!((image.pixel(0, 0).unwrap()[2], image.pixel(1, 0)), (7.0, None));
}

#[test]
fn six_like_squares_make_a_strip_and_an_unlike_one_is_named() {
    let face = |side, grey| Image::from_fn(side, side, ColorSpace::Srgb, |_, _| [grey; 4]);
    let mut faces = [0, 51, 102, 153, 204, 255].map(|grey| face(2, grey));
    let strip = Image::cube_strip(faces.each_ref()).unwrap();
    assert_eq!((strip.width(), strip.height(), strip.pixel(1, 5)), (2, 12, Some([0.4; 4])));
    faces[4] = face(3, 0);
    let error = Image::cube_strip(faces.each_ref()).unwrap_err();
    assert_eq!(error, windback_content::ImageError::Face { face: 4, width: 3, height: 3 });
}
