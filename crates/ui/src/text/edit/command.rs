//! What can be done to a text that is being edited.

use windback_math::Vec2;

/// One thing that is done to a [`TextEdit`](super::TextEdit).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Edit {
    /// Replaces the selection. Letters typed in a row are undone together, a word at a time.
    Type(String),
    /// Replaces the selection, as a step of its own.
    Paste(String),
    /// Shows what an input method is composing. Empty text ends that.
    Compose(String),
    /// Moves the caret.
    Move {
        /// Where to.
        motion: Motion,
        /// Whether the selection's other end stays.
        select: bool,
    },
    /// Deletes the selection or, with none, what the motion passes over.
    Delete(Motion),
    /// Puts the caret near a point.
    Click {
        /// In the layout.
        at: Vec2,
        /// Whether the selection's other end stays, as it does in a drag.
        select: bool,
    },
    /// Selects the word at a point, as a double click does.
    SelectWord {
        /// In the layout.
        at: Vec2,
    },
    /// Selects everything.
    SelectAll,
    /// Copies the selection and deletes it.
    Cut,
    /// Hands out the selection, unless it is masked.
    Copy,
    /// Asks for the clipboard.
    AskPaste,
    /// Takes back the last step.
    Undo,
    /// Takes back an undo.
    Redo,
}

/// A way for the caret to go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Motion {
    /// One grapheme to the left as it is seen, whichever way the text runs.
    Left,
    /// One grapheme to the right as it is seen.
    Right,
    /// A word back, or forward in a paragraph that is read from the right.
    WordLeft,
    /// A word forward, or back in a paragraph that is read from the right.
    WordRight,
    /// To the line above, or from the first to the start.
    Up,
    /// To the line below, or from the last to the end.
    Down,
    /// To the start of the line.
    LineStart,
    /// To the end of the line.
    LineEnd,
    /// To the start of the text.
    Start,
    /// To the end of the text.
    End,
    /// To the grapheme before, in the order of reading.
    Back,
    /// Past the next grapheme, in the order of reading.
    Forward,
    /// To the start of the word before.
    WordBack,
    /// To the end of the next word.
    WordForward,
}

/// What came of an [`Edit`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Edited {
    /// Whether the text is now different.
    pub changed: bool,
    /// What to put on the clipboard.
    pub copied: Option<String>,
    /// Whether to answer with [`Edit::Paste`] and what the clipboard holds.
    pub wants_paste: bool,
}
