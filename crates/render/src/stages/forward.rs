use crate::{
    Draw, FrameInfo, FrameTexture, Result, ShaderFile, Stage, StageContext, Surfaces, Uses,
};

/// "forward": lights solid surfaces as it draws them, on the same depth as the deferred ones. It
/// adds their normals and depths to the G-buffer's, for the effects that follow.
#[derive(Clone, Debug)]
pub struct ForwardStage {
    /// What it draws: at first those that the G-buffer cannot hold.
    pub surfaces: Surfaces,
    shader: ShaderFile,
}

impl ForwardStage {
    /// One that draws these surfaces.
    pub fn new(surfaces: Surfaces) -> Self {
        Self { surfaces, shader: ShaderFile::own("forward.wgsl") }
    }
}

impl Default for ForwardStage {
    fn default() -> Self {
        Self::new(Surfaces::Forward)
    }
}

impl Stage for ForwardStage {
    fn name(&self) -> &str {
        "forward"
    }

    fn declare(&self, frame: &FrameInfo, uses: &mut Uses) {
        // With no geometry stage, later ones still count on the textures.
        if self.surfaces != Surfaces::Forward || frame.has(self.surfaces) {
            uses.read_shadows(frame)
                .write(FrameTexture::LIGHT)
                .write(FrameTexture::NORMAL)
                .write(FrameTexture::LINEAR_DEPTH)
                .write(FrameTexture::DEPTH);
        }
    }

    fn record(&mut self, cx: &mut StageContext<'_>) -> Result<()> {
        let draw = Draw::new(&self.shader).flags(cx.light_flags()).flags(["SOLID"]);
        cx.draw_objects(&draw.surfaces(self.surfaces))
    }
}
