//! Where elements lie.

mod convert;
mod place;
mod solve;
mod units;

pub(crate) use place::Step;
pub use units::{Align, Anchor, Direction, Edges, Justify, Length, Track};
use windback_math::{UVec2, Vec2};

use crate::setters::setters;

/// An element's size and place, and how it arranges its children. Lengths are logical pixels.
///
/// Children follow each other as in CSS's flexbox, or lie in a grid if there are `columns` or `rows`.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub struct Layout {
    /// Holds it to a point of its parent, where it takes no room from its siblings. An element
    /// with no parent is held to the window, by default at the top left.
    pub anchor: Option<Anchor>,
    /// Moves it right and down from where it would be, and moves no sibling.
    pub offset: Vec2,
    /// With its padding.
    pub width: Length,
    /// With its padding.
    pub height: Length,
    /// The least width; by default, what its content needs. If it is anchored, this and the least
    /// height give way to a smaller window.
    pub min_width: Length,
    /// The least height; by default, what its content needs.
    pub min_height: Length,
    /// The greatest width.
    pub max_width: Length,
    /// The greatest height.
    pub max_height: Length,
    /// Its width over its height, which gives whichever of them is `Auto`.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub aspect: Option<f32>,
    /// Room around it.
    pub margin: Edges,
    /// Room within it, in place of its style's.
    pub padding: Option<Edges>,
    /// The way in which its children follow each other.
    pub direction: Direction,
    /// Whether children that do not fit begin a new line.
    pub wrap: bool,
    /// Room between its children.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub gap: f32,
    /// Room between rows, where that is not `gap`.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub row_gap: Option<f32>,
    /// Where its children lie across its direction; in a grid, from top to bottom of their cells.
    pub align: Align,
    /// Where its children lie along its direction; in a grid, where the columns do.
    pub justify: Justify,
    /// A grid's columns.
    pub columns: Vec<Track>,
    /// A grid's first rows. Further ones are as high as their content.
    pub rows: Vec<Track>,
    /// For itself, in place of its parent's `align`.
    pub align_self: Option<Align>,
    /// Its share of the room that its parent has to spare.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub grow: f32,
    /// Its share of what must be given up when its parent has too little room.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub shrink: f32,
    /// Its column and row in its parent's grid, from 0; by default, the next that is free.
    #[cfg_attr(feature = "reflect", reflect(max = 255.0))]
    pub cell: Option<UVec2>,
    /// How many columns and rows of its parent's grid it covers.
    #[cfg_attr(feature = "reflect", reflect(min = 1.0, max = 255.0))]
    pub span: UVec2,
}

impl Default for Layout {
    fn default() -> Self {
        Self {
            anchor: None,
            offset: Vec2::ZERO,
            width: Length::Auto,
            height: Length::Auto,
            min_width: Length::Auto,
            min_height: Length::Auto,
            max_width: Length::Auto,
            max_height: Length::Auto,
            aspect: None,
            margin: Edges::default(),
            padding: None,
            direction: Direction::Column,
            wrap: false,
            gap: 0.0,
            row_gap: None,
            align: Align::Stretch,
            justify: Justify::Start,
            columns: Vec::new(),
            rows: Vec::new(),
            align_self: None,
            grow: 0.0,
            shrink: 1.0,
            cell: None,
            span: UVec2::ONE,
        }
    }
}

impl Layout {
    /// One whose children go downwards, `gap` apart.
    pub fn column(gap: f32) -> Self {
        Self { gap, ..Self::default() }
    }

    /// One whose children go rightwards, `gap` apart.
    pub fn row(gap: f32) -> Self {
        Self { direction: Direction::Row, ..Self::column(gap) }
    }

    /// One whose children fill these columns row by row, `gap` apart.
    pub fn grid(columns: impl Into<Vec<Track>>, gap: f32) -> Self {
        Self { columns: columns.into(), ..Self::column(gap) }
    }

    /// One that is held to a point of its parent.
    pub fn anchored(anchor: Anchor) -> Self {
        Self::default().with_anchor(anchor)
    }

    /// Sets [`width`](Self::width) and [`height`](Self::height).
    #[must_use]
    pub fn with_size(self, width: impl Into<Length>, height: impl Into<Length>) -> Self {
        self.with_width(width).with_height(height)
    }

    /// Sets [`padding`](Self::padding).
    #[must_use]
    pub fn with_padding(self, padding: impl Into<Edges>) -> Self {
        Self { padding: Some(padding.into()), ..self }
    }

    fn is_grid(&self) -> bool {
        !(self.columns.is_empty() && self.rows.is_empty())
    }

    fn ratio(&self) -> Option<f32> {
        self.aspect.filter(|ratio| (1e-3..1e3).contains(ratio))
    }
}

setters!(Layout {
    with_anchor anchor: impl Into<Option<Anchor>>,
    with_offset offset: impl Into<Vec2>,
    with_width width: impl Into<Length>,
    with_height height: impl Into<Length>,
    with_min_width min_width: impl Into<Length>,
    with_min_height min_height: impl Into<Length>,
    with_max_width max_width: impl Into<Length>,
    with_max_height max_height: impl Into<Length>,
    with_aspect aspect: impl Into<Option<f32>>,
    with_margin margin: impl Into<Edges>,
    with_direction direction: Direction,
    with_wrap wrap: bool,
    with_gap gap: f32,
    with_row_gap row_gap: impl Into<Option<f32>>,
    with_align align: Align,
    with_justify justify: Justify,
    with_rows rows: impl Into<Vec<Track>>,
    with_align_self align_self: impl Into<Option<Align>>,
    with_grow grow: f32,
    with_shrink shrink: f32,
    with_cell cell: impl Into<Option<UVec2>>,
    with_span span: impl Into<UVec2>,
});
