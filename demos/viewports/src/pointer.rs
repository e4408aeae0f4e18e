//! What the pointer does. It is only for show, so it reaches both games by commands.

use windback::prelude::*;
use windback::render::Area;

use crate::bricks::Steer;

/// Plays the game on the screen while the pointer is over that. Elsewhere, it looks through the
/// scope, and drops a ball on a click.
#[derive(Reflect, Clone, Default)]
pub(crate) struct Pointer {
    /// The viewport that draws the scope's picture.
    lens: Entity,
    /// The viewport that lays it over the window.
    eyepiece: Entity,
    /// What the scope looks at while the pointer is outside the window.
    rest: Entity,
    /// Whether the scope has been put away.
    stowed: bool,
    /// Where the pointer was, so that one which lies still leaves the bat to the keys.
    last: Option<Vec2>,
}

impl Aspect for Pointer {
    fn update(&mut self, cx: &mut Context) -> Result {
        self.stowed ^= cx.action("scope").pressed();
        let screen = cx.singleton::<Screen>()?.clone();
        let has_moved = std::mem::replace(&mut self.last, screen.pointer) != screen.pointer;
        let size = screen.size.as_vec2().max(Vec2::ONE);
        let rest = cx.world().world_transform(self.rest)?.translation.into();

        let viewports = Viewports::of(cx.world());
        let drawn_at = || viewports.panes().iter().find_map(|pane| pane.project(rest));
        let point = screen.pointer.or_else(drawn_at).unwrap_or(Vec2::NEG_ONE);
        let aim = viewports.at(point);
        let hit = aim.and_then(|aim| cx.world().spatial().cast_ray(aim.ray, 200.0, |_| true));
        let within = aim.zip(hit).and_then(|(aim, hit)| viewports.through(aim, hit.node));
        let within = within.and_then(|aim| Some((aim.pane.world()?.to_owned(), aim.ray)));
        let sight = aim.map(|aim| aim.ray).filter(|_| within.is_none() && !self.stowed);

        if let Some((world, ray)) = &within {
            if has_moved && screen.pointer.is_some() {
                // The camera there is orthographic, so the ray starts over what it points at.
                cx.flow()?.world(world).send(&Steer(ray.origin.x));
            }
        } else if let Some(hit) = hit.filter(|_| cx.action("drop").pressed()) {
            cx.send(&DropBall(hit.point + Vec3::Y * 3.0))?;
        }

        for node in [self.lens, self.eyepiece] {
            cx.world_mut().set_active(node, sight.is_some())?;
        }
        if let Some(ray) = sight {
            let up = if ray.direction.y < -0.999 { Vec3::NEG_Z } else { Vec3::Y };
            *cx.get_mut_at(self.lens)? =
                Transform::from_translation(ray.origin).looking_at(ray.at(10.0), up);
            let radius = size.y * 0.14;
            cx.get_mut_at::<Viewport>(self.eyepiece)?.area =
                Area::new((point - radius).round() / size, (point + radius).round() / size);
        }
        Ok(())
    }
}

/// Lets a ball fall from a place.
#[derive(Reflect, Default)]
pub(crate) struct DropBall(Vec3);

pub(crate) fn drop_ball(world: &mut World, DropBall(from): DropBall) -> Result {
    let ball = world.duplicate(world.find_path(None, "ball")?, None)?;
    Ok(world.teleport(ball, Transform::from_translation(from))?)
}
