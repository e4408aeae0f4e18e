use windback_content::{ColorSpace, HeightField, HeightFieldError, Image, Mesh};
use windback_math::{Vec2, Vec3};

use crate::assert_near;

#[test]
fn a_ramp_has_the_area_bounds_and_normal_of_its_plane() {
    let ramp = HeightField::from_fn(5, 3, Vec2::new(4.0, 10.0), |column, _| 0.75 * column as f32);
    let mesh = Mesh::from(&ramp.unwrap());
    assert_eq!(mesh.triangle_count(), 16);
    assert_near(mesh.area(), 50.0, 1e-4);
    assert_eq!(mesh.bounds().min, Vec3::new(-2.0, 0.0, -5.0));
    assert_eq!(mesh.bounds().max, Vec3::new(2.0, 3.0, 5.0));
    let up_the_ramp = Vec3::new(-0.6, 0.8, 0.0);
    let of_faces = mesh.triangles().map(|[a, b, c]| (b - a).cross(c - a).normalize());
    for normal in of_faces.chain(mesh.normals().iter().copied()) {
        assert!(normal.abs_diff_eq(up_the_ramp, 1e-5), "{normal}");
    }
}

#[test]
fn an_image_of_sixteen_bits_keeps_its_fine_steps() {
    let pixels: Vec<u16> = [0, 1, 32_768, 65_535].into_iter().flat_map(|red| [red; 4]).collect();
    let image = Image::new(2, 2, pixels, ColorSpace::Srgb).unwrap();
    let field = HeightField::from_image(&image, Vec3::new(1.0, 65.535, 1.0)).unwrap();
    for (&found, expected) in field.heights().iter().zip([0.0, 0.001, 32.768, 65.535]) {
        assert_near(found, expected, 1e-5);
    }
}

#[test]
fn senseless_samples_are_named() {
    let level = |columns, rows, size| HeightField::from_fn(columns, rows, size, |_, _| 0.0);
    assert_eq!(level(1, 4, Vec2::ONE), Err(HeightFieldError::Samples(1, 4)));
    assert_eq!(level(2, u32::MAX, Vec2::ONE), Err(HeightFieldError::Samples(2, u32::MAX)));
    assert_eq!(level(2, 2, Vec2::X), Err(HeightFieldError::Size(Vec2::X)));
    let holed = HeightField::from_fn(3, 3, Vec2::ONE, |x, z| if x > z { f32::NAN } else { 0.0 });
    assert!(holed.unwrap_err().to_string().contains("column 1 of row 0 is NaN"));
}
