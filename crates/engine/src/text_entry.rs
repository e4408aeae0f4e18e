//! What a text field needs of the window, whether or not there is one.

use crate::math::Vec2;

/// The presentation's singleton through which a text field asks for text, and has a clipboard.
///
/// With no window the clipboard is the game's own, so a test never touches the machine's.
#[derive(Debug, Default)]
pub struct TextEntry {
    caret: Option<(Vec2, Vec2)>,
    own: String,
    #[cfg(feature = "window")]
    system: Option<windback_window::Clipboard>,
}

impl TextEntry {
    /// The least and greatest corners of the caret of the field that wants text, if one does, in
    /// physical pixels.
    pub fn caret(&self) -> Option<(Vec2, Vec2)> {
        self.caret
    }

    /// While there is a caret, the system's input method is on and shows its choices beside it.
    pub fn set_caret(&mut self, caret: Option<(Vec2, Vec2)>) {
        self.caret = caret;
    }

    /// The clipboard's text.
    pub fn clipboard(&mut self) -> String {
        #[cfg(feature = "window")]
        if let Some(system) = &mut self.system {
            return system.text();
        }
        self.own.clone()
    }

    /// Puts text on the clipboard.
    pub fn set_clipboard(&mut self, text: &str) {
        #[cfg(feature = "window")]
        if let Some(system) = &mut self.system {
            return system.set_text(text);
        }
        text.clone_into(&mut self.own);
    }

    /// One with the system's clipboard.
    #[cfg(feature = "window")]
    pub(crate) fn windowed() -> Self {
        Self { system: Some(windback_window::Clipboard::default()), ..Self::default() }
    }
}
