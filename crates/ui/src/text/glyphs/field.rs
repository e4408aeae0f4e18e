//! Exact signed distances from a glyph's outline, which give outlines and scalable glyphs.

use std::ops::Range;

use windback_math::Vec2;

/// How far a segment may stray from its curve, in texels.
const TOLERANCE: f32 = 0.02;
/// The longest segment, in texels. Short ones can be dropped where contours overlap.
const LONGEST: f32 = 2.0;
/// The cosine of the least turn that is a corner.
const CORNER: f32 = 0.95;
/// With more segments than this, overlaps are not looked for.
const INTRICATE: usize = 2000;
/// No font's glyph has more segments than this.
const MOST: usize = 50_000;

/// Closed contours of short segments.
#[derive(Default)]
pub(super) struct Outline {
    pub(super) segments: Vec<Segment>,
    pub(super) contours: Vec<Range<usize>>,
    start: Vec2,
    pen: Vec2,
    /// The directions in which the open contour set out, and is now going.
    headings: Option<(Vec2, Vec2)>,
}

#[derive(Clone, Copy)]
pub(super) struct Segment {
    pub(super) from: Vec2,
    pub(super) to: Vec2,
    pub(super) starts_at_corner: bool,
}

/// Distances at the middles of texels, in rows. They are positive inside.
pub(super) struct Field {
    pub(super) corner: Vec2,
    pub(super) width: usize,
    pub(super) height: usize,
    pub(super) distances: Vec<f32>,
    /// The segment that each distance is to.
    pub(super) nearest: Vec<usize>,
    /// For each segment, 1 if ink is toward its perpendicular and -1 if away. Else 0.
    pub(super) sides: Vec<f32>,
}

impl Outline {
    pub(super) fn move_to(&mut self, to: Vec2) {
        self.close();
        (self.start, self.pen) = (to, to);
    }

    /// A Bézier curve from the pen, through one to three more control points.
    pub(super) fn curve_to(&mut self, rest: &[Vec2]) {
        let points = [&[self.pen], rest].concat();
        let mut legs = points.windows(2).filter_map(|it| (it[1] - it[0]).try_normalize());
        let Some(first) = legs.next().filter(|_| self.segments.len() <= MOST) else { return };
        let last = legs.next_back().unwrap_or(first);
        let mut starts_at_corner = self.headings.is_some_and(|it| it.1.dot(first) < CORNER);
        self.headings = Some((self.headings.map_or(first, |it| it.0), last));

        let length: f32 = points.windows(2).map(|it| it[0].distance(it[1])).sum();
        let bends = points.windows(3).map(|it| (it[0] - 2.0 * it[1] + it[2]).length());
        let bend = bends.fold(0.0, f32::max) * (rest.len() * (rest.len() - 1)) as f32;
        let steps = (bend / (8.0 * TOLERANCE)).sqrt().max(length / LONGEST).ceil().max(1.0);
        for step in 1..=steps as usize {
            let mut blend = [Vec2::ZERO; 4];
            blend[..points.len()].copy_from_slice(&points);
            for count in (1..points.len()).rev() {
                (0..count)
                    .for_each(|at| blend[at] = blend[at].lerp(blend[at + 1], step as f32 / steps));
            }
            let to = if step == steps as usize { points[rest.len()] } else { blend[0] };
            if to != self.pen {
                self.segments.push(Segment { from: self.pen, to, starts_at_corner });
                (self.pen, starts_at_corner) = (to, false);
            }
        }
    }

    pub(super) fn close(&mut self) {
        self.curve_to(&[self.start]);
        let first = self.contours.last().map_or(0, |it| it.end);
        if let (Some((out, back)), Some(segment)) =
            (self.headings.take(), self.segments.get_mut(first))
        {
            segment.starts_at_corner = back.dot(out) < CORNER;
            self.contours.push(first..self.segments.len());
        }
    }

