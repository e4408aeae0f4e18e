//! The gap between two convex shapes, by the method of Gilbert, Johnson and Keerthi, and casts that
//! close it.

use windback_math::DVec3;

/// The gap is found to within this share of the shapes' size.
const PRECISION: f64 = 1e-10;
/// Shapes nearer than this share of their size touch.
const TOUCHING: f64 = 1e-8;
/// Only curved shapes come near this many steps, and by then they are as good as solved.
const MOST_STEPS: usize = 100;

/// A convex core with a skin.
pub(super) trait Support {
    fn origin(&self) -> DVec3;
    /// The core's furthest point in a direction, relative to the origin.
    fn furthest(&self, direction: DVec3) -> DVec3;
    /// The skin's thickness.
    fn radius(&self) -> f64;
    /// About how far it reaches from its origin.
    fn size(&self) -> f64;
}

/// A triangle.
impl Support for [DVec3; 3] {
    fn origin(&self) -> DVec3 {
        self[0]
    }

    #[inline]
    fn furthest(&self, direction: DVec3) -> DVec3 {
        let further = |a: DVec3, b: DVec3| if b.dot(direction) > a.dot(direction) { b } else { a };
        further(further(DVec3::ZERO, self[1] - self[0]), self[2] - self[0])
    }

    fn radius(&self) -> f64 {
        0.0
    }

    fn size(&self) -> f64 {
        self[0].distance(self[1]) + self[0].distance(self[2])
    }
}

#[derive(Clone, Copy)]
pub(super) struct Gap {
    /// Zero if the shapes touch.
    pub(super) distance: f64,
    /// On the target, or in both if they overlap.
    pub(super) point: DVec3,
    /// Of length one, toward the probe. Cores that touch have none.
    pub(super) normal: Option<DVec3>,
}

/// The gap from `probe`, moved by `shift`, to `target`. It may fall short by the share `slack`.
pub(super) fn gap(probe: &impl Support, shift: DVec3, target: &impl Support, slack: f64) -> Gap {
    let offset = probe.origin() + shift - target.origin();
    let skin = probe.radius() + target.radius();
    let size = probe.size() + target.size() + offset.length() * 1e-3;
    let corner = |toward: DVec3| {
        let on_target = target.furthest(toward);
        Corner { at: offset + probe.furthest(-toward) - on_target, on_target }
    };

    let mut simplex = Simplex::new(corner(offset));
    // The best plane between the cores so far. The simplex bounds their distance from above.
    let (mut least, mut normal) = (0.0, None);
    for _ in 0..MOST_STEPS {
        let most = simplex.nearest.length();
        if most <= size * PRECISION {
            break;
        }
        let toward = simplex.nearest / most;
        let next = corner(toward);
        if next.at.dot(toward) > least {
            (least, normal) = (next.at.dot(toward), Some(toward));
        }
        let spare = if least > skin { (least - skin) * slack } else { 0.0 };
        if most - least <= size * PRECISION + spare || !simplex.add(next) {
            break;
        }
    }
    let depth = if least < target.radius() { least } else { target.radius() };
    Gap {
        distance: if least - skin > size * TOUCHING { least - skin } else { 0.0 },
        point: target.origin() + simplex.on_target + normal.unwrap_or_default() * depth,
        normal: normal.filter(|_| least > size * TOUCHING),
    }
}

/// Where `probe` first touches `target` as it moves along `direction`, at most `reach` lengths of it.
///
/// Each step goes as far as a plane between the two. That is Newton's method on a convex function,
/// so it never overshoots.
pub(super) fn cast(
    probe: &impl Support,
    direction: DVec3,
    reach: f64,
    target: &impl Support,
) -> Option<Gap> {
    let (mut distance, mut last_normal) = (0.0, None);
    for step in 0.. {
        let gap = gap(probe, direction * distance, target, 0.01);
        let Some(normal) = gap.normal.filter(|_| gap.distance > 0.0 && step < MOST_STEPS) else {
            return Some(Gap { distance, normal: gap.normal.or(last_normal), ..gap });
        };
        let closing = -normal.dot(direction);
        distance += gap.distance / closing;
        if !(closing > 0.0 && distance <= reach && distance.is_finite()) {
            break;
        }
        last_normal = Some(normal);
    }
    None
}

/// A point of the probe's core, less one of the target's.
#[derive(Clone, Copy)]
struct Corner {
    at: DVec3,
    on_target: DVec3,
}

/// The fewest corners whose hull holds the nearest point to zero that has been found.
#[derive(Clone, Copy)]
struct Simplex {
    corners: [Corner; 4],
    count: usize,
    nearest: DVec3,
    on_target: DVec3,
}

impl Simplex {
    fn new(corner: Corner) -> Self {
        Self { corners: [corner; 4], count: 1, nearest: corner.at, on_target: corner.on_target }
    }

    /// Says whether the corner brought it nearer. Every face that has the corner is tried, so
    /// rounding can cost progress but never gives a point outside the hull.
    fn add(&mut self, corner: Corner) -> bool {
        let (old, before) = (*self, self.nearest.length_squared());
        for members in 0..1usize << old.count {
            let mut face = Self::new(corner);
            for index in (0..old.count).filter(|index| members >> index & 1 == 1) {
                face.corners[face.count] = old.corners[index];
                face.count += 1;
            }
            if face.project() && face.nearest.length_squared() < self.nearest.length_squared() {
                *self = face;
            }
        }
        self.nearest.length_squared() < before
    }

    /// Finds the point of its line, plane or space that is nearest to zero, and says whether that
    /// lies within it.
    fn project(&mut self) -> bool {
        let [a, b, c, d] = self.corners.map(|corner| corner.at);
        let (ab, ac, ad) = (b - a, c - a, d - a);
        // Each `nearest` is square to the face however short it is, since it gives the next plane.
        let (weights, nearest) = match self.count {
            1 => return true,
            2 => {
                let nearest = ab.cross(a.cross(ab)) / ab.length_squared();
                ([b.dot(ab), -a.dot(ab), 0.0, 0.0], nearest)
            }
            3 => {
                let normal = ab.cross(ac);
                let [v, w] = [ac.cross(a).dot(normal), a.cross(ab).dot(normal)];
                let area = normal.length_squared();
                ([area - v - w, v, w, 0.0], normal * (a.dot(normal) / area))
            }
            _ => {
                let volume = ab.dot(ac.cross(ad));
                let [v, w, x] =
                    [ac.cross(ad), ad.cross(ab), ab.cross(ac)].map(|face| -a.dot(face) / volume);
                ([1.0 - v - w - x, v, w, x], DVec3::ZERO)
            }
        };
        if !weights[..self.count].iter().all(|&weight| weight > 0.0 && weight.is_finite()) {
            return false;
        }
        let total: f64 = weights.iter().sum();
        let mix = |part: fn(&Corner) -> DVec3| {
            let terms = self.corners.iter().zip(weights);
            terms.map(|(corner, weight)| part(corner) * (weight / total)).sum::<DVec3>()
        };
        // The weights of a sliver are noise, and give some other point.
        let is_sound = mix(|corner| corner.at).distance_squared(nearest) <= 1e-18 * a.dot(a);
        (self.nearest, self.on_target) = (nearest, mix(|corner| corner.on_target));
        is_sound
    }
}
