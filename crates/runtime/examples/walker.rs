//! A game with no window: a random walk that can be recorded and replayed.
//!
//!     cargo run -p windback-runtime --example walker -- --ticks 600 --seed 7 --record walk.replay
//!     cargo run -p windback-runtime --example walker -- --replay walk.replay --report -

use windback_ecs::World;
use windback_math::Transform;
use windback_reflect::Reflect;
use windback_runtime::{App, GameContext, Result, stage};
use windback_scene::{Aspect, Aspects, Context, Tree};

#[derive(Reflect, Clone, Default)]
struct Walker;

impl Aspect for Walker {
    fn fixed_update(&mut self, cx: &mut Context) -> Result {
        let stride = cx.rng()?.direction();
        cx.get_mut::<Transform>()?.translation += stride;
        if cx.time().elapsed >= 10.0 {
            eprintln!("after ten seconds the walker is at {}", cx.get::<Transform>()?.translation);
            cx.exit();
        }
        Ok(())
    }
}

fn spawn(world: &mut World) -> Result {
    let walker = world.spawn_node("walker", ())?;
    Ok(world.add_aspect(walker, Walker)?)
}

fn main() -> Result {
    App::new().aspect::<Walker>().system(stage::STARTUP, spawn).run()
}
