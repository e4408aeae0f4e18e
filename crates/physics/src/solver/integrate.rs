//! The free motion of eight bodies: forces, damping, tumbling, and their new poses.
//!
//! Constraints see a body's inertia as it lay at the start of the step. For a thin rod that is far
//! from true a moment later: a spin about where its axis was would be a violent cartwheel. So the
//! spin that they see is carried to the body's own axes by a pure rotation, which cannot add
//! energy. In the units of `Motion::spin`, Euler's equations are just such a rotation.

use std::mem::offset_of;

use windback_math::Vec3;

use super::Timing;
use super::freedoms::{Freedoms, refill};
use super::motion::{Motion, Turned};
use super::wide::{LANES, Quats, Vectors, Wide, gather, to_quads};
use crate::bodies::{Pose, Rigid};
use crate::numeric::Rotation;
use crate::parameters::LIMIT;

#[derive(Clone, Default)]
#[repr(C)]
pub(super) struct Group<F> {
    has_torque_or_damping: bool,
    any_tumbles: bool,
    /// Only if a body has an axis lock.
    freedoms: Option<Box<Freedoms<F>>>,
    /// Velocity and spin before this substep's constraints; between substeps, what the last
    /// one's constraints added.
    noted: [Vectors<F>; 2],
    /// Velocity gained in a substep.
    gain: Vectors<F>,
    spin_scale: Vectors<F>,
    /// Since the step began, in its frame then.
    turned: Quats<F>,
    /// From the spin that constraints see to the spin about the body's own axes.
    carried: Quats<F>,
    /// Times the latter, the rate at which `carried` turns.
    carry_rate: Vectors<F>,
    spin_gain: Vectors<F>,
    /// The share of velocity and of spin that damping leaves in a substep.
    kept: [F; 2],
}

/// Where eight bodies have got to.
pub(super) struct Outcome {
    state: [[(Vec3, f32); LANES]; 5],
    /// A bit for each lane whose numbers are sound, and for each that has swerved.
    sound: u8,
    swerved: u8,
    /// If any has: each one's `Swerve::turn` and `stray`, and its `half_thickness`.
    swerves: Option<[[(Vec3, f32); LANES]; 2]>,
}

/// A dynamic body that has left the straight path that it was on, by enough to pass into something.
pub(crate) struct Swerve {
    pub(crate) slot: u32,
    pub(crate) start: Pose,
    /// The sum of its turns, as an axis times an angle.
    pub(crate) turn: Vec3,
    /// How far its centre has ended from where it was heading.
    pub(crate) stray: f32,
    /// That of a box with its inertia, the thinnest way.
    pub(crate) half_thickness: f32,
}

impl<F: Wide> Group<F> {
    /// How much of it every substep reads.
    pub(super) const BUSY_BYTES: usize = offset_of!(Self, carried);

    #[inline(always)]
    pub(super) fn load(&mut self, rigids: &[&Rigid; LANES], timing: &Timing) -> Motion<F> {
        let h = F::splat(timing.h);
        let (velocity, lever) = gather::<F, _>(rigids, offset_of!(Rigid, velocity));
        let (angular_velocity, _) = gather(rigids, offset_of!(Rigid, angular_velocity));
        let (spin_scale, _) = gather::<F, _>(rigids, offset_of!(Rigid, spin_scale));
        let (acceleration, gravity_scale) = gather::<F, _>(rigids, offset_of!(Rigid, acceleration));
        let (torque, angular_damping) = gather::<F, _>(rigids, offset_of!(Rigid, torque));
        let (locks, linear_damping) = gather::<F, _>(rigids, offset_of!(Rigid, locks));
        let frame = Quats::frames(gather(rigids, offset_of!(Rigid, rotation)), lever);

        self.noted = [Vectors::zero(); 2];
        self.gain = (acceleration + Vectors::splat(timing.gravity) * gravity_scale) * h;
        self.spin_scale = spin_scale;
        self.turned = Quats::identity();
        let extras =
            torque.x.abs() + torque.y.abs() + torque.z.abs() + linear_damping + angular_damping;
        self.has_torque_or_damping = extras.gt(F::zero()).bits() != 0;
        if self.has_torque_or_damping {
            self.spin_gain = frame.rotate_back(torque) * spin_scale * h;
            self.kept[0] = F::one() / (F::one() + h * linear_damping);
            self.kept[1] = F::one() / (F::one() + h * angular_damping);
        }
        let has_locks = (locks.x + locks.y + locks.z).gt(F::zero()).bits() != 0;
        self.any_tumbles = has_locks || is_uneven(spin_scale).bits() != 0;
        if self.any_tumbles {
            (self.carried, self.carry_rate) = (Quats::identity(), carry_rate(spin_scale));
        }
        if has_locks {
            let freedoms = Freedoms::new(rigids, frame, spin_scale);
            self.gain = self.gain * freedoms.along;
            self.spin_gain = freedoms.allowed(self.spin_gain);
            // A lock bears the gyroscopic torque.
            self.carry_rate =
                Vectors::select(freedoms.turns_freely(), self.carry_rate, Vectors::zero());
            refill(&mut self.freedoms, freedoms);
        } else {
            self.freedoms = None;
        }
        let spin = frame.rotate_back(angular_velocity) / spin_scale;
        Motion { velocity, spin, shift: Vectors::zero(), turn: Vectors::zero() }
    }

