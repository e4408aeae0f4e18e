//! Rays, casts, overlaps and nearest points for every node with a `Shape` or [`Bounds`], whether or
//! not it is physical.
//!
//! ```
//! use windback::prelude::*;
//!
//! fn ground_below(cx: &mut Context) -> Result<Option<Vec3>> {
//!     let me = cx.node();
//!     let ray = Ray::new(cx.get::<WorldTransform>()?.translation(), Vec3::NEG_Y);
//!     Ok(cx.spatial().cast_ray(ray, 100.0, |node| node != me).map(|hit| hit.point))
//! }
//! ```

mod index;
mod queries;

use index::Cache;
pub use queries::{NodeHit, Spatial};
pub use windback_spatial::*;

use crate::ecs::World;
use crate::math::Vec3;
use crate::reflect::Reflect;
use crate::runtime::{App, Game, InputFrame, Plugin, stage};
use crate::scene::{Context, Result, Simulation};

/// A box, in a node's own space, by which spatial queries find it. It takes the place of any `Shape`.
#[derive(Reflect, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bounds {
    /// The middle.
    pub center: Vec3,
    /// The whole length of each edge, in metres. With zeroes, the node is a point.
    #[reflect(min = 0.0)]
    pub size: Vec3,
}

impl Bounds {
    /// From the middle and the whole length of each edge.
    pub fn new(center: Vec3, size: Vec3) -> Self {
        Self { center, size }
    }
}

/// A cube of one metre.
impl Default for Bounds {
    fn default() -> Self {
        Self::new(Vec3::ZERO, Vec3::ONE)
    }
}

/// Registers [`Bounds`], and keeps each world's octree from one query to the next.
///
/// An octree is built when it is first asked for, and catches up only when it is asked for again.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct SpatialPlugin;

impl Plugin for SpatialPlugin {
    fn build(&mut self, app: &mut App) {
        app.component::<Bounds>().each_world(Cache::install);
        // No plugin is shown the world in which a rewind repeats ticks.
        app.system(stage::FIXED_UPDATE, |world: &mut World| {
            if world.is_repeating() {
                Cache::tend(world);
            }
        });
    }

    fn start(&mut self, game: &mut Game) -> Result {
        Cache::install(game.presentation_mut());
        Ok(())
    }

    fn before_tick(&mut self, game: &mut Game, _: &mut InputFrame) -> Result {
        game.worlds().for_each(|(_, world)| Cache::tend(world));
        Ok(())
    }

    fn before_frame(&mut self, game: &mut Game) -> Result {
        game.worlds().map(|(_, world)| world).chain([game.presentation()]).for_each(Cache::tend);
        Ok(())
    }
}

/// Spatial queries for systems, which take `&World` or `&mut World`.
pub trait SpatialWorld: sealed::World {
    /// The active nodes as they are now, each at its `WorldTransform`. In the presentation's
    /// stages, those of both worlds.
    fn spatial(&self) -> Spatial;
}

/// Spatial queries for aspects.
pub trait SpatialContext: sealed::Context {
    /// As [`SpatialWorld::spatial`].
    fn spatial(&mut self) -> Spatial;
}

mod sealed {
    pub trait World {}
    impl World for crate::ecs::World {}
    pub trait Context {}
    impl Context for crate::scene::Context<'_> {}
}

impl SpatialWorld for World {
    fn spatial(&self) -> Spatial {
        let simulation = self.singleton::<Simulation>().map(|simulation| Cache::index(simulation));
        Spatial { own: Cache::index(self), simulation }
    }
}

impl SpatialContext for Context<'_> {
    fn spatial(&mut self) -> Spatial {
        // So that the next aspect to ask does not go over this one's writes again.
        self.world_mut().advance_tick();
        Cache::tend(self.world());
        self.world().spatial()
    }
}
