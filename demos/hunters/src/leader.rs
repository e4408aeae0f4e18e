//! The player.

use windback::collision2d::{Affine2, Geometry2d};
use windback::prelude::*;

use crate::gait::{self, place_of};
use crate::hunter::Hunter;
use crate::layer;
use crate::night::Tally;

const SPEED: f32 = 5.0;
/// How far a shout carries, and the seconds until there is breath for the next.
const SHOUT_REACH: f32 = 4.5;
const BREATH: f32 = 3.0;

/// Walks with the keys, or to where the pointer last was, and shouts hunters away.
#[derive(Reflect, Clone, Default)]
pub(crate) struct Leader {
    /// The circle that shows a shout.
    ring: Entity,
    /// Where the pointer leads, until a key is pressed.
    goal: Option<Vec2>,
    /// Seconds until the next shout.
    breathless: f32,
}

impl Leader {
    /// From 0, just after a shout, to 1.
    pub(crate) fn breath(&self) -> f32 {
        1.0 - self.breathless / BREATH
    }

    fn shout(&mut self, cx: &mut Context, at: Vec2) -> Result {
        let earshot = Geometry2d::new(&Shape2d::Circle { radius: SHOUT_REACH })?;
        let (pose, hunters) =
            (Affine2::from_translation(at), Filter2d::default().with_mask(layer::HUNTERS));
        for hunter in cx.collision_2d()?.overlapping(&earshot, pose, hunters) {
            cx.world_mut().aspect_mut::<Hunter>(hunter)?.scare(at);
        }
        cx.play_sound_at(SoundEffect::new("alarm").with_pitch(0.7), at.extend(0.0));
        self.breathless = BREATH;
        Ok(())
    }
}

impl Aspect for Leader {
    fn fixed_update(&mut self, cx: &mut Context) -> Result {
        let (at, keys) = (place_of(cx, cx.node())?, cx.action("walk").vec2());
        self.goal = self.goal.filter(|_| keys == Vec2::ZERO);
        let toward = self.goal.map_or(keys, |goal| (goal - at) * 0.7);
        gait::go(cx, toward.clamp_length_max(1.0) * SPEED)?;

        self.breathless = (self.breathless - cx.dt()).max(0.0);
        let is_night = !cx.singleton::<Tally>()?.is_over();
        if is_night && self.breathless == 0.0 && cx.action("shout").pressed() {
            self.shout(cx, at)?;
        }
        let spread = ((BREATH - self.breathless) * 3.0).min(1.0);
        cx.world_mut().set_active(self.ring, spread < 1.0)?;
        if spread < 1.0 {
            *cx.get_mut_at(self.ring)? = Shape2d::Circle { radius: SHOUT_REACH * spread.sqrt() };
            cx.get_mut_at::<Renderer2d>(self.ring)?.stroke_width = 0.35 * (1.0 - spread);
        }
        Ok(())
    }
}

/// Sends the leader to a place. This is how the pointer gets into a recording.
#[derive(Reflect, Default)]
pub(crate) struct Lead(pub(crate) Vec2);

pub(crate) fn lead(world: &mut World, Lead(goal): Lead) -> Result {
    let leader = world.find_path(None, "leader")?;
    world.aspect_mut::<Leader>(leader)?.goal = Some(goal);
    Ok(())
}
