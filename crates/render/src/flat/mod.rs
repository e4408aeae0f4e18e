//! Draws flat things in order, for a canvas, an overlay, or the signs of a 3D scene.

mod clip;
pub(crate) mod quad;
mod record;
mod stream;
mod uploads;

use std::ops::Range;
use std::sync::{Arc, Weak};

use bytemuck::{Pod, Zeroable};
use windback_content::{DrawList, DrawVertex, Image, Sampling};
use windback_math::{Affine2, Mat4, UVec2, Vec2, Vec4};
use windback_rhi::CommandList;

use crate::Blending;
use crate::canvas::tiles::Chunk;
use quad::Quad;
use stream::Stream;
pub(crate) use uploads::FlatUploads;

/// `Placement` in `flat.wgsl`, padded to the alignment of uniforms.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Placement {
    clip_from_local: [f32; 16],
    depth_from_local: [f32; 4],
    axes: [f32; 4],
    pub(crate) tint: [f32; 4],
    pub(crate) eye: [f32; 2],
    pub(crate) pixel: f32,
    pub(crate) flags: u32,
    padding: [f32; 32],
}

impl Placement {
    /// Without the padding.
    const SIZE: u32 = 128;

    /// For triangles in space. `depth_from_local` gives metres along the camera's axis.
    pub(crate) fn spatial(clip_from_local: Mat4, depth_from_local: Vec4) -> Self {
        Self {
            clip_from_local: clip_from_local.to_cols_array(),
            depth_from_local: depth_from_local.into(),
            tint: [1.0; 4],
            pixel: 1.0,
            ..Self::zeroed()
        }
    }

    /// For a target of this size.
    pub(crate) fn flat(pixel_from_local: Affine2, size: UVec2) -> Self {
        let scale = Vec2::new(2.0, -2.0) / size.as_vec2();
        let Affine2 { matrix2, translation } = pixel_from_local;
        let [x, y] =
            [matrix2.x_axis, matrix2.y_axis].map(|it| (it * scale).extend(0.0).extend(0.0));
        let origin = (translation * scale + Vec2::new(-1.0, 1.0)).extend(0.5).extend(1.0);
        let clip_from_local = Mat4::from_cols(x, y, Vec4::ZERO, origin);
        Self { axes: matrix2.to_cols_array(), ..Self::spatial(clip_from_local, Vec4::ZERO) }
    }
}

/// How triangles are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Finish {
    pub(crate) sampling: Sampling,
    pub(crate) blending: Blending,
    /// Whether a scene's nearer surfaces hide them.
    pub(crate) hidden: bool,
}

/// One draw call. It keeps nothing alive, so what its maker lets go of is freed.
#[derive(Debug)]
struct Run {
    placement: u32,
    image: Option<Weak<Image>>,
    /// Of quads, or of indices.
    range: Range<u32>,
    kind: Kind,
}

#[derive(Debug)]
enum Kind {
    /// With the number of its pictures' image, if it has any.
    Quads {
        image: Option<u32>,
        has_shapes: bool,
    },
    Triangles(Finish),
    Chunk(Weak<Chunk>),
}

/// Draw calls in order, and what they read. It is filled with no device.
#[derive(Debug, Default)]
pub(crate) struct Batches {
    runs: Vec<Run>,
    placements: Stream<Placement>,
    quads: Stream<Quad>,
    vertices: Stream<DrawVertex>,
    indices: Stream<u32>,
    groups: record::Groups,
    draws: CommandList,
    polygon: Vec<DrawVertex>,
}

impl Batches {
    pub(crate) fn clear(&mut self) {
        self.runs.clear();
        self.placements.clear();
        self.quads.clear();
        self.vertices.clear();
        self.indices.clear();
    }

    /// Gives the number by which the other methods name it.
    pub(crate) fn place(&mut self, placement: Placement) -> u32 {
        self.placements.items.push(placement);
        self.placements.len() - 1
    }

