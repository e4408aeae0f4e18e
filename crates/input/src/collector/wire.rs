//! One binding, for one player.

use windback_math::Vec3;

use super::AT_REST;
use super::devices::Devices;
use super::gate::Gate;
use crate::binding::Control;
use crate::context::Rank;
use crate::{Binding, Button, Source, Trigger};

/// The direction in which each of an axis's buttons pushes.
const PUSHES: [Vec3; 6] = [Vec3::NEG_X, Vec3::X, Vec3::NEG_Y, Vec3::Y, Vec3::NEG_Z, Vec3::Z];

/// The `u8`s have a bit for each of the source's controls.
#[derive(Clone, Debug)]
pub(super) struct Wire {
    pub(super) binding: Binding,
    pub(super) player: usize,
    pub(super) context: Option<String>,
    pub(super) rank: Rank,
    /// Whether the keyboard, the mouse and the screen are this player's, for this binding.
    pub(super) has_desk: bool,
    /// The controls that contexts keep from it.
    pub(super) shut: u8,
    /// Those whose present press belongs to another binding.
    pub(super) spent: u8,
    /// Those that are away from rest, whether or not they count.
    pub(super) moved: u8,
    /// The digital ones that count as down, and those that came to do so in this tick.
    down: u8,
    struck: u8,
    /// How far a motion source has gone in this tick.
    pub(super) motion: Vec3,
    /// The fingers that it was given as they landed.
    pub(super) fingers: Vec<u64>,
    pub(super) gate: Gate,
}

impl Wire {
    /// `None` if the binding is not for this player.
    pub(super) fn new(binding: &Binding, player: usize) -> Option<Self> {
        let has_desk = binding.player.unwrap_or(0) == player;
        let has_pad = binding.source.buttons().iter().any(|button| button.is_pad());
        (has_desk || (has_pad && binding.player.is_none())).then(|| Self {
            binding: binding.clone(),
            player,
            context: None,
            rank: Rank::default(),
            has_desk,
            shut: 0,
            spent: 0,
            moved: 0,
            down: 0,
            struck: 0,
            motion: Vec3::ZERO,
            fingers: Vec::new(),
            gate: Gate::default(),
        })
    }

    fn level(&self, button: Button, devices: &Devices) -> f32 {
        match button {
            Button::Pad(button) => devices.pads.level(self.player, button),
            _ => f32::from(self.has_desk && devices.is_down(button)),
        }
    }

    fn levels(&self, devices: &Devices) -> impl Iterator<Item = (usize, f32)> {
        self.binding.source.buttons().iter().map(|&it| self.level(it, devices)).enumerate()
    }

    pub(super) fn moved_now(&self, devices: &Devices) -> u8 {
        self.levels(devices).map(|(bit, level)| u8::from(level >= AT_REST) << bit).sum()
    }

    /// Whether all that it must hold is down.
    pub(super) fn is_enabled(&self, devices: &Devices) -> bool {
        self.binding.hold.iter().all(|&button| self.level(button, devices) >= AT_REST)
    }

    /// Whether it reads this control, and no context keeps it from doing so.
    pub(super) fn reads(&self, control: Control) -> bool {
        let mut controls = self.binding.source.controls().enumerate();
        controls.any(|(bit, own)| self.shut >> bit & 1 == 0 && own.overlaps(control))
    }

    /// Looks at the devices again.
    pub(super) fn update(&mut self, devices: &Devices, forced: bool) {
        self.moved = self.moved_now(devices);
        // A button that was down before its context had it is not a press. An axis carries on.
        if self.binding.source.axes() == 0 {
            self.spent |= self.shut;
        }
        self.spent &= self.moved;
        if !self.binding.source.is_motion() {
            let (value, down) = self.read(devices);
            self.gate.note(self.binding.trigger, value, down, forced);
        }
    }

    fn read(&mut self, devices: &Devices) -> (Vec3, bool) {
        let (source, enabled) = (self.binding.source, self.is_enabled(devices));
        let (raw, down) = match source {
            _ if !source.buttons().is_empty() => {
                let (raw, down) = self.read_buttons(devices, enabled, 0);
                (self.down, self.struck) = (down, self.struck | (down & !self.down));
                (raw, (down != 0).then_some(true))
            }
            _ if !enabled || self.shut != 0 => (Vec3::ZERO, None),
            Source::Cursor => (devices.cursor.extend(0.0), Some(devices.cursor_inside)),
            _ => self.read_fingers(devices),
        };
        let value = self.binding.shape(raw);
        (value, down.unwrap_or_else(|| self.binding.passes_threshold(value, self.gate.down)))
    }

    /// Their sum, with those of `also` taken to be down, and the digital ones that are down.
    fn read_buttons(&self, devices: &Devices, enabled: bool, also: u8) -> (Vec3, u8) {
        let buttons = self.binding.source.buttons();
        let pushes = if buttons.len() == 1 { &PUSHES[1..] } else { &PUSHES };
        let open = if enabled { !(self.shut | self.spent) } else { 0 };
        let (mut sum, mut down) = (Vec3::ZERO, 0);
        for (bit, level) in self.levels(devices) {
            let level = (level * f32::from(open >> bit & 1)).max(f32::from(also >> bit & 1));
            sum += pushes[bit] * level;
            down |= u8::from(level > 0.0 && !buttons[bit].is_analog()) << bit;
        }
        (sum, down)
    }

    /// Brings the gate up to the end of the tick.
    pub(super) fn pass_time(&mut self, dt: f32) {
        if self.binding.source.is_motion() {
            let value = self.binding.shape(std::mem::take(&mut self.motion));
            let down = self.binding.passes_threshold(value, self.gate.down);
            self.gate.note(self.binding.trigger, value, down, false);
        }
        self.gate.pass_time(dt);
    }

    /// Ends the tick, and gives its value and whether it held its action at any time.
    pub(super) fn take(&mut self, devices: &Devices) -> (Vec3, bool) {
        let (mut value, held) = self.gate.take(self.binding.trigger);
        let tapped = std::mem::take(&mut self.struck) & !self.down;
        if tapped != 0 && self.binding.trigger == Trigger::Down {
            let (raw, _) = self.read_buttons(devices, self.is_enabled(devices), tapped);
            value = self.binding.shape(raw);
        }
        (value * self.binding.scale, held)
    }
}
