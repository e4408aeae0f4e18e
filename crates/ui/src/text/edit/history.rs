//! Undo and redo.

use std::collections::VecDeque;

use crate::text::caret::Place;

/// The most steps that can be undone.
const DEPTH: usize = 100;

/// A text with its selection.
#[derive(Clone, Debug, Default)]
pub(super) struct State {
    pub(super) text: String,
    pub(super) caret: Place,
    /// The selection's other end.
    pub(super) anchor: usize,
}

/// Changes of one kind in a row are one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Run {
    Typing,
    Deleting,
}

#[derive(Clone, Debug, Default)]
pub(super) struct History {
    undo: VecDeque<State>,
    redo: Vec<State>,
    pub(super) run: Option<Run>,
}

impl History {
    /// Notes that `state` is about to change.
    pub(super) fn record(&mut self, state: &State, run: Option<Run>) {
        if run.is_none() || run != self.run {
            if self.undo.len() == DEPTH {
                self.undo.pop_front();
            }
            self.undo.push_back(state.clone());
        }
        self.run = run;
        self.redo.clear();
    }

    pub(super) fn undo(&mut self, state: &mut State) -> bool {
        self.run = None;
        let earlier = self.undo.pop_back();
        earlier.map(|it| self.redo.push(std::mem::replace(state, it))).is_some()
    }

    pub(super) fn redo(&mut self, state: &mut State) -> bool {
        self.run = None;
        let later = self.redo.pop();
        later.map(|it| self.undo.push_back(std::mem::replace(state, it))).is_some()
    }
}
