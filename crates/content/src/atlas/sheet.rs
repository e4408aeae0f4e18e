use std::fmt;
use std::sync::Arc;

use windback_math::UVec2;

use super::{Atlas, AtlasClip, AtlasRegion, Frame};
use crate::Image;

/// An [`Atlas`] with its image: what sprites and tiles are drawn from.
///
/// It can always be made. A frame that its [faults](Self::faults) spoil is a placeholder.
#[derive(Clone, Debug)]
pub struct SpriteSheet {
    atlas: Atlas,
    image: Option<Arc<Image>>,
    /// It stands for an atlas that could not be read, so there is no telling what that holds.
    is_unread: bool,
    faults: Vec<AtlasFault>,
}

/// A frame, ready to draw.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Cutout<'a> {
    /// The image that it is cut from. With none, draw [`Image::placeholder`] whole.
    pub image: Option<&'a Arc<Image>>,
    /// Its part of the image. A placeholder's has the size that the frame would have, or else
    /// that of one unit.
    pub region: AtlasRegion,
}

/// Something wrong with an [`Atlas`]. It prints as `place: cause`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AtlasFault {
    /// The fields, keys and places in lists that lead to it, such as `clips`, `walk`, `frames`, `2`.
    pub field: Vec<String>,
    /// Where it is, for the user: at first those steps, joined by dots.
    pub place: String,
    /// What is wrong.
    pub cause: String,
}

impl SpriteSheet {
    /// Cuts an image up, or takes note of why there is none.
    pub fn new(atlas: Atlas, image: Result<Arc<Image>, String>) -> Self {
        let mut sheet = Self::without_image(atlas);
        match image {
            Ok(image) => sheet.image = Some(image),
            Err(cause) => sheet.faults.push(AtlasFault::new(&["image"], cause)),
        }
        let faults = sheet.find_faults();
        sheet.faults.extend(faults);
        sheet
    }

    /// One that is never drawn, as on a server. It has its clips, and is not checked.
    pub fn without_image(atlas: Atlas) -> Self {
        Self { atlas, image: None, is_unread: false, faults: Vec::new() }
    }

    /// One that stands for a file which could not be read. Each error says its own place.
    pub fn unread(errors: impl IntoIterator<Item = impl ToString>) -> Self {
        let faults = errors.into_iter().map(|it| AtlasFault::new(&[], it.to_string())).collect();
        Self { is_unread: true, faults, ..Self::without_image(Atlas::default()) }
    }

    /// Says where each fault is in another way, such as by file and line.
    #[must_use]
    pub fn with_places(mut self, place: impl Fn(&AtlasFault) -> String) -> Self {
        self.faults.iter_mut().for_each(|fault| fault.place = place(fault));
        self
    }

    /// How it is cut up.
    pub fn atlas(&self) -> &Atlas {
        &self.atlas
    }

    /// What is cut up, unless that is missing or was not read.
    pub fn image(&self) -> Option<&Arc<Image>> {
        self.image.as_ref()
    }

    /// All that is wrong with it.
    pub fn faults(&self) -> &[AtlasFault] {
        &self.faults
    }

    /// That of its atlas, or the default if that is of no use.
    pub fn pixels_per_unit(&self) -> f32 {
        Some(self.atlas.pixels_per_unit)
            .filter(|it| it.is_normal() && *it > 0.0)
            .unwrap_or(Atlas::PIXELS_PER_UNIT)
    }

