use windback_math::Aabb;
use windback_rhi::{Format, Rect, Texture, TextureDesc};

use super::objects::Objects;
use crate::assets::Assets;
use crate::gpu::{Gpu, Identity};
use crate::{Owned, Result};

/// As in `objects.wgsl`. Three texels each must fit the narrowest texture limit, 2048.
const OBJECTS_PER_ROW: usize = 512;
const WORDS_PER_ROW: usize = OBJECTS_PER_ROW / 64;

/// A scene's transforms on the GPU. They lie in a texture, since the floor has no storage buffers,
/// so that a draw needs only four bytes an instance: its place in the table.
#[derive(Debug, Default)]
pub(crate) struct ObjectTable {
    texture: Option<Owned<Texture>>,
    rows: usize,
    /// The renderer, and the revision of its meshes, that the objects' boxes came from.
    meshes: Option<(Identity, u64)>,
}

impl ObjectTable {
    /// Brings the boxes and the texture up to date with the objects that moved.
    pub(crate) fn update(
        &mut self,
        gpu: &mut Gpu,
        assets: &Assets,
        objects: &mut Objects,
    ) -> Result<Texture> {
        let needed = objects.len().div_ceil(OBJECTS_PER_ROW).max(1);
        if needed > self.rows || needed * 8 < self.rows {
            self.rows = needed.next_power_of_two();
        }
        let (width, height) = (OBJECTS_PER_ROW as u32 * 3, self.rows as u32);
        let desc = TextureDesc::new("objects", Format::Rgba32Float, width, height);
        let (texture, is_new) = gpu.ensure_texture(&mut self.texture, &desc)?;
        if is_new {
            objects.mark_all_moved();
        }

        let meshes = Some((gpu.identity.clone(), assets.meshes_revision));
        objects.update_bounds(self.meshes != meshes, |batch| {
            let bounds = assets.meshes.get(batch.mesh)?.bounds;
            let margin = assets.material(batch.material).bounds_margin;
            Some(Aabb::new(bounds.min - margin, bounds.max + margin))
        });
        self.meshes = meshes;

        for (start, rect) in moved_rects(&objects.moved) {
            let count = (rect.width / 3 * rect.height) as usize;
            let bytes = bytemuck::cast_slice(&objects.transforms[start..start + count]);
            gpu.device.write_texture_rect(texture, rect, bytes)?;
        }
        objects.moved.fill(0);
        Ok(texture)
    }
}

/// In each row, the span from the first object that moved to the last, with full rows joined.
/// Each comes with the number of its first object.
fn moved_rects(moved: &[u64]) -> Vec<(usize, Rect)> {
    let mut rects: Vec<(usize, Rect)> = Vec::new();
    for (row, words) in moved.chunks(WORDS_PER_ROW).enumerate() {
        let mut in_use = words.iter().enumerate().filter(|(_, word)| **word != 0);
        let Some(low) = in_use.next() else { continue };
        let high = in_use.next_back().unwrap_or(low);
        let first = low.0 * 64 + low.1.trailing_zeros() as usize;
        let count = (high.0 + 1) * 64 - high.1.leading_zeros() as usize - first;
        let rect = Rect::new(first as u32 * 3, row as u32, count as u32 * 3, 1);
        match rects.last_mut() {
            Some((_, above))
                if count == OBJECTS_PER_ROW
                    && (above.width, above.y + above.height) == (rect.width, rect.y) =>
            {
                above.height += 1;
            }
            _ => rects.push((row * OBJECTS_PER_ROW + first, rect)),
        }
    }
    rects
}
