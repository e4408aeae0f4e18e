//! A collector wired to actions, with one action called "it".

use windback_input::{
    Action, Actions, Binding, Collector, InputMap, Key, PadAxis, PadButton, PadId, RawEvent,
};
use windback_math::Vec2;

pub(crate) const DT: f32 = 1.0 / 60.0;

pub(crate) fn down(key: Key) -> RawEvent {
    RawEvent::Key { key, pressed: true }
}

pub(crate) fn up(key: Key) -> RawEvent {
    RawEvent::Key { key, pressed: false }
}

pub(crate) fn motion(x: f32, y: f32) -> RawEvent {
    RawEvent::MouseMotion { delta: Vec2::new(x, y) }
}

pub(crate) fn wheel(x: f32, y: f32) -> RawEvent {
    RawEvent::Wheel { delta: Vec2::new(x, y) }
}

pub(crate) fn pad(pad: u32, button: PadButton, value: f32) -> RawEvent {
    RawEvent::PadButton { pad: PadId(pad), button, value }
}

/// The left stick of a pad.
pub(crate) fn stick(pad: u32, x: f32, y: f32) -> [RawEvent; 2] {
    [(PadAxis::LeftX, x), (PadAxis::LeftY, y)].map(|(axis, value)| RawEvent::PadAxis {
        pad: PadId(pad),
        axis,
        value,
    })
}

pub(crate) struct Rig {
    pub(crate) collector: Collector,
    pub(crate) actions: Actions,
}

impl Rig {
    pub(crate) fn new<B: Into<Binding>>(bindings: impl IntoIterator<Item = B>) -> Self {
        let map = bindings.into_iter().fold(InputMap::new(), |map, it| map.with("it", it));
        Self::of(map)
    }

    pub(crate) fn of(map: InputMap) -> Self {
        Self { collector: Collector::new(map), actions: Actions::new() }
    }

    /// The names of the first player's actions that are held after a tick, with spaces between.
    pub(crate) fn held(&mut self, events: &[RawEvent]) -> String {
        self.tick(events);
        let held = self.actions.names().iter().filter(|name| self.actions.get(name).held());
        held.collect::<Vec<_>>().join(" ")
    }

    pub(crate) fn tick(&mut self, events: &[RawEvent]) -> Action {
        events.iter().for_each(|event| self.collector.push(event));
        self.actions.advance(&self.collector.drain(DT), DT);
        self.actions.get("it")
    }

    /// `P` for pressed, `H` for held and `R` for released.
    pub(crate) fn flags(&mut self, events: &[RawEvent]) -> String {
        let it = self.tick(events);
        let flags = [(it.pressed(), 'P'), (it.held(), 'H'), (it.released(), 'R')];
        flags.into_iter().filter_map(|(on, letter)| on.then_some(letter)).collect()
    }
}
