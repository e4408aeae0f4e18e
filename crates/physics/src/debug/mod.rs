//! Lines that show what the physics sees, for any renderer to draw.

mod joints;
mod outline;

use std::f32::consts::TAU;

use windback_math::scalar::sin_cos;
use windback_math::{Aabb, Vec3};

use crate::bodies::Presence;
use crate::error::{Error, check, check_each};
use crate::parameters::{LIMIT, setters};
use crate::query::{Placed, for_each_point};
use crate::{BodyId, BodyKind, Filter, PhysicsWorld};

/// The straight pieces in a whole circle.
const PIECES: f32 = 24.0;

/// What [`PhysicsWorld::debug_draw`] shows. The default is everything, everywhere.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DebugOptions {
    /// Whether to outline shapes.
    pub colliders: bool,
    /// Whether to mark where bodies touch.
    pub contacts: bool,
    /// Whether to show joints.
    pub joints: bool,
    /// Leaves out the bodies, parts, triangles, contacts and joints that are wholly outside it.
    pub region: Option<Aabb>,
    /// The length of a contact's normal and of a joint's axis, in metres.
    pub mark_size: f32,
}

impl Default for DebugOptions {
    fn default() -> Self {
        Self { colliders: true, contacts: true, joints: true, region: None, mark_size: 0.25 }
    }
}

impl DebugOptions {
    setters! {
        with_colliders => colliders: bool,
        with_contacts => contacts: bool,
        with_joints => joints: bool,
        with_mark_size => mark_size: f32,
    }

    setters! { some: with_region => region: Aabb }
}

/// What a [`DebugLine`] shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum DebugKind {
    /// The outline of a static body.
    Static,
    /// The outline of a kinematic body.
    Kinematic,
    /// The outline of a dynamic body that is awake.
    Awake,
    /// The outline of a dynamic body that is asleep.
    Asleep,
    /// The outline of a sensor, however it moves.
    Sensor,
    /// The outline of a body that is set aside.
    SetAside,
    /// A point of contact: a line of no length.
    ContactPoint,
    /// From a point of contact, the way that the line's body is pushed.
    ContactNormal,
    /// A cross at a joint's anchor, the arm to it from its body, or the gap between two anchors.
    JointAnchor,
    /// A joint's axis, or a needle that shows where it stands within its limits.
    JointAxis,
    /// The arc, cone or stretch of line within which a joint is free.
    JointLimit,
}

/// A straight line in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DebugLine {
    /// One end.
    pub from: Vec3,
    /// The other.
    pub to: Vec3,
    /// What it shows.
    pub kind: DebugKind,
    /// The body that it belongs to. A contact's is dynamic, and a joint's is the one that it holds.
    pub body: BodyId,
    /// That body's user data.
    pub user_data: u64,
}

impl PhysicsWorld {
    /// Gives `draw` the lines that show the world as it is now: shapes, then contacts, then joints.
    pub fn debug_draw(
        &self,
        options: &DebugOptions,
        mut draw: impl FnMut(DebugLine),
    ) -> Result<(), Error> {
        let everywhere = Aabb::from_center(Vec3::ZERO, Vec3::splat(16.0 * LIMIT));
        let Aabb { min, max } = options.region.unwrap_or(everywhere);
        check_each("DebugOptions.region", min, f32::NEG_INFINITY..=f32::INFINITY)?;
        check_each("DebugOptions.region", max, f32::NEG_INFINITY..=f32::INFINITY)?;
        check("DebugOptions.mark_size", options.mark_size, 0.0..=LIMIT)?;
        let region = Aabb::new(min.max(everywhere.min), max.min(everywhere.max));
        if region.is_empty() {
            return Ok(());
        }
        if options.colliders {
            self.draw_colliders(&region, &mut draw);
        }
        if options.contacts {
            self.draw_contacts(&region, options.mark_size, &mut draw);
        }
        if options.joints {
            self.draw_joints(&region, options.mark_size, &mut draw);
        }
        Ok(())
    }

