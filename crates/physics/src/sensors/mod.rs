//! Sensors: what is in them, and what enters and leaves.
//!
//! Sensors lie in an octree of their own. After a step, each body that moved or was edited looks
//! there for sensors near its path, and each such sensor looks for bodies. So a sensor costs nothing
//! while nothing stirs near it. A pair then remembers how far it is from entering or leaving, and
//! is measured again only when its bodies have gone that far.

mod passage;

use std::collections::BTreeMap;
use std::mem::take;
use std::sync::Arc;

use windback_math::{Aabb, Vec3};
use windback_spatial::{ItemId, Octree};

use self::passage::{Path, Stance, passes};
use crate::bodies::{Bodies, Presence};
use crate::query::{Placed, widened};
use crate::{BodyId, Error, Filter, PhysicsWorld, SensorEvent, SensorEventKind, Shape};

/// In metres: how far clear a body must be to have left, so that one resting at the edge stays in.
const CLEAR: f32 = 1e-3;
/// In metres: a gap is not measured beyond this and the step's travel.
const NEAR: f32 = 0.1;

#[derive(Clone, Default)]
pub(crate) struct Sensors {
    /// Snapshots share it until a sensor changes.
    register: Arc<Register>,
    /// In the order of their slots.
    pairs: Vec<Pair>,
    /// Journeys made since the last step.
    legs: Vec<(u32, [Vec3; 2])>,
    events: Vec<SensorEvent>,
    /// During a step: the bodies that it may move, and those edited before it, as they were then.
    starts: Vec<Start>,
}

#[derive(Clone, Default)]
struct Register {
    /// Each sensor's slot, in a box around its path in the last step that moved it.
    slots: Octree<u32>,
    items: BTreeMap<u32, ItemId>,
}

/// A sensor, and a body that is in it or near it.
#[derive(Clone, Copy)]
struct Pair {
    slots: [u32; 2],
    is_inside: bool,
    /// How far the two can go before that can change.
    slack: f32,
}

#[derive(Clone, Copy)]
struct Start {
    slot: u32,
    stance: Stance,
    is_edited: bool,
}

/// The bodies that a step has moved, or that were edited before it.
struct Stirred {
    paths: Vec<(u32, Path)>,
    /// For each slot up to the last of them, 1 more than its place in `paths`, or 0.
    places: Vec<u32>,
}

impl Stirred {
    fn get(&self, slot: u32) -> Option<&Path> {
        let place = self.places.get(slot as usize)?.checked_sub(1)?;
        Some(&self.paths[place as usize].1)
    }
}

impl Sensors {
    /// Notes what a step is about to overwrite.
    pub(crate) fn begin_step(&mut self, bodies: &Bodies) {
        self.events.clear();
        let is_sensor = |&slot: &u32| sensing(bodies, slot).is_some();
        if self.register.items.is_empty() && !bodies.changed.iter().any(is_sensor) {
            return;
        }
        self.starts.extend(bodies.changed.iter().map(|&slot| Start::of(bodies, slot, true)));
        self.starts.extend(bodies.moving.iter().map(|&slot| Start::of(bodies, slot, false)));
    }

    /// Has the next step count a body as having travelled between two positions of its `Rigid`,
    /// where setting its pose alone would be a jump.
    pub(crate) fn note_path(&mut self, slot: usize, from: Vec3, to: Vec3) {
        if !self.register.items.is_empty() {
            self.legs.push((slot as u32, [from, to]));
        }
    }

    /// Follows the bodies, whose positions have all become less by `offset`.
    pub(crate) fn shift(&mut self, offset: Vec3, bodies: &Bodies) {
        self.legs.iter_mut().for_each(|(_, ends)| *ends = ends.map(|end| end - offset));
        let slots: Vec<u32> = self.register.items.keys().copied().collect();
        for slot in slots {
            let path = Path::still(&bodies.rigids[slot as usize]);
            // One that has ceased to be a sensor stays until a step has told of what left it.
            if let Some(shape) = sensing(bodies, slot) {
                self.enrol(slot, Some(path.bounds(shape)));
            }
        }
    }

    fn enrol(&mut self, slot: u32, bounds: Option<Aabb>) {
        let item = self.register.items.get(&slot).copied();
        if item.is_none() && bounds.is_none() {
            return;
        }
        let Register { slots, items } = Arc::make_mut(&mut self.register);
        // Poses and sizes are finite, and a world has fewer bodies than an octree can hold.
        match (item, bounds.map(|bounds| widened(&bounds.grown(CLEAR)))) {
            (Some(item), Some(bounds)) => _ = slots.update(item, bounds),
            (Some(item), None) => _ = (slots.remove(item), items.remove(&slot)),
            (None, bounds) => {
                items.extend(bounds.and_then(|it| Some((slot, slots.insert(it, slot).ok()?))));
            }
        }
    }
}

