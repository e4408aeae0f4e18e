//! What a tick does about the timeline.

use std::borrow::Cow;

use windback_input::{ActionFrame, Actions};
use windback_reflect::{Format, NoLinks, Reflect, from_bytes};

use super::Rewind;
use super::timeline::advice;
use crate::game::{Motion, step_world};
use crate::input::Command;
use crate::{Error, Flow, Game, InputFrame, Result, flow, stage};

/// The kind of command that holds a [`Wind`]. No Rust type has such a name.
const COMMAND: &str = "windback.Rewind";

#[derive(Reflect, Default)]
struct Wind {
    /// How far back; forward if it is negative.
    ticks: i64,
}

impl Game {
    /// Runs one [step](Self::step) that sets time back by `ticks`, or by as many as there are, and
    /// returns how many that was. It is recorded as any tick is.
    pub fn rewind(&mut self, ticks: u32) -> Result<u32> {
        self.wind_now(|rewind| rewind.go_back(ticks))
    }

    /// As [`rewind`](Self::rewind), toward where time was before it went back.
    pub fn wind_forward(&mut self, ticks: u32) -> Result<u32> {
        self.wind_now(|rewind| rewind.go_forward(ticks))
    }

    fn wind_now(&mut self, ask: impl FnOnce(&mut Rewind)) -> Result<u32> {
        if self.timeline.reach == 0 {
            return Err(Error::msg(
                "no past is kept to wind to; set a reach with App::rewind_reach",
            ));
        }
        self.timeline.check(&self.worlds).map_err(|error| {
            let held = advice(&error.unregistered);
            Error::msg(format_args!("time cannot be wound while a world holds {held}"))
        })?;
        self.presentation.singleton_mut().map(ask);
        self.step()?;
        Ok(self.timeline.wound.map_or(0, |ticks| ticks.unsigned_abs() as u32))
    }

    /// With this set, the ticks after a rewind take the input that they had before, and not the
    /// devices'. It is unset when that runs out. The input stays through further rewinds, until a
    /// tick takes new.
    pub fn play_again(&mut self, is_on: bool) {
        self.timeline.is_playing_again = is_on;
    }

    /// Whether the next tick will take [old input](Self::play_again).
    pub fn is_playing_again(&self) -> bool {
        self.timeline.is_playing_again && self.timeline.next_old_input().is_some()
    }

    /// How many moments the past is held as. Its memory follows this.
    pub fn captured_moments(&self) -> usize {
        self.timeline.tracks.iter().map(|track| track.moments()).sum()
    }

    /// The size of the components in those moments. Singletons, such as the physics world, are not
    /// counted, nor what a component keeps on the heap.
    pub fn captured_bytes(&self) -> usize {
        self.timeline.tracks.iter().map(|track| track.bytes()).sum()
    }

    /// Adds the presentation's wish to a tick's input, or puts old input in its place.
    pub(crate) fn gather_rewind(&mut self, input: &mut InputFrame) {
        if let Some(ticks) = Rewind::take_asked(&mut self.presentation) {
            let value = windback_reflect::write(&Wind { ticks }, None, Format::Ron, &NoLinks);
            input.commands.push(Command { kind: COMMAND.to_owned(), value });
        } else if self.timeline.is_playing_again && !input.actions.is_held(Rewind::ACTION) {
            let Some(mut old) = self.timeline.next_old_input().cloned() else { return };
            old.commands.extend(input.commands.drain(..).filter(|it| !self.is_from_timeline(it)));
            old.load = input.load.take().or(old.load);
            *input = old;
        }
    }

    /// Whether a command grants the request of a world that is rewound.
    fn is_from_timeline(&self, command: &Command) -> bool {
        flow::parties(command)
            .and_then(|(from, _)| from)
            .is_some_and(|it| self.timeline.rewinds(&it))
    }

    fn is_for_timeline(&self, command: &Command) -> bool {
        let to = flow::parties(command).map(|(_, to)| to);
        self.timeline.rewinds(to.as_deref().unwrap_or(Flow::MAIN))
    }

