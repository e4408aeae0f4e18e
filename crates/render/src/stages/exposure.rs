use windback_math::scalar;
use windback_rhi::{Format, SamplerDesc};

use crate::{
    Draw, Extent, FrameInfo, FrameTexture, Look, Result, ShaderFile, Stage, StageContext, Uses,
};

/// Each holds the mean of log luminance over a part of the picture, and that part's weight.
const METER: FrameTexture = square("exposure_meter", Format::Rg16Float, 64);
const ZONES: FrameTexture = square("exposure_zones", Format::Rg16Float, 8);
/// Each holds the bits of a float: a half float would round a short frame's change away.
const NEXT: FrameTexture = square("exposure_next", Format::R32Uint, 1).with_look(Look::Distance);
const LAST: FrameTexture =
    square("exposure_last", Format::R32Uint, 1).with_look(Look::Distance).kept();

const fn square(name: &'static str, format: Format, side: u32) -> FrameTexture {
    FrameTexture::new(name, format).with_extent(Extent::Texels(side, side))
}

/// "exposure": meters the light buffer and adapts [`FrameTexture::EXPOSURE`] to it, if the camera
/// has `auto_exposure`.
#[derive(Clone, Debug)]
pub struct ExposureStage {
    shader: ShaderFile,
}

impl Default for ExposureStage {
    fn default() -> Self {
        Self { shader: ShaderFile::own("exposure.wgsl") }
    }
}

impl Stage for ExposureStage {
    fn name(&self) -> &str {
        "exposure"
    }

    fn declare(&self, frame: &FrameInfo, uses: &mut Uses) {
        if frame.camera.auto_exposure.is_some() {
            uses.read(FrameTexture::LIGHT).write(METER).write(ZONES).write(NEXT).write(LAST);
            uses.write(FrameTexture::EXPOSURE);
        }
    }

    fn record(&mut self, cx: &mut StageContext<'_>) -> Result<()> {
        let frame = cx.frame();
        let Some(auto) = frame.camera.auto_exposure else { return Ok(()) };
        let share = |time: f32| match time > 0.0 {
            true => 1.0 - scalar::exp(-frame.elapsed / time),
            false => 1.0,
        };
        let settings = [
            [-auto.darken_limit, auto.brighten_limit],
            [share(auto.darken_time), share(auto.brighten_time)],
            [scalar::log2(0.18) + auto.compensation, 0.0],
            [0.0; 2],
        ];
        let pass =
            |flag| Draw::new(&self.shader).flags([flag]).uniform(bytemuck::bytes_of(&settings));

        cx.begin_pass(&[METER])?;
        cx.draw_screen(&pass("METER").input(FrameTexture::LIGHT).sampler(SamplerDesc::linear()))?;
        cx.begin_pass(&[ZONES])?;
        cx.draw_screen(&pass("ZONES").input(METER))?;
        cx.begin_pass(&[NEXT])?;
        cx.draw_screen(&pass("ADAPT").input(ZONES).input(LAST))?;
        cx.begin_pass(&[FrameTexture::EXPOSURE, LAST])?;
        cx.draw_screen(&pass("KEEP").input(NEXT))
    }
}
