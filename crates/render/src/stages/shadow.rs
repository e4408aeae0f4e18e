use crate::{
    Draw, FrameInfo, FrameTexture, RenderSets, Result, ShaderFile, Stage, StageContext, Uses,
};

/// "shadow": draws the set "shadow_casters" into the shadow map, if the brightest directional
/// light has shadows.
#[derive(Clone, Debug)]
pub struct ShadowStage {
    shader: ShaderFile,
}

impl Default for ShadowStage {
    fn default() -> Self {
        Self { shader: ShaderFile::own("shadow.wgsl") }
    }
}

impl Stage for ShadowStage {
    fn name(&self) -> &str {
        "shadow"
    }

    fn declare(&self, frame: &FrameInfo, uses: &mut Uses) {
        if frame.sun_shadow.is_some() {
            uses.write(FrameTexture::SHADOW_MAP);
        }
    }

    fn record(&mut self, cx: &mut StageContext<'_>) -> Result<()> {
        let Some(viewpoint) = cx.frame().sun_shadow else { return Ok(()) };
        cx.set_viewpoint(viewpoint);
        cx.draw_set(RenderSets::SHADOW_CASTERS_NAME, &Draw::new(&self.shader).silhouette())
    }
}
