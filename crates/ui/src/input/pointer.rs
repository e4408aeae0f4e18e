//! The mouse and fingers.

use std::mem::{replace, take};

use windback_input::{MouseButton, TouchPhase};
use windback_math::Vec2;

use super::hit::Hit;
use crate::text::Typesetter;
use crate::theme::{Part, State};
use crate::{ElementId, Ui, Widget};

/// How far a finger goes, in logical pixels, before it is taken to be dragging.
const SLOP: f32 = 8.0;
/// The most seconds between the clicks of a double click.
const DOUBLE_CLICK: f64 = 0.4;

#[derive(Default)]
pub(crate) struct Pointer {
    pub(super) cursor: Option<Vec2>,
    hover: Option<Hit>,
    pub(super) grips: Vec<Grip>,
    /// The mouse's buttons that are down, and whether each press was used.
    buttons: Vec<(MouseButton, bool)>,
    /// When and where the last press was, and how many there had been in a row.
    last_press: (f64, Vec2, u32),
    /// A scroll area that a finger has flung, and its speed in pixels a second.
    pub(super) fling: Option<(ElementId, Vec2)>,
}

/// What the left button, or a finger, has hold of.
pub(super) struct Grip {
    finger: Option<u64>,
    start: Vec2,
    at: Vec2,
    /// The element that it came down on.
    under: Option<ElementId>,
    pub(super) hold: Hold,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Hold {
    Nothing,
    /// A control that it has not yet been let go on, or begun to drag.
    Press(ElementId),
    /// `offset` is from the thumb's left edge.
    Slide {
        slider: ElementId,
        offset: f32,
        has_moved: bool,
    },
    Select(ElementId),
    /// `offset` is from the thumb's start.
    Bar {
        area: ElementId,
        axis: usize,
        offset: f32,
    },
    /// `moved` is since the last update.
    Pan {
        area: ElementId,
        moved: Vec2,
        speed: Vec2,
    },
}

impl Hold {
    fn element(self) -> Option<ElementId> {
        match self {
            Self::Nothing => None,
            Self::Press(id) | Self::Select(id) | Self::Slide { slider: id, .. } => Some(id),
            Self::Bar { area, .. } | Self::Pan { area, .. } => Some(area),
        }
    }
}

impl Ui {
    /// Whether the cursor is where a click would be used, or something is being dragged.
    pub fn is_pointer_over(&self) -> bool {
        !self.pointer.grips.is_empty() || self.pointer.cursor.is_some_and(|at| self.covers(at))
    }

    pub(super) fn is_dragged_by_mouse(&self) -> bool {
        self.pointer.grips.iter().any(|grip| grip.finger.is_none())
    }

    pub(super) fn is_hovered(&self, id: ElementId) -> bool {
        self.pointer.hover == Some(Hit::Control(id))
    }

    pub(super) fn is_gripped(&self, id: ElementId) -> bool {
        self.pointer.grips.iter().any(|grip| match grip.hold {
            Hold::Press(it) => it == id && self.hit(grip.at) == Some(Hit::Control(id)),
            Hold::Slide { slider, .. } => slider == id,
            _ => false,
        })
    }

    pub(crate) fn bar_state(&self, id: ElementId, along: usize) -> State {
        let is_held = |grip: &Grip| matches!(grip.hold, Hold::Bar { area, axis, .. } if (area, axis) == (id, along));
        State {
            hover: self.pointer.hover == Some(Hit::Bar(id, along)),
            pressed: self.pointer.grips.iter().any(is_held),
            focused: false,
            disabled: self.nodes[id].inherited.disabled,
        }
    }

    /// Nothing lights up under a drag that began elsewhere.
    pub(crate) fn follow_cursor(&mut self) {
        let cursor = self.pointer.cursor.filter(|_| self.pointer.buttons.is_empty());
        let hover = cursor.and_then(|at| self.hit(at));
        let hover = hover.filter(|hit| matches!(hit, Hit::Control(_) | Hit::Bar(..)));
        self.dirty.paint |= replace(&mut self.pointer.hover, hover) != hover;
    }

