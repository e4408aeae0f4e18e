//! Fonts, lines, glyphs and editing.

mod editing;
mod fonts;
mod glyphs;
mod lines;
mod markup;

use windback_content::{DrawList, Sampling};
use windback_math::Vec2;
use windback_ui::text::{Font, Pen, TextLayout, TextStyle, Typesetter};

/// Every letter of DejaVu Sans Mono is 1233 of its 2048 units wide, so at this size it is 10.
const MONO_SIZE: f32 = 10.0 * 2048.0 / 1233.0;

fn with_font(font: Font) -> Typesetter {
    Typesetter::new(move |_| Some(font.clone()))
}

fn named(size: f32) -> TextStyle {
    TextStyle::new(size).with_font(Some("font".into()))
}

/// Letters that are 10 wide, on lines that are 20 high. It has Arabic, but not Hebrew.
fn mono() -> (Typesetter, TextStyle) {
    let font = Font::from_bytes("mono.ttf", dejavu::sans_mono::regular()).unwrap();
    (with_font(font), named(MONO_SIZE).with_line_height(20.0 / MONO_SIZE))
}

fn drawn(typesetter: &mut Typesetter, layout: &TextLayout, scale: f32) -> DrawList {
    let mut list = DrawList::default();
    typesetter.draw(&mut list, layout, &Pen::new(Vec2::ZERO, scale));
    list
}

#[track_caller]
fn assert_near(found: f32, wanted: f32) {
    assert!((found - wanted).abs() < 0.02, "{found} is not {wanted}");
}

/// The alpha of a list's rectangles at a point, read as a renderer would, and for a distance field
/// with no smoothing.
fn ink(list: &DrawList, point: Vec2) -> f32 {
    let mut most = 0.0_f32;
    for batch in list.batches() {
        let image = batch.brush.image.as_ref().unwrap();
        for quad in
            list.indices()[batch.indices.start as usize..batch.indices.end as usize].chunks(6)
        {
            let [a, b] = [quad[0], quad[2]].map(|it| list.vertices()[it as usize]);
            let share = (point - Vec2::from(a.position))
                / (Vec2::from(b.position) - Vec2::from(a.position));
            if share.min_element() < 0.0 || share.max_element() > 1.0 {
                continue;
            }
            let uv = Vec2::from(a.uv) + share * (Vec2::from(b.uv) - Vec2::from(a.uv));
            let at = uv * image.width() as f32 - 0.5;
            let (whole, part) = (at.floor(), at - at.floor());
            let texel = |x, y| image.pixel(whole.x as u32 + x, whole.y as u32 + y).unwrap();
            let [r, g, b, alpha] = [0, 1, 2, 3].map(|c| {
                let row = |y| texel(0, y)[c] * (1.0 - part.x) + texel(1, y)[c] * part.x;
                row(0) * (1.0 - part.y) + row(1) * part.y
            });
            let is_inside = r.min(g).max(r.max(g).min(b)) > 0.5;
            let is_field = batch.brush.sampling == Sampling::Distance;
            most = most.max(if is_field { f32::from(u8::from(is_inside)) } else { alpha });
        }
    }
    most
}

/// The sum of [`ink`] over the middles of a list's pixels.
fn total_ink(list: &DrawList) -> f32 {
    let (min, max) = list.bounds().unwrap();
    let rows = (min.y as i32..max.y as i32)
        .flat_map(|y| (min.x as i32..max.x as i32).map(move |x| (x, y)));
    rows.map(|(x, y)| ink(list, Vec2::new(x as f32, y as f32) + 0.5)).sum()
}
