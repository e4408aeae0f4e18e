//! Eight joints whose rows are laid out alike. Side A is the other body, and B the body.
//!
//! Unlike a contact, a joint takes its arms, axes and inertia afresh in every substep.

mod law;
mod measure;
mod pin;
mod rows;

use std::mem::offset_of;
use std::ops::{Add, Mul, Sub};

use windback_math::Vec3;

use self::law::Spring;
use self::measure::{Geometry, Placed};
use crate::bodies::Rigid;
use crate::joints::{Law, MOST_ROWS, Measure, Plan, Strain};
use crate::solver::Timing;
use crate::solver::freedoms::{Freedoms, is_locked, refill};
use crate::solver::motion::{Motion, Turned};
use crate::solver::wide::{LANES, Quad, Quats, Vectors, Wide, gather, to_quads};

/// What eight joints are made from. Spare lanes repeat the last.
pub(in crate::solver) struct JointSources<'a> {
    pub(in crate::solver) rigids: [[&'a Rigid; LANES]; 2],
    /// 1 where a side has a motion of its own, and 0 where it is static.
    pub(in crate::solver) moves: [[f32; LANES]; 2],
    pub(in crate::solver) crowds: [f32; LANES],
    pub(in crate::solver) plans: [&'a Plan; LANES],
    pub(in crate::solver) strains: [&'a Strain; LANES],
    /// Whether any body of this solve has an axis lock.
    pub(in crate::solver) any_locked: bool,
}

/// A row's gradient, an impulse or a velocity: a linear part, B's against A's, and each side's
/// angular part, in its own axes and the units of `Motion::spin`.
#[derive(Clone, Copy, Default)]
struct Screw<F> {
    linear: Vectors<F>,
    spin: [Vectors<F>; 2],
}

/// How the two sides answer an impulse.
#[derive(Clone, Copy)]
struct Weights<'a, F> {
    inverse_mass: [F; 2],
    freedoms: Option<&'a [Freedoms<F>; 2]>,
}

/// One side, in the frame that its `Turned` starts from.
#[derive(Clone, Copy, Default)]
struct Side<F> {
    frame: Quats<F>,
    anchor: Vectors<F>,
    spin_scale: Vectors<F>,
    /// Times its spin, the rate at which Euler's equations turn that spin.
    tumble_rate: Vectors<F>,
    inverse_mass: F,
    axes: Quats<F>,
}

#[derive(Clone, Copy, Default)]
struct Row<F> {
    impulse: F,
    /// As in `Rows::numbers`.
    numbers: [F; 4],
}

/// A row as it stands in one substep.
#[derive(Clone, Copy, Default)]
pub(in crate::solver) struct Line<F> {
    gradient: Screw<F>,
    /// The measure, less the middle of its limits if it is a lock or a twist.
    error: F,
    /// What moving on a curve adds to its speed over the substep.
    bend: F,
    inverse_mass: F,
    /// 0 where locks have left the row nothing to move.
    mass: F,
}

#[derive(Clone, Default)]
#[repr(C)]
pub(in crate::solver) struct Links<F> {
    sides: [Side<F>; 2],
    /// From A's centre to B's at the step's start.
    offset: Vectors<F>,
    spring: Spring<F>,
    /// All that the last substep applied, with spins as `Motion` has them. The bodies' warm start
    /// repeats it.
    applied: Screw<F>,
    /// The linear and angular impulse on B at its anchor: of the last substep, and of all so far.
    last: [Vectors<F>; 2],
    total: [Vectors<F>; 2],
    /// The layout is the three `Gap` rows alone, and no axis is locked. `rows` is then empty.
    is_pin: bool,
    has_angles: bool,
    locks: usize,
    /// Only if a body has an axis lock.
    freedoms: Option<Box<[Freedoms<F>; 2]>>,
    rows: Vec<Row<F>>,
    layout: Vec<(Law, Measure)>,
}

/// Four floats from each lane.
#[inline(always)]
fn lanes<F: Wide>(of: impl Fn(usize) -> [f32; 4]) -> (Vectors<F>, F) {
    let mut quads = [Quad::ZERO; LANES];
    for (lane, quad) in quads.iter_mut().enumerate() {
        *quad = Quad::from(of(lane));
    }
    let [x, y, z, w] = F::from_quads(quads);
    (Vectors::new(x, y, z), w)
}

#[inline(always)]
fn quad(Vec3 { x, y, z }: Vec3, w: f32) -> [f32; 4] {
    [x, y, z, w]
}

impl<F: Wide> Links<F> {
    #[inline(always)]
    pub(in crate::solver) fn prepare(&mut self, sources: &JointSources, timing: &Timing) {
        let JointSources { rigids, moves, crowds, plans, strains, any_locked } = sources;
        let (mut high, mut low) = ([Vectors::zero(); 2], [Vectors::zero(); 2]);
        let mut fixed_anchor = Vectors::zero();
        for (index, side) in self.sides.iter_mut().enumerate() {
            let rigids = &rigids[index];
            (high[index], side.inverse_mass) = gather(rigids, offset_of!(Rigid, position));
            (low[index], _) = gather::<F, _>(rigids, offset_of!(Rigid, position_low));
            (side.spin_scale, _) = gather::<F, _>(rigids, offset_of!(Rigid, spin_scale));
            let Vectors { x, y, z } = side.spin_scale;
            side.tumble_rate = Vectors::new(y * z / x, z * x / y, x * y / z);
            let (_, lever) = gather::<F, _>(rigids, offset_of!(Rigid, velocity));
            let (xyz, w) = gather(rigids, offset_of!(Rigid, rotation));
            let (anchor, moves) = lanes::<F>(|at| quad(plans[at].anchors[index], moves[index][at]));
            let axes = lanes(|at| quad(plans[at].axes[index].xyz, plans[at].axes[index].w));
            side.frame = Quats::frames((xyz, w), lever * moves);
            // Where the frame is the world's, the rotation goes into the anchor and axes.
            let is_unturned = (lever * moves).gt(F::zero()).select(F::zero(), F::one());
            let within = Quats::frames((xyz, w), is_unturned);
            side.axes = within * Quats { xyz: axes.0, w: axes.1 };
            side.anchor = within.rotate(anchor);
            if index == 0 {
                // An anchor in the world can be far out, where sums lose their small parts.
                fixed_anchor = side.anchor * (F::one() - moves);
                side.anchor = side.anchor * moves;
            }
        }
        let (anchor_low, _) = lanes::<F>(|at| quad(plans[at].anchor_low, 0.0));
        self.offset = (high[1] - high[0] - fixed_anchor) + (low[1] - low[0] - anchor_low);
        if *any_locked && (is_locked::<F>(&rigids[0]) | is_locked(&rigids[1])).bits() != 0 {
            let [a, b] = &self.sides;
            let freedoms = [
                Freedoms::new(&rigids[0], a.frame, a.spin_scale),
                Freedoms::new(&rigids[1], b.frame, b.spin_scale),
            ];
            for (side, freedoms) in self.sides.iter_mut().zip(&freedoms) {
                side.tumble_rate =
                    Vectors::select(freedoms.turns_freely(), side.tumble_rate, Vectors::zero());
            }
            refill(&mut self.freedoms, freedoms);
        } else {
            self.freedoms = None;
        }

        let h = F::splat(timing.h);
        let (force, crowd) = lanes::<F>(|at| quad(strains[at].last[0], crowds[at]));
        let (torque, _) = lanes::<F>(|at| quad(strains[at].last[1], 0.0));
        self.spring = Spring::rigid(crowd);
        (self.last, self.total) = ([force * h, torque * h], [Vectors::zero(); 2]);
        self.layout.clone_from(&plans[0].rows.layout);
        self.is_pin = self.freedoms.is_none()
            && self.layout == [0, 1, 2].map(|axis| (Law::Lock, Measure::Gap(axis)));
        self.has_angles = plans[0].rows.has_angles();
        self.locks = self.layout.iter().take_while(|(law, _)| *law == Law::Lock).count();
        self.rows.resize(if self.is_pin { 0 } else { self.layout.len() }, Row::default());
        for (index, row) in self.rows.iter_mut().enumerate() {
            let (Vectors { x, y, z }, w) = lanes(|at| plans[at].rows.numbers[index]);
            let (_, force) = lanes::<F>(|at| quad(Vec3::ZERO, strains[at].rows[index]));
            *row = Row { impulse: force * h, numbers: [x, y, z, w] };
        }
    }

    /// Applies the impulses kept from the last step.
    #[inline(always)]
    pub(in crate::solver) fn warm_start(&mut self, motions: &mut [Motion<F>; 2]) {
        let [a, b] = &self.sides;
        let (a, b) = (Placed::new(a, a.frame), Placed::new(b, b.frame));
        let [linear, angular] = self.last;
        let pinned = matches!(self.layout.first(), Some((_, Measure::Gap(_))));
        let arm_a = if pinned { a.arm } else { self.offset + b.arm };
        let spin = [-a.own(arm_a.cross(linear) + angular), b.own(b.arm.cross(linear) + angular)];
        self.applied = Screw { linear, spin };
        self.apply(motions, self.applied);
    }

    /// One pass. `lines` is only room to work in.
    #[inline(always)]
    pub(in crate::solver) fn solve(
        &mut self,
        motions: &mut [Motion<F>; 2],
        turned: &[Turned<F>; 2],
        lines: &mut [Line<F>; MOST_ROWS],
        timing: &Timing,
    ) {
        let geometry = Geometry::new(self, motions, turned, timing);
        // The velocities as they would be without this joint, halfway through the substep.
        let ([a, b], undone) = (&*motions, self.applied.weighted(self.weights()));
        let velocity = Screw {
            linear: b.velocity - a.velocity - undone.linear,
            spin: [
                turned[0].carried.rotate(a.spin - undone.spin[0]) + geometry.tumble[0],
                turned[1].carried.rotate(b.spin - undone.spin[1]) + geometry.tumble[1],
            ],
        };
        let mut sum = if self.is_pin {
            self.pin(&geometry, velocity, timing)
        } else {
            self.draw_lines(&geometry, lines);
            self.solve_lines(lines, velocity, timing)
        };

        self.last = [sum.linear, Vectors::zero()];
        if self.has_angles {
            let (b, scale) = (&geometry.sides[1], self.sides[1].spin_scale);
            self.last[1] = b.world(sum.spin[1] / (scale * scale)) - b.arm.cross(sum.linear);
        }
        self.total = [self.total[0] + self.last[0], self.total[1] + self.last[1]];
        sum.spin = [
            turned[0].carried.rotate_back(sum.spin[0]),
            turned[1].carried.rotate_back(sum.spin[1]),
        ];
        self.apply(motions, sum - self.applied);
        self.applied = sum;
    }

    /// What to keep, after the last substep.
    #[inline(always)]
    pub(in crate::solver) fn strains(&self, timing: &Timing) -> [Strain; LANES] {
        let (per_h, per_dt) = (F::splat(timing.per_h), F::splat(1.0 / timing.dt));
        let mut strains = [Strain::default(); LANES];
        for part in 0..2 {
            let last = to_quads((self.last[part] * per_h).flushed(), F::zero());
            let mean = to_quads((self.total[part] * per_dt).flushed(), F::zero());
            for (lane, strain) in strains.iter_mut().enumerate() {
                (strain.last[part], strain.mean[part]) = (last[lane].0, mean[lane].0);
            }
        }
        for (index, row) in self.rows.iter().enumerate() {
            let forces = to_quads(Vectors::zero(), (row.impulse * per_h).flushed());
            for (strain, (_, force)) in strains.iter_mut().zip(forces) {
                strain.rows[index] = force;
            }
        }
        strains
    }

    #[inline(always)]
    fn weights(&self) -> Weights<'_, F> {
        Weights::new(&self.sides, self.freedoms.as_deref())
    }

    #[inline(always)]
    fn apply(&self, [a, b]: &mut [Motion<F>; 2], impulse: Screw<F>) {
        let Weights { inverse_mass: [weight_a, weight_b], freedoms } = self.weights();
        let (mut linear, mut spin) = ([impulse.linear; 2], impulse.spin);
        if let Some([a, b]) = freedoms {
            linear = [linear[0] * a.along, linear[1] * b.along];
            spin = [a.allowed(spin[0]), b.allowed(spin[1])];
        }
        a.velocity = a.velocity - linear[0] * weight_a;
        b.velocity = b.velocity + linear[1] * weight_b;
        a.spin = a.spin + spin[0] * weight_a;
        b.spin = b.spin + spin[1] * weight_b;
    }
}

impl<'a, F: Wide> Weights<'a, F> {
    #[inline(always)]
    fn new([a, b]: &[Side<F>; 2], freedoms: Option<&'a [Freedoms<F>; 2]>) -> Self {
        Self { inverse_mass: [a.inverse_mass, b.inverse_mass], freedoms }
    }
}

impl<F: Wide> Screw<F> {
    #[inline(always)]
    fn dot(self, other: Self) -> F {
        self.linear.dot(other.linear)
            + self.spin[0].dot(other.spin[0])
            + self.spin[1].dot(other.spin[1])
    }

    /// The velocity that this impulse gives.
    #[inline(always)]
    fn weighted(self, Weights { inverse_mass: [a, b], freedoms }: Weights<F>) -> Self {
        if let Some([of_a, of_b]) = freedoms {
            let spin = [of_a.allowed(self.spin[0]) * a, of_b.allowed(self.spin[1]) * b];
            return Self { linear: self.linear * (of_a.along * a + of_b.along * b), spin };
        }
        Self { linear: self.linear * (a + b), spin: [self.spin[0] * a, self.spin[1] * b] }
    }
}

macro_rules! by_part {
    ($($trait:ident::$method:ident),+) => {$(
        impl<F: Wide> $trait for Screw<F> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, Self { linear, spin: [a, b] }: Self) -> Self {
                let spin = [self.spin[0].$method(a), self.spin[1].$method(b)];
                Self { linear: self.linear.$method(linear), spin }
            }
        }
    )+};
}

by_part!(Add::add, Sub::sub);

impl<F: Wide> Mul<F> for Screw<F> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: F) -> Self {
        Self { linear: self.linear * factor, spin: [self.spin[0] * factor, self.spin[1] * factor] }
    }
}
