//! Debug drawing, from either world.

use windback_render::{Lines, Pen};

use crate::ecs::World;
use crate::math::Color;
use crate::runtime::{App, Flow, Game, InputFrame, Plugin};
use crate::scene::{Context, Result};

/// Gives each world the singleton [`Lines`]. The simulation's are drawn until its next step, and
/// the presentation's for one frame.
///
/// Neither list is in snapshots or the hash. Both are muted unless a picture will be drawn, so the
/// simulation must not act on what its list holds. This is apart from
/// [`RenderPlugin`](super::RenderPlugin) so that a system which draws still runs without that.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct LinesPlugin;

impl Plugin for LinesPlugin {
    fn build(&mut self, app: &mut App) {
        app.each_world(install);
    }

    fn start(&mut self, game: &mut Game) -> Result {
        install(game.presentation_mut());
        Ok(())
    }

    fn before_tick(&mut self, game: &mut Game, _: &mut InputFrame) -> Result {
        let is_muted = game.presentation().singleton().is_none_or(Lines::is_muted);
        for (_, world) in game.worlds_mut() {
            let is_paused = world.singleton().is_some_and(Flow::is_paused);
            if let Some(lines) = world.singleton_mut::<Lines>().filter(|_| !is_paused) {
                lines.clear();
                lines.set_muted(is_muted);
            }
        }
        Ok(())
    }

    fn before_frame(&mut self, game: &mut Game) -> Result {
        game.presentation_mut().singleton_mut().into_iter().for_each(Lines::clear);
        Ok(())
    }
}

fn install(world: &mut World) {
    fn muted() -> Lines {
        let mut lines = Lines::new();
        lines.set_muted(true);
        lines
    }
    world.exempt_scratch(muted);
    world.insert_singleton(muted());
}

pub(super) fn unmute(world: &mut World) {
    world.singleton_mut().into_iter().for_each(|lines: &mut Lines| lines.set_muted(false));
}

/// Debug drawing for aspects, and for code that has a whole world. A system can take
/// `SingleMut<Lines>` instead.
pub trait DebugDraw: sealed::DebugDraw {
    /// A pen for this world's [`Lines`].
    fn pen(&mut self, color: Color) -> Pen<'_>;
}

mod sealed {
    pub trait DebugDraw {}
    impl DebugDraw for crate::ecs::World {}
    impl DebugDraw for crate::scene::Context<'_> {}
}

impl DebugDraw for World {
    #[inline]
    fn pen(&mut self, color: Color) -> Pen<'_> {
        self.singleton_mut::<Lines>().map_or_else(Pen::dry, |lines| lines.pen(color))
    }
}

impl DebugDraw for Context<'_> {
    #[inline]
    fn pen(&mut self, color: Color) -> Pen<'_> {
        self.world_mut().pen(color)
    }
}
