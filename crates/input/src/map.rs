//! Which bindings drive which actions.

use std::collections::BTreeMap;

use crate::context::Rank;
use crate::{ActionNames, Binding, InputContext, MAX_PLAYERS};

/// Named actions, their bindings and their contexts.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct InputMap {
    actions: BTreeMap<String, Entry>,
    contexts: BTreeMap<String, Rank>,
    players: Option<usize>,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Entry {
    bindings: Vec<Binding>,
    context: Option<String>,
}

impl InputMap {
    /// A map with no actions.
    pub fn new() -> Self {
        Self::default()
    }

    /// [`bind`](Self::bind), for chaining.
    #[must_use]
    pub fn with(mut self, action: &str, binding: impl Into<Binding>) -> Self {
        self.bind(action, binding);
        self
    }

    /// Adds a binding to an action, unless it has that one. A new name makes a new action.
    pub fn bind(&mut self, action: &str, binding: impl Into<Binding>) {
        let (entry, binding) = (self.actions.entry(action.into()).or_default(), binding.into());
        if !entry.bindings.contains(&binding) {
            entry.bindings.push(binding);
        }
    }

    /// Leaves an action known, with no bindings.
    pub fn unbind(&mut self, action: &str) {
        self.replace(action, Vec::new());
    }

    pub(crate) fn replace(&mut self, action: &str, bindings: Vec<Binding>) {
        self.actions.entry(action.into()).or_default().bindings = bindings;
    }

    /// Adds a context and its bindings. An action that the map has already moves into it.
    pub fn add_context(&mut self, name: &str, context: InputContext) {
        self.contexts.insert(name.into(), context.rank);
        for (action, entry) in context.actions.actions {
            entry.bindings.into_iter().for_each(|binding| self.bind(&action, binding));
            self.actions.entry(action).or_default().context = Some(name.into());
        }
    }

    /// Says how many players there are, from 1 to [`MAX_PLAYERS`], each with a gamepad to come.
    pub fn set_players(&mut self, players: usize) {
        self.players = Some(players.clamp(1, MAX_PLAYERS));
    }

    /// How many players there are: as many as was set, or as the bindings name.
    pub fn players(&self) -> usize {
        let bindings = self.actions.values().flat_map(|entry| &entry.bindings);
        let named = bindings.filter_map(|binding| Some(binding.player?.saturating_add(1)));
        named.fold(self.players.unwrap_or(1), usize::max).min(MAX_PLAYERS)
    }

    /// Lays `other` over this map: an action in both gets the bindings that `other` gives it, and
    /// keeps its context unless `other` gives it one.
    pub fn merge(&mut self, other: Self) {
        for (action, Entry { bindings, context }) in other.actions {
            let entry = self.actions.entry(action).or_default();
            *entry = Entry { bindings, context: context.or(entry.context.take()) };
        }
        self.contexts.extend(other.contexts);
        self.players = other.players.or(self.players);
    }

    /// An action's bindings, if the action is known.
    pub fn bindings(&self, action: &str) -> Option<&[Binding]> {
        Some(&self.actions.get(action)?.bindings)
    }

    /// The context that an action is in, if it is in one.
    pub fn context_of(&self, action: &str) -> Option<&str> {
        self.actions.get(action)?.context.as_deref()
    }

    /// The names of the contexts, sorted.
    pub fn contexts(&self) -> impl ExactSizeIterator<Item = &str> {
        self.contexts.keys().map(String::as_str)
    }

    /// How many axes an action has, which is the most that any of its bindings drives.
    pub fn axes(&self, action: &str) -> Option<usize> {
        Some(self.bindings(action)?.iter().map(|binding| binding.source.axes()).max().unwrap_or(0))
    }

    /// Each action with its bindings, sorted by name.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &[Binding])> {
        self.actions.iter().map(|(name, entry)| (name.as_str(), entry.bindings.as_slice()))
    }

    /// The names of the actions.
    pub fn names(&self) -> ActionNames {
        ActionNames::new(self.actions.keys())
    }

    pub(crate) fn rank(&self, context: Option<&str>) -> Rank {
        context.and_then(|name| self.contexts.get(name)).copied().unwrap_or_default()
    }
}
