//! The rules: who is in the meadow, and how it is going.

use windback::collision2d::{Affine2, Geometry2d};
use windback::prelude::*;

use crate::hunter::Hunter;
use crate::sheep::{Mood, Sheep};

/// How many sheep there are of each kind.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    /// Out in the meadow, by themselves.
    pub wandering: u32,
    /// Behind the leader.
    pub following: u32,
    /// In the pen.
    pub safe: u32,
    /// Caught by a hunter.
    pub lost: u32,
}

impl Tally {
    pub(crate) fn is_over(&self) -> bool {
        self.wandering + self.following == 0 && self.safe + self.lost > 0
    }
}

/// Scatters copies of two inactive nodes over the meadow, and keeps the tally.
#[derive(Reflect, Clone, Default)]
pub(crate) struct Night {
    sheep: Entity,
    hunter: Entity,
    /// The nodes below which the copies go.
    flock: Entity,
    pack: Entity,
    sheep_count: u32,
    hunter_count: u32,
}

/// Puts a copy at a place within a box that is clear of everything, if it finds one.
fn scatter(cx: &mut Context, template: Entity, parent: Entity, min: Vec2, max: Vec2) -> Result {
    let room = Geometry2d::new(&Shape2d::Circle { radius: 0.9 })?;
    for _ in 0..100 {
        let place = cx.rng()?.point(min.extend(0.0), max.extend(0.0));
        let (pose, all) =
            (Affine2::from_translation(place.truncate()), Filter2d::default().with_triggers(true));
        if cx.collision_2d()?.overlapping(&room, pose, all).is_empty() {
            let copy = cx.world_mut().duplicate(template, Some(parent))?;
            return Ok(cx.world_mut().teleport(copy, Transform::from_translation(place))?);
        }
    }
    Err(Error::msg("the meadow is full"))
}

impl Aspect for Night {
    fn start(&mut self, cx: &mut Context) -> Result {
        for _ in 0..self.sheep_count {
            scatter(cx, self.sheep, self.flock, Vec2::new(-7.0, -7.0), Vec2::new(14.0, 7.0))?;
        }
        for _ in 0..self.hunter_count {
            scatter(cx, self.hunter, self.pack, Vec2::new(8.0, -7.0), Vec2::new(14.0, 7.0))?;
        }
        Ok(())
    }

    fn fixed_update(&mut self, cx: &mut Context) -> Result {
        let (world, mut tally, mut danger) = (cx.world(), Tally::default(), 0.0_f32);
        for &sheep in world.children(self.flock) {
            *match world.aspect::<Sheep>(sheep)?.mood {
                Mood::Wandering => &mut tally.wandering,
                Mood::Following => &mut tally.following,
                Mood::Safe => &mut tally.safe,
            } += 1;
        }
        tally.lost =
            self.sheep_count.saturating_sub(tally.wandering + tally.following + tally.safe);
        for &hunter in world.children(self.pack) {
            danger = danger.max(world.aspect::<Hunter>(hunter)?.menace);
        }
        // The music has a pulse while there are sheep to lead, and drums while they are hunted.
        cx.set_sound_parameter("danger", danger.max(if tally.following > 0 { 0.3 } else { 0.0 }));
        *cx.singleton_mut()? = tally;
        if cx.action("again").pressed() {
            cx.flow()?.reset();
        }
        Ok(())
    }
}

/// Goes when its flipbook has played.
#[derive(Reflect, Clone, Default)]
pub(crate) struct Puff;

impl Aspect for Puff {
    fn interface(interface: &mut Interface<Self>) {
        interface.on(FLIPBOOK_FINISHED, |_, cx, _| Ok(cx.destroy()?));
    }
}
