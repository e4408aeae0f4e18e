//! A player's own changes to a game's bindings.

mod listen;
mod slot;

use std::collections::BTreeMap;

use listen::{Answer, Listener};
pub use slot::Slot;

use crate::{Binding, Button, Device, InputMap, RawEvent, Source};

pub(crate) const FORMAT: u32 = 1;
pub(crate) const MAX_BINDINGS_AN_ACTION: usize = 64;
pub(crate) const DEVICES: [(&str, Device); 3] =
    [("keys", Device::Keys), ("pad", Device::Pad), ("touch", Device::Touch)];

/// By action and device, the bindings that stand in place of the game's.
pub(crate) type Changes = BTreeMap<String, BTreeMap<Device, Vec<Binding>>>;

/// Why a binding cannot be changed. Nothing has been.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RebindError {
    /// The game has no action of this name.
    #[error("{0:?} is not an action")]
    UnknownAction(String),
    /// The slot's index or part is too large, or its binding is not made of buttons.
    #[error("{:?} has no button {} in its binding {} for {:?}", .0.action, .0.part, .0.index, .0.device)]
    NoSuchSlot(Slot),
    /// The binding is for another device, or has an option out of range.
    #[error("{0} cannot be bound: {1}")]
    Unfit(String, &'static str),
}

/// How [listening](Rebinds::listen) ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Heard {
    /// The slot has a new button.
    #[non_exhaustive]
    Bound {
        /// The slot that was listened for.
        slot: Slot,
        /// What it had before. To swap, give this to each of `conflicts`.
        replaced: Button,
        /// The other slots that have the new button too.
        conflicts: Vec<Slot>,
    },
    /// The player pressed Escape, or a gamepad's east button in place of a key.
    Cancelled,
}

/// A game's bindings, with a player's changes laid over them.
///
/// Changes are kept by action and device. All else follows the game's map as that changes, so a
/// player who has moved a key still gets the gamepad bindings of the next version.
#[derive(Clone, Debug, Default)]
pub struct Rebinds {
    defaults: InputMap,
    pub(crate) changes: Changes,
    map: InputMap,
    revision: u64,
    listener: Listener,
    listening: Option<Slot>,
    heard: Option<Heard>,
}

impl Rebinds {
    /// The game's map, with no changes.
    pub fn new(defaults: InputMap) -> Self {
        Self { map: defaults.clone(), defaults, ..Self::default() }
    }

    /// Replaces the game's map, and keeps the player's changes.
    pub fn set_defaults(&mut self, defaults: InputMap) {
        self.defaults = defaults;
        self.apply();
    }

    /// The map to play with.
    pub fn map(&self) -> &InputMap {
        &self.map
    }

    /// Rises whenever [`map`](Self::map) or [`to_ron`](Self::to_ron) may have changed.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// An action's present bindings for one device.
    pub fn bindings(&self, action: &str, device: Device) -> impl Iterator<Item = &Binding> {
        on_device(&self.map, action, device)
    }

    /// The device on which a press was last [heard](Self::hear), and so whose buttons a prompt
    /// should show. A drifting stick or a nudged mouse does not count.
    pub fn last_device(&self) -> Option<Device> {
        self.listener.last_device
    }

    /// The button in a slot; [`Button::None`] if it is empty.
    pub fn button(&self, slot: &Slot) -> Button {
        let binding = self.bindings(&slot.action, slot.device).nth(slot.index);
        binding.and_then(|it| it.source.buttons().get(slot.part)).copied().unwrap_or(Button::None)
    }

    /// Puts a button in a slot, or empties it with [`Button::None`]. The binding keeps its options.
    pub fn set(&mut self, slot: &Slot, button: impl Into<Button>) -> Result<(), RebindError> {
        let mut bindings = self.with_slot(slot)?;
        bindings[slot.index].source.buttons_mut()[slot.part] = button.into();
        self.set_bindings(&slot.action, slot.device, bindings)
    }

