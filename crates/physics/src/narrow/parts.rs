//! Where two shapes touch when either is a compound or a mesh.

use windback_math::{Aabb, Mat3, Vec3};

use super::merge::{Finish, Merger, Source};
use super::mesh::Ground;
use super::support::Core;
use super::{Patch, Posed, collide_ahead, rolling, separation, slip_past};
use crate::Shape;
use crate::numeric::{max, min, to_local};
use crate::shape::{Convex, Kind, turned};

/// In metres: the farthest from its straight path that a fast body's surroundings are searched.
const MOST_ASIDE: f32 = 2.0;

/// A shape with its mass frame at a pose.
pub(crate) struct Placed<'a> {
    pub(crate) shape: &'a Shape,
    pub(crate) axes: Mat3,
    pub(crate) position: Vec3,
    /// How it turns in this step, in radians.
    pub(crate) spin: Vec3,
}

/// The memory that a search needs, kept from one pair to the next.
#[derive(Default)]
pub(crate) struct Search {
    merger: Merger,
    ground: Ground,
    patch: Patch,
}

impl Search {
    /// The patches at which the surfaces are within `margin`, each with its parts' finishes.
    ///
    /// As in [`collide_ahead`], parts are judged where `motion` would bring B's to meet A's. The
    /// points are at the poses given. A is not a mesh.
    pub(crate) fn collide(
        &mut self,
        a: &Placed,
        b: &Placed,
        motion: Vec3,
        margin: f32,
    ) -> &[(Patch, [Finish; 2])] {
        self.merger.reset(motion);
        if self.gather(a, b, motion, margin, true) && self.merger.is_empty() {
            self.gather(a, b, motion, margin, false);
        }
        self.merger.merge();
        &self.merger.patches
    }

    /// Returns whether it left out an overlap, which it does at seams if told to `smooth` them.
    fn gather(&mut self, a: &Placed, b: &Placed, motion: Vec3, margin: f32, smooth: bool) -> bool {
        let Self { merger, ground, patch } = self;
        let mut left_out = false;
        let mut with_part = |index_a: u32, part_a: Posed| {
            let source = |index_b: u32, skin_b: f32| Source {
                finishes: [a.finish(index_a), b.finish(index_b)],
                padding: [part_a.convex.skin() - a.shape.skin(), skin_b - b.shape.skin()],
                skins: part_a.convex.skin() + skin_b,
            };
            let motion = motion - a.spin.cross(part_a.position - a.position);
            if let Kind::Mesh(mesh) = b.shape.kind() {
                merger.begin(source(0, 0.0));
                return ground.collide(&part_a, mesh, b, -motion, margin, |normal, on_a, on_b| {
                    let lead = a.lead(&part_a, on_a, normal);
                    merger.add(normal, on_a + lead, on_b + lead);
                });
            }
            let around =
                reach(part_a.convex.bounds(&part_a.axes), part_a.position, -motion, margin);
            b.shape.visit_parts(&b.axes, b.position, &around, |index_b, mut part_b| {
                let start = part_b.position;
                let motion = motion + b.spin.cross(start - b.position);
                let gap = collide_ahead(&part_a, &mut part_b, motion, margin, patch);
                if let (Convex::Hull(_), _) | (_, Convex::Hull(_)) = (part_a.convex, part_b.convex)
                {
                    let skim = min(2e-3, 0.02 * min(part_a.convex.size(), part_b.convex.size()));
                    slip_past(&part_a, &mut part_b, start, motion, skim, patch);
                }
                let (normal, shift) = (patch.normal, part_b.position - start);
                let at_seam = |point: &super::Point| {
                    a.has_seam(index_a, point.on_a, normal, part_b.position)
                        || b.has_seam(index_b, point.on_b - shift, -normal, part_a.position - shift)
                };
                if smooth && patch.points().iter().all(at_seam) {
                    left_out |= gap < 0.0;
                    return;
                }
                merger.begin(source(index_b, part_b.convex.skin()));
                for point in patch.points() {
                    let (on_a, on_b) = (point.on_a, point.on_b - shift);
                    let lead = a.lead(&part_a, on_a, normal) + b.lead(&part_b, on_b, -normal);
                    merger.add(normal, on_a + lead, on_b + lead);
                }
            });
        };
        match a.shape.as_convex() {
            Some(convex) => with_part(0, Posed { convex, axes: a.axes, position: a.position }),
            None => {
                let around = reach(b.shape.bounds(&b.axes), b.position, motion, margin);
                a.shape.visit_parts(&a.axes, a.position, &around, with_part);
            }
        }
        left_out
    }
}

