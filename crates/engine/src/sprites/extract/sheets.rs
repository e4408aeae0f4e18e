//! The sprite sheets that a canvas shows, and their images there.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use windback_render::{Canvas, CanvasImage, CanvasSprite, PixelRect, Place, Stamp};

use crate::content::{AtlasRegion, Image, Sampling, SpriteSheet};
use crate::math::UVec2;
use crate::render::CanvasSource;
use crate::resources::{Ref, Resources};
use crate::runtime::resource_in;
use crate::sprites::check::frame_fault;
use crate::sprites::renderer::blending;
use crate::sprites::{Flipbook, Sprite};

/// A game that makes up names without end must not fill the memory with complaints.
const MOST_SAID: usize = 1000;

/// A sprite with its frame looked up.
pub(super) struct Look {
    ink: Ink,
    stamp: Stamp,
    /// It is a placeholder because of its flipbook.
    pub(super) lacks_clip: bool,
}

/// An image of a sheet. Unlike a `CanvasImage` it outlasts the clearing of the canvas, for as long
/// as it is used each time that the canvas is filled.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Ink {
    /// With none, plain white.
    slot: Option<u32>,
    /// With none, the placeholder.
    sampling: Option<Sampling>,
}

struct Slot {
    name: Ref<SpriteSheet>,
    sheet: Arc<SpriteSheet>,
    /// Why it could not be built, if it only stands in for one.
    failure: Option<String>,
    /// What it has been on the canvas since that was cleared.
    images: Vec<(Option<Sampling>, CanvasImage)>,
}

#[derive(Default)]
pub(super) struct Sheets {
    slots: Vec<Option<Slot>>,
    by_name: HashMap<Ref<SpriteSheet>, u32>,
    /// The last that was asked for, which is most often the next too.
    last: Option<(Ink, CanvasImage)>,
    placeholder: Option<Arc<Image>>,
    /// What the slots were last compared with, and its version.
    compared: Option<(Resources, u64)>,
    /// What has been logged.
    said: HashSet<String>,
}

impl Ink {
    pub(super) const WHITE: Self = Self { slot: None, sampling: None };

    pub(super) fn new(slot: u32, sampling: Option<Sampling>) -> Self {
        Self { slot: Some(slot), sampling }
    }
}

pub(super) fn pixels(region: AtlasRegion) -> PixelRect {
    PixelRect { min: region.at.as_ivec2(), max: (region.at + region.size).as_ivec2() }
}

impl Sheets {
    /// One with no sheets, which does not say again what this has said.
    pub(super) fn emptied(&mut self) -> Self {
        Self { said: std::mem::take(&mut self.said), ..Self::default() }
    }

    /// Whether some name has come to mean something else.
    pub(super) fn are_outdated(&mut self, resources: &Resources) -> bool {
        let now = Some((resources.clone(), resources.version()));
        let is_outdated = |slot: &Slot| match resources.peek(&slot.name) {
            Some(Ok(sheet)) => !Arc::ptr_eq(&sheet, &slot.sheet),
            Some(Err(error)) => slot.failure != Some(error.to_string()),
            None => true,
        };
        std::mem::replace(&mut self.compared, now) != self.compared
            && self.slots.iter().flatten().any(is_outdated)
    }

    /// For when the canvas has been filled. Lets go of the sheets that had no part in that.
    pub(super) fn sweep(&mut self) {
        self.last = None;
        for slot in &mut self.slots {
            if let Some(unused) = slot.take_if(|it| it.images.drain(..).count() == 0) {
                self.by_name.remove(&unused.name);
            }
        }
    }

    pub(super) fn say(&mut self, fault: String) {
        if self.said.len() < MOST_SAID && !self.said.contains(&fault) {
            tracing::error!("{fault}");
            self.said.insert(fault);
        }
    }

