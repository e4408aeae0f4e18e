use crate::input::{RawEvent, TouchPhase};
use crate::math::{UVec2, Vec2};

/// The presentation's singleton for the window's size and the pointer's place in it. It follows
/// the game's raw events, so it is there with no window too.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Screen {
    /// In physical pixels. With no window it starts as `--size`.
    pub size: UVec2,
    /// Physical pixels for each logical one.
    pub scale_factor: f32,
    /// Where the cursor is, or the finger that landed last, in physical pixels from the top left.
    /// In the frame of a press it is where that was, though the pointer has moved on since.
    pub pointer: Option<Vec2>,
    latest: Option<Vec2>,
    finger: Option<u64>,
    /// The frame that is shown the last press.
    pressed_for: u64,
}

impl Screen {
    pub(in crate::render) fn new(size: UVec2) -> Self {
        Self { size, scale_factor: 1.0, pointer: None, latest: None, finger: None, pressed_for: 0 }
    }

    /// Takes in an event for the frame of this number, which is from 1.
    pub(in crate::render) fn hear(&mut self, event: &RawEvent, frame: u64) {
        let mut is_press = false;
        match *event {
            RawEvent::Resized { size } => self.size = size.as_uvec2(),
            RawEvent::Rescaled { factor } if factor > 0.0 && factor.is_finite() => {
                self.scale_factor = factor;
            }
            RawEvent::CursorMoved { position } => self.latest = Some(position),
            RawEvent::CursorLeft => self.latest = None,
            RawEvent::MouseButton { pressed, .. } => is_press = pressed,
            RawEvent::Touch { finger, phase, position } => {
                is_press = phase == TouchPhase::Started;
                if is_press || self.finger == Some(finger) {
                    (self.finger, self.latest) = (Some(finger), Some(position));
                }
            }
            _ => {}
        }
        self.catch_up(frame);
        if is_press {
            self.pressed_for = frame;
        }
    }

    pub(in crate::render) fn catch_up(&mut self, frame: u64) {
        if self.pressed_for != frame {
            self.pointer = self.latest;
        }
    }
}
