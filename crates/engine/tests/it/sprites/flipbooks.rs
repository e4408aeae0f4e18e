use std::time::Duration;

use windback::math::IVec2;
use windback::prelude::*;
use windback::testing::Exactness;

use super::{at, disk, start};
use crate::fixture::{node, part, steps};

fn book(id: &str, more: &str, fields: &str) -> String {
    at(id, [1, 1], more, &format!(r#""Sprite": (source: "cells"), "Flipbook": ({fields})"#))
}

/// The frame that a node shows after each of some ticks.
fn frames(game: &mut Game, id: &str, ticks: usize) -> String {
    let tick = |_| {
        steps(game, 1);
        game.simulation().get::<Sprite>(node(game, id)).unwrap().frame.to_string()
    };
    (0..ticks).map(tick).collect()
}

#[test]
fn each_frame_lasts_as_many_ticks_as_the_rate_says() {
    let mut game = start(&book("it", "", r#"clip: "cycle""#));
    assert_eq!(frames(&mut game, "it", 36), "000000111111222222".repeat(2));
    *part(&mut game, "it") =
        Flipbook::new("cycle").with_rate(30.0).with_playback(Playback::PingPong);
    assert_eq!(frames(&mut game, "it", 11), "00112211001");

    part::<Flipbook>(&mut game, "it").paused = true;
    assert_eq!(frames(&mut game, "it", 5), "11111");
    assert_eq!(game.rewind(11).unwrap(), 11);
    assert_eq!(frames(&mut game, "it", 4), "2110");
}

/// Swings, and counts how often that has ended.
#[derive(Reflect, Clone, Default)]
struct Fighter {
    ends: Vec<u64>,
}

impl Aspect for Fighter {
    fn interface(interface: &mut Interface<Self>) {
        interface.on(FLIPBOOK_FINISHED, |fighter, cx, clip| {
            assert_eq!(clip, "flash");
            fighter.ends.push(cx.simulation().singleton::<Time>().unwrap().steps);
            Ok(())
        });
    }

    fn fixed_update(&mut self, cx: &mut Context) -> Result {
        if cx.action("swing").presses() > 0 {
            cx.get_mut::<Flipbook>()?.restart();
            let (map, cell) = (cx.find("/map")?, IVec2::new(cx.rng()?.below(3) as i32, 0));
            cx.get_mut_at::<TileMap>(map)?.paint(cell, &Tile::new(self.ends.len() as u32 % 4));
        }
        Ok(())
    }
}

fn duel() -> App {
    let map = at("map", [0, 0], "", r#""TileMap": (atlas: "cells", rows: ["...", "..."])"#);
    let mut app =
        disk(&(book("it", r#"aspects: {"Fighter": ()},"#, r#"clip: "flash""#) + &map)).app();
    app.aspect::<Fighter>().bind("swing", Binding::button(Key::Space));
    app
}

#[test]
fn a_clip_that_plays_once_says_so_once() {
    let mut game = duel().build().unwrap();
    assert_eq!(frames(&mut game, "it", 9), format!("222{}", "\"middle\"".repeat(6)));
    assert!(part::<Flipbook>(&mut game, "it").finished);
    let it = node(&game, "it");
    assert_eq!(game.simulation().aspect::<Fighter>(it).unwrap().ends, [6]);
}

#[test]
fn flipbooks_and_tile_maps_replay_rewind_and_load_exactly() {
    Exactness::new(duel).keys([Key::Space]).ticks(60).check().unwrap();
}

#[test]
fn a_flipbook_of_the_presentation_goes_by_the_time_of_frames() {
    let mut game = start(&book("it", "presentation: true,", r#"clip: "cycle""#));
    let it = game.presentation().find_id("it").unwrap();
    game.simulation_mut().singleton_mut::<Flow>().unwrap().pause();
    let shown = [150, 60, 100, 1].map(|milliseconds| {
        game.frame(Duration::from_millis(milliseconds)).unwrap();
        game.presentation().get::<Sprite>(it).unwrap().frame.to_string()
    });
    assert_eq!(shown, ["0", "1", "2", "0"]);
}
