//! Finds which lamps may reach each screen tile and each depth slice, as `lights.wgsl` reads them.
//!
//! Tiles and slices are binned apart, and a pixel takes the lamps that are in both of its bins.
//! The cost is then their sum, not their product, and no list can overflow.

use std::ops::RangeInclusive;

use windback_math::{Sphere, UVec2, Vec2, Vec3};

use crate::Viewpoint;

/// The first and the last slice stay empty, for depths that no lamp reaches.
const SLICES: usize = 512;
const SMALLEST_TILE_SHIFT: u32 = 4;
/// Tiles grow until their bins take no more words than this.
const TILE_WORD_BUDGET: u32 = 1 << 17;

#[derive(Debug, Default)]
pub(crate) struct Bins {
    /// The tiles' bins in rows from the top, then the slices'.
    pub(crate) data: Vec<u32>,
    pub(crate) words: u32,
    pub(crate) tile_shift: u32,
    pub(crate) tile_columns: u32,
    pub(crate) slice_scale: f32,
    pub(crate) slice_bias: f32,
    pub(crate) slices_start: u32,
}

impl Bins {
    pub(crate) const LAST_SLICE: f32 = (SLICES - 1) as f32;

    /// The longest that `data` can be with up to so many lamps.
    pub(crate) fn most_words(lamps: usize, size: UVec2) -> usize {
        let words = lamps.div_ceil(32).max(1);
        let tiles = size.map(|pixels| pixels.div_ceil(1 << SMALLEST_TILE_SHIFT)).element_product();
        (tiles as usize * words).min(TILE_WORD_BUDGET as usize) + SLICES * (words + 1)
    }

    /// `lamps` bound the lamps' light, in the viewpoint's own axes: right, up and ahead.
    pub(crate) fn fill(&mut self, lamps: &[Sphere], viewpoint: &Viewpoint, size: UVec2) {
        self.words = lamps.len().div_ceil(32).max(1) as u32;
        let tiles_at = |shift: u32| size.map(|pixels| pixels.div_ceil(1 << shift));
        self.tile_shift = SMALLEST_TILE_SHIFT;
        while tiles_at(self.tile_shift).element_product() > TILE_WORD_BUDGET / self.words {
            self.tile_shift += 1;
        }
        let tiles = tiles_at(self.tile_shift);
        self.tile_columns = tiles.x;
        self.slices_start = tiles.element_product() * self.words;
        self.data.clear();
        self.data.resize(self.slices_start as usize + SLICES * (self.words as usize + 1), 0);

        let tile_size = viewpoint.half_size * 2.0 * (1 << self.tile_shift) as f32 / size.as_vec2();
        let grid = Grid { viewpoint, tiles, tile_size };
        for (index, lamp) in lamps.iter().enumerate() {
            grid.cover(lamp, |row, columns| {
                for column in columns {
                    let tile = (row * tiles.x + column) * self.words;
                    self.data[tile as usize + index / 32] |= 1 << (index % 32);
                }
            });
        }
        self.fill_slices(lamps, viewpoint);
    }

    fn fill_slices(&mut self, lamps: &[Sphere], viewpoint: &Viewpoint) {
        // The square root makes near slices thinner, as near tiles are.
        let roots = |lamp: &Sphere| {
            let depths = Vec2::new(-lamp.radius, lamp.radius) + lamp.center.z;
            depths.map(|depth| depth.clamp(0.0, viewpoint.far).sqrt())
        };
        let nearest = lamps.iter().map(|lamp| roots(lamp).x).fold(f32::MAX, f32::min);
        let furthest = lamps.iter().map(|lamp| roots(lamp).y).fold(0.0, f32::max);
        self.slice_scale = (SLICES - 3) as f32 / (furthest - nearest).max(furthest * 0.01 + 1e-3);
        self.slice_bias = if lamps.is_empty() { 0.0 } else { 1.5 - nearest * self.slice_scale };

        let stride = self.words as usize + 1;
        let slices = &mut self.data[self.slices_start as usize..];
        for (index, lamp) in lamps.iter().enumerate() {
            let span = roots(lamp) * self.slice_scale + self.slice_bias;
            for slice in (span.x as usize).max(1)..=(span.y as usize).min(SLICES - 2) {
                slices[slice * stride + 1 + index / 32] |= 1 << (index % 32);
            }
        }
        for slice in slices.chunks_exact_mut(stride) {
            let first = slice[1..].iter().position(|&word| word != 0).unwrap_or(0);
            let last = slice[1..].iter().rposition(|&word| word != 0).unwrap_or(0);
            slice[0] = (first | last << 16) as u32;
        }
    }
}

struct Grid<'a> {
    viewpoint: &'a Viewpoint,
    tiles: UVec2,
    /// In the units of the viewpoint's `half_size`.
    tile_size: Vec2,
}

