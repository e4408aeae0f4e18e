use std::error::Error;
use std::fmt;

use super::Stage;

/// Why a system did not run, or ended badly.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Failure {
    /// It returned this error.
    #[error(transparent)]
    Returned(Box<dyn Error + Send + Sync>),
    /// It needs a singleton of the named type.
    #[error("the world has no singleton {0}; insert one, or take the parameter as an Option")]
    MissingSingleton(&'static str),
    /// It writes the named type and borrows it a second time, so it never runs.
    #[error(
        "it writes {0} and borrows it a second time; keep queries apart with With and Without, or take &mut World"
    )]
    Aliased(&'static str),
    /// Each of the named systems is to run before the next, and the last before the first. Nothing
    /// in the stage runs.
    #[error("its order is a cycle: {} -> {}", .0.join(" -> "), .0.first().unwrap_or(&""))]
    Cycle(Vec<&'static str>),
}

/// A system's name and its failure.
#[derive(Debug, thiserror::Error)]
#[error("system {system}: {failure}")]
#[non_exhaustive]
pub struct SystemError {
    /// The path of the function.
    pub system: &'static str,
    /// What went wrong.
    pub failure: Failure,
}

/// Everything that went wrong in one run of a stage.
#[derive(Debug)]
#[non_exhaustive]
pub struct StageError {
    /// The stage that ran.
    pub stage: Stage,
    /// At least one, in the order of the systems.
    pub errors: Vec<SystemError>,
}

/// One line for each system.
impl fmt::Display for StageError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, error) in self.errors.iter().enumerate() {
            let separator = if index == 0 { "" } else { "\n" };
            write!(f, "{separator}stage {}, {error}", self.stage)?;
        }
        Ok(())
    }
}

impl Error for StageError {}
