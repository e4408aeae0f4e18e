//! Polygons and paths: one copy of each for a canvas, and their triangles for a view.

use std::collections::HashMap;
use std::hash::Hasher;
use std::sync::Arc;

use windback_math::{PathStep, Shape2d, StableHasher, Vec2, scalar};

use super::tessellate::{self, Feathered, Nib};
use crate::{LineCap, LineJoin, Stroke};

/// A shape is tessellated at about its size in pixels, but no larger than this, within which
/// `f32` still tells a hundredth of a pixel.
const LARGEST: f32 = 65_536.0;
/// How many stretches and widths in pixels are told apart, from one to its double.
const STEPS_AN_OCTAVE: f32 = 32.0;
/// A mesh is freed when it has been unused for this many gatherings, or at most twice as many.
const LIFETIME: u64 = 16;

#[derive(Debug)]
pub(super) struct Outline {
    digest: u64,
    shape: Shape2d,
    pub(super) bounds: (Vec2, Vec2),
}

/// By digest, each with whether it has been asked for since the last sweep.
#[derive(Debug, Default)]
pub(super) struct Outlines(HashMap<u64, (Arc<Outline>, bool)>);

impl Outlines {
    /// `None` if a point is not finite.
    pub(super) fn share(&mut self, shape: &Shape2d) -> Option<Arc<Outline>> {
        let digest = digest(shape)?;
        let (outline, is_used) = self.0.entry(digest).or_insert_with(|| {
            (Arc::new(Outline { digest, shape: shape.clone(), bounds: shape.bounds() }), true)
        });
        *is_used = true;
        Some(outline.clone())
    }

    pub(super) fn sweep(&mut self) {
        self.0.retain(|_, (_, is_used)| std::mem::take(is_used));
    }
}

fn digest(shape: &Shape2d) -> Option<u64> {
    let mut hasher = StableHasher::new();
    let mut add = |kind: u8, points: &[Vec2]| {
        hasher.write_u8(kind);
        for point in points {
            hasher.write_u64(u64::from(point.x.to_bits()) << 32 | u64::from(point.y.to_bits()));
        }
        points.iter().all(|point| point.is_finite())
    };
    let is_finite = match shape {
        Shape2d::Polygon { points } => add(0, points),
        Shape2d::Path { steps } => steps.iter().all(|step| match *step {
            PathStep::Move { to } => add(1, &[to]),
            PathStep::Line { to } => add(2, &[to]),
            PathStep::Quadratic { control, to } => add(3, &[control, to]),
            PathStep::Cubic { first, second, to } => add(4, &[first, second, to]),
            _ => add(5, &[]),
        }),
        _ => false,
    };
    is_finite.then(|| hasher.finish())
}

#[derive(Debug, PartialEq, Eq, Hash)]
struct Key {
    digest: u64,
    /// The bits of how much the shape was enlarged each way.
    stretch: [u32; 2],
    /// The bits of its width, and whether that is in the enlarged space.
    stroke: Option<(u32, bool, LineJoin, LineCap)>,
}

/// Each with the last gathering that used it.
#[derive(Debug, Default)]
pub(super) struct Meshes {
    all: HashMap<Key, (Feathered, u64)>,
    gatherings: u64,
}

/// A mesh, and how its edge is softened at one size.
pub(super) struct Fitted<'a> {
    mesh: &'a Feathered,
    shrink: Vec2,
    /// How far the inner and the outer rim lie outside the edge, in the mesh's units.
    rims: [f32; 2],
    /// Less than 1 for what is thinner than a pixel, and drawn wider than it is.
    pub(super) opacity: f32,
}

fn stepped(value: f32) -> f32 {
    scalar::exp2((scalar::log2(value) * STEPS_AN_OCTAVE).round() / STEPS_AN_OCTAVE)
}

impl Meshes {
    /// The fill, or a stroke. `scale` is pixels for each of the shape's units, along its two axes,
    /// and `pixel` how many count as one in a stroke's width.
    pub(super) fn get(
        &mut self,
        outline: &Outline,
        stroke: Option<Stroke>,
        scale: Vec2,
        pixel: f32,
    ) -> Fitted<'_> {
        let scale = scale.clamp(Vec2::splat(1e-12), Vec2::splat(1e12));
        let shape = Vec2::new(1.0, stepped(scale.y / scale.x));
        let own_width = stroke.filter(|it| !it.in_pixels).map_or(0.0, |it| it.width);
        let reach = (outline.bounds.0.abs().max(outline.bounds.1.abs()) + own_width) * shape;
        let times = scalar::exp2(scalar::log2(scale.x.min(LARGEST / reach.max_element())).ceil());
        let (stretch, pixels_a_unit) = (shape * times, scale.x / times);

        let mut opacity = 1.0;
        let nib = stroke.map(|Stroke { width, in_pixels, join, cap, .. }| {
            let pixels = width * if in_pixels { pixel } else { scale.max_element() };
            opacity = pixels.min(1.0);
            let is_even = in_pixels || pixels < 1.0;
            let even = || stepped((pixels.max(1.0) / pixels_a_unit).min(LARGEST));
            Nib { width: if is_even { even() } else { width }, is_even, join, cap }
        });
        let key = Key {
            digest: outline.digest,
            stretch: stretch.to_array().map(f32::to_bits),
            stroke: nib.map(|it| (it.width.to_bits(), it.is_even, it.join, it.cap)),
        };
        let make = || (tessellate::feathered(&outline.shape, stretch, nib), 0);
        let (mesh, used) = self.all.entry(key).or_insert_with(make);
        *used = self.gatherings;

        let thickness = (mesh.thickness * pixels_a_unit).min(1.0);
        let rims = [-thickness / 2.0, 1.0 - thickness / 2.0].map(|it| it / pixels_a_unit);
        Fitted { mesh, shrink: stretch.recip(), rims, opacity: opacity * thickness }
    }

    /// Call it after each gathering.
    pub(super) fn sweep(&mut self) {
        self.gatherings += 1;
        if self.gatherings.is_multiple_of(LIFETIME) {
            self.all.retain(|_, (_, used)| *used + LIFETIME >= self.gatherings);
        }
    }
}

impl Fitted<'_> {
    /// In the shape's own space, each with whether it is covered, or on the outer rim.
    pub(super) fn corners(&self) -> impl Iterator<Item = (Vec2, bool)> {
        self.mesh.corners.iter().map(|corner| {
            let rim = self.rims[usize::from(corner.is_outer)];
            ((corner.position + corner.outward * rim) * self.shrink, !corner.is_outer)
        })
    }

    pub(super) fn indices(&self) -> &[u32] {
        &self.mesh.indices
    }
}
