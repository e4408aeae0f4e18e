use glam::{DQuat, DVec2, DVec3, IVec2, IVec3, Quat, UVec2, UVec3, Vec2, Vec3, Vec3A, Vec4};

use crate::{Field, Kind, Record, Reflect, Style, Variant};

macro_rules! tuple {
    ([$($parameters:ident),*] $type:ty, $name:expr, $initial:expr, $($index:literal $field:tt: $part:ty),+) => {
        impl<$($parameters: Reflect),*> Reflect for $type {
            reflect_as!(
                Record,
                $name,
                Kind::Struct(const { &Variant::new($name, Style::Tuple, const { &[$(Field::new::<$part>(stringify!($field))),+] }) }),
                $initial,
                |this| this
            );
        }

        impl<$($parameters: Reflect),*> Record for $type {
            fn field(&self, index: usize) -> Option<&dyn Reflect> {
                match index {
                    $($index => Some(&self.$field),)+
                    _ => None,
                }
            }

            fn field_mut(&mut self, index: usize) -> Option<&mut dyn Reflect> {
                match index {
                    $($index => Some(&mut self.$field),)+
                    _ => None,
                }
            }
        }
    };
}

macro_rules! vectors {
    ($($type:ident: $part:ty [$($index:literal $field:ident),+];)+) => {$(
        tuple!([] $type, stringify!($type), Self::default(), $($index $field: $part),+);
    )+};
}

vectors! {
    Vec2: f32 [0 x, 1 y];
    Vec3: f32 [0 x, 1 y, 2 z];
    Vec3A: f32 [0 x, 1 y, 2 z];
    Vec4: f32 [0 x, 1 y, 2 z, 3 w];
    Quat: f32 [0 x, 1 y, 2 z, 3 w];
    DVec2: f64 [0 x, 1 y];
    DVec3: f64 [0 x, 1 y, 2 z];
    DQuat: f64 [0 x, 1 y, 2 z, 3 w];
    IVec2: i32 [0 x, 1 y];
    IVec3: i32 [0 x, 1 y, 2 z];
    UVec2: u32 [0 x, 1 y];
    UVec3: u32 [0 x, 1 y, 2 z];
}

tuple!([A, B] (A, B), "Pair", (A::initial(), B::initial()), 0 0: A, 1 1: B);
tuple!([A, B, C] (A, B, C), "Triple", (A::initial(), B::initial(), C::initial()), 0 0: A, 1 1: B, 2 2: C);
