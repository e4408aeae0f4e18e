//! The presentation's side of the interface.

use std::collections::BTreeSet;
use std::sync::Arc;

use windback_ui::text::Typesetter;
use windback_ui::{ClipboardRequest, ElementId, Gesture, Ui, UiAssets, UiEvent, Widget};

use super::assets::Assets;
use super::mirror::Mirror;
use super::signals::UiGesture;
use super::{Rect, Theme, UiStats};
use crate::ecs::{Entity, World};
use crate::input::{RawEvent, Rebinds};
use crate::math::Vec2;
use crate::render::Screen;
use crate::resources::Ref;
use crate::runtime::Flow;
use crate::{Overlay, TextEntry};

/// The presentation's singleton for where the interface's nodes lie, and which has the focus.
///
/// All of it depends on the window, so the simulation cannot read it. It is as of the last frame.
pub struct UiState {
    ui: Ui,
    mirror: Mirror,
    theme: Option<Ref<Theme>>,
    plain_theme: Arc<Theme>,
    /// They wait for the nodes that this frame has spawned.
    wishes: Vec<Wish>,
    /// Those on the presentation's own widgets, which wait until their handlers can run.
    pub(super) gestures: Vec<UiGesture>,
    /// What the window was last seen to be.
    window: (Vec2, f32),
    caret: Option<Rect>,
    pub(super) is_cursor_captured: bool,
    /// A save has been loaded since the last update, so the simulated elements stand for other nodes.
    pub(super) is_stale: bool,
    /// The errors that have been logged.
    reported: BTreeSet<String>,
}

enum Wish {
    Focus(Option<Entity>),
    Reveal(Entity),
    Scroll(Entity, Vec2),
}

impl UiState {
    pub(super) fn new(theme: Option<Ref<Theme>>) -> Self {
        Self {
            ui: Ui::new(),
            mirror: Mirror::default(),
            theme,
            plain_theme: Arc::default(),
            wishes: Vec::new(),
            gestures: Vec::new(),
            window: (Vec2::ZERO, 1.0),
            caret: None,
            is_cursor_captured: false,
            is_stale: false,
            reported: BTreeSet::new(),
        }
    }

    /// Where a node of either world lies in the window, unless it is hidden or no element.
    pub fn rect(&self, node: Entity) -> Option<Rect> {
        self.ui.rect(self.element(node)?)
    }

    /// Whether a click at a point, in physical pixels, would go to the interface.
    pub fn covers(&self, point: Vec2) -> bool {
        self.ui.covers(point)
    }

    /// Whether the cursor is where a click would go to the interface, or is dragging a widget.
    pub fn is_pointer_over(&self) -> bool {
        self.ui.is_pointer_over()
    }

    /// Whether a text field has the keys.
    pub fn is_typing(&self) -> bool {
        self.ui.caret().is_some()
    }

    /// The node that keys and gamepads act on.
    pub fn focus(&self) -> Option<Entity> {
        self.mirror.nodes.get(&self.ui.focus()?).copied()
    }

    /// Moves the focus at the end of this frame, if the node can take it: it is a text field, or a
    /// control in a menu. `None` leaves a field.
    pub fn set_focus(&mut self, node: impl Into<Option<Entity>>) {
        self.wishes.push(Wish::Focus(node.into()));
    }

    /// Scrolls a node into sight at the end of this frame.
    pub fn reveal(&mut self, node: Entity) {
        self.wishes.push(Wish::Reveal(node));
    }

    /// How far a scroll area's content has been moved left and up, in logical pixels.
    pub fn scroll(&self, area: Entity) -> Vec2 {
        self.element(area).map_or(Vec2::ZERO, |id| self.ui.scroll(id))
    }

    /// Sets [`scroll`](Self::scroll) at the end of this frame, as far as the content reaches.
    pub fn set_scroll(&mut self, area: Entity, offset: Vec2) {
        self.wishes.push(Wish::Scroll(area, offset));
    }

    /// Sets the theme of all that is in no [`UiGroup`](super::UiGroup) with one of its own. With
    /// `None` it is the dark one.
    pub fn set_theme(&mut self, theme: impl Into<Option<Ref<Theme>>>) {
        self.theme = theme.into();
    }

    /// How much work the interface has done.
    pub fn stats(&self) -> UiStats {
        self.ui.stats()
    }

    fn element(&self, node: Entity) -> Option<ElementId> {
        self.mirror.elements.get(&node).copied()
    }

    fn is_empty(&self) -> bool {
        self.mirror.elements.is_empty()
    }

    pub(super) fn end_tick(&mut self, has_wound: bool) {
        self.mirror.end_tick(has_wound);
    }

