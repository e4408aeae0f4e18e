//! Where to put the contact of a round surface that turns.

use windback_math::Vec3;

use super::Posed;
use super::support::Core;
use crate::shape::Convex;

/// How far to move a contact along the surface of a turning body, so that rocking gains no energy.
///
/// The solver keeps a contact's arm for the whole step. Where the arm grows against the turn, as
/// under an egg on its side, it must be the arm of the step's end. `arm` is from the body's centre
/// to the point on the `part`'s core, and `spin` is the step's turn in radians.
pub(crate) fn lead(part: &Posed, arm: Vec3, outward: Vec3, spin: Vec3) -> Vec3 {
    /// In radians.
    const MOST_TURN: f32 = 0.3;
    let spin = spin.clamp_length_max(MOST_TURN);
    let mut shift = spin.cross(arm);
    if let Convex::Ellipsoid { .. } = part.convex {
        let core = Core::new(part);
        let [now, then] = [outward, outward - spin.cross(outward)].map(|way| way.as_dvec3());
        shift += (core.farthest(then) - core.farthest(now)).as_vec3();
    }
    let grows = spin.cross(shift).dot(outward) > 0.0;
    if grows { shift.reject_from_normalized(outward) } else { Vec3::ZERO }
}