    /// `None` while it is on its way.
    pub(super) fn find(
        &mut self,
        source: CanvasSource<'_>,
        name: &Ref<SpriteSheet>,
        owner: &dyn Fn() -> String,
    ) -> Option<(u32, &Arc<SpriteSheet>)> {
        let index = match self.by_name.get(name) {
            Some(&index) => index,
            None => {
                let outcome = resource_in(source.presentation, source.resources, name)?;
                let failure = outcome.as_ref().err().map(ToString::to_string);
                failure.iter().for_each(|cause| self.say(format!("{}: {cause}", owner())));
                let faults = outcome.iter().flat_map(|sheet| sheet.faults());
                faults.for_each(|fault| self.say(fault.to_string()));
                let sheet = outcome.unwrap_or_else(|error| SpriteSheet::unread([error]).into());
                let free = self.slots.iter().position(Option::is_none).unwrap_or(self.slots.len());
                self.slots.resize_with(self.slots.len().max(free + 1), || None);
                self.slots[free] =
                    Some(Slot { name: name.clone(), sheet, failure, images: Vec::new() });
                *self.by_name.entry(name.clone()).or_insert(free as u32)
            }
        };
        Some((index, &self.slots[index as usize].as_ref()?.sheet))
    }

    /// `None` while its sheet is on its way.
    pub(super) fn look(
        &mut self,
        source: CanvasSource<'_>,
        sprite: &Sprite,
        flipbook: Option<&Flipbook>,
        owner: &dyn Fn() -> String,
    ) -> Option<Look> {
        let plain = |size| {
            CanvasSprite::new(CanvasImage::default(), size)
                .with_anchor(sprite.drawn_anchor())
                .with_flip(sprite.flip_x, sprite.flip_y)
        };
        let tinted =
            |size| plain(size).with_tint(sprite.tint).with_blending(blending(sprite.additive));
        if !sprite.has_source() {
            return Some(Look {
                ink: Ink::WHITE,
                stamp: Stamp::from(&tinted(sprite.size_in(None))),
                lacks_clip: false,
            });
        }
        let (slot, sheet) = self.find(source, &sprite.source, owner)?;
        let (cutout, size) = (sheet.cutout(&sprite.frame), sprite.size_in(Some(sheet)));
        let lacks_clip =
            flipbook.is_some_and(|it| !it.clip.is_empty() && sheet.clip(&it.clip).is_none());
        if cutout.image.is_some() && !lacks_clip {
            let ink = Ink::new(slot, Some(sprite.sampling.unwrap_or(sheet.atlas().sampling)));
            return Some(Look {
                ink,
                stamp: Stamp::from(&tinted(size).with_region(pixels(cutout.region))),
                lacks_clip,
            });
        }
        if let Some(fault) = frame_fault(sprite, sheet) {
            self.say(format!("{}: {fault}", owner()));
        }
        let stamp = Stamp::from(&plain(size).with_region(Self::placeholder_region()));
        Some(Look { ink: Ink::new(slot, None), stamp, lacks_clip })
    }

    /// Four of its squares, which show even in a small sprite.
    pub(super) fn placeholder_region() -> PixelRect {
        PixelRect::of_size(UVec2::splat(16))
    }

    #[inline(always)]
    pub(super) fn state(&mut self, canvas: &mut Canvas, look: &Look, place: Place) {
        let image = match self.last {
            Some((ink, image)) if ink == look.ink => image,
            _ => self.image(canvas, look.ink),
        };
        canvas.stamp(&look.stamp, image, place);
    }

    pub(super) fn placeholder(&mut self, canvas: &mut Canvas) -> CanvasImage {
        let image = self.placeholder.get_or_insert_with(|| Image::placeholder().into());
        canvas.image(image, Sampling::Pixelated)
    }

    #[inline(never)]
    pub(super) fn image(&mut self, canvas: &mut Canvas, ink: Ink) -> CanvasImage {
        let Some(index) = ink.slot.map(|it| it as usize) else { return CanvasImage::default() };
        let Some(slot) = &self.slots[index] else { return self.placeholder(canvas) };
        let known = slot.images.iter().find(|it| it.0 == ink.sampling).map(|it| it.1);
        let own = || Some(canvas.image(slot.sheet.image()?, ink.sampling?));
        let image = known.or_else(own).unwrap_or_else(|| self.placeholder(canvas));
        if let Some(slot) = self.slots[index].as_mut().filter(|_| known.is_none()) {
            slot.images.push((ink.sampling, image));
        }
        self.last = Some((ink, image));
        image
    }
}
