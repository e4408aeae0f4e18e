use crate::{Draw, FrameInfo, FrameTexture, Result, ShaderFile, Stage, StageContext, Uses};

/// "fxaa": smooths the jagged edges of the output, if the camera's `antialias` is on.
#[derive(Clone, Debug)]
pub struct FxaaStage {
    shader: ShaderFile,
}

impl Default for FxaaStage {
    fn default() -> Self {
        Self { shader: ShaderFile::own("fxaa.wgsl") }
    }
}

impl Stage for FxaaStage {
    fn name(&self) -> &str {
        "fxaa"
    }

    fn declare(&self, frame: &FrameInfo, uses: &mut Uses) {
        if frame.camera.antialias {
            uses.read(FrameTexture::OUTPUT).write(FrameTexture::OUTPUT);
        }
    }

    fn record(&mut self, cx: &mut StageContext<'_>) -> Result<()> {
        cx.draw_screen(&Draw::new(&self.shader).input(FrameTexture::OUTPUT))
    }
}
