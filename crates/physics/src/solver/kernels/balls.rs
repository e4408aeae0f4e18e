//! Contacts between two balls, whose normal turns neither and whose friction needs no tangents.

use std::mem::offset_of;

use windback_math::Vec3;

use super::row::{Grip, Row, Softness, impacts};
use super::{Bounce, Kernel, Results, Sides, Sources, bounce_outlook};
use crate::contacts::Load;
use crate::solver::Timing;
use crate::solver::motion::Motion;
use crate::solver::wide::{Vectors, Wide, gather};

/// A large world's passes wait on memory, so this keeps nothing that a few products give, and what
/// they write lies together.
#[derive(Clone, Default)]
#[repr(C)]
pub(in crate::solver) struct Balls<F: Wide> {
    normal: Vectors<F>,
    inverse_mass: [F; 2],
    /// Each radius, in the units of `Motion::spin`.
    arm: [F; 2],
    softness: Softness<F>,
    /// Of the normal's row, and of friction's.
    masses: [F; 2],
    friction: F,
    /// At the step's start, over `h`.
    gap: F,
    impulse: F,
    /// The normal impulse of all substeps so far.
    total: F,
    slip: [F; 3],
    held: [F; 3],
    restitution: F,
}

/// Along the normal, and across it.
#[inline(always)]
fn inverse_masses<F: Wide>([a, b]: [F; 2], arm: [F; 2]) -> [F; 2] {
    [a + b, (a + b) + (a * arm[0] * arm[0] + b * arm[1] * arm[1])]
}

impl<F: Wide> Balls<F> {
    #[inline(always)]
    fn rows(&self) -> (Row<F>, Grip<F, 3>) {
        let [along, across] = inverse_masses(self.inverse_mass, self.arm);
        let row = self.softness.row_again(across, self.masses[1]);
        (
            self.softness.row_again(along, self.masses[0]),
            Grip { row, slip: self.slip, impulse: self.held },
        )
    }

    /// How fast B's surface passes A's, given the difference of their velocities and their spins.
    #[inline(always)]
    fn sliding(&self, relative: Vectors<F>, spin_a: Vectors<F>, spin_b: Vectors<F>) -> [F; 3] {
        let rolling = (spin_a * self.arm[0] + spin_b * self.arm[1]).cross(self.normal);
        (relative.across(self.normal) - rolling).to_array()
    }

    #[inline(always)]
    fn apply(&self, a: &mut Motion<F>, b: &mut Motion<F>, normal: F, friction: [F; 3]) {
        let friction = Vectors::from_array(friction);
        let (linear, angular) = (self.normal * normal + friction, friction.cross(self.normal));
        a.velocity = a.velocity - linear * self.inverse_mass[0];
        b.velocity = b.velocity + linear * self.inverse_mass[1];
        a.spin = a.spin + angular * (self.inverse_mass[0] * self.arm[0]);
        b.spin = b.spin + angular * (self.inverse_mass[1] * self.arm[1]);
    }

    #[inline(always)]
    fn gap_now(&self, a: &Motion<F>, b: &Motion<F>) -> F {
        self.gap + (b.shift - a.shift).dot(self.normal)
    }
}

impl<F: Wide> Kernel<F> for Balls<F> {
    #[inline(always)]
    fn prepare(&mut self, sources: &Sources, timing: &Timing) -> Bounce {
        let Sides { offset, inverse_mass, skin, spin_scale, velocity, softness, .. } =
            Sides::<F>::new(sources);
        let kept = Results::<F>::recall(&sources.loads, timing);
        let (material, _) = gather::<F, _>(&sources.loads, offset_of!(Load, friction));

        // The normal is the one they will have when they meet, or pass closest: a glancing blow
        // leaves at the right angle, and a near miss is a miss.
        let (relative, radii) = (velocity[1] - velocity[0], skin[0] + skin[1]);
        let (closing, speed_squared) = (-offset.dot(relative), relative.length_squared());
        let apart = offset.length_squared() - radii * radii;
        let root = (closing * closing - speed_squared * apart).max(F::zero()).sqrt();
        let time = ((closing - root) / speed_squared).max(F::zero()).min(F::splat(timing.dt));
        let meeting = offset + relative * time;
        let distance = meeting.length();
        let distinct = distance.gt(F::splat(1e-9));
        let normal =
            Vectors::select(distinct, meeting * (F::one() / distance), Vectors::splat(Vec3::Y));

        let arm = [skin[0] * spin_scale[0].x, skin[1] * spin_scale[1].x];
        let [along, across] = inverse_masses(inverse_mass, arm);
        let gap = offset.dot(normal) - radii;
        *self = Self {
            normal,
            inverse_mass,
            arm,
            softness,
            masses: [softness.row(along).mass, softness.row(across).mass],
            friction: material.x,
            gap: gap * F::splat(timing.per_h),
            impulse: kept.normal[0],
            total: F::zero(),
            slip: kept.slip.across(normal).to_array(),
            held: kept.friction.across(normal).to_array(),
            restitution: material.y,
        };
        bounce_outlook(self.restitution, relative.dot(normal), gap, timing)
    }

    #[inline(always)]
    fn warm_start(&self, a: &mut Motion<F>, b: &mut Motion<F>) {
        self.apply(a, b, self.impulse, self.held);
    }

    #[inline(always)]
    fn bounce(&mut self, a: &mut Motion<F>, b: &mut Motion<F>, timing: &Timing) -> bool {
        let relative = b.velocity - a.velocity;
        let speed = relative.dot(self.normal);
        let hits = impacts(speed, self.gap_now(a, b), self.restitution, timing.bounce_threshold);
        if hits.bits() == 0 {
            return false;
        }
        let (row, grip) = self.rows();
        let impulse =
            hits & (-speed * (F::one() + self.restitution) * self.softness.rigid_mass(row));
        let sliding = self.sliding(relative, a.spin, b.spin);
        self.apply(a, b, impulse, self.softness.brake(&grip, sliding, self.friction * impulse));
        self.total = self.total + impulse;
        true
    }

    #[inline(always)]
    fn solve<const RELAX: bool>(&mut self, a: &mut Motion<F>, b: &mut Motion<F>) {
        let relative = b.velocity - a.velocity;
        let (speed, gap) = (relative.dot(self.normal), self.gap_now(a, b));
        let (row, mut grip) = self.rows();
        let pushed = self.softness.push::<RELAX>(row, speed, gap, &mut self.impulse);
        self.total = self.total + if RELAX { pushed } else { self.impulse };
        let sliding = self.sliding(relative, a.spin, b.spin);
        let slide = self.sliding(b.shift - a.shift, a.turn, b.turn);
        let limit = self.friction * self.impulse;
        let held = self.softness.hold::<3, RELAX>(&mut grip, sliding, slide, limit);
        (self.slip, self.held) = (grip.slip, grip.impulse);
        self.apply(a, b, pushed, held);
    }

    #[inline(always)]
    fn results(&self, a: &Motion<F>, b: &Motion<F>) -> Results<F> {
        Results {
            friction: Vectors::from_array(self.held),
            twist_friction: F::zero(),
            slip: Vectors::from_array(self.slip),
            twist: F::zero(),
            normal: [self.impulse, F::zero(), F::zero(), F::zero()],
            total: self.total,
            gap: self.gap_now(a, b),
        }
    }
}
