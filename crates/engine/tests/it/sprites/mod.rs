//! Sprites, atlases, flipbooks and tile maps, from scene text to pictures.

mod atlases;
mod changes;
mod flipbooks;
mod pictures;

use windback::content::ColorSpace;
use windback::prelude::*;
use windback::testing::Pictures;

use crate::loading::Disk;

/// Frames 0 to 2 are red, green and blue. Frame 3 has those and white in its corners: `rg/bw`.
const ATLAS: &str = r#"(
    format: 1,
    image: "cells.png",
    grid: (size: (2, 2)),
    pixels_per_unit: 1,
    sampling: Pixelated,
    regions: {"middle": (at: (1, 0), size: (2, 1))},
    clips: {
        "cycle": (frames: [0, 1, 2], rate: 10),
        "flash": (frames: [2, "middle"], rate: 20, playback: Once),
    },
)"#;

/// A scene whose camera shows a unit as a pixel, with the origin at the bottom left of 8 by 4.
fn disk(nodes: &str) -> Disk {
    let image = Image::from_fn(8, 2, ColorSpace::Srgb, |x, y| {
        let lit = |channel| match "rrggbbrgrrggbbbw".as_bytes()[(y * 8 + x) as usize] {
            letter if letter == channel || letter == b'w' => 255,
            _ => 0,
        };
        [lit(b'r'), lit(b'g'), lit(b'b'), 255]
    });
    let disk = Disk::default();
    disk.write("art/cells.png", image.to_png()).write("art/cells.atlas.ron", ATLAS);
    let fields = format!(
        r#"resources: {{"cells": File(path: "art/cells.atlas.ron"), "image": File(path: "art/cells.png")}},
        nodes: [
            (id: "eye", presentation: true, components: {{"Transform": (translation: (4, 2, 0)), "Camera2d": (framing: Height(units: 4))}}),
            {nodes}
        ]"#
    );
    disk.scene("a.scene.ron", &fields);
    disk
}

fn start(nodes: &str) -> Game {
    disk(nodes).app().build().unwrap()
}

/// A node at a place. `more` is its other fields.
fn at(id: &str, [x, y]: [i32; 2], more: &str, components: &str) -> String {
    format!(
        r#"(id: "{id}", {more} components: {{"Transform": (translation: ({x}, {y}, 0)), {components}}}),"#
    )
}

/// A letter for each pixel of a picture of 8 by 4, with a space between rows: `.` is black, and `?`
/// none of the eight pure colours.
fn letters(game: &mut Game) -> String {
    let picture = game.picture(8, 4).unwrap();
    let letter = |x, y| {
        let [r, g, b, _] = picture.pixel(x, y).unwrap();
        let is_pure = [r, g, b].iter().all(|it| (it - it.round()).abs() < 0.1);
        let index = (r.round() + 2.0 * g.round() + 4.0 * b.round()) as usize;
        if is_pure { char::from(b".rgybmcw"[index]) } else { '?' }
    };
    [0, 1, 2, 3].map(|y| (0..8).map(|x| letter(x, y)).collect::<String>()).join(" ")
}
