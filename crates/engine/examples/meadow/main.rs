//! Pixel art under a pixel-perfect camera: a tile map, flipbooks, and figures that sort by Y.
//!
//! W, A, S and D walk. A click plants flowers, and Backspace winds time back.
//!
//!     cargo run -p windback --example meadow

mod art;

use windback::content::MemorySource;
use windback::math::IVec2;
use windback::prelude::*;

const SCENE: &str = include_str!("main.scene.ron");

/// Its shadow is in a layer of its own, under every figure.
const FIGURE: &str = r#"(format: 1, root: "body", resources: {"art": File(path: "meadow.atlas.ron")}, nodes: [
    (id: "body", components: {
        "Sprite": (source: "art", frame: 8, anchor: (0.5, 0)),
        "Flipbook": (clip: "stand"),
        "Order2d": (y_sort: true),
    }, aspects: {"Walker": (speed: 1.5)}),
    (id: "shadow", parent: "body", components: {
        "Sprite": (source: "art", frame: "shadow"),
        "Order2d": (layer: -1, z: 1),
    }),
])"#;

const TREE: &str = r#"(format: 1, resources: {"art": File(path: "meadow.atlas.ron")}, nodes: [
    (id: "tree", components: {
        "Sprite": (source: "art", frame: "tree", anchor: (0.5, 0)),
        "Order2d": (y_sort: true),
    }),
])"#;

#[derive(Reflect, Clone, Default)]
struct Walker {
    speed: f32,
    is_player: bool,
    heading: Vec2,
}

impl Aspect for Walker {
    fn fixed_update(&mut self, cx: &mut Context) -> Result {
        if self.is_player {
            self.heading = cx.action("walk").vec2();
        } else if cx.rng()?.chance(0.02) {
            let ways = [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y, Vec2::ZERO];
            self.heading = ways[cx.rng()?.below(ways.len())];
        }
        let next = cx.get::<Transform>()?.xy() + self.heading * self.speed * cx.dt();
        let map = cx.get_at::<TileMap>(cx.find("/map")?)?;
        let ahead = map.get(map.cell_at(next + self.heading * 0.3));
        let walks = self.heading != Vec2::ZERO && ahead.is_some_and(|tile| !tile.solid);
        cx.get_mut::<Flipbook>()?.play(if walks { "walk" } else { "stand" });
        if walks {
            cx.get_mut::<Transform>()?.set_xy(next);
        }
        if self.heading.x != 0.0 {
            cx.get_mut::<Sprite>()?.flip_x = self.heading.x < 0.0;
        }
        Ok(())
    }
}

/// The pointer is the presentation's, so a click reaches the game as a command, which is recorded.
#[derive(Reflect, Default)]
struct Plant {
    cell: IVec2,
}

#[derive(Reflect, Clone, Default)]
struct Gardener;

impl Aspect for Gardener {
    fn update(&mut self, cx: &mut Context) -> Result {
        let Some(point) = Viewports::of(cx.world()).pointer_2d() else { return Ok(()) };
        let map = cx.get_at::<TileMap>(cx.find("/map")?)?;
        let cell = map.cell_at(point);
        let (place, is_grass) =
            (Place::at(map.cell_center(cell)), matches!(map.symbol(cell), Some('.' | ',')));
        if is_grass {
            let frame = Shape2d::Rectangle { size: Vec2::splat(15.0 / 16.0) };
            let paint = Paint::stroke(Stroke::units(Color::WHITE, 1.0 / 16.0));
            cx.singleton_mut::<Sketch>()?.shape(frame, paint, place);
        }
        if is_grass && cx.action("plant").held() {
            cx.send(&Plant { cell })?;
        }
        Ok(())
    }
}

fn plant(world: &mut World, Plant { cell }: Plant) -> Result {
    world.query::<&mut TileMap>().for_each(|map| _ = map.set(cell, '*'));
    Ok(())
}

fn main() -> Result {
    let files = MemorySource::new()
        .with("main.scene.ron", SCENE)
        .with("figure.scene.ron", FIGURE)
        .with("tree.scene.ron", TREE)
        .with("meadow.atlas.ron", art::ATLAS)
        .with("meadow.png", art::image().to_png());
    App::standard()
        .plugin(ContentPlugin::new(files))
        .aspect::<Walker>()
        .aspect::<Gardener>()
        .command(plant)
        .bind("walk", Binding::axis2([Key::A, Key::D, Key::S, Key::W]).normalize())
        .bind_presentation("plant", Binding::button(MouseButton::Left))
        .scene("main.scene.ron")
        .run()
}
