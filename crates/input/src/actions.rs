//! What a game reads.

use windback_math::{Vec2, Vec3};

use crate::frame::Sample;
use crate::{ActionFrame, ActionNames, MAX_PLAYERS};

/// Thirty ticks of a sixtieth must make half a second, however each was rounded.
pub(crate) fn has_lasted(elapsed: f64, seconds: f32) -> bool {
    elapsed * (1.0 + 1e-6) >= f64::from(seconds)
}

/// One action of one player in the present tick. The default is unknown and idle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Action {
    sample: Sample,
    /// How long it had been held at the start of this tick, and at its end.
    seconds: [f64; 2],
    released: bool,
    changed: bool,
    known: bool,
}

impl Action {
    /// The first axis; for a button, 1 while it is held.
    pub fn value(self) -> f32 {
        self.sample.value.x
    }

    /// The first two axes.
    pub fn vec2(self) -> Vec2 {
        self.sample.value.truncate()
    }

    /// All three axes.
    pub fn vec3(self) -> Vec3 {
        self.sample.value
    }

    /// Whether any binding is in use. A press shorter than a tick is held for that one tick.
    pub fn held(self) -> bool {
        self.sample.held
    }

    /// Whether it began to be held in this tick.
    pub fn pressed(self) -> bool {
        self.sample.presses > 0
    }

    /// How many times it was pressed in this tick, up to 255.
    pub fn presses(self) -> u32 {
        self.sample.presses.into()
    }

    /// Whether the hold of the tick before has ended. It may have been pressed again since.
    pub fn released(self) -> bool {
        self.released
    }

    /// Whether its value differs from that of the tick before.
    pub fn changed(self) -> bool {
        self.changed
    }

    /// True once in a hold: in the tick in which it has lasted this long.
    pub fn held_for(self, seconds: f32) -> bool {
        let [before, now] = self.seconds;
        self.held() && has_lasted(now, seconds) && (self.pressed() || !has_lasted(before, seconds))
    }

    /// How many seconds it has been held, this tick included. In the tick after a hold has ended it
    /// is how long that lasted, as a charged shot needs.
    pub fn seconds(self) -> f32 {
        self.seconds[1] as f32
    }

    /// Whether an action has the name that was asked for.
    pub fn is_known(self) -> bool {
        self.known
    }

    fn after(self, mut sample: Sample, dt: f32) -> Self {
        let released = self.held() && (!sample.held || sample.presses > 0);
        if sample.held && !self.held() {
            sample.presses = sample.presses.max(1);
        }
        let before = if self.held() && sample.presses == 0 { self.seconds[1] } else { 0.0 };
        let seconds = [before, if sample.held { before + f64::from(dt) } else { before }];
        Self { sample, seconds, released, changed: sample.value != self.vec3(), known: true }
    }
}

/// Whether a player has a gamepad in the present tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PadStatus {
    before: bool,
    now: bool,
}

impl PadStatus {
    /// Whether the player has one.
    pub fn is_connected(self) -> bool {
        self.now
    }

    /// Whether it came in this tick, for the first time or again.
    pub fn plugged(self) -> bool {
        self.now && !self.before
    }

    /// Whether it went in this tick.
    pub fn unplugged(self) -> bool {
        self.before && !self.now
    }
}

/// Every player's actions in the present tick. It depends on nothing but the frames it has been
/// given.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Actions {
    names: ActionNames,
    /// One for each name, for each player up to the last who has done anything.
    actions: Vec<Action>,
    /// A bit for each player who had a gamepad in the tick before, and for each who has one now.
    pads: [u8; 2],
}

impl Actions {
    /// No actions; the first frame brings their names.
    pub fn new() -> Self {
        Self::default()
    }

    /// Moves on by one tick of `dt` seconds. If the frame has other names than the last, actions
    /// carry over by name.
    pub fn advance(&mut self, frame: &ActionFrame, dt: f32) {
        let names = frame.names();
        if self.names != *names {
            let this = &*self;
            let row = |player| names.iter().map(move |name| this.of(player, name));
            self.actions =
                (0..self.actions.len() / self.names.len().max(1)).flat_map(row).collect();
            self.names = names.clone();
        }
        if let Some(&(last, _)) = frame.samples().last()
            && last >= self.actions.len()
        {
            self.actions.resize((last + 1).next_multiple_of(names.len()), Action::default());
        }
        let mut samples = frame.samples().iter().peekable();
        for (place, action) in self.actions.iter_mut().enumerate() {
            let sample = samples.next_if(|(at, _)| *at == place).map(|&(_, sample)| sample);
            *action = action.after(sample.unwrap_or_default(), dt);
        }
        self.pads = [self.pads[1], frame.pads];
    }

    /// The first player's action with this name. An unknown name gives an idle one: see
    /// [`Action::is_known`].
    pub fn get(&self, name: &str) -> Action {
        self.of(0, name)
    }

    /// [`get`](Self::get), for any player.
    pub fn of(&self, player: usize, name: &str) -> Action {
        let Some(place) = self.names.place(name) else { return Action::default() };
        let found = self.actions.get(player.min(MAX_PLAYERS) * self.names.len() + place);
        found.copied().unwrap_or(Action { known: true, ..Action::default() })
    }

    /// Whether a player has a gamepad.
    pub fn pad(&self, player: usize) -> PadStatus {
        let [before, now] = self.pads.map(|pads| player < MAX_PLAYERS && pads >> player & 1 != 0);
        PadStatus { before, now }
    }

    /// The names of the actions.
    pub fn names(&self) -> &ActionNames {
        &self.names
    }
}
