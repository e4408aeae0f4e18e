//! Keeps the corners of a distance field sharp between its texels.
//!
//! Interpolating one distance rounds a corner off. So near each, red and green hold the distances
//! to its two edges, carried straight on past it, and blue the lesser of them if it is convex and
//! the greater if it is concave. The median of the three, interpolated, is then the exact corner.

use windback_math::{Vec2, Vec4};

use super::field::{Field, Outline};

/// How far from a corner its texels are changed.
const RADIUS: f32 = 3.0;
/// How far along each edge they look, in texels.
const REACH: f32 = 2.0 * RADIUS + 1.0;

/// Changes the first three channels of each texel that is near a corner.
pub(super) fn sharpen(outline: &Outline, field: &Field, channels: &mut [[f32; 4]]) {
    let segments = &outline.segments;
    let mut claims = vec![RADIUS; channels.len()];
    for contour in &outline.contours {
        let count = contour.len();
        let wrap = |at: usize| contour.start + at % count;
        let mut corners: Vec<usize> =
            (0..count).filter(|&at| segments[wrap(at)].starts_at_corner).collect();
        // An edge keeps its channel from one corner to the next. With an odd number of corners one
        // cannot, and on the longest its two ends are too far apart to meet.
        let length_before = |at: usize| {
            (corners[at] + count - 1 - corners[(at + corners.len() - 1) % corners.len()]) % count
        };
        let first = (0..corners.len()).max_by_key(|&at| length_before(at)).unwrap_or(0);
        corners.rotate_left(first);

        for (turn, &corner) in corners.iter().enumerate() {
            let after = edge(outline, (0..count).map(|it| wrap(corner + it)), true);
            let before = edge(outline, (1..=count).map(|it| wrap(corner + count - it)), false);
            let (incoming, outgoing) = (segments[before[0]], segments[after[0]]);
            let side = field.sides[after[0]];
            if side == 0.0 || side != field.sides[before[0]] {
                continue;
            }
            let is_convex = side * incoming.normal().dot(outgoing.to - outgoing.from) > 0.0;
            let tip = outgoing.from;
            for (texel, point) in field.texels(tip - RADIUS, tip + RADIUS) {
                let nearest = field.nearest[texel];
                let is_its = before.contains(&nearest) || after.contains(&nearest);
                if !is_its || point.distance(tip) >= claims[texel] {
                    continue;
                }
                let [a, b] = [&before, &after].map(|it| side * across(outline, it, point));
                let both = if is_convex { a.min(b) } else { a.max(b) };
                if both * field.distances[texel] >= 0.0 {
                    claims[texel] = point.distance(tip);
                    let three = if turn % 2 == 0 { [a, b, both] } else { [b, a, both] };
                    channels[texel][..3].copy_from_slice(&three);
                }
            }
        }
    }
    // Blunting one square changes its neighbours.
    (0..2).for_each(|_| blunt_clashes(outline, field, channels));
}

/// Where strokes are thin, the texels of two corners meet and their blend makes specks. Each square
/// of four texels that the plain distance draws better goes back to that.
fn blunt_clashes(outline: &Outline, field: &Field, channels: &mut [[f32; 4]]) {
    let last = field.corner + Vec2::new(field.width as f32, field.height as f32) - 1.0;
    for (texel, point) in field.texels(field.corner, last) {
        let square = [0, 1, field.width, field.width + 1].map(|it| texel + it);
        let [a, b, c, d] = square.map(|it| Vec4::from(channels[it]));
        let is_wrong = |sample: u8| {
            let at = Vec2::new(f32::from(sample % 5), f32::from(sample / 5)) / 4.0;
            let [r, g, b, plain] = a.lerp(b, at.x).lerp(c.lerp(d, at.x), at.y).to_array();
            let sharp = r.min(g).max(r.max(g).min(b)) * plain.signum();
            sharp < 0.2 * (plain.abs() - 0.6) && outline.contains(point + at) == (plain > 0.0)
        };
        if [a, b, c, d].iter().any(|it| *it != Vec4::splat(it.w)) && (0..25).any(is_wrong) {
            square.into_iter().for_each(|it| channels[it] = [field.distances[it]; 4]);
        }
    }
}

/// The first of `walk`'s segments, as far as the next corner or the reach.
fn edge(outline: &Outline, walk: impl Iterator<Item = usize>, is_onward: bool) -> Vec<usize> {
    let (mut edge, mut length) = (Vec::new(), 0.0);
    for index in walk {
        let segment = outline.segments[index];
        if is_onward && segment.starts_at_corner && !edge.is_empty() {
            break;
        }
        edge.push(index);
        length += segment.from.distance(segment.to);
        if length > REACH || (!is_onward && segment.starts_at_corner) {
            break;
        }
    }
    edge
}

/// The signed distance from the line through an edge's nearest segment.
fn across(outline: &Outline, edge: &[usize], point: Vec2) -> f32 {
    let segments = edge.iter().map(|&it| outline.segments[it]);
    let nearest = segments.min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)));
    nearest.map_or(0.0, |it| it.normal().dot(point - it.from))
}
