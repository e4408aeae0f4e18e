//! Gathers raw events into frames.

mod claims;
mod devices;
mod gate;
mod pads;
mod touch;
mod wire;

use std::mem::take;
use std::ops::Range;

use devices::Devices;
use windback_math::Vec3;
use wire::Wire;

use crate::frame::Sample;
use crate::{ActionFrame, ActionNames, Button, Controls, InputMap, PadId, RawEvent, Source};

/// A stick or trigger that is nearer than this to its centre has been let go of. Worn ones drift.
pub(crate) const AT_REST: f32 = 0.25;

/// Turns the events between one [`drain`](Self::drain) and the next into a frame.
///
/// Bindings are judged as each event arrives, so the order of a modifier and a key counts even
/// within one tick.
#[derive(Clone, Debug, Default)]
pub struct Collector {
    map: InputMap,
    names: ActionNames,
    controls: Controls,
    muted: Vec<String>,
    /// By player, then by action.
    wires: Vec<Wire>,
    /// One for each place of a frame.
    tallies: Vec<Tally>,
    devices: Devices,
}

/// What has happened to one action of one player since the last frame.
#[derive(Clone, Debug)]
struct Tally {
    wires: Range<usize>,
    muted: bool,
    down: bool,
    presses: u8,
}

impl Tally {
    fn count(&mut self, wires: &mut [Wire]) {
        let wires = &mut wires[self.wires.clone()];
        let down = wires.iter().any(|wire| wire.gate.is_open(wire.binding.trigger));
        let presses = self.presses.saturating_add(u8::from(down && !self.down));
        let pulses = wires.iter_mut().map(|wire| take(&mut wire.gate.pulses));
        (self.down, self.presses) = (down, pulses.fold(presses, u8::saturating_add));
    }

    fn take(&mut self, wires: &mut [Wire], devices: &Devices) -> Sample {
        // Two keys for one direction push no harder than one, but distances add up.
        let (mut least, mut most, mut motion, mut any) =
            (Vec3::ZERO, Vec3::ZERO, Vec3::ZERO, false);
        for wire in &mut wires[self.wires.clone()] {
            let (value, held) = wire.take(devices);
            any |= held;
            if wire.binding.source.is_motion() {
                motion += value;
            } else {
                (least, most) = (least.min(value), most.max(value));
            }
        }
        let sample = Sample::new(least + most + motion, any, take(&mut self.presses));
        if self.muted { Sample::default() } else { sample }
    }
}

