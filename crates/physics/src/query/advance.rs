//! One convex shape moved in a line until it meets another.
//!
//! The gap between two convex shapes is a convex function of the distance moved. So a step to where
//! its tangent reaches the target never passes the target, and a gap that does not shrink now never
//! will.

use windback_math::{DVec3, Vec3};

use super::beyond;
use crate::narrow::Posed;
use crate::narrow::epa::shallowest;
use crate::narrow::gjk::{Outcome, closest};
use crate::narrow::support::Difference;
use crate::shape::Convex;

/// In metres: a cast stops between its target and this much short of it.
pub(crate) const TOLERANCE: f32 = 2e-5;
/// Motion within this angle of a surface, in radians, is along it.
const GRAZING: f64 = 1e-6;
/// A path that only brushes a curved surface takes the most: each step halves the distance left.
const MOST_STEPS: usize = 64;

/// Where a moving shape is stopped.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Impact {
    /// How far it goes, in lengths of its motion.
    pub(crate) time: f32,
    /// Between the surfaces then. It is under the target only at time 0, and negative for a depth.
    pub(crate) gap: f32,
    /// On the surface of the shape that is met.
    pub(crate) point: Vec3,
    /// Of unit length, out of the shape that is met.
    pub(crate) normal: Vec3,
}

/// Moves `a` by up to `limit` lengths of `direction`, until it is `target` from `b` and no nearer.
/// If it starts nearer, it is stopped at once unless the motion leads along `b` or away.
pub(super) fn advance(
    a: &Posed,
    direction: DVec3,
    limit: f32,
    b: &Posed,
    target: f32,
) -> Option<Impact> {
    let (skin, limit) = (f64::from(b.convex.skin()), f64::from(limit));
    let skins = f64::from(a.convex.skin()) + skin;
    let (tolerance, speed) = (f64::from(TOLERANCE), direction.length());
    let goal = skins + f64::from(target) + 0.5 * tolerance;
    if pass_clear(a, direction, b, target + TOLERANCE) {
        return None;
    }
    let mut cores = Difference::new(a, b);
    let (mut time, mut last) = (0.0, None);
    for _ in 0..MOST_STEPS {
        let found = match closest(&cores, goal + tolerance + speed * (limit - time)) {
            Outcome::Beyond(_) => return None,
            Outcome::Apart(found) => found,
            // Rounding has swallowed the tolerance, as it can between very large shapes.
            Outcome::Overlap(_) if last.is_some() => break,
            Outcome::Overlap(simplex) => shallowest(&cores, &simplex),
        };
        let closing = direction.dot(found.normal);
        if closing <= GRAZING * speed {
            return None;
        }
        let impact = Impact {
            time: time as f32,
            gap: (found.distance - skins) as f32,
            point: (found.on_b - found.normal * skin).as_vec3(),
            normal: -found.normal.as_vec3(),
        };
        if found.distance <= goal + 0.5 * tolerance {
            return Some(impact);
        }
        let step = (found.distance - goal) / closing;
        time += step;
        if time > limit {
            return None;
        }
        last = Some(Impact { time: time as f32, gap: target, ..impact });
        cores.shift_first(direction * step);
    }
    last
}

/// Whether the balls about two shapes stay over `gap` apart, however far `a` goes either way.
#[inline]
pub(super) fn pass_clear(a: &Posed, direction: DVec3, b: &Posed, gap: f32) -> bool {
    let radius = |posed: &Posed| match posed.convex {
        Convex::Triangle(_) => f32::INFINITY,
        convex => convex.lever() + convex.skin(),
    };
    let (offset, squared) =
        (b.position.as_dvec3() - a.position.as_dvec3(), direction.length_squared());
    let along = if squared > 0.0 { offset.dot(direction) / squared } else { 0.0 };
    let reach = f64::from(beyond(radius(a) + radius(b) + gap));
    (offset - direction * along).length_squared() > reach * reach
}
