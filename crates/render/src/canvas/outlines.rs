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
/// How many sizes are told apart, from one to its double. The next larger is taken, so a soft edge
/// is up to 8% narrower than a pixel. If it were wider, an edge between pixels would have a halo.
const STEPS_FOR_EDGES: f32 = 8.0;
/// The same for a stroke whose width is in pixels, which is then right to about 1%.
const STEPS_FOR_WIDTHS: f32 = 32.0;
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
    /// The bits of its pixels for each unit, each way.
    scale: [u32; 2],
    /// The bits of its width, and whether that is in pixels.
    stroke: Option<(u32, bool, LineJoin, LineCap)>,
}

/// Each with the last gathering that used it.
#[derive(Debug, Default)]
pub(super) struct Meshes {
    all: HashMap<Key, (Feathered, u64)>,
    gatherings: u64,
}

fn stepped(value: f32, steps_an_octave: f32, round: fn(f32) -> f32) -> f32 {
    scalar::exp2(round(scalar::log2(value) * steps_an_octave) / steps_an_octave)
}

impl Meshes {
    /// The fill or a stroke, and its opacity. `scale` is pixels for each of the shape's units, along
    /// its two axes, and `pixel` how many count as one in a stroke's width.
    pub(super) fn get(
        &mut self,
        outline: &Outline,
        stroke: Option<Stroke>,
        scale: Vec2,
        pixel: f32,
    ) -> (&Feathered, f32) {
        let scale = scale.clamp(Vec2::splat(1e-12), Vec2::splat(1e12));
        let pixels =
            stroke.map(|it| it.width * if it.in_pixels { pixel } else { scale.max_element() });
        // What is thinner than a pixel is drawn one wide, and fainter.
        let is_even = stroke.is_some_and(|it| it.in_pixels) || pixels.is_some_and(|it| it < 1.0);
        let scale = scale.map(|it| match is_even {
            true => stepped(it, STEPS_FOR_WIDTHS, f32::round),
            // Rounding, as in a shape that turns, must not move a whole power of two up a step.
            false => stepped(it, STEPS_FOR_EDGES, |steps| (steps - 0.01).ceil()),
        });

        let own_width = stroke.filter(|_| !is_even).map_or(0.0, |it| it.width);
        let reach = (outline.bounds.0.abs().max(outline.bounds.1.abs()) + own_width) * scale;
        let shrink = (LARGEST / reach.max_element()).min(1.0);
        let nib = stroke.zip(pixels).map(|(Stroke { width, join, cap, .. }, pixels)| {
            let width = if is_even { (pixels.max(1.0) * shrink).min(LARGEST) } else { width };
            Nib { width, is_even, join, cap }
        });
        let key = Key {
            digest: outline.digest,
            scale: scale.to_array().map(f32::to_bits),
            stroke: nib.map(|it| (it.width.to_bits(), it.is_even, it.join, it.cap)),
        };
        let make = || (tessellate::feathered(&outline.shape, scale * shrink, shrink, nib), 0);
        let (mesh, used) = self.all.entry(key).or_insert_with(make);
        *used = self.gatherings;
        (mesh, mesh.opacity * pixels.map_or(1.0, |it| it.min(1.0)))
    }

    /// Call it after each gathering.
    pub(super) fn sweep(&mut self) {
        self.gatherings += 1;
        if self.gatherings.is_multiple_of(LIFETIME) {
            self.all.retain(|_, (_, used)| *used + LIFETIME >= self.gatherings);
        }
    }
}
