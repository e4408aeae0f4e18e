//! Layouts as triangles.

use std::sync::Arc;

use windback_content::{Brush, DrawList};
use windback_math::{Color, Vec2};

use super::glyphs::{FIELD_EM, Form, GlyphKey, Tone};
use super::shape::Glyph;
use super::style::within;
use super::{TextLayout, TextStyle, Typesetter};

/// The most pixels to the em that are rasterised as they are. Larger text is drawn from distance
/// fields, which cost the same at any size.
const LARGEST: f32 = 128.0;

/// Where and how text is put on the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pen {
    /// The top left of the text's box, in physical pixels.
    pub origin: Vec2,
    /// Physical pixels for each of the layout's units.
    pub scale: f32,
    /// The least and greatest corners of all that may be drawn on, in physical pixels.
    pub clip: Option<(Vec2, Vec2)>,
    /// Stands in for the style's colour, but not for those of tags.
    pub color: Option<Color>,
    /// Multiplies the alpha of the letters, their outline and their shadow.
    pub opacity: f32,
}

impl Pen {
    /// One that draws the style as it is, and does not clip.
    pub fn new(origin: Vec2, scale: f32) -> Self {
        Self { origin, scale, clip: None, color: None, opacity: 1.0 }
    }

    /// Sets [`clip`](Self::clip).
    #[must_use]
    pub fn with_clip(self, clip: impl Into<Option<(Vec2, Vec2)>>) -> Self {
        Self { clip: clip.into(), ..self }
    }

    /// Sets [`color`](Self::color).
    #[must_use]
    pub fn with_color(self, color: impl Into<Option<Color>>) -> Self {
        Self { color: color.into(), ..self }
    }

    /// Sets [`opacity`](Self::opacity).
    #[must_use]
    pub fn with_opacity(self, opacity: f32) -> Self {
        Self { opacity, ..self }
    }
}

/// One coat of paint over all the glyphs: the shadow, the outline or the letters. In ems.
struct Coat {
    color: Color,
    grow: f32,
    offset: Vec2,
    is_letters: bool,
}

fn coats(style: &TextStyle, pen: &Pen) -> impl Iterator<Item = Coat> {
    let opacity = within(pen.opacity, 0.0, 1.0);
    let coat = |color: Color, grow, offset, is_letters| Coat {
        color: Color { a: color.a * opacity, ..color },
        grow,
        offset,
        is_letters,
    };
    let grow = style.outline.map_or(0.0, |it| it.width);
    let shadow = style.shadow.map(|it| coat(it.color, grow, it.offset, false));
    let outline = style.outline.map(|it| coat(it.color, grow, Vec2::ZERO, false));
    let letters = coat(pen.color.unwrap_or(style.color), 0.0, Vec2::ZERO, true);
    [shadow, outline, Some(letters)].into_iter().flatten().filter(|it| it.color.a > 0.0)
}

impl Typesetter {
    /// Adds text to a list in physical pixels, with Y down. Glyphs are rasterised at the size at
    /// which they are seen, and each line starts on a whole pixel, so they are sharp at any scale.
    pub fn draw(&mut self, list: &mut DrawList, layout: &TextLayout, pen: &Pen) {
        self.paint(list, layout, pen, true);
    }

    /// Adds text to a list in the layout's own units, with Y up, and the top left of its box at
    /// `top_left`. Glyphs are distance fields, which stay sharp however they are transformed.
    pub fn draw_scalable(&mut self, list: &mut DrawList, layout: &TextLayout, top_left: Vec2) {
        self.paint(list, layout, &Pen::new(top_left, 1.0), false);
    }

    /// Points a list at the newest copy of each page of glyphs, and says whether it had an older.
    ///
    /// A page is a new image whenever glyphs were added to it. A list stays right without this,
    /// but one of many texts then has fewer images to upload and fewer batches.
    pub fn settle(&self, list: &mut DrawList) -> bool {
        if self.is_settled(list) {
            return false;
        }
        let old = std::mem::take(list);
        for batch in old.batches() {
            let mut brush = batch.brush.clone();
            brush.image = brush.image.map(|it| self.glyphs.newer(&it).cloned().unwrap_or(it));
            let indices = &old.indices()[batch.indices.start as usize..batch.indices.end as usize];
            let (first, last) = indices
                .iter()
                .fold((u32::MAX, 0), |(least, most), &it| (it.min(least), it.max(most)));
            let triangles: Vec<[u32; 3]> =
                indices.as_chunks().0.iter().map(|it: &[u32; 3]| it.map(|at| at - first)).collect();
            list.triangles(&brush, &old.vertices()[first as usize..=last as usize], &triangles);
        }
        true
    }

