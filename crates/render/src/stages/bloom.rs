use windback_math::scalar;
use windback_rhi::{Blend, BlendFactor, BlendOp, SamplerDesc, Wrap};

use crate::{
    Bloom, Draw, Extent, FrameInfo, FrameTexture, Result, ShaderFile, Stage, StageContext, Uses,
};

/// Each is half the size of the one before. Light that goes down to one and comes back up is
/// blurred with a standard deviation of one of its texels.
const LEVELS: [FrameTexture; 12] = [
    FrameTexture::BLOOM,
    level("bloom_4", 4),
    level("bloom_8", 8),
    level("bloom_16", 16),
    level("bloom_32", 32),
    level("bloom_64", 64),
    level("bloom_128", 128),
    level("bloom_256", 256),
    level("bloom_512", 512),
    level("bloom_1024", 1024),
    level("bloom_2048", 2048),
    level("bloom_4096", 4096),
];

/// The glow is this many blurs of equal weight, each half as wide as the last. So it falls off with
/// the square of the distance, as glare in an eye does.
const OCTAVES: u8 = 6;

/// Adds the source to the destination times the source's alpha.
const ONTO_SCALED: Blend = Blend::new(
    BlendOp::Add(BlendFactor::One, BlendFactor::SrcAlpha),
    BlendOp::Add(BlendFactor::Zero, BlendFactor::One),
);

const fn level(name: &'static str, divisor: u32) -> FrameTexture {
    FrameTexture { name, ..FrameTexture::BLOOM }.with_extent(Extent::ViewOver(divisor))
}

/// "bloom": blurs the light buffer into [`FrameTexture::BLOOM`], which "tonemap" mixes in, if the
/// camera has `bloom`.
#[derive(Clone, Debug)]
pub struct BloomStage {
    shader: ShaderFile,
}

impl Default for BloomStage {
    fn default() -> Self {
        Self { shader: ShaderFile::own("bloom.wgsl") }
    }
}

impl Stage for BloomStage {
    fn name(&self) -> &str {
        "bloom"
    }

    fn declare(&self, frame: &FrameInfo, uses: &mut Uses) {
        if let Some(bloom) = frame.camera.bloom.filter(|it| it.intensity > 0.0 && it.size > 0.0) {
            uses.read(FrameTexture::LIGHT).read_if_written(FrameTexture::EXPOSURE);
            for &level in &LEVELS[..weights(bloom, frame).len()] {
                uses.write(level);
            }
        }
    }

    fn record(&mut self, cx: &mut StageContext<'_>) -> Result<()> {
        let frame = cx.frame();
        let Some(bloom) = frame.camera.bloom else { return Ok(()) };
        let weights = weights(bloom, frame);
        let last = weights.len() - 1;

        self.filter(cx, Filter::First, FrameTexture::LIGHT, LEVELS[0])?;
        for index in 0..last {
            self.filter(cx, Filter::Down, LEVELS[index], LEVELS[index + 1])?;
        }
        for index in (0..last).rev() {
            // The others have been weighed already, when they were drawn onto.
            let source = if index + 1 == last { weights[last] } else { 1.0 };
            let up = Filter::Up { source, target: weights[index] };
            self.filter(cx, up, LEVELS[index + 1], LEVELS[index])?;
        }
        Ok(())
    }
}

#[derive(Clone, Copy)]
enum Filter {
    First,
    Down,
    /// With what each level is multiplied by before they are added.
    Up {
        source: f32,
        target: f32,
    },
}

impl BloomStage {
    fn filter(
        &self,
        cx: &mut StageContext<'_>,
        filter: Filter,
        from: FrameTexture,
        to: FrameTexture,
    ) -> Result<()> {
        let weights = match filter {
            Filter::Up { source, target } => [source, target],
            Filter::First | Filter::Down => [1.0, 0.0],
        };
        let settings = [from.size(cx.frame().size).as_vec2().recip().to_array(), weights];
        // A mirror at the picture's edge sends back just the light that would leave.
        let draw = Draw::new(&self.shader)
            .uniform(bytemuck::bytes_of(&settings))
            .input(from)
            .sampler(SamplerDesc::linear().wrap(Wrap::Mirror));
        let draw = match filter {
            Filter::First if cx.has(FrameTexture::EXPOSURE) => {
                draw.flags(["FIRST", "AUTO_EXPOSURE"]).input(FrameTexture::EXPOSURE)
            }
            Filter::First => draw.flags(["FIRST"]),
            Filter::Down => draw.flags(["DOWN"]),
            Filter::Up { .. } => draw.flags(["UP"]).blend(ONTO_SCALED),
        };
        cx.begin_pass(&[to])?;
        cx.draw_screen(&draw)
    }
}

/// The share of the glow that comes from each level that is needed. A blur whose width lies between
/// two levels' is shared between them, so the glow does not jump as the picture is resized.
fn weights(bloom: Bloom, frame: &FrameInfo) -> Vec<f32> {
    let widest = scalar::log2(bloom.size * frame.size.y as f32) - 1.0;
    let widest = widest.clamp(0.0, (LEVELS.len() - 1) as f32);
    let weight = |level: u8| {
        let places = (0..OCTAVES).map(|octave| (widest - f32::from(octave)).max(0.0));
        let shares = places.map(|place| (1.0 - (place - f32::from(level)).abs()).max(0.0));
        shares.sum::<f32>() / f32::from(OCTAVES)
    };
    (0..=widest.ceil() as u8).map(weight).collect()
}
