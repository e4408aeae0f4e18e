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
    // Light is blended, and the eye is keener in the dark. So that the fade looks even, a dark cover
    // comes on early and a light one late.
    let (dark, light) = (1.0 - Color::decode_srgb(1.0 - share), Color::decode_srgb(share));
    let lightness = (look.color.to_vec3().element_sum() / 3.0).clamp(0.0, 1.0);
    Some(Color { a: look.color.a * (dark + (light - dark) * lightness), ..look.color })
}