    /// A frame, or a placeholder in its stead.
    pub fn cutout(&self, frame: &Frame) -> Cutout<'_> {
        let (region, whole) = (self.region(frame), self.image_size());
        if let Some((region, _)) = region.zip(whole).filter(|(it, whole)| it.fits(*whole)) {
            return Cutout { image: self.image.as_ref(), region };
        }
        let sizes = [region.map(|it| it.size), self.atlas.grid.map(|grid| grid.size)];
        let size = sizes.into_iter().flatten().find(|size| size.min_element() > 0);
        let size = size.unwrap_or(UVec2::splat(self.pixels_per_unit().ceil() as u32));
        Cutout { image: None, region: AtlasRegion { at: UVec2::ZERO, size } }
    }

    /// Why it has no such frame, unless it has, or its own faults leave that open.
    pub fn lacks_frame(&self, frame: &Frame) -> Option<String> {
        if self.is_unread || self.region(frame).is_some() {
            return None;
        }
        let names = self.atlas.regions.keys();
        let Frame::Name(name) = frame else {
            let whole = self.image_size()?;
            let Some(grid) = self.atlas.grid else {
                return Some(format!("there is no frame {frame}: with no `grid` there is only 0"));
            };
            let counts = grid.counts(whole);
            let last = (u64::from(counts.x) * u64::from(counts.y)).checked_sub(1)?;
            return Some(format!(
                "there is no frame {frame}: the grid is {}x{}, so the last is {last}",
                counts.x, counts.y
            ));
        };
        Some(unknown(name, "a region of the atlas", names))
    }

    /// A clip, by its name.
    pub fn clip(&self, name: &str) -> Option<&AtlasClip> {
        self.atlas.clips.get(name)
    }

    /// Why it has no such clip, unless it has, or its own faults leave that open.
    pub fn lacks_clip(&self, name: &str) -> Option<String> {
        (!self.is_unread && self.clip(name).is_none())
            .then(|| unknown(name, "a clip of the atlas", self.atlas.clips.keys()))
    }

    fn image_size(&self) -> Option<UVec2> {
        self.image.as_ref().map(|image| UVec2::new(image.width(), image.height()))
    }

    fn region(&self, frame: &Frame) -> Option<AtlasRegion> {
        match (frame, self.atlas.grid) {
            (Frame::Name(name), _) => self.atlas.regions.get(name).copied(),
            (&Frame::Index(index), Some(grid)) => grid.region(self.image_size()?, index),
            (&Frame::Index(index), None) => Some(AtlasRegion {
                at: UVec2::ZERO,
                size: self.image_size().filter(|_| index == 0)?,
            }),
        }
    }

    fn find_faults(&self) -> Vec<AtlasFault> {
        let (Atlas { grid, regions, clips, .. }, mut faults) = (&self.atlas, Vec::new());
        let mut note = |field: &[&str], cause: String| faults.push(AtlasFault::new(field, cause));
        if self.pixels_per_unit() != self.atlas.pixels_per_unit {
            note(&["pixels_per_unit"], "it must be a number above zero".into());
        }
        let first = grid.map(|it| (vec!["grid"], AtlasRegion { at: it.margin, size: it.size }));
        let named = regions.iter().map(|(name, region)| (vec!["regions", name], *region));
        for (field, region @ AtlasRegion { at, size }) in first.into_iter().chain(named) {
            let what = format!("a frame of {}x{} pixels", size.x, size.y);
            if size.min_element() == 0 {
                note(&field, format!("{what} is empty; give it a `size`"));
            } else if let Some(whole) = self.image_size().filter(|&whole| !region.fits(whole)) {
                let image = format!("the image, which is {}x{}", whole.x, whole.y);
                note(&field, format!("{what} at ({}, {}) reaches outside {image}", at.x, at.y));
            }
        }
        for (name, clip) in clips {
            if clip.frames.is_empty() {
                note(&["clips", name], "a clip needs `frames`".into());
            }
            if !(clip.rate.is_finite() && clip.rate > 0.0) {
                note(&["clips", name, "rate"], "it must be a number above zero".into());
            }
            for (index, frame) in clip.frames.iter().enumerate() {
                if let Some(cause) = self.lacks_frame(frame) {
                    note(&["clips", name, "frames", &index.to_string()], cause);
                }
            }
        }
        faults
    }
}

/// A sheet whose one frame is the whole image.
impl From<Arc<Image>> for SpriteSheet {
    fn from(image: Arc<Image>) -> Self {
        Self::new(Atlas::default(), Ok(image))
    }
}

impl AtlasRegion {
    fn fits(&self, image: UVec2) -> bool {
        self.size.min_element() > 0 && self.at.saturating_add(self.size).cmple(image).all()
    }
}

impl AtlasFault {
    fn new(field: &[&str], cause: String) -> Self {
        Self { field: field.iter().map(|&it| it.into()).collect(), place: field.join("."), cause }
    }
}

impl fmt::Display for AtlasFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let colon = if self.place.is_empty() { "" } else { ": " };
        write!(f, "{}{colon}{}", self.place, self.cause)
    }
}

impl std::error::Error for AtlasFault {}

#[cfg(feature = "reflect")]
fn unknown<'a>(name: &str, what: &str, known: impl Iterator<Item = &'a String>) -> String {
    windback_reflect::unknown_name(name, what, known.map(String::as_str))
}

#[cfg(not(feature = "reflect"))]
fn unknown<'a>(name: &str, what: &str, _: impl Iterator<Item = &'a String>) -> String {
    format!("{name:?} is not {what}")
}
