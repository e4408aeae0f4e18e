use std::fmt;
use std::num::NonZeroU32;

/// Names a body in the world that gave it out, and in that world's clones. Once the body is
/// removed, every call refuses the handle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BodyId {
    pub(crate) slot: u32,
    pub(crate) generation: NonZeroU32,
}

impl fmt::Display for BodyId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "body {}v{}", self.slot, self.generation)
    }
}
