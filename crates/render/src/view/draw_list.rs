use std::cell::OnceCell;
use std::hash::{DefaultHasher, Hasher};
use std::ops::Range;

use windback_rhi::{Buffer, BufferUsage};

use super::cull::cull;
use super::scratch::MirroredBuffer;
use super::slices::Slices;
use crate::assets::Assets;
use crate::assets::material::variant::Kind;
use crate::gpu::{Gpu, Identity};
use crate::scene::objects::Objects;
use crate::{MaterialId, MeshId, RenderScene, RenderSets, Result, Surfaces, Viewpoint};

/// A run of more instances than this is not sorted: they are too small to hide each other much.
const MOST_SORTED: usize = 4096;

/// The instances of one draw call.
#[derive(Clone, Debug)]
pub(crate) struct Run {
    pub(crate) mesh: MeshId,
    pub(crate) material: MaterialId,
    pub(crate) kind: Kind,
    pub(crate) mirrored: bool,
    pub(crate) instances: Range<u32>,
    /// The depth slices that it shows in.
    pub(crate) slices: Range<u8>,
    /// Less is nearer, by its first instance.
    pub(crate) depth_rank: u32,
}

/// What is to be listed.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Subject {
    pub(crate) sets: RenderSets,
    pub(crate) viewpoint: Viewpoint,
    pub(crate) slices: Slices,
    /// Whether it is the camera's. Only then are transparent things sorted from back to front.
    pub(crate) is_camera: bool,
}

/// The objects of a render set that one viewpoint sees. It is worked out again only when either
/// changes, and uploaded only when the outcome differs.
#[derive(Debug, Default)]
pub(crate) struct DrawList {
    /// In no order.
    pub(crate) runs: Vec<Run>,
    /// To be drawn as they are, after the others.
    pub(crate) sorted_runs: Vec<Run>,
    pub(crate) culled: u32,
    /// Each instance's row in the object table.
    instances: Vec<u32>,
    buffer: MirroredBuffer,
    buckets: Vec<Vec<u32>>,
    transforms_digest: OnceCell<u64>,
    /// With the scene, the revision of its objects and that of the materials' kinds.
    made_from: Option<(Subject, (Identity, u64, u64))>,
}

impl DrawList {
    pub(crate) fn is_of(&self, subject: &Subject) -> bool {
        self.made_from.as_ref().is_some_and(|(made, _)| made == subject)
    }

    pub(crate) fn update(
        &mut self,
        gpu: &mut Gpu,
        assets: &Assets,
        scene: &RenderScene,
        subject: &Subject,
    ) -> Result<()> {
        let state = (scene.identity.clone(), scene.objects.revision, assets.kinds_revision);
        if self.is_of(subject) && self.made_from.as_ref().is_some_and(|(_, made)| *made == state) {
            return Ok(());
        }
        (self.made_from, self.transforms_digest) = (None, OnceCell::new());
        self.culled = cull(&scene.objects, subject, &mut self.buckets);
        self.arrange(assets, &scene.objects, subject);
        if !self.instances.is_empty() || self.culled > 0 {
            // Room for the whole set, so that looking round never makes a new buffer. Lights have
            // many lists, each of a small part of a large scene.
            let spare = if subject.is_camera { self.culled } else { self.culled.min(4096) };
            let room = (self.instances.len() + spare as usize) * 4;
            let bytes = bytemuck::cast_slice(&self.instances);
            self.buffer.write(gpu, "instances", BufferUsage::Vertex, bytes, room)?;
        }
        self.made_from = Some((subject.clone(), state));
        Ok(())
    }

    fn arrange(&mut self, assets: &Assets, objects: &Objects, subject: &Subject) {
        let Subject { viewpoint, slices, .. } = subject;
        self.runs.clear();
        self.sorted_runs.clear();
        self.instances.clear();
        let run = |row: u32, start: usize, count: usize, slices, depth_rank| {
            let bucket = objects.culls[row as usize].bucket as usize;
            let batch = &objects.batches[bucket / 2];
            Run {
                mesh: batch.mesh,
                material: batch.material,
                kind: assets.material(batch.material).kind,
                mirrored: bucket % 2 == 1,
                instances: start as u32..(start + count) as u32,
                slices,
                depth_rank,
            }
        };
        let spanned = |row: u32| objects.culls[row as usize].slices(viewpoint, slices);

        // Drawing near things first lets the depth test spare the rest. The direction is one of a
        // few, so that the order, and so the upload, holds while the camera moves.
        let ahead = (viewpoint.forward * 1.5).round();
        let rank = |row: u32| ordered_bits(objects.culls[row as usize].center.dot(ahead));
        let mut transparent = Vec::new();
        for rows in self.buckets.iter_mut().filter(|rows| !rows.is_empty()) {
            let mut whole = run(rows[0], self.instances.len(), rows.len(), spanned(rows[0]), 0);
            if subject.is_camera && whole.kind.is_among(Surfaces::Transparent) {
                transparent.extend(rows.iter().map(|&row| (whole.kind.is_blended(), row)));
                continue;
            }
            if rows.len() <= MOST_SORTED {
                rows.sort_by_cached_key(|&row| rank(row));
            }
            if whole.slices.len() > 1 {
                let join = |a: Range<u8>, b: Range<u8>| a.start.min(b.start)..a.end.max(b.end);
                whole.slices = rows.iter().map(|&row| spanned(row)).fold(whole.slices, join);
            }
            self.instances.extend_from_slice(rows);
            self.runs.push(Run { depth_rank: rank(rows[0]), ..whole });
        }

        // Glass comes first, since it replaces whatever was blended before it. Distance, unlike
        // depth, keeps the order while the camera turns.
        transparent.sort_by_cached_key(|&(is_blended, row)| {
            let offset = objects.culls[row as usize].center - viewpoint.eye;
            let far =
                if viewpoint.perspective { offset.length() } else { offset.dot(viewpoint.forward) };
            (is_blended, !ordered_bits(far), row)
        });
        let transparent: Vec<_> = transparent.into_iter().map(|(_, row)| row).collect();
        let alike = |row: u32| (objects.culls[row as usize].bucket, spanned(row));
        for rows in transparent.chunk_by(|&a, &b| alike(a) == alike(b)) {
            let start = self.instances.len();
            self.sorted_runs.push(run(rows[0], start, rows.len(), spanned(rows[0]), 0));
            self.instances.extend_from_slice(rows);
        }
    }

    pub(crate) fn transforms_digest(&self, objects: &Objects) -> u64 {
        *self.transforms_digest.get_or_init(|| {
            let mut hasher = DefaultHasher::new();
            for &row in &self.instances {
                hasher.write(bytemuck::bytes_of(&objects.transforms[row as usize]));
            }
            hasher.finish()
        })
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