impl Grid<'_> {
    /// Calls `mark` with each row of tiles that the ball may show in, and its columns there.
    fn cover(&self, ball: &Sphere, mut mark: impl FnMut(u32, RangeInclusive<u32>)) {
        // Rows count downward.
        let center = ball.center * Vec3::new(1.0, -1.0, 1.0);
        for row in self.span(1, center, ball.radius).into_iter().flatten() {
            let top = row as f32 * self.tile_size.y - self.viewpoint.half_size.y;
            let (mut center, mut radius) = (center, ball.radius);
            // What of a ball lies beyond a plane is within the ball round their circle.
            for (edge, outward) in [(top, -1.0), (top + self.tile_size.y, 1.0)] {
                let (normal, offset) = match self.viewpoint.perspective {
                    true => (Vec3::new(0.0, outward, -outward * edge).normalize(), 0.0),
                    false => (Vec3::Y * outward, -outward * edge),
                };
                let outside = normal.dot(center) + offset;
                if outside > 0.0 {
                    center -= normal * outside;
                    radius = (radius * radius - outside * outside).max(0.0).sqrt();
                }
            }
            if let Some(columns) = self.span(0, center, radius) {
                mark(row, columns);
            }
        }
    }

    /// The tiles along one axis of the screen that a ball spans.
    fn span(&self, axis: usize, center: Vec3, radius: f32) -> Option<RangeInclusive<u32>> {
        let (side, ahead) = (center[axis], center.z);
        let (low, high) = match self.viewpoint.perspective {
            true => tangent_slopes(side, ahead, radius)?,
            false => (side - radius, side + radius),
        };
        let tile = |edge: f32| (edge + self.viewpoint.half_size[axis]) / self.tile_size[axis];
        let (first, last) = (tile(low), tile(high));
        (last >= 0.0).then(|| first as u32..=(last as u32).min(self.tiles[axis] - 1))
    }
}

/// The slopes of the two lines from the origin that touch a circle, unless it is all behind.
fn tangent_slopes(side: f32, ahead: f32, radius: f32) -> Option<(f32, f32)> {
    let tangent_squared = side * side + ahead * ahead - radius * radius;
    if tangent_squared <= 0.0 {
        return Some((f32::NEG_INFINITY, f32::INFINITY));
    }
    let tangent = tangent_squared.sqrt();
    let slope = |turn: f32| {
        let run = ahead * tangent - turn * side * radius;
        (run > 0.0).then(|| (side * tangent + turn * ahead * radius) / run)
    };
    match (slope(-1.0), slope(1.0)) {
        (None, None) => None,
        (low, high) => Some((low.unwrap_or(f32::NEG_INFINITY), high.unwrap_or(f32::INFINITY))),
    }
}

#[cfg(test)]
mod tests {
    use windback_math::{Affine3A, Rng};

    use super::*;
    use crate::Camera;

    const SIZE: UVec2 = UVec2::new(1270, 715);

    /// What `lighting.wgsl` does.
    fn lamps_at(bins: &Bins, pixel: UVec2, depth: f32) -> Vec<usize> {
        let tile = (pixel.y >> bins.tile_shift) * bins.tile_columns + (pixel.x >> bins.tile_shift);
        let slice =
            (depth.sqrt() * bins.slice_scale + bins.slice_bias).clamp(0.0, Bins::LAST_SLICE);
        let tile = &bins.data[(tile * bins.words) as usize..];
        let slice = &bins.data[(bins.slices_start + slice as u32 * (bins.words + 1)) as usize..];
        let lamps = (slice[0] & 0xffff) as usize * 32..((slice[0] >> 16) as usize + 1) * 32;
        lamps.filter(|i| tile[i / 32] & slice[1 + i / 32] & (1 << (i % 32)) != 0).collect()
    }

    /// How many lamps reach random points, and how many their bins hold. None may be missed.
    fn reaching_and_binned(camera: &Camera, lamps: &[Sphere], rng: &mut Rng) -> (usize, usize) {
        let viewpoint = Viewpoint::new(camera, Affine3A::IDENTITY, SIZE.x as f32 / SIZE.y as f32);
        let mut bins = Bins::default();
        bins.fill(lamps, &viewpoint, SIZE);
        let (mut reaching, mut binned) = (0, 0);
        for _ in 0..3000 {
            let pixel = SIZE.map(|pixels| rng.next_u32() % pixels);
            let depth = rng.range(0.1..40.0);
            let ray = viewpoint.ray((pixel.as_vec2() + 0.5) / SIZE.as_vec2());
            let point = viewpoint.to_local(ray.at(depth / -ray.direction.z));
            let found = lamps_at(&bins, pixel, depth);
            binned += found.len();
            for (index, lamp) in lamps.iter().enumerate() {
                if lamp.center.distance(point) < lamp.radius * 0.999 {
                    assert!(found.contains(&index), "{lamp:?} is missed at {pixel}, {depth} m");
                    reaching += 1;
                }
            }
        }
        (reaching, binned)
    }

    fn random_lamps(rng: &mut Rng, count: usize, largest: f32) -> Vec<Sphere> {
        let (min, max) = (Vec3::new(-25.0, -15.0, -8.0), Vec3::new(25.0, 15.0, 45.0));
        (0..count).map(|_| Sphere::new(rng.point(min, max), rng.range(0.5..largest))).collect()
    }

    #[test]
    fn no_lamp_that_reaches_a_point_is_missing_from_its_bins() {
        let mut rng = Rng::new(1);
        for camera in [Camera::default(), Camera::perspective(2.6), Camera::orthographic(20.0)] {
            for (count, largest) in [(5, 40.0), (300, 12.0), (1500, 3.0)] {
                let lamps = random_lamps(&mut rng, count, largest);
                assert!(reaching_and_binned(&camera, &lamps, &mut rng).0 > 100);
            }
        }
    }

    #[test]
    fn a_point_pays_for_little_more_than_the_lamps_that_reach_it() {
        let mut rng = Rng::new(2);
        let lamps = random_lamps(&mut rng, 500, 6.0);
        let (reaching, binned) = reaching_and_binned(&Camera::orthographic(20.0), &lamps, &mut rng);
        // A tile and a slice cut out the cylinder round a ball, which is 1.5 times its volume.
        assert!(binned < reaching * 2, "{binned} binned for {reaching} that reach");
    }
}
