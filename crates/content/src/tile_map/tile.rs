use windback_math::{Color, Vec2};

use crate::Frame;

/// What a symbol of a [`TileMap`](super::TileMap) stands for.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub struct Tile {
    /// The frame of the map's atlas that fills the cell.
    pub frame: Frame,
    /// A clip of the atlas that plays in its stead, by the time of the map's world.
    pub clip: Option<String>,
    /// Whether left and right change places.
    pub flip_x: bool,
    /// Whether top and bottom change places.
    pub flip_y: bool,
    /// Whether the top right and bottom left corners change places, before the other flips. With
    /// `flip_x`, that is a quarter turn clockwise.
    pub flip_diagonal: bool,
    /// Multiplies the frame's colours.
    pub tint: Color,
    /// Whether it blocks the way, in a map that collides.
    pub solid: bool,
    /// The part of a solid tile that blocks: a convex polygon, in a cell that reaches from (0, 0) to
    /// (1, 1). It is flipped as the frame is. With no points, it is the whole cell.
    pub shape: Vec<Vec2>,
    /// Whether a solid tile blocks only what comes down on it.
    pub one_way: bool,
}

impl Tile {
    /// One that shows a frame, and is not solid.
    pub fn new(frame: impl Into<Frame>) -> Self {
        Self { frame: frame.into(), ..Self::default() }
    }

    /// One that plays a clip, and is not solid.
    pub fn animated(clip: &str) -> Self {
        Self { clip: Some(clip.to_owned()), ..Self::default() }
    }

    /// The same, but [`solid`](#structfield.solid).
    #[must_use]
    pub fn solid(self) -> Self {
        Self { solid: true, ..self }
    }

    /// Sets [`shape`](Self::shape).
    #[must_use]
    pub fn with_shape(self, shape: impl Into<Vec<Vec2>>) -> Self {
        Self { shape: shape.into(), ..self }
    }

    /// Sets [`one_way`](Self::one_way).
    #[must_use]
    pub fn with_one_way(self, one_way: bool) -> Self {
        Self { one_way, ..self }
    }

    /// The points of its [`shape`](Self::shape), after its flips.
    pub fn flipped_shape(&self) -> impl Iterator<Item = Vec2> {
        self.shape.iter().map(|&point| {
            let Vec2 { x, y } =
                if self.flip_diagonal { 1.0 - Vec2::new(point.y, point.x) } else { point };
            Vec2::new(if self.flip_x { 1.0 - x } else { x }, if self.flip_y { 1.0 - y } else { y })
        })
    }

    /// Sets [`flip_x`](Self::flip_x), [`flip_y`](Self::flip_y) and
    /// [`flip_diagonal`](Self::flip_diagonal).
    #[must_use]
    pub fn with_flips(self, flip_x: bool, flip_y: bool, flip_diagonal: bool) -> Self {
        Self { flip_x, flip_y, flip_diagonal, ..self }
    }

    /// Sets [`tint`](Self::tint).
    #[must_use]
    pub fn with_tint(self, tint: Color) -> Self {
        Self { tint, ..self }
    }
}

impl Default for Tile {
    fn default() -> Self {
        Self {
            frame: Frame::default(),
            clip: None,
            flip_x: false,
            flip_y: false,
            flip_diagonal: false,
            tint: Color::WHITE,
            solid: false,
            shape: Vec::new(),
            one_way: false,
        }
    }
}
