//! The types of a binding's options.

use windback_math::{Vec2, Vec3};

/// How far a stick or trigger moves before it counts. What lies between `inner` and `outer` is
/// stretched to run from 0 to 1, so there is no jump at the edge.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DeadZone {
    /// Up to this, the value is 0.
    pub inner: f32,
    /// From this on, the value is 1.
    pub outer: f32,
    /// Whether each axis is judged alone, in place of the distance from the centre.
    pub axial: bool,
}

impl DeadZone {
    /// A circle, which keeps a stick's direction.
    pub const fn radial(inner: f32) -> Self {
        Self { inner, outer: 1.0, axial: false }
    }

    /// A cross, which makes it easy to push along one axis alone.
    pub const fn axial(inner: f32) -> Self {
        Self { inner, outer: 1.0, axial: true }
    }

    /// With full tilt reached here, in place of at 1.
    #[must_use]
    pub const fn outer(self, outer: f32) -> Self {
        Self { outer, ..self }
    }

    /// A value with no full tilt, such as the mouse's motion, is only cut off below `inner`.
    pub(super) fn apply(self, value: Vec3, bounded: bool) -> Vec3 {
        let stretch = |size: f32| match size {
            _ if size <= self.inner => 0.0,
            _ if bounded => ((size - self.inner) / (self.outer - self.inner)).min(1.0),
            _ => size,
        };
        if self.axial {
            value.map(|n| stretch(n.abs()).copysign(n))
        } else {
            value.normalize_or_zero() * stretch(value.length())
        }
    }
}

/// When a binding drives its action. All but `Down` and `Hold` give a press of one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Trigger {
    /// For as long as it is down.
    #[default]
    Down,
    /// As it goes down.
    Press,
    /// As it comes up.
    Release,
    /// In each tick in which its value changes.
    Change,
    /// Once it has been down for this many seconds, and until it comes up.
    Hold(f32),
    /// As it comes up, if it was down for less than this many seconds.
    Tap(f32),
}

/// A rectangle of the window, in fractions of its width and height from its top left corner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Region {
    pub(crate) min: Vec2,
    pub(crate) max: Vec2,
}

impl Region {
    /// The whole window.
    pub const WHOLE: Self = Self::new(0.0, 0.0, 1.0, 1.0);

    /// The part between these edges.
    pub const fn new(left: f32, top: f32, right: f32, bottom: f32) -> Self {
        Self { min: Vec2::new(left, top), max: Vec2::new(right, bottom) }
    }

    /// The edges, to draw it by: left, top, right, bottom.
    pub const fn edges(self) -> [f32; 4] {
        [self.min.x, self.min.y, self.max.x, self.max.y]
    }

    /// A point on the edge between two regions is in only one of them.
    pub(crate) fn contains(self, fraction: Vec2) -> bool {
        let fraction = fraction.clamp(Vec2::ZERO, Vec2::splat(1.0 - f32::EPSILON));
        fraction.cmpge(self.min).all() && fraction.cmplt(self.max).all()
    }

    pub(crate) fn area(self) -> f32 {
        (self.max - self.min).element_product()
    }
}
