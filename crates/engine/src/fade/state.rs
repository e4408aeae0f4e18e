//! How far a fade has come. It is state of the world that asked, so it winds back with that.

use super::{FADED_IN, FADED_OUT};
use crate::ecs::{Entity, World};
use crate::math::Color;
use crate::reflect::Reflect;
use crate::runtime::{Flow, Time};
use crate::scene::{Aspects, Result};

/// The frame in which a scene arrives is long, and should not use up the way back in.
const LONGEST_FRAME: f32 = 0.1;
/// So that the rounding of many small steps does not cost one more.
const SLACK: f32 = 1e-4;

/// A world has this singleton only while it fades.
#[derive(Reflect, Clone, Debug, Default)]
pub(super) struct FadeState {
    pub(super) look: Look,
    errand: Errand,
    phase: Phase,
    /// From 0 for clear to 1.
    pub(super) cover: f32,
    /// What that was a step ago.
    pub(super) before: f32,
}

#[derive(Reflect, Clone, Copy, Debug)]
pub(super) struct Look {
    pub(super) color: Color,
    /// Out, and in.
    pub(super) seconds: [f32; 2],
}

impl Default for Look {
    fn default() -> Self {
        Self { color: Color::BLACK, seconds: [0.4; 2] }
    }
}

/// What is done under cover.
#[derive(Reflect, Clone, Debug, Default, PartialEq)]
pub(super) enum Errand {
    #[default]
    Dip,
    Stay,
    Reset,
    Switch(String),
}

#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq)]
enum Phase {
    #[default]
    Out,
    /// No tick has yet had the chance to grant what was asked for.
    Asked,
    Covered,
    In,
}

impl FadeState {
    /// `None` if that is what is under way.
    pub(super) fn going_out(under_way: Option<&Self>, look: Look, errand: Errand) -> Option<Self> {
        let cover = under_way.map_or(0.0, |it| it.cover);
        under_way.is_none_or(|it| it.errand != errand || it.phase == Phase::In).then_some(Self {
            look,
            errand,
            phase: Phase::Out,
            cover,
            before: cover,
        })
    }

    pub(super) fn coming_in(under_way: Option<&Self>, look: Look) -> Self {
        let cover = under_way.map_or(1.0, |it| it.cover);
        Self { look, errand: Errand::Dip, phase: Phase::In, cover, before: cover }
    }

    pub(super) fn note_tick(&mut self) {
        if self.phase == Phase::Asked {
            self.phase = Phase::Covered;
        }
    }

    pub(super) fn is_moving(&self) -> bool {
        (self.phase, &self.errand) != (Phase::Covered, &Errand::Stay)
    }
}

/// Does for a paused world's fade what a step would.
#[derive(Reflect, Default)]
pub(super) struct AdvanceFade;

pub(super) fn advance_in_pause(world: &mut World, _: AdvanceFade) -> Result {
    advance_a_tick(world)
}

pub(super) fn advance_a_tick(world: &mut World) -> Result {
    if world.singleton::<FadeState>().is_none() {
        return Ok(());
    }
    world.singleton_mut().into_iter().for_each(FadeState::note_tick);
    advance(world, f32::INFINITY)
}

pub(super) fn advance_a_frame(world: &mut World) -> Result {
    advance(world, LONGEST_FRAME)
}

fn advance(world: &mut World, longest: f32) -> Result {
    let Some(mut fade) = world.singleton::<FadeState>().cloned() else { return Ok(()) };
    let dt = world.singleton::<Time>().map_or(0.0, |time| time.dt).min(longest);
    let [out, back_in] = fade.look.seconds.map(|it| if it > 0.0 { dt / it } else { 1.0 });
    let Some(flow) = world.singleton_mut::<Flow>() else { return Ok(()) };
    fade.before = fade.cover;
    if fade.phase == Phase::Covered && fade.errand != Errand::Stay && !flow.is_loading() {
        fade.phase = Phase::In;
    } else if fade.phase == Phase::In {
        fade.cover = (fade.cover - back_in).max(0.0);
        if fade.cover <= SLACK {
            world.remove_singleton::<FadeState>();
            return Ok(world.broadcast(Entity::NONE, FADED_IN, ())?);
        }
    } else if fade.phase == Phase::Out {
        fade.cover = (fade.cover + out).min(1.0);
        if fade.cover >= 1.0 - SLACK {
            (fade.cover, fade.phase) = (1.0, Phase::Asked);
            match &fade.errand {
                Errand::Switch(path) => flow.switch(path),
                Errand::Reset => flow.reset(),
                Errand::Dip | Errand::Stay => {}
            }
            world.broadcast(Entity::NONE, FADED_OUT, ())?;
        }
    }
    world.insert_singleton(fade);
    Ok(())
}
