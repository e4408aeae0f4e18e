use crate::{
    Draw, FrameInfo, FrameTexture, Result, ShaderFile, Stage, StageContext, Surfaces, Uses,
};

/// "geometry": draws the deferred surfaces into the G-buffer, and what they emit into the light buffer.
#[derive(Clone, Debug)]
pub struct GeometryStage {
    shader: ShaderFile,
}

impl Default for GeometryStage {
    fn default() -> Self {
        Self { shader: ShaderFile::own("geometry.wgsl") }
    }
}

impl Stage for GeometryStage {
    fn name(&self) -> &str {
        "geometry"
    }

    fn declare(&self, _: &FrameInfo, uses: &mut Uses) {
        uses.write(FrameTexture::ALBEDO)
            .write(FrameTexture::NORMAL)
            .write(FrameTexture::LINEAR_DEPTH)
            .write(FrameTexture::LIGHT)
            .write(FrameTexture::DEPTH);
    }

    fn record(&mut self, cx: &mut StageContext<'_>) -> Result<()> {
        // Leaving the light buffer out saves a third of the pass's writes, and lighting a blend.
        if !cx.frame().emissive {
            cx.begin_pass(&[
                FrameTexture::ALBEDO,
                FrameTexture::NORMAL,
                FrameTexture::LINEAR_DEPTH,
                FrameTexture::DEPTH,
            ])?;
        }
        cx.draw_objects(&Draw::new(&self.shader).surfaces(Surfaces::Deferred))
    }
}
