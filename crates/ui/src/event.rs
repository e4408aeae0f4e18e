use crate::ElementId;

/// Something that the player did to an element.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct UiEvent {
    /// It has its new value already.
    pub element: ElementId,
    /// What was done.
    pub gesture: Gesture,
}

/// What a player can do to an element.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub enum Gesture {
    /// A button was pressed and let go.
    #[default]
    Pressed,
    /// A checkbox was ticked or cleared.
    Toggled(bool),
    /// A slider moved.
    Changed(f32),
    /// A slider that had moved was let go.
    Settled(f32),
    /// A field's text changed.
    Edited(String),
    /// Enter was pressed in a field.
    Submitted(String),
    /// Escape or a gamepad's east button was pressed in a menu, which is the element.
    Cancelled,
    /// Keys or a gamepad moved the focus to it.
    Focused,
}

/// What a text field needs of the clipboard.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ClipboardRequest {
    /// To put this on it.
    Put(String),
    /// To be given its text, by [`Ui::paste`](crate::Ui::paste).
    Get,
}
