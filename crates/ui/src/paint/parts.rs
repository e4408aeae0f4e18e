//! Where the parts of a widget lie, for drawing them and for hitting them.

use windback_math::Vec2;

use crate::Rect;
use crate::text::{TextLayout, TextWrap, Typesetter};
use crate::theme::Part;
use crate::tree::Node;

impl Node {
    /// A box of this size at `x`, half way down the content.
    pub(crate) fn centred(&self, x: f32, size: Vec2) -> Rect {
        Rect::new(Vec2::new(x, self.content().center().y - size.y / 2.0), size).snapped()
    }

    /// How far a slider's thumb can go.
    pub(crate) fn travel(&self) -> f32 {
        (self.content().size().x - self.part_size(Part::Thumb).x).max(1.0)
    }

    /// A slider's thumb, this much of the way along.
    pub(crate) fn thumb(&self, fraction: f32) -> Rect {
        self.centred(self.content().min.x + self.travel() * fraction, self.part_size(Part::Thumb))
    }

    /// The track and the thumb of a scroll area's bar, if it can scroll along that axis.
    pub(crate) fn bar(&self, axis: usize) -> Option<[Rect; 2]> {
        if self.reach[axis] <= 0.0 {
            return None;
        }
        let (across, size) = (1 - axis, self.part_size(Part::Thumb));
        let [start, end] = self.skin.padding(Part::Track).pixels(self.inherited.scale);
        let mut track = self.rect.within(start, end);
        track.min[across] = track.max[across] - size.x;
        if self.reach[across] > 0.0 {
            track.max[axis] = (track.max[axis] - size.x).max(track.min[axis]);
        }
        let (view, length) = (self.rect.size()[axis], track.size()[axis]);
        let held = (length * view / (view + self.reach[axis])).max(size.y).min(length);
        let mut thumb = track;
        thumb.min[axis] += (length - held) * self.scroll[axis] / self.reach[axis];
        thumb.max[axis] = thumb.min[axis] + held;
        Some([track, thumb.snapped()])
    }

    /// One line in a field's style.
    pub(crate) fn line(&self, text: &str, typesetter: &mut Typesetter) -> TextLayout {
        typesetter.layout(text, &self.skin.text.clone().with_wrap(TextWrap::None), None)
    }

    /// What a field shows of its text.
    pub(crate) fn field_line(&self, typesetter: &mut Typesetter) -> TextLayout {
        self.line(&self.edit.as_ref().map(|edit| edit.shown()).unwrap_or_default(), typesetter)
    }

    /// Where the top left corner of a field's line lies. One that is read from the right lies there.
    pub(crate) fn line_origin(&self, line: &TextLayout) -> Vec2 {
        use crate::text::TextAlign::{Center, End, Right, Start};
        let (content, size) = (self.content(), line.size() * self.inherited.scale);
        let along = match (self.skin.text.align, line.is_right_to_left()) {
            (Center, _) => 0.5,
            (Right, _) | (Start, true) | (End, false) => 1.0,
            _ => 0.0,
        };
        let spare = (content.size().x - size.x).max(0.0);
        Vec2::new(content.min.x + spare * along - self.scroll.x, content.center().y - size.y / 2.0)
            .round()
    }

    /// A field's caret.
    pub(crate) fn caret(&self, line: &TextLayout) -> Option<Rect> {
        let (top, bottom) = self.edit.as_ref()?.caret(line);
        let (origin, scale) = (self.line_origin(line), self.inherited.scale);
        let size = Vec2::new(self.part_size(Part::Thumb).x, (bottom.y - top.y) * scale);
        Some(Rect::new(origin + top * scale - Vec2::X * size.x / 2.0, size).snapped())
    }
}
