//! Contacts along the normals of a mesh's triangles.

use windback_math::Vec3;

use super::{Ground, Mover, Touch};
use crate::narrow::merge::ALIKE;
use crate::narrow::support::{Core, Feature};
use crate::narrow::{AS_CLOSE, MOST_POINTS, clip, triangle};
use crate::numeric::{max, min};
use crate::shape::Convex;

/// A triangle that has area.
pub(super) struct Facet {
    /// Anticlockwise about its plane's normal.
    pub(super) corners: [Vec3; 3],
    pub(super) plane: u32,
    /// The shape's lowest point meets it.
    pub(super) bears: bool,
    /// The shape cannot reach it but through a floor.
    pub(super) is_hidden: bool,
}

/// The plane of some triangles, and the side that the shape turns to it.
pub(super) struct Plane {
    /// Towards the shape's centre.
    pub(super) normal: Vec3,
    /// Along the normal.
    level: f32,
    feature: Feature,
    /// The core's lowest point, if that is not a corner of the feature.
    low_spot: Option<Vec3>,
    /// From the plane to the core.
    pub(super) distance: f32,
    /// A bit for each spot that is not known to be over one of its triangles.
    overhanging: u16,
    /// How many of its triangles bear the shape.
    bearers: u32,
}

impl Plane {
    #[inline]
    pub(super) fn new(mover: &Mover, normal: Vec3, level: f32) -> Self {
        let feature = Feature::facing(&mover.posed, -normal);
        let heights = feature.corners().iter().map(|corner| corner.dot(normal));
        let lowest = heights.fold(f32::INFINITY, min);
        let is_sketch = match mover.posed.convex {
            Convex::Cylinder { .. } => feature.corners().len() > 2,
            Convex::Hull(_) => feature.is_full(),
            _ => false,
        };
        let low_spot = is_sketch
            .then(|| Core::new(&mover.posed).farthest(-normal.as_dvec3()).as_vec3())
            .filter(|spot| spot.dot(normal) < lowest - AS_CLOSE);
        let distance = low_spot.map_or(lowest, |spot| spot.dot(normal)) - level;
        let overhanging = (1 << (feature.corners().len() + usize::from(low_spot.is_some()))) - 1;
        Self { normal, level, feature, low_spot, distance, overhanging, bearers: 0 }
    }

    /// The points of the core that could meet it first.
    #[inline]
    pub(super) fn spots(&self) -> impl Iterator<Item = Vec3> {
        self.feature.corners().iter().copied().chain(self.low_spot)
    }

    #[inline]
    pub(super) fn height(&self, point: Vec3) -> f32 {
        point.dot(self.normal) - self.level
    }

    #[inline]
    pub(super) fn touch(&self, on_core: Vec3, facet: u32) -> Touch {
        Touch { normal: self.normal, on_core, distance: self.height(on_core), facet }
    }

    /// The least gap between it and the shape during the step.
    #[inline]
    pub(super) fn clearance(&self, mover: &Mover) -> f32 {
        self.distance - mover.skin + min(mover.motion.dot(self.normal), 0.0)
    }

    fn is_parallel(&self) -> bool {
        match *self.feature.corners() {
            [a, b] => (b - a).cross(self.normal).length() > ALIKE * a.distance(b),
            _ => self.feature.normal.dot(self.normal) < -ALIKE,
        }
    }
}

