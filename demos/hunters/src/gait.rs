//! How every figure gets about.

use windback::prelude::*;

/// Slows whatever is in this trigger.
#[derive(Reflect, Clone, Default)]
pub(crate) struct Mud {
    /// The share of its speed that a figure keeps.
    pace: f32,
}

pub(crate) fn place_of(cx: &Context, node: Entity) -> Result<Vec2> {
    Ok(cx.get_at::<Transform>(node)?.xy())
}

/// Eases the node toward a velocity, and has its sprite show that.
pub(crate) fn go(cx: &mut Context, wanted: Vec2) -> Result {
    let (me, ease) = (cx.node(), (10.0 * cx.dt()).min(1.0));
    let zones: Vec<_> = cx.collision_2d()?.inside(me).collect();
    let pace = zones.iter().find_map(|&zone| cx.get_at::<Mud>(zone).ok()).map_or(1.0, |it| it.pace);
    let mover = cx.get_mut::<Mover2d>()?;
    mover.velocity = mover.velocity.lerp(wanted * pace, ease);

    if wanted.x.abs() > 0.3 {
        cx.get_mut::<Sprite>()?.flip_x = wanted.x < 0.0;
    }
    let (speed, flipbook) = (wanted.length() * pace, cx.get_mut::<Flipbook>()?);
    let figure = flipbook.clip.split('.').next().unwrap_or_default();
    let clip = format!("{figure}.{}", if speed > 0.3 { "walk" } else { "rest" });
    flipbook.play(&clip);
    flipbook.rate = (speed > 0.3).then_some(4.0 + 2.0 * speed);
    Ok(())
}

/// A stroll that turns now and then, and away from whatever it bumps into.
#[derive(Reflect, Clone, Default)]
pub(crate) struct Stroll {
    /// Of length one, or zero in a rest.
    heading: Vec2,
    /// Until it chooses again.
    seconds: f32,
}

impl Stroll {
    /// `rests` is the share of its time for which it stands.
    pub(crate) fn heading(&mut self, cx: &mut Context, rests: f32) -> Result<Vec2> {
        let me = cx.node();
        self.seconds -= cx.dt();
        if self.seconds <= 0.0 {
            let rng = cx.rng()?;
            let (sin, cos) = scalar::sin_cos(rng.range(0.0..std::f32::consts::TAU));
            self.heading = if rng.chance(rests) { Vec2::ZERO } else { Vec2::new(cos, sin) };
            self.seconds = rng.range(1.0..3.5);
        }
        let wall = cx.collision_2d()?.moved(me).and_then(|moved| moved.wall());
        if let Some(wall) = wall.filter(|wall| wall.normal.dot(self.heading) < 0.0) {
            self.heading = self.heading.reflect(wall.normal);
        }
        Ok(self.heading)
    }
}
