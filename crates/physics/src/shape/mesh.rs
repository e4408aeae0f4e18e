//! Triangle meshes and height fields.

use std::sync::Arc;

use windback_math::{Aabb, Vec2, Vec3};
use windback_spatial::{MeshError, TriangleMesh};

use super::{Form, PLACES, SIZES, Shape};
use crate::error::{Error, check, check_each};
use crate::numeric::{max, min};

/// In metres: how far below its lowest sample a height field is still solid.
const BEDROCK: f32 = 2.0;
/// In a height field. It is what a mesh can hold.
const MOST_CELLS: usize = 1 << 26;

/// Shared triangles, at a scale.
#[derive(Debug)]
pub(crate) struct Mesh {
    triangles: TriangleMesh,
    grid: Option<Grid>,
    pub(super) scale: Vec3,
    /// Scaled.
    pub(super) bounds: Aabb,
}

/// How a height field's vertices are laid out: row by row, with two triangles to a cell.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Grid {
    /// Cells along X and Z.
    cells: [usize; 2],
    cell_size: Vec2,
}

impl PartialEq for Mesh {
    fn eq(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.triangles, &other.triangles);
        (self.scale, self.grid) == (other.scale, other.grid)
            && (std::ptr::eq(ours.indices(), theirs.indices())
                || (ours.indices() == theirs.indices() && ours.vertices() == theirs.vertices()))
    }
}

impl Shape {
    /// Triangles that are solid from both sides, for static and kinematic bodies.
    ///
    /// Triangles that touch are one smooth surface, whether or not they share vertices. Their
    /// winding does not matter, and bodies pass through one of no area.
    ///
    /// # Errors
    /// If there is no triangle, an index names no vertex, or a vertex is not finite.
    pub fn mesh(vertices: Vec<Vec3>, indices: Vec<[u32; 3]>) -> Result<Self, Error> {
        Mesh::shape(TriangleMesh::new(vertices, indices)?, None, Vec3::ONE)
    }

    /// Ground that is solid from below, for static and kinematic bodies. It is centred on the
    /// origin in X and Z.
    ///
    /// `heights` has `rows` rows, from -Z to +Z, of `columns` samples, from -X to +X. `cell_size` is
    /// the distance between samples along X and Z. A cell's diagonal runs from its first sample.
    ///
    /// # Errors
    /// If there are fewer than two rows or columns, `heights` is of another length than their
    /// product, or a number is out of range.
    pub fn height_field(
        columns: usize,
        rows: usize,
        heights: &[f32],
        cell_size: Vec2,
    ) -> Result<Self, Error> {
        if columns < 2 || rows < 2 {
            return Err(Error::UnsupportedShape("a height field needs two rows and two columns"));
        }
        if columns.checked_mul(rows) != Some(heights.len()) {
            return Err(Error::SampleCount { columns, rows, found: heights.len() });
        }
        let cells = [columns - 1, rows - 1];
        if cells[0] * cells[1] > MOST_CELLS {
            return Err(MeshError::TooLarge(2 * cells[0] * cells[1]).into());
        }
        check("a height field's cell_size", cell_size.x, SIZES)?;
        check("a height field's cell_size", cell_size.y, SIZES)?;
        heights.iter().try_for_each(|&height| check("a height field's height", height, PLACES))?;

        let middle = Vec2::new(cells[0] as f32, cells[1] as f32) * 0.5;
        let vertex = |(index, &height): (usize, &f32)| {
            let at = Vec2::new((index % columns) as f32, (index / columns) as f32) - middle;
            Vec3::new(at.x * cell_size.x, height, at.y * cell_size.y)
        };
        let halves = |cell: usize| {
            let (near, far) = (cell + cell / cells[0], cell + cell / cells[0] + columns);
            [[near, far, far + 1], [near, far + 1, near + 1]].map(|half| half.map(|at| at as u32))
        };
        let vertices = heights.iter().enumerate().map(vertex).collect();
        let indices = (0..cells[0] * cells[1]).flat_map(halves).collect();
        Mesh::shape(
            TriangleMesh::new(vertices, indices)?,
            Some(Grid { cells, cell_size }),
            Vec3::ONE,
        )
    }
}

