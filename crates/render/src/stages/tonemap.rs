use crate::camera::SRGB_GAMMA;
use crate::{
    Draw, FrameInfo, FrameTexture, Result, ShaderFile, Stage, StageContext, ToneCurve, Uses,
};

/// "tonemap": turns the light buffer into the output by the camera's tone curve and gamma.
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
        uses.read(FrameTexture::LIGHT).write(FrameTexture::OUTPUT);
    }

    fn record(&mut self, cx: &mut StageContext<'_>) -> Result<()> {
        let camera = &cx.frame().camera;
        let curve = match camera.tone_curve {
            ToneCurve::Neutral => Some("NEUTRAL"),
            ToneCurve::Reinhard => Some("REINHARD"),
            ToneCurve::Clamp => None,
        };
        let gamma = (camera.gamma != SRGB_GAMMA).then_some("GAMMA");
        cx.draw_screen(
            &Draw::new(&self.shader).flags(curve).flags(gamma).input(FrameTexture::LIGHT),
        )
    }
}
