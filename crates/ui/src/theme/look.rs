//! Styles, and the looks that they have in each state.

use windback_content::Image;
use windback_ids::Ref;
use windback_math::{Color, Vec2};

use crate::Edges;
use crate::setters::setters;
use crate::text::{Font, TextAlign, TextOutline, TextShadow, TextWrap};

/// The measures and looks of a widget, or of a part of one. What it leaves out comes from the
/// styles under it. Lengths are logical pixels.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub struct Style {
    /// Room between its edges and its content.
    pub padding: Option<Edges>,
    /// A widget's least size, or a part's size.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub size: Option<Vec2>,
    /// That of its text.
    pub font: Option<Ref<Font>>,
    /// That of its text.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub font_size: Option<f32>,
    /// That of its text: 400 is plain, and 700 bold.
    #[cfg_attr(feature = "reflect", reflect(min = 1.0, max = 1000.0))]
    pub weight: Option<u16>,
    /// Added between letters, in font sizes.
    pub letter_spacing: Option<f32>,
    /// Where its text lies from side to side.
    pub align: Option<TextAlign>,
    /// What its text does when it is too wide.
    pub wrap: Option<TextWrap>,
    /// A line round its letters.
    pub text_outline: Option<TextOutline>,
    /// A shadow under its letters.
    pub text_shadow: Option<TextShadow>,
    /// Its look at all times, under that of its state.
    pub normal: Look,
    /// While the cursor is on it, or it is pressed.
    pub hover: Look,
    /// While it is typed in, or has the focus from keys or a gamepad.
    pub focused: Look,
    /// While it is held down or dragged.
    pub pressed: Look,
    /// While it cannot be used.
    pub disabled: Look,
}

impl Style {
    /// One that has this look at all times.
    pub fn new(normal: Look) -> Self {
        Self { normal, ..Self::default() }
    }

    /// Sets [`padding`](Self::padding).
    #[must_use]
    pub fn with_padding(self, padding: impl Into<Edges>) -> Self {
        Self { padding: Some(padding.into()), ..self }
    }

    /// Sets [`size`](Self::size).
    #[must_use]
    pub fn with_size(self, width: f32, height: f32) -> Self {
        Self { size: Some(Vec2::new(width, height)), ..self }
    }
}

setters!(Style {
    with_font font: Ref<Font>,
    with_font_size font_size: f32,
    with_weight weight: u16,
    with_letter_spacing letter_spacing: f32,
    with_align align: TextAlign,
    with_wrap wrap: TextWrap,
    with_text_outline text_outline: TextOutline,
    with_text_shadow text_shadow: TextShadow,
    with_hover hover: Look,
    with_focused focused: Look,
    with_pressed pressed: Look,
    with_disabled disabled: Look,
});

/// How a box and its text are drawn. What it leaves out comes from the looks under it. Lengths are
/// logical pixels.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub struct Look {
    /// The colour of the box. It multiplies an image.
    pub fill: Option<Color>,
    /// The colour that `fill` turns into towards the bottom.
    pub fill_bottom: Option<Color>,
    /// The colour of a line just inside its edge.
    pub border: Option<Color>,
    /// The thickness of that line; by default, 1.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub border_width: Option<f32>,
    /// That of its corners.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub radius: Option<f32>,
    /// The colour of a soft shadow under it.
    pub shadow: Option<Color>,
    /// How far that shadow reaches; by default, 8.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub shadow_size: Option<f32>,
    /// It is stretched over the box, and hides the fill, border and shadow of the looks under it.
    pub image: Option<Ref<Image>>,
    /// The image's borders, in its own pixels, which keep their thickness as it stretches.
    pub slice: Option<Edges>,
    /// The size of a pixel of those borders; by default, 1.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub slice_scale: Option<f32>,
    /// Whether the image's pixels are sharp squares.
    pub pixelated: Option<bool>,
    /// The colour of its text.
    pub text: Option<Color>,
    /// Takes the fill this far towards white, or below zero towards black.
    #[cfg_attr(feature = "reflect", reflect(min = -1.0, max = 1.0))]
    pub lighten: Option<f32>,
    /// It multiplies that of the box and its text.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0, max = 1.0))]
    pub opacity: Option<f32>,
}

impl Look {
    /// A box of one colour.
    pub fn filled(fill: Color) -> Self {
        Self { fill: Some(fill), ..Self::default() }
    }

    /// An image that is cut in nine by borders of this many of its pixels.
    pub fn nine_slice(image: impl Into<Ref<Image>>, slice: impl Into<Edges>) -> Self {
        Self { image: Some(image.into()), slice: Some(slice.into()), ..Self::default() }
    }

    /// Lays `over` on it.
    pub(crate) fn cover(&mut self, over: &Self) {
        if over.image.is_some() {
            if self.image.is_none() {
                (self.fill, self.fill_bottom, self.border, self.shadow) = (None, None, None, None);
            }
            self.image.clone_from(&over.image);
        }
        if over.fill.is_some() {
            self.fill_bottom = None;
        }
        macro_rules! take {
            ($($field:ident)*) => { $(self.$field = over.$field.or(self.$field);)* };
        }
        take!(fill fill_bottom border border_width radius shadow shadow_size);
        take!(slice slice_scale pixelated text lighten opacity);
    }
}

setters!(Look {
    with_fill fill: Color,
    with_fill_bottom fill_bottom: Color,
    with_border border: Color,
    with_border_width border_width: f32,
    with_radius radius: f32,
    with_shadow shadow: Color,
    with_shadow_size shadow_size: f32,
    with_slice_scale slice_scale: f32,
    with_pixelated pixelated: bool,
    with_text text: Color,
    with_lighten lighten: f32,
    with_opacity opacity: f32,
});
