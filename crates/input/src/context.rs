//! Groups of actions that game code switches on and off.

use std::collections::BTreeMap;

use crate::{Binding, InputMap, MAX_PLAYERS};

/// What an active context keeps from the actions of lower priority.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Consume {
    /// The buttons, sticks and regions that it has bindings for.
    #[default]
    Bound,
    /// Everything, as a dialogue or a cutscene would.
    All,
    /// Nothing: it passes all input on.
    Nothing,
}

/// Actions that count only while [`Controls`] has the context on. Give it to
/// [`InputMap::add_context`].
#[derive(Clone, Debug, PartialEq)]
pub struct InputContext {
    pub(crate) rank: Rank,
    pub(crate) actions: InputMap,
}

/// Where a context stands among the others. The default is that of the actions in no context.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Rank {
    pub(crate) priority: i32,
    pub(crate) consume: Consume,
}

impl Rank {
    /// Whether it has the first use of a control that both are bound to.
    pub(crate) fn takes_from(self, other: Self) -> bool {
        self.priority > other.priority && self.consume != Consume::Nothing
    }
}

impl InputContext {
    /// One with no actions. The actions that are in no context have priority 0.
    pub fn new(priority: i32) -> Self {
        Self { rank: Rank { priority, consume: Consume::Bound }, actions: InputMap::new() }
    }

    /// With what it keeps from lower priorities.
    #[must_use]
    pub fn consume(mut self, consume: Consume) -> Self {
        self.rank.consume = consume;
        self
    }

    /// With one more binding for one of its actions.
    #[must_use]
    pub fn with(mut self, action: &str, binding: impl Into<Binding>) -> Self {
        self.actions.bind(action, binding);
        self
    }
}

/// What game code has asked of the devices: which contexts are on, and whether the cursor is
/// captured. It is plain state, to be saved and wound back with the rest of a game's.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
pub struct Controls {
    /// The contexts that are on, each with a bit for each player for whom it is; 255 is everyone.
    contexts: BTreeMap<String, u8>,
    /// Whether the cursor is hidden and kept in the window.
    cursor_captured: bool,
}

impl Controls {
    /// Switches a context on or off for every player.
    pub fn set_context(&mut self, context: &str, on: bool) {
        self.set_players(context, if on { u8::MAX } else { 0 });
    }

    /// Switches a context on or off for one player.
    pub fn set_context_of(&mut self, player: usize, context: &str, on: bool) {
        let others = self.players(context) & !bit(player);
        self.set_players(context, if on { others | bit(player) } else { others });
    }

    /// Whether a context is on for a player.
    pub fn has_context(&self, player: usize, context: &str) -> bool {
        self.players(context) & bit(player) != 0
    }

    /// The contexts that are on for anyone.
    pub fn contexts(&self) -> impl Iterator<Item = &str> {
        self.contexts.keys().map(String::as_str)
    }

    /// Hides the cursor and keeps it in the window, for mouse look, or lets it go.
    pub fn capture_cursor(&mut self, captured: bool) {
        self.cursor_captured = captured;
    }

    /// What [`capture_cursor`](Self::capture_cursor) last asked for.
    pub fn is_cursor_captured(&self) -> bool {
        self.cursor_captured
    }

    /// Switches on whatever is on in `other`.
    pub fn merge(&mut self, other: &Self) {
        for (context, players) in &other.contexts {
            self.set_players(context, self.players(context) | players);
        }
        self.cursor_captured |= other.cursor_captured;
    }

    fn players(&self, context: &str) -> u8 {
        self.contexts.get(context).copied().unwrap_or(0)
    }

    fn set_players(&mut self, context: &str, players: u8) {
        match self.contexts.get_mut(context) {
            _ if players == 0 => _ = self.contexts.remove(context),
            Some(known) => *known = players,
            None => _ = self.contexts.insert(context.to_owned(), players),
        }
    }
}

fn bit(player: usize) -> u8 {
    if player < MAX_PLAYERS { 1 << player } else { 0 }
}
