//! A whole user interface, and its frame.

use std::collections::BTreeMap;
use std::mem::{replace, take};
use std::sync::Arc;

use windback_content::{DrawList, Image};
use windback_ids::Ref;
use windback_math::Vec2;

use crate::input::{Focus, Keys, Pointer};
use crate::layout::Step;
use crate::rect::tame;
use crate::text::Typesetter;
use crate::theme::Sheet;
use crate::tree::Nodes;
use crate::{ClipboardRequest, ElementId, Gesture, Theme, UiEvent};

/// Where a [`Ui`] gets what its elements name. `()` has nothing.
///
/// It is asked at each update for all that is in use, so an answer may come late, or change.
#[expect(unused_variables, reason = "the names are for those who implement it")]
pub trait UiAssets {
    /// An image. Until there is one, none is drawn.
    fn image(&mut self, name: &Ref<Image>) -> Option<Arc<Image>> {
        None
    }

    /// A theme. Until there is one, the parent's is used.
    fn theme(&mut self, name: &Ref<Theme>) -> Option<Arc<Theme>> {
        None
    }
}

impl UiAssets for () {}

/// How much work a [`Ui`] has done since it was made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct UiStats {
    /// The updates that placed elements.
    pub layouts: u64,
    /// The times that a size was worked out, rather than remembered.
    pub measures: u64,
    /// The updates that made a new draw list.
    pub paints: u64,
}

/// What must be done again. Each step brings on those below it.
#[derive(Default)]
pub(crate) struct Dirty {
    pub(crate) all_styles: bool,
    pub(crate) style: bool,
    pub(crate) place: bool,
    pub(crate) paint: bool,
}

/// A tree of [`Element`](crate::Element)s, which takes a window's events and puts out a draw list.
///
/// Give it each event with [`input`](Self::input), and call [`update`](Self::update) once a frame.
pub struct Ui {
    pub(crate) nodes: Nodes,
    pub(crate) roots: Vec<ElementId>,
    /// As of the last update, so it may name elements that are gone.
    pub(crate) order: Vec<Step>,
    pub(crate) size: Vec2,
    pub(crate) scale_factor: f32,
    pub(crate) sheet: Arc<Sheet>,
    pub(crate) sheets: BTreeMap<Ref<Theme>, Option<Arc<Sheet>>>,
    pub(crate) images: BTreeMap<Ref<Image>, Option<Arc<Image>>>,
    font_revision: u64,
    pub(crate) dirty: Dirty,
    pub(crate) pointer: Pointer,
    pub(crate) keys: Keys,
    pub(crate) focus: Focus,
    /// The sum of the updates' seconds.
    pub(crate) clock: f64,
    events: Vec<UiEvent>,
    pub(crate) clipboard: Option<ClipboardRequest>,
    pub(crate) list: DrawList,
    pub(crate) stats: UiStats,
}

impl Default for Ui {
    fn default() -> Self {
        Self::new()
    }
}

impl Ui {
    /// An empty one in the dark theme, for a window of 1280 by 720 until it is told otherwise.
    pub fn new() -> Self {
        Self {
            nodes: Nodes::default(),
            roots: Vec::new(),
            order: Vec::new(),
            size: Vec2::new(1280.0, 720.0),
            scale_factor: 1.0,
            sheet: Arc::new(Sheet::new(Arc::default())),
            sheets: BTreeMap::new(),
            images: BTreeMap::new(),
            font_revision: 0,
            dirty: Dirty::default(),
            pointer: Pointer::default(),
            keys: Keys::default(),
            focus: Focus::default(),
            clock: 0.0,
            events: Vec::new(),
            clipboard: None,
            list: DrawList::default(),
            stats: UiStats::default(),
        }
    }

    /// Tells it the window's size in physical pixels, and how many of those make a logical one, as
    /// the events `Resized` and `Rescaled` do. A value that is not above zero is ignored.
    pub fn set_window(&mut self, size: Vec2, scale_factor: f32) {
        let size = Some(size.map(tame)).filter(|it| it.min_element() > 0.0).unwrap_or(self.size);
        let factor = if scale_factor > 0.0 { scale_factor } else { self.scale_factor };
        if (size, factor) != (self.size, self.scale_factor) {
            (self.size, self.scale_factor, self.dirty.style) = (size, factor, true);
            self.ringed().or(self.typed_in()).into_iter().for_each(|id| self.reveal(id));
        }
    }

    /// Sets the theme of the elements that are in no group with one of its own.
    pub fn set_theme(&mut self, theme: impl Into<Arc<Theme>>) {
        let theme = theme.into();
        if !Arc::ptr_eq(&theme, &self.sheet.theme) {
            (self.sheet, self.dirty.style) = (Arc::new(Sheet::new(theme)), true);
        }
    }

    /// Lets `seconds` pass, and brings the layout and the [draw list](Self::draw_list) up to date.
    /// Returns whether the list is new. If nothing has changed, it does next to nothing.
    pub fn update(
        &mut self,
        seconds: f32,
        typesetter: &mut Typesetter,
        assets: &mut dyn UiAssets,
    ) -> bool {
        let seconds = tame(seconds).max(0.0);
        self.clock += f64::from(seconds);
        self.repeat_moves();
        self.coast(seconds);
        self.blink();
        self.dirty.all_styles |= self.has_new_assets(assets);
        self.dirty.all_styles |=
            replace(&mut self.font_revision, typesetter.revision()) != typesetter.revision();
        if take(&mut self.dirty.style) || self.dirty.all_styles {
            self.restyle(typesetter, assets);
            self.dirty.place = true;
        }
        if take(&mut self.dirty.place) {
            self.place();
            self.dirty.paint = true;
            self.mend_focus();
            self.mend_grips();
        }
        self.reveal_wanted();
        if self.dirty.paint {
            self.follow_cursor();
            self.follow_caret(typesetter);
            self.paint(typesetter);
        }
        take(&mut self.dirty.paint)
    }

    /// What to draw over the window, in physical pixels from its top left.
    pub fn draw_list(&self) -> &DrawList {
        &self.list
    }

    /// What the player has done since this was last called, in order.
    pub fn take_events(&mut self) -> Vec<UiEvent> {
        take(&mut self.events)
    }

    /// What a text field needs of the clipboard, once. Ask after each event.
    pub fn take_clipboard_request(&mut self) -> Option<ClipboardRequest> {
        self.clipboard.take()
    }

    /// How much work it has done.
    pub fn stats(&self) -> UiStats {
        self.stats
    }

    pub(crate) fn emit(&mut self, element: ElementId, gesture: Gesture) {
        self.events.push(UiEvent { element, gesture });
        self.dirty.paint = true;
    }
}

impl std::fmt::Debug for Ui {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Ui")
            .field("elements", &self.nodes.len())
            .field("size", &self.size)
            .finish_non_exhaustive()
    }
}
