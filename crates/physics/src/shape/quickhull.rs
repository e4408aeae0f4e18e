//! The triangles around a cloud of points, by Barber, Dobkin and Huhdanpaa's quickhull.
//!
//! Points are rounded to a grid of 2³⁰ steps, on which it is exact which side of a triangle one
//! lies. So the surface is always closed and convex, however many points are coplanar or the same.

use std::collections::BTreeMap;

use windback_math::glam::IVec3;
use windback_math::{Aabb, DVec3, Vec3};

use super::SIZES;
use crate::Error;
use crate::numeric::{max, min};

/// The farthest points go in first, so this many are within 0.5% of a ball.
const MOST_VERTICES: usize = 1024;
const STEPS: f64 = (1u32 << 30) as f64;

/// A closed surface over some of the points.
pub(super) struct Wrapping {
    /// Anticlockwise from outside.
    pub(super) triangles: Vec<[u32; 3]>,
    /// In metres: a point that stood out by less was left out.
    pub(super) tolerance: f32,
}

struct Triangle {
    corners: [u32; 3],
    normal: [i64; 3],
    /// The points that lie over it by more than the tolerance.
    outside: Vec<u32>,
    /// The highest of them, and its height in steps.
    peak: (u32, f64),
}

struct Builder {
    grid: Vec<IVec3>,
    /// In steps.
    tolerance: f64,
    triangles: Vec<Triangle>,
}

/// `points` are finite, and there is at least one.
pub(super) fn wrap(points: &[Vec3]) -> Result<Wrapping, Error> {
    let bounds = Aabb::from_points(points.iter().copied());
    let size = bounds.size().max_element();
    let flat = Error::UnsupportedShape(
        "a hull's points lie in one plane; it must be 0.1 mm thick, and a millionth of its length",
    );
    let least = max(0.999 * SIZES.start(), 1e-6 * size);
    if size < least {
        return Err(flat);
    }
    let per_metre = STEPS / f64::from(size);
    let snap = |point: &Vec3| ((point.as_dvec3() - bounds.min.as_dvec3()) * per_metre).as_ivec3();
    let grid: Vec<IVec3> = points.iter().map(snap).collect();
    let ([a, b, c, d], thickness) = tetrahedron(&grid);
    let thickness = (thickness / per_metre) as f32;
    let rounding = 2.0 * f32::EPSILON * bounds.min.abs().max(bounds.max.abs()).max_element();
    if thickness < max(least, 2.0 * rounding) {
        return Err(flat);
    }
    let tolerance = max(min(min(5e-5 * size, 1e-3), 0.01 * thickness), rounding);

    let mut builder =
        Builder { grid, tolerance: f64::from(tolerance) * per_metre, triangles: Vec::new() };
    builder.cover([[a, c, b], [a, b, d], [b, c, d], [c, a, d]], 0..points.len() as u32);
    for _ in 4..MOST_VERTICES {
        let peaks = builder.triangles.iter().map(|triangle| triangle.peak);
        let (point, height) = peaks.fold((0, 0.0), |a, b| if b.1 > a.1 { b } else { a });
        if height == 0.0 {
            break;
        }
        builder.add(point);
    }
    let triangles = builder.triangles.iter().map(|triangle| triangle.corners).collect();
    Ok(Wrapping { triangles, tolerance })
}

/// Four points far apart, the last over the front of the other three, and its height.
fn tetrahedron(grid: &[IVec3]) -> ([u32; 4], f64) {
    let at = |index: u32| grid[index as usize].as_dvec3();
    let best = |score: &dyn Fn(DVec3) -> f64| {
        let scores = (0..grid.len() as u32).map(|index| (index, score(at(index))));
        scores.fold((0, 0.0), |a, b| if b.1 > a.1 { b } else { a }).0
    };
    let a = best(&|point| point.distance_squared(at(0)));
    let b = best(&|point| point.distance_squared(at(a)));
    let c = best(&|point| (point - at(a)).cross(at(b) - at(a)).length_squared());
    let normal = unit(normal(grid, [a, b, c]));
    let d = best(&|point| (point - at(a)).dot(normal).abs());
    let height = (at(d) - at(a)).dot(normal);
    (if height > 0.0 { [a, b, c, d] } else { [a, c, b, d] }, height.abs())
}

fn normal(grid: &[IVec3], corners: [u32; 3]) -> [i64; 3] {
    let [a, b, c] = corners.map(|corner| grid[corner as usize]);
    let [u, v] = [b - a, c - a].map(|edge| edge.to_array().map(i64::from));
    [(1, 2), (2, 0), (0, 1)].map(|(i, j)| u[i] * v[j] - u[j] * v[i])
}

fn unit(normal: [i64; 3]) -> DVec3 {
    DVec3::from(normal.map(|part| part as f64)).normalize_or_zero()
}

impl Triangle {
    /// A point's height over it, times the length of its normal.
    fn rise(&self, grid: &[IVec3], point: u32) -> i128 {
        let offset = grid[point as usize] - grid[self.corners[0] as usize];
        (0..3).map(|axis| i128::from(offset[axis]) * i128::from(self.normal[axis])).sum()
    }
}

impl Builder {
    /// Replaces the triangles that a point sees with a fan from it to their horizon.
    fn add(&mut self, point: u32) {
        let (mut edges, mut orphans) = (BTreeMap::new(), Vec::new());
        self.triangles.retain_mut(|triangle| {
            let is_seen = triangle.rise(&self.grid, point) > 0;
            if is_seen {
                let [a, b, c] = triangle.corners;
                for [from, to] in [[a, b], [b, c], [c, a]] {
                    if edges.remove(&[to, from]).is_none() {
                        edges.insert([from, to], [from, to, point]);
                    }
                }
                orphans.append(&mut triangle.outside);
            }
            !is_seen
        });
        self.cover(edges.into_values(), orphans);
    }

    /// Adds triangles, and gives each point to the one of them that it is highest over.
    fn cover(
        &mut self,
        triangles: impl IntoIterator<Item = [u32; 3]>,
        points: impl IntoIterator<Item = u32>,
    ) {
        let (grid, first) = (&self.grid, self.triangles.len());
        self.triangles.extend(triangles.into_iter().map(|corners| Triangle {
            corners,
            normal: normal(grid, corners),
            outside: Vec::new(),
            peak: (0, 0.0),
        }));
        let added = &mut self.triangles[first..];
        // Rounding here is far less than the tolerance, so a point that is over a plane sees it.
        let plane = |triangle: &Triangle| {
            let normal = unit(triangle.normal);
            (normal, normal.dot(grid[triangle.corners[0] as usize].as_dvec3()))
        };
        let planes: Vec<(DVec3, f64)> = added.iter().map(plane).collect();
        for point in points {
            let at = grid[point as usize].as_dvec3();
            let heights = planes.iter().map(|(normal, level)| normal.dot(at) - level).enumerate();
            let (index, height) = heights.fold((0, 0.0), |a, b| if b.1 > a.1 { b } else { a });
            if height > self.tolerance {
                let triangle = &mut added[index];
                triangle.outside.push(point);
                if height > triangle.peak.1 {
                    triangle.peak = (point, height);
                }
            }
        }
    }
}