    /// Replaces an action's bindings for one device, as a setting for sensitivity would.
    pub fn set_bindings(
        &mut self,
        action: &str,
        device: Device,
        bindings: impl IntoIterator<Item = Binding>,
    ) -> Result<(), RebindError> {
        self.map.bindings(action).ok_or_else(|| RebindError::UnknownAction(action.into()))?;
        let is_empty = |source: &Source| {
            !source.buttons().is_empty() && source.buttons().iter().all(|&it| it == Button::None)
        };
        let bindings: Vec<_> = bindings.into_iter().filter(|it| !is_empty(&it.source)).collect();
        for (place, binding) in bindings.iter().enumerate() {
            let elsewhere =
                (binding.source.device() != device).then_some("it is on another device");
            let too_many = (place >= MAX_BINDINGS_AN_ACTION).then_some("the action has 64 already");
            if let Some(cause) = binding.fault().or(elsewhere).or(too_many) {
                return Err(RebindError::Unfit(binding.to_string(), cause));
            }
        }
        let changes = self.changes.entry(action.into()).or_default();
        if on_device(&self.defaults, action, device).eq(&bindings) {
            changes.remove(&device);
        } else {
            changes.insert(device, bindings);
        }
        self.apply();
        Ok(())
    }

    /// Whether the player has changed an action.
    pub fn is_changed(&self, action: &str) -> bool {
        self.changes.contains_key(action)
    }

    /// Gives an action the game's bindings again.
    pub fn reset(&mut self, action: &str) {
        self.changes.remove(action);
        self.apply();
    }

    /// Gives every action the game's bindings again.
    pub fn reset_all(&mut self) {
        self.changes.clear();
        self.apply();
    }

    /// The other slots of the same context that a press of this slot's button would also drive.
    /// Other chords, another player's gamepad, and a tap beside a hold are no conflict.
    pub fn conflicts(&self, slot: &Slot) -> Vec<Slot> {
        let slots = || slot::slots(&self.map);
        let Some((_, binding, button)) = slots().find(|it| it.0 == *slot) else {
            return Vec::new();
        };
        let context = self.map.context_of(&slot.action);
        let rivals = slots().filter(|(other, rival, its_button)| {
            other != slot
                && its_button.overlaps(button)
                && self.map.context_of(&other.action) == context
                && slot::compete(binding, rival, button)
        });
        rivals.map(|(other, ..)| other).collect()
    }

    /// Puts the next button that the player presses in a slot. [`hear`](Self::hear) must be given
    /// every event, and [`take_heard`](Self::take_heard) tells how it ended.
    pub fn listen(&mut self, slot: Slot) -> Result<(), RebindError> {
        self.with_slot(&slot)?;
        self.listener.begin();
        (self.listening, self.heard) = (Some(slot), None);
        Ok(())
    }

    /// The slot that is being listened for.
    pub fn listening(&self) -> Option<&Slot> {
        self.listening.as_ref()
    }

    /// Stops listening, and changes nothing.
    pub fn stop_listening(&mut self) {
        self.listening = None;
    }

    /// Takes in an event. Returns whether it keeps the event, which is then for
    /// [`Collector::push_taken`](crate::Collector::push_taken). While it listens it keeps all but
    /// news of the window and of where the cursor is, and afterwards the rest of the answering press.
    pub fn hear(&mut self, event: &RawEvent) -> bool {
        let device = self.listening.as_ref().map(|slot| slot.device);
        let answer = self.listener.hear(event, device.unwrap_or(Device::Pad));
        if let Some(answer) = answer
            && let Some(slot) = self.listening.take()
        {
            self.listener.answered(event);
            let replaced = self.button(&slot);
            self.heard = Some(match answer {
                Answer::Button(button, held) if self.set_heard(&slot, button, &held).is_ok() => {
                    Heard::Bound { conflicts: self.conflicts(&slot), slot, replaced }
                }
                _ => Heard::Cancelled,
            });
        }
        use RawEvent::{CursorLeft, CursorMoved, FocusLost, Rescaled, Resized};
        let is_news = matches!(
            event,
            CursorMoved { .. } | CursorLeft | Resized { .. } | Rescaled { .. } | FocusLost
        );
        self.listener.is_rest_of_answer(event) || (device.is_some() && !is_news)
    }

