//! The keyboard and gamepads.

use std::collections::BTreeMap;

use windback_input::{Key, PadAxis, PadButton, PadId};
use windback_math::Vec2;

use crate::text::{Edit, EditKeys, Typesetter};
use crate::{ElementId, Gesture, Ui};

/// Seconds until a held direction repeats, and then between repeats.
const FIRST_REPEAT: f64 = 0.4;
const NEXT_REPEAT: f64 = 0.09;
/// How far a stick goes to count as pushed, and comes back to count as let go.
const STICK_PUSHED: f32 = 0.6;
const STICK_LOOSE: f32 = 0.4;

#[derive(Default)]
pub(crate) struct Keys {
    pub(super) editing: EditKeys,
    /// What is down, and whether its press was used.
    down: Vec<(Source, bool)>,
    /// Each left stick's place with Y down, and the direction that it is pushed in.
    sticks: BTreeMap<PadId, (Vec2, Option<Vec2>)>,
    held: Option<Held>,
    /// The last event was a repeat of a key that is the game's, so the text that follows is too.
    pub(super) is_repeating_for_game: bool,
    /// What is pressing a control, which acts when that is let go.
    pub(super) accept: Option<(Source, ElementId)>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Source {
    Key(Key),
    Button(PadId, PadButton),
    Stick(PadId),
}

/// A direction that repeats.
struct Held {
    source: Source,
    way: Vec2,
    due: f64,
    /// The slider that it has moved.
    slid: Option<ElementId>,
}

#[derive(Clone, Copy)]
enum Intent {
    Move(Vec2),
    Accept,
    Cancel,
}

impl Keys {
    pub(super) fn is_pressing(&self, id: ElementId) -> bool {
        self.accept.is_some_and(|it| it.1 == id)
    }
}

impl Ui {
    pub(super) fn key(
        &mut self,
        key: Key,
        pressed: bool,
        edit: Option<Edit>,
        typesetter: &mut Typesetter,
    ) -> bool {
        let source = Source::Key(key);
        if !pressed {
            return self.lift(source);
        }
        let earlier = self.keys.down.iter().find(|it| it.0 == source).map(|it| it.1);
        // A key that went down for the game stays the game's.
        if earlier == Some(false) {
            self.keys.is_repeating_for_game = true;
            return false;
        }
        let (is_typing, has_menu) = (self.typed_in().is_some(), self.menu().is_some());
        let used = match (key, edit) {
            _ if self.is_composing() => true,
            (Key::Tab, _) if has_menu || is_typing => {
                self.show_ring();
                self.tab(self.keys.editing.shift(), typesetter);
                true
            }
            (Key::ArrowUp, _) if has_menu => self.push(source, Intent::Move(-Vec2::Y)),
            (Key::ArrowDown, _) if has_menu => self.push(source, Intent::Move(Vec2::Y)),
            (_, Some(edit)) if is_typing => self.apply_edit(edit, typesetter),
            (Key::Enter | Key::NumpadEnter, _) => self.push(source, Intent::Accept),
            (Key::Escape, _) => self.push(source, Intent::Cancel),
            // The function keys type nothing.
            _ if is_typing => !(Key::F1..=Key::F24).contains(&key),
            (Key::Space, _) => self.push(source, Intent::Accept),
            (Key::ArrowLeft, _) => self.push(source, Intent::Move(-Vec2::X)),
            (Key::ArrowRight, _) => self.push(source, Intent::Move(Vec2::X)),
            (Key::PageUp | Key::PageDown, _) if has_menu => {
                self.page(if key == Key::PageUp { -1.0 } else { 1.0 });
                true
            }
            _ => false,
        };
        if earlier.is_none() {
            self.keys.down.push((source, used));
        }
        used
    }

    pub(super) fn pad_button(&mut self, pad: PadId, button: PadButton, pressed: bool) -> bool {
        let source = Source::Button(pad, button);
        let intent = match button {
            PadButton::South => Intent::Accept,
            PadButton::East => Intent::Cancel,
            PadButton::Left => Intent::Move(-Vec2::X),
            PadButton::Right => Intent::Move(Vec2::X),
            PadButton::Up => Intent::Move(-Vec2::Y),
            PadButton::Down => Intent::Move(Vec2::Y),
            _ => return false,
        };
        if pressed { self.press_once(source, intent) } else { self.lift(source) }
    }

