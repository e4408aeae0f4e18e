use windback_rhi::{Blend, SamplerDesc};

use crate::{
    Draw, FrameInfo, FrameTexture, Result, ShaderFile, Stage, StageContext, Surfaces, Uses,
};

/// "backdrop": copies the light buffer, with ever more blurred mips, for glass to show.
#[derive(Clone, Debug)]
pub struct BackdropStage {
    shader: ShaderFile,
}

impl Default for BackdropStage {
    fn default() -> Self {
        Self { shader: ShaderFile::own("backdrop.wgsl") }
    }
}

impl Stage for BackdropStage {
    fn name(&self) -> &str {
        "backdrop"
    }

    fn declare(&self, frame: &FrameInfo, uses: &mut Uses) {
        if frame.has(Surfaces::Glass) {
            uses.read(FrameTexture::LIGHT)
                .read(FrameTexture::LINEAR_DEPTH)
                .write(FrameTexture::BACKDROP);
        }
    }

    fn record(&mut self, cx: &mut StageContext<'_>) -> Result<()> {
        if !cx.sees(Surfaces::Glass)? {
            return Ok(());
        }
        let draw = Draw::new(&self.shader).input(FrameTexture::LIGHT);
        cx.draw_screen(&draw.input(FrameTexture::LINEAR_DEPTH))?;
        cx.make_mips(FrameTexture::BACKDROP)
    }
}

/// "transparent": lights blended surfaces and glass, from back to front.
#[derive(Clone, Debug)]
pub struct TransparentStage {
    shader: ShaderFile,
}

impl Default for TransparentStage {
    fn default() -> Self {
        Self { shader: ShaderFile::own("forward.wgsl") }
    }
}

impl Stage for TransparentStage {
    fn name(&self) -> &str {
        "transparent"
    }

    fn declare(&self, frame: &FrameInfo, uses: &mut Uses) {
        if frame.has(Surfaces::Transparent) {
            uses.read_shadows(frame).write(FrameTexture::LIGHT).write(FrameTexture::DEPTH);
        }
        if frame.has(Surfaces::Glass) {
            uses.read(FrameTexture::BACKDROP);
        }
    }

    fn record(&mut self, cx: &mut StageContext<'_>) -> Result<()> {
        let mut draw = Draw::new(&self.shader)
            .flags(cx.light_flags())
            .surfaces(Surfaces::Transparent)
            .blend(Blend::PREMULTIPLIED);
        if cx.has(FrameTexture::BACKDROP) {
            draw = draw.input(FrameTexture::BACKDROP).sampler(SamplerDesc::linear());
        }
        cx.draw_objects(&draw)
    }
}