    #[inline(always)]
    pub(super) fn has_locks(&self) -> bool {
        self.freedoms.is_some()
    }

    /// Starts a substep.
    #[inline(always)]
    pub(super) fn accelerate(&self, motion: &mut Motion<F>) {
        motion.velocity = motion.velocity + self.gain;
        if self.has_torque_or_damping {
            motion.velocity = motion.velocity * self.kept[0];
            motion.spin = (motion.spin + self.spin_gain) * self.kept[1];
        }
    }

    /// Adds again what constraints added in the last substep, which is the same as applying every
    /// kept impulse, with no pass over the constraints.
    #[inline(always)]
    pub(super) fn warm_start(&mut self, motion: &mut Motion<F>) {
        let [velocity, spin] = std::mem::replace(&mut self.noted, [motion.velocity, motion.spin]);
        motion.velocity = motion.velocity + velocity;
        motion.spin = motion.spin + spin;
    }

    /// Ends a substep.
    #[inline(always)]
    pub(super) fn advance(&mut self, motion: &mut Motion<F>, timing: &Timing) {
        self.noted = [motion.velocity - self.noted[0], motion.spin - self.noted[1]];
        motion.shift = motion.shift + motion.velocity;
        motion.turn = motion.turn + motion.spin;
        let half_h = F::splat(0.5 * timing.h);
        if !self.any_tumbles {
            self.turned = small_turn(motion.spin * self.spin_scale * half_h) * self.turned;
            return;
        }
        let (start, rate) = (self.carried.rotate(motion.spin), self.carry_rate * half_h);
        let middle = small_turn(start * rate * F::splat(0.5)).rotate(start);
        self.turned = self.turned * small_turn(middle * self.spin_scale * half_h);
        self.carried = small_turn(middle * rate) * self.carried;
    }

    #[inline(always)]
    pub(super) fn turned(&self) -> Turned<F> {
        let carried = if self.any_tumbles { self.carried } else { self.turned.inverse() };
        Turned { rotation: self.turned, carried }
    }

    #[inline(always)]
    pub(super) fn finish(
        &self,
        motion: &Motion<F>,
        rigids: &[&Rigid; LANES],
        timing: &Timing,
    ) -> Outcome {
        let (high, inverse_mass) = gather::<F, _>(rigids, offset_of!(Rigid, position));
        let (low, _) = gather::<F, _>(rigids, offset_of!(Rigid, position_low));
        let (heading, lever) = gather::<F, _>(rigids, offset_of!(Rigid, velocity));
        let (given_spin, _) = gather(rigids, offset_of!(Rigid, angular_velocity));
        let (xyz, w) = gather(rigids, offset_of!(Rigid, rotation));
        let frame = Quats::frames((xyz, w), lever);

        let shift = motion.shift * F::splat(timing.h);
        let position = high + (low + shift);
        let low = (low + shift) - (position - high);
        let turned = self.turned.normalized();
        let mut turn = Quats { xyz: frame.rotate(turned.xyz), w: turned.w };
        if let Some(freedoms) = &self.freedoms {
            // Here and below, this takes out what rounding has left about a locked axis.
            turn.xyz = turn.xyz * freedoms.about;
        }
        let rotation = (turn * Quats { xyz, w }).normalized();
        let travel = shift.length() + (lever + lever) * turned.xyz.length();
        let mut spin = frame.rotate(motion.spin * self.spin_scale);
        if self.any_tumbles {
            let own = self.carried.normalized().rotate(motion.spin) * self.spin_scale;
            spin = Vectors::select(is_uneven(self.spin_scale), rotation.rotate(own), spin);
        }
        if let Some(freedoms) = &self.freedoms {
            spin = spin * freedoms.about;
        }
        let spin = Vectors::select(inverse_mass.gt(F::zero()), spin, given_spin);

        let size =
            position.length_squared() + motion.velocity.length_squared() + spin.length_squared();
        let sound = F::splat(9.0 * LIMIT * LIMIT).gt(size + travel + rotation.w);
        let quads = [
            to_quads(position, F::zero()),
            to_quads(low.flushed(), F::zero()),
            to_quads(motion.velocity.flushed(), F::zero()),
            to_quads(rotation.xyz.flushed(), rotation.w),
            to_quads(spin.flushed(), travel),
        ];

        let stray = (shift - heading * F::splat(timing.dt)).length();
        let angles = motion.turn * self.spin_scale * F::splat(timing.h);
        let half_thickness = half_thickness(self.spin_scale);
        let swerved = (stray + lever * angles.length()).gt(half_thickness * F::splat(0.5));
        let swerved = (swerved & sound & inverse_mass.gt(F::zero())).bits();
        let mut outcome = Outcome { state: quads, sound: sound.bits(), swerved, swerves: None };
        if swerved != 0 {
            let mut turn = frame.rotate(angles);
            if let Some(freedoms) = &self.freedoms {
                turn = turn * freedoms.about;
            }
            outcome.swerves = Some([to_quads(turn, stray), to_quads(turn, half_thickness)]);
        }
        outcome
    }
}

