use crate::{
    Draw, FrameInfo, FrameTexture, RenderSets, Result, ShaderFile, Stage, StageContext, Uses,
};

/// "geometry": draws render sets into the G-buffer, and what they emit into the light buffer.
#[derive(Clone, Debug)]
pub struct GeometryStage {
    /// The names of the sets to draw: at first, "main".
    pub sets: Vec<String>,
    shader: ShaderFile,
}

impl Default for GeometryStage {
    fn default() -> Self {
        Self { sets: vec![RenderSets::MAIN_NAME.into()], shader: ShaderFile::own("geometry.wgsl") }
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
        self.sets.iter().try_for_each(|set| cx.draw_set(set, &Draw::new(&self.shader)))
    }
}
