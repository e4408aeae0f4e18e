use std::sync::Arc;

use windback_content::Sampling;
use windback_math::{Affine2, Color, IVec2, Shape2d, Vec2};
use windback_render::{Blending, Canvas, CanvasSprite, Paint, SheetTile, Stroke, TileSheet};

use super::{Easel, RED, at, posed, quarters, region};

/// The bytes of one sprite, and of one placement.
const QUAD: u64 = 52;
const PLACEMENT: u64 = 256;

#[test]
fn sprites_of_one_image_and_simple_shapes_are_one_draw_call_and_upload_only_when_they_change() {
    let (mut easel, quarters) = (Easel::recording(), quarters());
    let state = |canvas: &mut Canvas, shift: f32| {
        canvas.clear();
        for index in 0..1000 {
            let sampling = [Sampling::Smooth, Sampling::Pixelated][index % 2];
            let sprite = CanvasSprite::new(canvas.image(&quarters, sampling), Vec2::ONE);
            let blending = [Blending::Normal, Blending::Additive][index / 2 % 2];
            let place = at(index as f32 / 10.0 + shift, 0.0).with_z(-(index as f32));
            canvas.sprite(&sprite.with_blending(blending), place);
            canvas.shape(&Shape2d::Circle { radius: 0.5 }, &Paint::default(), place);
        }
    };
    state(&mut easel.canvas, 0.05);
    easel.render();
    // The view ends at 32, with a margin of a pixel, and each reaches half a unit.
    let still = easel.render();
    assert_eq!((still.passes, still.draw_calls, still.instances, still.culled), (1, 1, 670, 1330));
    assert_eq!((still.bytes_uploaded, still.objects_created), (0, 0));
    state(&mut easel.canvas, 0.05);
    assert_eq!(easel.render(), still);
    state(&mut easel.canvas, 0.06);
    let moved = easel.render();
    assert_eq!((moved.bytes_uploaded, moved.objects_created), (670 * QUAD, 0));
    state(&mut easel.canvas, 0.05);
    assert_eq!(easel.render().bytes_uploaded, 670 * QUAD);
}

#[test]
fn polygons_share_a_draw_call() {
    let mut easel = Easel::recording();
    let paint = Paint::fill(RED).with_stroke(Stroke::pixels(Color::WHITE, 2.0));
    for index in 1..30 {
        let points = vec![Vec2::ZERO, Vec2::X * index as f32, Vec2::Y * 9.0];
        easel.canvas.shape(&Shape2d::Polygon { points }, &paint, at(0.0, index as f32));
    }
    assert_eq!(easel.render().draw_calls, 1);
    easel.view.pose = Affine2::from_translation(Vec2::Y);
    assert_eq!(easel.render().bytes_uploaded, PLACEMENT);
}

#[test]
fn a_sheet_uploads_the_chunks_that_come_into_view_or_change() {
    let (mut easel, quarters, mut sheet) = (Easel::recording(), quarters(), TileSheet::new());
    let tile = Some(SheetTile::new(region(0, 0, 1, 1)));
    (0..128 * 128).for_each(|index| sheet.set(IVec2::new(index % 128, index / 128), tile));
    let mut render = |sheet: &TileSheet, x| {
        easel.canvas.clear();
        let image = easel.canvas.image(&quarters, Sampling::Pixelated);
        easel.canvas.tiles(sheet, image, Color::WHITE, posed([4.0; 2], 0.0, [x, -64.0]));
        let stats = easel.render();
        (stats.draw_calls, stats.bytes_uploaded)
    };
    render(&sheet, -64.0);
    assert_eq!(render(&sheet, -64.0), (1, 0));
    assert_eq!(render(&sheet, -128.0), (2, 1024 * QUAD + 2 * PLACEMENT));
    sheet.set(IVec2::ZERO, tile);
    sheet.set(IVec2::splat(100), None);
    assert_eq!(render(&sheet, -128.0), (2, 0));
    sheet.set(IVec2::ZERO, None);
    assert_eq!(render(&sheet, -128.0), (2, 1023 * QUAD));
    sheet.clear();
    assert_eq!(render(&sheet, -128.0), (0, 0));
}

#[test]
fn an_image_is_uploaded_again_when_it_changes_and_freed_when_it_dies() {
    let (mut easel, mut image) = (Easel::recording(), quarters());
    let mut render = |image: Option<&Arc<_>>| {
        if let Some(image) = image.map(|it| easel.canvas.image(it, Sampling::Smooth)) {
            easel.canvas.sprite(&CanvasSprite::new(image, Vec2::ONE), at(0.0, 0.0));
        }
        let uploaded = easel.render().bytes_uploaded;
        easel.canvas.clear();
        (uploaded, easel.renderer.device().objects_alive())
    };
    render(Some(&image));
    let (uploaded, alive) = render(Some(&image));
    assert_eq!(uploaded, 0);
    *Arc::make_mut(&mut image) = (*quarters()).clone();
    // Four pixels, and its size.
    assert_eq!(render(Some(&image)).0, 16 + 16);
    assert_eq!(render(None).1, alive);
    drop(image);
    // Its texture, its size and their group.
    assert_eq!(render(None).1, alive - 3);
}
