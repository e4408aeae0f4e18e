use windback_rhi::Compare;

use crate::{Draw, FrameInfo, FrameTexture, Result, ShaderFile, Stage, StageContext, Uses};

/// "skybox": draws the sky into the light buffer where no object is.
#[derive(Clone, Debug)]
pub struct SkyboxStage {
    shader: ShaderFile,
}

impl Default for SkyboxStage {
    fn default() -> Self {
        Self { shader: ShaderFile::own("skybox.wgsl") }
    }
}

impl Stage for SkyboxStage {
    fn name(&self) -> &str {
        "skybox"
    }

    fn declare(&self, _: &FrameInfo, uses: &mut Uses) {
        uses.write(FrameTexture::LIGHT).write(FrameTexture::DEPTH);
    }

    fn record(&mut self, cx: &mut StageContext<'_>) -> Result<()> {
        let flags = cx.light_flags().filter(|flag| matches!(*flag, "PANORAMA" | "FOG"));
        cx.draw_screen(&Draw::new(&self.shader).flags(flags).depth_test(Compare::GreaterEqual))
    }
}
