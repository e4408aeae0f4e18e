//! Turns what is in view of a sorted canvas into batches.

use windback_content::{DrawVertex, Sampling};
use windback_math::{Affine2, Color, Mat2, Vec2};

use super::outlines::{Meshes, Outline};
use super::{Figure, TileSheet};
use crate::flat::quad::{self, Quad};
use crate::flat::{Batches, Finish, Placement};
use crate::{Blending, Camera2d, Canvas, FrameStats, Paint, Viewpoint2d};

/// How far the point of a mitred corner may reach, in widths of its stroke.
const MITER_REACH: f32 = 4.0;
/// What is larger than this would overflow in a shader.
const LARGEST: f32 = 1e18;

pub(super) struct Gather<'a> {
    canvas: &'a Canvas,
    viewpoint: Viewpoint2d,
    batches: &'a mut Batches,
    meshes: &'a mut Meshes,
    /// The placement for what is in the world's space.
    world: u32,
    /// Of the box round the view, with a margin for soft edges.
    middle: Vec2,
    half: Vec2,
    /// Units for each pixel of a stroke's width.
    pixel: f32,
}

impl<'a> Gather<'a> {
    pub(super) fn new(
        canvas: &'a Canvas,
        viewpoint: Viewpoint2d,
        batches: &'a mut Batches,
        meshes: &'a mut Meshes,
    ) -> Self {
        batches.clear();
        let mut placement = Placement::flat(viewpoint.pixel_from_relative(), viewpoint.size);
        (placement.eye, placement.pixel) = (viewpoint.eye.into(), viewpoint.pixel);
        let (world, (min, max)) = (batches.place(placement), viewpoint.bounds());
        let (middle, scale) = (min.midpoint(max), viewpoint.pixels_per_unit());
        let (half, pixel) = ((max - min) / 2.0 + 1.0 / scale, viewpoint.pixel / scale);
        Self { canvas, viewpoint, batches, meshes, world, middle, half, pixel }
    }

    /// Covers the view with a colour.
    pub(super) fn ground(&mut self, color: Color) {
        let mut quad = Quad::shape(Affine2::from_translation(self.middle), self.half, 0.0, 0.0);
        quad.color = quad::premultiplied(color, Blending::Normal);
        self.batches.quad(self.world, &quad, |_| None);
    }

    /// Counts what is drawn and what is culled.
    pub(super) fn items(&mut self, camera: &Camera2d) -> FrameStats {
        let (canvas, mut counts) = (self.canvas, FrameStats::default());
        let layers = canvas.items.chunk_by(|a, b| a.layer == b.layer);
        for layer in layers.filter(|items| camera.shows(items[0].layer)) {
            for item in layer {
                let is_drawn = match item.is_quad {
                    true => self.quad(canvas.quads[item.index as usize]),
                    false => self.figure(&canvas.figures[item.index as usize]),
                };
                counts.instances += u32::from(is_drawn);
                counts.culled += u32::from(!is_drawn);
            }
        }
        counts
    }

    pub(super) fn lines(&mut self) {
        for line in self.canvas.lines.layers.iter().flatten() {
            let radius = line.width / 2.0 / self.viewpoint.pixels_per_unit();
            let [from, to] = [line.from, line.to].map(|[x, y, _]| Vec2::new(x, y));
            let Some((from, to)) = self.shorten(from, to, radius) else { continue };
            let along = (to - from).normalize_or(Vec2::X);
            let pose = Affine2::from_cols(along, along.perp(), from.midpoint(to));
            let half = Vec2::new(from.distance(to) / 2.0, 0.0) + radius;
            let [r, g, b, a] = line.color.map(|it| f32::from(it) / f32::from(u16::MAX));
            let color = quad::premultiplied(Color::rgba(r, g, b, a), Blending::Normal);
            let quad = Quad { color, ..Quad::shape(pose, half, radius, 0.0) };
            self.batches.quad(self.world, &quad, |_| None);
        }
    }

    /// The part of a line that is near the view, so that a very long one keeps its precision.
    fn shorten(&self, from: Vec2, to: Vec2, margin: f32) -> Option<(Vec2, Vec2)> {
        let [from, to, middle] = [from, to, self.middle].map(|it| it.as_dvec2());
        let (along, half) = (to - from, (self.half + margin).as_dvec2());
        let [a, b] = [middle - half, middle + half].map(|edge| (edge - from) / along);
        let (start, end) = (a.min(b).max_element().max(0.0), a.max(b).min_element().min(1.0));
        (start <= end).then(|| ((from + along * start).as_vec2(), (from + along * end).as_vec2()))
    }

    /// Whether a box may be in view. One with NaN in it is not.
    #[inline]
    fn sees(&self, middle: Vec2, half: Vec2) -> bool {
        (middle - self.middle).abs().cmple(half + self.half).all() && half.x + half.y < LARGEST
    }

    #[inline]
    fn sees_local(&self, transform: Affine2, middle: Vec2, half: Vec2, margin: f32) -> bool {
        let half = transform.x_axis.abs() * half.x + transform.y_axis.abs() * half.y;
        self.sees(transform.transform_point2(middle), half + margin)
    }