    /// Whether [`settle`](Self::settle) would leave a list as it is.
    pub fn is_settled(&self, list: &DrawList) -> bool {
        let mut images = list.batches().iter().filter_map(|it| it.brush.image.as_ref());
        images.all(|it| self.glyphs.newer(it).is_none())
    }

    fn paint(&mut self, list: &mut DrawList, layout: &TextLayout, pen: &Pen, on_screen: bool) {
        let em = layout.style.size * pen.scale;
        if !(em > 0.0 && em < 1e9 && pen.scale < 1e9 && pen.origin.is_finite()) {
            return;
        }
        let is_raster = on_screen && em <= LARGEST;
        let axes = Vec2::new(1.0, if on_screen { 1.0 } else { -1.0 });
        let is_seen = |at: Vec2| {
            let reach = Vec2::splat(3.0 * em);
            pen.clip
                .is_none_or(|(min, max)| at.cmpge(min - reach).all() && at.cmple(max + reach).all())
        };
        self.glyphs.begin();
        let mut quads = Vec::with_capacity(layout.glyphs.len());
        for coat in coats(&layout.style, pen) {
            for (row, line) in layout.lines.iter().enumerate() {
                let baseline = layout.baseline() + row as f32 * layout.line_height();
                let start = pen.origin + Vec2::new(line.left, baseline) * pen.scale * axes;
                let offset = coat.offset * em * axes;
                let start = if is_raster { start.round() + offset.round() } else { start + offset };
                for glyph in &layout.glyphs[line.glyphs.clone()] {
                    let at = start + (glyph.at - Vec2::X * line.left) * pen.scale * axes;
                    if !is_seen(at) {
                        continue;
                    }
                    let Glyph { link, id, ink, .. } = *glyph;
                    let ink = layout.inks.get(ink as usize);
                    let chain = ink.map_or(&layout.chain, |it| &it.chain);
                    let own = ink.and_then(|it| it.color).filter(|_| coat.is_letters);
                    let color = own.map_or(coat.color, |it| Color { a: it.a * coat.color.a, ..it });
                    let (at, form, unit) = match is_raster {
                        true => snap(at, em, Tone::of(color)),
                        false => (at, Form::Field, em / FIELD_EM),
                    };
                    let key = GlyphKey::new(chain, link, id, form, coat.grow);
                    let Some(spot) = self.glyphs.get(chain, key) else { continue };
                    let color = match (spot.has_colors, coat.is_letters) {
                        (false, _) => color,
                        (true, true) => Color { a: color.a, ..Color::WHITE },
                        (true, false) => continue,
                    };
                    quads.push((spot, spot.corners.map(|it| at + it * unit * axes), color));
                }
            }
        }
        // Only now are the pages complete.
        for run in quads.chunk_by(|a, b| a.0.page == b.0.page) {
            let (image, sampling) = self.glyphs.page(run[0].0.page);
            let brush = Brush::new(Arc::clone(image), sampling).with_clip(pen.clip);
            for &(spot, corners, color) in run {
                list.rectangle(&brush, corners, spot.uv, color);
            }
        }
    }
}

/// The whole pixel that a glyph is put at, and its form there. Small glyphs come in several
/// shifts within a pixel, which keeps the gaps between them even.
fn snap(at: Vec2, em: f32, tone: Tone) -> (Vec2, Form, f32) {
    let steps = match em {
        ..=24.0 => 4.0,
        ..=48.0 => 2.0,
        _ => 1.0,
    };
    let x = (at.x * steps).round() / steps;
    let quarters = |pixels: f32| (pixels * 4.0) as u16;
    let size = quarters((em * steps).round() / steps).max(4);
    let form = Form::Raster { size, shift: quarters(x - x.floor()), tone };
    (Vec2::new(x.floor(), at.y.round()), form, 1.0)
}
