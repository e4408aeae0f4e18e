//! What a tree is made of.

use windback_ids::Ref;
use windback_math::Vec2;

use crate::setters::setters;
use crate::{Layout, Theme, Widget};

slotmap::new_key_type! {
    /// An element of a [`Ui`](crate::Ui). It names nothing once that is removed.
    pub struct ElementId;
}

/// One box of a user interface. Any widget, and a [`Layout`], converts into one.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Element {
    /// What it shows and does.
    pub widget: Widget,
    /// Where it and its children lie.
    pub layout: Layout,
    /// What holds for it and for all within it.
    pub group: UiGroup,
}

impl Element {
    /// A widget with a layout.
    pub fn new(widget: impl Into<Widget>, layout: Layout) -> Self {
        Self { widget: widget.into(), layout, group: UiGroup::default() }
    }
}

setters!(Element { with_group group: impl Into<UiGroup>, });

impl<W: Into<Widget>> From<W> for Element {
    fn from(widget: W) -> Self {
        Self::new(widget, Layout::default())
    }
}

impl From<Layout> for Element {
    fn from(layout: Layout) -> Self {
        Self::new(Widget::None, layout)
    }
}

/// What holds for an element and for all within it.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub struct UiGroup {
    /// Which input they take; by default, as their parent does, and `Pointer` at the top.
    pub input: Option<UiInput>,
    /// In place of their parent's.
    pub theme: Option<Ref<Theme>>,
    /// They are not drawn, and take no room.
    pub hidden: bool,
    /// They are dimmed, and cannot be used.
    pub disabled: bool,
    /// It multiplies their parent's.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0, max = 1.0))]
    pub opacity: f32,
    /// The window that their lengths are meant for. They then grow and shrink with the real one, as
    /// far as lets this fit in it, whatever its scale factor.
    #[cfg_attr(feature = "reflect", reflect(min = 1.0))]
    pub design_size: Option<Vec2>,
    /// It multiplies all their lengths.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub scale: f32,
    /// It lies over its siblings of lower layers. Of equals, the later lies over the earlier.
    pub layer: i32,
}

impl Default for UiGroup {
    fn default() -> Self {
        Self {
            input: None,
            theme: None,
            hidden: false,
            disabled: false,
            opacity: 1.0,
            design_size: None,
            scale: 1.0,
            layer: 0,
        }
    }
}

setters!(UiGroup {
    with_input input: impl Into<Option<UiInput>>,
    with_theme theme: impl Into<Option<Ref<Theme>>>,
    with_hidden hidden: bool,
    with_disabled disabled: bool,
    with_opacity opacity: f32,
    with_design_size design_size: impl Into<Option<Vec2>>,
    with_scale scale: f32,
    with_layer layer: i32,
});

impl From<UiInput> for UiGroup {
    fn from(input: UiInput) -> Self {
        Self::default().with_input(input)
    }
}

/// Which input a group of elements takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub enum UiInput {
    /// Clicks, touches and the wheel on its panels and controls, and keys only while a text field is
    /// typed in. It suits a HUD.
    #[default]
    Pointer,
    /// None at all.
    Ignore,
    /// Also the keys and gamepad buttons that move the focus, accept and cancel.
    Menu,
    /// As a menu, which lies over all else and keeps the focus and the pointer to itself.
    Modal,
}
