//! What a program implements, and what it is told.

use windback_input::RawEvent;

use crate::{Error, Window};

/// Something that happened to the window.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// The keyboard, the mouse or a finger did something, or the window lost the focus.
    Input(RawEvent),
    /// The window gained the focus. Losing it is [`RawEvent::FocusLost`].
    FocusGained,
    /// The drawable area has a new size, in physical pixels, which may be zero. However many times
    /// it changes between two frames, the last size is reported once, just before the frame.
    Resized {
        /// The new width.
        width: u32,
        /// The new height.
        height: u32,
    },
    /// [`Window::scale`] has a new value, as on moving to another monitor.
    ScaleChanged(f32),
    /// The user asked to close the window. It will close, unless the handler calls
    /// [`Window::keep_open`].
    CloseRequested,
}

/// The program behind a window. An error from any method closes the window, and is what
/// [`run`](crate::run) returns.
pub trait Handler: 'static {
    /// The program's own error, such as `Box<dyn std::error::Error>`.
    type Error: From<Error> + std::fmt::Display;

    /// Called once, before anything else.
    fn opened(&mut self, _window: &Window) -> Result<(), Self::Error> {
        Ok(())
    }

    /// Called for each event, between frames.
    fn event(&mut self, _window: &Window, _event: Event) -> Result<(), Self::Error> {
        Ok(())
    }

    /// Called again and again, as fast as it returns: presenting with vsync is what paces it. While
    /// the window is hidden it is called about 60 times a second, and on the web as the browser paints.
    fn frame(&mut self, window: &Window) -> Result<(), Self::Error>;

    /// Called once, last, if [`opened`](Self::opened) succeeded, even after an error. The handler
    /// is then dropped, while the display is still connected.
    fn closed(&mut self) -> Result<(), Self::Error> {
        Ok(())
    }
}
