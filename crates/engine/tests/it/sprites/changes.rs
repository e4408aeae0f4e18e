//! The canvas is kept from frame to frame, and must be what a new one would be.

use std::time::Duration;

use windback::math::{IVec2, UVec2};
use windback::prelude::*;
use windback::rhi::{Call, Device};
use windback::testing::Pictures;

use super::{at, disk, letters};
use crate::fixture::{part, steps};

/// It is drawn only when it is told to be, so a picture shows what the last frame left there.
const PANE: &str = r#"(id: "pane", presentation: true, components: {"Viewport": (camera: "eye", update: OnDemand)}),"#;

fn live(app: &mut App, size: &str) -> Game {
    app.plugin(RenderPlugin::default().every_frame())
        .build_with(["--headless", "--size", size])
        .unwrap()
}

fn redraw(game: &mut Game) {
    let pane = game.presentation().find_id("pane").unwrap();
    game.presentation_mut().get_mut::<Viewport>(pane).unwrap().redraw();
}

fn meddle(world: &mut World) {
    world.with_singleton(|world, rng: &mut Rng| {
        let nodes: Vec<_> = world.read_filtered::<Entity, With<Node>>().iter().collect();
        let [it, other] = [(); 2].map(|()| rng.pick(&nodes).copied().unwrap_or_default());
        let place = Transform::from_xyz(rng.below(5) as f32, rng.below(3) as f32, 0.0);
        let sprite = Sprite::new("cells").with_frame(rng.below(4) as u32);
        let order = [Order2d::y_sorted(), Order2d::z(1), Order2d::z(-1), Order2d::layer(-1)];
        match if nodes.len() < 6 { 0 } else { rng.below(14) } {
            0 => _ = world.spawn_node("it", (place, sprite)),
            1 => _ = world.spawn((place, sprite)),
            2 => _ = world.destroy(it),
            3 => _ = world.set_parent(it, Some(other)),
            4 => _ = world.set_sibling_index(it, 0),
            5 => _ = world.set_active(it, world.has::<Inactive>(it)),
            6 => _ = world.insert(it, order[rng.below(4)]),
            7 => _ = world.remove::<Order2d>(it),
            8 => _ = world.insert(it, place),
            9 if world.has::<Sprite>(it) => _ = world.remove::<Sprite>(it),
            9 | 10 => _ = world.insert(it, sprite),
            11 => _ = world.insert_bundle(it, (Shape2d::default(), Renderer2d::default())),
            _ => {
                let blank = TileMap::new(UVec2::new(4, 2), Vec2::ONE).with_atlas("cells");
                let it = world.find_with::<TileMap>(None).next().map_or(it, |found| found.0);
                let mut map = world.get::<TileMap>(it).cloned().unwrap_or(blank);
                let tile = [Tile::new(0), Tile::new(3), Tile::animated("cycle")];
                map.paint(
                    IVec2::new(rng.below(4) as i32, rng.below(2) as i32),
                    &tile[rng.below(3)],
                );
                _ = world.insert(it, map);
            }
        }
    });
}

#[test]
fn after_any_edits_and_rewinds_the_kept_canvas_is_what_a_new_one_would_be() {
    let mut game = live(disk(PANE).app().system(stage::FIXED_UPDATE, meddle), "16x8");
    let mut distinct = Vec::new();
    for round in 0..60 {
        steps(&mut game, 3);
        if round % 3 == 2 {
            game.rewind(3).unwrap();
        }
        redraw(&mut game);
        steps(&mut game, 1);
        let kept = game.picture(16, 8).unwrap();
        redraw(&mut game);
        assert!(kept == game.picture(16, 8).unwrap(), "round {round}");
        distinct.push(kept);
    }
    distinct.dedup();
    assert!(distinct.len() > 30, "{}", distinct.len());
}

#[test]
fn empty_cells_are_drawn_once_the_legend_explains_them() {
    let map = r#""TileMap": (atlas: "cells", rows: ["a. "], legend: {"a": (frame: 0)})"#;
    let mut game = live(&mut disk(&[PANE, &at("map", [0, 0], "", map)].concat()).app(), "8x4");
    assert_eq!(&letters(&mut game)[27..], "r.......");
    for (symbol, frame, expected) in [(".", 1, "rg......"), (" ", 2, "rgb.....")] {
        steps(&mut game, 1);
        part::<TileMap>(&mut game, "map").legend.insert(symbol.into(), Tile::new(frame));
        redraw(&mut game);
        steps(&mut game, 1);
        assert_eq!(&letters(&mut game)[27..], expected);
    }
}

