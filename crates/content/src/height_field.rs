use windback_math::{Vec2, Vec3};

use crate::{Image, Mesh};

/// The most samples along a side, which keeps a mesh's indices within 32 bits.
const LONGEST: u32 = 16_385;

/// Ground as a grid of heights, centred on the origin. Columns run along X and rows along Z.
#[derive(Clone, Debug, PartialEq)]
pub struct HeightField {
    columns: u32,
    heights: Vec<f32>,
    cell: Vec2,
}

/// Why samples are not a [`HeightField`].
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum HeightFieldError {
    /// There are too few or too many columns or rows.
    #[error("a height field needs 2 to {LONGEST} samples along each side, not {0}x{1}")]
    Samples(u32, u32),
    /// The width or the depth is no length.
    #[error("a height field's width and depth must be from 0.001 to 1e8, not {0}")]
    Size(Vec2),
    /// A height is infinite, not a number, or beyond all reason.
    #[error("the height in column {column} of row {row} is {height}, but must be within 1e8")]
    Height {
        /// Counted from 0.
        column: u32,
        /// Counted from 0.
        row: u32,
        /// What was given.
        height: f32,
    },
}

impl HeightField {
    /// Samples `height(column, row)` over a rectangle that is `size` along X and Z, in metres.
    pub fn from_fn(
        columns: u32,
        rows: u32,
        size: Vec2,
        mut height: impl FnMut(u32, u32) -> f32,
    ) -> Result<Self, HeightFieldError> {
        if ![columns, rows].iter().all(|count| (2..=LONGEST).contains(count)) {
            return Err(HeightFieldError::Samples(columns, rows));
        }
        if !size.to_array().iter().all(|length| (1e-3..=1e8).contains(length)) {
            return Err(HeightFieldError::Size(size));
        }
        let heights = grid(columns, rows).map(|(column, row)| match height(column, row) {
            height @ -1e8..=1e8 => Ok(height),
            height => Err(HeightFieldError::Height { column, row, height }),
        });
        let cell = size / Vec2::new((columns - 1) as f32, (rows - 1) as f32);
        Ok(Self { columns, heights: heights.collect::<Result<_, _>>()?, cell })
    }

    /// One sample for each pixel's stored red value: black is at 0, and white at `size.y`. The top
    /// of the picture is toward -Z.
    pub fn from_image(image: &Image, size: Vec3) -> Result<Self, HeightFieldError> {
        Self::from_fn(image.width(), image.height(), Vec2::new(size.x, size.z), |x, y| {
            image.pixel(x, y).map_or(0.0, |[red, ..]| red * size.y)
        })
    }

    /// The number of samples along X.
    pub fn columns(&self) -> u32 {
        self.columns
    }

    /// The number of samples along Z.
    pub fn rows(&self) -> u32 {
        self.heights.len() as u32 / self.columns
    }

    /// In metres, row by row.
    pub fn heights(&self) -> &[f32] {
        &self.heights
    }

    /// From one sample to the next along X and along Z, in metres.
    pub fn cell(&self) -> Vec2 {
        self.cell
    }
}

fn grid(columns: u32, rows: u32) -> impl Iterator<Item = (u32, u32)> {
    (0..rows).flat_map(move |row| (0..columns).map(move |column| (column, row)))
}

impl From<&HeightField> for Mesh {
    /// Two smoothly shaded triangles a cell, with one texture stretched over them all.
    fn from(field: &HeightField) -> Self {
        let (columns, rows, cell) = (field.columns, field.rows(), field.cell);
        let last = Vec2::new((columns - 1) as f32, (rows - 1) as f32);
        let point = |column: u32, row: u32| {
            let flat = (Vec2::new(column as f32, row as f32) - last * 0.5) * cell;
            Vec3::new(flat.x, field.heights[(row * columns + column) as usize], flat.y)
        };
        let normal = |(x, z): (u32, u32)| {
            let along_x = point((x + 1).min(columns - 1), z) - point(x.saturating_sub(1), z);
            let along_z = point(x, (z + 1).min(rows - 1)) - point(x, z.saturating_sub(1));
            along_z.cross(along_x)
        };
        let uv = |(x, z): (u32, u32)| Vec2::new(x as f32, z as f32) / last;
        let indices = grid(columns - 1, rows - 1).flat_map(|(column, row)| {
            let (near, far) = (row * columns + column, (row + 1) * columns + column);
            [near, far, far + 1, near, far + 1, near + 1]
        });
        Mesh::builder(grid(columns, rows).map(|(x, z)| point(x, z)).collect::<Vec<_>>())
            .normals(grid(columns, rows).map(normal).collect::<Vec<_>>())
            .uvs(grid(columns, rows).map(uv).collect::<Vec<_>>())
            .indices(indices.collect::<Vec<_>>())
            .build()
            .expect("a height field's samples are finite")
    }
}
