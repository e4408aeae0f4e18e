//! From eight structs to lanes and back, four floats at a time.
#![expect(unsafe_code, reason = "reads neighbouring fields of a struct as one quad")]

use windback_math::Vec3;

use super::{LANES, Vectors, Wide};
use crate::bodies::Rigid;
use crate::contacts::{Load, Manifold};

pub(in crate::solver) type Quad = wide::f32x4;

/// # Safety
/// The type must be nothing but `f32`s, with no padding.
pub(in crate::solver) unsafe trait Floats {}

// SAFETY: `repr(C)`, and nine quads of floats.
unsafe impl Floats for Rigid {}
// SAFETY: `repr(C)`, and sixteen floats.
unsafe impl Floats for Load {}
// SAFETY: `repr(C)`, all floats, and aligned no more than they are.
unsafe impl Floats for Manifold {}

const _: () = assert!(size_of::<Rigid>() == 9 * 16 && size_of::<Load>() == 4 * 16);

/// The vector that lies `offset` bytes into each item, and the float after it.
#[inline(always)]
pub(in crate::solver) fn gather<F: Wide, T: Floats>(
    items: &[&T; LANES],
    offset: usize,
) -> (Vectors<F>, F) {
    assert!(offset + size_of::<Quad>() <= size_of::<T>());
    let mut quads = [Quad::ZERO; LANES];
    for (quad, &item) in quads.iter_mut().zip(items) {
        // SAFETY: the bytes lie within the item, and all of them belong to floats.
        *quad =
            unsafe { std::ptr::from_ref(item).byte_add(offset).cast::<Quad>().read_unaligned() };
    }
    let [x, y, z, w] = F::from_quads(quads);
    (Vectors { x, y, z }, w)
}

/// Each lane's vector and scalar.
#[inline(always)]
pub(in crate::solver) fn to_quads<F: Wide>(
    vectors: Vectors<F>,
    scalars: F,
) -> [(Vec3, f32); LANES] {
    let mut lanes = [(Vec3::ZERO, 0.0); LANES];
    for (lane, quad) in
        lanes.iter_mut().zip(F::to_quads([vectors.x, vectors.y, vectors.z, scalars]))
    {
        let [x, y, z, w] = quad.to_array();
        *lane = (Vec3::new(x, y, z), w);
    }
    lanes
}
