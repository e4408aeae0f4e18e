//! The ellipsoids.

use std::f32::consts::TAU;

use windback::prelude::*;

/// Sets copies of some inactive nodes down on the level, evenly over a disc.
#[derive(Reflect, Clone, Default)]
pub(crate) struct Herd {
    /// Each copy is of the next of these.
    templates: Vec<Entity>,
    count: u16,
    /// In metres.
    radius: f32,
}

/// The turn from each seed of a sunflower to the next, in radians.
const GOLDEN_ANGLE: f32 = 2.399_963;

impl Aspect for Herd {
    fn start(&mut self, cx: &mut Context) -> Result {
        let herd = cx.node();
        for (index, &template) in (1..=self.count).zip(self.templates.iter().cycle()) {
            let out = self.radius * (f32::from(index) / f32::from(self.count)).sqrt();
            let above =
                Quat::from_rotation_y(f32::from(index) * GOLDEN_ANGLE) * Vec3::new(out, 50.0, 0.0);
            let level = cx.singleton::<Physics>()?.world();
            let Some(ground) =
                level.cast_ray(Ray::new(above, -Vec3::Y), 100.0, &Filter::default())?
            else {
                continue;
            };
            let (member, heading) =
                (cx.world_mut().duplicate(template, Some(herd))?, cx.rng()?.range(0.0..TAU));
            let transform = cx.get_mut_at::<Transform>(member)?;
            transform.translation = ground.point + Vec3::Y;
            transform.rotate_y(heading);
        }
        Ok(())
    }
}

/// Walks its character in curves, hops now and then, and turns from what it runs into.
#[derive(Reflect, Clone, Default)]
pub(crate) struct Wanderer {
    /// In metres a second.
    speed: f32,
    /// In radians a second.
    veer: f32,
}

impl Aspect for Wanderer {
    fn fixed_update(&mut self, cx: &mut Context) -> Result {
        let (dt, moved) = (cx.dt(), cx.singleton::<Physics>()?.moved(cx.node()));
        let Some(is_blocked) = moved.filter(|it| it.ground.is_some()).map(|it| it.wall.is_some())
        else {
            return Ok(());
        };
        if cx.rng()?.chance(dt) {
            self.veer = cx.rng()?.range(-0.8..0.8);
        }
        let hop = if cx.rng()?.chance(0.15 * dt) { 4.0 } else { 0.0 };
        let transform = cx.get_mut::<Transform>()?;
        transform.rotate_y(if is_blocked { 8f32.copysign(self.veer) } else { self.veer } * dt);
        let velocity = transform.forward() * self.speed + Vec3::Y * hop;
        cx.get_mut::<Body>()?.velocity = velocity;
        Ok(())
    }
}
