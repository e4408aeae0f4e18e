//! How text looks.

use windback_ids::Ref;
use windback_math::{Color, Vec2};

use super::Font;

/// How a piece of text looks. Every length but `size` is a multiple of `size`.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub struct TextStyle {
    /// The default font stands in for none, and for whatever this one lacks.
    pub font: Option<Ref<Font>>,
    /// The height of an em: logical pixels on the screen, and the node's units in the world.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub size: f32,
    /// The colour of the letters.
    pub color: Color,
    /// 400 is regular and 700 bold.
    #[cfg_attr(feature = "reflect", reflect(min = 1, max = 1000))]
    pub weight: u16,
    /// From one baseline to the next.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0, max = 16.0))]
    pub line_height: f32,
    /// Added between letters, but not those of a joined script such as Arabic.
    #[cfg_attr(feature = "reflect", reflect(min = -0.5, max = 16.0))]
    pub letter_spacing: f32,
    /// Where each line lies in the box.
    pub align: TextAlign,
    /// What becomes of a line that is wider than the box.
    pub wrap: TextWrap,
    /// A border round the letters.
    pub outline: Option<TextOutline>,
    /// A copy behind the letters.
    pub shadow: Option<TextShadow>,
    /// Whether `[b]…[/b]` makes part of the text bold, and `[color=#f80]…[/color]` colours it. `[[`
    /// is a bracket. A layout's bytes are then those of the text without its tags.
    pub markup: bool,
}

/// Where each line lies in its box.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub enum TextAlign {
    /// Where its paragraph is read from: the right for Arabic and Hebrew, else the left.
    #[default]
    Start,
    /// Opposite the start.
    End,
    /// At the left, in any direction.
    Left,
    /// In the middle.
    Center,
    /// At the right, in any direction.
    Right,
}

/// What becomes of a line that is wider than its box.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub enum TextWrap {
    /// It breaks between words, and inside one that is wider than the box by itself.
    #[default]
    Words,
    /// It overflows.
    None,
    /// It is cut short with "…".
    Ellipsis,
}

/// A border round letters, which keeps them legible on any background.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub struct TextOutline {
    /// Its colour.
    pub color: Color,
    /// How far it reaches beyond the letters, times the text's size.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0, max = 0.25))]
    pub width: f32,
}

/// A hard shadow behind letters and their outline.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub struct TextShadow {
    /// Its colour.
    pub color: Color,
    /// To the right and down, times the text's size.
    pub offset: Vec2,
}

impl TextOutline {
    /// One of this colour and width.
    pub fn new(color: Color, width: f32) -> Self {
        Self { color, width }
    }
}

impl Default for TextOutline {
    fn default() -> Self {
        Self::new(Color::BLACK, 0.06)
    }
}

impl TextShadow {
    /// One of this colour and offset.
    pub fn new(color: Color, offset: Vec2) -> Self {
        Self { color, offset }
    }
}

impl Default for TextShadow {
    fn default() -> Self {
        Self::new(Color::rgba(0.0, 0.0, 0.0, 0.8), Vec2::splat(0.06))
    }
}

impl Default for TextStyle {
    fn default() -> Self {
        Self::new(16.0)
    }
}

macro_rules! setters {
    ($($setter:ident $field:ident: $type:ty,)*) => {$(
        #[doc = concat!("Sets [`", stringify!($field), "`](Self::", stringify!($field), ").")]
        #[must_use]
        pub fn $setter(self, $field: $type) -> Self {
            Self { $field: $field.into(), ..self }
        }
    )*};
}

impl TextStyle {
    /// The weight of ordinary text.
    pub const REGULAR: u16 = 400;
    /// The weight of bold text.
    pub const BOLD: u16 = 700;

    /// White, in the default font.
    pub fn new(size: f32) -> Self {
        Self {
            font: None,
            size,
            color: Color::WHITE,
            weight: Self::REGULAR,
            line_height: 1.25,
            letter_spacing: 0.0,
            align: TextAlign::Start,
            wrap: TextWrap::Words,
            outline: None,
            shadow: None,
            markup: false,
        }
    }

    setters! {
        with_font font: impl Into<Option<Ref<Font>>>,
        with_size size: f32,
        with_color color: Color,
        with_weight weight: u16,
        with_line_height line_height: f32,
        with_letter_spacing letter_spacing: f32,
        with_align align: TextAlign,
        with_wrap wrap: TextWrap,
        with_outline outline: impl Into<Option<TextOutline>>,
        with_shadow shadow: impl Into<Option<TextShadow>>,
        with_markup markup: bool,
    }

    /// The same with every number in its range. It names no font, so it keeps none alive.
    pub(super) fn tamed(&self) -> Self {
        let outline = |it: TextOutline| TextOutline::new(it.color, within(it.width, 0.0, 0.25));
        let shadow =
            |it: TextShadow| TextShadow::new(it.color, it.offset.map(|x| within(x, -16.0, 16.0)));
        Self {
            font: None,
            size: within(self.size, 0.0, 1e6),
            line_height: within(self.line_height, 0.0, 16.0),
            letter_spacing: within(self.letter_spacing, -0.5, 16.0),
            outline: self.outline.map(outline).filter(|it| it.width > 0.0),
            shadow: self.shadow.map(shadow),
            ..*self
        }
    }
}

/// Clamps, and takes NaN for zero.
pub(super) fn within(value: f32, least: f32, most: f32) -> f32 {
    if value.is_nan() { 0.0 } else { value.clamp(least, most) }
}
