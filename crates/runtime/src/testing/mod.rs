//! What a game's own tests use. None of it needs a display.

mod exactness;
mod playthrough;

pub use exactness::Exactness;
pub use playthrough::Playthrough;
