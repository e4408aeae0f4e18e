//! Drawing into a part of a kept depth texture only when the outcome would differ.

use std::hash::{DefaultHasher, Hash, Hasher};

use windback_rhi::Compare;

use super::{Shared, StageContext};
use crate::{Draw, FrameTexture, Result, ShaderFile};

impl StageContext<'_> {
    /// Clears the viewport of a [kept](FrameTexture::kept) depth texture, which is the open pass's
    /// only target, and draws a set's [silhouettes](Draw::silhouette) there. It does nothing if
    /// the last frame drew the same there, as it did if nothing in view has changed.
    pub fn redraw_set(&mut self, target: FrameTexture, set: &str, draw: &Draw<'_>) -> Result<()> {
        let place = (self.texture(target)?, self.viewport);
        let drawn = self.digest(set, draw)?.map(|digest| (self.viewpoint, digest));
        if drawn.is_some_and(|drawn| self.shared.scratch.note_drawn(place, drawn)) {
            return Ok(());
        }
        let clear = ShaderFile::own("clear_depth.wgsl");
        self.draw_screen(&Draw { depth_compare: Compare::Always, ..Draw::new(&clear) })?;
        self.draw_set(set, draw)
    }

    /// Of all that the depths depend on; `None` if that includes a material's maps or its WGSL.
    fn digest(&mut self, set: &str, draw: &Draw<'_>) -> Result<Option<u64>> {
        let subject = self.subject(self.shared.scene.find_set(set));
        let Shared { gpu, assets, scene, scratch, stats, .. } = &mut self.shared;
        let list = scratch.draw_list(gpu, assets, scene, &subject, &mut stats.culled)?;
        let mut hasher = DefaultHasher::new();
        (list.transforms_digest(&scene.objects), assets.meshes_revision).hash(&mut hasher);
        for run in list.runs.iter().filter(|run| run.kind.is_among(draw.surfaces)) {
            let variant = assets.bind_material(gpu, run.material)?.1.silhouette();
            if variant.bound.is_some() || !draw.silhouette {
                return Ok(None);
            }
            (run.mesh, &run.instances, variant.double_sided).hash(&mut hasher);
        }
        Ok(Some(hasher.finish()))
    }
}