impl Collector {
    /// A collector with nothing held, and no context on.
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
        let (mut wires, mut tallies) = (Vec::new(), Vec::new());
        for player in 0..map.players() {
            for (name, bindings) in map.iter() {
                let unchanged =
                    self.names.place(name).filter(|_| self.map.bindings(name) == Some(bindings));
                let old = unchanged.and_then(|it| self.tallies.get(player * self.names.len() + it));
                let start = wires.len();
                match old {
                    Some(old) => wires.extend_from_slice(&self.wires[old.wires.clone()]),
                    None => wires.extend(bindings.iter().filter_map(|it| Wire::new(it, player))),
                }
                let context = map.context_of(name);
                for wire in &mut wires[start..] {
                    (wire.context, wire.rank) = (context.map(Into::into), map.rank(context));
                }
                let (down, presses) = old.map_or((false, 0), |old| (old.down, old.presses));
                let muted = self.muted.iter().any(|muted| muted == name);
                tallies.push(Tally { wires: start..wires.len(), muted, down, presses });
            }
        }
        self.devices.pads.set_players(map.players());
        (self.wires, self.tallies, self.names, self.map) = (wires, tallies, map.names(), map);
        self.shut_wires();
        self.update(true);
    }

    /// Leaves these actions idle in every frame, as those that a recording should not hold. Their
    /// bindings still consume and mask.
    pub fn set_muted(&mut self, actions: Vec<String>) {
        self.muted = actions;
        self.set_map(self.map.clone());
    }

    /// Has the contexts that are on in `controls` apply to the events from now on.
    pub fn set_controls(&mut self, controls: &Controls) {
        if self.controls != *controls {
            self.controls = controls.clone();
            self.shut_wires();
            self.update(true);
        }
    }

    /// A player's gamepads: one at most, unless there is only one player, who has them all.
    pub fn pads(&self, player: usize) -> impl Iterator<Item = PadId> {
        self.devices.pads.of(player)
    }

    /// Takes in one event. One with a number that is not finite is ignored.
    pub fn push(&mut self, event: &RawEvent) {
        self.take_in(event, false);
    }

    /// Takes in an event that something else has used, such as a user interface. It starts no
    /// action, and the rest of its press or touch is ignored too; but a release still releases.
    pub fn push_taken(&mut self, event: &RawEvent) {
        self.take_in(event, true);
    }

    /// The frame for one tick of `dt` seconds. Presses and motion are in the first frame drained
    /// after them and in no other; what is still down is in every frame.
    pub fn drain(&mut self, dt: f32) -> ActionFrame {
        self.devices.fingers.iter_mut().for_each(|finger| finger.seconds += dt);
        self.wires.iter_mut().for_each(|wire| wire.pass_time(dt));
        let mut frame = ActionFrame::idle(self.names.clone());
        frame.pads = self.devices.pads.present();
        for (place, tally) in self.tallies.iter_mut().enumerate() {
            tally.count(&mut self.wires);
            frame.set(place, tally.take(&mut self.wires, &self.devices));
        }
        frame
    }

    fn take_in(&mut self, event: &RawEvent, taken: bool) {
        match *event {
            RawEvent::Key { key, pressed } => self.set_button(key.into(), pressed, taken),
            RawEvent::MouseButton { button, pressed } => {
                self.set_button(button.into(), pressed, taken);
            }
            RawEvent::CursorMoved { position } if position.is_finite() => {
                (self.devices.cursor, self.devices.cursor_inside) = (position, !taken);
                self.update(false);
            }
            RawEvent::CursorLeft => {
                self.devices.cursor_inside = false;
                self.update(false);
            }
            RawEvent::MouseMotion { delta } if delta.is_finite() && !taken => {
                self.add_motion(Source::MouseMotion, delta.extend(0.0));
                self.add_motion(Source::MouseX, Vec3::X * delta.x);
                self.add_motion(Source::MouseY, Vec3::X * delta.y);
            }
            RawEvent::Wheel { delta } if delta.is_finite() && !taken => {
                self.add_motion(Source::Wheel, Vec3::X * delta.y);
                self.add_motion(Source::WheelX, Vec3::X * delta.x);
                let (button, taps) = self.devices.turn_wheel(delta.y);
                for pressed in (0..taps).flat_map(|_| [true, false]) {
                    self.set_button(button, pressed, false);
                }
            }
            RawEvent::Touch { finger, phase, position } if position.is_finite() => {
                self.touch(finger, phase, position, taken);
            }
            RawEvent::PadConnected { pad } => _ = self.devices.pads.connect(pad),
            RawEvent::PadDisconnected { pad } => {
                self.devices.pads.disconnect(pad);
                self.update(true);
            }
            RawEvent::PadButton { .. } | RawEvent::PadAxis { .. } => {
                for (pad, button, level) in event.pad_levels() {
                    self.devices.pads.set(pad, button, level, taken);
                }
                self.share_presses();
                self.update(false);
            }
            RawEvent::Resized { size } if size.is_finite() && size.min_element() > 0.0 => {
                self.devices.window = size;
            }
            RawEvent::FocusLost => {
                self.devices.release_all();
                self.wires.iter_mut().for_each(|wire| wire.fingers.clear());
                self.update(true);
            }
            RawEvent::CursorMoved { .. }
            | RawEvent::MouseMotion { .. }
            | RawEvent::Wheel { .. }
            | RawEvent::Touch { .. }
            | RawEvent::Resized { .. }
            | RawEvent::Rescaled { .. }
            | RawEvent::Text { .. }
            | RawEvent::Composing { .. }
            | RawEvent::Shortcut { .. } => {}
        }
    }

    fn set_button(&mut self, button: Button, pressed: bool, taken: bool) {
        self.devices.set(button, pressed, taken);
        self.share_presses();
        self.update(false);
    }

    /// The change is `forced` if the player's hand did not make it.
    fn update(&mut self, forced: bool) {
        self.wires.iter_mut().for_each(|wire| wire.update(&self.devices, forced));
        self.tallies.iter_mut().for_each(|tally| tally.count(&mut self.wires));
    }

    fn add_motion(&mut self, source: Source, delta: Vec3) {
        for place in 0..self.wires.len() {
            let wire = &self.wires[place];
            if wire.binding.source == source
                && wire.shut == 0
                && wire.is_enabled(&self.devices)
                && !source.controls().any(|control| self.is_masked(wire, control))
            {
                self.wires[place].motion += delta;
            }
        }
    }
}
