use ::image::ExtendedColorType;
use ::image::codecs::jpeg::JpegEncoder;
use windback_content::{ColorSpace, Image, PixelFormat};
use windback_math::Rng;

use crate::assert_near;

fn gradient() -> Image {
    Image::from_fn(24, 16, ColorSpace::Srgb, |x, y| [x as u8 * 10, y as u8 * 16, 7, 200])
}

fn jpeg() -> Vec<u8> {
    let (mut file, pixels) = (Vec::new(), [200, 100, 50].repeat(32 * 32));
    JpegEncoder::new_with_quality(&mut file, 95)
        .encode(&pixels, 32, 32, ExtendedColorType::Rgb8)
        .unwrap();
    file
}

/// RGBE is three mantissas over 256, and an exponent biased by 128.
fn hdr(signature: &str, size: &str) -> Vec<u8> {
    let header = format!("{signature}\nFORMAT=32-bit_rle_rgbe\n\n{size}\n");
    [header.as_bytes(), &[128, 64, 32, 129, 128, 0, 0, 145]].concat()
}

#[test]
fn png_keeps_8_and_16_bit_pixels_exactly() {
    let wide = Image::new(1, 1, vec![1u16, 258, 40_000, 65_535], ColorSpace::Srgb).unwrap();
    for image in [gradient(), wide] {
        assert_eq!(Image::decode("misnamed.jpg", &image.to_png()).unwrap(), image);
    }
}

#[test]
fn linear_floats_are_written_as_srgb() {
    let image = Image::new(1, 1, vec![0.5, 0.0, 9.0, 0.5], ColorSpace::Linear).unwrap();
    let pixel = Image::decode("a.png", &image.to_png()).unwrap().pixel(0, 0).unwrap();
    for (found, expected) in pixel.into_iter().zip([0.735_357, 0.0, 1.0, 0.5]) {
        assert_near(found, expected, 2e-5);
    }
}

#[test]
fn jpeg_gives_its_colour_and_full_alpha() {
    let image = Image::decode("a.jpg", &jpeg()).unwrap();
    for (found, expected) in image.mean().into_iter().zip([200.0, 100.0, 50.0, 255.0]) {
        assert_near(found * 255.0, expected, 2.0);
    }
}

#[test]
fn hdr_is_linear_and_unclamped_under_either_signature() {
    for signature in ["#?RADIANCE", "#?RGBE"] {
        let image = Image::decode("sky.hdr", &hdr(signature, "-Y 1 +X 2")).unwrap();
        assert_eq!(image.format(), PixelFormat::Rgba32Float);
        assert_eq!(image.color_space(), ColorSpace::Linear);
        assert_eq!(image.pixel(0, 0), Some([1.0, 0.5, 0.25, 1.0]));
        assert_eq!(image.pixel(1, 0), Some([65_536.0, 0.0, 0.0, 1.0]));
    }
}

#[test]
fn a_file_cut_anywhere_in_its_pixels_is_an_error() {
    // The last 20 bytes of a PNG are checksums and its end marker.
    for (file, trailer) in [(gradient().to_png(), 20), (jpeg(), 0), (hdr("#?RGBE", "-Y 1 +X 2"), 0)]
    {
        for length in 0..file.len() - trailer {
            let error = Image::decode("cut", &file[..length]).expect_err("it is cut");
            assert_eq!(error.file(), "cut");
        }
    }
}

#[test]
fn a_header_that_promises_too_much_is_refused_before_decoding() {
    let cause = |file: &[u8]| Image::decode("big", file).unwrap_err().cause().to_owned();
    assert!(cause(&hdr("#?RADIANCE", "-Y 99999 +X 2")).contains("1 to 16384 pixels"));
    assert!(cause(&hdr("#?RADIANCE", "-Y 4000 +X 4000")).contains("cannot hold its 4000x4000"));
    let padded = [hdr("#?RADIANCE", "-Y 4097 +X 8192"), vec![0; 3 << 20]].concat();
    assert!(cause(&padded).contains("over 512 MiB"));

    let mut file = jpeg();
    let frame = file.windows(2).position(|marker| marker == [0xff, 0xc0]).unwrap();
    file[frame + 5..frame + 9].copy_from_slice(&[0x20, 0, 0x20, 0]);
    assert!(cause(&file).contains("cannot hold its 8192x8192"));
}

#[test]
fn files_that_are_not_images_say_what_they_are() {
    let cause = |file: &[u8]| Image::decode("a.png", file).unwrap_err().cause().to_owned();
    assert!(cause(b"").contains("empty"));
    assert!(cause(b"<html>").contains("not a PNG, JPEG or Radiance HDR"));
    assert!(cause(b"version https://git-lfs.github.com/spec/v1").contains("git lfs pull"));
}

#[test]
fn damaged_files_never_panic() {
    let mut rng = Rng::new(2);
    for file in [gradient().to_png(), jpeg(), hdr("#?RADIANCE", "-Y 1 +X 2")] {
        let refused = (0..1000).filter(|_| {
            let mut file = file.clone();
            for _ in 0..2 {
                let at = rng.below(file.len());
                file[at] = rng.next_u32() as u8;
            }
            Image::decode("damaged", &file).is_err()
        });
        assert!(refused.count() > 100);
    }
}
