use windback_rhi::{Blend, Compare, SamplerDesc};

use crate::{Draw, FrameInfo, FrameTexture, Result, ShaderFile, Stage, StageContext, Uses};

/// "lighting": adds the light of the sky, the directional lights and the lamps to the light buffer,
/// by Blinn-Phong, in one draw over the pixels that objects cover.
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

    fn declare(&self, _: &FrameInfo, uses: &mut Uses) {
        uses.read(FrameTexture::ALBEDO)
            .read(FrameTexture::NORMAL)
            .read(FrameTexture::LINEAR_DEPTH)
            .read_if_written(FrameTexture::SHADOW_MAP)
            .write(FrameTexture::LIGHT)
            .write(FrameTexture::DEPTH);
    }

    fn record(&mut self, cx: &mut StageContext<'_>) -> Result<()> {
        let mut draw = Draw::new(&self.shader)
            .flags(cx.frame().light_flags.iter().copied())
            .flags(cx.frame().panorama.then_some("PANORAMA"))
            .input(FrameTexture::ALBEDO)
            .input(FrameTexture::NORMAL)
            .input(FrameTexture::LINEAR_DEPTH)
            .depth_test(Compare::Less);
        if !cx.is_blank(FrameTexture::LIGHT) {
            draw = draw.blend(Blend::ADD);
        }
        if cx.has(FrameTexture::SHADOW_MAP) {
            draw = draw
                .flags(["SUN_SHADOW"])
                .compared_input(FrameTexture::SHADOW_MAP)
                .sampler(SamplerDesc::linear().compare(Compare::GreaterEqual));
        }
        cx.draw_screen(&draw)
    }
}
