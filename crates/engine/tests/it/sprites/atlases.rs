use windback::content::ColorSpace;
use windback::prelude::*;
use windback::sprites::check_sprites;

use super::{ATLAS, at, disk, letters, start};
use crate::fixture::{app, part, steps};

const GREEN: &str = r#""Sprite": (source: "cells", frame: 1, size: (2, 2), anchor: (0, 0))"#;
const PLACEHOLDER: &str = "........ ........ m....... .m......";

#[test]
fn a_broken_atlas_says_where_and_why() {
    for (old, new, expected) in [
        ("cells.png", "gone.png", r#"3:12: the image "art/gone.png" is missing"#),
        ("cells.png", "cut.png", "3:12: resource \"art/cut.png\" (Image): art/cut.png: "),
        (
            "at: (1, 0)",
            "at: (7, 0)",
            "7:25: a frame of 2x1 pixels at (7, 0) reaches outside the image, which is 8x2",
        ),
        ("size: (2, 2)", "size: (0, 2)", "4:11: a frame of 0x2 pixels is empty"),
        ("[0, 1, 2]", "[0, 1, 4]", "9:34: there is no frame 4: the grid is 4x1, so the last is 3"),
        (
            "[2, \"middle\"]",
            "[2, \"midle\"]",
            r#"10:31: "midle" is not a region of the atlas; did you mean "middle"?"#,
        ),
        ("rate: 10", "rate: 0", "9:44: it must be a number above zero"),
        ("grid:", "gird:", r#"4:5: "gird" is not a field of Atlas; did you mean "grid"?"#),
        ("(2, 2)),", "(2, 2),", ""),
        ("format: 1", "format: 2", "2:13: format 2 needs a newer Windback; this one reads 1"),
        ("format: 1,", "", "1:1: an atlas's file needs `format: 1`"),
    ] {
        let disk = disk(&at("it", [0, 0], "", GREEN));
        disk.write("art/cells.atlas.ron", ATLAS.replace(old, new))
            .write("art/cut.png", *b"\x89PNG\r\n");
        let faults = check_sprites(disk.app().build().unwrap().simulation());
        assert!(
            faults.len() == 1 && faults[0].starts_with(&format!("art/cells.atlas.ron:{expected}")),
            "{new}: {faults:?}"
        );
    }
}

#[test]
fn a_frame_or_a_clip_that_the_atlas_lacks_is_named_and_drawn_as_a_placeholder() {
    let mut game =
        start(&at("it", [0, 0], "", &format!(r#"{GREEN}, "Flipbook": (clip: "cylce")"#)));
    let expected = r#"/it: Flipbook: "cylce" is not a clip of the atlas; did you mean "cycle"?"#;
    assert_eq!(check_sprites(game.simulation()), [expected]);
    steps(&mut game, 2);
    assert!(game.faults().len() == 1 && game.faults()[0].contains(expected), "{:?}", game.faults());
    assert_eq!(letters(&mut game), PLACEHOLDER);

    part::<Flipbook>(&mut game, "it").play("");
    part::<Sprite>(&mut game, "it").frame = "mdidle".into();
    assert!(check_sprites(game.simulation())[0].ends_with(r#"did you mean "middle"?"#));
    assert_eq!(letters(&mut game), PLACEHOLDER);

    let node = crate::fixture::node(&game, "it");
    let map = TileMap::from_rows(["#?"], Vec2::splat(2.0))
        .with_atlas("cells")
        .with_tile('#', Tile::new(9));
    part::<Sprite>(&mut game, "it").visible = false;
    game.simulation_mut().insert(node, map).unwrap();
    assert!(
        check_sprites(game.simulation())[1]
            .starts_with(r##"/it: TileMap's legend, "#": there is no frame 9"##)
    );
    assert_eq!(letters(&mut game), "........ ........ m.m..... .m.m....");
}

#[test]
fn a_saved_atlas_is_taken_if_it_is_sound() {
    let disk = disk(&at("it", [0, 0], "", GREEN));
    disk.write("art/cells.atlas.ron", "(format: 1,");
    let mut game = disk
        .app()
        .plugin(RenderPlugin::default().every_frame())
        .build_with(["--headless", "--size", "8x4"])
        .unwrap();
    assert_eq!(letters(&mut game), PLACEHOLDER);
    let white = Image::from_fn(8, 2, ColorSpace::Srgb, |_, _| [255; 4]);
    for (path, content, expected) in [
        ("art/cells.atlas.ron", ATLAS.into(), "gg......"),
        ("art/cells.atlas.ron", ATLAS.replace("(2, 2)", "(9, 2)").into_bytes(), "gg......"),
        (
            "art/cells.atlas.ron",
            ATLAS.replace("(2, 2)", "(2, 2), margin: (2, 0)").into_bytes(),
            "bb......",
        ),
        ("art/cells.png", white.to_png(), "ww......"),
    ] {
        disk.write(path, content);
        game.reload([path]);
        steps(&mut game, 2);
        assert_eq!(&letters(&mut game)[27..], expected);
    }
}

#[test]
fn a_saved_image_reaches_every_scene_that_shares_its_atlas() {
    let disk = disk("");
    let fields = format!(
        r#"resources: {{"again": File(path: "art/cells.atlas.ron")}}, nodes: [{}]"#,
        at("it", [0, 0], "", &GREEN.replace("cells", "again"))
    );
    disk.scene("b.scene.ron", &fields);
    let mut game = disk.app().build().unwrap();
    let resources = game.simulation().singleton::<Resources>().unwrap();
    let _first = resources.get(&Ref::<SpriteSheet>::new("cells")).unwrap();
    game.simulation_mut().singleton_mut::<Flow>().unwrap().load("b.scene.ron");
    steps(&mut game, 3);
    assert_eq!(&letters(&mut game)[27..], "gg......");
    disk.write("art/cells.png", Image::from_fn(8, 2, ColorSpace::Srgb, |_, _| [255; 4]).to_png());
    game.reload(["art/cells.png"]);
    steps(&mut game, 2);
    assert_eq!(&letters(&mut game)[27..], "ww......");
}

#[test]
fn a_scene_describes_an_atlas_as_a_file_does() {
    let disk = disk("");
    disk.scene(
        "a.scene.ron",
        r#"resources: {
        "image": File(path: "art/cells.png"),
        "cells": Atlas(image: "image", regions: {"a": (size: (2, 2)), "b": (size: (2, 3))}),
    }, nodes: [(id: "it", components: {"Sprite": (source: "cells", frame: "a")})]"#,
    );
    let expected = r#"atlas "cells": regions.b: a frame of 2x3 pixels at (0, 0) reaches outside the image, which is 8x2"#;
    assert_eq!(check_sprites(disk.app().build().unwrap().simulation()), [expected]);
}

#[test]
fn a_scene_with_a_senseless_tile_map_is_refused() {
    for (fields, expected) in [
        (
            r##"legend: {"#": ()}, rows: ["#.", ".?"]"##,
            "'?', at row 2 from the top and column 2, is not in the TileMap's legend",
        ),
        (r#"legend: {"wall": ()}"#, r#"one character, and "wall" is not"#),
        ("tile_size: (0, 1)", "tile_size must be above zero"),
    ] {
        let built =
            app(&format!(r#"nodes: [(id: "map", components: {{"TileMap": ({fields})}})]"#)).build();
        let error = built.unwrap_err().to_string();
        assert!(error.starts_with("a.scene.ron:1:") && error.contains(expected), "{error}");
    }
}
