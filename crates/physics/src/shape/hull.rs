//! Convex polyhedra.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use wide::f32x4;
use windback_math::{Aabb, DVec3, Vec3};

use super::quickhull::{self, Wrapping};
use super::{Form, Mass, Outline, PLACES, Shape};
use crate::error::{Error, check_each};
use crate::numeric::{max, to_local};

/// The most corners of a face's [`sketch`](Hull::sketch).
pub(crate) const SKETCH: usize = 8;

/// A convex polyhedron, in its mass frame.
#[derive(Debug, PartialEq)]
pub(crate) struct Hull {
    vertices: Vec<Vec3>,
    faces: Vec<Face>,
    /// Indices of vertices, in the runs that faces name.
    corners: Vec<u32>,
    edges: Vec<[u32; 2]>,
    /// For each vertex, the faces that meet there.
    fans: Vec<Vec<Blade>>,
    wide_vertices: Columns,
    wide_normals: Columns,
    pub(super) bounds: Aabb,
    pub(super) lever: f32,
    pub(super) mass: Mass,
}

// It holds no NaN. With `Eq`, `Arc` compares addresses before contents.
impl Eq for Hull {}

/// The hull lies where `point.dot(normal) <= distance`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Face {
    pub(crate) normal: Vec3,
    pub(crate) distance: f32,
    corners: [u32; 2],
    sketch: [u32; 2],
}

/// A face at one of its vertices, and the directions of its two edges from there.
#[derive(Clone, Debug, PartialEq)]
struct Blade {
    face: u32,
    edges: [Vec3; 2],
}

/// Vectors four at a time, by axis. Spare lanes repeat the last.
#[derive(Debug, PartialEq)]
struct Columns(Vec<[f32x4; 3]>);

impl Shape {
    /// The least convex shape around some points, which may repeat or lie inside.
    ///
    /// Of more than 1,024 corners it keeps those that stand out most.
    ///
    /// # Errors
    /// If a point is not finite, or they all lie within 0.1 mm of one plane.
    pub fn convex_hull(points: &[Vec3]) -> Result<Self, Error> {
        if points.len() < 4 {
            return Err(Error::UnsupportedShape("a hull needs at least four points"));
        }
        points.iter().try_for_each(|&point| check_each("a hull's point", point, PLACES))?;
        Ok(Self(Form::Hull(Arc::new(Hull::new(points, &quickhull::wrap(points)?)))))
    }
}

impl Hull {
    fn new(points: &[Vec3], wrapping: &Wrapping) -> Self {
        let place = |corners: &[u32; 3]| corners.map(|at| points[at as usize].as_dvec3());
        let triangles: Vec<[DVec3; 3]> = wrapping.triangles.iter().map(place).collect();
        let mass = Mass::within(&triangles);
        let (centre, axes) = mass.pose();

        let (mut vertices, mut faces, mut corners) = (Vec::new(), Vec::new(), Vec::new());
        let (mut numbers, mut outline) = (BTreeMap::new(), Outline::default());
        for (normal, members) in flats(wrapping, &triangles) {
            outline.wrap(normal, members.iter().map(|&at| (points[at as usize], at)));
            outline.thin(wrapping.tolerance, usize::MAX);
            if outline.corners().len() < 3 {
                continue;
            }
            let mut run = |outline: &Outline| {
                let start = corners.len() as u32;
                corners.extend(outline.corners().map(|at| {
                    *numbers.entry(at).or_insert_with(|| {
                        vertices.push(to_local(&axes, points[at as usize] - centre));
                        vertices.len() as u32 - 1
                    })
                }));
                [start, corners.len() as u32]
            };
            let whole = run(&outline);
            outline.thin(0.0, SKETCH);
            let sketch = run(&outline);
            let heights = members.iter().map(|&at| (points[at as usize] - centre).dot(normal));
            let (normal, distance) = (to_local(&axes, normal), heights.fold(0.0, max));
            faces.push(Face { normal, distance, corners: whole, sketch });
        }

        let (mut edges, mut fans) = (BTreeSet::new(), vec![Vec::new(); vertices.len()]);
        for (face, Face { corners: [start, end], .. }) in (0..).zip(&faces) {
            let rim = &corners[*start as usize..*end as usize];
            for (index, &at) in rim.iter().enumerate() {
                let ends = [1, rim.len() - 1].map(|step| rim[(index + step) % rim.len()]);
                let way = |end: u32| (vertices[end as usize] - vertices[at as usize]).normalize();
                fans[at as usize].push(Blade { face, edges: ends.map(way) });
                edges.insert([at.min(ends[0]), at.max(ends[0])]);
            }
        }
        let normals: Vec<Vec3> = faces.iter().map(|face| face.normal).collect();
        Self {
            wide_vertices: Columns::new(&vertices),
            wide_normals: Columns::new(&normals),
            bounds: Aabb::from_points(vertices.iter().copied()),
            lever: vertices.iter().map(|vertex| vertex.length()).fold(0.0, max),
            edges: edges.into_iter().collect(),
            vertices,
            faces,
            corners,
            fans,
            mass,
        }
    }

