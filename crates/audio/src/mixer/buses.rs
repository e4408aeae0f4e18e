use std::cmp::Reverse;
use std::iter::successors;

use super::{Mixer, Parameters, edit};
use crate::mix::{BusStrip, GLIDE, Goal, MOST_BUSES, Rack, Sweep};
use crate::setters::volume;
use crate::{Bus, BusError};

pub(super) struct NamedBus {
    name: String,
    bus: Bus,
    parent: usize,
    sweeps: Vec<Sweep>,
}

fn gain(bus: &Bus, parameters: &Parameters) -> f32 {
    let followed = bus.follow.as_ref().map_or(1.0, |it| it.at(parameters.get(&it.parameter)));
    if bus.muted { 0.0 } else { volume(volume(bus.volume) * followed) }
}

impl Mixer {
    /// Adds a bus, or changes the one of this name while its sounds play on. Its parent must be
    /// there already.
    pub fn set_bus(&mut self, name: &str, bus: &Bus) -> Result<(), BusError> {
        self.fade_bus(name, bus, GLIDE)
    }

    /// As [`set_bus`](Self::set_bus), but a change of volume takes this many seconds.
    pub fn fade_bus(&mut self, name: &str, bus: &Bus, seconds: f32) -> Result<(), BusError> {
        let index = self.bus_index(name).unwrap_or(self.buses.len());
        let parent = bus.parent.as_ref().filter(|_| index > 0);
        let parent = match parent.map(|it| it.name()) {
            Some(parent) if parent == name => return Err(BusError::Cycle(name.to_owned())),
            Some(parent) => self.bus_index(parent)?,
            None => 0,
        };
        if self.line_from(parent).any(|above| above == index) {
            return Err(BusError::Cycle(name.to_owned()));
        }
        if index == MOST_BUSES {
            return Err(BusError::TooMany(name.to_owned()));
        }
        if index == self.buses.len() {
            let (name, bus) = (name.to_owned(), Bus::default());
            self.buses.push(NamedBus { name, bus, parent, sweeps: Vec::new() });
        }
        let named = &mut self.buses[index];
        let rack = (named.bus.effects != bus.effects).then(|| {
            let (rack, sweeps) = Rack::new(&bus.effects, self.rate, |it| self.parameters.get(it));
            named.sweeps = sweeps;
            rack
        });
        (named.bus, named.parent) = (bus.clone(), parent);
        let mut order: Vec<_> = (0..self.buses.len()).collect();
        order.sort_by_key(|&bus| Reverse(self.line_from(bus).count()));

        let gain = Goal::in_seconds(gain(bus, &self.parameters), seconds);
        let mut desk = edit(&self.desk);
        if index == desk.buses.len() {
            let rack = Rack::default();
            desk.buses.push(BusStrip {
                parent,
                gain,
                rack,
                is_rack_new: false,
                sweep_seconds: 0.0,
            });
        }
        desk.order = order;
        let strip = &mut desk.buses[index];
        (strip.parent, strip.gain) = (parent, gain);
        if let Some(rack) = rack {
            (strip.rack, strip.is_rack_new) = (rack, true);
        }
        Ok(())
    }

    /// The bus of this name, as it was last set.
    pub fn bus(&self, name: &str) -> Option<&Bus> {
        self.bus_index(name).ok().map(|index| &self.buses[index].bus)
    }

    pub(super) fn bus_index(&self, name: &str) -> Result<usize, BusError> {
        let index = self.buses.iter().position(|it| it.name == name);
        index.ok_or_else(|| BusError::Unknown(name.to_owned()))
    }

    /// A bus and those above it, but for the master.
    fn line_from(&self, bus: usize) -> impl Iterator<Item = usize> {
        let line = successors(Some(bus), |&bus| Some(self.buses.get(bus)?.parent));
        line.take_while(|&bus| bus > 0)
    }

    /// A parameter has changed.
    pub(super) fn move_buses(&mut self, parameter: &str) {
        for (index, NamedBus { bus, sweeps, .. }) in self.buses.iter_mut().enumerate() {
            if let Some(follow) = bus.follow.as_ref().filter(|it| it.parameter == parameter) {
                let seconds = follow.seconds / volume(bus.volume).max(f32::EPSILON);
                let goal = Goal::at_rate(gain(bus, &self.parameters), seconds);
                if !bus.muted && bus.volume > 0.0 {
                    edit(&self.desk).buses[index].gain = goal;
                }
            }
            for sweep in sweeps.iter_mut().filter(|it| it.follow.parameter == parameter) {
                let seconds = sweep.set(self.parameters.get(parameter));
                let strip = &mut edit(&self.desk).buses[index];
                strip.sweep_seconds = strip.sweep_seconds.max(seconds);
            }
        }
    }
}
