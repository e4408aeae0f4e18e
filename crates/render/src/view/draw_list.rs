use std::ops::Range;

use windback_rhi::{Buffer, BufferUsage};

use super::cull::cull;
use super::scratch::MirroredBuffer;
use crate::gpu::{Gpu, Identity};
use crate::{MaterialId, MeshId, RenderScene, RenderSets, Result, Viewpoint};

/// A run of more instances than this is not sorted: they are too small to hide each other much.
const MOST_SORTED: usize = 4096;

/// The instances of one draw call.
#[derive(Clone, Debug)]
pub(crate) struct Run {
    pub(crate) mesh: MeshId,
    pub(crate) material: MaterialId,
    pub(crate) mirrored: bool,
    pub(crate) instances: Range<u32>,
    /// Less is nearer, by its first instance.
    pub(crate) depth_rank: u32,
}

/// The objects of a render set that one viewpoint sees. It is worked out again only when either
/// changes, and uploaded only when the outcome differs.
#[derive(Debug, Default)]
pub(crate) struct DrawList {
    pub(crate) runs: Vec<Run>,
    pub(crate) culled: u32,
    /// Each instance's row in the object table.
    instances: Vec<u32>,
    buffer: MirroredBuffer,
    buckets: Vec<Vec<u32>>,
    made_from: Option<(Identity, u64, RenderSets, Viewpoint)>,
}

impl DrawList {
    pub(crate) fn update(
        &mut self,
        gpu: &mut Gpu,
        scene: &RenderScene,
        sets: RenderSets,
        viewpoint: &Viewpoint,
    ) -> Result<()> {
        let inputs = Some((scene.identity.clone(), scene.objects.revision, sets, *viewpoint));
        if self.made_from == inputs {
            return Ok(());
        }
        self.made_from = None;
        self.culled = cull(&scene.objects, sets, viewpoint, &mut self.buckets);
        self.runs.clear();
        self.instances.clear();
        // Drawing near things first lets the depth test spare the rest. The direction is one of a
        // few, so that the order, and so the upload, holds while the camera moves.
        let ahead = (viewpoint.forward * 1.5).round();
        let rank = |row: u32| ordered_bits(scene.objects.culls[row as usize].center.dot(ahead));
        for (bucket, rows) in
            self.buckets.iter_mut().enumerate().filter(|(_, rows)| !rows.is_empty())
        {
            if rows.len() <= MOST_SORTED {
                rows.sort_by_cached_key(|&row| rank(row));
            }
            let batch = &scene.objects.batches[bucket / 2];
            let start = self.instances.len() as u32;
            self.instances.extend_from_slice(rows);
            self.runs.push(Run {
                mesh: batch.mesh,
                material: batch.material,
                mirrored: bucket % 2 == 1,
                depth_rank: rank(rows[0]),
                instances: start..self.instances.len() as u32,
            });
        }
        if !self.instances.is_empty() {
            // Room for the whole set, so that looking round never makes a new buffer.
            let room = (self.instances.len() + self.culled as usize) * 4;
            let bytes = bytemuck::cast_slice(&self.instances);
            self.buffer.write(gpu, "instances", BufferUsage::Vertex, bytes, room)?;
        }
        self.made_from = inputs;
        Ok(())
    }

    pub(crate) fn len(&self) -> u32 {
        self.instances.len() as u32
    }

    /// `None` if nothing is in view.
    pub(crate) fn buffer(&self) -> Option<Buffer> {
        self.buffer.get().filter(|_| !self.instances.is_empty())
    }
}

/// Whole numbers in the same order as the floats.
fn ordered_bits(value: f32) -> u32 {
    if value.is_sign_negative() { !value.to_bits() } else { value.to_bits() | 1 << 31 }
}
