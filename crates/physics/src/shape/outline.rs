//! The convex outline of points, as seen along a direction.

use windback_math::Vec3;
use windback_math::glam::DVec2;

/// Anticlockwise about the direction. Each corner has the number that its point was given with.
#[derive(Default)]
pub(crate) struct Outline {
    corners: Vec<(DVec2, u32)>,
    sorted: Vec<(DVec2, u32)>,
}

impl Outline {
    pub(crate) fn corners(&self) -> impl ExactSizeIterator<Item = u32> {
        self.corners.iter().map(|corner| corner.1)
    }

    /// Becomes the outline of `points`, by Andrew's monotone chain.
    pub(crate) fn wrap(&mut self, normal: Vec3, points: impl Iterator<Item = (Vec3, u32)>) {
        let (u, v) = normal.as_dvec3().any_orthonormal_pair();
        let flatten = |point: Vec3| DVec2::new(point.as_dvec3().dot(u), point.as_dvec3().dot(v));
        let Self { corners, sorted } = self;
        sorted.clear();
        // Adding 0 makes the two zeros one.
        sorted.extend(points.map(|(point, number)| (flatten(point) + 0.0, number)));
        sorted.sort_unstable_by(|(a, i), (b, j)| {
            a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)).then(i.cmp(j))
        });
        corners.clear();
        if sorted.len() < 3 {
            return corners.extend_from_slice(sorted);
        }
        for _ in 0..2 {
            let start = corners.len();
            for &point in &*sorted {
                while let [.., (a, _), (b, _)] = corners[start..]
                    && (b - a).perp_dot(point.0 - a) <= 0.0
                {
                    corners.pop();
                }
                corners.push(point);
            }
            corners.pop();
            sorted.reverse();
        }
    }

    /// Drops the corners that stand out by less than `tolerance`, and then those that stand out
    /// least until there are at `most` so many.
    pub(crate) fn thin(&mut self, tolerance: f32, most: usize) {
        let corners = &mut self.corners;
        while corners.len() > 1 {
            let count = corners.len();
            let prominence = |index: usize| {
                let [from, at, to] =
                    [count - 1, 0, 1].map(|step| corners[(index + step) % count].0);
                let (along, squared) = ((at - from).dot(to - from), from.distance_squared(to));
                let share = if along <= 0.0 { 0.0 } else { (along / squared).min(1.0) };
                at.distance_squared(from + (to - from) * share)
            };
            let lower = |a: (f64, usize), b: (f64, usize)| if b.0 < a.0 { b } else { a };
            let all = (0..count).map(|index| (prominence(index), index));
            let (least, index) = all.fold((f64::INFINITY, 0), lower);
            if count <= most && least >= f64::from(tolerance * tolerance) {
                return;
            }
            corners.remove(index);
        }
    }
}