    pub(super) fn move_cursor(&mut self, to: Vec2, typesetter: &mut Typesetter) {
        self.pointer.cursor = Some(to);
        self.drag(None, to, typesetter);
        self.follow_cursor();
    }

    pub(super) fn lose_cursor(&mut self) {
        self.pointer.cursor = None;
        self.follow_cursor();
    }

    pub(super) fn mouse_button(
        &mut self,
        button: MouseButton,
        pressed: bool,
        typesetter: &mut Typesetter,
    ) -> bool {
        let earlier = self.pointer.buttons.extract_if(.., |it| it.0 == button).next();
        let is_left = button == MouseButton::Left;
        let mut used = earlier.is_some_and(|it| it.1);
        if pressed {
            used = self.pointer.cursor.is_some_and(|at| match is_left {
                true => self.press(None, at, typesetter),
                false => self.covers(at),
            });
            self.pointer.buttons.push((button, used));
        } else if is_left {
            self.release(None, true, typesetter);
        }
        self.follow_cursor();
        used
    }

    pub(super) fn touch(
        &mut self,
        finger: u64,
        phase: TouchPhase,
        at: Vec2,
        typesetter: &mut Typesetter,
    ) -> bool {
        let finger = Some(finger);
        if phase == TouchPhase::Started {
            return self.press(finger, at, typesetter);
        }
        let used = self.drag(finger, at, typesetter);
        if phase != TouchPhase::Moved {
            self.release(finger, phase == TouchPhase::Ended, typesetter);
        }
        used
    }

    fn press(&mut self, finger: Option<u64>, at: Vec2, typesetter: &mut Typesetter) -> bool {
        self.release(finger, false, typesetter);
        let hit = self.hit(at);
        let (then, there, count) = self.pointer.last_press;
        let is_again = self.clock - then <= DOUBLE_CLICK && at.distance(there) <= SLOP;
        self.pointer.last_press = (self.clock, at, if is_again { count % 3 + 1 } else { 1 });
        self.focus_by_pointer(hit, finger.is_none());
        let Some(hit) = hit else { return false };
        // A finger that stops a fling means no more than that.
        let was_flung = self.pointer.fling.take().is_some() && finger.is_some();
        let hold = match hit {
            Hit::Control(_) if was_flung => Hold::Nothing,
            // It may yet turn out to be scrolling.
            Hit::Control(id) if finger.is_some() && self.scroll_areas(id).next().is_some() => {
                Hold::Press(id)
            }
            Hit::Control(id) => self.take_hold(id, at, typesetter),
            Hit::Bar(area, axis) => {
                let thumb = self.nodes[area].bar(axis).unwrap_or_default()[1];
                let (offset, length) = (at[axis] - thumb.min[axis], thumb.size()[axis]);
                let offset = if (0.0..length).contains(&offset) { offset } else { length / 2.0 };
                Hold::Bar { area, axis, offset }
            }
            Hit::Surface(_) | Hit::Backdrop => Hold::Nothing,
        };
        self.pointer.grips.push(Grip { finger, start: at, at, under: hit.element(), hold });
        if matches!(hold, Hold::Bar { .. }) {
            self.drag(finger, at, typesetter);
        }
        self.dirty.paint |= hold != Hold::Nothing;
        true
    }

    fn take_hold(&mut self, id: ElementId, at: Vec2, typesetter: &mut Typesetter) -> Hold {
        let Some(node) = self.nodes.get(id) else { return Hold::Nothing };
        match &node.element.widget {
            Widget::Slider(slider) => {
                let (offset, width) =
                    (at.x - node.thumb(slider.fraction()).min.x, node.part_size(Part::Thumb).x);
                if (0.0..width).contains(&offset) {
                    return Hold::Slide { slider: id, offset, has_moved: false };
                }
                let has_moved = self.slide_to(id, at.x - width / 2.0);
                Hold::Slide { slider: id, offset: width / 2.0, has_moved }
            }
            Widget::TextField(_) => {
                let clicks = self.pointer.last_press.2;
                self.click_text(id, at, clicks, self.keys.editing.shift(), typesetter);
                if clicks == 1 { Hold::Select(id) } else { Hold::Nothing }
            }
            _ => Hold::Press(id),
        }
    }

