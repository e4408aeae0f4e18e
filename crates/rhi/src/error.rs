//! What went wrong, in which call, on which object and in which field.

use std::fmt;

/// The result of a call on a [`Device`](crate::Device).
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A short name for an object, shown in errors and in graphics debuggers.
pub type Label = std::borrow::Cow<'static, str>;

/// The name of a misuse or a failure, for programs and tests to match on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The handle's object was destroyed.
    StaleHandle,
    /// The handle came from another device.
    ForeignHandle,
    /// A size or a count is zero.
    Empty,
    /// A size or a count is more than [`Capabilities`](crate::Capabilities) allows.
    OverLimit,
    /// An offset or a size is not a multiple of what it must be.
    Misaligned,
    /// A range, a rectangle, a mip or a layer lies outside its object.
    OutOfBounds,
    /// Two sizes that must agree do not.
    SizeMismatch,
    /// The object was not made for this use.
    WrongUsage,
    /// The texture format cannot do this, or is not the one expected.
    WrongFormat,
    /// A number is not finite, or is outside its range.
    InvalidValue,
    /// A binding, a location or a target is given twice.
    Duplicate,
    /// A bind group's resources are not those that its layout lists.
    BindingMismatch,
    /// WGSL that does not parse or does not validate.
    InvalidShader,
    /// The shader has no such entry point.
    MissingEntryPoint,
    /// The shader and the Rust-side layouts disagree.
    ShaderMismatch,
    /// A pass is begun inside another, or left open, or a command is on the wrong side of one.
    PassOrder,
    /// A draw comes before its pipeline, a bind group or a buffer was set.
    Unbound,
    /// A bind group's layout is not the one that the pipeline has for that group.
    LayoutMismatch,
    /// The pipeline's target formats are not the pass's.
    TargetMismatch,
    /// A texture is read while it is written.
    Feedback,
    /// The device has no window.
    NoSurface,
    /// Frames are not acquired and presented in turn.
    FrameOrder,
    /// The GPU has no room for the object.
    OutOfMemory,
    /// The GPU was reset or removed. Make a new device.
    DeviceLost,
    /// The graphics API refused the call.
    Backend,
}

/// A place in a shader's source.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourceLocation {
    /// The name that the source was given.
    pub file: String,
    /// Counted from 1.
    pub line: u32,
    /// In characters, counted from 1.
    pub column: u32,
}

impl fmt::Display for SourceLocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// A refused or failed call. A call that validation refuses changes nothing.
///
/// It reads `write_buffer: buffer "lights": offset: 2 is not a multiple of 4`, with
/// `file:line:column: ` in front where a shader is at fault.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    call: &'static str,
    object: String,
    field: String,
    cause: String,
    location: Option<SourceLocation>,
}

impl Error {
    /// Which misuse or failure this is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The method of [`Device`](crate::Device) that was called.
    pub fn call(&self) -> &'static str {
        self.0.call
    }

    /// The object's type and label, such as `texture "albedo"`. Empty if there is none.
    pub fn object(&self) -> &str {
        &self.0.object
    }

    /// The argument or descriptor field at fault. Empty if it is the object as a whole.
    pub fn field(&self) -> &str {
        &self.0.field
    }

    /// What is wrong with it.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }

    /// Where in a shader's source the fault is.
    pub fn location(&self) -> Option<&SourceLocation> {
        self.0.location.as_ref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { kind, call, object, field, cause, location } = &*self.0;
        if let Some(location) = location {
            write!(f, "{location}: ")?;
            if *kind == ErrorKind::InvalidShader {
                return f.write_str(cause);
            }
        }
        for part in [*call, object, field] {
            if !part.is_empty() {
                write!(f, "{part}: ")?;
            }
        }
        f.write_str(cause)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.0.kind)
    }
}

impl std::error::Error for Error {}

/// An error as a check finds it, before the call and the object are added.
pub(crate) struct Fault(Box<Details>);

/// The result of a check.
pub(crate) type Checked<T = ()> = Result<T, Fault>;

impl Fault {
    #[cold]
    pub(crate) fn new(kind: ErrorKind, field: impl fmt::Display, cause: String) -> Self {
        let field = field.to_string();
        Self(Box::new(Details {
            kind,
            call: "",
            object: String::new(),
            field,
            cause,
            location: None,
        }))
    }

    pub(crate) fn at(mut self, location: Option<SourceLocation>) -> Self {
        self.0.location = location;
        self
    }

    /// Makes the field a part of `parent`.
    pub(crate) fn within(mut self, parent: impl fmt::Display) -> Self {
        let dot = if self.0.field.is_empty() { "" } else { "." };
        self.0.field = format!("{parent}{dot}{}", self.0.field);
        self
    }

    pub(crate) fn in_call(mut self, call: &'static str) -> Error {
        self.0.call = call;
        Error(self.0)
    }

    pub(crate) fn on(mut self, call: &'static str, noun: &str, label: &str) -> Error {
        self.0.object = format!("{noun} {label:?}");
        self.in_call(call)
    }
}

impl From<crate::backend::BackendError> for Fault {
    fn from(error: crate::backend::BackendError) -> Self {
        Self::new(error.kind, "", error.message)
    }
}

/// Returns a [`Fault`] of the given kind, field and formatted cause.
macro_rules! fail {
    ($kind:ident, $field:expr, $($cause:tt)+) => {
        return Err($crate::error::Fault::new($crate::ErrorKind::$kind, $field, format!($($cause)+)))
    };
}

/// Returns a [`Fault`] unless the condition holds.
macro_rules! ensure {
    ($holds:expr, $($fault:tt)+) => {{
        let holds: bool = $holds;
        if !holds {
            $crate::error::fail!($($fault)+);
        }
    }};
}

pub(crate) use {ensure, fail};
