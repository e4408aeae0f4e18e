//! Why a resource could not be had.

use std::error::Error;
use std::fmt;
use std::sync::Arc;

/// What a constructor fails with. `?` converts any error, and `.into()` a string.
pub type BuildError = Box<dyn Error + Send + Sync>;

/// A resource could not be built. The message names it and gives the whole cause.
#[derive(Clone, Debug)]
pub struct ResourceError(Arc<Failure>);

#[derive(Debug)]
struct Failure {
    name: String,
    type_name: &'static str,
    kind: ErrorKind,
}

/// The cause of a [`ResourceError`].
#[derive(Debug)]
#[non_exhaustive]
pub enum ErrorKind {
    /// Nothing has the name.
    #[non_exhaustive]
    Unknown {
        /// A described name that is spelled nearly the same.
        suggestion: Option<String>,
    },
    /// No constructor leads from the description's type to the type asked for.
    #[non_exhaustive]
    NoConstructor {
        /// The description's type.
        description: &'static str,
        /// The types that it does build.
        builds: Vec<&'static str>,
    },
    /// Building it needs itself.
    #[non_exhaustive]
    Cycle {
        /// Each name needs the next; the last is the first again.
        chain: Vec<String>,
    },
    /// The constructor gave this error, which may be that of a resource it asked for.
    Failed(BuildError),
}

impl ResourceError {
    pub(crate) fn new(name: &str, type_name: &'static str, kind: ErrorKind) -> Self {
        Self(Arc::new(Failure { name: name.to_owned(), type_name, kind }))
    }

    /// A constructor's failure. Each member of a cycle reports the cycle itself, not the failure
    /// of the next member.
    pub(crate) fn failed(name: &str, type_name: &'static str, cause: BuildError) -> Self {
        let kind = match cause.downcast_ref().map(Self::kind) {
            Some(ErrorKind::Cycle { chain }) if chain.iter().any(|link| link == name) => {
                ErrorKind::Cycle { chain: chain.clone() }
            }
            _ => ErrorKind::Failed(cause),
        };
        Self::new(name, type_name, kind)
    }

    /// The name that was asked for.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// What went wrong.
    pub fn kind(&self) -> &ErrorKind {
        &self.0.kind
    }
}

impl fmt::Display for ResourceError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, wanted) = (self.name(), unqualified(self.0.type_name));
        match self.kind() {
            ErrorKind::Unknown { .. } if name.is_empty() => {
                write!(f, "a reference to a {wanted} resource is empty; give it a name")
            }
            ErrorKind::Unknown { suggestion } => {
                write!(f, "no resource is named \"{name}\"")?;
                suggestion.iter().try_for_each(|near| write!(f, "; did you mean \"{near}\"?"))
            }
            ErrorKind::NoConstructor { description, builds } => {
                let description = unqualified(description);
                write!(
                    f,
                    "resource \"{name}\": no constructor builds {wanted} from {description}"
                )?;
                let builds: Vec<_> = builds.iter().map(|name| unqualified(name)).collect();
                if builds.is_empty() {
                    return Ok(());
                }
                write!(f, ", which builds {}", builds.join(", "))
            }
            ErrorKind::Cycle { chain } => {
                write!(f, "resource \"{name}\" depends on itself: {}", chain.join(" -> "))
            }
            ErrorKind::Failed(cause) => {
                let mut said = cause.to_string();
                write!(f, "resource \"{name}\" ({wanted}): {said}")?;
                for source in std::iter::successors(cause.source(), |&error| error.source()) {
                    let text = source.to_string();
                    if !said.contains(&text) {
                        write!(f, ": {text}")?;
                        said = text;
                    }
                }
                Ok(())
            }
        }
    }
}

impl Error for ResourceError {}

/// A type's name without its module paths.
fn unqualified(type_name: &str) -> String {
    let paths = type_name.split_inclusive(|c: char| !(c.is_alphanumeric() || "_:".contains(c)));
    paths.filter_map(|path| path.rsplit("::").next()).collect()
}
