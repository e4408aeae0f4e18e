//! Lays the fades of the shown world and of the presentation over the window.

use super::state::FadeState;
use crate::Overlay;
use crate::content::Brush;
use crate::ecs::World;
use crate::math::{Color, Vec2};
use crate::render::Screen;
use crate::scene::Simulation;

pub(super) fn draw(world: &mut World) {
    let shown = world.singleton::<Simulation>().and_then(|it| color(it, it.blend()));
    let colors = [shown, color(world, 1.0)];
    if colors == [None; 2] && world.remove_singleton::<Drawn>().is_none() {
        return;
    }
    let size = world.singleton::<Screen>().map_or(Vec2::ZERO, |screen| screen.size.as_vec2());
    if world.singleton::<Overlay>().is_none() {
        world.insert_singleton(Overlay::default());
    }
    let Some(overlay) = world.singleton_mut::<Overlay>() else { return };
    let list = overlay.layer(Overlay::FADE);
    list.clear();
    for color in colors.into_iter().flatten() {
        list.rectangle(&Brush::default(), [Vec2::ZERO, size], [Vec2::ZERO; 2], color);
    }
    if !list.is_empty() {
        world.exempt::<Drawn>();
        world.insert_singleton(Drawn);
    }
}

/// The layer has something in it.
struct Drawn;

fn color(world: &World, blend: f32) -> Option<Color> {
    let FadeState { look, cover, before, .. } = *world.singleton()?;
    let share = (before + (cover - before) * blend).clamp(0.0, 1.0);
    let eased = share * share * (3.0 - 2.0 * share);
    Some(Color { a: look.color.a * eased, ..look.color })
}
