//! Tests of one triangle, in `f64`, against a query that lies at the origin.

use windback_math::{DVec3, Vec3};

/// Corners, relative to the query.
#[derive(Clone, Copy)]
pub(super) struct Triangle(pub(super) [DVec3; 3]);

/// Where a ray passes through a triangle.
pub(super) struct Crossing {
    /// The weights of the second and third corners, times `total`.
    pub(super) weights: [f64; 2],
    pub(super) total: f64,
    /// Faces the ray, and has any length but zero.
    pub(super) normal: DVec3,
    pub(super) is_front: bool,
}

impl Triangle {
    /// The triangle as seen from `origin`.
    #[inline]
    pub(super) fn around([a, b, c]: [Vec3; 3], origin: DVec3) -> Self {
        Self([a.as_dvec3() - origin, b.as_dvec3() - origin, c.as_dvec3() - origin])
    }

    /// Each edge's start, and the way from there to its end.
    #[inline]
    pub(super) fn edges(&self) -> [(DVec3, DVec3); 3] {
        let [a, b, c] = self.0;
        [(a, b - a), (b, c - b), (c, a - c)]
    }

    /// The front's unit normal. A triangle with no more area than rounding gives has only edges.
    #[inline]
    pub(super) fn normal(&self) -> Option<DVec3> {
        let [a, b, c] = self.0;
        let (ab, ac) = (b - a, c - a);
        let normal = ab.cross(ac);
        let squared = normal.length_squared();
        (squared > 1e-20 * ab.length_squared() * ac.length_squared())
            .then(|| normal * (1.0 / squared.sqrt()))
    }

    /// Whether a point lies over or under the face, whose front has `normal`.
    #[inline]
    pub(super) fn covers(&self, point: DVec3, normal: DVec3) -> bool {
        let within = |(start, edge): (DVec3, DVec3)| edge.cross(point - start).dot(normal) >= 0.0;
        let [a, b, c] = self.edges();
        within(a) & within(b) & within(c)
    }

    /// The point nearest to the origin, given the triangle's [`normal`](Self::normal).
    #[inline]
    pub(super) fn closest(&self, normal: Option<DVec3>) -> DVec3 {
        if let Some(normal) = normal.filter(|&normal| self.covers(DVec3::ZERO, normal)) {
            return normal * self.0[0].dot(normal);
        }
        let [a, b, c] = self.edges().map(|(start, edge)| {
            let (along, length) = (-start.dot(edge), edge.length_squared());
            if along <= 0.0 { start } else { start + edge * (along / length).min(1.0) }
        });
        let nearer =
            |a: DVec3, b: DVec3| if b.length_squared() < a.length_squared() { b } else { a };
        nearer(nearer(a, b), c)
    }

    /// How far along `direction` a ray crosses, and where.
    ///
    /// The edges are widened by more than rounding can move them. So a ray that meets a triangle in
    /// exact arithmetic meets it here, and none slips between neighbours, even at a T-junction.
    #[inline]
    pub(super) fn cross_ray(&self, direction: DVec3) -> Option<(f64, Crossing)> {
        let [a, b, c] = self.0;
        let (ab, ac) = (b - a, c - a);
        let (normal, moment) = (ab.cross(ac), direction.cross(a));
        let facing = -direction.dot(normal);
        let side = 1f64.copysign(facing);
        let (u, v, total) = (ac.dot(moment) * side, -ab.dot(moment) * side, facing.abs());

        let size = (ab.abs() + ac.abs()).element_sum();
        let unit = f64::EPSILON * size * direction.abs().element_sum();
        let slack = 64.0 * unit * (size + a.abs().element_sum());
        let inside = (u >= -slack) & (v >= -slack) & (u + v <= total + slack);
        // The rest is edge on, or has no area.
        if !(inside & (total > 4.0 * unit * size)) {
            return None;
        }
        let distance = -a.dot(normal) / facing;
        let crossing =
            Crossing { weights: [u, v], total, normal: normal * side, is_front: facing > 0.0 };
        (distance >= 0.0).then_some((distance.abs(), crossing))
    }

    /// Whether no axis parts it from a box around the origin, which its own bounds overlap.
    #[inline]
    pub(super) fn meets_box(&self, half_size: DVec3) -> bool {
        let [a, b, c] = self.0;
        // The three axes across an edge and each of the box's, at once.
        let parts = |start: DVec3, end: DVec3, opposite: DVec3| {
            let edge = end - start;
            let (near, far) = (edge.cross(start), edge.cross(opposite));
            let (DVec3 { x, y, z }, half) = (edge.abs(), half_size);
            let reach = DVec3::new(
                y * half.z + z * half.y,
                z * half.x + x * half.z,
                x * half.y + y * half.x,
            );
            near.min(far).max(-near.max(far)).cmpgt(reach).any()
        };
        let normal = (b - a).cross(c - b);
        let misses_plane = a.dot(normal).abs() > half_size.dot(normal.abs());
        !(misses_plane | parts(a, b, c) | parts(b, c, a) | parts(c, a, b))
    }
}
