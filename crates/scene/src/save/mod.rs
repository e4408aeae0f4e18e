//! Worlds to bytes and back, in another process and after the game's types have changed.
//! docs/saves.md gives the format.

mod access;
mod loaded;
mod packing;
mod read;
mod records;
mod trace;
mod write;

use std::fmt::Display;
use std::hash::Hasher;

pub(crate) use access::{Access, Savers};
pub use loaded::LoadedWorld;
pub use read::SaveReader;
pub use trace::{Trace, TraceReader};
use windback_math::StableHasher;
pub use write::SaveWriter;

/// The line end shows up a file that was sent as text.
const MAGIC: &[u8; 8] = b"WBSAVE\r\n";
const FORMAT: u32 = 1;

/// Why a save cannot be written or read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SaveError {
    /// It is some other kind of file.
    #[error("this is not a Windback save")]
    Foreign,
    /// It is from a later release.
    #[error("this save has format {0}, and this version of Windback reads format {FORMAT}")]
    Format(u32),
    /// It is not as it was written. The text says how.
    #[error("it is damaged: {0}")]
    Damaged(String),
    /// It is beyond a limit. The text says which.
    #[error("{0}")]
    Limit(String),
}

impl SaveError {
    #[cold]
    fn damaged(cause: impl Display) -> Self {
        Self::Damaged(cause.to_string())
    }

    #[cold]
    fn limit(cause: impl Display) -> Self {
        Self::Limit(cause.to_string())
    }

    fn check_size(bytes: usize) -> Result<(), Self> {
        if bytes > SaveReader::MAX_BYTES {
            return Err(Self::limit("it is larger than the limit of 256 MiB"));
        }
        Ok(())
    }
}

impl From<windback_ecs::OutlineError> for SaveError {
    fn from(error: windback_ecs::OutlineError) -> Self {
        Self::damaged(error)
    }
}

fn checksum(content: &[u8]) -> u64 {
    let mut hasher = StableHasher::new();
    hasher.write(content);
    hasher.finish()
}
