//! The distance from a point or a segment to a triangle.

use windback_math::DVec3;

/// Where an obstacle is nearest to a probe's segment.
#[derive(Clone, Copy)]
pub(super) struct Nearest {
    /// On the obstacle, all of which lies behind the plane through this with `normal`.
    pub(super) point: DVec3,
    /// Of unit length, towards the probe.
    pub(super) normal: DVec3,
}

#[derive(Clone, Copy)]
pub(super) struct Triangle {
    corners: [DVec3; 3],
    /// Of unit length, or zero if it has no more area than rounding gives.
    front: DVec3,
}

impl Triangle {
    #[inline]
    pub(super) fn new(corners: [DVec3; 3]) -> Self {
        let (ab, ac) = (corners[1] - corners[0], corners[2] - corners[0]);
        let normal = ab.cross(ac);
        let squared = normal.length_squared();
        let has_area = squared > 1e-20 * ab.length_squared() * ac.length_squared();
        Self {
            corners,
            front: if has_area { normal * (1.0 / squared.sqrt()) } else { DVec3::ZERO },
        }
    }

    /// Its own plane, facing a point.
    #[inline]
    pub(super) fn facing(&self, point: DVec3) -> Option<Nearest> {
        let is_behind = (point - self.corners[0]).dot(self.front) < -1e-9;
        let normal = if is_behind { -self.front } else { self.front };
        (self.front != DVec3::ZERO).then_some(Nearest { point: self.corners[0], normal })
    }

    /// For the segment from `center - half` to `center + half`. One that passes through is sent
    /// back to the side of its centre.
    #[inline]
    pub(super) fn nearest(&self, center: DVec3, half: DVec3) -> Nearest {
        let [a, b, c] = self.corners.map(|corner| corner - center);
        let edges = [(a, b), (b, c), (c, a)];
        // How far within each edge the centre is, and how much farther the end at `half`.
        let sides = edges.map(|(start, end)| {
            let inward = self.front.cross(end - start);
            (-start.dot(inward), half.dot(inward))
        });
        let face = self.facing(center).map(|face| face.normal);
        if let Some(normal) = face {
            let (height, lean) = (-a.dot(normal), half.dot(normal));
            let share = if lean.abs() > height.abs() { height / lean } else { 1f64.copysign(lean) };
            if sides.iter().all(|&(within, farther)| within >= farther * share) {
                let point = center - half * share - normal * (height - lean * share);
                return Nearest { point, normal };
            }
        }
        let mut best = (f64::INFINITY, (a, -a), b - a);
        for ((start, end), (within, farther)) in edges.into_iter().zip(sides) {
            if within <= farther.abs() {
                let pair = on_edge(start, end, half);
                if pair.1.length_squared() < best.0 {
                    best = (pair.1.length_squared(), pair, end - start);
                }
            }
        }
        let (_, (point, away), edge) = best;
        Nearest { point: center + point, normal: outward(away, face, edge) }
    }
}

/// Like [`Triangle::nearest`], for the segment between two points.
#[inline]
pub(super) fn nearest_on_rod([start, end]: [DVec3; 2], center: DVec3, half: DVec3) -> Nearest {
    let (point, away) = on_edge(start - center, end - center, half);
    Nearest { point: center + point, normal: outward(away, None, end - start) }
}

/// The direction of `away`; or if that is too short to have one, the face's or one across the edge.
#[inline]
fn outward(away: DVec3, face: Option<DVec3>, edge: DVec3) -> DVec3 {
    let distance = away.length();
    if distance > 1e-9 {
        return away * (1.0 / distance);
    }
    face.unwrap_or_else(|| edge.try_normalize().map_or(DVec3::X, |it| it.any_orthonormal_vector()))
}

/// The point of an edge that is nearest to the segment from `-half` to `half`, and the way from
/// there to the segment.
#[inline]
fn on_edge(start: DVec3, end: DVec3, half: DVec3) -> (DVec3, DVec3) {
    let edge = end - start;
    let length = edge.length_squared();
    let toward = |target: DVec3| {
        let along = (target - start).dot(edge);
        if along <= 0.0 { start } else { start + edge * (along / length).min(1.0) }
    };
    if half == DVec3::ZERO {
        let point = toward(DVec3::ZERO);
        return (point, -point);
    }
    let across = half.cross(edge);
    let skew = across.length_squared();
    let share = if skew > 1e-24 * length { start.cross(edge).dot(across) / skew } else { 0.0 };
    let point = toward(half * share.clamp(-1.0, 1.0));
    (point, half * (point.dot(half) / half.length_squared()).clamp(-1.0, 1.0) - point)
}