/// A box around all that something in `bounds` about `position` could meet in this step.
#[inline]
pub(super) fn reach(bounds: Aabb, position: Vec3, motion: Vec3, margin: f32) -> Aabb {
    let still = max(margin - motion.length(), 0.0);
    let aside = Vec3::splat(min(margin, still + MOST_ASIDE));
    let (back, on) = ((still - motion).max(aside), (still + motion).max(aside));
    Aabb::new(bounds.min + position - back, bounds.max + position + on)
}

impl Placed<'_> {
    #[inline]
    fn lead(&self, part: &Posed, on_core: Vec3, outward: Vec3) -> Vec3 {
        let is_plain = self.shape.as_convex().is_some();
        match part.convex {
            Convex::Box { .. } | Convex::Hull(_) | Convex::Triangle(_) => Vec3::ZERO,
            Convex::Sphere { .. } | Convex::Capsule { .. } | Convex::Cylinder { .. }
                if is_plain =>
            {
                Vec3::ZERO
            }
            _ => rolling::lead(part, on_core - self.position, outward, self.spin),
        }
    }

    fn finish(&self, index: u32) -> Finish {
        let Kind::Compound(compound) = self.shape.kind() else { return Finish::default() };
        let part = &compound.parts[index as usize];
        Finish { friction: part.friction, restitution: part.restitution }
    }

    /// Whether a contact on a part's core is at its border with another part that stands further
    /// `outward`. What is centred at `other` would catch there on a surface that is really smooth.
    fn has_seam(&self, index: u32, on_core: Vec3, outward: Vec3, other: Vec3) -> bool {
        /// In metres: parts this near are flush.
        const FLUSH: f32 = 2e-4;
        /// The sine of the least slope at which another part counts as standing further out.
        const RISE: f32 = 0.02;
        let Kind::Compound(compound) = self.shape.kind() else { return false };
        let part = |index| compound.part(index, &self.axes, self.position);
        let holds = |part: &Posed, position: Vec3| {
            let speck = Posed { convex: Convex::Sphere { radius: 0.0 }, position, ..*part };
            match part.convex {
                Convex::Box { half_size } => {
                    let local = to_local(&part.axes, position - part.position);
                    local.abs().cmple(half_size + FLUSH).all()
                }
                Convex::Hull(hull) => {
                    let local = to_local(&part.axes, position - part.position);
                    hull.faces().iter().all(|face| local.dot(face.normal) <= face.distance + FLUSH)
                }
                _ => separation(part, &speck, FLUSH).is_some(),
            }
        };
        let own = part(index);
        let point = on_core + outward * own.convex.skin();
        let stands_out = |part: Posed| {
            let top = Core::new(&part).farthest(outward.as_dvec3()).as_vec3();
            let rise = top + outward * part.convex.skin() - point;
            rise.dot(outward) > FLUSH + RISE * rise.length() && holds(&part, point)
        };
        let around = Aabb::from_center(point - self.position, Vec3::splat(FLUSH));
        let mut near = compound.in_box(turned(&around, &self.axes.transpose()));
        if !near.any(|next| next != index && stands_out(part(next))) {
            return false;
        }
        // In a hollow corner the face goes on under the other shape. At a seam it ends.
        let along = (other - point).reject_from_normalized(outward);
        let step = min(0.02, 0.2 * along.length());
        step < 10.0 * FLUSH || !holds(&own, point + along.normalize() * step)
    }
}
