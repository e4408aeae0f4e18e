//! Turns placed elements into a draw list.

mod parts;
mod shapes;
mod widgets;

use std::mem::take;

use shapes::Rounded;
use windback_content::{Brush, DrawList, Image, Sampling};
use windback_ids::Ref;
use windback_math::{Color, Vec2};

use crate::layout::Step;
use crate::rect::{fraction, pixels, tame};
use crate::text::{Pen, TextLayout, Typesetter};
use crate::theme::{Part, State};
use crate::tree::Node;
use crate::{ElementId, Look, Rect, Ui, UiInput};

/// So that looking for an overlap stays cheap.
const MOST_WAITING: usize = 64;

struct Painter<'a> {
    ui: &'a Ui,
    list: DrawList,
    typesetter: &'a mut Typesetter,
    /// Text is put off until something would cover it, so that boxes share draw calls, as does text.
    waiting: Vec<(Rect, TextLayout, Pen)>,
}

impl Ui {
    pub(crate) fn paint(&mut self, typesetter: &mut Typesetter) {
        let mut list = take(&mut self.list);
        list.clear();
        let mut painter = Painter { ui: self, list, typesetter, waiting: Vec::new() };
        let mut ring = None;
        for &step in &self.order {
            match step {
                Step::Element(id) => {
                    painter.element(id);
                    ring = ring.or((self.ringed() == Some(id)).then_some(id));
                }
                Step::Bars(id) => painter.bars(id),
                Step::Layer => ring.take().into_iter().for_each(|id| painter.ring(id)),
            }
        }
        painter.flush();
        self.list = painter.list;
        typesetter.settle(&mut self.list);
        self.stats.paints += 1;
    }
}

fn opacity(node: &Node, look: &Look) -> f32 {
    node.inherited.opacity * look.opacity.map_or(1.0, fraction)
}

/// In sRGB, where equal steps look alike.
fn lightened(color: Color, by: Option<f32>) -> Color {
    let Some(by) = by.map(|by| tame(by).clamp(-1.0, 1.0)) else { return color };
    let [r, g, b] = [color.r, color.g, color.b]
        .map(|it| Color::encode_srgb(it) * (1.0 - by.abs()) + by.max(0.0));
    Color { a: color.a, ..Color::srgb(r, g, b) }
}