    /// Where the outline crosses a level line, and in which direction.
    fn crossings(&self, y: f32) -> impl Iterator<Item = (f32, i32)> {
        let crossing = self.segments.iter().filter(move |it| (it.from.y <= y) != (it.to.y <= y));
        crossing.map(move |&Segment { from, to, .. }| {
            let x = from.x + (y - from.y) / (to.y - from.y) * (to.x - from.x);
            (x, if to.y > from.y { 1 } else { -1 })
        })
    }

    pub(super) fn contains(&self, point: Vec2) -> bool {
        self.crossings(point.y).filter(|it| it.0 < point.x).map(|it| it.1).sum::<i32>() != 0
    }
}

impl Segment {
    /// From 0 at its start to 1 at its end, and beyond.
    fn along(&self, point: Vec2) -> f32 {
        (point - self.from).dot(self.to - self.from) / (self.to - self.from).length_squared()
    }

    pub(super) fn distance(&self, point: Vec2) -> f32 {
        point.distance(self.from + (self.to - self.from) * self.along(point).clamp(0.0, 1.0))
    }

    pub(super) fn normal(&self) -> Vec2 {
        (self.to - self.from).perp().normalize_or_zero()
    }
}

impl Field {
    /// A field with `margin` texels round the outline, whose distances are exact up to `reach`.
    pub(super) fn new(outline: &Outline, margin: f32, reach: f32) -> Option<Self> {
        let segments = Some(&outline.segments).filter(|it| it.len() <= MOST)?;
        let points = segments.iter().map(|it| (it.from, it.from));
        let (min, max) = points.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        let corner = (min - margin).floor();
        let size = (max + margin).ceil() - corner;
        let (width, height) = (size.x as usize, size.y as usize);
        let mut field = Self {
            corner,
            width,
            height,
            distances: vec![reach; width * height],
            nearest: vec![usize::MAX; width * height],
            sides: vec![0.0; segments.len()],
        };

        for (index, segment) in segments.iter().enumerate() {
            if segments.len() <= INTRICATE {
                let (middle, step) = (segment.from.midpoint(segment.to), segment.normal() * 0.02);
                match [middle + step, middle - step].map(|it| outline.contains(it)) {
                    [true, false] => field.sides[index] = 1.0,
                    [false, true] => field.sides[index] = -1.0,
                    _ => continue,
                }
            }
            let (min, max) = (segment.from.min(segment.to), segment.from.max(segment.to));
            for (texel, point) in field.texels(min - reach, max + reach) {
                let distance = segment.distance(point);
                if distance < field.distances[texel] {
                    (field.distances[texel], field.nearest[texel]) = (distance, index);
                }
            }
        }

        for (row, distances) in field.distances.chunks_mut(width).enumerate() {
            let mut crossings: Vec<_> = outline.crossings(corner.y + row as f32 + 0.5).collect();
            crossings.sort_by(|a, b| b.0.total_cmp(&a.0));
            let mut winding = 0;
            for (column, distance) in distances.iter_mut().enumerate() {
                let x = corner.x + column as f32 + 0.5;
                while let Some(crossing) = crossings.pop_if(|it| it.0 < x) {
                    winding += crossing.1;
                }
                *distance *= if winding == 0 { -1.0 } else { 1.0 };
            }
        }
        Some(field)
    }

    /// The index and the middle of each texel in a box.
    pub(super) fn texels(
        &self,
        min: Vec2,
        max: Vec2,
    ) -> impl Iterator<Item = (usize, Vec2)> + use<> {
        let Self { corner, width, height, .. } = *self;
        let (min, max) = ((min - corner).round(), (max - corner).round());
        let columns = min.x as usize..(max.x as usize).min(width);
        (min.y as usize..(max.y as usize).min(height)).flat_map(move |y| {
            let middle = move |x| corner + Vec2::new(x as f32 + 0.5, y as f32 + 0.5);
            columns.clone().map(move |x| (y * width + x, middle(x)))
        })
    }
}
