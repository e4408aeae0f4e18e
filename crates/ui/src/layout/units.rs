//! The values that a [`Layout`](super::Layout) is made of.

use windback_math::{Vec2, Vec4};

use crate::rect::{pixels, tame};

/// A width or a height. A file may write `120` for `Pixels(120)`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub enum Length {
    /// What the content and the parent make it.
    #[default]
    Auto,
    /// Logical pixels.
    #[cfg_attr(feature = "reflect", reflect(bare))]
    Pixels(#[cfg_attr(feature = "reflect", reflect(min = 0.0))] f32),
    /// Hundredths of the parent's.
    Percent(#[cfg_attr(feature = "reflect", reflect(min = 0.0))] f32),
    /// All of the parent's; for an anchored element, less its own margins.
    Fill,
}

impl From<f32> for Length {
    fn from(pixels: f32) -> Self {
        Self::Pixels(pixels)
    }
}

impl Length {
    /// In physical pixels, where the parent has `whole` of them.
    pub(crate) fn resolve(self, whole: f32, scale: f32) -> Option<f32> {
        match self {
            Self::Auto => None,
            Self::Pixels(length) => Some(pixels(length, scale).max(0.0)),
            Self::Percent(part) => Some(tame(whole * part / 100.0).max(0.0)),
            Self::Fill => Some(whole),
        }
    }
}

/// A length for each side of a box. A file may write `8`, `(16, 8)` or `(1, 2, 3, 4)`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub enum Edges {
    /// The same all round.
    #[cfg_attr(feature = "reflect", reflect(bare))]
    All(f32),
    /// Left and right, and then top and bottom.
    #[cfg_attr(feature = "reflect", reflect(bare))]
    Axes(Vec2),
    /// Left, top, right and bottom.
    #[cfg_attr(feature = "reflect", reflect(bare))]
    Sides(Vec4),
}

impl Default for Edges {
    fn default() -> Self {
        Self::All(0.0)
    }
}

impl From<f32> for Edges {
    fn from(all: f32) -> Self {
        Self::All(all)
    }
}

impl From<[f32; 2]> for Edges {
    fn from(axes: [f32; 2]) -> Self {
        Self::Axes(axes.into())
    }
}

impl From<[f32; 4]> for Edges {
    fn from(sides: [f32; 4]) -> Self {
        Self::Sides(sides.into())
    }
}

impl Edges {
    /// Left and top, and right and bottom, in whole physical pixels.
    pub(crate) fn pixels(self, scale: f32) -> [Vec2; 2] {
        let ends = match self {
            Self::All(all) => [Vec2::splat(all); 2],
            Self::Axes(axes) => [axes; 2],
            Self::Sides(sides) => [Vec2::new(sides.x, sides.y), Vec2::new(sides.z, sides.w)],
        };
        ends.map(|end| end.map(|length| pixels(length, scale)))
    }
}

/// Where in its parent an element is held. The same point of the element lies there.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub enum Anchor {
    /// In the top left corner.
    #[default]
    TopLeft,
    /// In the middle of the top edge.
    Top,
    /// In the top right corner.
    TopRight,
    /// In the middle of the left edge.
    Left,
    /// In the middle.
    Center,
    /// In the middle of the right edge.
    Right,
    /// In the bottom left corner.
    BottomLeft,
    /// In the middle of the bottom edge.
    Bottom,
    /// In the bottom right corner.
    BottomRight,
    /// Over all of it, along each axis that has no length of its own.
    Fill,
    /// Anywhere from `(0, 0)` at the top left to `(1, 1)` at the bottom right.
    #[cfg_attr(feature = "reflect", reflect(bare))]
    At(Vec2),
}

impl Anchor {
    pub(crate) fn point(self) -> Vec2 {
        match self {
            Self::TopLeft => Vec2::ZERO,
            Self::Top => Vec2::new(0.5, 0.0),
            Self::TopRight => Vec2::X,
            Self::Left => Vec2::new(0.0, 0.5),
            Self::Center | Self::Fill => Vec2::splat(0.5),
            Self::Right => Vec2::new(1.0, 0.5),
            Self::BottomLeft => Vec2::Y,
            Self::Bottom => Vec2::new(0.5, 1.0),
            Self::BottomRight => Vec2::ONE,
            Self::At(point) => point.map(tame),
        }
    }
}

/// The way in which an element's children follow each other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub enum Direction {
    /// Downwards.
    #[default]
    Column,
    /// Rightwards.
    Row,
}

/// Where a child lies across its parent's direction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub enum Align {
    /// From side to side, unless it has a length of its own.
    #[default]
    Stretch,
    /// At the left or the top.
    Start,
    /// In the middle.
    Center,
    /// At the right or the bottom.
    End,
}

/// Where children lie along their parent's direction, when there is room to spare.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub enum Justify {
    /// Together at the left or the top.
    #[default]
    Start,
    /// Together in the middle.
    Center,
    /// Together at the right or the bottom.
    End,
    /// From end to end, with the room between them.
    Between,
    /// With as much room at each end as between them.
    Evenly,
}

/// The size of a grid's column or row. A file may write `120` for `Pixels(120)`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub enum Track {
    /// That of its content.
    #[default]
    Auto,
    /// Logical pixels.
    #[cfg_attr(feature = "reflect", reflect(bare))]
    Pixels(#[cfg_attr(feature = "reflect", reflect(min = 0.0))] f32),
    /// Hundredths of the grid's.
    Percent(#[cfg_attr(feature = "reflect", reflect(min = 0.0))] f32),
    /// This many shares of the room that the others leave.
    Share(#[cfg_attr(feature = "reflect", reflect(min = 0.0))] f32),
    /// As many equal tracks as fit, each of at least this many logical pixels. It stands alone.
    Fit(#[cfg_attr(feature = "reflect", reflect(min = 1.0))] f32),
}