impl Mover<'_> {
    /// Whether a point of the core, this far from a plane, could make a contact with it.
    #[inline]
    fn is_near(&self, distance: f32) -> bool {
        distance > -self.sink && distance <= self.skin + self.margin
    }

    /// How far it will have moved when a point of its core, this far from a plane, arrives there;
    /// and when it would be a little past. One that does not arrive is judged where it is.
    #[inline]
    fn arrivals(&self, normal: Vec3, distance: f32) -> impl Iterator<Item = Vec3> {
        let (closing, gap) = (-self.motion.dot(normal), max(distance - self.skin, 0.0));
        let arrives = closing > gap;
        let first = if arrives { self.motion * (gap / closing) } else { Vec3::ZERO };
        let past = max(distance - self.skin + self.skim, 0.0);
        std::iter::once(first).chain(arrives.then(|| self.motion * min(past / closing, 1.0)))
    }

    /// Whether, moved by `shift`, it barely reaches over a triangle. A box that slides on one tile
    /// must not meet the side of the next.
    fn grazes(&self, corners: [Vec3; 3], normal: Vec3, shift: Vec3) -> bool {
        self.skin == 0.0 && self.is_beside(corners, normal, shift, -self.graze)
    }

    /// Whether its core, moved by `shift`, is over `distance` beyond a side of a triangle.
    pub(super) fn is_beside(
        &self,
        [a, b, c]: [Vec3; 3],
        normal: Vec3,
        shift: Vec3,
        distance: f32,
    ) -> bool {
        let beyond = |(from, to): (Vec3, Vec3)| {
            let outward = (to - from).cross(normal);
            (shift - from).dot(outward) > 0.0 && {
                let inmost = Core::new(&self.posed).farthest(-outward.as_dvec3()).as_vec3();
                (inmost + shift - from).dot(outward) > distance * outward.length()
            }
        };
        [(a, b), (b, c), (c, a)].into_iter().any(beyond)
    }
}

impl Ground {
    /// Takes a triangle, and notes the spots of the shape that are over it.
    #[inline]
    pub(super) fn admit(&mut self, mover: &Mover, [a, mut b, mut c]: [Vec3; 3]) {
        /// Triangles of one plane mostly come together, so only the last few planes are searched.
        const RECENT: usize = 4;
        let area = (b - a).cross(c - a);
        let longest = max(max(a.distance_squared(b), b.distance_squared(c)), c.distance_squared(a));
        // Its normal would be made of rounding.
        let width = 1e-6 * longest.sqrt() + 0.01 * mover.flush;
        if area.length_squared() <= width * width * longest {
            return;
        }
        let Some(mut normal) = area.try_normalize() else { return };
        if normal.dot(a) > 0.0 {
            (normal, b, c) = (-normal, c, b);
        }
        let corners = [a, b, c];
        let side = |from: Vec3, to: Vec3| (from, (to - from).cross(normal));
        let sides = [side(a, b), side(b, c), side(c, a)];
        // The square of how far to one side of the centre the shape reaches, in this plane.
        let span = mover.range * mover.range - normal.dot(a) * normal.dot(a);
        let is_beyond = |&(from, outward): &(Vec3, Vec3)| {
            let out = max(-from.dot(outward), 0.0);
            out * out > span * outward.length_squared()
        };
        if sides.iter().any(is_beyond) {
            return;
        }
        let holds = |plane: &Plane| {
            plane.normal.dot(normal) > 0.999_99
                && corners.iter().all(|&corner| plane.height(corner).abs() <= 0.5 * mover.flush)
        };
        let recent = self.planes.len().saturating_sub(RECENT)..self.planes.len();
        let index = recent.rev().find(|&index| holds(&self.planes[index])).unwrap_or_else(|| {
            self.planes.push(Plane::new(mover, normal, normal.dot(a)));
            self.planes.len() - 1
        });
        let facet = self.facets.len() as u32;
        self.facets.push(Facet { corners, plane: index as u32, bears: false, is_hidden: false });

        let plane = &self.planes[index];
        if plane.distance > mover.skin + mover.margin {
            return;
        }
        let (normal, first) = (plane.normal, self.touches.len());
        let slack = mover.graze * mover.graze;
        let is_over = |point: Vec3| {
            let outside = |side: usize| (point - sides[side].0).dot(sides[side].1);
            let out = max(max(outside(0), outside(1)), outside(2));
            out <= 0.0
                || (out * out <= slack * longest && {
                    let foot = point - normal * plane.height(point);
                    triangle::nearest(corners, foot).distance_squared(foot) <= slack
                })
        };
        let mut found = 0;
        for (bit, spot) in plane.spots().enumerate() {
            let touch = plane.touch(spot, facet);
            let lands = |shift| is_over(spot + shift) && !mover.grazes(corners, normal, shift);
            if mover.is_near(touch.distance) && mover.arrivals(normal, touch.distance).any(lands) {
                found |= 1 << bit;
                self.touches.push(touch);
            }
        }
        self.planes[index].overhanging &= !found;
        self.note_bearing(facet, first);
    }

