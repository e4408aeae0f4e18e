//! The clipboard's text.

use std::fmt;

/// The system's clipboard or, where that cannot be reached, one that only this program sees.
///
/// It connects when it is first used. On X11, what was copied goes with it unless the desktop
/// has a clipboard manager.
#[derive(Default)]
pub struct Clipboard {
    /// `None` until it has been tried.
    system: Option<Option<system::Clipboard>>,
    /// What was copied last, if the system did not take it.
    own: Option<String>,
}

impl Clipboard {
    /// What it holds. That is empty if it is not text.
    pub fn text(&mut self) -> String {
        let own = self.own.clone();
        own.or_else(|| system::get(self.system()?)).unwrap_or_default()
    }

    /// Replaces what it holds.
    pub fn set_text(&mut self, text: &str) {
        let is_taken = self.system().is_some_and(|it| system::set(it, text));
        self.own = (!is_taken).then(|| text.to_owned());
    }

    fn system(&mut self) -> Option<&mut system::Clipboard> {
        self.system.get_or_insert_with(system::open).as_mut()
    }
}

impl fmt::Debug for Clipboard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Clipboard").finish_non_exhaustive()
    }
}

#[cfg(not(any(target_os = "android", target_os = "ios", target_family = "wasm")))]
mod system {
    pub(super) use arboard::Clipboard;

    pub(super) fn open() -> Option<Clipboard> {
        let warn = |error: &_| tracing::warn!("text is copied only within this program: {error}");
        Clipboard::new().inspect_err(warn).ok()
    }

    pub(super) fn get(clipboard: &mut Clipboard) -> Option<String> {
        clipboard.get_text().ok()
    }

    pub(super) fn set(clipboard: &mut Clipboard, text: &str) -> bool {
        clipboard.set_text(text).is_ok()
    }
}

#[cfg(any(target_os = "android", target_os = "ios", target_family = "wasm"))]
mod system {
    pub(super) enum Clipboard {}

    pub(super) fn open() -> Option<Clipboard> {
        None
    }

    pub(super) fn get(clipboard: &mut Clipboard) -> Option<String> {
        match *clipboard {}
    }

    pub(super) fn set(clipboard: &mut Clipboard, _: &str) -> bool {
        match *clipboard {}
    }
}
