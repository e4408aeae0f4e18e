//! The contacts of many parts of two shapes, gathered into a few patches.

use windback_math::Vec3;

use super::{MOST_POINTS, Patch, Point};
use crate::numeric::max;
use crate::shape::Outline;

/// For a pair. Those that would be reached last are left out.
const MOST_PATCHES: usize = 16;
/// The cosine of the widest angle between the normals of one patch.
pub(super) const ALIKE: f32 = 0.999;
/// The same, for a shape that would roll at so slight a slope.
const ALIKE_IF_ROUND: f32 = 0.999_98;
/// In metres: points this near are the same.
const SAME_PLACE: f32 = 2e-4;

/// The friction and restitution of a compound's part, where it has its own.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Finish {
    pub(crate) friction: Option<f32>,
    pub(crate) restitution: Option<f32>,
}

/// What a part of A and a part of B give to all their contacts.
#[derive(Clone, Copy, Default)]
pub(super) struct Source {
    pub(super) finishes: [Finish; 2],
    /// How much more skin each part has than its body.
    pub(super) padding: [f32; 2],
    pub(super) skins: f32,
}

struct Contact {
    normal: Vec3,
    point: Point,
    /// Lower for one that is reached sooner.
    urgency: f32,
    source: u32,
}

/// Contacts with one normal and one pair of finishes.
#[derive(Default)]
struct Group {
    normal: Vec3,
    finishes: [Finish; 2],
    points: Vec<Point>,
    /// Of each point.
    sources: Vec<u32>,
}

#[derive(Default)]
pub(super) struct Merger {
    /// Of B against A, in this step.
    motion: Vec3,
    sources: Vec<Source>,
    contacts: Vec<Contact>,
    /// Kept for their memory, beyond those in use.
    groups: Vec<Group>,
    outline: Outline,
    pub(super) patches: Vec<(Patch, [Finish; 2])>,
}

impl Merger {
    pub(super) fn reset(&mut self, motion: Vec3) {
        self.motion = motion;
        self.sources.clear();
        self.contacts.clear();
    }

    pub(super) fn is_empty(&self) -> bool {
        self.contacts.is_empty()
    }

    /// The contacts that follow are of these parts.
    pub(super) fn begin(&mut self, source: Source) {
        self.sources.push(source);
    }

    /// Takes a point on each part's core, at the poses that the bodies have now.
    #[inline]
    pub(super) fn add(&mut self, normal: Vec3, on_a: Vec3, on_b: Vec3) {
        /// In metres a step: what any contact may close by.
        const CREEP: f32 = 0.02;
        let source = self.sources.len() - 1;
        let Source { padding, skins, .. } = self.sources[source];
        let gap = (on_b - on_a).dot(normal) - skins;
        let urgency = gap / (max(-self.motion.dot(normal), 0.0) + CREEP);
        let (on_a, on_b) = (on_a + normal * padding[0], on_b - normal * padding[1]);
        let point = Point { on_a, on_b, distance: (on_b - on_a).dot(normal) };
        if urgency.is_finite() {
            self.contacts.push(Contact { normal, point, urgency, source: source as u32 });
        }
    }

    /// Fills `patches`, the most urgent first.
    pub(super) fn merge(&mut self) {
        self.contacts.sort_by(|a, b| a.urgency.total_cmp(&b.urgency));
        let mut used = 0;
        for &Contact { normal, point, source, .. } in &self.contacts {
            let Source { finishes, skins, .. } = self.sources[source as usize];
            let alike = if skins > 0.0 { ALIKE_IF_ROUND } else { ALIKE };
            let fits =
                |group: &Group| group.normal.dot(normal) > alike && group.finishes == finishes;
            let index = self.groups[..used].iter().position(fits).unwrap_or(used);
            if index == MOST_PATCHES {
                continue;
            }
            if index == used {
                used += 1;
                self.groups.resize_with(self.groups.len().max(used), Group::default);
                let group = &mut self.groups[index];
                (group.normal, group.finishes) = (normal, finishes);
                group.points.clear();
                group.sources.clear();
            }
            self.groups[index].add(point, source);
        }
        self.patches.clear();
        for group in &self.groups[..used] {
            self.patches.push((Patch::default(), group.finishes));
            let last = self.patches.len() - 1;
            group.reduce(&mut self.outline, &mut self.patches[last].0);
        }
    }
}

impl Group {
    /// Leaves out a point that stands steeply over another part's, as a table's top over its leg.
    #[inline]
    fn add(&mut self, mut point: Point, source: u32) {
        const MOST_COMPARED: usize = 24;
        let shields = |(other, &its_source): (&Point, &u32)| {
            let aside = (point.on_a - other.on_a).cross(self.normal).length_squared();
            let over = if its_source == source { 0.0 } else { point.distance - other.distance };
            let over = max(over, SAME_PLACE);
            aside < over * over
        };
        if !self.points.iter().zip(&self.sources).take(MOST_COMPARED).any(shields) {
            point.on_b +=
                self.normal * (point.distance - (point.on_b - point.on_a).dot(self.normal));
            self.points.push(point);
            self.sources.push(source);
        }
    }

    /// Keeps the corners of its outline, so that a flat mesh gives the points that a plane would,
    /// and those of its lowest layer.
    fn reduce(&self, outline: &mut Outline, patch: &mut Patch) {
        /// In metres.
        const LAYER: f32 = 1e-3;
        patch.normal = self.normal;
        if self.points.len() <= 2 {
            patch.count = self.points.len();
            return patch.points[..patch.count].copy_from_slice(&self.points);
        }
        let mut keep = |ceiling: f32, patch: &mut Patch| {
            let points = self.points.iter().zip(0..).filter(|(point, _)| point.distance <= ceiling);
            outline.wrap(self.normal, points.map(|(point, index)| (point.on_a, index)));
            outline.thin(SAME_PLACE, MOST_POINTS / 2);
            for point in outline.corners().map(|index| self.points[index as usize]) {
                if patch.points().iter().all(|kept| kept.on_a != point.on_a) {
                    patch.points[patch.count] = point;
                    patch.count += 1;
                }
            }
        };
        keep(f32::INFINITY, patch);
        let deepest = self.points[0];
        if patch.points().iter().all(|point| point.distance > deepest.distance + SAME_PLACE) {
            keep(deepest.distance + LAYER, patch);
            patch.limit = f32::INFINITY;
            patch.ensure(deepest.on_a, deepest.on_b);
        }
    }
}
