//! Gathers raw events into frames.

use windback_math::{Vec2, Vec3};

use crate::frame::Sample;
use crate::{ActionFrame, ActionNames, Binding, Button, InputMap, RawEvent, Source};

/// Turns the events between one [`drain`](Self::drain) and the next into a frame.
///
/// Bindings are judged as each event arrives, so the order of a modifier and a key counts even
/// within one tick.
#[derive(Clone, Debug, Default)]
pub struct Collector {
    map: InputMap,
    names: ActionNames,
    /// One for each action of the map, in its order.
    tallies: Vec<Tally>,
    devices: Devices,
}

#[derive(Clone, Debug, Default)]
struct Devices {
    down: Vec<Button>,
    cursor: Vec2,
    cursor_inside: bool,
    /// The part of a notch that has not yet made a tap of `WheelUp` or `WheelDown`.
    wheel_rest: f32,
}

impl Devices {
    fn enables(&self, binding: &Binding) -> bool {
        binding.hold.iter().all(|button| button.is_among(&self.down))
    }

    /// A bit for each of the binding's buttons that counts as down.
    fn buttons(&self, binding: &Binding) -> u8 {
        let buttons = binding.source.buttons().enumerate();
        let down = buttons.filter(|(_, (button, _))| button.is_among(&self.down));
        if self.enables(binding) { down.map(|(bit, _)| 1 << bit).sum() } else { 0 }
    }
}

/// The buttons of one binding, a bit each.
#[derive(Clone, Copy, Debug)]
struct Latch {
    down: u8,
    /// Those that went down since the last frame, whether or not they still are.
    struck: u8,
}

/// What has happened to one action since the last frame.
#[derive(Clone, Debug)]
struct Tally {
    latches: Vec<Latch>,
    presses: u8,
    motion: Vec3,
}

impl Tally {
    fn new(bindings: &[Binding], devices: &Devices) -> Self {
        let latches = bindings.iter().map(|it| Latch { down: devices.buttons(it), struck: 0 });
        Self { latches: latches.collect(), presses: 0, motion: Vec3::ZERO }
    }

    fn is_down(&self) -> bool {
        self.latches.iter().any(|latch| latch.down != 0)
    }

    fn note_buttons(&mut self, bindings: &[Binding], devices: &Devices) {
        let was_down = self.is_down();
        for (latch, binding) in self.latches.iter_mut().zip(bindings) {
            let down = devices.buttons(binding);
            *latch = Latch { down, struck: latch.struck | (down & !latch.down) };
        }
        self.presses = self.presses.saturating_add(u8::from(self.is_down() && !was_down));
    }

    fn take(&mut self, bindings: &[Binding], devices: &Devices) -> Sample {
        let mut value = std::mem::take(&mut self.motion);
        let mut held = value != Vec3::ZERO;
        // Two keys for one direction push no harder than one.
        let (mut least, mut most) = (Vec3::ZERO, Vec3::ZERO);
        let mut push = |by: Vec3| (least, most) = (least.min(by), most.max(by));
        for (latch, binding) in self.latches.iter_mut().zip(bindings) {
            let counted = latch.down | std::mem::take(&mut latch.struck);
            held |= counted != 0;
            for (bit, (_, direction)) in binding.source.buttons().enumerate() {
                if counted & 1 << bit != 0 {
                    push(direction * binding.scale);
                }
            }
            if binding.source == Source::Cursor && devices.enables(binding) {
                push(devices.cursor.extend(0.0) * binding.scale);
                held |= devices.cursor_inside;
            }
        }
        value += least + most;
        Sample::new(value, held, std::mem::take(&mut self.presses))
    }
}

impl Collector {
    /// A collector with nothing held.
    pub fn new(map: InputMap) -> Self {
        let mut collector = Self::default();
        collector.set_map(map);
        collector
    }

    /// The map in use.
    pub fn map(&self) -> &InputMap {
        &self.map
    }

    /// Changes the map. Keys that are down stay down, and an action whose bindings are unchanged
    /// keeps what has been gathered for it.
    pub fn set_map(&mut self, map: InputMap) {
        let tallies = map.iter().map(|(name, bindings)| match self.names.place(name) {
            Some(place) if self.map.bindings(name) == Some(bindings) => self.tallies[place].clone(),
            _ => Tally::new(bindings, &self.devices),
        });
        self.tallies = tallies.collect();
        self.names = map.names();
        self.map = map;
    }

    /// Takes in one event. One with a number that is not finite is ignored.
    pub fn push(&mut self, event: &RawEvent) {
        match *event {
            RawEvent::Key { key, pressed } => self.set_button(key.into(), pressed),
            RawEvent::MouseButton { button, pressed } => self.set_button(button.into(), pressed),
            RawEvent::CursorMoved { position } if position.is_finite() => {
                self.devices.cursor = position;
                self.devices.cursor_inside = true;
            }
            RawEvent::CursorLeft => self.devices.cursor_inside = false,
            RawEvent::MouseMotion { delta } if delta.is_finite() => {
                self.add_motion(Source::MouseMotion, delta.extend(0.0));
                self.add_motion(Source::MouseX, Vec3::X * delta.x);
                self.add_motion(Source::MouseY, Vec3::X * delta.y);
            }
            RawEvent::Wheel { delta } if delta.is_finite() => {
                self.add_motion(Source::Wheel, Vec3::X * delta.y);
                self.add_motion(Source::WheelX, Vec3::X * delta.x);
                self.tap_wheel(delta.y);
            }
            RawEvent::FocusLost => {
                self.devices.down.clear();
                self.note_buttons();
            }
            RawEvent::CursorMoved { .. }
            | RawEvent::MouseMotion { .. }
            | RawEvent::Wheel { .. } => {}
        }
    }

    /// The frame for one tick. Presses and motion are in the first frame drained after them and
    /// in no other; what is still down is in every frame.
    pub fn drain(&mut self) -> ActionFrame {
        let mut frame = ActionFrame::idle(self.names.clone());
        for (place, (tally, (_, bindings))) in
            self.tallies.iter_mut().zip(self.map.iter()).enumerate()
        {
            frame.set(place, tally.take(bindings, &self.devices));
        }
        frame
    }

    fn set_button(&mut self, button: Button, pressed: bool) {
        self.devices.down.retain(|&other| other != button);
        self.devices.down.extend(pressed.then_some(button));
        self.note_buttons();
    }

    fn note_buttons(&mut self) {
        for (tally, (_, bindings)) in self.tallies.iter_mut().zip(self.map.iter()) {
            tally.note_buttons(bindings, &self.devices);
        }
    }

    fn add_motion(&mut self, source: Source, delta: Vec3) {
        for (tally, (_, bindings)) in self.tallies.iter_mut().zip(self.map.iter()) {
            for binding in bindings {
                if binding.source == source && self.devices.enables(binding) {
                    tally.motion += delta * binding.scale;
                }
            }
        }
    }

    fn tap_wheel(&mut self, notches: f32) {
        let turned_back = notches * self.devices.wheel_rest < 0.0;
        let total = notches + if turned_back { 0.0 } else { self.devices.wheel_rest };
        self.devices.wheel_rest = total.fract();
        let button = if total > 0.0 { Button::WheelUp } else { Button::WheelDown };
        for _ in 0..total.abs() as u8 {
            self.set_button(button, true);
            self.set_button(button, false);
        }
    }
}
