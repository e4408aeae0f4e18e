use std::f32::consts::FRAC_PI_2;

use windback_content::Sampling;
use windback_math::{Affine2, Color, IVec2, Vec2};
use windback_render::{CanvasImage, CanvasSprite, Paint, SheetTile, TileSheet};
use windback_rhi_wgpu::Api;

use super::{BLUE, Easel, GREEN, RED, at, image, posed, quarters, region};
use crate::rig::{Picture, assert_shows};

const WHITE: Color = Color::WHITE;

/// The quarters round the origin, in reading order.
#[track_caller]
fn assert_quarters(picture: &Picture, colors: [Color; 4]) {
    let places = [(-0.5, 0.5), (0.5, 0.5), (-0.5, -0.5), (0.5, -0.5)];
    for ((x, y), color) in places.into_iter().zip(colors) {
        assert_shows(picture.at(x, y), color.to_vec3());
    }
}

#[test]
fn a_sprite_is_turned_flipped_anchored_and_tinted() {
    let quarters = quarters();
    for mut easel in Easel::on_each_api() {
        let mut show = |edit: fn(CanvasSprite) -> CanvasSprite, place| {
            easel.picture(|canvas| {
                let image = canvas.image(&quarters, Sampling::Pixelated);
                // A shape before it makes the sprite a later instance of a mixed batch.
                canvas.shape(&Default::default(), &Paint::default(), at(30.0, 30.0));
                canvas.sprite(&edit(CanvasSprite::new(image, Vec2::splat(20.0))), place);
            })
        };
        let here = at(0.0, 0.0);
        assert_quarters(&show(|it| it, here), [RED, GREEN, BLUE, WHITE]);
        assert_quarters(&show(|it| it.with_flip(true, false), here), [GREEN, RED, WHITE, BLUE]);
        assert_quarters(&show(|it| it.with_flip(false, true), here), [BLUE, WHITE, RED, GREEN]);
        let turned = posed([1.0; 2], FRAC_PI_2, [0.0; 2]);
        assert_quarters(&show(|it| it, turned), [GREEN, WHITE, RED, BLUE]);
        assert_quarters(&show(|it| it.with_region(region(1, 0, 1, 1)), here), [GREEN; 4]);
        let black = Color::BLACK;
        assert_quarters(&show(|it| it.with_anchor(Vec2::ZERO), here), [black, BLUE, black, black]);
        assert_quarters(&show(|it| it.with_tint(RED), here), [RED, black, black, RED]);
    }
}

#[test]
fn a_tile_is_transposed_and_then_flipped() {
    let (mut easel, quarters) = (Easel::on(Api::Gl), quarters());
    let mut show = |transpose, flip_x| {
        let (mut sheet, mut tile) = (TileSheet::new(), SheetTile::new(region(0, 0, 2, 2)));
        (tile.transpose, tile.flip_x) = (transpose, flip_x);
        sheet.set(IVec2::new(-33, 2), Some(tile));
        assert_eq!(sheet.get(IVec2::new(-33, 2)), Some(tile));
        easel.picture(|canvas| {
            let image = canvas.image(&quarters, Sampling::Pixelated);
            canvas.tiles(&sheet, image, WHITE, posed([20.0; 2], 0.0, [650.0, -50.0]));
        })
    };
    assert_quarters(&show(false, false), [RED, GREEN, BLUE, WHITE]);
    assert_quarters(&show(true, false), [RED, BLUE, GREEN, WHITE]);
    assert_quarters(&show(true, true), [BLUE, RED, WHITE, GREEN]);
}

#[test]
fn tiles_and_upright_sprites_show_no_seam_and_nothing_of_the_next_cell() {
    // The cell is on no boundary of any mipmap.
    let inside = |x, y| (5..18).contains(&x) && (3..16).contains(&y);
    let atlas = image(37, 29, |x, y| if inside(x, y) { RED } else { GREEN });
    let (cell, mut sheet) = (region(5, 3, 13, 13), TileSheet::new());
    let cells = |reach: i32| {
        (-reach..reach).flat_map(move |x| (-reach..reach).map(move |y| IVec2::new(x, y)))
    };
    cells(40).for_each(|it| sheet.set(it, Some(SheetTile::new(cell))));
    for mut easel in Easel::on_each_api() {
        easel.view.camera.background = BLUE;
        for zoom in [1.37, 3.1, 6.5, 13.0, 41.7] {
            for sampling in [Sampling::Smooth, Sampling::Pixelated] {
                easel.view.camera.zoom = zoom;
                easel.view.pose = Affine2::from_angle_translation(zoom, Vec2::new(0.137, 0.5));
                let tiles = easel.picture(|canvas| {
                    let image = canvas.image(&atlas, sampling);
                    canvas.tiles(&sheet, image, Color { a: 0.5, ..WHITE }, at(0.0, 0.0));
                });
                easel.view.pose.matrix2 = Default::default();
                let sprites = easel.picture(|canvas| {
                    let sprite = CanvasSprite::new(canvas.image(&atlas, sampling), Vec2::ONE);
                    let sprite = sprite.with_region(cell).with_tint(Color { a: 0.5, ..WHITE });
                    cells(25).for_each(|it| canvas.sprite(&sprite, at(it.x as f32, it.y as f32)));
                });
                // Half clear, so that an overlap would show as well as a gap.
                for picture in [tiles, sprites] {
                    let bytes = picture.0.pixels().as_bytes();
                    assert!(bytes.chunks(4).all(|it| it == &bytes[..4]), "{zoom}, {sampling:?}");
                    assert_shows(picture.middle(), [0.5, 0.0, 0.5]);
                }
            }
        }
    }
}

#[test]
fn filtering_leaves_no_fringe_and_a_shrunk_image_keeps_its_mean() {
    let holed = image(64, 64, |x, _| if x % 4 == 0 { WHITE } else { Color::TRANSPARENT });
    for mut easel in Easel::on_each_api() {
        let mut show = |background, size| {
            easel.view.camera.background = background;
            easel.picture(|canvas| {
                let image = canvas.image(&holed, Sampling::Smooth);
                canvas.sprite(&CanvasSprite::new(image, Vec2::splat(size)), at(0.3, 0.0));
            })
        };
        for size in [500.0, 23.0] {
            assert!(show(WHITE, size).all().all(|pixel| pixel.x > 0.98));
        }
        assert_shows(show(Color::BLACK, 7.0).middle(), [0.25; 3]);
    }
}

#[test]
fn a_turned_sprite_has_soft_edges() {
    let sprite = CanvasSprite::new(CanvasImage::default(), Vec2::new(30.0, 20.0));
    let picture =
        Easel::on(Api::Gl).picture(|it| it.sprite(&sprite, posed([1.0; 2], 0.4, [0.0; 2])));
    assert!((picture.area() - 600.0).abs() < 2.0);
    assert!(picture.all().filter(|pixel| (0.1..0.9).contains(&pixel.x)).count() > 60);
}
