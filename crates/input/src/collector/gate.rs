//! Turns a binding's going down and coming up into what its trigger asks for.

use windback_math::Vec3;

use crate::Trigger;
use crate::actions::has_lasted;

#[derive(Clone, Debug, Default)]
pub(super) struct Gate {
    pub(super) down: bool,
    pub(super) value: Vec3,
    /// The longest value since it last went down.
    peak: Vec3,
    /// How long it has been down, in whole ticks.
    seconds: f64,
    /// Whether it went down in this tick.
    struck: bool,
    /// The value of a press that lasts only for this tick.
    pulse: Option<Vec3>,
    /// Such presses that the action has not yet counted.
    pub(super) pulses: u8,
}

impl Gate {
    /// Takes in the binding's state. It is `forced` if the player's hand did not bring it about, as
    /// when a menu opens, and then coming up triggers nothing.
    pub(super) fn note(&mut self, trigger: Trigger, value: Vec3, down: bool, forced: bool) {
        let (rose, fell) = (down && !self.down, self.down && !down && !forced);
        if rose {
            (self.struck, self.seconds) = (true, 0.0);
        }
        if rose || (down && value.length_squared() > self.peak.length_squared()) {
            self.peak = value;
        }
        match trigger {
            Trigger::Press if rose => self.fire(value),
            Trigger::Release if fell => self.fire(self.peak),
            Trigger::Tap(seconds) if fell && !has_lasted(self.seconds, seconds) => {
                self.fire(self.peak);
            }
            Trigger::Change if value != self.value && self.pulse.is_none() => self.fire(value),
            Trigger::Change if value != self.value => self.pulse = Some(value),
            _ => {}
        }
        (self.down, self.value) = (down, value);
    }

    pub(super) fn fire(&mut self, value: Vec3) {
        (self.pulse, self.pulses) = (Some(value), self.pulses.saturating_add(1));
    }

    /// Whether it holds its action down.
    pub(super) fn is_open(&self, trigger: Trigger) -> bool {
        match trigger {
            Trigger::Down => self.down,
            Trigger::Hold(seconds) => self.down && has_lasted(self.seconds, seconds),
            _ => false,
        }
    }

    pub(super) fn pass_time(&mut self, dt: f32) {
        self.seconds += if self.down { f64::from(dt) } else { 0.0 };
    }

    /// Ends the tick, and gives its value and whether it held its action at any time.
    pub(super) fn take(&mut self, trigger: Trigger) -> (Vec3, bool) {
        let struck = std::mem::take(&mut self.struck);
        match (self.pulse.take(), trigger) {
            (Some(value), _) => (value, true),
            (_, Trigger::Down) if struck && !self.down => (self.peak, true),
            (_, Trigger::Down) => (self.value, self.down),
            _ if self.is_open(trigger) => (self.value, true),
            _ => (Vec3::ZERO, false),
        }
    }
}