impl Mesh {
    fn shape(triangles: TriangleMesh, grid: Option<Grid>, scale: Vec3) -> Result<Shape, Error> {
        check_each("the size of a mesh's scale", scale.abs(), 1e-8..=1e8)?;
        let (from, to) = (triangles.bounds().min * scale, triangles.bounds().max * scale);
        check_each("a mesh's vertex", from, PLACES)?;
        check_each("a mesh's vertex", to, PLACES)?;
        let bounds = Aabb::new(from.min(to), from.max(to));
        Ok(Shape(Form::Mesh(Arc::new(Self { triangles, grid, scale, bounds }))))
    }

    pub(super) fn scaled(&self, scale: Vec3) -> Result<Shape, Error> {
        Self::shape(self.triangles.clone(), self.grid, self.scale * scale)
    }

    /// Before scaling.
    pub(super) fn triangles(&self) -> &TriangleMesh {
        &self.triangles
    }

    /// A box around all that is solid.
    pub(super) fn solid_bounds(&self) -> Aabb {
        let depth = if self.grid.is_some() { BEDROCK.copysign(self.scale.y) } else { 0.0 };
        let Aabb { min, max } = self.bounds;
        self.bounds.union(&Aabb::new(min - Vec3::Y * depth, max - Vec3::Y * depth))
    }

    /// Gives the index and scaled corners of each triangle that may meet a box.
    #[inline]
    pub(crate) fn visit(&self, region: Aabb, mut visit: impl FnMut(u32, [Vec3; 3])) {
        let (from, to) = (region.min / self.scale, region.max / self.scale);
        let region = Aabb::new(from.min(to), from.max(to));
        let mut found = |index, corners: [Vec3; 3]| visit(index, corners.map(|at| at * self.scale));
        let Some(grid) = &self.grid else {
            return self
                .triangles
                .in_box(region)
                .for_each(|(index, corners)| found(index, corners));
        };
        if !region.intersects(&self.triangles.bounds()) {
            return;
        }
        let (first, last) = (grid.cell(region.min).0, grid.cell(region.max).0);
        for row in first[1]..=last[1] {
            for column in first[0]..=last[0] {
                let index = 2 * (row * grid.cells[0] + column) as u32;
                for (index, [a, b, c]) in (index..).zip(self.halves(grid, [column, row])) {
                    let (low, high) = (min(min(a.y, b.y), c.y), max(max(a.y, b.y), c.y));
                    if low <= region.max.y && high >= region.min.y {
                        found(index, [a, b, c]);
                    }
                }
            }
        }
    }

    /// If a point is in the ground of a height field, the upward normal of the triangle over it, and
    /// how far under that plane it is.
    pub(crate) fn burial(&self, point: Vec3) -> Option<(Vec3, f32)> {
        let grid = self.grid.as_ref().filter(|_| self.solid_bounds().contains_point(point))?;
        let (cell, within) = grid.cell(point / self.scale);
        let [a, b, c] = self.halves(grid, cell)[usize::from(within.x > within.y)];
        let normal = ((b - a).cross(c - a) / self.scale).try_normalize()?;
        let depth = (a * self.scale - point).dot(normal);
        (depth > 0.0).then_some((normal, depth))
    }

    #[inline]
    fn halves(&self, grid: &Grid, [column, row]: [usize; 2]) -> [[Vec3; 3]; 2] {
        let (vertices, columns) = (self.triangles.vertices(), grid.cells[0] + 1);
        let (near, far) = (row * columns + column, (row + 1) * columns + column);
        let (first, last) = (vertices[near], vertices[far + 1]);
        [[first, vertices[far], last], [first, last, vertices[near + 1]]]
    }
}

impl Grid {
    /// The column and row of the cell nearest to a point, and where the point is from its corner.
    #[inline]
    fn cell(&self, point: Vec3) -> ([usize; 2], Vec2) {
        let middle = Vec2::new(self.cells[0] as f32, self.cells[1] as f32) * 0.5;
        let at = Vec2::new(point.x, point.z) / self.cell_size + middle;
        let cell = [0, 1].map(|axis| (at[axis] as usize).min(self.cells[axis] - 1));
        (cell, at - Vec2::new(cell[0] as f32, cell[1] as f32))
    }
}
