//! Keeps the dish as large as the window allows.

use std::f32::consts::FRAC_PI_2;

use windback::prelude::*;

/// Turns its node's camera on its side where the window is tall.
#[derive(Reflect, Clone, Default)]
pub(crate) struct Eye {
    /// What must show when it is upright, in units across and up the window.
    wide: Vec2,
    /// The same when it is on its side.
    tall: Vec2,
}

impl Aspect for Eye {
    fn interface(interface: &mut Interface<Self>) {
        interface.requires::<Camera2d>();
    }

    fn update(&mut self, cx: &mut Context) -> Result {
        let window = cx.singleton::<Screen>()?.size.as_vec2();
        let is_tall = (window / self.tall).min_element() > (window / self.wide).min_element();
        let (size, angle) = if is_tall { (self.tall, FRAC_PI_2) } else { (self.wide, 0.0) };
        if cx.get::<Camera2d>()?.framing != (Framing::Fit { size }) {
            cx.get_mut::<Camera2d>()?.framing = Framing::Fit { size };
            cx.get_mut::<Transform>()?.set_angle(angle);
        }
        Ok(())
    }
}
