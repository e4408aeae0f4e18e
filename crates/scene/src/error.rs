use std::fmt;

use windback_ecs::Entity;

type Boxed = Box<dyn std::error::Error + Send + Sync>;

/// What hooks, systems and a game's `main` return.
pub type Result<T = (), E = Error> = std::result::Result<T, E>;

/// Any error at all, so that `?` works on everything in game code.
pub struct Error(Boxed);

impl Error {
    /// An error that is just a message.
    pub fn msg(message: impl fmt::Display) -> Self {
        Self(message.to_string().into())
    }

    /// The error that was converted, if it is an `E`.
    pub fn downcast_ref<E: std::error::Error + 'static>(&self) -> Option<&E> {
        self.0.downcast_ref()
    }
}

impl<E: std::error::Error + Send + Sync + 'static> From<E> for Error {
    fn from(error: E) -> Self {
        Self(Box::new(error))
    }
}

impl From<Error> for Boxed {
    fn from(error: Error) -> Self {
        error.0
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

/// The message itself, since this is what `main` and `unwrap` print.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

/// Why a node, or a part of one, could not be reached or changed. Nodes are named by their paths.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SceneError {
    /// The entity has been destroyed.
    #[error("entity {0} does not exist; it may have been destroyed")]
    Gone(Entity),
    /// The entity is outside the tree.
    #[error("entity {0} is not a node; make it with spawn_node or spawn_child")]
    NotANode(Entity),
    /// A path leads nowhere. The text says which step fails.
    #[error("{0}")]
    NoSuchPath(String),
    /// A node lacks a component or an aspect.
    #[error("{node} has no {part}")]
    Missing {
        /// The node.
        node: String,
        /// The type that was asked for.
        part: &'static str,
    },
    /// A component or an aspect lacks a sibling that it requires.
    #[error("{node} has no {missing}, which its {part} needs")]
    Requires {
        /// The node.
        node: String,
        /// The type that has the requirement.
        part: &'static str,
        /// The type that is not there.
        missing: &'static str,
    },
    /// A component or an aspect cannot go while a sibling requires it.
    #[error("{node} cannot lose its {part}, which its {by} needs; remove that first")]
    Required {
        /// The node.
        node: String,
        /// The type that was to be removed.
        part: &'static str,
        /// The type that needs it.
        by: &'static str,
    },
    /// A hook panicked, with this message.
    #[error("it panicked: {0}")]
    Panicked(String),
    /// A prefab cannot be spawned. The text says why.
    #[error("{0}")]
    Prefab(String),
    /// A timer was started on a node that has no ticks.
    #[error("{0} cannot have a timer: {cause}", cause = crate::Timers::NO_TICKS)]
    NoTicks(String),
    /// The world lacks a singleton.
    #[error("the world has no {0}")]
    MissingSingleton(&'static str),
    /// The aspect exists, but one of its hooks led to this call and has not yet returned.
    #[error("{aspect} of {node} is already running; use self, or emit a signal to reach it later")]
    Reentered {
        /// The node.
        node: String,
        /// The aspect's type.
        aspect: &'static str,
    },
    /// Presentation code tried to change the simulation, which would break replays.
    #[error(
        "{0} belongs to the simulation, which update may only read; change it in fixed_update, \
         or mark the node \"presentation: true\" if it is only for show"
    )]
    Breach(String),
    /// A node would become its own ancestor.
    #[error("{node} cannot go under {parent}, which is itself or below it")]
    Cycle {
        /// The node to be moved.
        node: String,
        /// Where it was to go.
        parent: String,
    },
    /// A path could not spell this name.
    #[error("{0:?} cannot name a node: a name is not empty, \".\" or \"..\", and has no \"/\"")]
    BadName(String),
    /// A type has not been registered as an aspect.
    #[error("{0} is not registered as an aspect")]
    Unregistered(&'static str),
    /// A connection names a handler that does not fit. The text says why.
    #[error("{0}")]
    BadConnection(String),
}

/// A type's name without its module path.
pub(crate) fn short_name<T>() -> &'static str {
    shorten(std::any::type_name::<T>())
}

pub(crate) fn shorten(path: &'static str) -> &'static str {
    let head = path.find(['<', '(', '[', '&']).unwrap_or(path.len());
    &path[path[..head].rfind(':').map_or(0, |colon| colon + 1)..]
}
