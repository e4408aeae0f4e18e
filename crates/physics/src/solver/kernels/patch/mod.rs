//! Contacts of up to `N` points: a row for each point's normal, then two rows of friction at the
//! centroid and one against twisting.

mod locks;

use std::mem::offset_of;

use self::locks::Locked;
use super::row::{Grip, Row, Softness, impacts};
use super::{Bounce, Kernel, Results, Sides, Sources, bounce_outlook};
use crate::bodies::Rigid;
use crate::contacts::{Anchor, Load, Manifold};
use crate::solver::Timing;
use crate::solver::freedoms::{Freedoms, is_locked};
use crate::solver::motion::Motion;
use crate::solver::wide::{Quats, Vectors, Wide, gather};

/// In metres: a point this far above the lowest has no say in where the centroid is.
const FADE: f32 = 5e-3;
/// The most passes in which the points of a flat impact share it out.
const IMPACT_PASSES: usize = 12;
/// In metres a second: a pass that changes a manifold's speed by more than this has met an impact.
const BLOW: f32 = 0.2;

/// The angular part of a row, for A and for B, in the units of `Motion::spin`.
#[derive(Clone, Copy, Default)]
struct Arms<F>([Vectors<F>; 2]);

#[derive(Clone, Copy, Default)]
struct Point<F> {
    arms: Arms<F>,
    row: Row<F>,
    /// At the step's start, over `h`.
    gap: F,
    impulse: F,
    /// From the centroid.
    distance: F,
}

#[derive(Clone)]
#[repr(C)]
pub(in crate::solver) struct Patches<F: Wide, const N: usize> {
    count: usize,
    locked: Option<Box<Locked<F>>>,
    restitution: F,
    normal: Vectors<F>,
    inverse_mass: [F; 2],
    softness: Softness<F>,
    /// The normal impulse of all substeps so far.
    total: F,
    friction: F,
    tangents: [Vectors<F>; 2],
    tangent_arms: [Arms<F>; 2],
    grip: Grip<F, 2>,
    twist: Twist<F>,
    points: [Point<F>; N],
}

#[derive(Clone, Copy, Default)]
struct Twist<F: Wide> {
    arms: Arms<F>,
    grip: Grip<F, 1>,
}

impl<F: Wide, const N: usize> Default for Patches<F, N> {
    fn default() -> Self {
        Self {
            count: 0,
            locked: None,
            restitution: F::zero(),
            normal: Vectors::zero(),
            inverse_mass: Default::default(),
            softness: Softness::default(),
            total: F::zero(),
            friction: F::zero(),
            tangents: Default::default(),
            tangent_arms: Default::default(),
            grip: Grip::default(),
            twist: Twist::default(),
            points: [Point::default(); N],
        }
    }
}

impl<F: Wide> Arms<F> {
    #[inline(always)]
    fn speed(self, a: &Motion<F>, b: &Motion<F>) -> F {
        self.0[1].dot(b.spin) - self.0[0].dot(a.spin)
    }

    #[inline(always)]
    fn travel(self, a: &Motion<F>, b: &Motion<F>) -> F {
        self.0[1].dot(b.turn) - self.0[0].dot(a.turn)
    }

    /// How much an impulse along `other` changes the speed along this.
    #[inline(always)]
    fn coupling(self, other: Self, inverse_mass: [F; 2]) -> F {
        inverse_mass[0] * self.0[0].dot(other.0[0]) + inverse_mass[1] * self.0[1].dot(other.0[1])
    }

    #[inline(always)]
    fn apply(self, a: &mut Motion<F>, b: &mut Motion<F>, inverse_mass: [F; 2], impulse: F) {
        a.spin = a.spin - self.0[0] * (inverse_mass[0] * impulse);
        b.spin = b.spin + self.0[1] * (inverse_mass[1] * impulse);
    }
}

/// A direction as each body sees it.
#[derive(Clone, Copy)]
struct Local<F>([Vectors<F>; 2]);

impl<F: Wide> Local<F> {
    #[inline(always)]
    fn new(direction: Vectors<F>, frames: [Quats<F>; 2]) -> Self {
        Self([frames[0].rotate_back(direction), frames[1].rotate_back(direction)])
    }

    #[inline(always)]
    fn arms_at(self, place: [Vectors<F>; 2], scale: [Vectors<F>; 2]) -> Arms<F> {
        Arms([place[0].cross(self.0[0]) * scale[0], place[1].cross(self.0[1]) * scale[1]])
    }
}

