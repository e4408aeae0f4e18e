//! The pointer goes on wherever the eye does: through clear pixels, glows and empty viewports.

use windback::content::ColorSpace;
use windback::testing::Pictures;

use super::*;

/// Two frames of 2 by 2 pixels, a unit each. In the second only the top right one is opaque.
fn with_sheet(nodes: &str) -> Game {
    let image = Image::from_fn(4, 2, ColorSpace::Srgb, |x, y| {
        [255, 255, 255, if x < 2 || (x, y) == (3, 0) { 255 } else { 0 }]
    });
    let scene = format!(
        r#"resources: {{"image": File(path: "cells.png"), "cells": Atlas(image: "image",
            grid: (size: (2, 2)), pixels_per_unit: 1, sampling: Pixelated, clips: {{"still": (frames: [1])}})}},
        nodes: [{EYE_2D} {nodes}]"#
    );
    begin(app_of(&scene, MemorySource::new().with("cells.png", image.to_png())), &[])
}

#[test]
fn sprites_and_tiles_are_hit_at_just_the_pixels_that_the_picture_shows() {
    let mut nodes = String::new();
    let mut add = |x: i32, y: i32, roll: i32, what: String| {
        let place =
            format!(r#""Transform": (translation: ({x}, {y}, 0), rotation: (roll: {roll}))"#);
        nodes += &target(&format!("n{}", nodes.len()), &format!("{place}, {what}"));
    };
    for turns in 0..8 {
        let [x, y, more] = [1, 2, 4].map(|bit| turns & bit != 0);
        let flips = format!("flip_x: {x}, flip_y: {y}");
        let sprite = format!(r#""Sprite": (source: "cells", frame: 1, anchor: (0.5, 1), {flips})"#);
        add(turns * 2 - 7, 2, if more { 180 } else { 0 }, sprite);
        let frame = if x { "frame: 1" } else { r#"clip: "still""# };
        let legend = format!(r#"{{"x": ({frame}, {flips}, flip_diagonal: {more})}}"#);
        let tiles = format!(r#"atlas: "cells", tile_size: (2, 2), legend: {legend}, rows: ["x"]"#);
        add(turns * 2 - 8, -3, 0, format!(r#""TileMap": ({tiles})"#));
    }
    let mut game = with_sheet(&nodes);
    let (picture, mut lit) = (game.picture(16, 8).unwrap(), 0);
    game.input(&RawEvent::Resized { size: Vec2::new(800.0, 400.0) });
    for (x, y) in (0..16).flat_map(|x| (0..8).map(move |y| (x, y))) {
        let is_lit = picture.pixel(x, y).unwrap()[0] > 0.5;
        let found = under(&mut game, x as f32 - 7.5, 3.5 - y as f32);
        assert_eq!(!found.is_empty(), is_lit, "{x}, {y}");
        lit += usize::from(is_lit);
    }
    assert_eq!(lit, 16);
}

#[test]
fn what_hides_nothing_blocks_nothing_and_a_node_chooses_how_faint_it_may_be() {
    let corner = r#""Sprite": (source: "cells", frame: 1)"#;
    let lenient = |what: &str| thing("b", &format!(r#""Pickable": (min_alpha: 0), {what}"#));
    for (over, expected) in [
        (thing("b", corner), ["a", ""]),
        (target("b", corner), ["a", "b"]),
        (lenient(corner), ["b", "b"]),
        (thing("b", r##""Sprite": (size: (2, 2), tint: "#00000010")"##), ["a", "a"]),
        (thing("b", r##""Sprite": (size: (2, 2), tint: "#00000080")"##), ["", ""]),
        (thing("b", &DISC.replace("()", r##"(fill: "#ffffff00")"##)), ["a", "a"]),
        (thing("b", &DISC.replace("()", "(additive: true)")), ["a", "a"]),
        (thing("b", r#""Sprite": (size: (2, 2), additive: true)"#), ["a", "a"]),
        (target("b", r#""Sprite": (size: (2, 2), additive: true)"#), ["b", "b"]),
        (target("b", r#""Sprite": (source: "cells", frame: 9)"#), ["b", "b"]),
    ] {
        let mut game = with_sheet(&(target("a", DISC) + &over));
        assert_eq!([-0.5, 0.5].map(|x| under(&mut game, x, 0.5)), expected, "{over}");
    }
}

#[test]
fn a_stroke_in_pixels_is_hit_as_wide_as_it_is_drawn() {
    let wire = r##""Transform": (scale: (1, 8, 1)),
        "Shape2d": Path(steps: [Move(to: (-2, 0)), Line(to: (2, 0))]),
        "Renderer2d": (fill: None, stroke: "#fff", stroke_width: 10, stroke_in_pixels: true)"##;
    let mut game = seen_by(EYE_2D, &[target("wire", wire)]);
    // Five pixels to a side are a tenth of a unit, and then a fifth.
    assert_eq!([0.09, 0.11].map(|y| under(&mut game, 1.0, y)), ["wire", ""]);
    game.input(&RawEvent::Rescaled { factor: 2.0 });
    assert_eq!([0.19, 0.21].map(|y| under(&mut game, 1.0, y)), ["wire", ""]);
}

#[test]
fn the_pointer_and_its_drag_go_on_where_a_see_through_viewport_is_empty() {
    let at = |x: i32| format!(r#""Transform": (translation: ({x}, 0, 0)), {DISC}"#);
    let floor = pickable("floor", [0.0; 3], "").replace("(1, 1, 1)", "(14, 4, 1)");
    for (is_clear, expected) in [(true, ["badge", "", "floor"]), (false, ["badge", "", ""])] {
        let viewport = format!(r#"{{"Viewport": (see_through: {is_clear}), "#);
        let hud = EYE_2D.replace("eye", "hud").replace('{', &viewport);
        let mut game = game(&[hud, floor.clone(), target("badge", &at(-4)), thing("dial", &at(4))]);
        assert_eq!([-4.0, 4.0, 0.0].map(|x| under(&mut game, x, 0.0)), expected);
        if is_clear {
            send(&mut game, &[DOWN, to(-4.0, 0.5)]);
            assert_near(last(&game, "floor").point, [-4.0, 0.5, 0.5], 1e-4);
        }
    }
}
