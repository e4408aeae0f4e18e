//! The content crate, through its public API.

mod atlas;
#[cfg(all(feature = "hdr", feature = "jpeg", feature = "png"))]
mod codecs;
#[cfg(all(feature = "gltf", feature = "png"))]
mod gltf;
mod height_field;
mod image;
mod material;
mod mesh;
#[cfg(all(feature = "obj", feature = "png"))]
mod mtl;
#[cfg(feature = "obj")]
mod obj;
#[cfg(feature = "reflect")]
mod reflect;
mod source;
mod tile_map;

#[track_caller]
fn assert_near(found: impl Into<f64>, expected: impl Into<f64>, tolerance: f64) {
    let (found, expected) = (found.into(), expected.into());
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected} ± {tolerance}");
}