impl Start {
    fn of(bodies: &Bodies, slot: u32, is_edited: bool) -> Self {
        Self { slot, stance: Stance::of(&bodies.rigids[slot as usize]), is_edited }
    }
}

impl PhysicsWorld {
    /// What left a sensor in the last step, then what entered one, and then what left again, having
    /// passed right through. Each group is in the order of the sensors' and the bodies' handles.
    pub fn sensor_events(&self) -> &[SensorEvent] {
        &self.sensors.events
    }

    /// The bodies that the last step left in a sensor and that are still in the world, in the order
    /// of their handles. There are none if it is not a sensor.
    pub fn in_sensor(&self, sensor: BodyId) -> Result<impl Iterator<Item = BodyId> + '_, Error> {
        let (slot, pairs) = (self.bodies.slot(sensor)? as u32, &self.sensors.pairs);
        let pairs = pairs[pairs.partition_point(|pair| pair.slots[0] < slot)..].iter();
        let inside = pairs.take_while(move |pair| pair.slots[0] == slot).filter(|it| it.is_inside);
        Ok(inside
            .map(|pair| self.bodies.id(pair.slots[1] as usize))
            .filter(|&id| self.contains(id)))
    }

    /// Brings the sensors up to date with a step that has just been taken.
    pub(crate) fn sense(&mut self) {
        // Nothing that was gathered during the step holds at its end.
        self.strays.forget();
        let mut legs = take(&mut self.sensors.legs);
        let Some(stirred) = self.stirred(&legs) else { return };
        legs.sort_by_key(|&(slot, _)| slot);
        for (slot, path) in &stirred.paths {
            let bounds = sensing(&self.bodies, *slot).map(|shape| path.bounds(shape));
            if bounds.is_some() || path.is_edited {
                self.sensors.enrol(*slot, bounds);
            }
        }
        let near = self.near_pairs(&stirred, &legs);

        let (mut old, mut near) = (self.sensors.pairs.iter().peekable(), near.iter().peekable());
        let (mut pairs, mut events) = (Vec::with_capacity(old.len()), Vec::new());
        while let Some(slots) =
            old.peek().map(|pair| pair.slots).into_iter().chain(near.peek().map(|it| **it)).min()
        {
            let before = old.next_if(|pair| pair.slots == slots).copied();
            let before = before.unwrap_or(Pair { slots, is_inside: false, slack: 0.0 });
            let paths = slots.map(|slot| stirred.get(slot));
            let (after, has_passed) = match near.next_if_eq(&&slots) {
                Some(_) => self.follow(before, paths, &legs),
                None => (paths.iter().all(Option::is_none).then_some(before), false),
            };
            match (before.is_inside, after.is_some_and(|pair| pair.is_inside)) {
                (true, false) => events.push((0, slots)),
                (false, true) => events.push((1, slots)),
                (false, false) if has_passed => events.extend([(1, slots), (2, slots)]),
                _ => {}
            }
            pairs.extend(after);
        }
        events.sort_unstable();
        self.sensors.pairs = pairs;
        self.sensors.events.extend(events.into_iter().map(|(group, slots)| {
            let [sensor, body] = slots.map(|slot| self.bodies.id(slot as usize));
            let [sensor_user_data, body_user_data] =
                slots.map(|slot| self.bodies.records[slot as usize].user_data);
            let kind = if group == 1 { SensorEventKind::Entered } else { SensorEventKind::Left };
            SensorEvent { kind, sensor, sensor_user_data, body, body_user_data }
        }));
    }

    fn stirred(&mut self, legs: &[(u32, [Vec3; 2])]) -> Option<Stirred> {
        let (bodies, starts) = (&self.bodies, &mut self.sensors.starts);
        if starts.is_empty() && self.sensors.register.items.is_empty() {
            return None;
        }
        // Those that the step set aside, and any that it woke, which have no earlier pose here.
        let late = bodies.changed.iter().chain(legs.iter().map(|(slot, _)| slot));
        starts.extend(late.map(|&slot| Start::of(bodies, slot, true)));
        let mut stirred = Stirred { paths: Vec::new(), places: Vec::new() };
        for Start { slot, stance, is_edited } in starts.drain(..) {
            let rigid = &bodies.rigids[slot as usize];
            // One that was set aside before it could move has left no other trace.
            let is_edited = is_edited || bodies.records[slot as usize].kind().is_none();
            if !is_edited && stance == Stance::of(rigid) {
                continue;
            }
            if stirred.places.len() <= slot as usize {
                stirred.places.resize(slot as usize + 1, 0);
            }
            match stirred.places[slot as usize].checked_sub(1) {
                Some(place) => stirred.paths[place as usize].1.is_edited |= is_edited,
                None => {
                    stirred.paths.push((slot, Path::new(stance, rigid, is_edited)));
                    stirred.places[slot as usize] = stirred.paths.len() as u32;
                }
            }
        }
        (!stirred.paths.is_empty()).then_some(stirred)
    }

    /// The sensors and bodies of which either has stirred, and whose paths' bounds meet; sorted.
    fn near_pairs(&self, stirred: &Stirred, legs: &[(u32, [Vec3; 2])]) -> Vec<[u32; 2]> {
        let (bodies, sensors) = (&self.bodies, &self.sensors.register.slots);
        let (extent, mut near) = (sensors.extent(), Vec::new());
        let mut offer = |slots: [u32; 2]| {
            let [sensor, body] = slots.map(|slot| &bodies.solids[slot as usize].collider);
            near.extend(sensor.meets(body).then_some(slots));
        };
        let walked = legs.iter().map(|&(slot, ends)| (slot, Path::leg(ends, bodies, slot)));
        for (slot, path) in stirred.paths.iter().copied().chain(walked) {
            if let Some(shape) = sensed(bodies, slot) {
                let bounds = path.rough_bounds(shape, &bodies.rigids[slot as usize]);
                if bounds.intersects(&extent) {
                    sensors.in_box(bounds).for_each(|(_, &sensor)| offer([sensor, slot]));
                }
            } else if let Some(shape) = sensing(bodies, slot) {
                let (bounds, filter) = (path.bounds(shape), Filter::default().with_statics(false));
                self.for_each_in_box(&bounds.grown(CLEAR), &filter, |body, _| {
                    offer([slot, body as u32]);
                });
            }
        }
        near.sort();
        near.dedup();
        near
    }

    /// How a pair stands now, and whether it has met on the way though it is apart at both ends.
    fn follow(
        &self,
        before: Pair,
        paths: [Option<&Path>; 2],
        legs: &[(u32, [Vec3; 2])],
    ) -> (Option<Pair>, bool) {
        let travel: f32 = paths.iter().flatten().map(|path| path.travel).sum();
        let is_edited = paths.iter().flatten().any(|path| path.is_edited);
        let slack = if is_edited { 0.0 } else { before.slack };
        if slack > travel {
            return (Some(Pair { slack: slack - travel, ..before }), false);
        }
        let (bodies, slots) = (&self.bodies, before.slots);
        let (Some(sensor), Some(body)) = (sensing(bodies, slots[0]), sensed(bodies, slots[1]))
        else {
            return (None, false);
        };
        let rigids = slots.map(|slot| &bodies.rigids[slot as usize]);
        let place = |shape, side: usize| Placed::of(shape, rigids[side], rigids[1].position);
        let limit = NEAR + travel;
        let gap = place(sensor, 0).nearest_to(&place(body, 1), limit).map_or(limit, |it| it.gap);
        let is_inside = gap <= if before.is_inside { CLEAR } else { 0.0 };
        let has_passed = !is_inside && !before.is_inside && {
            let paths =
                [0, 1].map(|side| paths[side].copied().unwrap_or(Path::still(rigids[side])));
            let (shapes, still) = ([sensor, body], Path::still(rigids[0]));
            let legs = &legs[legs.partition_point(|&(slot, _)| slot < slots[1])..];
            let mut legs = legs.iter().take_while(|&&(slot, _)| slot == slots[1]);
            (slack + gap <= travel && passes(shapes, paths))
                || legs.any(|&(slot, ends)| passes(shapes, [still, Path::leg(ends, bodies, slot)]))
        };
        let slack = if is_inside { CLEAR - gap } else { gap };
        (Some(Pair { slots, is_inside, slack }), has_passed)
    }
}

/// The shape of a sensor that is at work.
fn sensing(bodies: &Bodies, slot: u32) -> Option<&Shape> {
    let (record, solid) = (&bodies.records[slot as usize], &bodies.solids[slot as usize]);
    solid.shape.as_ref().filter(|_| solid.collider.sensor && record.presence == Presence::Simulated)
}

/// The shape of a body that sensors can notice.
fn sensed(bodies: &Bodies, slot: u32) -> Option<&Shape> {
    let (record, solid) = (&bodies.records[slot as usize], &bodies.solids[slot as usize]);
    solid.shape.as_ref().filter(|_| !solid.collider.sensor && record.kind().is_some())
}
