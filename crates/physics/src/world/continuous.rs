//! Keeping out of static geometry the bodies whose motion contacts could not foresee.
//!
//! Contacts are found along the straight path that a body is on when a step begins. One that is
//! struck during the step, or spins far, goes elsewhere. Its real path is followed afterwards, and
//! if that leads deep into something that stands still, the body is put back to where it met it. It
//! keeps its velocity, so the next step's contacts stop it or bounce it.

use windback_math::{Aabb, Mat3, Vec3};

use super::PhysicsWorld;
use crate::bodies::Pose;
use crate::narrow::{Posed, separation};
use crate::numeric::{Rotation, max, min};
use crate::shape::Convex;
use crate::solver::{Crew, Swerve};

/// As a share of half a body's thickness: contacts push it out of any shallower overlap.
const DEEP: f32 = 0.5;
const MOST_ADVANCES: usize = 48;
/// In radians: a body's poses alone no longer tell which way round it has turned.
const HALF_TURN: f32 = 3.0;

/// A body's way through the last step, from time 0 to 1, as seen from its position at the start.
struct Path {
    start: Pose,
    shift: Vec3,
    /// The axis times the angle.
    turn: Vec3,
}

/// One convex part of the body on a path.
struct Mover<'a> {
    path: &'a Path,
    /// In the body's mass frame.
    part: Posed<'a>,
    /// How far turning can carry any of it.
    swing: f32,
}

impl PhysicsWorld {
    /// Cuts short the steps of the bodies that went through something.
    pub(super) fn hold_back(&mut self, swerves: &[Swerve], crew: &Crew) {
        let mut stops = vec![None; swerves.len()];
        crew.for_each_mut(&mut stops, 32, |index, stop| *stop = self.stop_of(&swerves[index]));
        for (swerve, stop) in swerves.iter().zip(stops) {
            if let Some(pose) = stop {
                self.bodies.rigids[swerve.slot as usize].set_pose(pose);
            }
        }
    }

    fn stop_of(
        &self,
        &Swerve { slot, start, turn, stray, half_thickness }: &Swerve,
    ) -> Option<Pose> {
        let bodies = &self.bodies;
        let (rigid, solid) = (&bodies.rigids[slot as usize], &bodies.solids[slot as usize]);
        let shape = solid.shape.as_ref().filter(|_| !solid.collider.sensor)?;
        let is_plain = turn.length() < HALF_TURN;
        let turn =
            if is_plain { rigid.rotation.since(start.rotation).to_scaled_axis() } else { turn };
        let path = Path { start, shift: start.offset_to(&rigid.pose()), turn };
        let swing = shape.as_convex().map_or(rigid.lever * turn.length(), |it| path.swing_of(it));
        if stray + swing <= DEEP * half_thickness {
            return None;
        }

        let around = shape.bounds(&start.rotation.to_matrix()).grown(min(swing, 2.0 * rigid.lever));
        let swept = around.union(&Aabb::new(around.min + path.shift, around.max + path.shift));
        let [least, most] = [swept.min, swept.max].map(|it| start.position + (start.low + it));
        let mut first: Option<f32> = None;
        self.broad_phase.for_each_undriven(&Aabb::new(least, most), |other| {
            let (obstacle, of_other) =
                (&bodies.rigids[other as usize], &bodies.solids[other as usize]);
            let blocks = (obstacle.velocity, obstacle.angular_velocity) == (Vec3::ZERO, Vec3::ZERO)
                && !of_other.collider.sensor
                && of_other.collider.meets(&solid.collider)
                && !self.joints.excludes(slot, other);
            let Some(other_shape) = of_other.shape.as_ref().filter(|_| blocks) else { return };
            let (axes, position) =
                (obstacle.rotation.to_matrix(), start.offset_to(&obstacle.pose()));
            other_shape.visit_parts(&axes, position, &swept, |_, fixed| {
                let all = Aabb::from_center(Vec3::ZERO, Vec3::INFINITY);
                shape.visit_parts(&Mat3::IDENTITY, Vec3::ZERO, &all, |_, part| {
                    let half = part.convex.bounds(&Mat3::IDENTITY).half_size().min_element();
                    let deep = DEEP * min(half, half_thickness);
                    let mover = Mover { path: &path, part, swing };
                    if let Some(time) = mover.blocked_by(&fixed, deep) {
                        first = Some(first.map_or(time, |first| min(first, time)));
                    }
                });
            });
        });
        first.map(|time| Pose { rotation: path.rotation(time), ..start.moved(path.shift * time) })
    }
}

impl Path {
    fn rotation(&self, time: f32) -> Rotation {
        Rotation::from_scaled_axis(self.turn * time) * self.start.rotation
    }

    /// A wheel's roll leaves it filling the same space.
    fn swing_of(&self, convex: Convex) -> f32 {
        let is_round = matches!(convex, Convex::Capsule { .. } | Convex::Cylinder { .. });
        let axis = self.start.rotation.rotate(Vec3::Y);
        convex.lever() * if is_round { self.turn.cross(axis) } else { self.turn }.length()
    }
}

impl Mover<'_> {
    /// When it meets an obstacle, if it would go on to sink `deep` further in than it starts.
    fn blocked_by(&self, obstacle: &Posed, deep: f32) -> Option<f32> {
        let start = self.gap(obstacle, 0.0, 0.0)?;
        let sunk = max(-start.0, 0.0);
        // One whose middle is inside already has no side to be kept on.
        if sunk > deep / DEEP {
            return None;
        }
        let (_, gap) = self.reaches(obstacle, start, sunk + deep, 0.25 * deep)?;
        // Advances run out on a body that creeps up on the obstacle, and on one that rolls along it.
        if gap > -(sunk + deep) && !(start.0 > deep && gap < 0.5 * start.0) {
            return None;
        }
        // Just inside, the next step's contact is made right where the two meet.
        let touch = min(0.1 * deep, 1e-3);
        self.reaches(obstacle, start, sunk + touch, touch).map(|(time, _)| time)
    }

    /// By conservative advancement: a time at which it is `depth` inside, or up to `excess` more,
    /// or as far towards that as the advances get; and the gap then.
    fn reaches(
        &self,
        obstacle: &Posed,
        start: (f32, f32),
        depth: f32,
        excess: f32,
    ) -> Option<(f32, f32)> {
        let (mut time, (mut gap, mut closing)) = (0.0, start);
        for _ in 0..MOST_ADVANCES {
            if gap <= -depth {
                break;
            }
            if closing * (1.0 - time) <= gap + depth + excess {
                return None;
            }
            time += (gap + depth + excess) / closing;
            (gap, closing) = self.gap(obstacle, time, depth)?;
        }
        Some((time, gap))
    }

    /// The gap at a time, and the fastest that it can close; nothing if it cannot close by `depth`.
    fn gap(&self, obstacle: &Posed, time: f32, depth: f32) -> Option<(f32, f32)> {
        let (Path { shift, turn, .. }, axes) = (self.path, self.path.rotation(time).to_matrix());
        let position = *shift * time + axes * self.part.position;
        let posed = Posed { convex: self.part.convex, axes: axes * self.part.axes, position };
        let left = (shift.length() + self.swing) * (1.0 - time);
        let found = separation(&posed, obstacle, max(left - depth, 0.0))?;
        // A turn about the normal brings nothing nearer.
        let lever = self.part.position.length() + self.part.convex.lever();
        let swing = min(self.swing, lever * turn.cross(found.normal).length());
        Some((found.distance, shift.dot(found.normal) + swing))
    }
}