    /// How listening ended, once.
    pub fn take_heard(&mut self) -> Option<Heard> {
        self.heard.take()
    }

    /// The player's changes and nothing else, as the text of a file. Those to actions that the game
    /// does not have now are kept.
    pub fn to_ron(&self) -> String {
        let mut text = format!("(\n    format: {FORMAT},\n    rebinds: {{\n");
        for (action, changes) in &self.changes {
            let lists = DEVICES.iter().filter_map(|(name, device)| {
                let bindings: Vec<_> =
                    changes.get(device)?.iter().map(Binding::to_string).collect();
                Some(format!("{name}: [{}]", bindings.join(", ")))
            });
            text += &format!("        {action:?}: ({}),\n", lists.collect::<Vec<_>>().join(", "));
        }
        text + "    },\n)\n"
    }

    /// A lone button takes the modifiers that were held with it, and becomes a shortcut.
    fn set_heard(
        &mut self,
        slot: &Slot,
        button: Button,
        held: &[Button],
    ) -> Result<(), RebindError> {
        let mut bindings = self.with_slot(slot)?;
        let binding = &mut bindings[slot.index];
        binding.source.buttons_mut()[slot.part] = button;
        if binding.source.axes() == 0 {
            (binding.mask, binding.hold) = (!held.is_empty(), held.to_vec());
        }
        self.set_bindings(&slot.action, slot.device, bindings)
    }

    /// The bindings of the slot's action and device, with an empty one added if the slot is new.
    fn with_slot(&self, slot: &Slot) -> Result<Vec<Binding>, RebindError> {
        let axes = self.defaults.axes(&slot.action);
        let axes = axes.ok_or_else(|| RebindError::UnknownAction(slot.action.clone()))?;
        let mut bindings: Vec<_> = self.bindings(&slot.action, slot.device).cloned().collect();
        if slot.index == bindings.len() && slot.device != Device::Touch {
            // It is like the game's own for this device, or else for any, less the buttons.
            let all = self.defaults.bindings(&slot.action).unwrap_or_default();
            let mut like = on_device(&self.defaults, &slot.action, slot.device).chain(all);
            let like = like.find(|it| !it.source.buttons().is_empty());
            let mut new = like.cloned().unwrap_or_else(|| Source::COMPOSED[axes].2.into());
            new.source.buttons_mut().fill(Button::None);
            (new.hold, new.mask) = (Vec::new(), false);
            bindings.push(new);
        }
        let exists =
            bindings.get(slot.index).is_some_and(|it| slot.part < it.source.buttons().len());
        if exists { Ok(bindings) } else { Err(RebindError::NoSuchSlot(slot.clone())) }
    }

    pub(crate) fn apply(&mut self) {
        self.changes.retain(|_, changes| !changes.is_empty());
        self.map = self.defaults.clone();
        for (action, changes) in &self.changes {
            let Some(defaults) = self.defaults.bindings(action) else { continue };
            let kept = defaults.iter().filter(|it| !changes.contains_key(&it.source.device()));
            self.map.replace(action, kept.chain(changes.values().flatten()).cloned().collect());
        }
        self.revision += 1;
    }
}

fn on_device<'a>(
    map: &'a InputMap,
    action: &str,
    device: Device,
) -> impl Iterator<Item = &'a Binding> + use<'a> {
    let bindings = map.bindings(action).unwrap_or_default();
    bindings.iter().filter(move |binding| binding.source.device() == device)
}
