//! The wanderers, which turn into followers.

use windback::prelude::*;

use crate::gait::{self, Stroll, place_of};
use crate::layer;

/// A follower that falls this far behind wanders off.
const STRAY: f32 = 8.0;

#[derive(Reflect, Clone, Copy, Default, PartialEq)]
pub(crate) enum Mood {
    #[default]
    Wandering,
    Following,
    Safe,
}

/// Grazes until the lantern finds it, and then follows that to the pen.
#[derive(Reflect, Clone, Default)]
pub(crate) struct Sheep {
    leader: Entity,
    pen: Entity,
    pub(crate) mood: Mood,
    stroll: Stroll,
}

impl Sheep {
    fn entered(&mut self, cx: &mut Context, &zone: &Entity) -> Result {
        let at = place_of(cx, cx.node())?.extend(0.0);
        let is_lantern = cx.world().parent(zone) == Some(self.leader);
        if zone == self.pen && self.mood != Mood::Safe {
            self.mood = Mood::Safe;
            let meets = layer::WALLS | layer::GATE | layer::PENNED;
            *cx.get_mut()? = Collider2d::default().with_layers(layer::PENNED).with_mask(meets);
            cx.play_sound_at(SoundEffect::new("score").with_pitch_spread(0.06), at);
        } else if is_lantern && self.mood == Mood::Wandering {
            self.mood = Mood::Following;
            cx.play_sound_at(SoundEffect::new("join").with_pitch_spread(0.12), at);
        }
        Ok(())
    }
}

impl Aspect for Sheep {
    fn interface(interface: &mut Interface<Self>) {
        interface.handler_with("entered", Self::entered);
    }

    fn fixed_update(&mut self, cx: &mut Context) -> Result {
        let at = place_of(cx, cx.node())?;
        let (to_leader, to_pen) = (place_of(cx, self.leader)? - at, place_of(cx, self.pen)? - at);
        if self.mood == Mood::Following && to_leader.length() > STRAY {
            self.mood = Mood::Wandering;
        }
        let velocity = match self.mood {
            Mood::Following => {
                to_leader.normalize_or_zero() * (3.0 * (to_leader.length() - 1.3)).clamp(0.0, 4.2)
            }
            Mood::Safe if to_pen.length() > 2.0 => to_pen.normalize() * 1.5,
            Mood::Safe | Mood::Wandering => self.stroll.heading(cx, 0.55)? * 0.8,
        };
        let tint =
            if self.mood == Mood::Following { Color::srgb(1.0, 0.92, 0.68) } else { Color::WHITE };
        cx.get_mut::<Sprite>()?.tint = tint;
        gait::go(cx, velocity)
    }
}
