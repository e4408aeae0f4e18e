//! Which binding has a control that several are bound to.

use std::collections::BTreeMap;

use super::Collector;
use super::wire::Wire;
use crate::binding::Control;
use crate::{Button, Consume};

impl Collector {
    /// Works out what the active contexts keep from each binding.
    pub(super) fn shut_wires(&mut self) {
        let Self { wires, controls, map, .. } = self;
        for wires in wires.chunk_by_mut(|a, b| a.player == b.player) {
            let player = wires[0].player;
            let is_on = |context: &str| controls.has_context(player, context);
            let is_live = |wire: &Wire| wire.context.as_deref().is_none_or(is_on);
            let ranks = map.contexts().filter(|it| is_on(it)).map(|it| map.rank(Some(it)));
            let floor = ranks.filter(|it| it.consume == Consume::All).map(|it| it.priority).max();

            // A chord takes its control only while it is held, which is judged at each press.
            let mut consumed = BTreeMap::<Control, i32>::new();
            for wire in wires.iter().filter(|wire| is_live(wire) && wire.binding.hold.is_empty()) {
                if wire.rank.consume != Consume::Nothing {
                    for control in wire.binding.source.controls() {
                        let priority = consumed.entry(control).or_insert(i32::MIN);
                        *priority = wire.rank.priority.max(*priority);
                    }
                }
            }

            for wire in wires {
                let priority = wire.rank.priority;
                let is_consumed = |control: Control| {
                    consumed.iter().any(|(other, &by)| by > priority && other.overlaps(control))
                };
                let controls = wire.binding.source.controls().enumerate();
                wire.shut = match () {
                    () if !is_live(wire) => u8::MAX,
                    () if wire.binding.always => 0,
                    () if floor.is_some_and(|floor| priority < floor) => u8::MAX,
                    () => controls.map(|(bit, it)| u8::from(is_consumed(it)) << bit).sum(),
                };
                if wire.shut != 0 {
                    wire.fingers.clear();
                }
            }
        }
    }

    /// Marks the presses that have just begun as spent, for each binding that a chord keeps them from.
    pub(super) fn share_presses(&mut self) {
        for place in 0..self.wires.len() {
            let wire = &self.wires[place];
            let begun = wire.moved_now(&self.devices) & !wire.moved;
            if begun == 0 {
                continue;
            }
            let is_early = wire.binding.mask && !wire.is_enabled(&self.devices);
            let controls = wire.binding.source.controls().enumerate();
            let lost = controls.filter(|&(bit, it)| {
                begun >> bit & 1 != 0 && (is_early || self.is_masked(wire, it))
            });
            self.wires[place].spent |= lost.map(|(bit, _)| 1 << bit).sum::<u8>();
        }
    }

    /// Whether a chord that is held now keeps a control from this binding.
    pub(super) fn is_masked(&self, wire: &Wire, control: Control) -> bool {
        let is_pad = matches!(control, Control::Button(Button::Pad(_)));
        let outranks = |chord: &Wire| {
            let is_peer = chord.player == wire.player;
            let holds_more = chord.binding.hold.len() > wire.binding.hold.len();
            // Players who share a keyboard share its shortcuts, but not their contexts.
            (chord.binding.mask && holds_more && (is_peer || (!is_pad && chord.has_desk)))
                || (is_peer && chord.rank.takes_from(wire.rank))
        };
        let mut chords = self.wires.iter().filter(|other| !other.binding.hold.is_empty());
        !wire.binding.always
            && chords.any(|it| outranks(it) && it.reads(control) && it.is_enabled(&self.devices))
    }
}
