//! How widgets look, as data.

mod look;
mod skin;
mod standard;

use std::collections::BTreeMap;

pub use look::{Look, Style};
pub(crate) use skin::{Part, Sheet, Skin, State};
use windback_ids::Ref;
use windback_math::Color;

use crate::setters::setters;
use crate::text::Font;

/// The looks of all widgets: a standard set, with changes laid over it.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub struct Theme {
    /// The colours that the standard styles start from.
    pub palette: Palette,
    /// The colour of what is chosen, filled or focused, in place of the palette's.
    pub accent: Option<Color>,
    /// That of all text whose style names none.
    pub font: Option<Ref<Font>>,
    /// That of plain text, in logical pixels. Titles and controls follow it.
    #[cfg_attr(feature = "reflect", reflect(min = 1.0))]
    pub font_size: f32,
    /// That of a control's corners, in logical pixels. Panels have twice as much.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub radius: f32,
    /// Each is laid over the standard style of its name, or is a new one that widgets can name.
    /// `"name.part"` is for a part of the widget: `track`, `fill`, `thumb`, `hint` or `ring`.
    pub styles: BTreeMap<String, Style>,
}

/// A standard set of colours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub enum Palette {
    /// Pale text on slate.
    #[default]
    Dark,
    /// Dark text on white.
    Light,
}

impl Theme {
    /// The default.
    pub fn dark() -> Self {
        Self {
            palette: Palette::Dark,
            accent: None,
            font: None,
            font_size: 16.0,
            radius: 7.0,
            styles: BTreeMap::new(),
        }
    }

    /// The default's twin, in dark text on white.
    pub fn light() -> Self {
        Self { palette: Palette::Light, ..Self::dark() }
    }

    /// Adds to its [`styles`](Self::styles).
    #[must_use]
    pub fn with_style(mut self, name: impl Into<String>, style: Style) -> Self {
        self.styles.insert(name.into(), style);
        self
    }
}

impl Default for Theme {
    fn default() -> Self {
        Self::dark()
    }
}

setters!(Theme {
    with_accent accent: impl Into<Option<Color>>,
    with_font font: impl Into<Option<Ref<Font>>>,
    with_font_size font_size: f32,
    with_radius radius: f32,
});
