//! Whether two shapes meet on their way from one pose to another.

use windback_math::{Aabb, Quat, Vec3};

use super::CLEAR;
use crate::Shape;
use crate::bodies::{Bodies, Rigid};
use crate::numeric::{Rotation, max};
use crate::query::{Placed, moved, widened};

/// In metres: turning that moves no point farther than this is left out.
const STRAIGHT: f32 = 1e-4;
/// Two shapes that turn are measured no more often than this in a step.
const MOST_SAMPLES: f32 = 2048.0;

/// The pose of a body's mass frame.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Stance {
    position: Vec3,
    low: Vec3,
    rotation: Rotation,
}

impl Stance {
    #[inline]
    pub(super) fn of(rigid: &Rigid) -> Self {
        Self { position: rigid.position, low: rigid.position_low, rotation: rigid.rotation }
    }
}

/// A straight way with a steady turn, the short way round.
#[derive(Clone, Copy)]
pub(super) struct Path {
    start: Stance,
    shift: Vec3,
    end_rotation: Rotation,
    /// The most that turning moves any point.
    swing: f32,
    /// The most that any point moves.
    pub(super) travel: f32,
    /// Nothing that was known of the body before it set out still holds.
    pub(super) is_edited: bool,
}

impl Path {
    #[inline]
    pub(super) fn new(start: Stance, rigid: &Rigid, is_edited: bool) -> Self {
        let shift = (rigid.position - start.position) + (rigid.position_low - start.low);
        let turn = rigid.rotation.since(start.rotation);
        // Four times the tangent of a quarter of the angle: the greatest pace of a blend.
        let swing = 4.0 * rigid.lever * turn.xyz.length() / (1.0 + turn.w.abs());
        let (Rotation { xyz, w }, side) = (rigid.rotation, 1f32.copysign(turn.w));
        let end_rotation = Rotation { xyz: xyz * side, w: w * side };
        Self { start, shift, end_rotation, swing, travel: shift.length() + swing, is_edited }
    }

    pub(super) fn still(rigid: &Rigid) -> Self {
        Self::new(Stance::of(rigid), rigid, false)
    }

    /// Between two positions, turned as the body is now.
    pub(super) fn leg([from, to]: [Vec3; 2], bodies: &Bodies, slot: u32) -> Self {
        let still = Self::still(&bodies.rigids[slot as usize]);
        let start = Stance { position: from, low: Vec3::ZERO, ..still.start };
        Self { start, shift: to - from, travel: from.distance(to), ..still }
    }

    /// A box around a shape all along it.
    pub(super) fn bounds(&self, shape: &Shape) -> Aabb {
        self.swept(&shape.bounds(&self.start.rotation.to_matrix()).grown(self.swing))
    }

    /// The same, looser but quicker for all but meshes, which may be vast and flat.
    #[inline]
    pub(super) fn rough_bounds(&self, shape: &Shape, rigid: &Rigid) -> Aabb {
        match shape.has_volume() {
            true => {
                self.swept(&Aabb::from_center(Vec3::ZERO, Vec3::splat(rigid.lever + rigid.skin)))
            }
            false => self.bounds(shape),
        }
    }

    #[inline]
    fn swept(&self, bounds: &Aabb) -> Aabb {
        widened(&moved(&bounds.union(&moved(bounds, self.shift)), self.start.position))
    }

    fn at<'a>(&self, shape: &'a Shape, time: f32, origin: Vec3) -> Placed<'a> {
        let (from, to) = (self.start.rotation, self.end_rotation);
        let (xyz, w) = (from.xyz + (to.xyz - from.xyz) * time, from.w + (to.w - from.w) * time);
        let axes = Rotation::normalize(Quat::from_xyzw(xyz.x, xyz.y, xyz.z, w)).0.to_matrix();
        let position = (self.start.position - origin) + self.start.low + self.shift * time;
        Placed { shape, axes, position }
    }
}

/// Whether a sensor and a body overlap at any time, each on its path.
pub(super) fn passes(shapes: [&Shape; 2], paths: [Path; 2]) -> bool {
    let origin = paths[1].start.position;
    let at = |time| [0, 1].map(|side| paths[side].at(shapes[side], time, origin));
    let (motion, swing) = (paths[1].shift - paths[0].shift, paths[0].swing + paths[1].swing);
    if swing <= STRAIGHT {
        let [sensor, body] = at(0.0);
        return sensor.overlap(&body).is_some()
            || sensor.stop(&body, motion.as_dvec3(), 1.0, 0.0).is_some();
    }
    // Each stride is too short for them to meet and overlap by more than a little.
    let (travel, mut time) = (motion.length() + swing, 0.0);
    let are_convex = shapes.iter().all(|shape| shape.as_convex().is_some());
    while time <= 1.0 {
        let [sensor, body] = at(time);
        let Some(nearest) = sensor.nearest_to(&body, travel * (1.0 - time)) else { return false };
        if nearest.gap <= 0.0 {
            return true;
        }
        let closing = if are_convex { swing - motion.dot(nearest.normal) } else { travel };
        if closing <= 0.0 {
            return false;
        }
        time += max((nearest.gap + CLEAR) / closing, 1.0 / MOST_SAMPLES);
    }
    false
}
