//! How far each body may go in a step, and the padded bounds that cover it.

use windback_math::{Aabb, Vec3};

use super::BroadPhase;
use crate::Shape;
use crate::bodies::{Activity, Bodies, Change, Rigid};
use crate::numeric::{max, min};
use crate::parameters::LIMIT;
use crate::solver::Crew;

/// Steps of its present velocity for which a body's new bounds should last.
const LOOK_AHEAD: f32 = 2.0;

/// Works out how far each moving body may go, and marks those that may leave their bounds.
/// Returns the ones that this step would carry past all limits.
pub(crate) fn foresee(
    bodies: &mut Bodies,
    broad_phase: &BroadPhase,
    gravity: Vec3,
    dt: f32,
    crew: &Crew,
) -> Vec<u32> {
    let Bodies { solids, rigids, activity, moving, .. } = bodies;
    crew.for_each_picked(activity, moving, 256, |slot, activity| {
        let rigid = &rigids[slot];
        let speed = rigid.velocity.length();
        let gain = (rigid.acceleration + gravity * rigid.gravity_scale).length() * dt;
        let scale = rigid.spin_scale.max_element();
        let spin = rigid.angular_velocity.length() + rigid.torque.length() * scale * scale * dt;
        // The margin has room for ordinary gravity, which keeps the reach of a resting body at 0.
        let unforeseen = max(gain * dt - 0.5 * rigid.margin(), 0.0);
        activity.swing = min(spin * dt, 2.0) * rigid.lever + unforeseen;
        activity.reach = speed * dt + activity.swing;
        activity.calm = rigid.calm_after(activity.calm, dt);
        activity.travel = rigid.travel;
        activity.room -= rigid.travel;
        activity.failed = !(speed + gain < 2.0 * LIMIT && spin < 2.0 * LIMIT);
        activity.cramped = false;
        if activity.room < activity.reach
            && activity.change == Change::None
            && let Some(shape) = &solids[slot].shape
        {
            let bounds = &broad_phase.proxies[slot].bounds;
            let now = tight(shape, rigid);
            let needed = swept(&now, rigid.velocity * dt, activity.swing);
            let loose = 4.0 * (padding(rigid) + LOOK_AHEAD * activity.reach);
            activity.cramped =
                !bounds.contains(&needed) || (bounds.size() - needed.size()).max_element() > loose;
            activity.room = room(&now, bounds);
        }
    });
    let mut failed = Vec::new();
    for index in 0..bodies.moving.len() {
        let slot = bodies.moving[index];
        let activity = &bodies.activity[slot as usize];
        if activity.failed {
            failed.push(slot);
        } else if activity.cramped {
            bodies.mark(slot as usize, Change::Bounds);
        }
    }
    failed
}

/// New bounds for a body, whose `room` is set to match.
pub(super) fn padded(
    shape: &Shape,
    rigid: &Rigid,
    activity: &mut Activity,
    moves: bool,
    dt: f32,
) -> Aabb {
    let now = tight(shape, rigid);
    if !moves {
        return now;
    }
    let shift = rigid.velocity * (dt * (1.0 + LOOK_AHEAD));
    let bounds = swept(&now, shift, activity.swing + padding(rigid));
    activity.room = room(&now, &bounds);
    bounds
}

fn padding(rigid: &Rigid) -> f32 {
    5.0 * rigid.margin()
}

pub(super) fn tight(shape: &Shape, rigid: &Rigid) -> Aabb {
    let Aabb { min, max } = shape.bounds(&rigid.rotation.to_matrix());
    let [min, max] = [min - rigid.margin(), max + rigid.margin()];
    // With one rounding, boxes that overlap still meet, however far out they are.
    let [min, max] = [min, max].map(|corner| rigid.position + (rigid.position_low + corner));
    Aabb::new(min, max)
}

fn swept(bounds: &Aabb, shift: Vec3, growth: f32) -> Aabb {
    Aabb::new(
        bounds.min + shift.min(Vec3::ZERO) - growth,
        bounds.max + shift.max(Vec3::ZERO) + growth,
    )
}

fn room(inner: &Aabb, outer: &Aabb) -> f32 {
    (inner.min - outer.min).min(outer.max - inner.max).min_element()
}
