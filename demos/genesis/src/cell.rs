//! One cell, and how it looks as it grows and fades.

use windback::prelude::*;

use crate::{Genes, Grid};

/// The seconds for which a dead cell's stain lasts.
const FADING: f32 = 3.0;

/// The singleton for how much of its growth a cell makes in a second, and of its melting away.
#[derive(Reflect, Clone, Default)]
pub(crate) struct Growth(pub(crate) f32);

/// A node that lives on a site of the dish, or that has died there and is fading.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq)]
pub struct Cell {
    /// Its number in the [`Grid`].
    pub site: usize,
    /// What it was born with.
    pub genes: Genes,
    /// In generations.
    pub age: u32,
    /// One that is not counts for nothing in the rules.
    pub is_alive: bool,
    /// From 0 to 1 as it grows, and back as it dies.
    body: f32,
    /// From 1 to 0 once it has died.
    stain: f32,
}

impl Cell {
    /// Starts a life on a site. It takes over the `remains` of the last one there, so that it grows
    /// from whatever is left of that.
    pub fn bear(
        world: &mut World,
        grid: Grid,
        site: usize,
        genes: Genes,
        remains: Option<Entity>,
    ) -> Result<Entity> {
        let body = remains.and_then(|node| world.get(node)).map_or(0.0, |it: &Self| it.body);
        let cell = Self { site, genes, age: 0, is_alive: true, body, stain: 1.0 };
        let radius = 0.5 - 0.42 * genes.resilience * genes.resilience;
        let shape = Shape2d::RoundedRectangle { size: Vec2::ONE, radius };
        if let Some(node) = remains {
            world.insert_bundle(node, (cell, shape))?;
            return Ok(node);
        }
        let place = grid.place_of(site);
        let place = Transform::from_xy(place.x, place.y).with_scale(Vec3::new(0.1, 0.1, 1.0));
        Ok(world.spawn_node("cell", (cell, shape, place, Renderer2d::filled(genes.color())))?)
    }
}

type Growing<'a> = (Entity, Mut<'a, Cell>, Mut<'a, Transform>, Mut<'a, Renderer2d>);

/// Each tick. It is simulated, so the engine smooths it between ticks and winds it back.
pub(crate) fn grow_and_fade(
    time: Single<Time>,
    growth: Single<Growth>,
    mut cells: Query<Growing>,
    mut commands: Commands,
) {
    for (node, mut cell, mut transform, mut renderer) in cells.iter_mut() {
        let Cell { genes, is_alive, mut body, mut stain, .. } = *cell;
        if is_alive && body == 1.0 && renderer.fill == Some(genes.color()) {
            continue;
        }
        body = (body + if is_alive { time.dt } else { -time.dt } * growth.0).clamp(0.0, 1.0);
        if !is_alive {
            stain -= time.dt / FADING;
        }
        if stain <= 0.0 {
            commands.despawn(node);
            continue;
        }
        (cell.body, cell.stain) = (body, stain);

        // A young cell swells from a dot, and a dead one spreads out as it dims.
        let eased = body * body * (3.0 - 2.0 * body);
        let (grown, now) = (0.5 + 0.42 * genes.size, transform.scale.x);
        let side = match is_alive {
            true => now + (grown - now) * eased,
            false => now + (0.94 - now) * (1.0 - eased),
        };
        if side != now {
            transform.scale = Vec3::new(side, side, 1.0);
        }
        let faint = 0.05 * stain * stain;
        let a = if body == 1.0 { 1.0 } else { faint + (1.0 - faint) * eased * eased };
        renderer.fill = Some(Color { a, ..genes.color() });
    }
}
