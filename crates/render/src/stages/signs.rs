use crate::{FrameInfo, FrameTexture, Result, Stage, StageContext, Uses};

/// "signs": draws the scene's [`Sign`](crate::Sign)s over the output, if it has any.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SignsStage;

impl Stage for SignsStage {
    fn name(&self) -> &str {
        "signs"
    }

    fn declare(&self, frame: &FrameInfo, uses: &mut Uses) {
        if frame.signs {
            uses.read_if_written(FrameTexture::LINEAR_DEPTH).write(FrameTexture::OUTPUT);
        }
    }

    fn record(&mut self, cx: &mut StageContext<'_>) -> Result<()> {
        cx.draw_signs(FrameTexture::OUTPUT)
    }
}
