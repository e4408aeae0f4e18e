//! Why a window could not be opened.

/// Why a window could not be opened, or stopped working.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is no display to open a window on; the text says why.
    #[error("there is no display: {0}")]
    NoDisplay(String),
    /// The display needs a system library that is not installed.
    #[error("{library} is not installed (on Debian and Ubuntu it is the package {package})")]
    #[non_exhaustive]
    MissingLibrary {
        /// The library's name.
        library: &'static str,
        /// The Debian package that holds it.
        package: &'static str,
    },
    /// [`run`](crate::run) was called before in this process.
    #[error("a process can run only one window loop, once")]
    AlreadyRun,
    /// The system's gamepads cannot be read; the text says why.
    #[error("there is no support for gamepads: {0}")]
    NoGamepads(String),
    /// The window system refused or failed.
    #[error("the window system failed: {0}")]
    System(String),
}

/// winit's text, less the file and line in winit's own source that it starts with.
pub(crate) fn cause(error: &impl std::fmt::Display) -> String {
    let text = error.to_string();
    let cause = text.strip_prefix("os error at ").and_then(|rest| rest.split_once(": "));
    cause.map_or(text.as_str(), |(_, cause)| cause).to_owned()
}
