//! The wolves.

use windback::prelude::*;

use crate::gait::{self, Stroll, place_of};
use crate::layer;
use crate::sheep::{Mood, Sheep};

/// How far it sees a sheep that follows the lantern, and one in the dark.
const SIGHT: f32 = 7.5;
const DARK_SIGHT: f32 = 1.6;

/// Prowls, and runs down any sheep that it can see.
#[derive(Reflect, Clone, Default)]
pub(crate) struct Hunter {
    /// The node whose children are the sheep.
    flock: Entity,
    /// An inactive node, copied to where a sheep is caught.
    puff: Entity,
    /// Seconds until it hunts again.
    sated: f32,
    /// What it runs from, and for how many more seconds.
    fright: (Vec2, f32),
    /// How near it is to a catch, from 0 to 1.
    pub(crate) menace: f32,
    stroll: Stroll,
}

impl Hunter {
    pub(crate) fn scare(&mut self, from: Vec2) {
        (self.fright, self.sated) = ((from, 1.8), self.sated.max(4.0));
    }

    /// The way to the nearest sheep with no wall before it.
    fn prey(&self, cx: &mut Context, at: Vec2) -> Result<Option<Vec2>> {
        let (walls, mut nearest) = (Filter2d::default().with_mask(layer::WALLS), None::<Vec2>);
        for sheep in cx.world().children(self.flock).to_vec() {
            let sight = match cx.world().aspect::<Sheep>(sheep)?.mood {
                Mood::Following => SIGHT,
                Mood::Wandering => DARK_SIGHT,
                Mood::Safe => continue,
            };
            let way = place_of(cx, sheep)? - at;
            if way.length() < nearest.map_or(sight, |it| it.length().min(sight))
                && cx.collision_2d()?.cast_ray(at, way, way.length(), walls).is_none()
            {
                nearest = Some(way);
            }
        }
        Ok(nearest)
    }

    fn hit(&mut self, cx: &mut Context, touch: &Touch2d<Entity>) -> Result {
        if self.sated == 0.0 && cx.world().aspect::<Sheep>(touch.other).is_ok() {
            let place = *cx.get_at::<Transform>(touch.other)?;
            cx.world_mut().destroy(touch.other)?;
            let puff = cx.world_mut().duplicate(self.puff, None)?;
            cx.world_mut().teleport(puff, place)?;
            cx.play_sound_at("catch", place.translation);
            self.sated = 14.0;
        }
        Ok(())
    }
}

impl Aspect for Hunter {
    fn interface(interface: &mut Interface<Self>) {
        interface.handler_with("hit", Self::hit);
    }

    fn fixed_update(&mut self, cx: &mut Context) -> Result {
        let at = place_of(cx, cx.node())?;
        self.sated = (self.sated - cx.dt()).max(0.0);
        self.fright.1 = (self.fright.1 - cx.dt()).max(0.0);
        let prey = if self.sated == 0.0 { self.prey(cx, at)? } else { None };
        self.menace = prey.map_or(0.0, |way| 1.0 - 0.7 * way.length() / SIGHT);
        let velocity = match prey {
            _ if self.fright.1 > 0.0 => (at - self.fright.0).normalize_or(Vec2::X) * 5.0,
            Some(way) => way.normalize_or_zero() * 3.4,
            None => self.stroll.heading(cx, 0.15)? * 1.5,
        };

        // One that is not hungry passes among the sheep, so each hunt begins with a new touch.
        let mask = cx.get::<Collider2d>()?.mask;
        if (mask & layer::SHEEP != 0) != (self.sated == 0.0) {
            cx.get_mut::<Collider2d>()?.mask ^= layer::SHEEP;
        }
        cx.get_mut::<SoundEmitter>()?.playing = prey.is_some();
        if let Some(&mark) = cx.children().first() {
            cx.world_mut().set_active(mark, prey.is_some())?;
        }
        gait::go(cx, velocity)
    }
}
