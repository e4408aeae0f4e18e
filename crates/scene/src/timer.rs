//! Signals that a node gives after a number of ticks.

use std::collections::BTreeMap;

use windback_ecs::{Entity, Mut, Without, World};
use windback_reflect::Reflect;
use windback_signals::{Payload, Signals};

use crate::aspect::address;
use crate::{Inactive, Siblings};

/// Counts ticks. One that is started in tick `t` fires at the start of tick `t + ticks`.
#[derive(Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Timer {
    /// From its start to its firing, and between one firing and the next.
    #[reflect(min = 1)]
    pub ticks: u32,
    /// Whether it starts again when it fires. If not, it is removed.
    pub repeat: bool,
    /// A paused timer keeps its count.
    pub paused: bool,
    /// The ticks counted since it started or last fired.
    pub elapsed: u32,
}

impl Timer {
    /// Fires once, after this many ticks; zero counts as one.
    pub fn once(ticks: u32) -> Self {
        Self { ticks: ticks.max(1), repeat: false, paused: false, elapsed: 0 }
    }

    /// Fires each time that this many ticks have passed.
    pub fn every(ticks: u32) -> Self {
        Self { repeat: true, ..Self::once(ticks) }
    }

    /// The ticks until it next fires.
    pub fn remaining(self) -> u32 {
        self.ticks.saturating_sub(self.elapsed).max(1)
    }

    /// Counts one tick, and says whether it fires.
    fn count(&mut self) -> bool {
        let fires = !self.paused && self.remaining() == 1;
        self.elapsed = if fires { 0 } else { self.elapsed + u32::from(!self.paused) };
        fires
    }
}

impl Default for Timer {
    fn default() -> Self {
        Self::once(1)
    }
}

/// A node's timers, by name. They stand still while it is inactive.
///
/// A timer fires the `Signal<()>` of its name: along the node's connections, and then to those of
/// the node's own aspects that [listen](crate::Interface::on) for it.
#[derive(Reflect, Clone, Debug, Default, PartialEq, Eq)]
pub struct Timers(BTreeMap<String, Timer>);

impl Timers {
    /// Starts a timer, in place of any of the same name.
    pub fn start(&mut self, name: &str, timer: Timer) {
        self.0.insert(name.to_owned(), timer);
    }

    /// Removes a timer without firing it.
    pub fn stop(&mut self, name: &str) -> Option<Timer> {
        self.0.remove(name)
    }

    /// A timer that is running or paused.
    pub fn get(&self, name: &str) -> Option<&Timer> {
        self.0.get(name)
    }

    /// A timer that is running or paused, to change.
    pub fn get_mut(&mut self, name: &str) -> Option<&mut Timer> {
        self.0.get_mut(name)
    }

    /// Every timer, in the order of their names, which is the order in which they fire.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Timer)> {
        self.0.iter().map(|(name, timer)| (name.as_str(), timer))
    }

    pub(crate) const NO_TICKS: &str = "a timer counts ticks, and a presentation node has none";

    pub(crate) fn rule(&self, siblings: Siblings<'_>) -> Result<(), String> {
        if siblings.is_presentation() { Err(Self::NO_TICKS.into()) } else { Ok(()) }
    }
}

/// Counts one tick on every active timer, and queues the signals of those that fire.
pub(crate) fn advance(world: &mut World) {
    let mut fired = Vec::new();
    let mut active = world.query_filtered::<(Entity, Mut<Timers>), Without<Inactive>>();
    active.for_each(|(node, mut timers)| {
        if timers.0.values().any(|timer| !timer.paused) {
            timers.0.retain(|name, timer| {
                let fires = timer.count();
                fired.extend(fires.then(|| (node, name.clone())));
                timer.repeat || !fires
            });
        }
    });
    for (node, name) in fired {
        if let Some(signals) = world.singleton_mut::<Signals<Entity>>() {
            signals.emit_with(node, &name, || Payload::new(()));
        }
        address(world, node, Some(node), &name, ());
    }
}
