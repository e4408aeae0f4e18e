use std::ops::Range;
use std::sync::Arc;

use windback_math::{Color, Vec2};

use crate::Image;

/// Flat, coloured and textured triangles, to be blended in order, whichever way they wind.
///
/// Whoever hands one over says what its units are. For a screen they are physical pixels from the
/// top left; for a node they are its own units, with Y up.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DrawList {
    vertices: Vec<DrawVertex>,
    indices: Vec<u32>,
    batches: Vec<DrawBatch>,
}

/// A corner of a triangle in a [`DrawList`].
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct DrawVertex {
    /// In the list's units.
    pub position: [f32; 2],
    /// From 0 to 1 across the image, from its top left.
    pub uv: [f32; 2],
    /// sRGB with straight alpha. It multiplies the image.
    pub color: [u8; 4],
}

/// What a run of triangles is drawn with.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Brush {
    /// With none, white. Images are told apart by their addresses, so a renderer uploads each once.
    pub image: Option<Arc<Image>>,
    /// How the image is read.
    pub sampling: Sampling,
    /// The least and greatest corners of all that may be drawn on, in the list's units.
    pub clip: Option<(Vec2, Vec2)>,
}

/// How an image is read between its pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub enum Sampling {
    /// Neighbours are blended.
    #[default]
    Smooth,
    /// Each pixel is a sharp square.
    Pixelated,
    /// The image is a distance field, whose edge is sharp at any size. The median of red, green and
    /// blue is one half on the edge, and rises by a sixteenth for each pixel further inside.
    Distance,
}

/// Triangles of a [`DrawList`] that one draw call can draw.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DrawBatch {
    /// What they share.
    pub brush: Brush,
    /// Their part of [`DrawList::indices`].
    pub indices: Range<u32>,
}

impl DrawVertex {
    /// A corner at `position` that shows the image at `uv`.
    pub fn new(position: Vec2, uv: Vec2, color: Color) -> Self {
        Self { position: position.into(), uv: uv.into(), color: color.to_srgb8() }
    }
}

impl Brush {
    /// One that shows an image, and does not clip.
    pub fn new(image: Arc<Image>, sampling: Sampling) -> Self {
        Self { image: Some(image), sampling, clip: None }
    }

    /// Sets [`clip`](Self::clip).
    pub fn with_clip(self, clip: impl Into<Option<(Vec2, Vec2)>>) -> Self {
        Self { clip: clip.into(), ..self }
    }
}

impl PartialEq for Brush {
    fn eq(&self, other: &Self) -> bool {
        let key = |it: &Self| (it.image.as_ref().map(Arc::as_ptr), it.sampling, it.clip);
        key(self) == key(other)
    }
}

impl DrawList {
    /// Adds triangles, each as three places in `vertices`. One that names a place beyond them is
    /// left out. They join the last batch if its brush is the same.
    pub fn triangles(&mut self, brush: &Brush, vertices: &[DrawVertex], triangles: &[[u32; 3]]) {
        let (base, start) = (self.vertices.len() as u32, self.indices.len() as u32);
        let whole = triangles.iter().filter(|it| it.iter().all(|&at| at < vertices.len() as u32));
        self.indices.extend(whole.flatten().map(|at| base + at));
        let end = self.indices.len() as u32;
        if end == start {
            return;
        }
        self.vertices.extend_from_slice(vertices);
        match self.batches.last_mut() {
            Some(last) if last.brush == *brush => last.indices.end = end,
            _ => self.batches.push(DrawBatch { brush: brush.clone(), indices: start..end }),
        }
    }

    /// Adds an upright rectangle between two opposite `corners`, which show the image at `uv`.
    pub fn rectangle(&mut self, brush: &Brush, corners: [Vec2; 2], uv: [Vec2; 2], color: Color) {
        let color = color.to_srgb8();
        let vertices = [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(x, y)| DrawVertex {
            position: [corners[x].x, corners[y].y],
            uv: [uv[x].x, uv[y].y],
            color,
        });
        self.triangles(brush, &vertices, &[[0, 1, 2], [0, 2, 3]]);
    }

    /// Empties it, and keeps its memory.
    pub fn clear(&mut self) {
        self.vertices.clear();
        self.indices.clear();
        self.batches.clear();
    }

    /// Whether it has no triangle.
    pub fn is_empty(&self) -> bool {
        self.indices.is_empty()
    }

    /// The corners of all its triangles.
    pub fn vertices(&self) -> &[DrawVertex] {
        &self.vertices
    }

    /// Three places in [`vertices`](Self::vertices) for each triangle.
    pub fn indices(&self) -> &[u32] {
        &self.indices
    }

    /// In the order of drawing.
    pub fn batches(&self) -> &[DrawBatch] {
        &self.batches
    }

    /// The least and greatest corners of a box round its vertices, if it has any.
    pub fn bounds(&self) -> Option<(Vec2, Vec2)> {
        let points = self.vertices.iter().map(|vertex| Vec2::from(vertex.position));
        points.map(|at| (at, at)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
    }
}
