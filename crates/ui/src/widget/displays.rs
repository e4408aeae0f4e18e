//! The widgets that only show something.

use windback_content::Image;
use windback_ids::Ref;
use windback_math::Color;

use crate::Edges;
use crate::setters::setters;
use crate::text::TextAlign;

/// A box behind its children, plain or of an image. The pointer does not reach through it.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub struct Panel {
    /// One of the theme's, laid over `"panel"`.
    pub style: String,
    /// In place of its style's fill. It multiplies an image.
    pub color: Option<Color>,
    /// That of its corners, in logical pixels, in place of its style's.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub radius: Option<f32>,
    /// It is stretched over the panel, in place of its style's look.
    pub image: Option<Ref<Image>>,
    /// The image's borders, in its own pixels, which keep their thickness as it stretches.
    pub slice: Option<Edges>,
}

impl Panel {
    /// One of an image that is cut in nine by borders of this many of its pixels.
    pub fn nine_slice(image: impl Into<Ref<Image>>, slice: impl Into<Edges>) -> Self {
        Self { image: Some(image.into()), slice: Some(slice.into()), ..Self::default() }
    }
}

setters!(Panel {
    with_style style: impl Into<String>,
    with_color color: impl Into<Option<Color>>,
    with_radius radius: impl Into<Option<f32>>,
});

/// Text, which wraps to the width that it is given.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub struct Label {
    /// What it says.
    pub text: String,
    /// One of the theme's, laid over `"label"`.
    pub style: String,
    /// That of its font, in logical pixels, in place of its style's.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub size: Option<f32>,
    /// In place of its style's.
    pub color: Option<Color>,
    /// In place of its style's.
    pub align: Option<TextAlign>,
    /// Whether [tags](crate::text::TextStyle::markup) in its text make parts bold or colour them.
    pub markup: bool,
}

impl Label {
    /// One that says this.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

setters!(Label {
    with_style style: impl Into<String>,
    with_size size: impl Into<Option<f32>>,
    with_color color: impl Into<Option<Color>>,
    with_align align: impl Into<Option<TextAlign>>,
    with_markup markup: bool,
});

/// A picture. Left to itself, it has a logical pixel for each of its own.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub struct UiImage {
    /// What it shows.
    pub image: Ref<Image>,
    /// One of the theme's, laid over `"image"`.
    pub style: String,
    /// It multiplies the image.
    pub color: Color,
    /// How it meets a box of another shape.
    pub fit: ImageFit,
    /// Whether its pixels are sharp squares.
    pub pixelated: bool,
}

impl UiImage {
    /// One that shows this.
    pub fn new(image: impl Into<Ref<Image>>) -> Self {
        Self { image: image.into(), ..Self::default() }
    }
}

setters!(UiImage {
    with_style style: impl Into<String>,
    with_color color: Color,
    with_fit fit: ImageFit,
    with_pixelated pixelated: bool,
});

/// How a picture meets a box of another shape.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub enum ImageFit {
    /// All of it shows, in the middle.
    #[default]
    Contain,
    /// It covers the box, and what is over is cut off.
    Cover,
    /// It takes the box's shape.
    Stretch,
}

/// A bar that is filled from the left.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub struct ProgressBar {
    /// How much is filled, from 0 to 1.
    pub value: f32,
    /// One of the theme's, laid over `"progress"`.
    pub style: String,
    /// That of the filled part, in place of its style's.
    pub color: Option<Color>,
}

impl ProgressBar {
    /// One that is this full.
    pub fn new(value: f32) -> Self {
        Self { value, ..Self::default() }
    }
}

setters!(ProgressBar {
    with_style style: impl Into<String>,
    with_color color: impl Into<Option<Color>>,
});
