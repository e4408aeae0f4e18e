use crate::reflect::Reflect;

/// Where a node, and all below it, comes in the order of 2D drawing.
///
/// Things are drawn by layer, then by z, then by Y if they sort so, and then in the order of the
/// tree: a parent under its children, and each sibling over the one before. A `Transform`'s Z plays
/// no part.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Order2d {
    /// Higher layers lie over lower ones, and a camera can choose among them. With none it is in
    /// its parent's, or else in 0. A node that names one takes nothing from those above it.
    pub layer: Option<i16>,
    /// Added to its parent's; higher lies over lower. Below a node that sorts by Y, it orders the
    /// parts of that one figure.
    pub z: i16,
    /// Whether it lies over those of its layer and z that stand further up, and over those that do
    /// not sort by Y. All below it goes with it, as one figure.
    pub y_sort: bool,
    /// Added to its Y in the world for sorting: from its origin to its feet.
    pub y_offset: f32,
}

impl Order2d {
    /// In a layer of its own choosing.
    pub fn layer(layer: i16) -> Self {
        Self { layer: Some(layer), ..Self::default() }
    }

    /// This far over its parent.
    pub fn z(z: i16) -> Self {
        Self { z, ..Self::default() }
    }

    /// Sorted by the Y of its origin.
    pub fn y_sorted() -> Self {
        Self::default().with_y_sort(0.0)
    }

    /// Sets [`z`](#structfield.z).
    #[must_use]
    pub fn with_z(self, z: i16) -> Self {
        Self { z, ..self }
    }

    /// Has it sorted by the Y that lies `y_offset` above its origin.
    #[must_use]
    pub fn with_y_sort(self, y_offset: f32) -> Self {
        Self { y_sort: true, y_offset, ..self }
    }
}
