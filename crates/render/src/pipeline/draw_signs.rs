use windback_math::Affine2;

use super::{Shared, StageContext};
use crate::{FrameTexture, Result};

impl StageContext<'_> {
    /// Draws the scene's signs into `target`, in a pass of their own, from far to near and then
    /// those on top. They are hidden by [`FrameTexture::LINEAR_DEPTH`], if the stage reads that.
    pub fn draw_signs(&mut self, target: FrameTexture) -> Result<()> {
        let depth = self.texture(FrameTexture::LINEAR_DEPTH).ok();
        let texture = self.texture(target)?;
        self.end_pass();
        let Shared { gpu, assets, scene, scratch, commands, .. } = &mut self.shared;
        let placed = scene.signs.iter().filter_map(|it| Some((it, it.placement(&self.viewpoint)?)));
        let mut placed: Vec<_> = placed.collect();
        placed.sort_by(|a, b| a.0.on_top.cmp(&b.0.on_top).then(b.1.0.total_cmp(&a.1.0)));

        let batches = &mut scratch.signs;
        batches.clear();
        for (sign, (_, placement)) in placed {
            let placement = batches.place(placement);
            batches.list(placement, &sign.list, Affine2::IDENTITY, depth.is_some() && !sign.on_top);
        }
        let format = gpu.device.texture_desc(texture)?.format;
        let mut draws = std::mem::take(batches.record(gpu, assets, commands, format, depth)?);
        self.begin_pass(&[target])?;
        self.commands().append(&mut draws);
        Ok(())
    }
}
