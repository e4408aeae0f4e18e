//! Triangles for boxes. An edge is smoothed by a band a pixel wide that fades to nothing, and so is
//! sharp wherever it runs between pixels.

use std::f32::consts::FRAC_PI_2;

use windback_content::{Brush, DrawList, DrawVertex};
use windback_math::{Color, Vec2, scalar};

use crate::Rect;

/// A box with round corners.
#[derive(Clone, Copy)]
pub(super) struct Rounded {
    rect: Rect,
    radius: f32,
}

/// sRGB colours for the top and the bottom of a box.
type Shade = [[u8; 4]; 2];

fn thinned(shade: Shade, by: f32) -> Shade {
    shade.map(|[r, g, b, a]| [r, g, b, (f32::from(a) * by).round() as u8])
}

fn vertex(position: Vec2, color: [u8; 4]) -> DrawVertex {
    DrawVertex { position: position.into(), uv: [0.0; 2], color }
}

impl Rounded {
    pub(super) fn new(rect: Rect, radius: f32) -> Self {
        Self { rect, radius: radius.min(rect.size().min_element() / 2.0).max(0.0) }
    }

    /// Fills it, but for a margin of `inset`.
    pub(super) fn fill(self, list: &mut DrawList, brush: &Brush, colors: [Color; 2], inset: f32) {
        let shade = colors.map(Color::to_srgb8);
        if self.radius == 0.0 {
            self.bands(list, brush, &[(0.0, shade)], true);
        } else {
            self.bands(
                list,
                brush,
                &[(inset - 0.5, thinned(shade, 0.0)), (inset + 0.5, shade)],
                true,
            );
        }
    }

    pub(super) fn border(self, list: &mut DrawList, brush: &Brush, color: Color, width: f32) {
        let solid = [color.to_srgb8(); 2];
        let clear = thinned(solid, 0.0);
        let rings = [(-0.5, clear), (0.5, solid), (width - 0.5, solid), (width + 0.5, clear)];
        self.bands(list, brush, &rings, false);
    }

    pub(super) fn shadow(self, list: &mut DrawList, brush: &Brush, color: Color, size: f32) {
        let solid = [color.to_srgb8(); 2];
        let ring = |(out, strength): (f32, f32)| (-out * size, thinned(solid, strength));
        let rings = [(1.0, 0.0), (0.7, 0.04), (0.4, 0.18), (0.0, 0.55), (-0.4, 1.0)].map(ring);
        let lowered = self.rect.moved(Vec2::Y * (size / 3.0).round());
        Self::new(lowered, self.radius.max(size * 0.4)).bands(list, brush, &rings, true);
    }

    /// Joins copies of its outline, each so far inside it and of its own shade.
    fn bands(self, list: &mut DrawList, brush: &Brush, rings: &[(f32, Shade)], is_filled: bool) {
        // The chords then stay within a tenth of a pixel of the arc.
        let outermost = if self.radius > 0.0 { self.radius - rings[0].0 } else { 0.0 };
        let steps = (outermost.max(0.0).sqrt() * 1.8).ceil().min(24.0) as u32;
        let turn = |step: u32| scalar::sin_cos(FRAC_PI_2 * step as f32 / steps.max(1) as f32);
        let arc: Vec<_> = (0..=steps).map(turn).map(|(sin, cos)| Vec2::new(cos, sin)).collect();
        let count = 4 * (steps + 1);
        let mut vertices = Vec::with_capacity(rings.len() * count as usize);
        for &(inset, [top, bottom]) in rings {
            let rect = self.rect.inset(inset);
            let radius = if steps == 0 { 0.0 } else { Self::new(rect, self.radius - inset).radius };
            let Rect { min, max } = rect.inset(radius);
            let centres = [max, Vec2::new(min.x, max.y), min, Vec2::new(max.x, min.y)];
            for (centre, start) in centres.into_iter().zip([Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y]) {
                vertices.extend(arc.iter().map(|&way| {
                    let at = centre + start.rotate(way) * radius;
                    let down = ((at.y - self.rect.min.y) / self.rect.size().y).clamp(0.0, 1.0);
                    let mix =
                        |i: usize| f32::from(top[i]) * (1.0 - down) + f32::from(bottom[i]) * down;
                    vertex(
                        at,
                        if top == bottom {
                            top
                        } else {
                            [0, 1, 2, 3].map(|i| mix(i).round() as u8)
                        },
                    )
                }));
            }
        }
        let innermost = (rings.len() as u32 - 1) * count;
        let mut triangles = Vec::with_capacity(2 * vertices.len());
        for at in 0..innermost {
            let next = at - at % count + (at + 1) % count;
            triangles.extend([[at, next, next + count], [at, next + count, at + count]]);
        }
        if is_filled {
            triangles
                .extend((innermost + 1..innermost + count - 1).map(|at| [innermost, at, at + 1]));
        }
        list.triangles(brush, &vertices, &triangles);
    }
}

/// Draws an image of `size` pixels. Its borders of `slice` pixels are each `scale` wide, or less if
/// they would not fit.
pub(super) fn nine_slice(
    list: &mut DrawList,
    brush: &Brush,
    rect: Rect,
    (size, slice): (Vec2, [Vec2; 2]),
    scale: f32,
    color: Color,
) {
    let start = slice[0].clamp(Vec2::ZERO, size);
    let end = slice[1].clamp(Vec2::ZERO, size - start);
    let scale = (rect.size() / (start + end)).min_element().min(scale);
    let inner = rect.within((start * scale).round(), (end * scale).round());
    let places = [rect.min, inner.min, inner.max.min(rect.max), rect.max];
    let uvs = [Vec2::ZERO, start / size, 1.0 - end / size, Vec2::ONE];
    for (x, y) in (0..3).flat_map(|y| (0..3).map(move |x| (x, y))) {
        let cell = |of: &[Vec2; 4]| [0, 1].map(|i| Vec2::new(of[x + i].x, of[y + i].y));
        let corners @ [min, max] = cell(&places);
        if min.cmplt(max).all() {
            list.rectangle(brush, corners, cell(&uvs), color);
        }
    }
}

/// Draws a tick within a square.
pub(super) fn tick(list: &mut DrawList, brush: &Brush, square: Rect, color: Color) {
    let points = [Vec2::new(0.25, 0.52), Vec2::new(0.43, 0.7), Vec2::new(0.76, 0.32)]
        .map(|point| square.min + point * square.size());
    let [first, last] = [0, 1].map(|i| (points[i + 1] - points[i]).normalize_or_zero().perp());
    let mitre = (first + last) / (1.0 + first.dot(last));
    let half = (square.size().x * 0.06).max(0.5);
    let solid @ [r, g, b, _] = color.to_srgb8();
    let clear = [r, g, b, 0];
    let across =
        [(-half - 0.5, clear), (0.5 - half, solid), (half - 0.5, solid), (half + 0.5, clear)];
    // A row beyond each end fades the tips.
    let rows = [
        (points[0] + first.perp(), first, false),
        (points[0], first, true),
        (points[1], mitre, true),
        (points[2], last, true),
        (points[2] - last.perp(), last, false),
    ];
    let vertices = rows.map(|(at, normal, shows)| {
        across.map(|(out, color)| vertex(at + normal * out, if shows { color } else { clear }))
    });
    let cells = (0..16).filter(|at| at % 4 != 3);
    let triangles: Vec<_> =
        cells.flat_map(|at| [[at, at + 1, at + 5], [at, at + 5, at + 4]]).collect();
    list.triangles(brush, vertices.as_flattened(), &triangles);
}
