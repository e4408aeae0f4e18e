//! Follows the live pointers, and tells each world how they stand whenever it thinks otherwise.

use std::mem::take;

use super::grab::Grab;
use super::pointing::{self, BUTTONS, PointerUpdate, Pointers, Pointing, Release};
use super::probe::{Found, probe};
use super::stage::{Conditions, Stage};
use super::{Hover, Picking, Pointer};
use crate::ecs::World;
use crate::input::{RawEvent, TouchPhase};
use crate::math::Vec2;
use crate::runtime::{Flow, Outbox};
use crate::scene::{Result, Transforms};

#[derive(Debug, Default)]
pub(super) struct Tracker {
    /// A game with nothing pickable has none.
    pub(super) conditions: Option<Conditions>,
    /// Since the last frame.
    events: Vec<(Pointer, Event)>,
    /// The mouse, and then the fingers as they landed.
    hands: Vec<Hand>,
    mail: Mail,
}

#[derive(Clone, Copy, Debug)]
enum Event {
    Move(Option<Vec2>),
    Press(u8),
    Release(u8),
    /// Whatever it holds is dropped, and a finger is gone.
    Cancel,
}

#[derive(Debug, Default)]
struct Hand {
    pointer: Pointer,
    at: Option<Vec2>,
    grabs: Vec<Grab>,
}

/// The updates that their worlds have yet to apply, each with its world's name.
#[derive(Debug, Default)]
struct Mail(Vec<(Option<String>, PointerUpdate)>);

impl Mail {
    /// What a world will think of a pointer when it has applied them.
    fn known<'a>(
        &'a self,
        name: Option<&str>,
        world: &'a World,
        of: Pointer,
    ) -> Option<&'a Pointing> {
        let sent = self.0.iter().rev().filter(|(to, _)| to.as_deref() == name);
        sent.map(|(_, it)| &it.now).chain(Pointers::of(world)).find(|it| it.pointer == of)
    }
}

impl Tracker {
    pub(super) fn new() -> Self {
        Self { hands: vec![Hand::default()], ..Self::default() }
    }

    pub(super) fn hear(&mut self, event: &RawEvent) {
        let mut push = |pointer, event| self.events.push((pointer, event));
        let moved = |to: Vec2| Event::Move(to.is_finite().then_some(to));
        match *event {
            RawEvent::CursorMoved { position } => push(Pointer::Mouse, moved(position)),
            RawEvent::CursorLeft => push(Pointer::Mouse, Event::Move(None)),
            RawEvent::MouseButton { button, pressed } => {
                let Some(place) = BUTTONS.iter().position(|&it| it == button) else { return };
                let event = if pressed { Event::Press } else { Event::Release };
                push(Pointer::Mouse, event(place as u8));
            }
            RawEvent::Touch { finger, phase, position } => {
                let events: &[_] = match phase {
                    TouchPhase::Started => &[moved(position), Event::Press(0)],
                    TouchPhase::Moved => &[moved(position)],
                    TouchPhase::Ended => &[moved(position), Event::Release(0), Event::Cancel],
                    _ => &[Event::Cancel],
                };
                let finger = Pointer::Finger(finger);
                // One that landed on something else, such as the UI, is none of ours.
                if phase == TouchPhase::Started || self.pointers().any(|it| it == finger) {
                    self.events.extend(events.iter().map(|&event| (finger, event)));
                }
            }
            RawEvent::FocusLost => {
                let all: Vec<_> = self.pointers().map(|it| (it, Event::Cancel)).collect();
                self.events.extend(all);
            }
            _ => {}
        }
    }

    /// A tick has run, so each world's own state tells what it has taken in.
    pub(super) fn forget_sent(&mut self) {
        self.mail.0.clear();
    }

    fn pointers(&self) -> impl Iterator<Item = Pointer> {
        let newest = self.events.iter().rev().map(|&(pointer, _)| pointer);
        self.hands.iter().map(|hand| hand.pointer).chain(newest)
    }

    /// Takes in the frame's events. With no stage, only the pointers' places are kept.
    fn play_events(&mut self, stage: Option<&Stage<'_>>) {
        let Self { events, hands, mail, .. } = self;
        for (pointer, event) in events.drain(..) {
            let place =
                hands.iter().position(|hand| hand.pointer == pointer).unwrap_or_else(|| {
                    hands.push(Hand { pointer, ..Hand::default() });
                    hands.len() - 1
                });
            let hand = &mut hands[place];
            match (event, stage) {
                (Event::Move(to), _) => hand.at = to,
                (Event::Press(button), Some(stage)) => hand.press(stage, mail, button),
                (Event::Release(button), Some(stage)) => hand.release(stage, mail, button),
                (Event::Cancel, _) if pointer == Pointer::Mouse => hand.grabs.clear(),
                (Event::Cancel, _) => {
                    hands.remove(place);
                    stage.inspect(|it| {
                        Hand { pointer, ..Hand::default() }.tell(it, mail, None, None)
                    });
                }
                _ => {}
            }
        }
    }

