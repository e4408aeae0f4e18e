use crate::pipeline::texture::holds_whole_numbers;
use crate::{Draw, FrameInfo, FrameTexture, Look, Result, ShaderFile, Stage, StageContext, Uses};

/// Draws a texture over the output. A view adds it after its pipeline, as when it shows one.
pub(crate) struct InspectStage {
    texture: FrameTexture,
    shader: ShaderFile,
}

impl InspectStage {
    pub(crate) fn new(texture: FrameTexture) -> Self {
        Self { texture, shader: ShaderFile::own("inspect.wgsl") }
    }
}

impl Stage for InspectStage {
    fn name(&self) -> &str {
        "inspect"
    }

    fn declare(&self, _: &FrameInfo, uses: &mut Uses) {
        uses.read(self.texture).write(FrameTexture::OUTPUT);
    }

    fn record(&mut self, cx: &mut StageContext<'_>) -> Result<()> {
        let flag = match self.texture.look {
            Look::Color => "COLOR",
            Look::Light => "LIGHT",
            Look::Normal => "NORMAL",
            Look::Distance => "DISTANCE",
            Look::Depth => "DEPTH",
            Look::Grey => "GREY",
            Look::Label => "LABEL",
        };
        let whole = holds_whole_numbers(self.texture.format).then_some("WHOLE_NUMBERS");
        cx.draw_screen(&Draw::new(&self.shader).flags([flag]).flags(whole).input(self.texture))
    }
}
