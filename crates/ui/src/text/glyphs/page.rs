//! One image's worth of glyphs. It is only ever added to, so a newer copy serves for an older.

use std::sync::{Arc, Weak};

use etagere::{AtlasAllocator, size2};
use windback_content::{ColorSpace, Image, Sampling};
use windback_math::Vec2;

use super::Spot;
use super::picture::Picture;

/// The width and the height, in texels.
pub(super) const SIDE: usize = 512;

pub(super) struct Page {
    pub(super) id: u64,
    pub(super) sampling: Sampling,
    pub(super) last_draw: u64,
    shelves: AtlasAllocator,
    texels: Vec<[u8; 4]>,
    /// `None` once it is outdated.
    image: Option<Arc<Image>>,
    older: Vec<Weak<Image>>,
}

impl Page {
    pub(super) fn new(id: u64, sampling: Sampling) -> Self {
        let clear = if sampling == Sampling::Distance { [0; 4] } else { [255, 255, 255, 0] };
        Self {
            id,
            sampling,
            last_draw: 0,
            shelves: AtlasAllocator::new(size2(SIDE as i32, SIDE as i32)),
            texels: vec![clear; SIDE * SIDE],
            image: None,
            older: Vec::new(),
        }
    }

    pub(super) fn add(&mut self, picture: &Picture) -> Option<Spot> {
        if picture.sampling != self.sampling {
            return None;
        }
        let (width, height) = (picture.width, picture.texels.len() / picture.width);
        // A clear texel all round keeps neighbours from bleeding in.
        let room = self.shelves.allocate(size2(width as i32 + 2, height as i32 + 2))?.rectangle;
        let (left, top) = (room.min.x as usize + 1, room.min.y as usize + 1);
        for (row, texels) in picture.texels.chunks(width).enumerate() {
            self.texels[(top + row) * SIDE + left..][..width].copy_from_slice(texels);
        }
        if let Some(outdated) = self.image.take() {
            self.older.retain(|it| it.strong_count() > 0);
            self.older.push(Arc::downgrade(&outdated));
        }
        let (at, size) =
            (Vec2::new(left as f32, top as f32), Vec2::new(width as f32, height as f32));
        Some(Spot {
            page: self.id,
            uv: [at, at + size].map(|it| it / SIDE as f32),
            corners: [picture.corner, picture.corner + size],
            has_colors: picture.has_colors,
        })
    }

    pub(super) fn image(&mut self) -> &Arc<Image> {
        self.image.get_or_insert_with(|| {
            let is_field = self.sampling == Sampling::Distance;
            let space = if is_field { ColorSpace::Linear } else { ColorSpace::Srgb };
            let image =
                Image::new(SIDE as u32, SIDE as u32, self.texels.as_flattened().to_vec(), space);
            Arc::new(image.expect("a page has as many texels as its sides say"))
        })
    }

    pub(super) fn newer(&self, image: &Arc<Image>) -> Option<&Arc<Image>> {
        let is_older = self.older.iter().any(|it| it.as_ptr() == Arc::as_ptr(image));
        self.image.as_ref().filter(|_| is_older)
    }
}
