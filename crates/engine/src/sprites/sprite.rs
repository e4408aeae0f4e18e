use crate::content::{Frame, Sampling, SpriteSheet};
use crate::math::{Color, Vec2};
use crate::reflect::Reflect;
use crate::resources::Ref;

/// Draws an image, or one frame of an atlas, in its entity's XY plane.
#[derive(Reflect, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sprite {
    /// An image or an atlas. With none, it is a plain rectangle of its tint.
    pub source: Ref<SpriteSheet>,
    /// A cell of the atlas's grid by its number, or a region by its name. A `Flipbook` sets it.
    pub frame: Frame,
    /// Multiplies its colours.
    pub tint: Color,
    /// Whether it is mirrored from left to right, about its anchor.
    pub flip_x: bool,
    /// Whether it is mirrored from top to bottom, about its anchor.
    pub flip_y: bool,
    /// The point of it that lies at the origin: (0, 0) is its bottom left, and (1, 1) its top right.
    pub anchor: Vec2,
    /// Its width and height in the node's units. With none, they follow from the frame's pixels.
    #[reflect(min = 0.0)]
    pub size: Option<Vec2>,
    /// How many pixels make one unit, in place of the atlas's figure. That of a plain image is 100.
    #[reflect(min = 0.0)]
    pub pixels_per_unit: Option<f32>,
    /// How it is read between its pixels, in place of the atlas's way. A plain image is smooth.
    pub sampling: Option<Sampling>,
    /// Whether it adds its light to what is beneath, as a flame does, and hides nothing.
    pub additive: bool,
    /// Whether it is drawn.
    pub visible: bool,
}

impl Sprite {
    /// One that shows a whole image, or the first frame of an atlas.
    pub fn new(source: impl Into<Ref<SpriteSheet>>) -> Self {
        Self {
            source: source.into(),
            frame: Frame::default(),
            tint: Color::WHITE,
            flip_x: false,
            flip_y: false,
            anchor: Vec2::splat(0.5),
            size: None,
            pixels_per_unit: None,
            sampling: None,
            additive: false,
            visible: true,
        }
    }

    /// Sets [`frame`](Self::frame).
    #[must_use]
    pub fn with_frame(self, frame: impl Into<Frame>) -> Self {
        Self { frame: frame.into(), ..self }
    }

    /// Sets [`tint`](Self::tint).
    #[must_use]
    pub fn with_tint(self, tint: Color) -> Self {
        Self { tint, ..self }
    }

    /// Sets [`flip_x`](Self::flip_x) and [`flip_y`](Self::flip_y).
    #[must_use]
    pub fn with_flips(self, flip_x: bool, flip_y: bool) -> Self {
        Self { flip_x, flip_y, ..self }
    }

    /// Sets [`anchor`](Self::anchor).
    #[must_use]
    pub fn with_anchor(self, anchor: Vec2) -> Self {
        Self { anchor, ..self }
    }

    /// Sets [`size`](Self::size).
    #[must_use]
    pub fn with_size(self, size: Vec2) -> Self {
        Self { size: Some(size), ..self }
    }

    /// Sets [`pixels_per_unit`](Self::pixels_per_unit).
    #[must_use]
    pub fn with_pixels_per_unit(self, pixels_per_unit: f32) -> Self {
        Self { pixels_per_unit: Some(pixels_per_unit), ..self }
    }

    /// Sets [`sampling`](Self::sampling).
    #[must_use]
    pub fn with_sampling(self, sampling: Sampling) -> Self {
        Self { sampling: Some(sampling), ..self }
    }

    /// The same, but [`additive`](#structfield.additive).
    #[must_use]
    pub fn additive(self) -> Self {
        Self { additive: true, ..self }
    }

    /// The least and greatest corners of its rectangle in the node's own space, given the sheet that
    /// its source names. With no sheet and no size it is one unit a side.
    pub fn bounds(&self, sheet: Option<&SpriteSheet>) -> (Vec2, Vec2) {
        let size = self.size_in(sheet);
        let min = -self.drawn_anchor() * size;
        (min.min(min + size), min.max(min + size))
    }

    pub(super) fn has_source(&self) -> bool {
        !self.source.name().is_empty()
    }

    pub(super) fn size_in(&self, sheet: Option<&SpriteSheet>) -> Vec2 {
        let natural = |sheet: &SpriteSheet| {
            let own = self.pixels_per_unit.filter(|&it| it > 0.0);
            sheet.cutout(&self.frame).region.size.as_vec2() / own.unwrap_or(sheet.pixels_per_unit())
        };
        self.size.or_else(|| sheet.map(natural)).unwrap_or(Vec2::ONE)
    }

    /// Where the origin lies in its rectangle, once that is flipped.
    pub(super) fn drawn_anchor(&self) -> Vec2 {
        let mirrored = |at: f32, flip| if flip { 1.0 - at } else { at };
        Vec2::new(mirrored(self.anchor.x, self.flip_x), mirrored(self.anchor.y, self.flip_y))
    }
}

/// A white square of one unit.
impl Default for Sprite {
    fn default() -> Self {
        Self::new(Ref::default())
    }
}
