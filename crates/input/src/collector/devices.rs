//! What every device is doing now.

use windback_math::Vec2;

use super::pads::Pads;
use super::touch::Finger;
use crate::Button;

#[derive(Clone, Debug)]
pub(super) struct Devices {
    /// The keys and mouse buttons that are down, each with whether something else took its press.
    down: Vec<(Button, bool)>,
    pub(super) pads: Pads,
    /// In the order of their landing.
    pub(super) fingers: Vec<Finger>,
    pub(super) cursor: Vec2,
    pub(super) cursor_inside: bool,
    pub(super) window: Vec2,
    /// The part of a notch that has not yet made a tap of `WheelUp` or `WheelDown`.
    wheel_rest: f32,
}

impl Default for Devices {
    fn default() -> Self {
        Self {
            down: Vec::new(),
            pads: Pads::default(),
            fingers: Vec::new(),
            cursor: Vec2::ZERO,
            cursor_inside: false,
            window: Vec2::new(1280.0, 720.0),
            wheel_rest: 0.0,
        }
    }
}

impl Devices {
    /// A key that repeats stays with whoever had its first press.
    pub(super) fn set(&mut self, button: Button, pressed: bool, taken: bool) {
        match self.down.iter().position(|&(other, _)| other == button) {
            None if pressed => self.down.push((button, taken)),
            Some(place) if !pressed => _ = self.down.remove(place),
            _ => {}
        }
    }

    pub(super) fn is_down(&self, button: Button) -> bool {
        self.down.iter().any(|&(other, taken)| !taken && other.overlaps(button))
    }

    pub(super) fn release_all(&mut self) {
        self.down.clear();
        self.fingers.clear();
        self.pads.release_all();
    }

    /// The button that a turn of the wheel taps, and how many times.
    pub(super) fn turn_wheel(&mut self, notches: f32) -> (Button, u8) {
        let turned_back = notches * self.wheel_rest < 0.0;
        let total = notches + if turned_back { 0.0 } else { self.wheel_rest };
        self.wheel_rest = total.fract();
        (if total > 0.0 { Button::WheelUp } else { Button::WheelDown }, total.abs() as u8)
    }
}