    #[inline]
    fn quad(&mut self, mut quad: Quad) -> bool {
        let [a, b, radius, width] = quad.form.map(f32::from_bits);
        let is_shape = quad.flags & quad::SHAPE != 0;
        let matrix2 = Mat2::from_cols_array(&quad.axes);
        if self.viewpoint.grid.is_some() {
            // The two are snapped apart, so that all things with one origin move in one step.
            let (own, stroke) = (Vec2::new(a, b), if radius > 0.0 { 0.0 } else { width / 2.0 });
            // Of a rectangle's stroke, it is the outer corner that lies on the grid.
            let corner = match (is_shape, quad.flags & quad::IN_PIXELS != 0) {
                (false, _) => matrix2 * own,
                (true, false) => (matrix2 * (own + stroke)).abs(),
                (true, true) => (matrix2 * own).abs() + stroke * self.pixel,
            };
            // Quarter turns count, which are never exact.
            let is_upright = [matrix2.x_axis, matrix2.y_axis]
                .iter()
                .all(|axis| axis.abs().min_element() <= 1e-5 * axis.abs().max_element());
            let shift = if is_upright { corner + self.viewpoint.snap(-corner) } else { Vec2::ZERO };
            quad.origin = (self.viewpoint.snap(quad.origin.into()) + shift).into();
        }
        let (middle, half, margin) = match (is_shape, quad.flags & quad::IN_PIXELS != 0) {
            (false, _) => (0.5 - Vec2::new(a, b), Vec2::splat(0.5), 0.0),
            (true, false) => (Vec2::ZERO, Vec2::new(a, b) + width / 2.0, 0.0),
            (true, true) => (Vec2::ZERO, Vec2::new(a, b), width * self.pixel),
        };
        let transform = Affine2 { matrix2, translation: quad.origin.into() };
        let is_seen = self.sees_local(transform, middle, half, margin);
        if is_seen {
            self.batches.quad(self.world, &quad, |flags| self.canvas.image_of(flags));
        }
        is_seen
    }

    fn figure(&mut self, (figure, transform): &(Figure, Affine2)) -> bool {
        let translation = self.viewpoint.snap(transform.translation);
        let transform = Affine2 { translation, ..*transform };
        if !transform.is_finite() || !transform.matrix2.determinant().is_normal() {
            return false;
        }
        match figure {
            Figure::Outline(outline, paint) => self.outline(outline, paint, transform),
            Figure::Tiles(sheet, image, tint) => self.tiles(sheet, *image, *tint, transform),
            Figure::List(list) => {
                let Some((min, max)) = list.bounds() else { return false };
                let is_seen = self.sees_local(transform, min.midpoint(max), (max - min) / 2.0, 0.0);
                if is_seen {
                    self.batches.list(self.world, list, transform, false);
                }
                is_seen
            }
        }
    }

    fn outline(&mut self, outline: &Outline, paint: &Paint, transform: Affine2) -> bool {
        let (units, margin) = match paint.stroke {
            Some(stroke) if stroke.in_pixels => (0.0, stroke.width * MITER_REACH * self.pixel),
            stroke => (stroke.map_or(0.0, |it| it.width * MITER_REACH), 0.0),
        };
        let (min, max) = outline.bounds;
        if !self.sees_local(transform, min.midpoint(max), (max - min) / 2.0 + units, margin) {
            return false;
        }
        let lengths = Vec2::new(transform.x_axis.length(), transform.y_axis.length());
        let scale = lengths * self.viewpoint.pixels_per_unit();
        let fill = paint.fill.map(|color| (color, None));
        let finish = Finish { sampling: Sampling::Smooth, blending: paint.blending, hidden: false };
        for (color, stroke) in fill.into_iter().chain(paint.stroke.map(|it| (it.color, Some(it)))) {
            let (mesh, opacity) = self.meshes.get(outline, stroke, scale, self.viewpoint.pixel);
            let [r, g, b, a] = Color { a: color.a * opacity, ..color }.to_srgb8();
            let vertices = mesh.corners.iter().map(|&(at, is_inner)| DrawVertex {
                position: transform.transform_point2(at).into(),
                uv: [0.0; 2],
                color: [r, g, b, if is_inner { a } else { 0 }],
            });
            self.batches.triangles(self.world, finish, vertices, &mesh.indices);
        }
        true
    }

    fn tiles(&mut self, sheet: &TileSheet, image: u32, tint: Color, transform: Affine2) -> bool {
        let undo = transform.inverse();
        let middle = undo.transform_point2(self.middle);
        let half = undo.x_axis.abs() * self.half.x + undo.y_axis.abs() * self.half.y;
        let mut chunks = sheet.within(middle - half, middle + half).peekable();
        if chunks.peek().is_none() {
            return false;
        }
        let relative = Affine2::from_translation(-self.viewpoint.eye) * transform;
        let mut placement =
            Placement::flat(self.viewpoint.pixel_from_relative() * relative, self.viewpoint.size);
        placement.tint = quad::premultiplied(tint, Blending::Normal)
            .map(|it| f32::from(it) / f32::from(u16::MAX));
        placement.flags = image & quad::PIXELATED;
        let placement = self.batches.place(placement);
        chunks.for_each(|it| self.batches.chunk(placement, it, self.canvas.image_of(image)));
        true
    }
}
