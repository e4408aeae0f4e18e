//! What a name stands for, before anything is built from it.

use std::any::{Any, TypeId, type_name};
use std::fmt;
use std::sync::Arc;

pub(crate) type Shared = Arc<dyn Any + Send + Sync>;

/// The description of a resource that is read from a file. Its constructors do the reading.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
pub struct File {
    /// Where the file is, with `/` between folders.
    #[cfg_attr(feature = "reflect", reflect(path))]
    pub path: String,
}

impl File {
    /// The file at `path`.
    pub fn new(path: impl Into<String>) -> Self {
        Self { path: path.into() }
    }

    /// The one spelling of a path: `/` between names, no `.`, and `..` only at the start.
    pub fn normalize(path: &str) -> String {
        let relative = path.trim_start_matches(['/', '\\']);
        let mut kept: Vec<&str> = Vec::new();
        for step in relative.split(['/', '\\']).filter(|step| !matches!(*step, "" | ".")) {
            if step != ".." || kept.pop_if(|last| *last != "..").is_none() {
                kept.push(step);
            }
        }
        // A Windows network path starts with two separators.
        "//"[..(path.len() - relative.len()).min(2)].to_owned() + &kept.join("/")
    }
}

/// A description of any type, for callers that learn the type at run time.
///
/// [`Resources::describe`](crate::Resources::describe) takes it in place of the value inside.
#[derive(Clone)]
pub struct Description {
    pub(crate) value: Shared,
    pub(crate) type_name: &'static str,
}

impl Description {
    /// Wraps `value`, unless it is a `Description` already.
    pub fn new<D: Any + Send + Sync>(value: D) -> Self {
        match (&value as &dyn Any).downcast_ref::<Self>() {
            Some(description) => description.clone(),
            None => Self { value: Arc::new(value), type_name: type_name::<D>() },
        }
    }

    /// Wraps a boxed value. Errors call its type `type_name`.
    pub fn from_box(value: Box<dyn Any + Send + Sync>, type_name: &'static str) -> Self {
        Self { value: value.into(), type_name }
    }

    /// The value, if it is a `D`.
    pub fn get<D: Any>(&self) -> Option<&D> {
        self.value.downcast_ref()
    }

    /// The value, whatever its type.
    pub fn as_any(&self) -> &dyn Any {
        &*self.value
    }

    pub(crate) fn value_type(&self) -> TypeId {
        (*self.value).type_id()
    }
}

impl fmt::Debug for Description {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Description<{}>", self.type_name)
    }
}
