//! Fades to a colour and back, and changes of scene under them.
//!
//! ```
//! use windback::prelude::*;
//!
//! fn reach_the_goal(cx: &mut Context) {
//!     cx.fade().switch("levels/two.scene.ron");
//! }
//!
//! fn wake_up(cx: &mut Context) {
//!     cx.fade().color(Color::WHITE).seconds(0.1, 2.0).reset();
//! }
//! ```

#[cfg(feature = "render")]
mod draw;
mod state;

use state::{Errand, FadeState, Look};

use crate::ecs::World;
use crate::math::Color;
use crate::runtime::{App, Flow, Game, Plugin, Rewind, stage};
use crate::scene::{Context, Result};
use crate::signals::Signal;

/// Broadcast in the world that asked for a fade, when that has covered the picture.
pub const FADED_OUT: Signal<()> = Signal::new("faded_out");
/// Broadcast there when the picture is clear again.
pub const FADED_IN: Signal<()> = Signal::new("faded_in");

/// Gives aspects and systems their world's fade.
pub trait Fades: sealed::Sealed {
    /// Black, and 0.4 s each way, unless it is told otherwise. Nothing happens until it is given
    /// something to do.
    fn fade(&mut self) -> Fade<'_>;
}

mod sealed {
    pub trait Sealed {}
    impl Sealed for crate::ecs::World {}
    impl Sealed for crate::scene::Context<'_> {}
}

impl Fades for World {
    fn fade(&mut self) -> Fade<'_> {
        Fade { world: self, color: None, seconds: None }
    }
}

impl Fades for Context<'_> {
    fn fade(&mut self) -> Fade<'_> {
        self.world_mut().fade()
    }
}

/// Starts a world's fade, or asks about it.
///
/// A world has one at a time. A new one goes on from however much is covered, and asking again for
/// the one that is under way changes nothing.
#[must_use = "a fade does nothing until it is told to `switch`, `reset`, `dip`, go `out` or come `back_in`"]
pub struct Fade<'a> {
    world: &'a mut World,
    color: Option<Color>,
    seconds: Option<[f32; 2]>,
}

impl Fade<'_> {
    /// Sets what covers the picture.
    pub fn color(self, color: Color) -> Self {
        Self { color: Some(color), ..self }
    }

    /// Sets how long the way out and the way back in take. With zero, that is a cut.
    pub fn seconds(self, out: f32, back_in: f32) -> Self {
        let sound = |seconds: f32| if seconds > 0.0 { seconds.min(f32::MAX) } else { 0.0 };
        Self { seconds: Some([out, back_in].map(sound)), ..self }
    }

    /// Fades out, [switches](Flow::switch) to the scene at `path`, and fades in when that has come
    /// or has failed to load.
    pub fn switch(self, path: &str) {
        self.start(Errand::Switch(path.to_owned()));
    }

    /// The same about a [reset](Flow::reset).
    pub fn reset(self) {
        self.start(Errand::Reset);
    }

    /// Fades out and in again. Change what you like on [`FADED_OUT`]: a scene that is asked for then
    /// is waited for.
    pub fn dip(self) {
        self.start(Errand::Dip);
    }

    /// Fades out, and stays there.
    pub fn out(self) {
        self.start(Errand::Stay);
    }

    /// Fades in, with the colour and time of the fade that is under way unless others were set.
    /// With none under way it starts from covered, as at the opening of a game.
    pub fn back_in(self) {
        let under_way = self.world.singleton::<FadeState>();
        let look = self.look(under_way.map(|it| it.look).unwrap_or_default());
        let state = FadeState::coming_in(under_way, look);
        self.world.insert_singleton(state);
    }

    /// Whether this world's fade covers anything, or is about to.
    pub fn is_running(&self) -> bool {
        self.world.singleton::<FadeState>().is_some()
    }

    /// Whether it covers everything.
    pub fn is_covered(&self) -> bool {
        self.world.singleton::<FadeState>().is_some_and(|it| it.cover >= 1.0)
    }

    fn start(self, errand: Errand) {
        let look = self.look(Look::default());
        if let Some(state) = FadeState::going_out(self.world.singleton(), look, errand) {
            self.world.insert_singleton(state);
        }
    }

    fn look(&self, or: Look) -> Look {
        let is_sound = |color: &Color| color.to_vec4().is_finite();
        let color = self.color.filter(is_sound).unwrap_or(or.color);
        Look { color, seconds: self.seconds.unwrap_or(or.seconds) }
    }
}

impl std::fmt::Debug for Fade<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Fade").field(&self.world.singleton::<FadeState>()).finish()
    }
}

/// Runs and draws [fades](Fades). It is one of the standard plugins.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct FadePlugin;

impl Plugin for FadePlugin {
    fn build(&mut self, app: &mut App) {
        app.types(|types| types.singleton::<FadeState>())
            .command(state::advance_in_pause)
            .system(stage::LATE_FIXED_UPDATE, state::advance_a_tick)
            .system(stage::UPDATE, state::advance_a_frame);
        #[cfg(feature = "render")]
        app.system(stage::LATE_UPDATE, draw::draw);
    }

    fn after_tick(&mut self, game: &mut Game) -> Result {
        game.presentation_mut().singleton_mut().into_iter().for_each(FadeState::note_tick);

        // A paused world is not stepped, so its fade goes on by commands.
        let is_stuck = |world: &World| {
            world.singleton::<FadeState>().is_some_and(FadeState::is_moving)
                && world.singleton().is_some_and(Flow::is_paused)
        };
        let stuck: Vec<_> =
            game.worlds().filter(|it| is_stuck(it.1)).map(|it| it.0.to_owned()).collect();
        let is_past = game.is_playing_again()
            || game.presentation().singleton().is_some_and(Rewind::is_rewinding);
        if let Some(flow) = game.presentation_mut().singleton_mut::<Flow>().filter(|_| !is_past) {
            stuck.iter().for_each(|name| flow.world(name).send(&state::AdvanceFade));
        }
        Ok(())
    }
}
