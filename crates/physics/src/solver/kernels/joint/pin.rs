//! The short way for joints that only keep their anchors together: one block of 3 x 3.

use super::measure::Geometry;
use super::{Links, Screw};
use crate::solver::Timing;
use crate::solver::wide::{Vectors, Wide};

/// A symmetric matrix: its diagonal, and its entries yz, zx and xy.
struct Symmetric<F>(Vectors<F>, Vectors<F>);

impl<F: Wide> Links<F> {
    /// The substep's impulse, given the velocities that there would be without it.
    #[inline(always)]
    pub(super) fn pin(
        &self,
        geometry: &Geometry<F>,
        velocity: Screw<F>,
        timing: &Timing,
    ) -> Screw<F> {
        let weights = self.weights().inverse_mass;
        let linear = weights[0] + weights[1];
        let mut block = Symmetric(Vectors::new(linear, linear, linear), Vectors::zero());
        let mut speed = velocity.linear + geometry.whirl * geometry.half_h;
        // How fast the gap opens for a unit of spin about each side's each axis.
        let mut sweeps = [[Vectors::zero(); 3]; 2];
        for side in 0..2 {
            let (placed, spin) = (&geometry.sides[side], velocity.spin[side].to_array());
            let arm = if side == 0 { -placed.arm } else { placed.arm };
            for axis in 0..3 {
                let sweep = placed.levers[axis].cross(arm);
                speed = speed + sweep * spin[axis];
                block.add_square(sweep, weights[side]);
                sweeps[side][axis] = sweep;
            }
        }
        let (gap, held) = (geometry.gap, block.times(self.last[0]));
        let impulse = block.solve(Vectors::new(
            self.spring.lock(gap.x, speed.x, held.x, timing),
            self.spring.lock(gap.y, speed.y, held.y, timing),
            self.spring.lock(gap.z, speed.z, held.z, timing),
        ));
        let mut spin = [Vectors::zero(); 2];
        for (spin, [x, y, z]) in spin.iter_mut().zip(sweeps) {
            *spin = Vectors::new(x.dot(impulse), y.dot(impulse), z.dot(impulse));
        }
        Screw { linear: impulse, spin }
    }
}

impl<F: Wide> Symmetric<F> {
    #[inline(always)]
    fn add_square(&mut self, vector: Vectors<F>, weight: F) {
        let Vectors { x, y, z } = vector * weight;
        self.0 = self.0 + Vectors::new(x, y, z) * vector;
        self.1 = self.1 + Vectors::new(y * vector.z, z * vector.x, x * vector.y);
    }

    #[inline(always)]
    fn times(&self, vector: Vectors<F>) -> Vectors<F> {
        let (Vectors { x: yz, y: zx, z: xy }, Vectors { x, y, z }) = (self.1, vector);
        self.0 * vector + Vectors::new(xy * y + zx * z, xy * x + yz * z, zx * x + yz * y)
    }

    /// By elimination, which needs no pivoting in a positive definite matrix.
    #[inline(always)]
    fn solve(&self, Vectors { x, y, z }: Vectors<F>) -> Vectors<F> {
        // Rounding must not take a pivot to 0, as it could for a tiny body on a long arm.
        let (diagonal, Vectors { x: yz, y: zx, z: xy }) = (self.0 * F::splat(1.0 + 1e-6), self.1);
        let per_x = F::one() / diagonal.x;
        let (y_by_x, z_by_x) = (xy * per_x, zx * per_x);
        let (per_y, yz) = (F::one() / (diagonal.y - y_by_x * xy), yz - z_by_x * xy);
        let (z_by_y, y) = (yz * per_y, y - y_by_x * x);
        let z = (z - z_by_x * x - z_by_y * y) / (diagonal.z - z_by_x * zx - z_by_y * yz);
        let y = y * per_y - z_by_y * z;
        Vectors::new(x * per_x - y_by_x * y - z_by_x * z, y, z)
    }
}