    /// Puts the left edge of a slider's thumb at `x`.
    fn slide_to(&mut self, id: ElementId, x: f32) -> bool {
        let place = self.nodes.get(id).map(|node| (x - node.content().min.x) / node.travel());
        self.slide(id, |slider| slider.value_at(place?.into()))
    }

    /// Returns whether it has hold of anything.
    fn drag(&mut self, finger: Option<u64>, to: Vec2, typesetter: &mut Typesetter) -> bool {
        let grips = &mut self.pointer.grips;
        let Some(index) = grips.iter().position(|it| it.finger == finger) else { return false };
        let Grip { start, under, mut hold, .. } = grips[index];
        let mut from = replace(&mut grips[index].at, to);
        if let Some(under) = under.filter(|_| finger.is_some())
            && matches!(hold, Hold::Nothing | Hold::Press(_))
            && self
                .nodes
                .get(under)
                .is_some_and(|it| start.distance(to) > SLOP * it.inherited.scale)
        {
            let axis = (to - start).abs().max_position();
            let area = self.scroll_areas(under).find(|(_, area)| area.reach[axis] > 0.0);
            hold = match (area, hold) {
                (Some((area, _)), _) => Hold::Pan { area, moved: Vec2::ZERO, speed: Vec2::ZERO },
                (None, Hold::Press(id)) => self.take_hold(id, start, typesetter),
                _ => hold,
            };
            from = start;
        }
        match &mut hold {
            Hold::Nothing => {}
            Hold::Press(_) => self.dirty.paint |= self.hit(from) != self.hit(to),
            Hold::Slide { slider, offset, has_moved } => {
                *has_moved |= from.x != to.x && self.slide_to(*slider, to.x - *offset);
            }
            Hold::Select(field) => self.click_text(*field, to, 1, true, typesetter),
            Hold::Bar { area, axis, offset } => self.drag_bar(*area, *axis, to[*axis] - *offset),
            Hold::Pan { area, moved, .. } => {
                *moved += from - to;
                self.scroll_by(*area, from - to);
            }
        }
        self.pointer.grips[index].hold = hold;
        true
    }

    fn release(&mut self, finger: Option<u64>, is_meant: bool, typesetter: &mut Typesetter) {
        let grip = self.pointer.grips.extract_if(.., |it| it.finger == finger).next();
        let Some(Grip { mut hold, at, .. }) = grip else { return };
        self.dirty.paint |= hold != Hold::Nothing;
        if let Hold::Press(id) = hold
            && is_meant
            && self.hit(at) == Some(Hit::Control(id))
        {
            hold = self.take_hold(id, at, typesetter);
            self.activate(id);
        }
        match hold {
            Hold::Pan { area, speed, .. } if is_meant => self.fling(area, speed),
            _ => self.abandon(hold),
        }
    }

    fn abandon(&mut self, hold: Hold) {
        if let Hold::Slide { slider, has_moved: true, .. } = hold {
            self.settle_slider(slider);
        }
    }

    pub(super) fn drop_grips(&mut self) {
        self.pointer.buttons.clear();
        for grip in take(&mut self.pointer.grips) {
            self.abandon(grip.hold);
            self.dirty.paint = true;
        }
    }

    /// Lets go of what has been hidden, disabled or covered by a modal.
    pub(crate) fn mend_grips(&mut self) {
        for index in 0..self.pointer.grips.len() {
            if self.pointer.grips[index].hold.element().is_some_and(|id| !self.is_in_reach(id)) {
                let grip = &mut self.pointer.grips[index];
                grip.under = None;
                let hold = replace(&mut grip.hold, Hold::Nothing);
                self.abandon(hold);
            }
        }
    }
}
