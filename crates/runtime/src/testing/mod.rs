//! What a game's own tests use. None of it needs a display.

mod playthrough;

pub use playthrough::Playthrough;