    pub(super) fn hear(&mut self, presentation: &mut World, event: &RawEvent) -> bool {
        let typesetter = crate::text::typesetter(presentation);
        // A captured cursor is nowhere, though the system still gives it a place.
        let event = match event {
            RawEvent::CursorMoved { .. } if self.is_cursor_captured => &RawEvent::CursorLeft,
            event => event,
        };
        let seen = match self.ui.focus().and_then(|id| self.ui.get(id)).map(|it| &it.widget) {
            Some(Widget::TextField(field)) => field.text.clone(),
            _ => String::new(),
        };
        let used = self.ui.input(event, typesetter);
        match self.ui.take_clipboard_request() {
            Some(ClipboardRequest::Put(text)) => {
                singleton::<TextEntry>(presentation).set_clipboard(&text)
            }
            Some(ClipboardRequest::Get) => {
                let text = singleton::<TextEntry>(presentation).clipboard();
                self.ui.paste(&text, crate::text::typesetter(presentation));
            }
            None => {}
        }
        self.deliver(presentation, &seen);
        used
    }

    /// `seen` is what the field with the focus held before these events.
    fn deliver(&mut self, presentation: &mut World, seen: &str) {
        for UiEvent { element, gesture, .. } in self.ui.take_events() {
            let Some(&node) = self.mirror.nodes.get(&element) else { continue };
            let seen = if matches!(gesture, Gesture::Edited(_)) { seen } else { "" }.to_owned();
            let gesture = UiGesture { node: node.to_bits(), gesture, seen };
            if !self.mirror.is_simulated(node) {
                self.gestures.push(gesture);
                self.mirror.doubtful.push(node);
            } else if self.is_stale {
                self.mirror.doubtful.push(node);
            } else if let Some(flow) = presentation.singleton_mut::<Flow>() {
                let shown = flow.name().to_owned();
                flow.world(&shown).send(&gesture);
                self.mirror.ahead.insert(node);
            }
        }
    }

    pub(super) fn update(&mut self, presentation: &mut World, seconds: f32) {
        let was_empty = self.is_empty();
        self.mirror.update(presentation, &mut self.ui);
        self.is_stale = false;
        let wishes = std::mem::take(&mut self.wishes);
        if was_empty && self.is_empty() {
            return;
        }
        wishes.into_iter().for_each(|wish| _ = self.grant(wish));
        // It has every event meanwhile.
        if presentation.singleton().is_some_and(|rebinds: &Rebinds| rebinds.listening().is_some()) {
            self.ui.let_go();
        }
        crate::text::typesetter(presentation);
        let is_new =
            presentation.with_singleton(|world, typesetter| self.draw(world, typesetter, seconds));
        if is_new == Some(true) {
            singleton::<Overlay>(presentation).layer(Overlay::UI).clone_from(self.ui.draw_list());
        }
        let caret = self.ui.caret();
        if std::mem::replace(&mut self.caret, caret) != caret {
            singleton::<TextEntry>(presentation).set_caret(caret.map(|it| (it.min, it.max)));
        }
        self.deliver(presentation, "");
    }

    fn grant(&mut self, wish: Wish) -> Option<()> {
        match wish {
            Wish::Focus(None) => self.ui.set_focus(None),
            Wish::Focus(Some(node)) => self.ui.set_focus(self.element(node)?),
            Wish::Reveal(node) => self.ui.reveal(self.element(node)?),
            Wish::Scroll(area, offset) => self.ui.set_scroll(self.element(area)?, offset),
        }
        Some(())
    }

    fn draw(&mut self, presentation: &World, typesetter: &mut Typesetter, seconds: f32) -> bool {
        // Events tell of later changes, but not of `--size`.
        let (size, factor) = window(presentation).unwrap_or(self.window);
        let before = std::mem::replace(&mut self.window, (size, factor));
        if size != before.0 {
            self.ui.input(&RawEvent::Resized { size }, typesetter);
        }
        if factor != before.1 {
            self.ui.input(&RawEvent::Rescaled { factor }, typesetter);
        }
        if self.is_cursor_captured {
            self.ui.input(&RawEvent::CursorLeft, typesetter);
        }
        let mut assets = Assets { presentation, reported: &mut self.reported };
        match &self.theme {
            Some(name) => assets.theme(name).into_iter().for_each(|it| self.ui.set_theme(it)),
            None => self.ui.set_theme(self.plain_theme.clone()),
        }
        self.ui.update(seconds, typesetter, &mut assets)
    }
}

impl std::fmt::Debug for UiState {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("UiState").field("ui", &self.ui).finish_non_exhaustive()
    }
}

fn window(presentation: &World) -> Option<(Vec2, f32)> {
    #[cfg(feature = "window")]
    if let Some(window) = presentation.singleton::<crate::window::Window>() {
        return Some((crate::math::UVec2::from(window.size()).as_vec2(), window.scale()));
    }
    presentation.singleton().map(|screen: &Screen| (screen.size.as_vec2(), screen.scale_factor))
}

fn singleton<T: Default + Send + Sync + 'static>(presentation: &mut World) -> &mut T {
    if presentation.singleton::<T>().is_none() {
        presentation.exempt::<T>();
        presentation.insert_singleton(T::default());
    }
    presentation.singleton_mut().expect("it has just been inserted")
}
