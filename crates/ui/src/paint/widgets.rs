//! How each widget is drawn.

use std::borrow::Cow;

use windback_math::Vec2;

use super::{Painter, opacity, shapes};
use crate::rect::{fraction, pixels};
use crate::theme::{Part, State};
use crate::tree::Node;
use crate::{ElementId, ImageFit, Look, Rect, TextField, UiImage, Widget};

/// A widget's look, with what it says itself laid over its style's.
fn own_look(node: &Node, state: State) -> Cow<'_, Look> {
    let mut look = Cow::Borrowed(node.skin.look(Part::Body, state));
    match &node.element.widget {
        Widget::Panel(it) => look.to_mut().cover(&Look {
            fill: it.color,
            radius: it.radius,
            image: it.image.clone(),
            slice: it.slice,
            ..Look::default()
        }),
        Widget::Label(it) if it.color.is_some() => look.to_mut().text = it.color,
        _ => {}
    }
    look
}

impl Painter<'_> {
    pub(super) fn widget(&mut self, id: ElementId, node: &Node) {
        if node.element.widget == Widget::None {
            return;
        }
        let state = self.ui.state(id);
        let (body, content, clip) = (own_look(node, state), node.content(), node.clip);
        let look = |part| node.skin.look(part, state);
        self.boxed(node, node.rect, clip, &body);
        match &node.element.widget {
            Widget::Image(picture) => self.picture(node, picture, &body),
            Widget::Checkbox(checkbox) => {
                let square = node.centred(content.min.x, node.part_size(Part::Track));
                let look = look(if checkbox.checked { Part::Fill } else { Part::Track });
                self.boxed(node, square, clip, look);
                if checkbox.checked
                    && look.image.is_none()
                    && let Some(brush) = self.brush(square, clip)
                {
                    let mut color = look.text.unwrap_or_default();
                    color.a *= opacity(node, look);
                    shapes::tick(&mut self.list, &brush, square, color);
                }
            }
            Widget::Slider(slider) => {
                let size = Vec2::new(content.size().x, node.part_size(Part::Track).y);
                let (mut track, thumb) =
                    (node.centred(content.min.x, size), node.thumb(slider.fraction()));
                self.boxed(node, track, clip, look(Part::Track));
                track.max.x = thumb.center().x.round();
                self.boxed(node, track, clip, look(Part::Fill));
                self.boxed(node, thumb, clip, look(Part::Thumb));
            }
            Widget::ProgressBar(bar) => {
                let filled = content.size() * Vec2::new(fraction(bar.value), 1.0);
                let mut look = look(Part::Fill).clone();
                look.cover(&Look { fill: bar.color, ..Look::default() });
                self.boxed(node, Rect::new(content.min, filled).snapped(), clip, &look);
            }
            Widget::TextField(field) => return self.field(id, node, field, state),
            _ => {}
        }
        if let Some(shaped) = &node.shaped {
            let ([start, end], mark) = (node.padding(), node.mark_size().x);
            let width = node.text_width(node.exact_width - start.x - end.x - mark);
            let layout = shaped.layout(Some(width));
            let top = content.center().y - layout.size().y * node.inherited.scale / 2.0;
            self.text(node, layout, Vec2::new(content.min.x + mark, top.round()), clip, &body);
        }
    }

    fn picture(&mut self, node: &Node, picture: &UiImage, look: &Look) {
        let content = node.content();
        let Some(mut brush) = self.brush(content, node.clip) else { return };
        let Some(size) = self.load(&mut brush, &picture.image, picture.pixelated) else { return };
        let fits = content.size() / size;
        let size = size
            * match picture.fit {
                ImageFit::Contain => Vec2::splat(fits.min_element()),
                ImageFit::Cover => Vec2::splat(fits.max_element()),
                ImageFit::Stretch => fits,
            };
        let whole = Rect::new(content.center() - size / 2.0, size).snapped();
        let seen = whole.intersection(content);
        let mut color = picture.color;
        color.a *= opacity(node, look);
        if !seen.is_empty() {
            let corners = [seen.min, seen.max];
            let uv = corners.map(|corner| (corner - whole.min) / whole.size());
            self.list.rectangle(&brush, corners, uv, color);
        }
    }

    fn field(&mut self, id: ElementId, node: &Node, field: &TextField, state: State) {
        let Some(edit) = &node.edit else { return };
        let (scale, look) = (node.inherited.scale, |part| node.skin.look(part, state));
        let slack = node.part_size(Part::Thumb).x;
        let [start, end] = node.padding().map(|end| Vec2::X * (end.x - slack).max(0.0));
        let clip = node.rect.within(start, end).intersection(node.clip);
        let line = node.field_line(self.typesetter);
        let (origin, is_typed_in) = (node.line_origin(&line), self.ui.typed_in() == Some(id));
        let place = |(min, max): (Vec2, Vec2)| {
            Rect { min: origin + min * scale, max: origin + max * scale }.snapped()
        };
        if is_typed_in {
            for selected in edit.selection_boxes(&line) {
                self.boxed(node, place(selected), clip, look(Part::Fill));
            }
            for composed in edit.composing_boxes(&line) {
                let mut underline = place(composed);
                underline.min.y = underline.max.y - pixels(1.0, scale);
                self.boxed(node, underline, clip, look(Part::Thumb));
            }
        }
        if edit.shown().is_empty() {
            let hint = node.line(&field.placeholder, self.typesetter);
            let origin = node.line_origin(&hint);
            self.text(node, hint, origin, clip, look(Part::Hint));
        } else {
            self.text(node, line, origin, clip, look(Part::Body));
        }
        if let Some(caret) = self.ui.lit_caret().filter(|_| is_typed_in) {
            self.boxed(node, caret, clip, look(Part::Thumb));
        }
    }

    pub(super) fn bars(&mut self, id: ElementId) {
        let node = &self.ui.nodes[id];
        for axis in 0..2 {
            let Some([track, thumb]) = node.bar(axis) else { continue };
            let state = self.ui.bar_state(id, axis);
            self.boxed(node, track, node.clip, node.skin.look(Part::Track, state));
            self.boxed(node, thumb, node.clip, node.skin.look(Part::Thumb, state));
        }
    }
}
