use windback_math::Vec2;

/// An upright rectangle, in physical pixels from the window's top left.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    /// The top left corner.
    pub min: Vec2,
    /// The bottom right corner.
    pub max: Vec2,
}

impl Rect {
    /// One with its top left corner at `min`.
    pub fn new(min: Vec2, size: Vec2) -> Self {
        Self { min, max: min + size }
    }

    /// Its width and height.
    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    /// Its middle.
    pub fn center(self) -> Vec2 {
        (self.min + self.max) / 2.0
    }

    /// Whether a point is within it. Its right and bottom edges are not.
    pub fn contains(self, point: Vec2) -> bool {
        point.cmpge(self.min).all() && point.cmplt(self.max).all()
    }

    pub(crate) fn is_empty(self) -> bool {
        !self.min.cmplt(self.max).all()
    }

    pub(crate) fn intersection(self, other: Self) -> Self {
        let min = self.min.max(other.min);
        Self { min, max: self.max.min(other.max).max(min) }
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        !self.intersection(other).is_empty()
    }

    /// Smaller by `start` at the top left and `end` at the bottom right, but never inside out.
    pub(crate) fn within(self, start: Vec2, end: Vec2) -> Self {
        let min = self.min + start;
        Self { min, max: (self.max - end).max(min) }
    }

    /// Smaller by `by` on every side, down to a line through its middle.
    pub(crate) fn inset(self, by: f32) -> Self {
        let by = Vec2::splat(by).min(self.size() / 2.0);
        Self { min: self.min + by, max: self.max - by }
    }

    pub(crate) fn moved(self, by: Vec2) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    /// On whole pixels. Halves all go one way, so that a whole size stays as it is.
    pub(crate) fn snapped(self) -> Self {
        Self { min: (self.min + 0.5).floor(), max: (self.max + 0.5).floor() }
    }
}

/// No screen comes near it, and sums of many such lengths are still exact.
const LONGEST: f32 = 100_000.0;

/// A number that layout can work with, whatever was asked for.
pub(crate) fn tame(value: f32) -> f32 {
    if value.is_nan() { 0.0 } else { value.clamp(-LONGEST, LONGEST) }
}

/// A logical length in whole physical pixels. One above zero never vanishes.
pub(crate) fn pixels(length: f32, scale: f32) -> f32 {
    let exact = tame(length * scale);
    if exact > 0.0 { exact.round().max(1.0) } else { exact.round() }
}

/// A number from 0 to 1.
pub(crate) fn fraction(value: f32) -> f32 {
    tame(value).clamp(0.0, 1.0)
}