    /// `find` gives the image that the quad's flags name, and is called once for a run.
    #[inline]
    pub(crate) fn quad<'a>(
        &mut self,
        placement: u32,
        quad: &Quad,
        find: impl FnOnce(u32) -> Option<&'a Arc<Image>>,
    ) {
        let is_shape = quad.flags & quad::SHAPE != 0;
        let own = (!is_shape).then_some(quad.flags >> quad::IMAGE_SHIFT);
        let index = self.quads.len();
        self.quads.items.push(*quad);
        if let Some(last) = self.runs.last_mut().filter(|last| last.placement == placement)
            && let Kind::Quads { image, has_shapes } = &mut last.kind
            && (*image == own || is_shape || image.is_none())
        {
            if image.is_none() && !is_shape {
                (*image, last.image) = (own, find(quad.flags).map(Arc::downgrade));
            }
            *has_shapes |= is_shape;
            last.range.end = index + 1;
            return;
        }
        let image = own.and_then(|_| find(quad.flags)).map(Arc::downgrade);
        let kind = Kind::Quads { image: own, has_shapes: is_shape };
        self.runs.push(Run { placement, image, range: index..index + 1, kind });
    }

    pub(crate) fn chunk(&mut self, placement: u32, chunk: &Arc<Chunk>, image: Option<&Arc<Image>>) {
        let (image, kind) = (image.map(Arc::downgrade), Kind::Chunk(Arc::downgrade(chunk)));
        self.runs.push(Run { placement, image, range: 0..chunk.count(), kind });
    }

    /// Adds triangles with no image.
    pub(crate) fn triangles(
        &mut self,
        placement: u32,
        finish: Finish,
        vertices: impl Iterator<Item = DrawVertex>,
        indices: &[u32],
    ) {
        let (base, start) = (self.vertices.len(), self.indices.len());
        self.vertices.items.extend(vertices);
        self.indices.items.extend(indices.iter().map(|index| base + index));
        self.end_triangles(placement, finish, None, start);
    }

    /// Adds a list, moved by `transform` after it has been clipped.
    pub(crate) fn list(
        &mut self,
        placement: u32,
        list: &DrawList,
        transform: Affine2,
        hidden: bool,
    ) {
        let (base, corners) = (self.vertices.len(), list.vertices());
        self.vertices.items.extend_from_slice(corners);
        for batch in list.batches() {
            let start = self.indices.len();
            let indices = &list.indices()[batch.indices.start as usize..batch.indices.end as usize];
            match batch.brush.clip {
                None => self.indices.items.extend(indices.iter().map(|index| base + index)),
                Some(rect) => self.clipped(base, corners, indices, rect),
            }
            let finish =
                Finish { sampling: batch.brush.sampling, blending: Blending::Normal, hidden };
            self.end_triangles(placement, finish, batch.brush.image.as_ref(), start);
        }
        if transform != Affine2::IDENTITY {
            for vertex in &mut self.vertices.items[base as usize..] {
                vertex.position = transform.transform_point2(vertex.position.into()).into();
            }
        }
    }

    /// `corners` have been added at `base`.
    fn clipped(&mut self, base: u32, corners: &[DrawVertex], indices: &[u32], rect: (Vec2, Vec2)) {
        for triangle in indices.as_chunks::<3>().0 {
            let own = triangle.map(|index| corners[index as usize]);
            if own.iter().all(|corner| clip::is_within(corner, rect)) {
                self.indices.items.extend(triangle.map(|index| base + index));
                continue;
            }
            self.polygon.extend(own);
            clip::cut(&mut self.polygon, rect);
            let first = self.vertices.len();
            self.vertices.items.append(&mut self.polygon);
            let fan = (first + 2..self.vertices.len()).flat_map(|last| [first, last - 1, last]);
            self.indices.items.extend(fan);
        }
    }

    /// Makes a run of the indices from `start` on, or adds them to the last.
    fn end_triangles(
        &mut self,
        placement: u32,
        mut finish: Finish,
        image: Option<&Arc<Image>>,
        start: u32,
    ) {
        let range = start..self.indices.len();
        if image.is_none() {
            finish.sampling = Sampling::Smooth;
        }
        match self.runs.last_mut() {
            _ if range.is_empty() => {}
            Some(last)
                if last.placement == placement
                    && matches!(last.kind, Kind::Triangles(it) if it == finish)
                    && last.image.as_ref().map(Weak::as_ptr) == image.map(Arc::as_ptr) =>
            {
                last.range.end = range.end;
            }
            _ => {
                let image = image.map(Arc::downgrade);
                self.runs.push(Run { placement, image, range, kind: Kind::Triangles(finish) });
            }
        }
    }
}