    /// Winds time if this tick is to. Returns the input that is left for the worlds.
    pub(crate) fn wind<'a>(&mut self, input: &'a InputFrame) -> Cow<'a, InputFrame> {
        let Self { timeline, worlds, stages, .. } = self;
        timeline.begin(worlds, stages);
        let mut asked = input.actions.is_held(Rewind::ACTION).then_some(1);
        worlds.iter_mut().for_each(|it| asked = Rewind::take_asked(&mut it.world).or(asked));
        let mut rest = Cow::Borrowed(input);
        for command in input.commands.iter().filter(|command| command.kind == COMMAND) {
            rest.to_mut().commands.retain(|command| command.kind != COMMAND);
            match from_bytes(COMMAND, command.value.as_bytes()) {
                Ok(Wind { ticks }) => asked = Some(ticks),
                Err(error) => stages.fault(format!("the command {COMMAND} failed: {error}")),
            }
        }
        // A loaded save would be undone by the next step back.
        let asked = asked.filter(|_| timeline.reach > 0 && input.load.is_none());
        timeline.wound = None;
        match asked.map(|ticks| (ticks, timeline.check(worlds))) {
            Some((ticks, Ok(()))) => {
                self.go_back(ticks, &input.actions);
                // What a world asked for in the time that it has left is void.
                if rest.commands.iter().any(|command| self.is_from_timeline(command)) {
                    rest.to_mut().commands.retain(|command| !self.is_from_timeline(command));
                }
            }
            Some((_, Err(error))) => timeline.report(&error, stages),
            None => timeline.actions = None,
        }
        rest
    }

    fn go_back(&mut self, ticks: i64, frame: &ActionFrame) {
        let moment = self.timeline.moment_back(ticks);
        self.open_worlds_of(moment);
        let Self { timeline, worlds, stages, clock, commands: types, .. } = self;
        let own = || worlds.main().singleton::<Actions>().cloned().unwrap_or_default();
        let mut actions = timeline.actions.take().unwrap_or_else(own);
        actions.advance(frame, clock.step() as f32);
        let went = timeline.present as i64 - moment as i64;
        (timeline.present, timeline.wound) = (moment, Some(went));
        let status = timeline.status();
        for it in worlds.iter_mut() {
            let mut tracks = timeline.tracks.iter_mut();
            let Some(track) = tracks.find(|track| track.name == it.name && track.covers(moment))
            else {
                continue;
            };
            let gone = track.go_to(&mut it.world, moment, &mut |world, actions, commands| {
                step_world(world, stages, types, clock, actions, commands);
            });
            gone.unwrap_or_else(|error| timeline.report(&error, stages));
            it.motion = match went {
                1.. => Motion::Backwards,
                0 if matches!(it.motion, Motion::Backwards | Motion::Stopped) => Motion::Stopped,
                0 => Motion::Still,
                _ => Motion::Forwards,
            };
            Rewind::tell(&mut it.world, status);
            let past = it.world.insert_singleton(actions.clone());
            stages.run(stage::REWIND, &mut it.world);
            past.map(|past| it.world.insert_singleton(past));
        }
        timeline.actions = Some(actions);
    }

    /// Of the worlds that are rewound, has just those be open that were at a moment.
    fn open_worlds_of(&mut self, moment: u64) {
        let tracks = self.timeline.tracks.iter().filter(|track| track.covers(moment));
        let names: Vec<_> = tracks.map(|track| track.name.clone()).collect();
        self.worlds.retain(|it| !self.timeline.rewinds(&it.name) || names.contains(&it.name));
        names.iter().for_each(|name| _ = self.open_blank(name));
    }

    /// Ends a tick that has had this input.
    pub(crate) fn record_moment(&mut self, input: &InputFrame) {
        if self.timeline.wound.is_none() && self.timeline.reach > 0 {
            let mut input = input.clone();
            input.commands.retain(|command| self.is_for_timeline(command));
            let Self { timeline, worlds, stages, .. } = self;
            let has_stepped =
                worlds.iter().any(|it| it.motion == Motion::Forwards && timeline.rewinds(&it.name));
            if has_stepped || !input.commands.is_empty() || input.load.is_some() {
                timeline.is_playing_again &= timeline.next_old_input().is_some();
                timeline.record(worlds, stages, input);
            }
        }
        Rewind::tell(&mut self.presentation, self.timeline.status());
    }
}
