//! What is hit under a 2D camera, and text under both kinds.

use super::*;

#[test]
fn shapes_sprites_and_tiles_are_hit_where_they_are_drawn() {
    let turned =
        r#""Transform": (translation: (-5, 0, 0), rotation: (roll: 90), scale: (2, 1, 1))"#;
    let tiles = r##""TileMap": (tile_size: (1, 1), legend: {"#": ()}, rows: ["#.", ".#"])"##;
    let mut game = seen_by(
        EYE_2D,
        &[
            target("oval", &format!("{turned}, {DISC}")),
            target("sprite", r#""Sprite": (size: (2, 1), anchor: (1, 0))"#),
            target("tiles", &format!(r#""Transform": (translation: (3, 0, 0)), {tiles}"#)),
        ],
    );
    for (x, y, expected) in [
        (-5.0, 1.9, "oval"),
        (-4.1, 0.0, "oval"),
        (-4.2, 1.6, ""),
        (-1.9, 0.9, "sprite"),
        (-1.0, -0.1, ""),
        (3.5, 1.5, "tiles"),
        (4.5, 0.5, "tiles"),
        (3.5, 0.5, ""),
    ] {
        assert_eq!(under(&mut game, x, y), expected, "{x}, {y}");
    }
}

#[test]
fn the_node_that_is_drawn_on_top_takes_the_pointer() {
    let ordered = |order: &str| format!(r#"{DISC}, "Order2d": ({order})"#);
    let standing =
        |y: f32| format!(r#""Transform": (translation: (0, {y}, 0)), {}"#, ordered("y_sort: true"));
    let outline = r#""Shape2d": Circle(radius: 1), "Renderer2d": (fill: None, stroke: "red")"#;
    let outline = outline.replace("red", "#f00");
    for (first, second, expected) in [
        (target("a", DISC), target("b", DISC), "b"),
        (target("a", &ordered("z: 1")), target("b", DISC), "a"),
        (target("a", &ordered("layer: 1")), target("b", &ordered("z: 9")), "a"),
        (target("a", &standing(-0.2)), target("b", &standing(0.2)), "a"),
        (with("presentation: true", target("a", DISC)), target("b", DISC), "a"),
        (target("a", DISC), thing("b", DISC), ""),
        (target("a", DISC), thing("b", &outline), "a"),
        (target("a", DISC), target("b", &outline), "b"),
        (target("a", DISC), thing("b", r#""Shape2d": Circle(radius: 1)"#), "a"),
        (target("a", DISC), target("b", r#""Shape2d": Circle(radius: 1)"#), "b"),
        (target("a", DISC), target("b", &DISC.replace("()", "(visible: false)")), "a"),
        (target("a", DISC), target("b", &ordered("layer: 7")), "a"),
    ] {
        let eye = EYE_2D.replace("framing", "layers: [0, 1], framing");
        let mut game = seen_by(&eye, &[first.clone(), second.clone()]);
        assert_eq!(under(&mut game, 0.0, 0.0), expected, "{first} {second}");
    }
}

#[test]
fn a_drag_follows_in_the_plane_of_a_camera_that_is_moved_and_zoomed() {
    let eye = r#"(id: "eye", components: {"Transform": (translation: (10, 0, 0)),
        "Camera2d": (framing: Height(units: 8), zoom: 2)}),"#;
    let disc =
        format!(r#""Transform": (translation: (11, 0, 3)), {DISC}, "Pickable": (drag: Plane())"#);
    let mut game = seen_by(eye, &[thing("disc", &disc)]);
    send(&mut game, &[to(2.0, 1.0), DOWN, to(-20.0, -3.0)]);
    let pick = last(&game, "disc");
    assert_near(pick.start, [11.0, 0.5, 3.0], 1e-4);
    assert_near(pick.point, [0.0, -1.5, 3.0], 1e-4);
}

#[test]
fn text_is_hit_by_its_box_under_either_camera() {
    let text = |fields: &str| format!(r#""Text": (text: "HHHH", style: (size: 1), {fields})"#);
    for eye in [EYE, EYE_2D] {
        let mut game = seen_by(eye, &[target("word", &text(""))]);
        let found = [(1.2, 0.1), (2.2, 0.0), (0.0, 1.0)].map(|(x, y)| under(&mut game, x, y));
        assert_eq!(found, ["word", "", ""]);
    }
    let (edge_on, wall) =
        (r#""Transform": (rotation: (yaw: 90))"#, cube("wall", [1.0, 0.0, 3.0], ""));
    for (fields, expected) in [
        ("", ["", ""]),
        ("faces_camera: true", ["word", ""]),
        ("faces_camera: true, on_top: true", ["word", "word"]),
    ] {
        let word = target("word", &format!("{edge_on}, {}", text(fields)));
        let mut game = game(&[word, wall.clone()]);
        assert_eq!([-1.0, 1.0].map(|x| under(&mut game, x, 0.0)), expected, "{fields}");
    }
}

#[test]
fn where_both_kinds_of_camera_show_a_world_text_is_picked_under_the_one_that_draws_it() {
    let map =
        EYE_2D.replace("eye", "map").replace("{", r#"{"Viewport": (area: (to: (0.25, 1))), "#);
    for (order, expected) in [("", ["", "word"]), (r#""Order2d": ()"#, ["word", ""])] {
        let word = target("word", &format!(r#""Text": (text: "HHHH", style: (size: 1)), {order}"#));
        let mut game = game(&[map.clone(), word]);
        assert_eq!([-6.0, 0.0].map(|x| under(&mut game, x, 0.0)), expected, "{order}");
    }
}

#[test]
fn the_interface_blocks_the_pointer_but_not_a_drag_that_is_under_way() {
    let panel = r#"(id: "panel", components: {"Layout": (anchor: TopLeft, width: 400, height: 400), "Panel": ()}),"#;
    let mut game = seen_by(EYE_2D, &[target("disc", DISC), panel.into()]);
    send(&mut game, &[to(-0.5, 0.0), DOWN, UP, touch(1, TouchPhase::Started, -0.5, 0.0)]);
    send(&mut game, &[touch(1, TouchPhase::Ended, 0.5, 0.0)]);
    assert_eq!(heard(&game, "disc"), "");
    send(&mut game, &[to(0.5, 0.0), DOWN, to(-0.5, 0.0), UP]);
    assert_eq!(heard(&game, "disc"), "enter press leave start move end release");
}

#[test]
fn a_view_that_draws_no_text_picks_none() {
    let eye = EYE.replace('{', r#"{"Viewport": (sets: ["map"]), "#);
    let word = target("word", r#""Text": (text: "HHHH", style: (size: 1))"#);
    assert_eq!(under(&mut seen_by(&eye, &[word]), 0.0, 0.0), "");
}
