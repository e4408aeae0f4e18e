//! 2D on nodes: sprites, flipbooks, tile maps and flat shapes, and the order in which they are drawn.
//!
//! `ContentPlugin` registers them, so a server has the same tile maps and flipbooks as its players.
//! A `Camera2d` shows them.

mod check;
#[cfg(all(feature = "render", feature = "spatial"))]
mod draw_order;
#[cfg(feature = "render")]
mod extract;
mod flipbook;
mod order;
#[cfg(feature = "render")]
mod renderer;
mod sheets;
#[cfg(feature = "render")]
mod sketch;
mod sprite;
#[cfg(feature = "render")]
mod stacking;

use std::sync::Arc;

pub use check::check_sprites;
#[cfg(all(feature = "render", feature = "spatial"))]
pub(crate) use draw_order::DrawOrder;
#[cfg(feature = "render")]
pub(crate) use extract::Extractor;
pub use flipbook::{FLIPBOOK_FINISHED, Flipbook};
pub use order::Order2d;
#[cfg(feature = "render")]
pub use renderer::Renderer2d;
#[cfg(feature = "render")]
pub use sketch::Sketch;
pub use sprite::Sprite;

use crate::content::Source;
pub use crate::content::{
    Atlas, AtlasClip, AtlasGrid, AtlasRegion, Frame, Playback, Sampling, SpriteSheet, Tile, TileMap,
};
pub use crate::math::Shape2d;
use crate::runtime::{App, stage};

pub(crate) fn register(app: &mut App, source: &Arc<dyn Source>) {
    app.component::<Shape2d>()
        .component::<Sprite>()
        .component::<TileMap>()
        .component::<Order2d>()
        .types(|types| {
            types
                .requires::<Flipbook, Sprite>()
                .signal(FLIPBOOK_FINISHED)
                .rule(|map: &TileMap, _| map.validate())
        })
        .system(stage::LATE_FIXED_UPDATE, flipbook::advance_by_tick)
        .system(stage::LATE_UPDATE, flipbook::advance_by_frame);
    #[cfg(feature = "render")]
    app.types(|types| types.requires::<Renderer2d, Shape2d>()).each_world(extract::track_removals);
    sheets::register(app, source);
}

/// Readies the presentation for a frame.
#[cfg(feature = "render")]
pub(crate) fn begin_frame(presentation: &mut crate::ecs::World) {
    match presentation.singleton_mut::<Sketch>() {
        Some(sketch) => sketch.clear(),
        None => {
            extract::track_removals(presentation);
            presentation.exempt::<Sketch>();
            presentation.insert_singleton(Sketch::default());
        }
    }
}
