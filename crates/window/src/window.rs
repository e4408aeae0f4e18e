//! The open window.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use raw_window_handle::{
    DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, WindowHandle,
};
use windback_math::Vec2;
use winit::dpi::{PhysicalPosition, PhysicalSize};
use winit::window::{CursorGrabMode, Fullscreen};

use crate::desc::{possible_size, possible_title};

/// The open window. Clones are cheap and name the same window, which has `raw-window-handle`'s
/// traits so that a graphics library can draw into it.
#[derive(Clone, Debug)]
pub struct Window(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    raw: winit::window::Window,
    state: Mutex<State>,
}

/// What the events have said, so that asking costs no round trip to the server.
#[derive(Debug, Default)]
pub(crate) struct State {
    pub(crate) size: (u32, u32),
    pub(crate) scale: f32,
    pub(crate) focused: bool,
    pub(crate) occluded: bool,
    pub(crate) closing: bool,
    /// The system has taken the window away, so it must be asked nothing more.
    pub(crate) destroyed: bool,
    captured: bool,
    caret: Option<(Vec2, Vec2)>,
}

impl Window {
    pub(crate) fn new(raw: winit::window::Window) -> Self {
        let (size, scale) = (raw.inner_size().into(), raw.scale_factor() as f32);
        let state = Mutex::new(State { size, scale, ..State::default() });
        Self(Arc::new(Shared { raw, state }))
    }

    pub(crate) fn state(&self) -> MutexGuard<'_, State> {
        self.0.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn raw(&self) -> Option<&winit::window::Window> {
        (!self.state().destroyed).then_some(&self.0.raw)
    }

    /// The width and height of the drawable area in physical pixels. They are zero while the
    /// window is minimised on Windows, and on the web until the first [`Resized`](crate::Event::Resized).
    pub fn size(&self) -> (u32, u32) {
        self.state().size
    }

    /// Physical pixels to one logical pixel: 2 on a dense display.
    pub fn scale(&self) -> f32 {
        self.state().scale
    }

    /// Whether the keyboard's events come here.
    pub fn is_focused(&self) -> bool {
        self.state().focused
    }

    /// Changes the title.
    pub fn set_title(&self, title: &str) {
        if let Some(raw) = self.raw() {
            raw.set_title(&possible_title(title));
        }
    }

    /// Asks for a size in physical pixels. [`Resized`](crate::Event::Resized) says what was granted.
    pub fn request_size(&self, width: u32, height: u32) {
        // Wayland grants it at once and sends no event; the loop notices the new size.
        if let Some(granted) =
            self.raw().and_then(|raw| raw.request_inner_size(possible_size(width, height)))
        {
            self.state().size = granted.into();
        }
    }

    /// Covers the monitor without changing its mode, or goes back to a window.
    pub fn set_fullscreen(&self, fullscreen: bool) {
        if let Some(raw) = self.raw() {
            raw.set_fullscreen(fullscreen.then_some(Fullscreen::Borderless(None)));
        }
    }

    /// Hides the cursor and keeps it in the window, for mouse look: read
    /// [`MouseMotion`](windback_input::RawEvent::MouseMotion). The cursor is let go while the window
    /// lacks the focus, and taken again when the focus or a click comes back.
    pub fn set_cursor_captured(&self, captured: bool) {
        let before = std::mem::replace(&mut self.state().captured, captured);
        if before != captured {
            self.apply_capture();
        }
    }

    /// What [`set_cursor_captured`](Self::set_cursor_captured) last asked for.
    pub fn is_cursor_captured(&self) -> bool {
        self.state().captured
    }

    pub(crate) fn apply_capture(&self) {
        let Some(raw) = self.raw() else { return };
        let hold = self.is_cursor_captured() && self.is_focused();
        // X11 can only confine, and macOS and the web can only lock.
        let grabbed = if hold {
            raw.set_cursor_grab(CursorGrabMode::Locked)
                .or_else(|_| raw.set_cursor_grab(CursorGrabMode::Confined))
        } else {
            raw.set_cursor_grab(CursorGrabMode::None)
        };
        if let Err(error) = &grabbed {
            tracing::debug!("the cursor's capture is unchanged: {}", crate::error::cause(error));
        }
        raw.set_cursor_visible(!(hold && grabbed.is_ok()));
    }

    /// Says where the caret of a text field is, by its least and greatest corners in physical
    /// pixels, or that no field wants text. Only while there is one is the system's input method
    /// on, since it keeps keys to itself. It shows its choices beside the caret.
    pub fn set_text_caret(&self, caret: Option<(Vec2, Vec2)>) {
        let before = std::mem::replace(&mut self.state().caret, caret);
        let Some(raw) = self.raw().filter(|_| before != caret) else { return };
        if before.is_some() != caret.is_some() {
            raw.set_ime_allowed(caret.is_some());
        }
        if let Some((min, max)) = caret {
            let (at, size) = (min.as_ivec2(), (max - min).as_uvec2());
            raw.set_ime_cursor_area(
                PhysicalPosition::new(at.x, at.y),
                PhysicalSize::new(size.x, size.y),
            );
        }
    }

    /// Ends the loop when the running callback returns.
    pub fn close(&self) {
        self.state().closing = true;
    }

    /// While handling [`CloseRequested`](crate::Event::CloseRequested), declines the request.
    pub fn keep_open(&self) {
        self.state().closing = false;
    }
}

impl HasWindowHandle for Window {
    fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
        self.raw().ok_or(HandleError::Unavailable)?.window_handle()
    }
}

impl HasDisplayHandle for Window {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        self.0.raw.display_handle()
    }
}