    pub(super) fn pad_axis(&mut self, pad: PadId, axis: PadAxis, value: f32) -> bool {
        let (place, pushed) = self.keys.sticks.entry(pad).or_default();
        match axis {
            PadAxis::LeftX => place.x = value,
            PadAxis::LeftY => place.y = -value,
            _ => return false,
        }
        let along = place.abs().max_position();
        let fresh =
            (place[along].abs() >= STICK_PUSHED).then(|| Vec2::AXES[along] * place[along].signum());
        let now = pushed.filter(|way| way.dot(*place) > STICK_LOOSE).or(fresh);
        if std::mem::replace(pushed, now) != now {
            self.lift(Source::Stick(pad));
            now.into_iter()
                .for_each(|way| _ = self.press_once(Source::Stick(pad), Intent::Move(way)));
        }
        self.menu().is_some()
    }

    fn press_once(&mut self, source: Source, intent: Intent) -> bool {
        self.keys.down.iter().find(|it| it.0 == source).map(|it| it.1).unwrap_or_else(|| {
            let used = self.push(source, intent);
            self.keys.down.push((source, used));
            used
        })
    }

    /// Returns whether it is used. The system's own repeats do nothing more.
    fn push(&mut self, source: Source, intent: Intent) -> bool {
        let (field, menu) = (self.typed_in(), self.menu());
        if menu.is_none() && (field.is_none() || matches!(intent, Intent::Move(_))) {
            return false;
        }
        if self.keys.down.iter().any(|it| it.0 == source) {
            return true;
        }
        self.show_ring();
        match (intent, field, self.focus.element) {
            (Intent::Move(way), ..) => {
                self.end_held();
                let slid = self.focus.element.filter(|_| self.step(way, false));
                self.keys.held = Some(Held { source, way, due: self.clock + FIRST_REPEAT, slid });
            }
            (Intent::Accept, Some(field), _) => self.submit(field),
            (Intent::Accept, None, Some(id))
                if self.get(id).is_some_and(|it| it.widget.is_field()) =>
            {
                // Or the space would be typed.
                if source != Source::Key(Key::Space) {
                    self.start_typing();
                }
            }
            (Intent::Accept, None, focus) => {
                (self.keys.accept, self.dirty.paint) = (focus.map(|id| (source, id)), true);
            }
            (Intent::Cancel, Some(_), _) => self.stop_typing(),
            (Intent::Cancel, None, _) => {
                self.keys.accept = None;
                menu.into_iter().for_each(|menu| self.emit(menu, Gesture::Cancelled));
            }
        }
        true
    }

    /// Returns whether its press was used.
    fn lift(&mut self, source: Source) -> bool {
        if self.keys.held.as_ref().is_some_and(|held| held.source == source) {
            self.end_held();
        }
        if let Some((_, id)) = self.keys.accept.take_if(|it| it.0 == source) {
            self.dirty.paint = true;
            self.activate(id);
        }
        self.keys.down.extract_if(.., |it| it.0 == source).next().is_some_and(|it| it.1)
    }

    fn end_held(&mut self) {
        if let Some(slider) = self.keys.held.take().and_then(|held| held.slid) {
            self.settle_slider(slider);
        }
    }

    pub(crate) fn repeat_moves(&mut self) {
        let Some(held) = self.keys.held.as_mut().filter(|it| it.due <= self.clock) else { return };
        // A long frame makes one step, not many.
        held.due = (held.due + NEXT_REPEAT).max(self.clock);
        let (way, source) = (held.way, held.source);
        let is_for_caret =
            way.x != 0.0 && matches!(source, Source::Key(_)) && self.typed_in().is_some();
        if is_for_caret || self.menu().is_none() {
            self.end_held();
        } else if self.step(way, true)
            && let Some(held) = &mut self.keys.held
        {
            held.slid = self.focus.element;
        }
    }

    pub(super) fn lose_pad(&mut self, pad: PadId) {
        let is_its =
            |it: Source| matches!(it, Source::Button(id, _) | Source::Stick(id) if id == pad);
        self.dirty.paint |= self.keys.accept.take_if(|it| is_its(it.0)).is_some();
        self.keys.sticks.remove(&pad);
        while let Some(&(source, _)) = self.keys.down.iter().find(|it| is_its(it.0)) {
            self.lift(source);
        }
    }

    pub(super) fn drop_keys(&mut self) {
        self.end_held();
        self.dirty.paint |= self.keys.accept.is_some();
        self.keys = Keys::default();
    }
}