impl<F: Wide, const N: usize> Patches<F, N> {
    #[inline(always)]
    fn count(&self) -> usize {
        if N == 1 { 1 } else { self.count.min(N) }
    }

    /// The bodies' inverse mass along the normal.
    #[inline(always)]
    fn linear(&self) -> F {
        match &self.locked {
            Some(locked) => locked.linear,
            None => self.inverse_mass[0] + self.inverse_mass[1],
        }
    }

    #[inline(always)]
    fn apply_linear(&self, a: &mut Motion<F>, b: &mut Motion<F>, impulse: Vectors<F>) {
        if let Some(locked) = &self.locked {
            a.velocity = a.velocity - impulse * locked.inverse_mass[0];
            b.velocity = b.velocity + impulse * locked.inverse_mass[1];
            return;
        }
        a.velocity = a.velocity - impulse * self.inverse_mass[0];
        b.velocity = b.velocity + impulse * self.inverse_mass[1];
    }

    /// Applies friction, and the linear part of the normal impulses.
    #[inline(always)]
    fn apply_rest(&self, a: &mut Motion<F>, b: &mut Motion<F>, normal: F, [u, v]: [F; 2]) {
        self.tangent_arms[0].apply(a, b, self.inverse_mass, u);
        self.tangent_arms[1].apply(a, b, self.inverse_mass, v);
        self.apply_linear(a, b, self.normal * normal + self.tangents[0] * u + self.tangents[1] * v);
    }

    #[inline(always)]
    fn sliding(&self, a: &Motion<F>, b: &Motion<F>) -> [F; 2] {
        let relative = b.velocity - a.velocity;
        [
            relative.dot(self.tangents[0]) + self.tangent_arms[0].speed(a, b),
            relative.dot(self.tangents[1]) + self.tangent_arms[1].speed(a, b),
        ]
    }
}

