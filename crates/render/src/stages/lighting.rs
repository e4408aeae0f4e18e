use windback_rhi::{Blend, BlendFactor, BlendOp, Compare};

use crate::{
    Draw, FrameInfo, FrameTexture, Result, ShaderFile, Stage, StageContext, Surfaces, Uses,
};

/// Adds the light to what surfaces give off, of which the fog lets the share in alpha through.
const OVER_EMISSION: Blend = Blend::new(
    BlendOp::Add(BlendFactor::One, BlendFactor::SrcAlpha),
    BlendOp::Add(BlendFactor::Zero, BlendFactor::One),
);

/// "lighting": adds the light of the sky, the directional lights and the lamps to the light buffer,
/// and the fog, in one draw over the pixels that objects cover.
#[derive(Clone, Debug)]
pub struct LightingStage {
    shader: ShaderFile,
}

impl Default for LightingStage {
    fn default() -> Self {
        Self { shader: ShaderFile::own("lighting.wgsl") }
    }
}

impl Stage for LightingStage {
    fn name(&self) -> &str {
        "lighting"
    }

    fn declare(&self, frame: &FrameInfo, uses: &mut Uses) {
        uses.read(FrameTexture::ALBEDO)
            .read(FrameTexture::NORMAL)
            .read(FrameTexture::LINEAR_DEPTH)
            .read_if_written(FrameTexture::OCCLUSION)
            .read_shadows(frame)
            .write(FrameTexture::LIGHT)
            .write(FrameTexture::DEPTH);
    }

    fn record(&mut self, cx: &mut StageContext<'_>) -> Result<()> {
        if !cx.frame().has(Surfaces::Deferred) {
            return Ok(());
        }
        let mut draw = Draw::new(&self.shader)
            .flags(cx.light_flags())
            .flags(cx.frame().shading_flags())
            .input(FrameTexture::ALBEDO)
            .input(FrameTexture::NORMAL)
            .input(FrameTexture::LINEAR_DEPTH)
            .depth_test(Compare::Less);
        if !cx.is_blank(FrameTexture::LIGHT) {
            draw = draw.flags(["OVER_EMISSION"]).blend(OVER_EMISSION);
        }
        if cx.frame().bumps && cx.light_flags().any(|flag| flag.contains("SHADOW")) {
            draw = draw.flags(["BUMPS"]);
        }
        if cx.has(FrameTexture::OCCLUSION) {
            draw = draw.flags(["OCCLUSION"]).input(FrameTexture::OCCLUSION);
        }
        cx.draw_screen(&draw)
    }
}
