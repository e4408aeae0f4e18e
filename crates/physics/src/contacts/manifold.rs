//! What a touching pair keeps from step to step.

use windback_math::{Mat3, Vec3};

use crate::bodies::Rigid;
use crate::narrow::{Patch, Point};
use crate::numeric::{Rotation, min, to_local};

/// A normal that turns to a lesser cosine than this is another contact.
pub(super) const SAME_SIDE: f32 = 0.7;

/// A point on each core, in that body's [frame](Rigid::frame).
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(crate) struct Anchor {
    pub(crate) on_a: Vec3,
    pub(crate) on_b: Vec3,
}

/// Up to four contact points with one normal. Two balls need none of it.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct Manifold {
    /// In world axes, from A towards B.
    pub(crate) normal: Vec3,
    pub(crate) anchors: [Anchor; 4],
    /// Points farther apart than this were left out.
    margin: f32,
    /// The poses at which it was made.
    offset: Vec3,
    frames: [Rotation; 2],
    /// Its pair has a compound or a mesh, and so may have other manifolds.
    pub(super) has_siblings: bool,
}

/// What the solver reads and writes of a manifold: one cache line. It keeps forces, not impulses,
/// so that the length of a step may change.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub(crate) struct Load {
    pub(crate) friction_force: Vec3,
    pub(crate) twist_torque: f32,
    /// How far the surfaces have been strained along each other, and about the normal.
    pub(crate) slip: Vec3,
    pub(crate) twist: f32,
    pub(crate) normal_forces: [f32; 4],
    pub(crate) friction: f32,
    pub(crate) restitution: f32,
    /// 1 between a started event and its ended event, else 0.
    pub(crate) touching: f32,
    /// Along the normal, over the whole of the last step.
    pub(crate) impulse: f32,
}

impl Manifold {
    pub(crate) const EMPTY: Self = Self {
        normal: Vec3::ZERO,
        anchors: [Anchor { on_a: Vec3::ZERO, on_b: Vec3::ZERO }; 4],
        margin: 0.0,
        offset: Vec3::ZERO,
        frames: [Rotation::IDENTITY; 2],
        has_siblings: false,
    };

    /// How far the bodies have moved against each other since it was made, or the margin has grown.
    pub(super) fn drift(&self, a: &Rigid, b: &Rigid, margin: f32) -> f32 {
        let turned =
            |rigid: &Rigid, then| 2.0 * rigid.lever * rigid.frame().since(then).xyz.length();
        let moved = a.offset_to(b).distance(self.offset);
        moved + turned(a, self.frames[0]) + turned(b, self.frames[1])
            - min(self.margin - margin, 0.0)
    }

    /// Notes the poses and margin from which `drift` counts.
    pub(super) fn stamp(&mut self, offset: Vec3, frames: [Rotation; 2], margin: f32) {
        (self.offset, self.frames, self.margin) = (offset, frames, margin);
    }

    /// Takes new points from `patch`, hands each old point's force to the nearest of them, and
    /// returns how many there are. `old_count` points are there now. The patch has A at the
    /// origin and B at `offset`.
    pub(super) fn renew(
        &mut self,
        load: &mut Load,
        old_count: usize,
        patch: &Patch,
        [axes_a, axes_b]: &[Mat3; 2],
        offset: Vec3,
    ) -> usize {
        if old_count > 0 && self.normal.dot(patch.normal) < SAME_SIDE {
            let Load { friction, restitution, touching, .. } = *load;
            *load = Load { friction, restitution, touching, ..Load::default() };
        }
        let mut loaded = [(Vec3::ZERO, 0.0); 4];
        let mut bearing = 0;
        for (anchor, force) in self.anchors.iter().zip(load.normal_forces).take(old_count) {
            loaded[bearing] = (*axes_a * anchor.on_a, force);
            bearing += usize::from(force > 0.0);
        }
        let loaded = &loaded[..bearing];

        let chosen = choose(patch, loaded);
        let points = &chosen.points[..chosen.count];
        load.normal_forces = [0.0; 4];
        for &(place, force) in loaded {
            load.normal_forces[nearest(points, place)] += force;
        }
        for (anchor, point) in self.anchors.iter_mut().zip(points) {
            anchor.on_a = to_local(axes_a, point.on_a);
            anchor.on_b = to_local(axes_b, point.on_b - offset);
        }
        self.normal = patch.normal;
        points.len()
    }
}

#[derive(Default)]
struct Chosen {
    points: [Point; 4],
    count: usize,
}

impl Chosen {
    /// From `point` to the nearest one chosen, squared.
    fn remoteness(&self, point: &Point) -> f32 {
        let distances =
            self.points[..self.count].iter().map(|p| p.on_a.distance_squared(point.on_a));
        distances.fold(f32::INFINITY, min)
    }

    /// Returns whether the point was new.
    fn add(&mut self, point: &Point) -> bool {
        const SAME_PLACE: f32 = 1e-5;
        let is_new = self.remoteness(point) > SAME_PLACE * SAME_PLACE;
        if is_new {
            self.points[self.count] = *point;
            self.count += 1;
        }
        is_new
    }
}

/// At most four points. Dropping one that bore load keeps a pile moving, so those come first.
fn choose(patch: &Patch, loaded: &[(Vec3, f32)]) -> Chosen {
    /// In metres: how much deeper than the loaded points another must be to displace one.
    const DEEPER: f32 = 1e-3;
    let all = patch.points();
    let mut chosen = Chosen::default();
    if all.len() <= 4 {
        chosen.points[..all.len()].copy_from_slice(all);
        chosen.count = all.len();
        return chosen;
    }
    let best = |score: &dyn Fn(&Point) -> f32| &all[highest(all.iter().map(score))];
    let deepest = best(&|point| -point.distance);
    if loaded.is_empty() {
        let far = best(&|point| point.on_a.distance_squared(deepest.on_a));
        let sideways = patch.normal.cross(far.on_a - deepest.on_a);
        let (left, right) = (best(&|p| p.on_a.dot(sideways)), best(&|p| -p.on_a.dot(sideways)));
        for point in [deepest, left, far, right] {
            chosen.add(point);
        }
    } else {
        for &(place, _) in loaded {
            chosen.add(&all[nearest(all, place)]);
        }
        if chosen.points[..chosen.count].iter().all(|p| p.distance > deepest.distance + DEEPER) {
            match chosen.count {
                4 => chosen.points[nearest(&chosen.points, deepest.on_a)] = *deepest,
                _ => _ = chosen.add(deepest),
            }
        }
    }
    while chosen.count < 4 && chosen.add(best(&|point| chosen.remoteness(point))) {}
    chosen
}

fn nearest(points: &[Point], place: Vec3) -> usize {
    highest(points.iter().map(|point| -point.on_a.distance_squared(place)))
}

/// The index of the first of the highest scores.
fn highest(scores: impl Iterator<Item = f32>) -> usize {
    let higher = |best: (usize, f32), next: (usize, f32)| if next.1 > best.1 { next } else { best };
    scores.enumerate().fold((0, f32::NEG_INFINITY), higher).0
}
