//! A joint's parameters, turned into the frames and rows that the solver works on.

use windback_math::Vec3;

use super::parameters::{Constraint, Freedom, Joint, Limits, Motor};
use crate::bodies::{MassFrame, Pose};
use crate::error::{Error, check};
use crate::numeric::Rotation;

pub(crate) const MOST_ROWS: usize = 12;
/// A limit that nothing reaches.
const FAR: f32 = 1e12;

/// What a row does about its measure. Rows are solved in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Law {
    /// Holds it rigidly at one value.
    Lock,
    Motor,
    /// Keeps it within limits, or draws it to them.
    Bound,
}

/// What a row measures. Axes are numbered from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Measure {
    /// The anchors' separation along an axis of the world, where all three are locked.
    Gap(u8),
    Along(u8),
    Distance,
    Twist,
    /// About axis 1 or 2.
    Swing(u8),
    Cone,
}

impl Measure {
    pub(crate) fn is_angle(self) -> bool {
        self >= Self::Twist
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Rows {
    /// Joints with the same layout can share a batch.
    pub(crate) layout: Vec<(Law, Measure)>,
    /// For each row: min and max, then compliance and damping, or a motor's speed and its most
    /// force, which is negative if none is stated.
    pub(crate) numbers: Vec<[f32; 4]>,
    /// Which of the joint's axes is the rows' axis 0.
    first_axis: u8,
}

impl Rows {
    pub(crate) fn has_angles(&self) -> bool {
        self.layout.iter().any(|(_, measure)| measure.is_angle())
    }

    pub(super) fn has_running_motor(&self) -> bool {
        let mut rows = self.layout.iter().zip(&self.numbers);
        rows.any(|(&(law, _), &[_, _, speed, force])| {
            law == Law::Motor && speed != 0.0 && force != 0.0
        })
    }

    pub(super) fn new(constraints: &[Constraint]) -> Result<Self, Error> {
        use Freedom::{AboutX, AboutY, AboutZ, AlongX, AlongY, AlongZ, Cone, Distance};
        let is_pin = |it: &Constraint| it.limits == Some(Limits::default()) && it.compliance == 0.0;
        let pins = |freedom| constraints.iter().any(|it| it.freedom == freedom && is_pin(it));
        let has_cone = constraints.iter().any(|it| it.freedom == Cone);
        // Only a twist can go all the way round, so a hinge about Y or Z must have that axis first.
        let first_axis = match [AboutX, AboutY, AboutZ].map(pins) {
            [true, false, true] if !has_cone => 1,
            [true, true, false] if !has_cone => 2,
            _ => 0,
        };
        let pinned = [AlongX, AlongY, AlongZ].into_iter().all(pins);

        let mut rows = Vec::new();
        for constraint @ &Constraint { freedom, limits, compliance, damping, motor } in constraints
        {
            let renumbered = |axis: u8| (axis + 3 - first_axis) % 3;
            let along = |axis| match pinned && is_pin(constraint) {
                true => Measure::Gap(axis),
                false => Measure::Along(renumbered(axis)),
            };
            let about = |axis| match renumbered(axis) {
                0 => Measure::Twist,
                axis => Measure::Swing(axis),
            };
            let measure = match freedom {
                AlongX => along(0),
                AlongY => along(1),
                AlongZ => along(2),
                Distance => Measure::Distance,
                AboutX => about(0),
                AboutY => about(1),
                AboutZ => about(2),
                Cone => Measure::Cone,
            };
            if let Some(limits @ Limits { min, max }) = limits {
                let law = if min == max && compliance == 0.0 { Law::Lock } else { Law::Bound };
                let [min, max] = stops(freedom, limits);
                rows.push(((law, measure), [min, max, compliance, damping]));
            }
            if let Some(Motor { speed, max_force }) = motor {
                let rigid =
                    constraints.iter().filter(|it| it.freedom == freedom && it.compliance == 0.0);
                let limits = rigid.filter_map(|it| it.limits).next();
                let [min, max] = limits.map_or([-FAR, FAR], |limits| stops(freedom, limits));
                rows.push(((Law::Motor, measure), [min, max, speed, max_force.unwrap_or(-1.0)]));
            }
        }
        let name = "the number of a joint's limits and motors";
        check(name, rows.len() as f32, 0.0..=MOST_ROWS as f32)?;
        rows.sort_by_key(|&(kind, _)| kind);
        let (layout, numbers) = rows.into_iter().unzip();
        Ok(Self { layout, numbers, first_axis })
    }
}

/// A length that passes through 0 has met no limit there.
fn stops(freedom: Freedom, Limits { min, max }: Limits) -> [f32; 2] {
    let is_length = matches!(freedom, Freedom::Distance | Freedom::Cone);
    [if is_length && min == 0.0 && max > 0.0 { -FAR } else { min }, max]
}

/// All of a joint that only its user changes. Arrays have the other side first, then the body.
#[derive(Clone, Debug)]
pub(crate) struct Plan {
    pub(crate) joint: Joint,
    pub(crate) rows: Rows,
    /// In each side's mass frame.
    pub(crate) anchors: [Vec3; 2],
    /// The rows' axes in each side's mass frame.
    pub(crate) axes: [Rotation; 2],
    /// What rounding has left out of an anchor in the world as the origin moved.
    pub(crate) anchor_low: Vec3,
    /// These two are in the frame of the other side's shape.
    other_anchor: Vec3,
    rest_rotation: Rotation,
}

impl Plan {
    /// What `joint` leaves unsaid comes from the plan that it replaces, or else from the poses
    /// of the shapes.
    pub(super) fn new(
        joint: Joint,
        [other, body]: [Pose; 2],
        frames: [MassFrame; 2],
        before: Option<&Self>,
    ) -> Result<Self, Error> {
        let rows = joint.checked_rows()?;
        let to_other = other.rotation.inverse();
        let kept = before.filter(|before| before.joint.anchor == joint.anchor);
        let other_anchor =
            joint.other_anchor.or(kept.map(|kept| kept.other_anchor)).unwrap_or_else(|| {
                to_other.rotate(other.offset_to(&body) + body.rotation.rotate(joint.anchor))
            });
        let rest_rotation = (joint.rest_rotation.map(|rotation| Rotation::normalize(rotation).0))
            .or(before.map(|before| before.rest_rotation))
            .unwrap_or(to_other * body.rotation);
        let unmoved = before.filter(|before| before.other_anchor == other_anchor);
        let anchor_low = unmoved.map_or(Vec3::ZERO, |before| before.anchor_low);
        let (anchors, axes) = ([Vec3::ZERO; 2], [Rotation::IDENTITY; 2]);
        let mut plan = Self { joint, rows, anchors, axes, anchor_low, other_anchor, rest_rotation };
        plan.reframe(frames);
        Ok(plan)
    }

    pub(crate) fn in_full(&self) -> Joint {
        let rest_rotation = Some(self.rest_rotation.to_quat());
        Joint { other_anchor: Some(self.other_anchor), rest_rotation, ..self.joint.clone() }
    }

    /// Works out the anchors and axes for the sides' mass frames.
    pub(super) fn reframe(&mut self, frames: [MassFrame; 2]) {
        let next_axis = Rotation { xyz: Vec3::splat(0.5), w: 0.5 };
        let axes =
            (0..self.rows.first_axis).fold(x_to(self.joint.axis), |axes, _| axes * next_axis);
        self.anchors = [self.other_anchor, self.joint.anchor];
        self.axes = [self.rest_rotation * axes, axes];
        for (side, frame) in frames.into_iter().enumerate() {
            if let Some((centre, rotation)) = frame {
                self.anchors[side] = rotation.inverse().rotate(self.anchors[side] - centre);
                self.axes[side] = rotation.inverse() * self.axes[side];
            }
        }
    }

    /// Whether the two would do the same to their bodies.
    pub(super) fn holds_as(&self, other: &Self) -> bool {
        (&self.joint, self.anchors, self.axes) == (&other.joint, other.anchors, other.axes)
    }

    /// Moves the anchor in the world. It needs `reframe` after.
    pub(super) fn move_anchor(&mut self, by: Vec3) {
        let anchor = Pose { low: self.anchor_low, ..Pose::new(self.other_anchor, self.axes[0]) };
        let Pose { position, low, .. } = anchor.moved(by);
        (self.other_anchor, self.anchor_low) = (position, low);
        self.joint.other_anchor = self.joint.other_anchor.and(Some(position));
    }

    /// The twist about the joint's axis, the offset along it, and the distance between the anchors.
    pub(super) fn measure(&self, [other, body]: [Pose; 2]) -> [f32; 3] {
        let axis = self.joint.axis.normalize();
        let at_rest = other.rotation * self.rest_rotation;
        let turned = at_rest.inverse() * body.rotation;
        let sine = turned.xyz.dot(axis) * 1f32.copysign(turned.w);
        let gap = other.offset_to(&body) - other.rotation.rotate(self.other_anchor)
            + (body.rotation.rotate(self.joint.anchor) - self.anchor_low);
        let angle = 2.0 * windback_math::scalar::atan2(sine, turned.w.abs());
        [angle, gap.dot(at_rest.rotate(axis)), gap.length()]
    }
}

/// The shortest turn from X to a direction.
fn x_to(direction: Vec3) -> Rotation {
    let Vec3 { x, y, z } = direction.normalize();
    // `1 + x`, in a form that stays exact near -X.
    let w = if x < 0.0 { (y * y + z * z) / (1.0 - x) } else { 1.0 + x };
    if w < 1e-20 {
        return Rotation { xyz: Vec3::Y, w: 0.0 };
    }
    Rotation::normalize(windback_math::Quat::from_xyzw(0.0, -z, y, w)).0
}