#[test]
fn a_moving_sprite_is_drawn_between_its_last_two_places() {
    fn slide(mut sprites: Query<&mut Transform, With<Sprite>>) {
        sprites.for_each(|it| it.translation.x += 4.0);
    }
    let nodes = at("it", [-3, 1], "", r#""Sprite": (source: "cells")"#) + PANE;
    let mut game = live(disk(&nodes).app().system(stage::FIXED_UPDATE, slide), "8x4");
    let quarter = Duration::from_secs(1) / 240 + Duration::from_nanos(1);
    game.frame(quarter * 8).unwrap();
    for expected in [".rr.....", "..rr....", "...rr..."] {
        redraw(&mut game);
        game.frame(quarter).unwrap();
        assert_eq!(&letters(&mut game)[27..], expected);
    }
}

#[test]
fn a_flat_pose_is_blended_as_the_whole_pose_is() {
    let mut game = disk(&at("it", [0, 0], "", ""))
        .app()
        .system(stage::FIXED_UPDATE, whirl)
        .system(stage::UPDATE, compare)
        .build()
        .unwrap();
    fn whirl(mut all: Query<&mut Transform>, time: Single<Time>) {
        all.for_each(|it| {
            it.rotate_z([0.01, 1.0][time.steps as usize % 2]);
            it.translation += Vec3::new(1.0, 2.0, 3.0);
        });
    }
    fn compare(simulation: Single<Simulation>) {
        let place = simulation.get(simulation.find_id("it").unwrap()).unwrap();
        let whole = Place::from(simulation.drawn(place)).transform;
        assert!(simulation.drawn_2d(place).abs_diff_eq(whole, 1e-6));
    }
    (0..12).for_each(|_| game.frame(Duration::from_millis(7)).unwrap());
    assert!(game.ticks() > 3 && game.faults().is_empty());
}

#[test]
fn a_still_frame_uploads_nothing_and_an_edit_of_a_large_map_little() {
    let nodes = at("map", [0, 0], "", r#""TileMap": ()"#)
        + &at("it", [1, 1], "", r#""Sprite": (source: "cells")"#);
    let (device, recording) = Device::recording();
    let plugin = RenderPlugin::default().every_frame().device(move |_| Ok(device));
    let mut game =
        disk(&nodes).app().plugin(plugin).build_with(["--headless", "--size", "64x32"]).unwrap();
    let rows = vec!["#".repeat(256); 128];
    *part(&mut game, "map") = TileMap::from_rows(rows, Vec2::splat(1.0 / 32.0))
        .with_atlas("cells")
        .with_tile('#', Tile::new(1));
    let uploaded = |game: &mut Game| {
        recording.take_calls();
        steps(game, 2);
        let sizes = recording.take_calls().into_iter().map(|call| match call {
            Call::WriteBuffer(_, range) => range.end - range.start,
            _ => 0,
        });
        sizes.sum::<u64>()
    };
    let whole = uploaded(&mut game);
    assert_eq!(uploaded(&mut game), 0);
    part::<TileMap>(&mut game, "map").set(IVec2::new(100, 100), TileMap::EMPTY);
    let edit = uploaded(&mut game);
    assert!(edit > 0 && edit < whole / 16, "{edit} of {whole}");
}

#[test]
fn a_viewport_shows_the_sprites_of_a_world_of_its_own() {
    let disk =
        disk(r#"(id: "pane", components: {"OwnWorld": (scene: "b.scene.ron"), "Viewport": ()}),"#);
    disk.scene(
        "b.scene.ron",
        r#"resources: {"own": File(path: "art/cells.atlas.ron")}, nodes: [
        (id: "eye", components: {"Camera2d": (framing: Height(units: 4))}),
        (id: "it", components: {"Sprite": (source: "own", frame: 3)}),
    ]"#,
    );
    let mut game = disk.app().build().unwrap();
    steps(&mut game, 3);
    assert_eq!(letters(&mut game), "........ ...rg... ...bw... ........");
}
