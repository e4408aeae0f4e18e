//! Fonts as resources, the typesetter that the presentation shares, and text in the world.

mod drawings;
mod fonts;

pub use fonts::{FontFamily, check_font};
pub(crate) use fonts::{register_fonts, typesetter};
pub use windback_ui::text::*;

use crate::math::Vec2;
use crate::reflect::Reflect;
use crate::runtime::{App, Game, Plugin, stage};
use crate::scene::Result;

/// Text in a node's own XY plane, in a 3D or a 2D world. It is unlit, and sharp at any size.
#[derive(Reflect, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Text {
    /// What it says.
    pub text: String,
    /// Its `size` is in the node's units.
    pub style: TextStyle,
    /// The point of its box that is at the node: (0, 0) is the bottom left and (1, 1) the top right.
    pub anchor: Vec2,
    /// The width of its box, in the node's units. With none, that of its widest line.
    #[reflect(min = 0.0)]
    pub width: Option<f32>,
    /// Under a 3D camera, whether it turns to face that.
    pub faces_camera: bool,
    /// Under a 3D camera, whether it shows through what is in front of it.
    pub on_top: bool,
}

impl Text {
    /// White text in the default font, centred on its node. `size` is the height of an em.
    pub fn new(text: impl Into<String>, size: f32) -> Self {
        Self {
            text: text.into(),
            style: TextStyle::new(size),
            anchor: Vec2::splat(0.5),
            width: None,
            faces_camera: false,
            on_top: false,
        }
    }

    /// Sets [`style`](Self::style).
    #[must_use]
    pub fn with_style(self, style: TextStyle) -> Self {
        Self { style, ..self }
    }

    /// Sets [`anchor`](Self::anchor).
    #[must_use]
    pub fn with_anchor(self, anchor: Vec2) -> Self {
        Self { anchor, ..self }
    }

    /// Sets [`width`](Self::width).
    #[must_use]
    pub fn with_width(self, width: impl Into<Option<f32>>) -> Self {
        Self { width: width.into(), ..self }
    }

    /// Sets [`faces_camera`](Self::faces_camera).
    #[must_use]
    pub fn with_faces_camera(self, faces_camera: bool) -> Self {
        Self { faces_camera, ..self }
    }

    /// Sets [`on_top`](Self::on_top).
    #[must_use]
    pub fn with_on_top(self, on_top: bool) -> Self {
        Self { on_top, ..self }
    }
}

/// No text, one unit to the em.
impl Default for Text {
    fn default() -> Self {
        Self::new("", 1.0)
    }
}

/// Draws each [`Text`], and gives the presentation the singleton [`Typesetter`], which finds the
/// fonts that styles name among the resources and follows their reloads.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct TextPlugin;

impl Plugin for TextPlugin {
    fn build(&mut self, app: &mut App) {
        app.component::<Text>()
            .each_world(drawings::track_rewinds)
            .system(stage::LATE_UPDATE, drawings::update);
    }

    fn start(&mut self, game: &mut Game) -> Result {
        typesetter(game.presentation_mut());
        drawings::start(game);
        Ok(())
    }

    fn before_frame(&mut self, game: &mut Game) -> Result {
        fonts::follow(game.presentation_mut());
        Ok(())
    }
}
