use windback_rhi::SamplerDesc;

use crate::camera::SRGB_GAMMA;
use crate::{
    Draw, FrameInfo, FrameTexture, Result, ShaderFile, Stage, StageContext, ToneCurve, Uses,
};

/// "tonemap": turns the light buffer into the output by the camera's tone curve and gamma, with the
/// bloom and the automatic exposure, if there are any.
#[derive(Clone, Debug)]
pub struct TonemapStage {
    shader: ShaderFile,
}

impl Default for TonemapStage {
    fn default() -> Self {
        Self { shader: ShaderFile::own("tonemap.wgsl") }
    }
}

impl Stage for TonemapStage {
    fn name(&self) -> &str {
        "tonemap"
    }

    fn declare(&self, _: &FrameInfo, uses: &mut Uses) {
        uses.read(FrameTexture::LIGHT)
            .read_if_written(FrameTexture::BLOOM)
            .read_if_written(FrameTexture::EXPOSURE)
            .write(FrameTexture::OUTPUT);
    }

    fn record(&mut self, cx: &mut StageContext<'_>) -> Result<()> {
        let FrameInfo { camera, size, .. } = cx.frame();
        let curve = match camera.tone_curve {
            ToneCurve::Neutral => Some("NEUTRAL"),
            ToneCurve::Filmic => Some("FILMIC"),
            ToneCurve::Reinhard => Some("REINHARD"),
            ToneCurve::Clamp => None,
        };
        let gamma = (camera.gamma != SRGB_GAMMA).then_some("GAMMA");
        let to_bloom = 0.5 / FrameTexture::BLOOM.size(*size).as_vec2();
        let scatter = [to_bloom.x, to_bloom.y, camera.bloom.unwrap_or_default().intensity, 0.0];

        let mut draw = Draw::new(&self.shader).flags(curve).flags(gamma).input(FrameTexture::LIGHT);
        if cx.has(FrameTexture::BLOOM) {
            draw = draw
                .flags(["BLOOM"])
                .input(FrameTexture::BLOOM)
                .sampler(SamplerDesc::linear())
                .uniform(bytemuck::bytes_of(&scatter));
        }
        if cx.has(FrameTexture::EXPOSURE) {
            draw = draw.flags(["AUTO_EXPOSURE"]).input(FrameTexture::EXPOSURE);
        }
        cx.draw_screen(&draw)
    }
}
