//! A joint's distances and angles at the start of a substep, and their gradients.

use std::f32::consts::{FRAC_PI_2, PI};

use windback_math::Vec3;

use super::{Line, Links, Screw, Side};
use crate::joints::{Law, Measure};
use crate::solver::Timing;
use crate::solver::motion::{Motion, Turned};
use crate::solver::wide::{Quats, Vectors, Wide};

/// One side as it lies now.
pub(super) struct Placed<F> {
    rotation: Quats<F>,
    /// Its axes in the world, each times its `spin_scale`.
    pub(super) levers: [Vectors<F>; 3],
    pub(super) arm: Vectors<F>,
}

impl<F: Wide> Placed<F> {
    #[inline(always)]
    pub(super) fn new(side: &Side<F>, rotation: Quats<F>) -> Self {
        let ([x, y, z], anchor, scale) = (rotation.axes(), side.anchor, side.spin_scale);
        let arm = x * anchor.x + y * anchor.y + z * anchor.z;
        Self { rotation, levers: [x * scale.x, y * scale.y, z * scale.z], arm }
    }

    /// An angular impulse in the world, as a `Screw` has it.
    #[inline(always)]
    pub(super) fn own(&self, world: Vectors<F>) -> Vectors<F> {
        let [x, y, z] = self.levers;
        Vectors::new(x.dot(world), y.dot(world), z.dot(world))
    }

    /// A `Screw`'s spin, as an angular velocity in the world.
    #[inline(always)]
    pub(super) fn world(&self, own: Vectors<F>) -> Vectors<F> {
        self.levers[0] * own.x + self.levers[1] * own.y + self.levers[2] * own.z
    }
}

pub(super) struct Geometry<F> {
    pub(super) sides: [Placed<F>; 2],
    /// From A's anchor to B's, with its rate and the acceleration that spin gives it.
    pub(super) gap: Vectors<F>,
    opening: Vectors<F>,
    pub(super) whirl: Vectors<F>,
    /// In the world.
    spins: [Vectors<F>; 2],
    /// What Euler's equations add to each side's own spin in half a substep.
    pub(super) tumble: [Vectors<F>; 2],
    pub(super) half_h: F,
}

impl<F: Wide> Geometry<F> {
    #[inline(always)]
    pub(super) fn new(
        links: &Links<F>,
        [motion_a, motion_b]: &[Motion<F>; 2],
        turned: &[Turned<F>; 2],
        timing: &Timing,
    ) -> Self {
        let a = Placed::new(&links.sides[0], links.sides[0].frame * turned[0].rotation);
        let b = Placed::new(&links.sides[1], links.sides[1].frame * turned[1].rotation);
        let own_a = turned[0].carried.rotate(motion_a.spin);
        let own_b = turned[1].carried.rotate(motion_b.spin);
        let (spin_a, spin_b) = (a.world(own_a), b.world(own_b));
        let (sweep_a, sweep_b) = (spin_a.cross(a.arm), spin_b.cross(b.arm));
        let shift = (motion_b.shift - motion_a.shift) * F::splat(timing.h);
        // Past a radian in a substep, terms of the second order do more harm than good.
        let turn =
            spin_a.length_squared().max(spin_b.length_squared()) * F::splat(timing.h * timing.h);
        let half_h = F::splat(0.5 * timing.h) / turn.max(F::one());
        Self {
            gap: links.offset + (b.arm - a.arm) + shift,
            opening: (motion_b.velocity + sweep_b) - (motion_a.velocity + sweep_a),
            whirl: spin_b.cross(sweep_b) - spin_a.cross(sweep_a),
            spins: [spin_a, spin_b],
            tumble: [
                (own_a * links.sides[0].tumble_rate).cross(own_a) * half_h,
                (own_b * links.sides[1].tumble_rate).cross(own_b) * half_h,
            ],
            half_h,
            sides: [a, b],
        }
    }

    /// The line of a measure that is no angle.
    #[inline(always)]
    pub(super) fn line(&self, measure: Measure, side_a: &Side<F>) -> Line<F> {
        let Self { sides: [a, b], gap, opening, whirl, spins: [spin, _], half_h, .. } = self;
        let (gap, opening, whirl) = (*gap, *opening, *whirl);
        let (direction, arm_a, curve) = match measure {
            Measure::Gap(axis) => {
                let direction = Vectors::splat(Vec3::AXES[usize::from(axis)]);
                (direction, a.arm, direction.dot(whirl))
            }
            Measure::Along(axis) => {
                let direction = (a.rotation * side_a.axes).axes()[usize::from(axis)];
                let seen = whirl + spin.cross(spin.cross(gap) - (opening + opening));
                (direction, a.arm + gap, direction.dot(seen))
            }
            _ => {
                let length = gap.length();
                let distinct = length.gt(F::splat(1e-9));
                let direction =
                    Vectors::select(distinct, gap * (F::one() / length), Vectors::splat(Vec3::Y));
                let sideways = opening.across(direction).length_squared();
                let radius = length.max(sideways.sqrt() * *half_h).max(F::splat(1e-9));
                (direction, a.arm, direction.dot(whirl) + sideways / radius)
            }
        };
        let spin = [a.own(direction.cross(arm_a)), b.own(b.arm.cross(direction))];
        let gradient = Screw { linear: direction, spin };
        Line { gradient, error: direction.dot(gap), bend: curve * *half_h, ..Line::default() }
    }
}

