//! Images that are cut into frames.

mod clip;
mod sheet;

use std::collections::BTreeMap;
use std::fmt;

pub use clip::{AtlasClip, Playback};
pub use sheet::{AtlasFault, Cutout, SpriteSheet};
use windback_ids::Ref;
use windback_math::UVec2;

use crate::{Image, Sampling};

/// Describes a [`SpriteSheet`]: how an image is cut into frames, and which of them play in turn.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub struct Atlas {
    /// What is cut up.
    pub image: Ref<Image>,
    /// Gives the frames that have numbers. With none, the whole image is frame 0.
    pub grid: Option<AtlasGrid>,
    /// The frames that have names.
    pub regions: BTreeMap<String, AtlasRegion>,
    /// Animations, by name.
    pub clips: BTreeMap<String, AtlasClip>,
    /// How many of its pixels make one unit of the world.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub pixels_per_unit: f32,
    /// How it is read between its pixels.
    pub sampling: Sampling,
}

/// Frames of one size, numbered from 0 along each row from the top left. There are as many as fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub struct AtlasGrid {
    /// Of a frame, in pixels.
    pub size: UVec2,
    /// The pixels to the left of the first column, and above the first row.
    pub margin: UVec2,
    /// The pixels between two columns, and between two rows.
    pub spacing: UVec2,
}

/// A rectangle of an image, in pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub struct AtlasRegion {
    /// Its top left corner, from that of the image.
    pub at: UVec2,
    /// Its width and height.
    pub size: UVec2,
}

/// One frame of an [`Atlas`]. A file gives it as a bare number or name.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub enum Frame {
    /// A cell of the grid.
    #[cfg_attr(feature = "reflect", reflect(bare))]
    Index(u32),
    /// A region.
    #[cfg_attr(feature = "reflect", reflect(bare))]
    Name(String),
}

impl Atlas {
    /// The [`pixels_per_unit`](Self::pixels_per_unit) of one that does not say.
    pub const PIXELS_PER_UNIT: f32 = 100.0;

    /// One whose only frame is the whole image.
    pub fn new(image: impl Into<Ref<Image>>) -> Self {
        Self { image: image.into(), ..Self::default() }
    }

    /// Sets [`grid`](Self::grid).
    #[must_use]
    pub fn with_grid(self, grid: AtlasGrid) -> Self {
        Self { grid: Some(grid), ..self }
    }

    /// Adds a region by its top left corner and its size, in pixels.
    #[must_use]
    pub fn with_region(mut self, name: &str, at: UVec2, size: UVec2) -> Self {
        self.regions.insert(name.to_owned(), AtlasRegion { at, size });
        self
    }

    /// Adds a clip.
    #[must_use]
    pub fn with_clip(mut self, name: &str, clip: AtlasClip) -> Self {
        self.clips.insert(name.to_owned(), clip);
        self
    }

    /// Sets [`pixels_per_unit`](Self::pixels_per_unit).
    #[must_use]
    pub fn with_pixels_per_unit(self, pixels_per_unit: f32) -> Self {
        Self { pixels_per_unit, ..self }
    }

    /// Sets [`sampling`](Self::sampling).
    #[must_use]
    pub fn with_sampling(self, sampling: Sampling) -> Self {
        Self { sampling, ..self }
    }
}

impl Default for Atlas {
    fn default() -> Self {
        Self {
            image: Ref::default(),
            grid: None,
            regions: BTreeMap::new(),
            clips: BTreeMap::new(),
            pixels_per_unit: Self::PIXELS_PER_UNIT,
            sampling: Sampling::Smooth,
        }
    }
}

impl AtlasGrid {
    /// Frames of this many pixels, with nothing round or between them.
    pub fn new(width: u32, height: u32) -> Self {
        Self { size: UVec2::new(width, height), margin: UVec2::ZERO, spacing: UVec2::ZERO }
    }

    /// Sets [`margin`](Self::margin).
    #[must_use]
    pub fn with_margin(self, margin: UVec2) -> Self {
        Self { margin, ..self }
    }

    /// Sets [`spacing`](Self::spacing).
    #[must_use]
    pub fn with_spacing(self, spacing: UVec2) -> Self {
        Self { spacing, ..self }
    }

    /// The columns and rows that fit in an image.
    fn counts(&self, image: UVec2) -> UVec2 {
        let room = image.saturating_sub(self.margin);
        if self.size.min_element() == 0 || room.cmplt(self.size).any() {
            return UVec2::ZERO;
        }
        (room - self.size) / self.size.saturating_add(self.spacing) + 1
    }

    fn region(&self, image: UVec2, index: u32) -> Option<AtlasRegion> {
        let counts = self.counts(image);
        let cell = UVec2::new(index.checked_rem(counts.x)?, index / counts.x);
        let at = || self.margin + cell * self.size.saturating_add(self.spacing);
        (cell.y < counts.y).then(|| AtlasRegion { at: at(), size: self.size })
    }
}

/// Frames of 16 pixels a side.
impl Default for AtlasGrid {
    fn default() -> Self {
        Self::new(16, 16)
    }
}

impl Default for Frame {
    fn default() -> Self {
        Self::Index(0)
    }
}

impl From<u32> for Frame {
    fn from(index: u32) -> Self {
        Self::Index(index)
    }
}

impl From<&str> for Frame {
    fn from(name: &str) -> Self {
        Self::Name(name.to_owned())
    }
}

/// As a file gives it.
impl fmt::Display for Frame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Index(index) => write!(f, "{index}"),
            Self::Name(name) => write!(f, "{name:?}"),
        }
    }
}
