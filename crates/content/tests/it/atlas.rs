use std::sync::Arc;

use windback_content::{Atlas, AtlasClip, AtlasGrid, ColorSpace, Image, Playback, SpriteSheet};
use windback_math::UVec2;

fn sheet(atlas: Atlas, width: u32, height: u32) -> SpriteSheet {
    SpriteSheet::new(
        atlas,
        Ok(Arc::new(Image::from_fn(width, height, ColorSpace::Srgb, |_, _| [0; 4]))),
    )
}

#[test]
fn a_grid_has_the_cells_that_fit_past_its_margin_and_spacing() {
    let grid = AtlasGrid::new(8, 6).with_margin(UVec2::new(1, 2)).with_spacing(UVec2::new(2, 1));
    // Columns start at 1, 11 and 21, and rows at 2 and 9; a third row would end at 22.
    let sheet = sheet(Atlas::new("it").with_grid(grid), 29, 21);
    let corners: Vec<_> = (0..6).map(|it| sheet.cutout(&it.into()).region.at.to_array()).collect();
    assert_eq!(corners, [[1, 2], [11, 2], [21, 2], [1, 9], [11, 9], [21, 9]]);
    assert!(sheet.faults().is_empty() && sheet.cutout(&5.into()).image.is_some());

    let beyond = sheet.cutout(&6.into());
    assert_eq!((beyond.image, beyond.region.size), (None, UVec2::new(8, 6)));
    let cause = "there is no frame 6: the grid is 3x2, so the last is 5";
    assert_eq!(sheet.lacks_frame(&6.into()).unwrap(), cause);
}

#[test]
fn each_fault_is_found_and_spoils_no_other_frame() {
    let atlas = Atlas::new("it")
        .with_grid(AtlasGrid::new(0, 4))
        .with_pixels_per_unit(f32::NAN)
        .with_region("far", UVec2::MAX, UVec2::MAX)
        .with_region("good", UVec2::new(4, 4), UVec2::new(4, 4))
        .with_region("over", UVec2::new(5, 0), UVec2::new(4, 4))
        .with_clip("none", AtlasClip::default())
        .with_clip("still", AtlasClip::new(["good", "bad"], 0.0));
    let sheet = sheet(atlas, 8, 8);
    let places: Vec<_> = sheet.faults().iter().map(|it| &*it.place).collect();
    let expected = "pixels_per_unit grid regions.far regions.over clips.none clips.still.rate clips.still.frames.1";
    assert_eq!(places.join(" "), expected);
    let drawn = ["good", "far", "over", "bad"].map(|it| sheet.cutout(&it.into()).image.is_some());
    assert_eq!(drawn, [true, false, false, false]);
    assert!(sheet.cutout(&0.into()).image.is_none());
}

#[test]
fn a_grid_of_huge_numbers_does_not_overflow() {
    let spaced = AtlasGrid::new(4, 4).with_spacing(UVec2::MAX);
    let drawn = |grid, index: u32| {
        sheet(Atlas::new("it").with_grid(grid), 8, 8).cutout(&index.into()).image.is_some()
    };
    assert!(drawn(spaced, 0) && !drawn(spaced, 1) && !drawn(spaced, u32::MAX));
    assert!(!drawn(spaced.with_margin(UVec2::MAX), 0) && !drawn(AtlasGrid::new(u32::MAX, 1), 0));
}

#[test]
fn playback_loops_stops_or_goes_to_and_fro() {
    let places =
        |way: Playback, count| (0..8).map(|it| way.place(it.into(), count)).collect::<Vec<_>>();
    assert_eq!(places(Playback::Loop, 3), [0, 1, 2, 0, 1, 2, 0, 1]);
    assert_eq!(places(Playback::Once, 3), [0, 1, 2, 2, 2, 2, 2, 2]);
    assert_eq!(places(Playback::PingPong, 3), [0, 1, 2, 1, 0, 1, 2, 1]);
    for way in [Playback::Loop, Playback::Once, Playback::PingPong] {
        assert_eq!([places(way, 0), places(way, 1)], [[0; 8]; 2]);
        assert!([f64::NAN, -1.0, f64::INFINITY].iter().all(|&it| way.place(it, 3) < 3));
    }
}
