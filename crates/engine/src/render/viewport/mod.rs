//! Where each camera's picture goes. Nothing here needs a GPU.

mod advice;
mod area;
mod cast;
mod layout;
mod lens;
mod pane;
mod screen;
mod surfaces;

pub use area::{Area, Resize};
pub(super) use layout::Sheet;
pub use layout::Viewports;
pub(super) use lens::Lens;
pub(super) use pane::PaneKey;
pub use pane::{Aim, Pane};
pub use screen::Screen;

use crate::content::Picture;
use crate::ecs::Entity;
use crate::reflect::Reflect;
use crate::resources::Ref;

pub(super) const MAIN_SET: &str = "main";

/// Draws what a camera sees into a rectangle of the window, of the viewport above it, or of a
/// [`Picture`].
///
/// It shows its node's [`OwnWorld`](crate::runtime::OwnWorld), or else the world of the viewport
/// above it, or else the world that it is in.
#[derive(Reflect, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Viewport {
    /// The node whose `Camera` or `Camera2d` it looks through. With none, that is its own node or the
    /// first below it, or else the first in the world that it shows which no viewport has taken.
    pub camera: Option<Entity>,
    /// The name of an open world to show, in place of the one that it would.
    pub world: Option<String>,
    /// What it draws into, in place of the window or the viewport above it.
    pub picture: Option<Ref<Picture>>,
    /// The part of that which it covers.
    pub area: Area,
    /// A higher one lies over its siblings. Of equals, the later in the file does.
    pub order: i32,
    /// How much of what lies under it is hidden. It multiplies that of the viewports within it.
    #[reflect(min = 0.0, max = 1.0)]
    pub opacity: f32,
    /// Whether what lies under it shows in place of the sky, or of a 2D camera's background.
    pub see_through: bool,
    /// How its picture meets an area of another shape.
    pub resize: Resize,
    /// Pixels drawn for each that is shown, each way: less is quicker, and more is smoother.
    #[reflect(min = 0.01, max = 4.0)]
    pub scale: f32,
    /// Whether a scale below 1 gives sharp squares, and not a blur.
    pub pixelated: bool,
    /// When it is drawn anew.
    pub update: Update,
    /// A name that was given to [`RenderPlugin::named_pipeline`](super::RenderPlugin::named_pipeline).
    pub pipeline: Option<String>,
    /// The render sets that it draws. A 2D camera goes by its layers instead.
    pub sets: Vec<String>,
    /// Whether the pointer stops at it, or goes on to what lies under it.
    pub pickable: bool,
    #[reflect(skip)]
    pub(super) redraws: u32,
}

/// When a [`Viewport`] is drawn anew. Meanwhile its last picture is shown.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Update {
    /// In every frame.
    #[default]
    Always,
    /// When it appears and what it shows has loaded, and after a hot reload. If its size changes,
    /// the picture is stretched.
    Once,
    /// As `Once`, and after [`Viewport::redraw`] or a change of size.
    OnDemand,
    /// At a steady rate, and after a change of size.
    Capped {
        /// The most pictures in a second.
        #[reflect(default = 30.0, min = 0.0)]
        rate: f32,
    },
}

impl Default for Viewport {
    fn default() -> Self {
        Self {
            camera: None,
            world: None,
            picture: None,
            area: Area::default(),
            order: 0,
            opacity: 1.0,
            see_through: false,
            resize: Resize::default(),
            scale: 1.0,
            pixelated: false,
            update: Update::default(),
            pipeline: None,
            sets: vec![MAIN_SET.into()],
            pickable: true,
            redraws: 0,
        }
    }
}

impl Viewport {
    /// One that covers this part of the window, or of the viewport above it.
    pub fn new(area: Area) -> Self {
        Self { area, ..Self::default() }
    }

    /// One that fills a picture.
    pub fn onto(picture: impl Into<Ref<Picture>>) -> Self {
        Self { picture: Some(picture.into()), ..Self::default() }
    }

    /// Has it drawn once more, if it is updated [on demand](Update::OnDemand).
    pub fn redraw(&mut self) {
        self.redraws = self.redraws.wrapping_add(1);
    }
}

/// `value` clamped, or `fallback` for NaN.
fn within(value: f32, least: f32, most: f32, fallback: f32) -> f32 {
    if value.is_nan() { fallback } else { value.clamp(least, most) }
}
