use windback_math::{Affine2, Affine3A, Vec2};

/// Where something lies on a [`Canvas`](crate::Canvas), and what it lies over.
///
/// Things are drawn by `layer`, then by `z`, then by `sort_y`, and then in the order stated.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Place {
    /// From its own space to the world, in which Y is up. If it is not finite, nothing is drawn.
    pub transform: Affine2,
    /// A higher one lies over a lower. A camera can [show some alone](crate::Camera2d::layers).
    pub layer: i16,
    /// Within a layer, a higher one lies over a lower.
    pub z: f32,
    /// Of equals, the one that stands lower lies over the other. Those with none lie under all.
    pub sort_y: Option<f32>,
}

impl Place {
    /// On layer 0.
    #[inline]
    pub fn new(transform: Affine2) -> Self {
        Self { transform, layer: 0, z: 0.0, sort_y: None }
    }

    /// Upright, at its own size, on layer 0.
    #[inline]
    pub fn at(position: Vec2) -> Self {
        Self::new(Affine2::from_translation(position))
    }

    /// Sets [`layer`](Self::layer).
    #[inline]
    pub fn with_layer(self, layer: i16) -> Self {
        Self { layer, ..self }
    }

    /// Sets [`z`](Self::z).
    #[inline]
    pub fn with_z(self, z: f32) -> Self {
        Self { z, ..self }
    }

    /// Sets [`sort_y`](Self::sort_y).
    #[inline]
    pub fn with_sort_y(self, sort_y: impl Into<Option<f32>>) -> Self {
        Self { sort_y: sort_y.into(), ..self }
    }

    /// Of two places, the one for which this is greater lies over the other.
    pub fn order(&self) -> impl Ord + Copy + use<> {
        (self.layer, self.order_in_layer())
    }

    #[inline]
    pub(super) fn order_in_layer(&self) -> u64 {
        u64::from(ordered(self.z)) << 32 | u64::from(self.sort_y.map_or(0, |y| !ordered(y)))
    }
}

/// What a pose in space does to the XY plane, seen along Z.
impl From<Affine3A> for Place {
    #[inline]
    fn from(pose: Affine3A) -> Self {
        let [x, y, at] = [pose.x_axis, pose.y_axis, pose.translation];
        Self::new(Affine2::from_cols(x.truncate(), y.truncate(), at.truncate()))
    }
}

/// Bits that compare as the numbers do. Both zeroes are one, and NaN is with them.
#[inline]
fn ordered(value: f32) -> u32 {
    let bits = if value.is_nan() { 0 } else { (value + 0.0).to_bits() };
    bits ^ ((bits.cast_signed() >> 31).cast_unsigned() | 1 << 31)
}
