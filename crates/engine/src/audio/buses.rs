//! Keeps the mixer's buses, parameters and listener as the game describes them.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use super::frame::Frame;
use super::{Bus, BusError, Mixer, Play, Sound, SoundParameters, Voice};
use crate::resources::{Ref, Resources};
use crate::runtime::{Preferences, resource_in, simulations};

/// The mixer, and what it has been told.
pub(super) struct Board {
    pub(super) mixer: Mixer,
    /// Each as it was last described, with the player's slider.
    buses: BTreeMap<Ref<Bus>, Option<(Arc<Bus>, f32)>>,
    parameters: Vec<String>,
    /// The errors that have been logged.
    reported: HashSet<String>,
}

type Line = Vec<(Ref<Bus>, Arc<Bus>)>;

/// A bus and those above it.
pub(super) fn line_from(resources: &Resources, name: &Ref<Bus>) -> Result<Line, String> {
    let (mut line, mut next) = (Line::new(), Some(name.clone()));
    while let Some(name) = next {
        if line.iter().any(|(below, _)| *below == name) {
            return Err(BusError::Cycle(name.to_string()).to_string());
        }
        let bus = resources.get(&name).map_err(|error| error.to_string())?;
        next = bus.parent.clone().filter(|_| name.name() != Bus::MASTER);
        line.push((name, bus));
    }
    Ok(line)
}

fn slider(frame: &Frame<'_>, bus: &Ref<Bus>) -> f32 {
    let volumes = frame.presentation.singleton::<Preferences>().map(|it| &it.volumes);
    let slider = volumes.and_then(|it| it.get(bus.name())).filter(|it| !it.is_nan());
    slider.map_or(1.0, |it| it.clamp(0.0, 1.0))
}

impl Board {
    pub(super) fn new(mixer: Mixer) -> Self {
        let buses = Bus::STANDARD.into_iter().map(|name| (name.into(), None)).collect();
        Self { mixer, buses, parameters: Vec::new(), reported: HashSet::new() }
    }

    pub(super) fn follow(&mut self, frame: &Frame<'_>) {
        self.follow_parameters(frame);
        frame.listener().into_iter().for_each(|listener| self.mixer.set_listener(listener));
        // One that the scene does not describe stays as it was, for the sounds that ring on in it.
        let is_stale = |(name, known): &(&Ref<Bus>, &Option<(Arc<Bus>, f32)>)| {
            frame.resources.description(name.name()).is_some_and(|described| {
                let now = described.get::<Bus>().map(|bus| (bus, slider(frame, name)));
                now.is_some() && now != known.as_ref().map(|(bus, slider)| (&**bus, *slider))
            })
        };
        let stale: Vec<_> = self.buses.iter().filter(is_stale).map(|it| it.0.clone()).collect();
        stale.iter().for_each(|name| _ = self.set_bus(frame, frame.resources, name));
    }

    fn follow_parameters(&mut self, frame: &Frame<'_>) {
        let all = || {
            let worlds = simulations(frame.presentation).map(|(_, world)| &**world);
            let worlds = [frame.presentation].into_iter().chain(worlds);
            worlds.filter_map(|world| Some(&world.singleton::<SoundParameters>()?.values))
        };
        for name in all().flat_map(BTreeMap::keys) {
            if !self.parameters.contains(name) {
                self.parameters.push(name.clone());
            }
        }
        self.parameters.retain(|name| {
            let value = all().find_map(|values| values.get(name));
            self.mixer.set_parameter(name, value.copied().unwrap_or(0.0));
            value.is_some()
        });
    }

    fn set_bus(&mut self, frame: &Frame<'_>, resources: &Resources, name: &Ref<Bus>) -> Option<()> {
        let line = line_from(resources, name).map_err(|error| self.report(error)).ok()?;
        for (name, bus) in line.into_iter().rev() {
            // The square makes equal steps of a slider sound about equal.
            let slider = slider(frame, &name);
            let heard = Bus::clone(&bus).with_volume(bus.volume * slider * slider);
            let set = self.mixer.set_bus(name.name(), &heard);
            set.map_err(|error| self.report(error.to_string())).ok()?;
            self.buses.insert(name, Some((bus, slider)));
        }
        Some(())
    }

    /// A sound, or `None` while it loads; `Some(None)` if it has no name or cannot be built.
    pub(super) fn sound(
        &mut self,
        frame: &Frame<'_>,
        resources: &Resources,
        name: &Ref<Sound>,
    ) -> Option<Option<Arc<Sound>>> {
        if name.name().is_empty() {
            return Some(None);
        }
        let built = resource_in(frame.presentation, resources, name)?;
        Some(built.map_err(|error| self.report(error.to_string())).ok())
    }

    /// Plays on a bus that `resources` describe, whatever `play` names.
    pub(super) fn play(
        &mut self,
        frame: &Frame<'_>,
        resources: &Resources,
        (sound, bus): (&Sound, &Ref<Bus>),
        play: Play<'_>,
    ) -> Option<Voice> {
        if !self.buses.contains_key(bus) {
            self.set_bus(frame, resources, bus)?;
        }
        let mut play: Play<'_> = play;
        play.bus = bus.name();
        self.mixer.play(sound, play).ok()?
    }

    fn report(&mut self, error: String) {
        if self.reported.len() < 1000 && !self.reported.contains(&error) {
            tracing::error!("a sound is not played: {error}");
            self.reported.insert(error);
        }
    }
}
