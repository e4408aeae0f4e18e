//! What is drawn, and the pages that it is drawn from.

use std::sync::Arc;

use windback_content::{DrawList, Sampling};
use windback_math::{Color, Vec2};
use windback_ui::text::{Pen, TextOutline, TextStyle, Typesetter};

use super::{drawn, ink, total_ink};

/// The corners of DejaVu Sans' "L" in its 2048 units, with Y up, and the way into the ink.
const CORNERS_OF_L: [([f32; 2], [f32; 2]); 5] = [
    ([201.0, 1493.0], [1.0, -1.0]),
    ([403.0, 1493.0], [-1.0, -1.0]),
    ([1130.0, 170.0], [-1.0, -1.0]),
    ([1130.0, 0.0], [-1.0, 1.0]),
    ([201.0, 0.0], [1.0, 1.0]),
];

/// An "L" in the font's own units, with its origin at zero.
fn scalable_l(style: TextStyle) -> DrawList {
    let (mut typesetter, mut list) = (Typesetter::default(), DrawList::default());
    let layout = typesetter.layout("L", &style.with_size(2048.0), None);
    typesetter.draw_scalable(&mut list, &layout, Vec2::Y * layout.baseline());
    list
}

#[test]
fn on_the_screen_each_texel_is_one_pixel_at_any_scale() {
    let mut typesetter = Typesetter::default();
    let layout = typesetter.layout("Sharp שלום\nمرحبا", &TextStyle::new(13.0), None);
    for scale in [1.0, 1.25, 1.5, 2.0] {
        let mut list = DrawList::default();
        typesetter.draw(&mut list, &layout, &Pen::new(Vec2::new(3.3, 7.6), scale));
        assert_eq!((list.vertices().len(), list.batches().len()), (14 * 4, 1));
        let side = list.batches()[0].brush.image.as_ref().unwrap().width() as f32;
        for quad in list.vertices().chunks(4) {
            let [a, b] = [quad[0].position, quad[2].position].map(Vec2::from);
            assert_eq!((a, b), (a.round(), b.round()));
            assert_eq!(b - a, (Vec2::from(quad[2].uv) - Vec2::from(quad[0].uv)) * side);
        }
    }
}

#[test]
fn a_glyph_has_the_area_of_its_outline_and_dark_ones_are_given_more() {
    let mut typesetter = Typesetter::default();
    let mut area = |size: f32, color| {
        let layout = typesetter.layout("L", &TextStyle::new(size).with_color(color), None);
        total_ink(&drawn(&mut typesetter, &layout, 1.0)) / (size * size)
    };
    let exact = (202.0 * 1493.0 + 727.0 * 170.0) / (2048.0 * 2048.0);
    for size in [60.0, 200.0] {
        let found = area(size, Color::rgb(0.2, 0.2, 0.2));
        assert!((found / exact - 1.0).abs() < 0.06, "{found} at {size}, not {exact}");
    }
    assert!(area(12.0, Color::BLACK) > 1.2 * area(12.0, Color::WHITE));
}

#[test]
fn a_scalable_glyph_has_sharp_corners() {
    let list = scalable_l(TextStyle::default());
    assert_eq!(list.batches()[0].brush.sampling, Sampling::Distance);
    // A texel is 32 units, and a field of one channel cuts about 10 off each corner.
    let near = 2.0;
    for (corner, inward) in CORNERS_OF_L.map(|it| (Vec2::from(it.0), Vec2::from(it.1))) {
        assert_eq!(ink(&list, corner + inward * near), 1.0, "{corner}");
        for outward in [-inward, inward.perp(), -inward.perp()] {
            assert_eq!(ink(&list, corner + outward * near), 0.0, "{corner}");
        }
    }
    assert_eq!(ink(&list, Vec2::new(403.0, 170.0) + near), 0.0);
    assert_eq!(ink(&list, Vec2::new(403.0, 170.0) - near), 1.0);
}

#[test]
fn an_outline_reaches_as_far_as_it_is_wide_and_lies_under_the_letters() {
    let list = scalable_l(TextStyle::default().with_outline(TextOutline::new(Color::BLACK, 0.125)));
    assert_eq!(ink(&list, Vec2::new(201.0 - 250.0, 700.0)), 1.0);
    assert_eq!(ink(&list, Vec2::new(201.0 - 262.0, 700.0)), 0.0);
    assert_eq!([0, 4].map(|it| list.vertices()[it].color), [[0, 0, 0, 255], [255; 4]]);
}

#[test]
fn a_page_is_a_new_image_only_when_it_has_changed() {
    let mut typesetter = Typesetter::default();
    let mut list = DrawList::default();
    let mut add = |text| {
        let layout = typesetter.layout(text, &TextStyle::new(16.0), None);
        typesetter.draw(&mut list, &layout, &Pen::new(Vec2::ZERO, 1.0));
        list.batches().len()
    };
    assert_eq!([add("a"), add("a"), add("b"), add("a"), add("c")], [1, 1, 2, 2, 3]);
    let before = list.clone();
    assert!(typesetter.settle(&mut list) && !typesetter.settle(&mut list));
    assert_eq!((list.batches().len(), list.vertices()), (1, before.vertices()));
    assert_eq!(total_ink(&list), total_ink(&before));
}

#[test]
fn a_size_that_animates_holds_few_pages_and_spoils_no_earlier_list() {
    let mut typesetter = Typesetter::default();
    let layout = typesetter.layout("MW@%&QB#", &TextStyle::new(1.0), None);
    let first = drawn(&mut typesetter, &layout, 20.0);
    let first_ink = total_ink(&first);
    let mut pages = Vec::new();
    for size in 60..129 {
        for color in [Color::BLACK, Color::WHITE] {
            let mut list = DrawList::default();
            typesetter.draw(
                &mut list,
                &layout,
                &Pen::new(Vec2::ZERO, size as f32).with_color(color),
            );
            pages.extend(
                list.batches().iter().map(|it| Arc::downgrade(it.brush.image.as_ref().unwrap())),
            );
        }
    }
    pages.retain(|it| it.strong_count() > 0);
    pages.sort_by_key(|it| it.as_ptr());
    pages.dedup_by_key(|it| it.as_ptr());
    assert!((10..=18).contains(&pages.len()), "{} pages", pages.len());
    assert_eq!(total_ink(&first), first_ink);
    assert_eq!(total_ink(&drawn(&mut typesetter, &layout, 20.0)), first_ink);
}

#[test]
fn what_is_far_outside_the_clip_is_left_out() {
    let mut typesetter = Typesetter::default();
    let layout = typesetter.layout(&"x\n".repeat(500), &TextStyle::new(16.0), None);
    let clip = Some((Vec2::new(0.0, 2000.0), Vec2::new(100.0, 2100.0)));
    let mut list = DrawList::default();
    typesetter.draw(&mut list, &layout, &Pen::new(Vec2::ZERO, 1.0).with_clip(clip));
    assert!((5..12).contains(&(list.vertices().len() / 4)));
    assert_eq!(list.batches()[0].brush.clip, clip);
}
