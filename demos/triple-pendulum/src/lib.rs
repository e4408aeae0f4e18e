//! Three rods on hinges that the scene composes from one-axis constraints. The motion is chaotic,
//! and still replays exactly.

use windback::prelude::*;

/// Spins its body on a key.
#[derive(Reflect, Clone, Default)]
struct Kicker {
    /// In radians a second.
    spin: f32,
}

impl Aspect for Kicker {
    fn fixed_update(&mut self, cx: &mut Context) -> Result {
        if cx.action("kick").pressed() {
            cx.get_mut::<Body>()?.angular_velocity.z += self.spin;
        }
        Ok(())
    }
}

/// Drops marks along the path of a node of the simulation. It is only for show, so it runs once a
/// frame, in the presentation. While time runs backwards, it picks them up again.
#[derive(Reflect, Clone, Default)]
struct Trail {
    /// The node to follow.
    tip: Entity,
    /// The inactive node that each mark is a copy of.
    mark: Entity,
    /// Between marks, in metres.
    #[reflect(min = 0.01)]
    spacing: f32,
    /// Beyond this many marks, the oldest goes.
    length: usize,
    /// Where the last mark is.
    last: Option<Vec3>,
}

impl Aspect for Trail {
    fn update(&mut self, cx: &mut Context) -> Result {
        let (trail, tip) =
            (cx.node(), Vec3::from(cx.world().world_transform(self.tip)?.translation));
        let last = self.last.get_or_insert(tip);
        let is_rewinding = cx.rewind()?.is_rewinding();
        let mut kept = 0..cx.children().len();
        while last.distance(tip) > self.spacing {
            *last = last.move_towards(tip, self.spacing);
            if is_rewinding {
                kept.end = kept.end.saturating_sub(1);
                continue;
            }
            kept.end += 1;
            let mark = cx.world_mut().duplicate(self.mark, Some(trail))?;
            cx.get_mut_at::<Transform>(mark)?.translation = *last;
        }
        kept.start = kept.end.saturating_sub(self.length);
        let spare = [&cx.children()[..kept.start], &cx.children()[kept.end..]].concat();
        Ok(spare.into_iter().try_for_each(|mark| cx.world_mut().destroy(mark))?)
    }
}

/// The game, ready to run or to test.
pub fn app() -> App {
    let mut app = App::standard();
    app.assets(concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets"))
        .aspect::<Kicker>()
        .aspect::<Trail>()
        .bind("kick", Key::Space)
        .scene("triple-pendulum.scene.ron");
    app
}
