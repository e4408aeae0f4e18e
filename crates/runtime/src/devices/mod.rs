//! From the devices' events to each tick's actions and each frame's, and back to their motors.

mod maps;
mod rumbles;
mod store;

use std::collections::VecDeque;
use std::time::Duration;

pub(crate) use maps::Maps;
pub use rumbles::Rumbles;
use store::Store;
use windback_input::{ActionFrame, Collector, Controls, PadId, RawEvent, Rebinds, Rumble};
use windback_reflect::unknown_name;

use crate::{Flow, Game};

pub(crate) struct Devices {
    /// By time, which counts from the start of the coming frame.
    pending: VecDeque<(Duration, RawEvent)>,
    /// These two are given the same events under the same contexts, and differ in when they are drained.
    for_ticks: Collector,
    for_frames: Collector,
    maps: Maps,
    /// That of the [`Rebinds`] whose map the collectors have.
    revision: Option<u64>,
    store: Option<Store>,
    unknown_contexts: Vec<String>,
    rumbles: Vec<(PadId, Rumble)>,
}

impl Devices {
    /// Also gives the presentation's [`Rebinds`], with the player's saved changes.
    pub(crate) fn new(maps: Maps) -> (Self, Rebinds) {
        let mut rebinds = Rebinds::new(maps.merged());
        let mut for_ticks = Collector::default();
        for_ticks.set_muted(maps.presentation_actions.clone());
        let devices = Self {
            pending: VecDeque::new(),
            for_ticks,
            for_frames: Collector::default(),
            store: maps.rebinds_file.clone().map(|path| Store::open(path, &mut rebinds)),
            maps,
            revision: None,
            unknown_contexts: Vec::new(),
            rumbles: Vec::new(),
        };
        (devices, rebinds)
    }

    fn collectors(&mut self) -> [&mut Collector; 2] {
        [&mut self.for_ticks, &mut self.for_frames]
    }
}

impl Game {
    /// Takes in an event from a device, for the next tick and the next frame.
    pub fn input(&mut self, event: &RawEvent) {
        self.input_at(event, Duration::ZERO);
    }

    /// Takes in an event that happened `at` this long into the time that the next
    /// [`frame`](Self::frame) is told has elapsed. It goes to the tick whose time holds that moment,
    /// even if that is in a later frame. Events with the same time keep their order.
    pub fn input_at(&mut self, event: &RawEvent, at: Duration) {
        let pending = &mut self.devices.pending;
        pending.insert(pending.partition_point(|&(other, _)| other <= at), (at, event.clone()));
    }

    /// What the worlds together ask of the devices: a context is on if it is in any of them. A world
    /// that is paused does not keep the cursor.
    pub fn controls(&self) -> Controls {
        let mut all = self.presentation.singleton::<Controls>().cloned().unwrap_or_default();
        for (_, world) in self.worlds() {
            let captured = all.is_cursor_captured();
            world.singleton().inspect(|controls| all.merge(controls));
            if world.singleton().is_some_and(Flow::is_paused) {
                all.capture_cursor(captured);
            }
        }
        all
    }

    /// The rumbles that the last frame and its ticks asked for, for whoever has the gamepads to play.
    pub fn rumbles(&self) -> &[(PadId, Rumble)] {
        &self.devices.rumbles
    }

    pub(crate) fn begin_input(&mut self) {
        self.devices.rumbles.clear();
    }

    /// The actions of a tick that ends this far into the frame.
    pub(crate) fn tick_actions(&mut self, end: Duration) -> ActionFrame {
        self.feed(|at| at < end);
        self.devices.for_ticks.drain(self.clock.step() as f32)
    }

    /// The actions of a frame that is `elapsed` long and counts as `dt`. What happened since its
    /// last tick is kept for the next.
    pub(crate) fn frame_actions(&mut self, elapsed: Duration, dt: f32) -> ActionFrame {
        self.feed(|at| at <= elapsed);
        self.devices.pending.iter_mut().for_each(|(at, _)| *at -= elapsed);
        self.devices.for_frames.drain(dt)
    }

    /// Carries out what the frame asked of the world outside.
    pub(crate) fn end_input(&mut self, dt: f64) {
        self.collect_rumbles();
        if let Some((store, rebinds)) =
            self.devices.store.as_mut().zip(self.presentation.singleton())
        {
            store.pass_time(dt, rebinds);
        }
    }

    pub(crate) fn finish_input(&mut self) {
        if let Some((store, rebinds)) =
            self.devices.store.as_mut().zip(self.presentation.singleton())
        {
            store.save(rebinds);
        }
    }

    fn feed(&mut self, is_due: impl Fn(Duration) -> bool) {
        self.follow_rebinds();
        self.follow_controls();
        while let Some((_, event)) = self.devices.pending.pop_front_if(|(at, _)| is_due(*at)) {
            let Self { presentation, plugins, devices, .. } = self;
            let taken = presentation
                .singleton_mut()
                .is_some_and(|it: &mut Rebinds| it.hear(&event))
                || plugins.iter_mut().rev().any(|plugin| plugin.takes_input(presentation, &event));
            for collector in devices.collectors() {
                if taken { collector.push_taken(&event) } else { collector.push(&event) }
            }
            self.follow_rebinds();
        }
    }

    fn follow_rebinds(&mut self) {
        let Some(rebinds) = self.presentation.singleton::<Rebinds>() else { return };
        if self.devices.revision.replace(rebinds.revision()) != Some(rebinds.revision()) {
            self.devices.collectors().into_iter().for_each(|it| it.set_map(rebinds.map().clone()));
        }
    }

    /// The contexts are read afresh for each tick, so they follow a world that is wound back or loaded.
    fn follow_controls(&mut self) {
        let controls = self.controls();
        let devices = &mut self.devices;
        let known = || devices.for_ticks.map().contexts();
        for context in controls.contexts().filter(|&context| known().all(|it| it != context)) {
            if devices.unknown_contexts.iter().all(|warned| warned != context) {
                tracing::warn!("{}", unknown_name(context, "an input context", known()));
                devices.unknown_contexts.push(context.to_owned());
            }
        }
        devices.collectors().into_iter().for_each(|collector| collector.set_controls(&controls));
    }
}
