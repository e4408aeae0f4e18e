//! What constraints read and write of a body during the substeps.

use super::wide::{LANES, Quad, Quats, Vectors, Wide};

/// Up to this many motions stay in cache from pass to pass. More are put in order of place, and
/// asked for ahead.
pub(super) const MOST_CACHED: usize = 16_384;

/// Eight bodies' motion.
///
/// Angular parts are in the body's frame at the start of the step, divided by its `spin_scale`.
/// In those units inertia equals mass, so one vector both reads a row's speed and applies its
/// impulse.
#[derive(Clone, Copy)]
pub(super) struct Motion<F> {
    pub(super) velocity: Vectors<F>,
    pub(super) spin: Vectors<F>,
    /// The sums of `velocity` and `spin` over the substeps so far: displacements, over `h`.
    pub(super) shift: Vectors<F>,
    pub(super) turn: Vectors<F>,
}

/// One body's motion, alone on its cache line. Constraints write only the first two quads.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Packed(pub(super) [Quad; 3]);

impl<F: Wide> Motion<F> {
    #[inline(always)]
    pub(super) fn unpack(bodies: [&Packed; LANES]) -> Self {
        let [vx, vy, vz, wx] = F::from_quads(column(bodies, 0));
        let [wy, wz, sx, sy] = F::from_quads(column(bodies, 1));
        let [sz, tx, ty, tz] = F::from_quads(column(bodies, 2));
        Self {
            velocity: Vectors::new(vx, vy, vz),
            spin: Vectors::new(wx, wy, wz),
            shift: Vectors::new(sx, sy, sz),
            turn: Vectors::new(tx, ty, tz),
        }
    }

    /// One of the three quads of each lane's `Packed`.
    #[inline(always)]
    pub(super) fn pack(&self, quad: usize) -> [Quad; LANES] {
        let Self { velocity, spin, shift, turn } = self;
        F::to_quads(match quad {
            0 => [velocity.x, velocity.y, velocity.z, spin.x],
            1 => [spin.y, spin.z, shift.x, shift.y],
            _ => [shift.z, turn.x, turn.y, turn.z],
        })
    }

    #[inline(always)]
    pub(super) fn read(bodies: &[Packed; LANES]) -> Self {
        let [a, b, c, d, e, f, g, h] = bodies;
        Self::unpack([a, b, c, d, e, f, g, h])
    }

    #[inline(always)]
    pub(super) fn write(&self, bodies: &mut [Packed; LANES]) {
        let (first, second, third) = (self.pack(0), self.pack(1), self.pack(2));
        for (lane, body) in bodies.iter_mut().enumerate() {
            body.0 = [first[lane], second[lane], third[lane]];
        }
    }
}

#[inline(always)]
fn column([a, b, c, d, e, f, g, h]: [&Packed; LANES], quad: usize) -> [Quad; LANES] {
    [a.0[quad], b.0[quad], c.0[quad], d.0[quad], e.0[quad], f.0[quad], g.0[quad], h.0[quad]]
}

/// How eight bodies have turned since the step began. Joints need it exactly.
#[derive(Clone, Copy)]
pub(super) struct Turned<F> {
    /// In each body's frame at the step's start.
    pub(super) rotation: Quats<F>,
    /// From `Motion::spin` to the spin about the body's own axes.
    pub(super) carried: Quats<F>,
}

/// One body's [`Turned`].
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct PackedTurn([Quad; 2]);

impl PackedTurn {
    pub(super) const NONE: Self = Self([Quad::from_array([0.0, 0.0, 0.0, 1.0]); 2]);
}

impl<F: Wide> Turned<F> {
    #[inline(always)]
    pub(super) fn read(turns: &[PackedTurn], indices: &[u32; LANES]) -> Self {
        let mut quads = [[Quad::ZERO; LANES]; 2];
        for (lane, &index) in indices.iter().enumerate() {
            [quads[0][lane], quads[1][lane]] = turns[index as usize].0;
        }
        Self { rotation: Quats::from_quads(quads[0]), carried: Quats::from_quads(quads[1]) }
    }

    #[inline(always)]
    pub(super) fn write(&self, turns: &mut [PackedTurn; LANES]) {
        let (rotations, carried) = (self.rotation.to_quads(), self.carried.to_quads());
        for (lane, turn) in turns.iter_mut().enumerate() {
            turn.0 = [rotations[lane], carried[lane]];
        }
    }
}
