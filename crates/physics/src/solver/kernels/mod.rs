//! The constraint kernels. Each solves eight constraints that share no dynamic body.

mod balls;
mod joint;
mod patch;
mod row;

use std::mem::offset_of;

pub(super) use self::balls::Balls;
pub(super) use self::joint::{JointSources, Line, Links};
pub(super) use self::patch::Patches;
use self::row::Softness;
use super::Timing;
use super::motion::Motion;
use super::wide::{LANES, Vectors, Wide, gather, to_quads};
use crate::bodies::Rigid;
use crate::contacts::{Load, Manifold};

/// What eight constraints are made from. Spare lanes repeat the last.
pub(super) struct Sources<'a> {
    pub(super) a: [&'a Rigid; LANES],
    pub(super) b: [&'a Rigid; LANES],
    pub(super) manifolds: [&'a Manifold; LANES],
    pub(super) loads: [&'a Load; LANES],
    pub(super) points: usize,
    /// Whether any body of this solve has an axis lock.
    pub(super) any_locked: bool,
}

/// Whether any lane can bounce.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Bounce {
    #[default]
    Never,
    /// Only if another bounce sends its bodies together.
    IfStruck,
    /// Its bodies are closing fast.
    Likely,
}

pub(super) trait Kernel<F: Wide>: Clone + Default + Send {
    /// Freezes normals, arms and masses for the step.
    fn prepare(&mut self, sources: &Sources, timing: &Timing) -> Bounce;
    /// Applies the impulses kept from the last step.
    fn warm_start(&self, a: &mut Motion<F>, b: &mut Motion<F>);
    /// Makes the impacts due in this substep, and returns whether there were any.
    fn bounce(&mut self, a: &mut Motion<F>, b: &mut Motion<F>, timing: &Timing) -> bool;
    /// One pass. With `RELAX` it takes out the velocity that closing errors has put in.
    fn solve<const RELAX: bool>(&mut self, a: &mut Motion<F>, b: &mut Motion<F>);
    /// What to keep, after the relax pass.
    fn results(&self, a: &Motion<F>, b: &Motion<F>) -> Results<F>;
}

/// What every contact kernel reads of its bodies.
struct Sides<F> {
    /// From A's centre to B's.
    offset: Vectors<F>,
    inverse_mass: [F; 2],
    skin: [F; 2],
    spin_scale: [Vectors<F>; 2],
    velocity: [Vectors<F>; 2],
    lever: [F; 2],
    softness: Softness<F>,
}

impl<F: Wide> Sides<F> {
    #[inline(always)]
    fn new(Sources { a, b, .. }: &Sources) -> Self {
        macro_rules! both {
            ($field:ident) => {{
                let a = gather::<F, _>(a, offset_of!(Rigid, $field));
                let b = gather::<F, _>(b, offset_of!(Rigid, $field));
                ([a.0, b.0], [a.1, b.1])
            }};
        }
        let (high, inverse_mass) = both!(position);
        let (low, skin) = both!(position_low);
        let (spin_scale, manifolds) = both!(spin_scale);
        let (velocity, lever) = both!(velocity);
        let busiest = manifolds[0].max(inverse_mass[1].gt(F::zero()) & manifolds[1]);
        let offset = (high[1] - high[0]) + (low[1] - low[0]);
        let softness = Softness::of_contact(busiest);
        Self { offset, inverse_mass, skin, spin_scale, velocity, lever, softness }
    }
}

/// `speed` is a bound below on how fast the gap opens.
#[inline(always)]
fn bounce_outlook<F: Wide>(restitution: F, speed: F, gap: F, timing: &Timing) -> Bounce {
    let bouncy = restitution.gt(F::zero());
    let speed = speed - F::splat(timing.gravity.length() * timing.dt);
    let fast = F::splat(-timing.bounce_threshold).gt(speed);
    let arrives = F::zero().gt(gap + speed * F::splat(2.0 * timing.dt));
    match (bouncy.bits(), (bouncy & fast & arrives).bits()) {
        (0, _) => Bounce::Never,
        (_, 0) => Bounce::IfStruck,
        _ => Bounce::Likely,
    }
}

/// The lanes of a [`Load`], in the solver's units: impulses in a substep, and lengths over `h`.
pub(super) struct Results<F> {
    friction: Vectors<F>,
    twist_friction: F,
    slip: Vectors<F>,
    twist: F,
    normal: [F; 4],
    total: F,
    /// The least of the points' gaps.
    gap: F,
}

/// Results, lane by lane.
pub(super) struct Loads([[(windback_math::Vec3, f32); LANES]; 4]);

impl<F: Wide> Results<F> {
    /// What the last step kept.
    #[inline(always)]
    fn recall(loads: &[&Load; LANES], timing: &Timing) -> Self {
        let (h, per_h) = (F::splat(timing.h), F::splat(timing.per_h));
        let (friction, twist_friction) = gather::<F, _>(loads, offset_of!(Load, friction_force));
        let (slip, twist) = gather::<F, _>(loads, offset_of!(Load, slip));
        let (first, last) = gather::<F, _>(loads, offset_of!(Load, normal_forces));
        Self {
            friction: friction * h,
            twist_friction: twist_friction * h,
            slip: slip * per_h,
            twist: twist * per_h,
            normal: [first.x * h, first.y * h, first.z * h, last * h],
            total: F::zero(),
            gap: F::zero(),
        }
    }

    #[inline(always)]
    pub(super) fn to_loads(&self, timing: &Timing) -> Loads {
        let (h, per_h) = (F::splat(timing.h), F::splat(timing.per_h));
        let [first, second, third, last] = self.normal;
        Loads([
            to_quads((self.friction * per_h).flushed(), (self.twist_friction * per_h).flushed()),
            to_quads((self.slip * h).flushed(), (self.twist * h).flushed()),
            to_quads(Vectors::new(first, second, third) * per_h, last * per_h),
            to_quads(Vectors::new(self.gap * h, F::zero(), F::zero()), self.total),
        ])
    }
}

impl Loads {
    /// Returns whether the pair has begun or ceased to touch.
    #[inline(always)]
    pub(super) fn store(&self, lane: usize, load: &mut Load) -> bool {
        /// In metres. A pair that does not push touches within the first, and parts beyond both.
        const TOUCH: f32 = 1e-4;
        const HYSTERESIS: f32 = 2e-3;
        let Self([friction, slip, normal, rest]) = self;
        let ((first, last), (gap, impulse)) = (normal[lane], rest[lane]);
        (load.friction_force, load.twist_torque) = friction[lane];
        (load.slip, load.twist) = slip[lane];
        load.normal_forces = [first.x, first.y, first.z, last];
        load.impulse = impulse;
        let touching = (impulse > 0.0) | (gap.x < TOUCH + HYSTERESIS * load.touching);
        let was_touching = std::mem::replace(&mut load.touching, f32::from(u8::from(touching)));
        was_touching != load.touching
    }
}
