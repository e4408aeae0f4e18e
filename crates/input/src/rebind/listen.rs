//! Tells which button a player means, when asked to press one.

use crate::collector::AT_REST;
use crate::{Button, Device, Key, PadButton, PadId, RawEvent};

/// How far a stick or trigger must go to be meant.
const FIRM: f32 = 0.6;

pub(super) enum Answer {
    /// A button, and the modifier keys that were held with it.
    Button(Button, Vec<Button>),
    Cancel,
}

/// It hears every event, so that what was already down when the question came is no answer.
#[derive(Clone, Debug, Default)]
pub(super) struct Listener {
    down: Vec<(Option<PadId>, Button)>,
    /// The button that gave the last answer, for as long as it stays down.
    answering: Option<(Option<PadId>, Button)>,
    /// Modifier keys that went down since the question. One is the answer only if it comes up alone.
    modifiers: Vec<Button>,
    pub(super) last_device: Option<Device>,
}

impl Listener {
    pub(super) fn begin(&mut self) {
        self.modifiers.clear();
    }

    /// The event that was heard last has answered the question.
    pub(super) fn answered(&mut self, event: &RawEvent) {
        self.answering = self.down.last().copied().filter(|&down| presses(event, down));
    }

    /// Whether an event that has been heard carries on the press that answered, as a key's repeat or a
    /// stick's further travel does.
    pub(super) fn is_rest_of_answer(&mut self, event: &RawEvent) -> bool {
        self.answering.take_if(|answering| !self.down.contains(answering));
        self.answering.is_some_and(|answering| presses(event, answering))
    }

    /// The answer, if this event is one to a question about `device`.
    pub(super) fn hear(&mut self, event: &RawEvent, device: Device) -> Option<Answer> {
        if matches!(event, RawEvent::Touch { .. }) {
            self.last_device = Some(Device::Touch);
        }
        let (button, pressed) = self.edge(event)?;
        if pressed {
            self.last_device = Some(if button.is_pad() { Device::Pad } else { Device::Keys });
        }
        let wants_keys = device == Device::Keys;
        match button {
            Button::Key(Key::Escape) if pressed => Some(Answer::Cancel),
            Button::Pad(PadButton::East) if pressed && wants_keys => Some(Answer::Cancel),
            _ if button.is_pad() == wants_keys => None,
            _ if pressed && button.either_side().is_some() => {
                self.modifiers.push(button);
                None
            }
            _ if pressed || self.modifiers.contains(&button) => {
                let others = self.modifiers.iter().filter(|&&other| other != button);
                let mut held: Vec<_> = others.filter_map(|it| it.either_side()).collect();
                held.sort_unstable();
                held.dedup();
                Some(Answer::Button(button, held))
            }
            _ => None,
        }
    }

    /// The button that this event puts down or lets up, unless it was so already.
    fn edge(&mut self, event: &RawEvent) -> Option<(Button, bool)> {
        match *event {
            RawEvent::Key { key, pressed } => self.set(None, key.into(), pressed),
            RawEvent::MouseButton { button, pressed } => self.set(None, button.into(), pressed),
            RawEvent::Wheel { delta } if delta.y > 0.0 => Some((Button::WheelUp, true)),
            RawEvent::Wheel { delta } if delta.y < 0.0 => Some((Button::WheelDown, true)),
            RawEvent::PadDisconnected { pad } => {
                self.down.retain(|&(by, _)| by != Some(pad));
                None
            }
            RawEvent::FocusLost => {
                *self = Self { last_device: self.last_device, ..Self::default() };
                None
            }
            _ => {
                let clear = event.pad_levels().filter(|it| !(AT_REST..FIRM).contains(&it.2));
                let edges = clear.filter_map(|it| self.set(Some(it.0), it.1.into(), it.2 >= FIRM));
                edges.max_by_key(|&(_, pressed)| pressed)
            }
        }
    }

    fn set(&mut self, pad: Option<PadId>, button: Button, pressed: bool) -> Option<(Button, bool)> {
        let was_down = self.down.contains(&(pad, button));
        self.down.retain(|&other| other != (pad, button));
        self.down.extend(pressed.then_some((pad, button)));
        (pressed != was_down).then_some((button, pressed))
    }
}

fn presses(event: &RawEvent, (pad, button): (Option<PadId>, Button)) -> bool {
    match *event {
        RawEvent::Key { key, pressed } => pressed && button == key.into(),
        _ => event.pad_levels().any(|it| (Some(it.0), it.1.into()) == (pad, button) && it.2 > 0.0),
    }
}