impl Painter<'_> {
    fn flush(&mut self) {
        for (_, layout, pen) in self.waiting.drain(..) {
            self.typesetter.draw(&mut self.list, &layout, &pen);
        }
    }

    /// For drawing over `rect`, unless none of that would show.
    fn brush(&mut self, rect: Rect, clip: Rect) -> Option<Brush> {
        let seen = Some(rect.intersection(clip)).filter(|it| !it.is_empty())?;
        if self.waiting.iter().any(|(text, ..)| text.overlaps(seen)) {
            self.flush();
        }
        Some(Brush::default().with_clip(self.scissor(clip)))
    }

    fn scissor(&self, clip: Rect) -> Option<(Vec2, Vec2)> {
        (clip != Rect::new(Vec2::ZERO, self.ui.size)).then_some((clip.min, clip.max))
    }

    /// Has a brush show an image, whose size it gives, if that is there.
    fn load(&self, brush: &mut Brush, name: &Ref<Image>, pixelated: bool) -> Option<Vec2> {
        let image = self.ui.images.get(name)?.as_ref()?;
        brush.image = Some(image.clone());
        brush.sampling = if pixelated { Sampling::Pixelated } else { Sampling::Smooth };
        Some(Vec2::new(image.width() as f32, image.height() as f32))
    }

    fn boxed(&mut self, node: &Node, rect: Rect, clip: Rect, look: &Look) {
        let (scale, opacity) = (node.inherited.scale, opacity(node, look));
        let faded = |color: Color| Color { a: color.a * opacity, ..color };
        let shown = |color: Option<Color>| color.map(faded).filter(|color| color.a > 0.0);
        let fill = look.fill.or(look.image.as_ref().map(|_| Color::WHITE));
        let fills = fill.map(|top| [top, look.fill_bottom.unwrap_or(top)]);
        let fills = fills.map(|both| both.map(|fill| faded(lightened(fill, look.lighten))));
        let fills = fills.filter(|both| both.iter().any(|fill| fill.a > 0.0));
        let width = pixels(look.border_width.unwrap_or(1.0), scale);
        let border = shown(look.border).filter(|_| width > 0.0);
        let blur = pixels(look.shadow_size.unwrap_or(8.0), scale).max(0.0);
        let shadow = shown(look.shadow).filter(|_| blur > 0.0);
        if rect.is_empty() || (fills.is_none() && border.is_none() && shadow.is_none()) {
            return;
        }
        let reach = shadow.map_or(0.0, |_| blur * 1.5);
        let Some(brush) = self.brush(rect.inset(-reach), clip) else { return };
        let shape = Rounded::new(rect, pixels(look.radius.unwrap_or(0.0), scale));
        if let Some(color) = shadow {
            shape.shadow(&mut self.list, &brush, color, blur);
        }
        match (&look.image, fills) {
            (Some(name), Some([color, _])) => {
                let mut brush = brush.clone();
                if let Some(size) = self.load(&mut brush, name, look.pixelated == Some(true)) {
                    let slice = look.slice.unwrap_or_default().pixels(1.0);
                    let scale = tame(look.slice_scale.unwrap_or(1.0)).max(0.0) * scale;
                    shapes::nine_slice(&mut self.list, &brush, rect, (size, slice), scale, color);
                }
            }
            (None, Some(fills)) => {
                // Or the fill would show outside the border's corners.
                let inset = if border.is_some_and(|border| border.a >= 1.0) { 0.5 } else { 0.0 };
                shape.fill(&mut self.list, &brush, fills, inset);
            }
            (_, None) => {}
        }
        if let Some(color) = border {
            shape.border(&mut self.list, &brush, color, width);
        }
    }

    /// Draws text with its box's top left corner at `origin`.
    fn text(&mut self, node: &Node, layout: TextLayout, origin: Vec2, clip: Rect, look: &Look) {
        let scale = node.inherited.scale;
        let (min, max) = layout.bounds();
        let rect = Rect { min: origin + min * scale, max: origin + max * scale };
        if !rect.inset(-rect.size().y / 2.0).overlaps(clip) {
            return;
        }
        let pen = Pen::new(origin, scale).with_clip(self.scissor(clip));
        let pen = pen.with_color(look.text.unwrap_or_default()).with_opacity(opacity(node, look));
        if self.waiting.len() == MOST_WAITING {
            self.flush();
        }
        self.waiting.push((rect.intersection(clip), layout, pen));
    }

    fn element(&mut self, id: ElementId) {
        let node = &self.ui.nodes[id];
        if node.element.group.input == Some(UiInput::Modal) {
            let skin = node.inherited.sheet.skin("backdrop", "");
            self.boxed(node, node.clip, node.clip, skin.look(Part::Body, State::default()));
        }
        // What is far out of sight is skipped before its text is laid out.
        if node.rect.inset(-64.0 * node.inherited.scale).overlaps(node.clip) {
            self.widget(id, node);
        }
    }

    fn ring(&mut self, id: ElementId) {
        let node = &self.ui.nodes[id];
        let (scale, mut look) =
            (node.inherited.scale, node.skin.look(Part::Ring, State::default()).clone());
        let [start, end] = node.skin.padding(Part::Ring).pixels(scale);
        let radius = node.skin.look(Part::Body, State::default()).radius.filter(|it| *it > 0.0);
        look.radius = look.radius.or(radius.map(|radius| radius + start.x / scale));
        self.boxed(node, node.rect.within(-start, -end), node.clip, &look);
    }
}
