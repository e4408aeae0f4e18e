//! One tick's input, as plain data.

use std::sync::Arc;

use windback_math::Vec3;

/// How many players a frame can speak of. They are numbered from 0.
pub const MAX_PLAYERS: usize = 8;

/// The sorted names of a set of actions. Frames share one list and refer to it by place.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ActionNames(Arc<[Box<str>]>);

impl ActionNames {
    /// These names, sorted, each once.
    pub fn new(names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut names: Vec<Box<str>> = names.into_iter().map(|name| name.as_ref().into()).collect();
        names.sort_unstable();
        names.dedup();
        Self(names.into())
    }

    /// The names, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.iter().map(|name| &**name)
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn place(&self, name: &str) -> Option<usize> {
        self.0.binary_search_by(|known| (**known).cmp(name)).ok()
    }
}

/// What the devices did to one action in one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Sample {
    /// Finite, and never negative zero, so that equal samples have equal bits.
    pub(crate) value: Vec3,
    pub(crate) held: bool,
    /// Zero unless `held`.
    pub(crate) presses: u8,
}

impl Sample {
    pub(crate) fn new(value: Vec3, held: bool, presses: u8) -> Self {
        let tidy = |n: f32| if n.is_nan() || n == 0.0 { 0.0 } else { n.clamp(f32::MIN, f32::MAX) };
        Self { value: value.map(tidy), held: held || presses > 0, presses }
    }
}

/// Everything that [`Actions`](crate::Actions) needs to advance by one tick: each player's
/// actions, and who has a gamepad.
///
/// The default has no actions. A frame with none in use allocates nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ActionFrame {
    names: ActionNames,
    /// The actions that are not idle, by rising place. Each player has as many places as there are
    /// names.
    samples: Vec<(usize, Sample)>,
    /// A bit for each player who has a gamepad.
    pub(crate) pads: u8,
}

impl ActionFrame {
    /// A frame in which all of these actions are idle.
    pub fn idle(names: ActionNames) -> Self {
        Self { names, samples: Vec::new(), pads: 0 }
    }

    /// The actions that the frame speaks of.
    pub fn names(&self) -> &ActionNames {
        &self.names
    }

    /// Whether no action is held or has a value.
    pub fn is_idle(&self) -> bool {
        self.samples.is_empty()
    }

    /// Whether any player holds an action.
    pub fn is_held(&self, action: &str) -> bool {
        let Some(place) = self.names.place(action) else { return false };
        self.samples.iter().any(|(at, sample)| sample.held && at % self.names.len() == place)
    }

    /// Holds an action of the first player at a value, as a bot or a test would; a button's value
    /// is `Vec3::X`. Returns false, and changes nothing, if the name is unknown.
    #[must_use = "false means that the name is unknown"]
    pub fn hold(&mut self, action: &str, value: Vec3) -> bool {
        self.hold_as(0, action, value)
    }

    /// [`hold`](Self::hold), for any player below [`MAX_PLAYERS`].
    #[must_use = "false means that the name or the player is unknown"]
    pub fn hold_as(&mut self, player: usize, action: &str, value: Vec3) -> bool {
        let place = self.names.place(action).filter(|_| player < MAX_PLAYERS);
        let Some(place) = place else { return false };
        self.set(player * self.names.len() + place, Sample::new(value, true, 0));
        true
    }

    pub(crate) fn set(&mut self, place: usize, sample: Sample) {
        match self.samples.binary_search_by_key(&place, |&(place, _)| place) {
            Ok(index) => self.samples[index].1 = sample,
            Err(index) if sample != Sample::default() => {
                self.samples.insert(index, (place, sample))
            }
            Err(_) => {}
        }
    }

    pub(crate) fn samples(&self) -> &[(usize, Sample)] {
        &self.samples
    }
}
