use std::ops::BitOr;

/// Some of a scene's render sets: the named groups of objects that stages draw.
///
/// [`RenderScene::render_set`](crate::RenderScene::render_set) gives the set of a name. Join sets
/// with `|`. The default is `MAIN | SHADOW_CASTERS`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RenderSets(u32);

impl RenderSets {
    /// No set: the object is hidden.
    pub const NONE: Self = Self(0);
    /// The set named "main", which the geometry stage draws.
    pub const MAIN: Self = Self(1);
    /// The set named "shadow_casters".
    pub const SHADOW_CASTERS: Self = Self(2);
    /// The most sets that a scene can have.
    pub const LIMIT: usize = u32::BITS as usize;

    pub(crate) const MAIN_NAME: &str = "main";
    pub(crate) const SHADOW_CASTERS_NAME: &str = "shadow_casters";

    pub(crate) fn nth(index: usize) -> Self {
        Self(1 << index)
    }

    /// Whether the two have a set in common.
    pub fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl Default for RenderSets {
    fn default() -> Self {
        Self::MAIN | Self::SHADOW_CASTERS
    }
}

impl BitOr for RenderSets {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