    pub(crate) fn vertices(&self) -> &[Vec3] {
        &self.vertices
    }

    pub(crate) fn faces(&self) -> &[Face] {
        &self.faces
    }

    /// The ends of each edge, once.
    pub(crate) fn edges(&self) -> impl Iterator<Item = [Vec3; 2]> {
        self.edges.iter().map(|ends| ends.map(|end| self.vertices[end as usize]))
    }

    /// Anticlockwise from outside.
    pub(crate) fn corners(&self, face: &Face) -> impl ExactSizeIterator<Item = Vec3> {
        self.run(face.corners)
    }

    /// Like `corners`, but of many only the few that stand out most.
    pub(crate) fn sketch(&self, face: &Face) -> impl ExactSizeIterator<Item = Vec3> {
        self.run(face.sketch)
    }

    fn run(&self, [start, end]: [u32; 2]) -> impl ExactSizeIterator<Item = Vec3> {
        self.corners[start as usize..end as usize].iter().map(|&at| self.vertices[at as usize])
    }

    /// A vertex that lies farthest in a direction.
    #[inline]
    pub(crate) fn farthest(&self, direction: Vec3) -> Vec3 {
        self.vertices[self.wide_vertices.farthest(direction)]
    }

    /// The face that a plane would meet, coming from a unit direction: the one most like the plane
    /// of those that hold the farthest vertex and its most level edge.
    pub(crate) fn facing(&self, direction: Vec3) -> &Face {
        const FLUSH: f32 = 0.9995;
        let nearest = &self.faces[self.wide_normals.farthest(direction)];
        if nearest.normal.dot(direction) > FLUSH {
            return nearest;
        }
        let mut best = ((f32::NEG_INFINITY, 0.0), nearest);
        for &Blade { face, edges: [u, v] } in &self.fans[self.wide_vertices.farthest(direction)] {
            let face = &self.faces[face as usize];
            let score = (max(u.dot(direction), v.dot(direction)), face.normal.dot(direction));
            if score > best.0 {
                best = (score, face);
            }
        }
        best.1
    }
}

/// Each set of triangles that lie in one plane, as its normal and its points.
fn flats(wrapping: &Wrapping, triangles: &[[DVec3; 3]]) -> Vec<(Vec3, BTreeSet<u32>)> {
    let edges = |index: usize| {
        let [a, b, c] = wrapping.triangles[index];
        [[a, b], [b, c], [c, a]]
    };
    let all = 0..triangles.len();
    let owners: BTreeMap<[u32; 2], usize> =
        all.clone().flat_map(|index| edges(index).map(|edge| (edge, index))).collect();
    let areas: Vec<DVec3> = triangles.iter().map(|&[a, b, c]| (b - a).cross(c - a)).collect();
    // A large triangle knows its plane better than a small one.
    let mut seeds: Vec<usize> = all.collect();
    seeds.sort_by(|&a, &b| areas[b].length_squared().total_cmp(&areas[a].length_squared()));

    let (mut taken, mut flats) = (vec![false; triangles.len()], Vec::new());
    for seed in seeds {
        let Some(normal) = areas[seed].try_normalize().filter(|_| !taken[seed]) else { continue };
        let lies_flat = |corner: &DVec3| {
            (*corner - triangles[seed][0]).dot(normal).abs() <= f64::from(wrapping.tolerance)
        };
        let (mut open, mut area, mut members) = (vec![seed], DVec3::ZERO, BTreeSet::new());
        taken[seed] = true;
        while let Some(index) = open.pop() {
            area += areas[index];
            members.extend(wrapping.triangles[index]);
            for next in edges(index).map(|[from, to]| owners[&[to, from]]) {
                if !taken[next] && triangles[next].iter().all(lies_flat) {
                    taken[next] = true;
                    open.push(next);
                }
            }
        }
        flats.push((area.normalize_or(normal).as_vec3(), members));
    }
    flats
}

impl Columns {
    fn new(vectors: &[Vec3]) -> Self {
        let column = |four: &[Vec3], axis: usize| {
            f32x4::from([0, 1, 2, 3].map(|lane: usize| four[lane.min(four.len() - 1)][axis]))
        };
        Self(vectors.chunks(4).map(|four| [0, 1, 2].map(|axis| column(four, axis))).collect())
    }

    /// The index of one whose dot product with `direction` is greatest. It is never a spare lane,
    /// since the first of equals wins.
    #[inline]
    fn farthest(&self, direction: Vec3) -> usize {
        let [u, v, w] = direction.to_array().map(f32x4::splat);
        let mut here = f32x4::from([0.0, 1.0, 2.0, 3.0]);
        let (mut most, mut places) = (f32x4::splat(f32::NEG_INFINITY), f32x4::ZERO);
        for &[x, y, z] in &self.0 {
            let along = x * u + y * v + z * w;
            let farther = along.simd_gt(most);
            (most, places) = (farther.select(along, most), farther.select(here, places));
            here += f32x4::splat(4.0);
        }
        let (most, places) = (most.to_array(), places.to_array());
        let lane = (1..4).fold(0, |best, lane| if most[lane] > most[best] { lane } else { best });
        places[lane] as usize
    }
}
