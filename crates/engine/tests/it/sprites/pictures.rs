use windback::prelude::*;

use super::{at, disk, letters, start};
use crate::fixture::{part, steps};

#[test]
fn a_sprite_shows_its_frame_flipped_tinted_and_sized_about_its_anchor() {
    let sprite =
        |id, place, fields| at(id, place, "", &format!(r#""Sprite": (source: "cells", {fields})"#));
    let mut game = start(
        &[
            sprite("plain", [1, 3], "frame: 3"),
            sprite("flipped", [4, 2], "frame: 3, flip_x: true, anchor: (0, 0)"),
            sprite("tinted", [5, 3], r##"frame: 3, flip_y: true, tint: "#ff0""##),
            sprite("named", [6, 3], r#"frame: "middle", anchor: (0, 0)"#),
            sprite("stretched", [0, 1], "frame: 2, anchor: (0, 0), size: (3, 1)"),
            sprite("shrunk", [7, 1], "frame: 1, anchor: (0, 0), pixels_per_unit: 2"),
            sprite("hidden", [5, 1], "visible: false"),
            at("asleep", [5, 1], "active: false,", r#""Sprite": (source: "cells")"#),
        ]
        .concat(),
    );
    assert_eq!(letters(&mut game), "rggr.yrg bwwbrg.. bbb....g ........");

    *part(&mut game, "hidden") =
        Sprite::new("image").with_pixels_per_unit(1.0).with_anchor(Vec2::new(0.625, 1.0));
    assert_eq!(letters(&mut game), "rggr.yrg bwwbrg.. bbb....g rrggbbrg");
}

#[test]
fn a_tile_map_shows_its_legend_and_plays_its_clips() {
    let map = r##""TileMap": (atlas: "cells", tile_size: (2, 2), rows: ["ab~.", "cd.x"], legend: {
        "a": (frame: 3), "b": (frame: 3, flip_x: true), "c": (frame: 3, flip_y: true),
        "d": (frame: 3, flip_diagonal: true, flip_x: true), "~": (clip: "cycle"), "x": (frame: 3, tint: "#f00"),
    })"##;
    let mut game = start(&at("map", [0, 0], "", map));
    assert_eq!(letters(&mut game), "rggrrr.. bwwbrr.. bwbr..r. rgwg...r");
    steps(&mut game, 7);
    assert_eq!(letters(&mut game), "rggrgg.. bwwbgg.. bwbr..r. rgwg...r");

    *part(&mut game, "map") =
        TileMap::from_rows([".##"], Vec2::ONE).with_tile('#', Tile::default());
    assert_eq!(letters(&mut game), "........ ........ ........ .ww.....");
}

/// A square of two units in a colour, with an order.
fn block(id: &str, place: [i32; 2], more: &str, color: &str, order: &str) -> String {
    let parts = format!(r#""Sprite": (size: (2, 2), tint: "{color}"), "Order2d": ({order})"#);
    at(id, place, more, &parts)
}

#[test]
fn things_lie_in_the_order_of_layer_then_z_then_the_tree() {
    let mut game = start(
        &[
            block("high", [1, 1], "", "#f00", "layer: 1, z: -9"),
            block("raised", [2, 1], "", "#0f0", "z: 1"),
            block("child", [1, 0], r#"parent: "raised","#, "#00f", ""),
            block("sunk", [2, 0], r#"parent: "raised","#, "#fff", "z: -1"),
            block("later", [5, 1], "", "#ff0", ""),
            block("apart", [4, 0], r#"parent: "raised","#, "#0ff", "layer: -1"),
        ]
        .concat(),
    );
    assert_eq!(&letters(&mut game)[27..], "rrbbyyc.");

    let later = crate::fixture::node(&game, "later");
    game.simulation_mut().set_sibling_index(later, 0).unwrap();
    assert_eq!(&letters(&mut game)[27..], "rrbbwyc.");
}

#[test]
fn a_figure_of_several_nodes_sorts_by_y_as_one() {
    let mut game = start(
        &[
            block("near", [3, 1], "", "#f00", "y_sort: true"),
            block("far", [2, 2], "", "#0f0", "y_sort: true"),
            block("hat", [2, 0], r#"parent: "far","#, "#00f", "z: 5"),
            block("shadow", [-1, 0], r#"parent: "far", presentation: true,"#, "#fff", "z: -1"),
            at(
                "ground",
                [4, 2],
                "",
                r##""Shape2d": Rectangle(size: (12, 8)), "Renderer2d": (fill: "#ff0")"##,
            ),
        ]
        .concat(),
    );
    steps(&mut game, 1);
    assert_eq!(&letters(&mut game)[18..26], "wgrrbyyy");
    part::<Order2d>(&mut game, "far").y_offset = -1.5;
    assert_eq!(&letters(&mut game)[18..26], "wggbbyyy");
}

#[test]
fn a_sketch_lasts_one_frame_and_is_sorted_among_the_nodes() {
    fn draw(mut sketch: SingleMut<Sketch>, time: Single<Time>) {
        if time.steps == 2 {
            let bar = Shape2d::Rectangle { size: Vec2::new(20.0, 2.0) };
            sketch.shape(bar, Paint::fill(Color::WHITE), Place::at(Vec2::Y).with_layer(-1));
            sketch.sprite(Sprite::new("cells").with_frame(2), Place::at(Vec2::new(2.0, 1.0)));
        }
    }
    let disk = disk(&block("node", [1, 1], "", "#f00", ""));
    let mut game = disk.app().system(stage::UPDATE, draw).build().unwrap();
    while game.presentation().singleton::<Time>().is_none_or(|time| time.steps < 2) {
        steps(&mut game, 1);
    }
    assert_eq!(&letters(&mut game)[27..], "rbbwwwww");
    steps(&mut game, 1);
    assert_eq!(&letters(&mut game)[27..], "rr......");
}
