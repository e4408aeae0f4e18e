//! winit's input events as [`RawEvent`]s.

use windback_input::{Key, MouseButton, RawEvent, TouchPhase};
use windback_math::Vec2;
use winit::event::{MouseScrollDelta, WindowEvent};
use winit::keyboard::{KeyCode, PhysicalKey};

/// How many logical pixels of a touchpad's scrolling count as one notch of a wheel.
const PIXELS_PER_NOTCH: f32 = 40.0;

pub(crate) fn vector(x: f64, y: f64) -> Vec2 {
    Vec2::new(x as f32, y as f32)
}

pub(crate) fn input(event: &WindowEvent, scale: f32) -> Option<RawEvent> {
    Some(match *event {
        // Synthetic events tell of keys that were held as the focus moved, such as Alt and Tab.
        WindowEvent::KeyboardInput { ref event, is_synthetic: false, .. } => {
            let PhysicalKey::Code(code) = event.physical_key else { return None };
            RawEvent::Key { key: key(code)?, pressed: event.state.is_pressed() }
        }
        WindowEvent::MouseInput { state, button: which, .. } => {
            RawEvent::MouseButton { button: button(which)?, pressed: state.is_pressed() }
        }
        WindowEvent::CursorMoved { position, .. } => {
            RawEvent::CursorMoved { position: vector(position.x, position.y) }
        }
        WindowEvent::CursorLeft { .. } => RawEvent::CursorLeft,
        WindowEvent::MouseWheel { delta, .. } => RawEvent::Wheel { delta: notches(delta, scale) },
        WindowEvent::Touch(touch) => RawEvent::Touch {
            finger: touch.id,
            phase: match touch.phase {
                winit::event::TouchPhase::Started => TouchPhase::Started,
                winit::event::TouchPhase::Moved => TouchPhase::Moved,
                winit::event::TouchPhase::Ended => TouchPhase::Ended,
                winit::event::TouchPhase::Cancelled => TouchPhase::Cancelled,
            },
            position: vector(touch.location.x, touch.location.y),
        },
        _ => return None,
    })
}

fn notches(delta: MouseScrollDelta, scale: f32) -> Vec2 {
    let notches = match delta {
        MouseScrollDelta::LineDelta(x, y) => Vec2::new(x, y),
        MouseScrollDelta::PixelDelta(pixels) => {
            vector(pixels.x, pixels.y) / (PIXELS_PER_NOTCH * scale)
        }
    };
    // winit gives the way that the content moves, which is leftward for a push to the right.
    Vec2::new(-notches.x, notches.y)
}

fn button(button: winit::event::MouseButton) -> Option<MouseButton> {
    use winit::event::MouseButton as From;
    match button {
        From::Left => Some(MouseButton::Left),
        From::Right => Some(MouseButton::Right),
        From::Middle => Some(MouseButton::Middle),
        From::Back => Some(MouseButton::Back),
        From::Forward => Some(MouseButton::Forward),
        From::Other(_) => None,
    }
}

/// A key without `=>` has one name on both sides.
macro_rules! keys {
    ($($code:ident => $key:ident),* ; $($same:ident),*) => {
        pub(crate) fn key(code: KeyCode) -> Option<Key> {
            match code {
                $(KeyCode::$code => Some(Key::$key),)*
                $(KeyCode::$same => Some(Key::$same),)*
                _ => None,
            }
        }

        #[cfg(test)]
        const CODES: &[KeyCode] = &[$(KeyCode::$code,)* $(KeyCode::$same,)*];
    };
}

keys! {
    KeyA => A, KeyB => B, KeyC => C, KeyD => D, KeyE => E, KeyF => F, KeyG => G, KeyH => H,
    KeyI => I, KeyJ => J, KeyK => K, KeyL => L, KeyM => M, KeyN => N, KeyO => O, KeyP => P,
    KeyQ => Q, KeyR => R, KeyS => S, KeyT => T, KeyU => U, KeyV => V, KeyW => W, KeyX => X,
    KeyY => Y, KeyZ => Z;
    Digit0, Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9,
    Backquote, Minus, Equal, BracketLeft, BracketRight, Backslash, Semicolon, Quote, Comma,
    Period, Slash, IntlBackslash, IntlRo, IntlYen,
    Space, Enter, Tab, Backspace, Escape, CapsLock, ContextMenu,
    ShiftLeft, ShiftRight, ControlLeft, ControlRight, AltLeft, AltRight, SuperLeft, SuperRight,
    ArrowLeft, ArrowRight, ArrowUp, ArrowDown,
    Insert, Delete, Home, End, PageUp, PageDown, PrintScreen, ScrollLock, Pause,
    F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12, F13, F14, F15, F16, F17, F18, F19, F20,
    F21, F22, F23, F24,
    NumLock, Numpad0, Numpad1, Numpad2, Numpad3, Numpad4, Numpad5, Numpad6, Numpad7, Numpad8,
    Numpad9, NumpadAdd, NumpadSubtract, NumpadMultiply, NumpadDivide, NumpadDecimal, NumpadComma,
    NumpadEqual, NumpadEnter,
    Convert, NonConvert, KanaMode, Lang1, Lang2,
    MediaPlayPause, MediaStop, MediaTrackNext, MediaTrackPrevious, AudioVolumeUp,
    AudioVolumeDown, AudioVolumeMute
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_key_comes_from_the_code_of_its_name() {
        for wanted in Key::ALL {
            let code = CODES.iter().find(|code| key(**code) == Some(*wanted));
            let code = format!("{:?}", code.unwrap_or_else(|| panic!("no code gives {wanted:?}")));
            assert_eq!(code.strip_prefix("Key").unwrap_or(&code), wanted.name());
        }
    }

    #[test]
    fn a_touch_keeps_its_finger_and_its_pixels() {
        let touch = WindowEvent::Touch(winit::event::Touch {
            device_id: winit::event::DeviceId::dummy(),
            phase: winit::event::TouchPhase::Cancelled,
            location: (30.0, 40.0).into(),
            force: None,
            id: 7,
        });
        let (phase, position) = (TouchPhase::Cancelled, Vec2::new(30.0, 40.0));
        assert_eq!(input(&touch, 2.0), Some(RawEvent::Touch { finger: 7, phase, position }));
    }

    #[test]
    fn a_touchpad_scrolls_as_far_at_any_scale() {
        let swipe = |scale: f64| MouseScrollDelta::PixelDelta((-40.0 * scale, 80.0 * scale).into());
        assert_eq!(notches(swipe(1.0), 1.0), Vec2::new(1.0, 2.0));
        assert_eq!(notches(swipe(2.0), 2.0), Vec2::new(1.0, 2.0));
    }
}