impl<F: Wide, const N: usize> Kernel<F> for Patches<F, N> {
    #[inline(always)]
    fn prepare(&mut self, sources: &Sources, timing: &Timing) -> Bounce {
        let Sides { offset, inverse_mass, skin, spin_scale, velocity, lever, softness } =
            Sides::<F>::new(sources);
        let kept = Results::<F>::recall(&sources.loads, timing);
        let (material, _) = gather::<F, _>(&sources.loads, offset_of!(Load, friction));
        let (normal, _) = gather::<F, _>(&sources.manifolds, offset_of!(Manifold, normal));
        let frames = [
            Quats::frames(gather(&sources.a, offset_of!(Rigid, rotation)), lever[0]),
            Quats::frames(gather(&sources.b, offset_of!(Rigid, rotation)), lever[1]),
        ];
        (self.count, self.normal, self.inverse_mass) = (sources.points, normal, inverse_mass);
        (self.softness, self.friction, self.restitution) = (softness, material.x, material.y);
        self.total = F::zero();
        let count = self.count();

        let linear = inverse_mass[0] + inverse_mass[1];
        let local_normal = Local::new(normal, frames);
        let centres_apart = offset.dot(normal) - skin[0] - skin[1];
        let mut anchors = [[Vectors::zero(); 2]; N];
        let mut lowest = F::splat(f32::MAX);
        for (index, point) in self.points[..count].iter_mut().enumerate() {
            let anchor = offset_of!(Manifold, anchors) + index * size_of::<Anchor>();
            let (on_a, _) = gather::<F, _>(&sources.manifolds, anchor + offset_of!(Anchor, on_a));
            let (on_b, _) = gather::<F, _>(&sources.manifolds, anchor + offset_of!(Anchor, on_b));
            anchors[index] = [on_a, on_b];
            point.gap = centres_apart + on_b.dot(local_normal.0[1]) - on_a.dot(local_normal.0[0]);
            point.arms = local_normal.arms_at([on_a, on_b], spin_scale);
            point.row = softness.row(linear + point.arms.coupling(point.arms, inverse_mass));
            point.impulse = kept.normal[index];
            lowest = lowest.min(point.gap);
        }

        let (mut centroid, mut weights) = ([Vectors::zero(); 2], F::zero());
        for (point, anchor) in self.points[..count].iter().zip(&anchors) {
            let weight = (F::one() - (point.gap - lowest) * F::splat(1.0 / FADE)).max(F::zero());
            centroid = [centroid[0] + anchor[0] * weight, centroid[1] + anchor[1] * weight];
            weights = weights + weight;
        }
        let share = F::one() / weights;
        let centroid = [centroid[0] * share, centroid[1] * share];
        for (point, anchor) in self.points[..count].iter_mut().zip(&anchors) {
            point.gap = point.gap * F::splat(timing.per_h);
            if N > 1 {
                point.distance = (anchor[0] - centroid[0]).length();
            }
        }

        let surface =
            [centroid[0] + local_normal.0[0] * skin[0], centroid[1] - local_normal.0[1] * skin[1]];
        let [u, v] = normal.tangents();
        let arms_u = Local::new(u, frames).arms_at(surface, spin_scale);
        let arms_v = Local::new(v, frames).arms_at(surface, spin_scale);
        let (uu, vv) =
            (arms_u.coupling(arms_u, inverse_mass), arms_v.coupling(arms_v, inverse_mass));
        let (uv, half) = (arms_u.coupling(arms_v, inverse_mass), (uu - vv) * F::splat(0.5));
        let larger_eigenvalue = linear + vv + half + (half * half + uv * uv).sqrt();
        (self.tangents, self.tangent_arms) = ([u, v], [arms_u, arms_v]);
        self.grip = Grip {
            row: softness.row(larger_eigenvalue),
            slip: [kept.slip.dot(u), kept.slip.dot(v)],
            impulse: [kept.friction.dot(u), kept.friction.dot(v)],
        };
        if N > 1 {
            let arms = Arms([local_normal.0[0] * spin_scale[0], local_normal.0[1] * spin_scale[1]]);
            let row = softness.row(arms.coupling(arms, inverse_mass));
            let grip = Grip { row, slip: [kept.twist], impulse: [kept.twist_friction] };
            self.twist = Twist { arms, grip };
        }
        if sources.any_locked && (is_locked::<F>(&sources.a) | is_locked(&sources.b)).bits() != 0 {
            self.lock(&[
                Freedoms::new(&sources.a, frames[0], spin_scale[0]),
                Freedoms::new(&sources.b, frames[1], spin_scale[1]),
            ]);
        } else {
            self.locked = None;
        }

        if self.restitution.gt(F::zero()).bits() == 0 {
            return Bounce::Never;
        }
        let (spin_a, _) = gather::<F, _>(&sources.a, offset_of!(Rigid, angular_velocity));
        let (spin_b, _) = gather::<F, _>(&sources.b, offset_of!(Rigid, angular_velocity));
        let swing = spin_a.length() * lever[0] + spin_b.length() * lever[1];
        bounce_outlook(
            self.restitution,
            (velocity[1] - velocity[0]).dot(normal) - swing,
            lowest,
            timing,
        )
    }

    #[inline(always)]
    fn warm_start(&self, a: &mut Motion<F>, b: &mut Motion<F>) {
        let mut sum = F::zero();
        for point in &self.points[..self.count()] {
            point.arms.apply(a, b, self.inverse_mass, point.impulse);
            sum = sum + point.impulse;
        }
        self.apply_rest(a, b, sum, self.grip.impulse);
        if N > 1 {
            let Twist { arms, grip } = &self.twist;
            arms.apply(a, b, self.inverse_mass, grip.impulse[0]);
        }
    }

    #[inline(always)]
    fn bounce(&mut self, a: &mut Motion<F>, b: &mut Motion<F>, timing: &Timing) -> bool {
        let points = &self.points[..self.count()];
        let mut opening = (b.velocity - a.velocity).dot(self.normal);
        let opened = (b.shift - a.shift).dot(self.normal);
        let (mut hits, mut targets, mut any) = ([F::zero(); N], [F::zero(); N], F::zero());
        for (index, point) in points.iter().enumerate() {
            let speed = opening + point.arms.speed(a, b);
            let gap = point.gap + opened + point.arms.travel(a, b);
            hits[index] = impacts(speed, gap, self.restitution, timing.bounce_threshold);
            targets[index] = -speed * self.restitution;
            any = any | hits[index];
        }
        if any.bits() == 0 {
            return false;
        }
        let linear = self.linear();
        let (mut impulses, mut sum) = ([F::zero(); N], F::zero());
        for _ in 0..if N == 1 { 1 } else { IMPACT_PASSES } {
            for (index, point) in points.iter().enumerate() {
                let short = targets[index] - opening - point.arms.speed(a, b);
                let wanted = short * self.softness.rigid_mass(point.row);
                let change = hits[index] & wanted.max(-impulses[index]);
                point.arms.apply(a, b, self.inverse_mass, change);
                (impulses[index], sum) = (impulses[index] + change, sum + change);
                opening = opening + linear * change;
            }
        }
        let limit = self.friction * sum.max(F::zero());
        self.apply_rest(a, b, sum, self.softness.brake(&self.grip, self.sliding(a, b), limit));
        self.total = self.total + sum;
        true
    }

