//! `--size`, which both the window and the renderer heed.

use std::str::FromStr;

use crate::math::UVec2;
use crate::runtime::{Flag, Flags, UsageError};

pub(crate) const FLAG: Flag =
    Flag::value("size", "WxH", "the size of the window or the screenshot, in pixels");

/// No graphics API goes further.
const LONGEST_SIDE: u32 = 16384;

struct Size(UVec2);

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let side = |text: &str| text.parse().ok().filter(|side| (1..=LONGEST_SIDE).contains(side));
        let size = text
            .split_once(['x', 'X'])
            .and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?)));
        size.map(Self).ok_or_else(|| {
            format!("expected a width and a height from 1 to {LONGEST_SIDE}, as in 1280x720")
        })
    }
}

pub(crate) fn given(flags: &Flags) -> Result<Option<UVec2>, UsageError> {
    Ok(flags.get("size")?.map(|Size(size)| size))
}
