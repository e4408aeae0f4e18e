//! gilrs's events as [`RawEvent`]s.

use gilrs::{Axis, Button, EventType};
use windback_input::{PadAxis, PadButton, PadId, RawEvent};

pub(super) fn event(pad: PadId, event: EventType) -> Option<RawEvent> {
    Some(match event {
        EventType::Connected => RawEvent::PadConnected { pad },
        EventType::Disconnected => RawEvent::PadDisconnected { pad },
        // Every press and release comes with one of these.
        EventType::ButtonChanged(which, value, _) => {
            RawEvent::PadButton { pad, button: button(which)?, value }
        }
        EventType::AxisChanged(which, value, _) => return axis(pad, which, value),
        _ => return None,
    })
}

fn axis(pad: PadId, axis: Axis, value: f32) -> Option<RawEvent> {
    let stick = |axis| Some(RawEvent::PadAxis { pad, axis, value });
    let trigger = |button| Some(RawEvent::PadButton { pad, button, value: (value + 1.0) / 2.0 });
    match axis {
        Axis::LeftStickX => stick(PadAxis::LeftX),
        Axis::LeftStickY => stick(PadAxis::LeftY),
        Axis::RightStickX => stick(PadAxis::RightX),
        Axis::RightStickY => stick(PadAxis::RightY),
        // The triggers of a pad that is not in gilrs's list of layouts.
        Axis::LeftZ => trigger(PadButton::LeftTrigger),
        Axis::RightZ => trigger(PadButton::RightTrigger),
        _ => None,
    }
}

fn button(button: Button) -> Option<PadButton> {
    Some(match button {
        Button::South => PadButton::South,
        Button::East => PadButton::East,
        Button::West => PadButton::West,
        Button::North => PadButton::North,
        Button::DPadLeft => PadButton::Left,
        Button::DPadRight => PadButton::Right,
        Button::DPadDown => PadButton::Down,
        Button::DPadUp => PadButton::Up,
        Button::Select => PadButton::Select,
        Button::Start => PadButton::Start,
        Button::Mode => PadButton::Home,
        Button::LeftTrigger => PadButton::LeftBumper,
        Button::RightTrigger => PadButton::RightBumper,
        Button::LeftTrigger2 => PadButton::LeftTrigger,
        Button::RightTrigger2 => PadButton::RightTrigger,
        Button::LeftThumb => PadButton::LeftStickClick,
        Button::RightThumb => PadButton::RightStickClick,
        Button::C | Button::Z | Button::Unknown => return None,
    })
}

#[cfg(test)]
mod tests {
    use gilrs::Button::*;

    use super::*;

    #[test]
    fn every_button_has_a_source_and_gilrss_first_triggers_are_the_bumpers() {
        let theirs = [
            South,
            East,
            West,
            North,
            DPadLeft,
            DPadRight,
            DPadDown,
            DPadUp,
            Select,
            Start,
            Mode,
            LeftTrigger,
            RightTrigger,
            LeftThumb,
            RightThumb,
            LeftTrigger2,
            RightTrigger2,
        ];
        let ours = PadButton::ALL.iter().copied().take_while(|&it| it != PadButton::LeftStickLeft);
        assert!(theirs.map(button).into_iter().eq(ours.map(Some)));
    }

    #[test]
    fn a_trigger_that_comes_as_an_axis_rests_at_zero() {
        let (pad, button) = (PadId(3), PadButton::LeftTrigger);
        assert_eq!(
            axis(pad, Axis::LeftZ, -1.0),
            Some(RawEvent::PadButton { pad, button, value: 0.0 })
        );
    }
}
