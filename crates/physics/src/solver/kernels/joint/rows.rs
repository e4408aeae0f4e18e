//! The way for any joint, row by row.
//!
//! Each row is made orthogonal, in the metric of the masses, to the locks before it. That solves
//! the locks exactly as one block, and lets a limit or motor feel the inertia about the joint.

use super::measure::{Angles, Geometry};
use super::{Line, Links, Screw, Weights, law};
use crate::joints::{Law, MOST_ROWS};
use crate::solver::Timing;
use crate::solver::wide::Wide;

impl<F: Wide> Links<F> {
    /// Works out how the rows stand in this substep.
    #[inline(always)]
    pub(super) fn draw_lines(&self, geometry: &Geometry<F>, lines: &mut [Line<F>; MOST_ROWS]) {
        let weights = self.weights();
        let angles = if self.has_angles { Some(Angles::new(geometry, &self.sides)) } else { None };
        for (index, (row, &(law, measure))) in self.rows.iter().zip(&self.layout).enumerate() {
            let mut line = match &angles {
                Some(angles) if measure.is_angle() => angles.line(measure, law, geometry),
                _ => geometry.line(measure, &self.sides[0]),
            };
            line.error = law::centred(line.error, law, measure, row.numbers);
            let whole = line.gradient.dot(line.gradient.weighted(weights));
            let mut least = whole * F::splat(1e-9);
            if weights.freedoms.is_some() {
                // Axis locks may leave the row nothing to move but by a slight misalignment.
                let unlocked = line.gradient.weighted(Weights { freedoms: None, ..weights });
                let unlocked = line.gradient.dot(unlocked);
                let is_cut = (unlocked * F::splat(1e-6)).gt(whole);
                least = is_cut.select(unlocked, least);
            }
            for lock in &lines[..index.min(self.locks)] {
                let share = line.gradient.dot(lock.gradient.weighted(weights)) * lock.mass;
                line.gradient = line.gradient - lock.gradient * share;
                line.error = line.error - lock.error * share;
                line.bend = line.bend - lock.bend * share;
            }
            line.inverse_mass = line.gradient.dot(line.gradient.weighted(weights));
            let can_move = line.inverse_mass.gt(least);
            line.mass = can_move & (F::one() / line.inverse_mass);
            lines[index] = line;
        }
    }

    /// The substep's impulse, given the velocities that there would be without it.
    #[inline(always)]
    pub(super) fn solve_lines(
        &mut self,
        lines: &[Line<F>; MOST_ROWS],
        mut velocity: Screw<F>,
        timing: &Timing,
    ) -> Screw<F> {
        let weights = Weights::new(&self.sides, self.freedoms.as_deref());
        let mut sum = Screw::default();
        for (row, line) in self.rows[..self.locks].iter_mut().zip(lines) {
            let speed = line.gradient.dot(velocity) + line.bend;
            let held = line.inverse_mass * row.impulse;
            row.impulse = self.spring.lock(line.error, speed, held, timing) * line.mass;
            sum = sum + line.gradient * row.impulse;
        }
        for (row, line) in self.rows.iter().zip(lines).skip(self.locks) {
            velocity = velocity + line.gradient.weighted(weights) * row.impulse;
        }
        let rows = self.rows.iter_mut().zip(lines).zip(&self.layout);
        for ((row, line), &(law, measure)) in rows.skip(self.locks) {
            let speed = line.gradient.dot(velocity) + line.bend - line.inverse_mass * row.impulse;
            let impulse = match law {
                Law::Motor => law::drive(line, measure, speed, row.numbers, timing),
                _ => self.spring.bound(line, measure, speed, row, timing),
            };
            velocity = velocity + line.gradient.weighted(weights) * (impulse - row.impulse);
            sum = sum + line.gradient * impulse;
            row.impulse = impulse;
        }
        sum
    }
}