    #[inline(always)]
    fn solve<const RELAX: bool>(&mut self, a: &mut Motion<F>, b: &mut Motion<F>) {
        let (softness, inverse_mass, count) = (self.softness, self.inverse_mass, self.count());
        let (linear, shift) = (self.linear(), b.shift - a.shift);
        let mut opening = (b.velocity - a.velocity).dot(self.normal);
        let opened = shift.dot(self.normal);
        let (mut pushed, mut pressure, mut leverage) = (F::zero(), F::zero(), F::zero());
        let mut unrest = F::zero();
        for point in &mut self.points[..count] {
            let speed = opening + point.arms.speed(a, b);
            let gap = point.gap + opened + point.arms.travel(a, b);
            let change = softness.push::<RELAX>(point.row, speed, gap, &mut point.impulse);
            point.arms.apply(a, b, inverse_mass, change);
            opening = opening + linear * change;
            (pushed, pressure) = (pushed + change, pressure + point.impulse);
            (unrest, leverage) = (unrest + change.abs(), leverage + point.impulse * point.distance);
        }
        // One pass gives most of a blow to the first point, and a flat landing would leap sideways.
        let struck = (unrest * linear).gt(F::splat(BLOW));
        if N > 1 && struck.bits() != 0 {
            for _ in 1..IMPACT_PASSES {
                (unrest, pressure, leverage) = (F::zero(), F::zero(), F::zero());
                for point in &mut self.points[..count] {
                    let speed = opening + point.arms.speed(a, b);
                    let gap = point.gap + opened + point.arms.travel(a, b);
                    let mut impulse = point.impulse;
                    let change =
                        struck & softness.push::<RELAX>(point.row, speed, gap, &mut impulse);
                    point.impulse = struck.select(impulse, point.impulse);
                    point.arms.apply(a, b, inverse_mass, change);
                    opening = opening + linear * change;
                    (pushed, pressure) = (pushed + change, pressure + point.impulse);
                    (unrest, leverage) =
                        (unrest + change.abs(), leverage + point.impulse * point.distance);
                }
                if (unrest * linear).gt(F::splat(0.01 * BLOW)).bits() == 0 {
                    break;
                }
            }
        }
        self.total = self.total + if RELAX { pushed } else { pressure };

        let slide = [
            shift.dot(self.tangents[0]) + self.tangent_arms[0].travel(a, b),
            shift.dot(self.tangents[1]) + self.tangent_arms[1].travel(a, b),
        ];
        let sliding = self.sliding(a, b);
        let held =
            softness.hold::<2, RELAX>(&mut self.grip, sliding, slide, self.friction * pressure);
        self.apply_rest(a, b, pushed, held);
        if N > 1 {
            let Twist { arms, grip } = &mut self.twist;
            let (speed, slide) = ([arms.speed(a, b)], [arms.travel(a, b)]);
            let [held] = softness.hold::<1, RELAX>(grip, speed, slide, self.friction * leverage);
            arms.apply(a, b, inverse_mass, held);
        }
    }

    #[inline(always)]
    fn results(&self, a: &Motion<F>, b: &Motion<F>) -> Results<F> {
        let (mut normal, mut lowest) = ([F::zero(); 4], F::splat(f32::MAX));
        for (impulse, point) in normal.iter_mut().zip(&self.points[..self.count()]) {
            *impulse = point.impulse;
            lowest = lowest.min(point.gap + point.arms.travel(a, b));
        }
        let ([u, v], Grip { slip, impulse, .. }) = (self.tangents, self.grip);
        let twist = &self.twist.grip;
        Results {
            friction: u * impulse[0] + v * impulse[1],
            twist_friction: if N > 1 { twist.impulse[0] } else { F::zero() },
            slip: u * slip[0] + v * slip[1],
            twist: if N > 1 { twist.slip[0] } else { F::zero() },
            normal,
            total: self.total,
            gap: lowest + (b.shift - a.shift).dot(self.normal),
        }
    }
}
