use windback_math::{IVec2, Vec2};

use crate::flat::Key2d;

/// What a surface is to a mover.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub enum Side2d {
    /// It faces up, and is no steeper than the mover's `max_slope`.
    Floor,
    /// It is neither of the others, or the mover has no up.
    #[default]
    Wall,
    /// It would be a floor, were it turned over.
    Ceiling,
}

/// Something that a mover ran into, stood on or was pushed by.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Touch2d<K> {
    /// Which collider.
    pub other: K,
    /// Which of its cells, if it is a grid of tiles.
    pub tile: Option<IVec2>,
    /// Where they touched.
    pub point: Vec2,
    /// Of length one, from the other toward the mover.
    pub normal: Vec2,
    /// What the surface is to the mover.
    pub side: Side2d,
    /// How fast the mover was going into it, in world units a second.
    pub speed: f32,
    /// Whether it did not touch this side of that collider in the step before.
    pub is_new: bool,
}

impl<K> Touch2d<K> {
    /// One with no tile and no speed, which is not new.
    pub fn new(other: K, point: Vec2, normal: Vec2, side: Side2d) -> Self {
        Self { other, tile: None, point, normal, side, speed: 0.0, is_new: false }
    }
}

/// How a mover's last step went.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Moved2d<K> {
    /// What it touched, in order, with each side of a collider once.
    pub touches: Vec<Touch2d<K>>,
    /// What it stands on now.
    pub floor: Option<Touch2d<K>>,
    /// Whether it is left inside a wall, as when another has pressed it there.
    pub is_crushed: bool,
}

impl<K> Default for Moved2d<K> {
    fn default() -> Self {
        Self { touches: Vec::new(), floor: None, is_crushed: false }
    }
}

impl<K: Key2d> Moved2d<K> {
    /// Whether it stands on something.
    pub fn is_on_floor(&self) -> bool {
        self.floor.is_some()
    }

    /// The last wall that it ran into.
    pub fn wall(&self) -> Option<&Touch2d<K>> {
        self.touches.iter().rfind(|touch| touch.side == Side2d::Wall)
    }

    /// The last ceiling that it ran into.
    pub fn ceiling(&self) -> Option<&Touch2d<K>> {
        self.touches.iter().rfind(|touch| touch.side == Side2d::Ceiling)
    }

    /// Whether it touched the same collider from within 60° of the same direction.
    pub(super) fn has(&self, touch: &Touch2d<K>) -> bool {
        self.touches.iter().any(|it| {
            it.other == touch.other && it.side == touch.side && it.normal.dot(touch.normal) > 0.5
        })
    }
}
