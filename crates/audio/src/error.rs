/// Why a sound cannot be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{name}: {cause}")]
pub struct SoundError {
    name: String,
    cause: String,
}

impl SoundError {
    pub(crate) fn new(name: &str, cause: impl Into<String>) -> Self {
        Self { name: name.to_owned(), cause: cause.into() }
    }

    /// The file, or whatever else the sound was called.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What is wrong with it.
    pub fn cause(&self) -> &str {
        &self.cause
    }
}

/// Why a bus cannot be set or played on.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BusError {
    /// No bus of this name has been set.
    #[error("no bus is named {0:?}")]
    Unknown(String),
    /// This bus would be among its own parents.
    #[error("the bus {0:?} would feed itself")]
    Cycle(String),
    /// This bus would be one more than a mixer holds.
    #[error("there is no room for the bus {0:?}: a mixer holds {most}", most = crate::mix::MOST_BUSES)]
    TooMany(String),
}
