use std::f32::consts::FRAC_PI_2;

use crate::input::{Binding, Button, Key, MouseButton, PadButton, Source, Trigger};
use crate::math::{EulerRot, Quat, Transform, scalar};
use crate::reflect::Reflect;
use crate::runtime::{App, GameContext, Plugin};
use crate::scene::{Aspect, Context, Result};

/// Flies a presentation node: W, A, S and D move it, Q and E lower and raise it, and Shift hurries.
/// The arrow keys turn it, as does the mouse while its right button is down. The wheel sets the speed.
///
/// On a gamepad the sticks move and turn it, the triggers lower and raise it, and the bumpers set the speed.
#[derive(Reflect, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FlyCamera {
    /// In metres a second.
    #[reflect(min = 0.0)]
    pub speed: f32,
}

impl FlyCamera {
    /// One that flies at `speed` metres a second.
    pub fn new(speed: f32) -> Self {
        Self { speed }
    }
}

impl Default for FlyCamera {
    fn default() -> Self {
        Self::new(5.0)
    }
}

/// How many times faster it is while hurrying.
const HURRY: f32 = 4.0;
/// Radians a second, by key.
const TURN_RATE: f32 = 1.2;
/// Radians for each count of the mouse.
const MOUSE_TURN: f32 = 0.0025;
/// At the pole itself, yaw could not be told from roll.
const STEEPEST: f32 = FRAC_PI_2 - 0.01;

impl Aspect for FlyCamera {
    fn update(&mut self, cx: &mut Context) -> Result {
        self.speed *= scalar::exp2(cx.action("fly.speed").value() / 4.0);
        let speed = if cx.action("fly.hurry").held() { self.speed * HURRY } else { self.speed };
        let travel = cx.action("fly.move").vec3().clamp_length_max(1.0) * speed * cx.dt();
        let turn = cx.action("fly.turn").vec2() * TURN_RATE * cx.dt()
            - cx.action("fly.look").vec2() * MOUSE_TURN;

        let capture = cx.action("fly.capture");
        if capture.pressed() || capture.released() {
            cx.controls()?.capture_cursor(capture.held());
        }

        let transform = cx.get_mut::<Transform>()?;
        if turn.length_squared() > 0.0 {
            let (yaw, pitch, _) = transform.rotation.to_euler(EulerRot::YXZ);
            transform.rotation = Quat::from_euler(
                EulerRot::YXZ,
                yaw + turn.x,
                (pitch + turn.y).clamp(-STEEPEST, STEEPEST),
                0.0,
            );
        }
        transform.translation += transform.rotation * travel.with_y(0.0);
        transform.translation.y += travel.y;
        Ok(())
    }

    fn deactivate(&mut self, cx: &mut Context) -> Result {
        let capture = cx.action("fly.capture");
        if capture.held() || capture.released() {
            cx.controls()?.capture_cursor(false);
        }
        Ok(())
    }
}

/// Registers [`FlyCamera`] and binds its actions, whose names start with `fly.`.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct FlyCameraPlugin;

impl Plugin for FlyCameraPlugin {
    fn build(&mut self, app: &mut App) {
        use PadButton::{
            LeftStickDown, LeftStickLeft, LeftStickRight, LeftStickUp, LeftTrigger, RightTrigger,
        };
        let by_pad =
            [LeftStickLeft, LeftStickRight, LeftTrigger, RightTrigger, LeftStickUp, LeftStickDown];
        let bumpers = Binding::axis(PadButton::LeftBumper, PadButton::RightBumper);
        let bindings = [
            ("fly.move", Binding::axis3([Key::A, Key::D, Key::Q, Key::E, Key::W, Key::S])),
            ("fly.move", Binding::axis3(by_pad)),
            (
                "fly.turn",
                Binding::axis2([Key::ArrowRight, Key::ArrowLeft, Key::ArrowDown, Key::ArrowUp]),
            ),
            ("fly.turn", Binding::new(Source::RIGHT_STICK).curve(2.0).scale(2.0).invert_x()),
            ("fly.look", Binding::new(Source::MouseMotion).hold(MouseButton::Right)),
            ("fly.look", Source::Drag.into()),
            ("fly.capture", MouseButton::Right.into()),
            ("fly.speed", Source::Wheel.into()),
            ("fly.speed", bumpers.trigger(Trigger::Press)),
            ("fly.hurry", Button::Shift.into()),
            ("fly.hurry", PadButton::LeftStickClick.into()),
        ];
        app.aspect::<FlyCamera>();
        for (action, binding) in bindings {
            app.bind_presentation(action, binding);
        }
    }
}
