//! A Game of Life in which each cell is a node, with genes that it hands on.

mod cell;
mod dish;
mod eye;
mod genes;
mod grid;
mod hud;
mod watch;

pub use cell::Cell;
pub use dish::Dish;
pub use genes::Genes;
pub use grid::Grid;
use windback::prelude::*;

/// The game, ready to run or to test.
pub fn app() -> App {
    let mut app = App::standard();
    app.assets(concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets"))
        .component::<Cell>()
        .singleton(cell::Growth::default())
        .aspect::<Dish>()
        .aspect::<eye::Eye>()
        .aspect::<hud::Hud>()
        .system(stage::FIXED_UPDATE, cell::grow_and_fade)
        .bind("pause", Key::Space)
        .bind("step", Key::ArrowRight)
        .bind("faster", Key::ArrowUp)
        .bind("slower", Key::ArrowDown)
        .bind("reseed", Key::R)
        .scene("genesis.scene.ron");
    app
}
