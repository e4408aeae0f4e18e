use super::Frame;

/// Frames of an [`Atlas`](super::Atlas) that are shown in turn.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub struct AtlasClip {
    /// Each is shown for as long as the others; repeat one to hold it.
    pub frames: Vec<Frame>,
    /// Frames a second.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub rate: f32,
    /// What follows the last frame.
    pub playback: Playback,
}

/// What a clip does after its last frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub enum Playback {
    /// It starts again.
    #[default]
    Loop,
    /// It stays there, and has finished.
    Once,
    /// It goes back to the first, and so to and fro. Neither end is shown twice.
    PingPong,
}

impl AtlasClip {
    /// A loop of `rate` frames a second.
    pub fn new(frames: impl IntoIterator<Item = impl Into<Frame>>, rate: f32) -> Self {
        let frames = frames.into_iter().map(Into::into).collect();
        Self { frames, rate, playback: Playback::Loop }
    }

    /// Sets [`playback`](Self::playback).
    #[must_use]
    pub fn with_playback(self, playback: Playback) -> Self {
        Self { playback, ..self }
    }

    /// The frame that is shown `seconds` after its start, unless it has none.
    pub fn frame_at(&self, seconds: f64) -> Option<&Frame> {
        self.frames.get(self.playback.place(seconds * f64::from(self.rate), self.frames.len()))
    }
}

/// With no frames, at ten a second.
impl Default for AtlasClip {
    fn default() -> Self {
        Self { frames: Vec::new(), rate: 10.0, playback: Playback::Loop }
    }
}

impl Playback {
    /// In frames. A sum of rounded steps that falls this little short of a frame has reached it.
    const SLACK: f64 = 1e-4;

    /// Which of `count` frames is shown when the time of `position` frames has passed.
    pub fn place(self, position: f64, count: usize) -> usize {
        let (passed, last) = ((position + Self::SLACK) as u64, count.saturating_sub(1) as u64);
        (match self {
            Self::Loop => passed % (last + 1),
            Self::Once => passed.min(last),
            Self::PingPong => last - (passed % (2 * last).max(1)).abs_diff(last),
        }) as usize
    }

    /// Whether `count` frames are over when the time of `position` frames has passed.
    pub fn is_over(self, position: f64, count: usize) -> bool {
        self == Self::Once && position + Self::SLACK >= count as f64
    }
}
