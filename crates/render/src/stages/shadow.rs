use crate::{Draw, FrameInfo, RenderSets, Result, ShaderFile, Stage, StageContext, Surfaces, Uses};

/// "shadow": draws the set "shadow_casters" into the tiles of the sun's shadow map and the lamps'.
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
        for map in frame.sun_shadows.iter().chain(&frame.lamp_shadows) {
            uses.write(map.texture);
        }
    }

    fn record(&mut self, cx: &mut StageContext<'_>) -> Result<()> {
        let draw = Draw::new(&self.shader).silhouette().surfaces(Surfaces::Shadowing);
        for map in cx.frame().sun_shadows.iter().chain(&cx.frame().lamp_shadows) {
            cx.begin_pass(&[map.texture])?;
            for &(viewpoint, texels) in &map.tiles {
                cx.set_viewpoint(viewpoint);
                cx.set_viewport(texels);
                if map.texture.kept {
                    cx.redraw_set(map.texture, RenderSets::SHADOW_CASTERS_NAME, &draw)?;
                } else {
                    cx.draw_set(RenderSets::SHADOW_CASTERS_NAME, &draw)?;
                }
            }
        }
        Ok(())
    }
}
