use windback_rhi::Blend;

use crate::{Draw, FrameInfo, FrameTexture, Result, ShaderFile, Stage, StageContext, Uses};

/// "lines": draws the scene's [`Lines`](crate::Lines) over the output, if it has any.
#[derive(Clone, Debug)]
pub struct LinesStage {
    shader: ShaderFile,
}

impl Default for LinesStage {
    fn default() -> Self {
        Self { shader: ShaderFile::own("lines.wgsl") }
    }
}

impl Stage for LinesStage {
    fn name(&self) -> &str {
        "lines"
    }

    fn declare(&self, frame: &FrameInfo, uses: &mut Uses) {
        if frame.lines {
            uses.read_if_written(FrameTexture::LINEAR_DEPTH).write(FrameTexture::OUTPUT);
        }
    }

    fn record(&mut self, cx: &mut StageContext<'_>) -> Result<()> {
        let on_top = Draw::new(&self.shader).blend(Blend::PREMULTIPLIED);
        let hidden = match cx.has(FrameTexture::LINEAR_DEPTH) {
            true => on_top.clone().flags(["HIDDEN"]).input(FrameTexture::LINEAR_DEPTH),
            false => on_top.clone(),
        };
        cx.draw_lines(&hidden, &on_top)
    }
}
