//! What a game reads.

use windback_math::{Vec2, Vec3};

use crate::frame::Sample;
use crate::{ActionFrame, ActionNames};

/// One action in the present tick. The default is unknown and idle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Action {
    sample: Sample,
    released: bool,
    known: bool,
}

impl Action {
    /// The first axis; for a button, 1 while it is held.
    pub fn value(self) -> f32 {
        self.sample.value.x
    }

    /// The first two axes. Diagonals from keys are not shortened.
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

    /// Whether an action has the name that was asked for.
    pub fn is_known(self) -> bool {
        self.known
    }

    fn after(self, mut sample: Sample) -> Self {
        let released = self.held() && (!sample.held || sample.presses > 0);
        if sample.held && !self.held() {
            sample.presses = sample.presses.max(1);
        }
        Self { sample, released, known: true }
    }
}

/// Every action in the present tick. It depends on nothing but the frames it has been given.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Actions {
    names: ActionNames,
    /// One for each name.
    actions: Vec<Action>,
}

impl Actions {
    /// No actions; the first frame brings their names.
    pub fn new() -> Self {
        Self::default()
    }

    /// Moves on by one tick. If the frame has other names than the last, actions carry over by name.
    pub fn advance(&mut self, frame: &ActionFrame) {
        if self.names != *frame.names() {
            self.actions = frame.names().iter().map(|name| self.get(name)).collect();
            self.names = frame.names().clone();
        }
        let mut samples = frame.samples().iter().peekable();
        for (place, action) in self.actions.iter_mut().enumerate() {
            let sample = samples.next_if(|(at, _)| *at == place).map(|&(_, sample)| sample);
            *action = action.after(sample.unwrap_or_default());
        }
    }

    /// The action with this name. An unknown name gives an idle one: see [`Action::is_known`].
    pub fn get(&self, name: &str) -> Action {
        self.names.place(name).map_or_else(Action::default, |place| self.actions[place])
    }

    /// Each action with its name, sorted by name.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, Action)> {
        self.names.iter().zip(self.actions.iter().copied())
    }
}
