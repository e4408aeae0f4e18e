//! What a game's own tests use. None of it needs a display; pictures need a graphics driver.
//!
//! ```no_run
//! use windback::prelude::*;
//! use windback::testing::*;
//! # fn app() -> App { App::standard() }
//!
//! let mut play = Playthrough::open(app(), "tests/first-level.replay")?;
//! play.play_to_end()?;
//! assert!(play.position("player")?.y > 2.0);
//! # #[cfg(feature = "render")]
//! play.check_picture("tests/first-level.png")?;
//!
//! Exactness::new(app).keys([Key::W, Key::Space]).check()?;
//! # Ok::<(), Error>(())
//! ```

#[cfg(feature = "render")]
mod pictures;
#[cfg(feature = "ui")]
mod ui;

#[cfg(feature = "render")]
pub use pictures::{Pictures, StoredPicture};
#[cfg(feature = "ui")]
pub use ui::UiUser;
pub use windback_runtime::testing::*;
