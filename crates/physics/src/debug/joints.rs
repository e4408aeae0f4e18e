//! Joints' anchors, axes and limits.

use windback_math::scalar::sin_cos;
use windback_math::{Aabb, Mat3, Vec3};

use super::{DebugKind, DebugLine, Pen};
use crate::PhysicsWorld;
use crate::joints::{Law, Measure, WORLD};
use crate::numeric::Rotation;

/// One side of a joint, in world space.
#[derive(Clone, Copy)]
struct Side {
    /// Of its body's mass, unless it is the world.
    centre: Option<Vec3>,
    anchor: Vec3,
    /// Those of the joint's rows.
    axes: Mat3,
}

impl PhysicsWorld {
    pub(super) fn draw_joints(&self, region: &Aabb, size: f32, draw: &mut dyn FnMut(DebugLine)) {
        for (_, link) in self.joints.iter() {
            let sides = [0, 1].map(|side| {
                let slot = link.sides[side];
                let rigid = (slot != WORLD).then(|| &self.bodies.rigids[slot as usize]);
                let centre = rigid.map(|rigid| rigid.position);
                let rotation = rigid.map_or(Rotation::IDENTITY, |rigid| rigid.rotation);
                let anchor = centre.unwrap_or_default() + rotation.rotate(link.plan.anchors[side]);
                Side { centre, anchor, axes: (rotation * link.plan.axes[side]).to_matrix() }
            });
            if !Aabb::from_points(sides.map(|side| side.anchor)).intersects(region) {
                continue;
            }
            let mut pen = self.pen(link.sides[1] as usize, DebugKind::JointAnchor, draw);
            pen.anchors(sides, size);
            let rows = &link.plan.rows;
            let has_axis =
                |measure: Measure| measure.is_angle() || matches!(measure, Measure::Along(_));
            if rows.layout.iter().any(|&(_, measure)| has_axis(measure)) {
                let [_, body] = sides;
                pen.kind = DebugKind::JointAxis;
                pen.line(body.anchor, body.anchor + body.axes.x_axis * size);
            }
            for (&(law, measure), &[min, max, ..]) in rows.layout.iter().zip(&rows.numbers) {
                if law == Law::Bound {
                    pen.limit(measure, [min, max], sides, size);
                }
            }
        }
    }
}

impl Pen<'_> {
    fn anchors(&mut self, sides: [Side; 2], size: f32) {
        for Side { centre, anchor, axes } in sides {
            self.cross(anchor, &[0, 1, 2].map(|axis| axes.col(axis) * (0.2 * size)));
            if let Some(centre) = centre {
                self.line(centre, anchor);
            }
        }
        self.line(sides[0].anchor, sides[1].anchor);
    }

    /// Limits are fixed to the other side, and the body moves within them.
    fn limit(
        &mut self,
        measure: Measure,
        [min, max]: [f32; 2],
        [other, body]: [Side; 2],
        size: f32,
    ) {
        self.kind = DebugKind::JointLimit;
        let axes = [0, 1, 2].map(|axis| other.axes.col(axis) * size);
        let [x, y, z] = axes;
        match measure {
            Measure::Twist => {
                self.sector(body.anchor, [y, z], [min, max]);
                self.kind = DebugKind::JointAxis;
                self.line(body.anchor, body.anchor + body.axes.y_axis * size);
            }
            Measure::Swing(axis) => {
                self.sector(body.anchor, [x, if axis == 1 { -z } else { y }], [min, max]);
            }
            Measure::Cone => {
                for (sin, cos) in [min, max].into_iter().filter(|&it| it > 0.0).map(sin_cos) {
                    let middle = body.anchor + x * cos;
                    self.ellipse(middle, [y * sin, z * sin]);
                    [y, z, -y, -z]
                        .iter()
                        .for_each(|&way| self.line(body.anchor, middle + way * sin));
                }
            }
            Measure::Along(axis) => {
                let ends = [min, max].map(|end| other.anchor + other.axes.col(axis.into()) * end);
                self.line(ends[0], ends[1]);
                let across = [1, 2].map(|step| axes[(usize::from(axis) + step) % 3] * 0.4);
                ends.into_iter().for_each(|end| self.cross(end, &across));
            }
            Measure::Distance => {
                let way = (body.anchor - other.anchor).normalize_or(other.axes.x_axis);
                let (u, v) = way.any_orthonormal_pair();
                let ends = if min > 0.0 && min < max { &[min, max][..] } else { &[max] };
                for &end in ends {
                    self.ellipse(other.anchor + way * end, [u, v].map(|it| it * (0.4 * size)));
                }
            }
            Measure::Gap(_) => {}
        }
    }

    fn sector(&mut self, centre: Vec3, radii: [Vec3; 2], angles: [f32; 2]) {
        self.arc(centre, radii, angles).into_iter().for_each(|end| self.line(centre, end));
    }
}