    fn draw_colliders(&self, region: &Aabb, draw: &mut dyn FnMut(DebugLine)) {
        let records = self.bodies.records.iter().enumerate();
        let aside = records.filter(|(_, record)| record.presence == Presence::SetAside);
        let mut slots: Vec<usize> = aside.map(|(slot, _)| slot).collect();
        self.for_each_in_box(region, &Filter::default().with_sensors(true), |slot, _| {
            slots.push(slot);
        });
        slots.sort_unstable();
        for slot in slots {
            let (record, solid) = (&self.bodies.records[slot], &self.bodies.solids[slot]);
            let Some(shape) = &solid.shape else { continue };
            let kind = match record.kind() {
                _ if record.presence == Presence::SetAside => DebugKind::SetAside,
                _ if solid.collider.sensor => DebugKind::Sensor,
                Some(BodyKind::Dynamic) if self.bodies.is_asleep(slot) => DebugKind::Asleep,
                Some(BodyKind::Dynamic) => DebugKind::Awake,
                Some(BodyKind::Kinematic) => DebugKind::Kinematic,
                None => DebugKind::Static,
            };
            let placed = Placed::of(shape, &self.bodies.rigids[slot], Vec3::ZERO);
            self.pen(slot, kind, draw).outline(&placed, region);
        }
    }

    fn draw_contacts(&self, region: &Aabb, size: f32, draw: &mut dyn FnMut(DebugLine)) {
        for block in self.contacts.all_blocks() {
            for (row, pair) in block.near.iter().enumerate() {
                for_each_point(block, row, 0, &self.bodies, |contact| {
                    if region.contains_point(contact.point) {
                        let mut pen = self.pen(pair.a as usize, DebugKind::ContactPoint, draw);
                        pen.line(contact.point, contact.point);
                        pen.kind = DebugKind::ContactNormal;
                        pen.line(contact.point, contact.point + contact.normal * size);
                    }
                });
            }
        }
    }

    fn pen<'a>(&self, slot: usize, kind: DebugKind, draw: &'a mut dyn FnMut(DebugLine)) -> Pen<'a> {
        let user_data = self.bodies.records[slot].user_data;
        Pen { kind, body: self.bodies.id(slot), user_data, draw }
    }
}

/// Draws the lines of one body.
struct Pen<'a> {
    kind: DebugKind,
    body: BodyId,
    user_data: u64,
    draw: &'a mut dyn FnMut(DebugLine),
}

impl Pen<'_> {
    fn line(&mut self, from: Vec3, to: Vec3) {
        let Self { kind, body, user_data, .. } = *self;
        (self.draw)(DebugLine { from, to, kind, body, user_data });
    }

    /// Part of the ellipse `centre + u cos + v sin`. Returns its ends.
    fn arc(&mut self, centre: Vec3, [u, v]: [Vec3; 2], [from, to]: [f32; 2]) -> [Vec3; 2] {
        let pieces = ((to - from) / TAU * PIECES - 1e-3).ceil().clamp(1.0, PIECES);
        let ((mut sin, mut cos), (turn_sin, turn_cos)) =
            (sin_cos(from), sin_cos((to - from) / pieces));
        let first = centre + (u * cos + v * sin);
        let mut last = first;
        for _ in 0..pieces as u32 {
            (sin, cos) = (sin * turn_cos + cos * turn_sin, cos * turn_cos - sin * turn_sin);
            let next = centre + (u * cos + v * sin);
            self.line(last, next);
            last = next;
        }
        [first, last]
    }

    fn ellipse(&mut self, centre: Vec3, radii: [Vec3; 2]) {
        self.arc(centre, radii, [0.0, TAU]);
    }

    fn cross(&mut self, centre: Vec3, arms: &[Vec3]) {
        arms.iter().for_each(|&arm| self.line(centre - arm, centre + arm));
    }
}
