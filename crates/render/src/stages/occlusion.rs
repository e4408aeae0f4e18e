use windback_rhi::Format;

use crate::{
    Draw, Extent, FrameInfo, FrameTexture, Look, Result, ShaderFile, Stage, StageContext, Uses,
};

/// The passes go back and forth between these. A texel is the bits of a depth, whose lowest byte
/// gives way to the occlusion once that is known.
const HALVES: [FrameTexture; 2] = [half("occlusion_a"), half("occlusion_b")];

const fn half(name: &'static str) -> FrameTexture {
    FrameTexture::new(name, Format::R32Uint)
        .with_extent(Extent::ViewOver(2))
        .with_look(Look::Distance)
}

/// "occlusion": works out [`FrameTexture::OCCLUSION`] from depth and normals, if the camera has
/// `occlusion`.
#[derive(Clone, Debug)]
pub struct OcclusionStage {
    horizons: ShaderFile,
    filters: ShaderFile,
}

impl Default for OcclusionStage {
    fn default() -> Self {
        Self {
            horizons: ShaderFile::own("occlusion.wgsl"),
            filters: ShaderFile::own("occlusion_filter.wgsl"),
        }
    }
}

impl Stage for OcclusionStage {
    fn name(&self) -> &str {
        "occlusion"
    }

    fn declare(&self, frame: &FrameInfo, uses: &mut Uses) {
        if frame.camera.occlusion.is_some_and(|it| it.radius > 0.0 && it.intensity > 0.0) {
            uses.read(FrameTexture::LINEAR_DEPTH).read(FrameTexture::NORMAL);
            uses.write(HALVES[0]).write(HALVES[1]).write(FrameTexture::OCCLUSION);
        }
    }

    fn record(&mut self, cx: &mut StageContext<'_>) -> Result<()> {
        let Some(occlusion) = cx.frame().camera.occlusion else { return Ok(()) };
        let [a, b] = HALVES;
        let settings = [occlusion.radius, occlusion.intensity, 0.0, 0.0];
        let settings = bytemuck::bytes_of(&settings);
        let filter = |flags: &[&'static str], from| {
            Draw::new(&self.filters).flags(flags.iter().copied()).uniform(settings).input(from)
        };
        let horizons = Draw::new(&self.horizons).uniform(settings).input(a);
        for (to, draw) in [
            (a, filter(&["HALVE"], FrameTexture::LINEAR_DEPTH)),
            (b, horizons.input(FrameTexture::NORMAL)),
            (a, filter(&["BLUR"], b)),
            (b, filter(&["BLUR", "DOWNWARD"], a)),
            (FrameTexture::OCCLUSION, filter(&["DOUBLE"], b).input(FrameTexture::LINEAR_DEPTH)),
        ] {
            cx.begin_pass(&[to])?;
            cx.draw_screen(&draw)?;
        }
        Ok(())
    }
}
