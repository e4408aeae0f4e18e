//! Walls, triggers and movers for 2D games. A node with a [`Collider2d`] is solid by its `Shape2d`
//! or by the solid tiles of its `TileMap`, and one with a [`Mover2d`] too slides where its velocity
//! takes it.
//!
//! ```
//! use windback::prelude::*;
//!
//! fn run_and_jump(cx: &mut Context) -> Result {
//!     let (me, run, jumps) = (cx.node(), cx.action("run").value(), cx.action("jump").pressed());
//!     let can_jump = cx.collision_2d()?.moved(me).is_some_and(|moved| moved.is_on_floor());
//!     let velocity = &mut cx.get_mut::<Mover2d>()?.velocity;
//!     velocity.x = 6.0 * run;
//!     if jumps && can_jump {
//!         velocity.y = 12.0;
//!     }
//!     Ok(())
//! }
//! ```

mod follow;
mod saving;
mod step;

use std::ops::Deref;

pub use windback_physics::flat::*;

use crate::content::TileMap;
use crate::ecs::{ChangeTick, Entity, World};
use crate::math::Transform;
use crate::physics::Problems;
use crate::runtime::{App, Plugin, stage};
use crate::scene::{Context, Result, Siblings, Simulation};
use crate::signals::Signal;

/// Emitted by a trigger and by what enters it, each with the other.
pub const TRIGGER_ENTERED: Signal<Entity> = Signal::new("trigger_entered");
/// Emitted by a trigger and by what leaves it, or by the one of them that remains.
pub const TRIGGER_LEFT: Signal<Entity> = Signal::new("trigger_left");
/// Emitted by a mover that begins to touch something, and by that, each as it sees the other.
pub const MOVER_HIT: Signal<Touch2d<Entity>> = Signal::new("mover_hit");

/// The simulation's singleton that holds the colliders, by entity. It answers all the queries of a
/// [`World2d`], as of the last step.
#[derive(Clone, Default)]
pub struct Collision2d {
    world: World2d<Entity>,
    /// Later writes to shapes and colliders, to places, and to movers have not been taken in.
    shapes_seen: ChangeTick,
    places_seen: ChangeTick,
    movers_seen: ChangeTick,
    /// What a loaded game had yet to take in when it was saved: new colliders, and moved ones with
    /// whether they jumped.
    unseen: Vec<Entity>,
    unplaced: Vec<(Entity, bool)>,
    /// For the next step to report.
    problems: Problems,
}

impl Deref for Collision2d {
    type Target = World2d<Entity>;

    fn deref(&self) -> &Self::Target {
        &self.world
    }
}

/// 2D queries for aspects, and for systems that take `&mut World`.
pub trait Collision2dContext: sealed::Sealed {
    /// The colliders, each where the last step left it. In the simulation, those that have been
    /// added, reshaped or taken away since are as they are now.
    fn collision_2d(&mut self) -> Result<&Collision2d>;
}

mod sealed {
    pub trait Sealed {}
    impl Sealed for crate::ecs::World {}
    impl Sealed for crate::scene::Context<'_> {}
}

impl Collision2dContext for World {
    fn collision_2d(&mut self) -> Result<&Collision2d> {
        if self.singleton::<Collision2d>().is_some_and(|it| it.is_outdated(self)) {
            self.with_singleton(|world, it: &mut Collision2d| it.follow_shapes(world));
        }
        let own = self.singleton();
        let found = own.or_else(|| self.singleton::<Simulation>()?.singleton());
        found.ok_or_else(|| crate::scene::Error::msg("2D queries need the Collision2dPlugin"))
    }
}

impl Collision2dContext for Context<'_> {
    fn collision_2d(&mut self) -> Result<&Collision2d> {
        self.world_mut().collision_2d()
    }
}

/// Moves each [`Mover2d`] and has each trigger sense, in the `PHYSICS` stage of every tick.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Collision2dPlugin;

impl Plugin for Collision2dPlugin {
    fn build(&mut self, app: &mut App) {
        app.component::<Collider2d>()
            .component::<Mover2d>()
            .system(stage::STARTUP, step::start)
            .system(stage::FIXED_UPDATE, step::catch_up)
            .system(stage::PHYSICS, step::step)
            .types(|types| {
                types
                    .state::<Collision2d>()
                    .saved::<Collision2d, _>(saving::save, saving::load)
                    .hasher(saving::hash)
                    .signal(TRIGGER_ENTERED)
                    .signal(TRIGGER_LEFT)
                    .signal(MOVER_HIT)
                    .requires::<Mover2d, Collider2d>()
                    .requires::<Mover2d, Shape2d>()
                    .requires::<Mover2d, Transform>()
                    .rule(check_collider)
                    .rule(check_mover)
            });
    }
}

fn check_collider(_: &Collider2d, siblings: Siblings<'_>) -> Result<(), String> {
    if siblings.is_presentation() {
        return Err("a presentation node takes no part in collision".into());
    }
    geometry_of(siblings.get(), siblings.get()).map(drop)
}

fn check_mover(mover: &Mover2d, siblings: Siblings<'_>) -> Result<(), String> {
    let geometry = siblings.get().and_then(|shape| Geometry2d::new(shape).ok());
    if geometry.is_some_and(|it| !it.is_convex()) {
        return Err("a Mover2d's Shape2d is a rectangle, a circle or a convex polygon".into());
    }
    mover.validate().map_err(|error| error.to_string())
}

fn geometry_of(shape: Option<&Shape2d>, map: Option<&TileMap>) -> Result<Geometry2d, String> {
    match (shape, map) {
        (Some(shape), None) => Geometry2d::new(shape).map_err(|error| error.to_string()),
        (None, Some(map)) => geometry_of_map(map.clone()),
        _ => Err("a Collider2d needs either a Shape2d or a TileMap beside it".into()),
    }
}

fn geometry_of_map(map: TileMap) -> Result<Geometry2d, String> {
    let (mut symbols, mut shapes) = (Vec::<char>::new(), Vec::new());
    for (key, tile) in map.legend.iter().filter(|(_, tile)| tile.solid) {
        let Ok(symbol) = key.parse() else { continue };
        let points: Vec<_> = tile.flipped_shape().collect();
        let shape =
            if points.is_empty() { Ok(TileShape2d::default()) } else { TileShape2d::new(&points) };
        let shape = shape.map_err(|error| format!("the tile {key:?}: {error}"))?;
        symbols.push(symbol);
        shapes.push(shape.with_one_way(tile.one_way));
    }
    // The legend's order is that of the characters.
    Geometry2d::shaped_tiles(map.size(), map.tile_size, shapes, move |cell| {
        symbols.binary_search(&map.symbol(cell)?).ok()
    })
    .map_err(|error| error.to_string())
}