    /// Gives what is under the newest pointer.
    fn follow(&mut self, stage: &Stage<'_>) -> Option<Hover> {
        self.play_events(Some(stage));
        let mut newest = None;
        for hand in &mut self.hands {
            newest = hand.catch_up(stage, &mut self.mail);
        }
        // A world that was wound back or loaded may believe in fingers that have long lifted.
        for known in stage.worlds().flat_map(|(_, world)| Pointers::of(world)) {
            if self.hands.iter().all(|hand| hand.pointer != known.pointer) {
                let gone = Hand { pointer: known.pointer, ..Hand::default() };
                gone.tell(stage, &mut self.mail, None, None);
            }
        }
        newest.map(|Found { world, spot, .. }| Hover {
            world: world.map(String::from),
            target: spot.target,
            node: spot.node,
            point: spot.point,
            normal: spot.normal,
        })
    }
}

impl Hand {
    fn place(&self, stage: &Stage<'_>) -> Option<Vec2> {
        let is_captured = self.pointer == Pointer::Mouse && stage.conditions.is_captured;
        if is_captured { stage.middle() } else { self.at }
    }

    /// Brings the hover and the drags up to where the pointer is, and gives what is there.
    fn catch_up<'a>(&mut self, stage: &Stage<'a>, mail: &mut Mail) -> Option<Found<'a>> {
        let (pointer, at) = (self.pointer, self.place(stage));
        // A press that its world does not know of was wound back, or a replay left it out.
        self.grabs.retain(|grab| {
            let name = grab.world.as_deref();
            let known = stage.world(name).and_then(|world| mail.known(name, world, pointer));
            known.is_some_and(|it| it.hold_like(&grab.hold).is_some())
                && stage.listens(name, grab.hold.pressed.target)
        });
        if let Some(at) = at {
            self.grabs.iter_mut().for_each(|grab| grab.follow(stage, pointer, at));
        }
        let found = at.and_then(|at| probe(stage, at, None));
        self.tell(stage, mail, found.as_ref(), None);
        found
    }

    fn press(&mut self, stage: &Stage<'_>, mail: &mut Mail, button: u8) {
        // If it was down already, its release was lost.
        self.grabs.retain(|grab| grab.hold.button != button);
        let Some((found, at)) = self.catch_up(stage, mail).zip(self.place(stage)) else { return };
        if stage.listens(found.world, found.spot.target) {
            self.grabs.push(Grab::new(stage, &found, button, at));
            self.tell(stage, mail, Some(&found), None);
        }
    }

    fn release(&mut self, stage: &Stage<'_>, mail: &mut Mail, button: u8) {
        if self.grabs.iter().all(|grab| grab.hold.button != button) {
            return;
        }
        let found = self.catch_up(stage, mail);
        let Some(grab) = self.grabs.extract_if(.., |it| it.hold.button == button).next() else {
            return;
        };
        let (world, at) = (grab.world.as_deref(), grab.hold.dragged_to.and(self.place(stage)));
        let under = at.and_then(|at| probe(stage, at, Some((world, grab.hold.pressed.target))));
        let onto = under.filter(|it| it.world == world).map(|it| it.spot.target);
        self.tell(stage, mail, found.as_ref(), Some((world, Release { button, onto })));
    }

    fn tell(
        &self,
        stage: &Stage<'_>,
        mail: &mut Mail,
        found: Option<&Found<'_>>,
        released: Option<(Option<&str>, Release)>,
    ) {
        let found = found.filter(|it| stage.listens(it.world, it.spot.target));
        for (name, world) in stage.worlds() {
            let holds = self.grabs.iter().filter(|grab| grab.world.as_deref() == name);
            let now = Pointing {
                pointer: self.pointer,
                over: found.filter(|it| it.world == name).map(|it| it.spot),
                holds: holds.map(|grab| grab.hold).collect(),
            };
            let idle = Pointing::idle(self.pointer);
            let is_known = mail.known(name, world, self.pointer).unwrap_or(&idle).is_like(&now);
            if !is_known && !stage.is_in_the_past(name) {
                let released = released.filter(|it| it.0 == name).map(|it| it.1);
                mail.0.push((name.map(String::from), PointerUpdate { now, released }));
            }
        }
    }
}

pub(super) fn follow_pointers(world: &mut World) -> Result {
    let Some(tracker) = world.singleton_mut::<Tracker>() else { return Ok(()) };
    let Some(conditions) = tracker.conditions else {
        tracker.play_events(None);
        world.singleton_mut().into_iter().for_each(|it: &mut Picking| it.hovered = None);
        return Ok(());
    };
    let mut tracker = take(tracker);
    let earlier = tracker.mail.0.len();
    world.propagate_transforms();
    let hovered = tracker.follow(&Stage::new(world, conditions));
    if let Some(picking) = world.singleton_mut::<Picking>() {
        picking.hovered = hovered;
    }

    for (name, update) in &tracker.mail.0[earlier..] {
        match name.as_deref() {
            None => pointing::apply(world, update.clone())?,
            Some(Flow::MAIN) => {
                world.singleton_mut().into_iter().for_each(|it: &mut Outbox| it.send(update));
            }
            Some(name) => {
                world
                    .singleton_mut()
                    .into_iter()
                    .for_each(|it: &mut Flow| it.world(name).send(update));
            }
        }
    }
    tracker.mail.0.retain(|(name, _)| name.is_some());
    world.insert_singleton(tracker);
    Ok(())
}