    /// Marks a triangle that bears the shape, by the touches from `first` on.
    #[inline]
    fn note_bearing(&mut self, facet: u32, first: usize) {
        let facet = &mut self.facets[facet as usize];
        let plane = &mut self.planes[facet.plane as usize];
        let is_lowest = |touch: &Touch| touch.distance <= plane.distance + AS_CLOSE;
        if !facet.bears && self.touches[first..].iter().any(is_lowest) {
            facet.bears = true;
            plane.bearers += 1;
            self.floors.extend((plane.bearers == 1).then_some(facet.plane));
        }
    }

    /// Adds the points where a shape that overhangs a plane's triangles crosses their edges.
    pub(super) fn meet_faces(&mut self, mover: &Mover) {
        for index in 0..self.facets.len() as u32 {
            let Facet { corners, plane, .. } = self.facets[index as usize];
            let plane = &self.planes[plane as usize];
            let (normal, outline) = (plane.normal, plane.feature.corners());
            let overhangs = plane.overhanging != 0 && outline.len() > 1;
            if !(overhangs && mover.is_near(plane.distance))
                || !(plane.bearers > 0 || plane.is_parallel())
            {
                continue;
            }
            let first = self.touches.len();
            let shift = mover.arrivals(normal, plane.distance).next().unwrap_or_default();
            let rim = corners.map(|corner| corner - shift);
            clip::onto_rim::<MOST_POINTS>(&rim, normal, outline, normal, |_, on_core| {
                let touch = plane.touch(on_core, index);
                self.touches.extend(mover.is_near(touch.distance).then_some(touch));
            });
            if self.touches.len() > first && mover.grazes(corners, normal, shift) {
                self.touches.truncate(first);
            }
            self.note_bearing(index, first);
        }
    }

    /// Hides the walls under each plane that the shape skims, such as the side of the next tile, and
    /// then all that is under a floor.
    pub(super) fn hide(&mut self, mover: &Mover) {
        for index in 0..self.planes.len() {
            let plane = &self.planes[index];
            // A round shape has no corner that could catch on a wall.
            let is_level = mover.skin == 0.0 && plane.distance < mover.skim;
            if is_level && plane.clearance(mover) > -mover.skim {
                self.hide_under(mover, index, false);
            }
        }
        for at in 0..self.floors.len() {
            let index = self.floors[at] as usize;
            if self.planes[index].bearers > 0 {
                self.hide_under(mover, index, true);
            }
        }
    }

    /// A wall loses its touches, and the rest keep theirs.
    fn hide_under(&mut self, mover: &Mover, plane: usize, not_only_walls: bool) {
        /// A triangle is a wall if its cosine to the plane is less than this.
        const STEEP: f32 = 0.7;
        for (index, facet) in (0..).zip(&mut self.facets) {
            let (cover, own) = (&self.planes[plane], facet.plane as usize);
            let is_wall = cover.normal.dot(self.planes[own].normal) < STEEP;
            let is_under = |&corner: &Vec3| cover.height(corner) <= mover.flush;
            if (is_wall || not_only_walls) && facet.corners.iter().all(is_under) {
                facet.is_hidden = true;
                if is_wall {
                    self.planes[own].bearers -= u32::from(std::mem::take(&mut facet.bears));
                    self.touches.retain(|touch| touch.facet != index);
                }
            }
        }
    }
}
