//! States shapes, sprites and tiles to a canvas, and saves two pictures of it: one whole, and one
//! through a camera that is turned and zoomed in.
//!
//! `cargo run --example canvas -- [FOLDER]`

use std::error::Error;
use std::f32::consts::TAU;
use std::path::PathBuf;
use std::sync::Arc;

use windback_content::{ColorSpace, Image, Sampling};
use windback_math::{Affine2, Color, IVec2, PathStep, Shape2d, UVec2, Vec2};
use windback_render::{
    Blending, Camera2d, Canvas, CanvasSprite, CanvasView, Framing, LineCap, LineJoin, Paint,
    PixelRect, Place, Renderer, SheetTile, Stroke, Target, TileSheet,
};
use windback_rhi_wgpu::{Api, DeviceDesc};

fn at(x: f32, y: f32) -> Place {
    Place::at(Vec2::new(x, y))
}

fn shapes(canvas: &mut Canvas) {
    let spoke = |index: u8| Vec2::from_angle(f32::from(index) * TAU / 10.0).perp();
    let star = (0..10).map(|index| spoke(index) * if index % 2 == 0 { 1.1 } else { 0.45 });
    let lobe = |side: f32| [Vec2::new(1.9 * side, 0.4), Vec2::new(0.5 * side, 1.4)];
    let (tip, dip) = (Vec2::new(0.0, -0.9), Vec2::new(0.0, 0.45));
    let heart = vec![
        PathStep::Move { to: tip },
        PathStep::Cubic { first: lobe(1.0)[0], second: lobe(1.0)[1], to: dip },
        PathStep::Cubic { first: lobe(-1.0)[1], second: lobe(-1.0)[0], to: tip },
        PathStep::Close,
    ];
    let shapes = [
        Shape2d::Rectangle { size: Vec2::splat(1.7) },
        Shape2d::RoundedRectangle { size: Vec2::new(2.0, 1.5), radius: 0.4 },
        Shape2d::Circle { radius: 0.95 },
        Shape2d::Polygon { points: star.collect() },
        Shape2d::Path { steps: heart },
    ];
    for (index, shape) in (0u8..).zip(&shapes) {
        let (x, hue) = (f32::from(index) * 3.0 - 6.0, 0.55 + f32::from(index) * 0.11);
        let paint = Paint::fill(Color::hsv(hue, 0.65, 0.95));
        canvas.shape(shape, &paint.with_stroke(Stroke::units(Color::WHITE, 0.08)), at(x, 3.0));
        let turned = Affine2::from_scale_angle_translation([0.8, 0.5].into(), 0.4, [x, 1.0].into());
        canvas.shape(shape, &Paint::stroke(Stroke::pixels(Color::WHITE, 1.0)), Place::new(turned));
    }

    let corners = [[0.5, 1.0], [1.0, 0.0], [1.6, 0.8]].map(|to| PathStep::Line { to: to.into() });
    let zigzag = Shape2d::Path { steps: corners.into() };
    let nibs = [
        (LineJoin::Miter, LineCap::Butt),
        (LineJoin::Round, LineCap::Round),
        (LineJoin::Bevel, LineCap::Square),
    ];
    for (x, (join, cap)) in [-6.8, -4.3, -1.8].into_iter().zip(nibs) {
        let stroke = Stroke::units(Color::rgba(1.0, 0.6, 0.1, 0.7), 0.3);
        canvas.shape(&zigzag, &Paint::stroke(stroke.with_join(join).with_cap(cap)), at(x, -1.5));
    }
    for third in [0.0, 1.0 / 3.0, 2.0 / 3.0] {
        let light = Paint::fill(Color::hsv(third, 1.0, 0.9)).with_blending(Blending::Additive);
        let place = Place::at(Vec2::new(2.2, -1.0) + Vec2::from_angle(third * TAU) * 0.4);
        canvas.shape(&Shape2d::Circle { radius: 0.65 }, &light, place);
    }
}

/// Three cells of 8 pixels: turf, soil and a gem.
fn atlas() -> Image {
    Image::from_fn(24, 8, ColorSpace::Srgb, |x, y| {
        let speckle = ((x * 7 + y * 13) % 5 * 6) as u8;
        let reach = (2 * x).abs_diff(39) + (2 * y).abs_diff(7);
        match x / 8 {
            0 if y < 2 + x % 2 => [80, 170 + speckle, 70, 255],
            0 | 1 => [110 + speckle, 75 + speckle, 50, 255],
            _ if reach > 8 => [0; 4],
            _ if reach == 8 => [20, 90, 140, 255],
            _ => [if x < 20 && y < 4 { 220 } else { 70 }, 220, 250, 255],
        }
    })
}

fn pictures(canvas: &mut Canvas, atlas: &Arc<Image>) {
    let cell = |at: i32| PixelRect { min: IVec2::new(at * 8, 0), max: IVec2::new(at * 8 + 8, 8) };
    let mut ground = TileSheet::new();
    for x in -8..8 {
        let top = if (2..6).contains(&x) { -4 } else { -4 - i32::from(x < -4) };
        for y in -6..=top {
            ground.set(IVec2::new(x, y), Some(SheetTile::new(cell(i32::from(y < top)))));
        }
    }
    let image = canvas.image(atlas, Sampling::Pixelated);
    canvas.tiles(&ground, image, Color::WHITE, Place::default().with_layer(-1));

    // The lower a gem stands, the further in front it is.
    let gem = CanvasSprite::new(image, Vec2::ONE).with_region(cell(2));
    for [x, y] in [[5.0, -1.4], [5.5, -1.0], [6.0, -0.6], [6.5, -1.1]] {
        canvas.sprite(&gem, at(x, y).with_sort_y(y));
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = std::env::args_os().nth(1).map_or_else(std::env::temp_dir, PathBuf::from);
    let mut renderer = Renderer::new(DeviceDesc::new(Api::Auto).open_blocking()?)?;
    let mut canvas = Canvas::new();
    shapes(&mut canvas);
    pictures(&mut canvas, &Arc::new(atlas()));

    let camera = Camera2d::new(Framing::Fit { size: Vec2::new(16.0, 9.0) });
    let camera = camera.with_background(Color::srgb(0.09, 0.11, 0.17));
    let close = Affine2::from_angle_translation(0.2, Vec2::new(4.0, -0.5));
    for (name, zoom, pose) in [("canvas.png", 1.0, Affine2::IDENTITY), ("close.png", 2.0, close)] {
        let mut view = CanvasView::new(camera.clone().with_zoom(zoom), pose);
        let target = Target::Offscreen(UVec2::new(960, 540));
        let stats = renderer.render_canvas(&mut canvas, &mut view, target)?;
        let path = folder.join(name);
        std::fs::write(&path, renderer.read_canvas(&view)?.to_png())?;
        println!("{}: {} drawn, {} culled", path.display(), stats.instances, stats.culled);
    }
    Ok(())
}
