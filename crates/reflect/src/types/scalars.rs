use windback_ids::{Entity, Ref};

use crate::{Kind, Leaf, Reflect, Scalar};

macro_rules! scalar {
    ([$($parameters:tt)*] $type:ty, $name:expr, $kind:expr, $variant:ident, |$this:ident| $get:expr, |$given:ident| $set:expr) => {
        impl<$($parameters)*> Reflect for $type {
            reflect_as!(Scalar, $name, $kind, Self::default(), |$this| Scalar::$variant($get));
        }

        impl<$($parameters)*> Leaf for $type {
            fn set(&mut self, value: Scalar<'_>) -> bool {
                let Scalar::$variant($given) = value else { return false };
                let Some(value) = $set else { return false };
                *self = value;
                true
            }
        }
    };
}

macro_rules! integers {
    ($($type:ty),+) => {$(
        scalar!([] $type, stringify!($type), Kind::Integer { min: <$type>::MIN as i128, max: <$type>::MAX as i128 },
            Integer, |this| *this as i128, |given| Self::try_from(given).ok());
    )+};
}

integers!(u8, u16, u32, u64, usize, i8, i16, i32, i64, isize);
scalar!([] bool, "bool", Kind::Bool, Bool, |this| *this, |given| Some(given));
scalar!([] f32, "f32", Kind::Single, Single, |this| *this, |given| Some(given));
scalar!([] f64, "f64", Kind::Double, Double, |this| *this, |given| Some(given));
scalar!([] String, "String", Kind::Text, Text, |this| this, |given| Some(given.to_owned()));
scalar!([] Entity, "Entity", Kind::Node, Node, |this| *this, |given| Some(given));
scalar!([T: 'static] Ref<T>, "Ref", Kind::Resource(&std::any::type_name::<T>), Resource, |this| this.cast(), |given| Some(given.cast()));
