//! Cuts triangles to a rectangle. Unlike a scissor, that works under any transform, and does not
//! split a draw call.

use windback_content::DrawVertex;
use windback_math::Vec2;

pub(super) fn is_within(vertex: &DrawVertex, (min, max): (Vec2, Vec2)) -> bool {
    let [x, y] = vertex.position;
    x >= min.x && x <= max.x && y >= min.y && y <= max.y
}

/// Leaves the part of a convex polygon that is within a rectangle.
pub(super) fn cut(polygon: &mut Vec<DrawVertex>, (min, max): (Vec2, Vec2)) {
    for (axis, edge, inward) in
        [(0, min.x, 1.0), (0, max.x, -1.0), (1, min.y, 1.0), (1, max.y, -1.0)]
    {
        let is_kept = |vertex: &DrawVertex| (vertex.position[axis] - edge) * inward >= 0.0;
        let count = polygon.len();
        for index in 0..count {
            let (from, to) = (polygon[index], polygon[(index + 1) % count]);
            match (is_kept(&from), is_kept(&to)) {
                (true, true) => polygon.push(from),
                (true, false) => polygon.extend([from, crossing(from, to, axis, edge)]),
                (false, true) => polygon.push(crossing(to, from, axis, edge)),
                (false, false) => {}
            }
        }
        polygon.drain(..count);
    }
}

/// It is always measured from the corner that is kept, so two triangles agree on it.
fn crossing(kept: DrawVertex, lost: DrawVertex, axis: usize, edge: f32) -> DrawVertex {
    let share = (edge - kept.position[axis]) / (lost.position[axis] - kept.position[axis]);
    let mix = |a: f32, b: f32| a + (b - a) * share;
    let mut position = [0, 1].map(|it| mix(kept.position[it], lost.position[it]));
    position[axis] = edge;
    let color = [0, 1, 2, 3].map(|it| mix(kept.color[it].into(), lost.color[it].into()));
    DrawVertex {
        position,
        uv: [0, 1].map(|it| mix(kept.uv[it], lost.uv[it])),
        color: color.map(|it| it.round() as u8),
    }
}
