//! From shares of a parent to pixels.

use windback_render::{Camera2d, Framing, PixelRect, Projection};

use super::{Lens, within};
use crate::math::{Color, IVec2, Vec2, scalar};
use crate::reflect::Reflect;

const WIDESCREEN: f32 = 16.0 / 9.0;
/// In pixels. Whole numbers are exact in an `f32` well beyond it.
const FURTHEST: f32 = 1e6;

/// A rectangle within another. Each corner is a share of that, from (0, 0) at its top left to (1, 1)
/// at its bottom right, plus logical pixels, which grow with the window's scale factor.
#[derive(Reflect, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Area {
    /// The top left corner, as a share.
    pub from: Vec2,
    /// The bottom right corner, as a share.
    pub to: Vec2,
    /// Logical pixels that are added to `from`.
    pub from_offset: Vec2,
    /// Logical pixels that are added to `to`.
    pub to_offset: Vec2,
}

impl Default for Area {
    fn default() -> Self {
        Self::new(Vec2::ZERO, Vec2::ONE)
    }
}

impl Area {
    /// The rectangle between two shares.
    pub fn new(from: Vec2, to: Vec2) -> Self {
        Self { from, to, from_offset: Vec2::ZERO, to_offset: Vec2::ZERO }
    }

    /// Moves its corners by logical pixels.
    #[must_use]
    pub fn with_offsets(self, from_offset: Vec2, to_offset: Vec2) -> Self {
        Self { from_offset, to_offset, ..self }
    }

    /// Each corner is rounded alone, so areas that share an edge leave no gap.
    pub(super) fn pixels(self, parent: PixelRect, scale_factor: f32) -> PixelRect {
        let corner = |share: Vec2, offset: Vec2| {
            let at = parent.min.as_vec2() + share * parent.size().as_vec2() + offset * scale_factor;
            at.map(|it| within(it, -FURTHEST, FURTHEST, 0.0).round()).as_ivec2()
        };
        PixelRect { min: corner(self.from, self.from_offset), max: corner(self.to, self.to_offset) }
    }
}

/// How a viewport's picture meets an area of another shape. None distorts it.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Resize {
    /// It fills the area. The camera's height is kept, so a narrower area shows less at the sides.
    #[default]
    Fill,
    /// It fills the area, and never shows less than at one shape: a wider area shows more at the
    /// sides, and a taller one more above and below.
    Expand {
        /// That shape's width over its height.
        #[reflect(default = WIDESCREEN, min = 0.001, max = 1000.0)]
        aspect: f32,
    },
    /// It keeps one shape, as large as fits in the middle of the area, between bars.
    Fixed {
        /// Its width over its height.
        #[reflect(default = WIDESCREEN, min = 0.001, max = 1000.0)]
        aspect: f32,
        /// The colour of the rest of the area, with alpha.
        #[reflect(default = Color::BLACK)]
        bars: Color,
    },
}

fn sensible(aspect: f32) -> f32 {
    within(aspect, 0.001, 1000.0, WIDESCREEN)
}

impl Resize {
    /// The part of `area` that the picture covers.
    pub(super) fn fit(self, area: PixelRect) -> PixelRect {
        let Self::Fixed { aspect, .. } = self else { return area };
        let (room, aspect) = (area.size().as_vec2(), sensible(aspect));
        let size = room.min(Vec2::new(room.y * aspect, room.x / aspect)).round().as_ivec2();
        let min = area.min + (room.as_ivec2() - size) / 2;
        PixelRect { min, max: min + size }
    }

    /// The colour and the place of each bar beside `picture`.
    pub(super) fn bars(
        self,
        area: PixelRect,
        picture: PixelRect,
    ) -> impl Iterator<Item = (Color, PixelRect)> {
        let color = if let Self::Fixed { bars, .. } = self { Some(bars) } else { None };
        let (before, after) = match picture.size().x < area.size().x {
            true => (IVec2::new(picture.min.x, area.max.y), IVec2::new(picture.max.x, area.min.y)),
            false => (IVec2::new(area.max.x, picture.min.y), IVec2::new(area.min.x, picture.max.y)),
        };
        let bars = [PixelRect { max: before, ..area }, PixelRect { min: after, ..area }];
        let color = color.filter(|color| color.a > 0.0);
        bars.into_iter().filter(|bar| !bar.is_empty()).filter_map(move |bar| Some((color?, bar)))
    }

    /// Widens a camera for a picture whose width over its height is `actual`.
    pub(super) fn adapt(self, lens: &mut Lens, actual: f32) {
        let Self::Expand { aspect } = self else { return };
        let growth = sensible(aspect) / actual;
        match lens {
            Lens::Solid(camera) if growth > 1.0 => match &mut camera.projection {
                Projection::Perspective { fov } => {
                    *fov = 2.0 * scalar::atan2(scalar::tan(*fov / 2.0) * growth, 1.0);
                }
                Projection::Orthographic { height } => *height *= growth,
                _ => {}
            },
            Lens::Flat(Camera2d { framing: Framing::Height { units }, .. }) if growth > 1.0 => {
                *units *= growth;
            }
            _ => {}
        }
    }
}