impl Outcome {
    /// `rigid` is as it was when the step began.
    #[inline(always)]
    pub(super) fn swerve(&self, lane: usize, slot: u32, rigid: &Rigid) -> Option<Swerve> {
        let [turns, thicknesses] =
            self.swerves.as_ref().filter(|_| self.swerved >> lane & 1 == 1)?;
        let ((turn, stray), (_, half_thickness)) = (turns[lane], thicknesses[lane]);
        Some(Swerve { slot, start: rigid.pose(), turn, stray, half_thickness })
    }

    /// Returns whether the lane's numbers were sound. If not, the body keeps its old ones.
    #[inline(always)]
    pub(super) fn store(&self, lane: usize, rigid: &mut Rigid) -> bool {
        let Self { state: [position, low, velocity, rotation, spin], sound, .. } = self;
        if sound >> lane & 1 == 0 {
            return false;
        }
        (rigid.position, rigid.position_low) = (position[lane].0, low[lane].0);
        rigid.velocity = velocity[lane].0;
        rigid.rotation = Rotation { xyz: rotation[lane].0, w: rotation[lane].1 };
        (rigid.angular_velocity, rigid.travel) = spin[lane];
        true
    }
}

/// Half the least size of a box with these moments of inertia, but no less than rounding can tell.
#[inline(always)]
fn half_thickness<F: Wide>(scale: Vectors<F>) -> F {
    let Vectors { x, y, z } = Vectors::splat(Vec3::ONE) / (scale * scale);
    let most = x.max(y).max(z);
    ((x + y + z - most - most) * F::splat(1.5)).max(most * F::splat(1e-6)).sqrt()
}

/// Where the three moments of inertia are not all equal.
#[inline(always)]
fn is_uneven<F: Wide>(Vectors { x, y, z }: Vectors<F>) -> F {
    ((x - y).abs() + (y - z).abs()).gt(F::zero())
}

/// With `u = sqrt(I) omega`, Euler's equations are `u' = ((I - c) u / sqrt(det I)) x u` for any
/// `c`. This `c` undoes a turn about the axis whose moment stands out, so that what a rolling
/// capsule or wheel is pushed by stays where it was in the world.
#[inline(always)]
fn carry_rate<F: Wide>(scale: Vectors<F>) -> Vectors<F> {
    let Vectors { x, y, z } = scale;
    let (least, most, product) = (x.min(y).min(z), x.max(y).max(z), x * y * z);
    let middle = x.min(y).max(x.max(y).min(z));
    let odd = (least * most).gt(middle * middle).select(most, least);
    let c = product / (odd * odd) + odd;
    Vectors::new(y * z / x - c, z * x / y - c, x * y / z - c)
}

/// The turn by twice `half_angle`, to fourth order, and near unit length however large that is.
#[inline(always)]
fn small_turn<F: Wide>(half_angle: Vectors<F>) -> Quats<F> {
    let third = half_angle.length_squared() * F::splat(1.0 / 3.0);
    // Cayley's form, with a quarter of the angle's tangent from its series.
    let tangent = half_angle * (F::splat(0.5) + third.min(F::one()) * F::splat(0.125));
    let squared = tangent.length_squared();
    let factor = F::splat(2.0) / (F::one() + squared);
    Quats { xyz: tangent * factor, w: factor - F::one() }
}
