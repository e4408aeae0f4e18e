//! The character that the keys steer, and the camera behind it.

use windback::physics::{self, ShapeCast};
use windback::prelude::*;

/// Steers its character.
#[derive(Reflect, Clone, Default)]
pub(crate) struct Player {
    /// In metres a second.
    speed: f32,
    /// The upward speed of a jump.
    jump: f32,
    /// In radians a second.
    turn_rate: f32,
}

/// How fast its velocity may change on the ground and in the air, in metres a second squared.
const GRIP: (f32, f32) = (45.0, 12.0);

impl Aspect for Player {
    fn fixed_update(&mut self, cx: &mut Context) -> Result {
        let (walk, dt) = (cx.action("walk").vec2().clamp_length_max(1.0), cx.dt());
        let turn = cx.action("turn").value() * self.turn_rate * dt;
        let is_grounded = cx.singleton::<Physics>()?.is_grounded(cx.node());
        let jumps = is_grounded && cx.action("jump").pressed();

        let transform = cx.get_mut::<Transform>()?;
        transform.rotate_y(turn);
        let wanted = (transform.right() * walk.x + transform.forward() * walk.y) * self.speed;
        let velocity = &mut cx.get_mut::<Body>()?.velocity;
        let grip = if is_grounded { GRIP.0 } else { GRIP.1 };
        *velocity = velocity.move_towards(wanted.with_y(velocity.y), grip * dt);
        if jumps {
            velocity.y = self.jump;
        }
        Ok(())
    }
}

/// Keeps its node behind another, and this side of any wall or hill.
#[derive(Reflect, Clone, Default)]
pub(crate) struct Chase {
    target: Entity,
    /// With nothing in the way, in metres.
    distance: f32,
    /// In radians; below 0 it looks down.
    pitch: f32,
    /// How much nearer than `distance` it is.
    drawn_in: f32,
}

impl Aspect for Chase {
    fn update(&mut self, cx: &mut Context) -> Result {
        let target = Transform::from_affine(&cx.world().world_transform(self.target)?);
        let head = target.translation + Vec3::Y * 1.2;
        let rotation = target.rotation * Quat::from_rotation_x(self.pitch);
        let (back, lens) = (rotation * Vec3::Z, physics::Shape::sphere(0.3)?);

        let cast = ShapeCast::new(&lens, Ray::new(head, back), self.distance);
        let walls = Filter::default().with_kinematics(false).with_dynamics(false);
        let hit = cx.singleton::<Physics>()?.world().cast_shape(&cast, &walls)?;
        // It closes in at once, and backs off gently.
        let eased = self.drawn_in * scalar::exp(-3.0 * cx.dt());
        self.drawn_in = hit.map_or(0.0, |hit| self.distance - hit.distance).max(eased);

        let eye = cx.get_mut::<Transform>()?;
        (eye.translation, eye.rotation) = (head + back * (self.distance - self.drawn_in), rotation);
        Ok(())
    }
}
