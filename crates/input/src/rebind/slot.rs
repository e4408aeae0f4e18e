//! The place of one button in a map.

use crate::{Binding, Button, Device, InputMap, Trigger};

/// One button of one binding of an action: a cell on a screen of controls.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Slot {
    /// The action's name.
    pub action: String,
    /// The device.
    pub device: Device,
    /// Which of the action's bindings for that device. One past the last is a new binding.
    pub index: usize,
    /// Which of the binding's [buttons](crate::Source::buttons): 3 is up, of two axes.
    pub part: usize,
}

impl Slot {
    /// The action's first binding on the keyboard or mouse.
    pub fn keys(action: &str) -> Self {
        Self { action: action.into(), device: Device::Keys, index: 0, part: 0 }
    }

    /// The action's first binding on a gamepad.
    pub fn pad(action: &str) -> Self {
        Self { device: Device::Pad, ..Self::keys(action) }
    }

    /// Another of the action's bindings for the same device.
    #[must_use]
    pub fn index(self, index: usize) -> Self {
        Self { index, ..self }
    }

    /// Another of the binding's buttons.
    #[must_use]
    pub fn part(self, part: usize) -> Self {
        Self { part, ..self }
    }
}

/// Every slot of a map, with its binding and its button.
pub(super) fn slots(map: &InputMap) -> impl Iterator<Item = (Slot, &Binding, Button)> {
    map.iter().flat_map(|(action, bindings)| {
        bindings.iter().enumerate().flat_map(move |(place, binding)| {
            let device = binding.source.device();
            let index = bindings[..place].iter().filter(|it| it.source.device() == device).count();
            let slot = move |part| Slot { action: action.into(), device, index, part };
            let buttons = binding.source.buttons().iter().enumerate();
            buttons.map(move |(part, &button)| (slot(part), binding, button))
        })
    })
}

/// Whether one press of a button that both have would drive both, for no good reason.
pub(super) fn compete(a: &Binding, b: &Binding, button: Button) -> bool {
    let holds_all = |a: &Binding, b: &Binding| {
        a.hold.iter().all(|held| b.hold.iter().any(|other| other.overlaps(*held)))
    };
    let is_tap_and_hold = |a: &Binding, b: &Binding| match (a.trigger, b.trigger) {
        (Trigger::Tap(shorter), Trigger::Hold(longer)) => shorter <= longer,
        _ => false,
    };
    let on_two_pads = button.is_pad() && a.player.zip(b.player).is_some_and(|(a, b)| a != b);
    holds_all(a, b)
        && holds_all(b, a)
        && !(on_two_pads || is_tap_and_hold(a, b) || is_tap_and_hold(b, a))
}
