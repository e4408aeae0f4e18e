//! Fingers, and the gestures that they make.

use windback_math::{Vec2, Vec3, scalar};

use super::Collector;
use super::devices::Devices;
use super::wire::Wire;
use crate::{Device, Source, TouchPhase};

const LONGEST_TAP: f32 = 0.3;
/// These two are parts of the window's shorter side.
const TAP_SLOP: f32 = 0.03;
const STICK_RADIUS: f32 = 0.1;
/// More than any screen tells apart. It bounds the work if a platform never ends its touches.
const MAX_FINGERS: usize = 32;

#[derive(Clone, Copy, Debug)]
pub(super) struct Finger {
    id: u64,
    landed: Vec2,
    position: Vec2,
    /// How long it has been down, in whole ticks.
    pub(super) seconds: f32,
    strayed: bool,
}

impl Wire {
    fn fingers(&self, devices: &Devices) -> impl Iterator<Item = Finger> + Clone {
        devices.fingers.iter().copied().filter(|finger| self.fingers.contains(&finger.id))
    }

    /// The value of a touch source that is not a motion, and whether it is down if that does not
    /// follow from the value.
    pub(super) fn read_fingers(&self, devices: &Devices) -> (Vec3, Option<bool>) {
        let mut fingers = self.fingers(devices);
        let read = match self.binding.source {
            Source::Touch => fingers.next().map(|_| (Vec2::X, Some(true))),
            Source::Finger(index) => fingers.nth(index.into()).map(|it| (it.position, Some(true))),
            Source::TouchStick => fingers.next().map(|it| {
                let radius = devices.window.min_element() * STICK_RADIUS;
                ((it.position - it.landed) * Vec2::new(1.0, -1.0) / radius, None)
            }),
            _ => None,
        };
        read.map_or((Vec3::ZERO, None), |(value, down)| (value.extend(0.0), down))
    }

    /// The middle of its fingers, and their mean distance from it.
    fn hand(&self, devices: &Devices) -> (Vec2, f32) {
        let places = self.fingers(devices).map(|finger| finger.position);
        let count = places.clone().count().max(1) as f32;
        let middle = places.clone().sum::<Vec2>() / count;
        (middle, places.map(|place| place.distance(middle)).sum::<f32>() / count)
    }
}

impl Collector {
    pub(super) fn touch(&mut self, id: u64, phase: TouchPhase, position: Vec2, taken: bool) {
        match phase {
            TouchPhase::Started => {
                self.lift(id, false);
                if !taken {
                    self.land(id, position);
                }
            }
            TouchPhase::Moved => self.slide(id, position),
            TouchPhase::Ended | TouchPhase::Cancelled => {
                self.slide(id, position);
                self.lift(id, phase == TouchPhase::Ended && !taken);
            }
        }
        self.update(phase == TouchPhase::Cancelled);
    }

    /// A finger goes to the bindings whose region it lands in, unless one of them is in a context
    /// that consumes it, or has a smaller region: a button on the screen is not also a drag.
    fn land(&mut self, id: u64, position: Vec2) {
        if self.devices.fingers.len() == MAX_FINGERS {
            self.lift(self.devices.fingers[0].id, false);
        }
        let finger = Finger { id, landed: position, position, seconds: 0.0, strayed: false };
        self.devices.fingers.push(finger);
        let devices = &self.devices;
        let wants = |wire: &Wire| {
            wire.binding.source.device() == Device::Touch
                && wire.shut == 0
                && wire.is_enabled(devices)
                && wire.binding.region.contains(position / devices.window)
        };
        let wanting = self.wires.iter().filter(|wire| wants(wire));
        let rivals: Vec<_> = wanting.map(|it| (it.rank, it.binding.region.area())).collect();
        for wire in self.wires.iter_mut().filter(|wire| wants(wire)) {
            let is_beaten = rivals.iter().any(|&(rank, area)| {
                rank.takes_from(wire.rank)
                    || (rank.priority == wire.rank.priority && area < wire.binding.region.area())
            });
            wire.fingers.extend((wire.binding.always || !is_beaten).then_some(id));
        }
    }

    fn slide(&mut self, id: u64, position: Vec2) {
        let Self { wires, devices, .. } = self;
        let Some(place) = devices.fingers.iter().position(|it| it.id == id) else { return };
        let from = devices.fingers[place].position;
        for wire in wires.iter_mut().filter(|wire| wire.fingers.contains(&id)) {
            let [before, after] = [from, position].map(|position| {
                devices.fingers[place].position = position;
                wire.hand(devices)
            });
            wire.motion += match wire.binding.source {
                Source::Drag => (after.0 - before.0).extend(0.0),
                Source::Pinch if before.1.min(after.1) >= 1.0 => {
                    Vec3::X * scalar::log2(after.1 / before.1)
                }
                _ => Vec3::ZERO,
            };
        }
        let finger = &mut devices.fingers[place];
        finger.position = position;
        finger.strayed |=
            position.distance(finger.landed) > devices.window.min_element() * TAP_SLOP;
    }

    fn lift(&mut self, id: u64, may_tap: bool) {
        let Some(place) = self.devices.fingers.iter().position(|it| it.id == id) else { return };
        let finger = self.devices.fingers.remove(place);
        let is_tap = may_tap && !finger.strayed && finger.seconds < LONGEST_TAP;
        for wire in &mut self.wires {
            if is_tap && wire.binding.source == Source::Tap && wire.fingers.contains(&id) {
                wire.gate.fire(finger.landed.extend(0.0));
            }
            wire.fingers.retain(|&other| other != id);
        }
    }
}
