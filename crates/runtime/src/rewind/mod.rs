//! Winding time back.
//!
//! The count of ticks only rises. A tick that winds sets the worlds to another moment of their
//! timeline in place of stepping them, and what decides that is all in its input or in the worlds.

mod log;
mod pace;
mod snapshot;
mod timeline;
mod track;
mod wind;

pub use snapshot::GameSnapshot;
pub(crate) use timeline::Timeline;
use windback_ecs::World;
use windback_input::{Binding, Key, PadButton};
use windback_reflect::Reflect;

use crate::{App, Flag, Flags, Plugin, Result, Settings};

/// Asks for time to be wound, and tells whether it is. Every world has one as a singleton: an aspect
/// calls `cx.rewind()`, and a system takes `SingleMut<Rewind>`.
#[derive(Clone, Debug, Default)]
pub struct Rewind {
    status: Status,
    /// How far the next tick is to go back.
    asked: Option<i64>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Status {
    behind: u32,
    ahead: u32,
    /// How far the tick went back, if it wound.
    wound: Option<i64>,
}

impl Rewind {
    /// The action that winds one tick back in each tick in which it is held.
    pub const ACTION: &str = "time.rewind";

    /// Has the next tick set time back by `ticks`, or by as many as there are, in place of stepping.
    /// With zero, time stands for that tick. A later call takes the place of an earlier.
    pub fn go_back(&mut self, ticks: u32) {
        self.asked = Some(ticks.into());
    }

    /// As [`go_back`](Self::go_back), toward where time was before it went back.
    pub fn go_forward(&mut self, ticks: u32) {
        self.asked = Some(-i64::from(ticks));
    }

    /// Whether this tick wound time rather than stepping it; in the presentation, the last tick.
    /// What appears or changes then has happened before, so it should make no sound.
    pub fn is_rewinding(&self) -> bool {
        self.status.wound.is_some()
    }

    /// How far that tick went back. At the end of the reach it is less than was asked for.
    pub fn went_back(&self) -> u32 {
        self.status.wound.and_then(|ticks| ticks.try_into().ok()).unwrap_or(0)
    }

    /// How many ticks time can go back.
    pub fn behind(&self) -> u32 {
        self.status.behind
    }

    /// How many ticks time can [go forward](Self::go_forward). The first step after a rewind
    /// forgets them.
    pub fn ahead(&self) -> u32 {
        self.status.ahead
    }

    pub(crate) fn install(world: &mut World) {
        world.exempt_from_history::<Self>();
        world.insert_singleton(Self::default());
    }

    /// To a history, borrowing a singleton to write is an edit, so this looks first.
    fn take_asked(world: &mut World) -> Option<i64> {
        world.singleton::<Self>()?.asked?;
        world.singleton_mut::<Self>()?.asked.take()
    }

    fn tell(world: &mut World, status: Status) {
        world.singleton_mut().into_iter().for_each(|rewind: &mut Self| rewind.status = status);
    }
}

/// Keeps ten seconds of the past, and winds them back while Backspace, or a gamepad's Select, is
/// held. It gives a game `--rewind`, and is one of the standard plugins.
///
/// A game that has rewinding as a move of its own leaves it out, and sets [`App::rewind_reach`].
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct RewindPlugin;

impl Plugin for RewindPlugin {
    fn build(&mut self, app: &mut App) {
        const TEN_SECONDS: u32 = 600;
        app.rewind_reach(TEN_SECONDS)
            .bind(Rewind::ACTION, Binding::button(Key::Backspace).always())
            .bind(Rewind::ACTION, Binding::button(PadButton::Select).always())
            .flag(Flag::value(
                "rewind",
                "TICKS",
                "how far Backspace winds time back; 0 for not at all",
            ));
    }

    fn configure(&mut self, flags: &Flags, settings: &mut Settings) -> Result {
        match flags.get("rewind")? {
            Some(reach) if !flags.has("replay") => settings.rewind_reach = reach,
            Some(reach) if reach != settings.rewind_reach => {
                let recorded = settings.rewind_reach;
                tracing::warn!("--rewind is ignored: the replay was recorded with {recorded}");
            }
            _ => {}
        }
        Ok(())
    }
}

impl App {
    /// Sets how many ticks time can be wound back. With zero, no past is kept.
    pub fn rewind_reach(&mut self, ticks: u32) -> &mut Self {
        self.change(move |parts| parts.settings.rewind_reach = ticks)
    }

    /// As [`singleton`](Self::singleton), for one that stays as it is when time is wound back.
    pub fn exempt_singleton<T: Reflect + Clone>(&mut self, value: T) -> &mut Self {
        self.singleton(value).each_world(World::exempt_from_history::<T>)
    }

    /// Has the world of this name step on while the others are wound back.
    pub fn exempt_world(&mut self, name: &str) -> &mut Self {
        let name = name.into();
        self.change(|parts| parts.exempt_worlds.push(name))
    }

    /// Has snapshots and rewinding capture a component or singleton that has no `Reflect`. Scenes,
    /// saves and the hash do not see it.
    pub fn state<T: Clone + Send + Sync + 'static>(&mut self) -> &mut Self {
        self.types(|types| types.state::<T>())
    }
}
