//! What descriptors share: chained setters, and the taming of their numbers.

macro_rules! setters {
    ($($setter:ident => $field:ident: $type:ty),+ $(,)?) => {$(
        #[doc = concat!("Sets [`", stringify!($field), "`](Self::", stringify!($field), ").")]
        #[must_use]
        pub fn $setter(mut self, $field: $type) -> Self {
            self.$field = $field;
            self
        }
    )+};
}
pub(crate) use setters;

/// `value` clamped, with NaN as the least.
pub(crate) fn within(value: f32, least: f32, most: f32) -> f32 {
    value.max(least).min(most)
}

/// The most that a volume can be, which is 24 dB.
const LOUDEST: f32 = 16.0;

pub(crate) fn volume(value: f32) -> f32 {
    within(value, 0.0, LOUDEST)
}