/// B's axes in A's, as a swing of axis 0 and a twist about it.
pub(super) struct Angles<F> {
    /// A's, in the world.
    axes: Quats<F>,
    twist: F,
    /// B's axis 0.
    pointer: Vectors<F>,
    /// The swing's angle, its sine and its axis.
    swing: F,
    sine: F,
    pivot: Vectors<F>,
}

impl<F: Wide> Angles<F> {
    #[inline(always)]
    pub(super) fn new(geometry: &Geometry<F>, sides: &[Side<F>; 2]) -> Self {
        let axes = geometry.sides[0].rotation * sides[0].axes;
        let turn = axes.inverse() * (geometry.sides[1].rotation * sides[1].axes);
        let half_twist = atan2(turn.xyz.x.abs(), turn.w.abs());
        let twist = (half_twist + half_twist) | ((turn.xyz.x * turn.w) & F::splat(-0.0));
        let [pointer, ..] = turn.axes();
        let pivot = Vectors::new(F::zero(), -pointer.z, pointer.y);
        let sine = pivot.length();
        let leans = sine.gt(F::splat(1e-9));
        let pivot = Vectors::select(leans, pivot * (F::one() / sine), Vectors::splat(Vec3::Y));
        Self { axes, twist, pointer, swing: atan2(sine, pointer.x), sine, pivot }
    }

    #[inline(always)]
    pub(super) fn line(&self, measure: Measure, law: Law, geometry: &Geometry<F>) -> Line<F> {
        /// Gradients have no bound as a swing nears half a turn.
        const STEEPEST: f32 = 50.0;
        /// The cosine of the swing past which a twist means too little to be limited or driven.
        const TWIST_ENDS: f32 = -0.9;
        let &Self { axes, twist, pointer, swing, sine, pivot } = self;
        let (error, axis) = match measure {
            Measure::Twist => {
                let along = F::one() + pointer.x;
                let slope = F::one() / along.max(F::splat(2.0 / (STEEPEST * STEEPEST)));
                let axis = Vectors::new(F::one(), pointer.y * slope, pointer.z * slope);
                let holds = pointer.x.gt(F::splat(TWIST_ENDS));
                (
                    twist,
                    if law == Law::Lock {
                        axis
                    } else {
                        Vectors::select(holds, axis, Vectors::zero())
                    },
                )
            }
            Measure::Swing(axis) => {
                let (part, across) =
                    if axis == 1 { (pivot.y, -pivot.z) } else { (pivot.z, pivot.y) };
                let tiny = F::splat(1e-6);
                let stretch = (swing.max(tiny) / sine.max(tiny)).min(F::splat(STEEPEST));
                (swing * part, pivot * part + pointer.cross(pivot) * (across * stretch))
            }
            _ => (swing, pivot),
        };
        let (axis, [a, b]) = (axes.rotate(axis), &geometry.sides);
        let gradient = Screw { linear: Vectors::zero(), spin: [-a.own(axis), b.own(axis)] };
        let bend = axis.dot(geometry.spins[1].cross(geometry.spins[0])) * geometry.half_h;
        Line { gradient, error, bend, ..Line::default() }
    }
}

/// For `y` of 0 or more, by Abramowitz and Stegun's 4.4.49.
#[inline(always)]
fn atan2<F: Wide>(y: F, x: F) -> F {
    const TERMS: [f32; 8] = [
        -0.016_165_737,
        0.042_909_615,
        -0.075_289_64,
        0.106_562_64,
        -0.142_089,
        0.199_935_51,
        -0.333_331_47,
        1.0,
    ];
    let ratio = y.min(x.abs()) / y.max(x.abs()).max(F::splat(1e-18));
    let (square, mut sum) = ((ratio * ratio).flushed(), F::splat(0.002_866_225_7));
    for term in TERMS {
        sum = sum * square + F::splat(term);
    }
    let angle = y.gt(x.abs()).select(F::splat(FRAC_PI_2) - sum * ratio, sum * ratio);
    F::zero().gt(x).select(F::splat(PI) - angle, angle)
}
