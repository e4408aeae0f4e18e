use std::ops::Range;

use windback_math::Vec3;

use super::draw_list::Subject;
use super::slices::Slices;
use crate::Viewpoint;
use crate::scene::objects::{Cull, Objects};

/// A frustum laid out so that the compiler tests four planes at a time.
struct Planes {
    normal: [[f32; 8]; 3],
    abs_normal: [[f32; 8]; 3],
    offset: [f32; 8],
    eye: Vec3,
}

impl Planes {
    fn new(viewpoint: &Viewpoint) -> Self {
        let planes = viewpoint.relative_frustum().planes;
        let planes: [_; 8] = std::array::from_fn(|lane| planes[lane % 6]);
        let normal = [0, 1, 2].map(|axis| planes.map(|plane| plane.normal[axis]));
        Self {
            normal,
            abs_normal: normal.map(|lanes| lanes.map(f32::abs)),
            offset: planes.map(|plane| plane.offset),
            eye: viewpoint.eye,
        }
    }

    #[inline]
    fn touch(&self, cull: &Cull) -> bool {
        let (center, half) = (cull.center - self.eye, cull.half_size);
        let ([x, y, z], [abs_x, abs_y, abs_z]) = (&self.normal, &self.abs_normal);
        let mut inside = true;
        for lane in 0..8 {
            let distance = x[lane] * center.x + y[lane] * center.y + z[lane] * center.z;
            let reach = abs_x[lane] * half.x + abs_y[lane] * half.y + abs_z[lane] * half.z;
            inside &= distance + reach + self.offset[lane] >= 0.0;
        }
        inside
    }
}

impl Cull {
    /// The depth slices that the object shows in.
    #[inline]
    pub(super) fn slices(&self, viewpoint: &Viewpoint, slices: &Slices) -> Range<u8> {
        let depth = (self.center - viewpoint.eye).dot(viewpoint.forward);
        slices.spanned(depth, self.half_size.dot(viewpoint.forward.abs()))
    }
}

/// Sorts the rows of the objects in view into buckets, and counts those out of view. Each of the
/// scene's buckets has one for each depth slice, and one more for what crosses between slices.
pub(crate) fn cull(objects: &Objects, subject: &Subject, buckets: &mut Vec<Vec<u32>>) -> u32 {
    let Subject { sets, viewpoint, slices, .. } = subject;
    let stride = if slices.count() > 1 { slices.count() + 1 } else { 1 };
    buckets.resize_with(objects.batches.len() * 2 * stride, Vec::new);
    buckets.iter_mut().for_each(Vec::clear);
    let planes = Planes::new(viewpoint);
    let mut culled = 0;
    for (row, object) in objects.culls.iter().enumerate() {
        if !object.sets.intersects(*sets) {
            continue;
        }
        if !planes.touch(object) {
            culled += 1;
            continue;
        }
        let mut bucket = object.bucket as usize * stride;
        if stride > 1 {
            let spanned = object.slices(viewpoint, slices);
            bucket += if spanned.len() == 1 { spanned.start.into() } else { slices.count() };
        }
        buckets[bucket].push(row as u32);
    }
    culled
}
