//! Pictures of glyphs, made when they are first drawn and packed into pages.

mod corners;
mod field;
mod page;
mod picture;

use std::collections::HashMap;
use std::sync::Arc;

use cosmic_text::SwashCache;
use windback_content::{Image, Sampling};
use windback_math::{Color, Vec2};

use super::chain::Chain;
use page::Page;

/// Texels to the em in a distance field.
pub(super) const FIELD_EM: f32 = 64.0;

/// The most pages that outlast a draw. The one that was drawn from longest ago goes first.
const PAGES: usize = 16;
/// The most glyphs that are remembered, for those with no ink fill no page.
const ENTRIES: usize = 1 << 16;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct GlyphKey {
    /// The address of a chain, which the glyph's entry keeps alive.
    chain: usize,
    link: u16,
    id: u16,
    form: Form,
    /// How far its outline reaches, in quarters of a texel.
    grow: u16,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Form {
    /// Coverage. `size` is the em and `shift` is to the right, both in quarters of a pixel.
    Raster {
        size: u16,
        shift: u16,
        tone: Tone,
    },
    Field,
}

/// How light a glyph is, and so how dark what lies behind it is likely to be.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Tone {
    Dark,
    Middle,
    Light,
}

/// Where a glyph's picture is.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub(super) page: u64,
    pub(super) uv: [Vec2; 2],
    /// In texels from the glyph's origin, with Y down.
    pub(super) corners: [Vec2; 2],
    pub(super) has_colors: bool,
}

#[derive(Default)]
pub(super) struct Glyphs {
    scaler: Option<SwashCache>,
    spots: HashMap<GlyphKey, (Option<Spot>, Arc<Chain>)>,
    pages: Vec<Page>,
    pages_made: u64,
    draws: u64,
}

impl GlyphKey {
    /// `grow` is in ems.
    pub(super) fn new(chain: &Arc<Chain>, link: u16, id: u16, form: Form, grow: f32) -> Self {
        let grow = (grow * form.em() * 4.0).ceil() as u16;
        Self { chain: Arc::as_ptr(chain).addr(), link, id, form, grow }
    }
}

impl Form {
    /// In texels.
    fn em(self) -> f32 {
        match self {
            Self::Raster { size, .. } => f32::from(size) / 4.0,
            Self::Field => FIELD_EM,
        }
    }
}

impl Tone {
    pub(super) fn of(color: Color) -> Self {
        match 0.2126 * color.r + 0.7152 * color.g + 0.0722 * color.b {
            ..0.1 => Self::Dark,
            ..0.3 => Self::Middle,
            _ => Self::Light,
        }
    }
}

impl Glyphs {
    /// Starts a draw. No page is dropped until the next starts.
    pub(super) fn begin(&mut self) {
        self.draws += 1;
        if self.spots.len() > ENTRIES {
            self.spots.clear();
            self.pages.clear();
        }
        if self.pages.len() > PAGES {
            self.pages.sort_by_key(|it| std::cmp::Reverse(it.last_draw));
            self.pages.truncate(PAGES);
            let is_kept = |spot: Spot| self.pages.iter().any(|page| page.id == spot.page);
            self.spots.retain(|_, it| it.0.is_some_and(is_kept));
        }
    }

    /// `None` for a glyph with no ink.
    pub(super) fn get(&mut self, chain: &Arc<Chain>, key: GlyphKey) -> Option<Spot> {
        if let Some(known) = self.spots.get(&key) {
            return known.0;
        }
        // A scaler that has panicked is not put back.
        let mut scaler = self.scaler.take().unwrap_or_else(SwashCache::new);
        let picture = chain.with(|fonts| picture::make(fonts, &mut scaler, chain, key));
        self.scaler = picture.is_some().then_some(scaler);
        let spot = picture.flatten().and_then(|picture| {
            self.pages.iter_mut().find_map(|page| page.add(&picture)).or_else(|| {
                self.pages_made += 1;
                self.pages.push(Page::new(self.pages_made, picture.sampling));
                self.pages.last_mut()?.add(&picture)
            })
        });
        self.spots.insert(key, (spot, chain.clone()));
        spot
    }

    /// The page of a spot that this draw was given.
    pub(super) fn page(&mut self, id: u64) -> (&Arc<Image>, Sampling) {
        let page = self.pages.iter_mut().find(|it| it.id == id);
        let page = page.expect("pages are dropped only between draws");
        page.last_draw = self.draws;
        let sampling = page.sampling;
        (page.image(), sampling)
    }

    /// The present copy of the page that `image` is an older copy of.
    pub(super) fn newer(&self, image: &Arc<Image>) -> Option<&Arc<Image>> {
        self.pages.iter().find_map(|page| page.newer(image))
    }
}
