//! Which bindings drive which actions.

use std::collections::BTreeMap;

use crate::{ActionNames, Binding};

/// Named actions and their bindings.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct InputMap {
    actions: BTreeMap<String, Vec<Binding>>,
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
        let (bindings, binding) = (self.actions.entry(action.into()).or_default(), binding.into());
        if !bindings.contains(&binding) {
            bindings.push(binding);
        }
    }

    /// Leaves an action known, with no bindings.
    pub fn unbind(&mut self, action: &str) {
        self.actions.insert(action.into(), Vec::new());
    }

    /// Lays `other` over this map: an action in both gets the bindings that `other` gives it.
    pub fn merge(&mut self, other: Self) {
        self.actions.extend(other.actions);
    }

    /// An action's bindings, if the action is known.
    pub fn bindings(&self, action: &str) -> Option<&[Binding]> {
        self.actions.get(action).map(Vec::as_slice)
    }

    /// How many axes an action has, which is the most that any of its bindings drives.
    pub fn axes(&self, action: &str) -> Option<usize> {
        Some(self.bindings(action)?.iter().map(|binding| binding.source.axes()).max().unwrap_or(0))
    }

    /// Each action with its bindings, sorted by name.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &[Binding])> {
        self.actions.iter().map(|(name, bindings)| (name.as_str(), bindings.as_slice()))
    }

    /// The names of the actions.
    pub fn names(&self) -> ActionNames {
        ActionNames::new(self.actions.keys())
    }
}
