//! What an element shows and does.

mod controls;
mod displays;

pub use controls::{Button, Checkbox, ScrollArea, Slider, TextField};
pub use displays::{ImageFit, Label, Panel, ProgressBar, UiImage};

macro_rules! widgets {
    ($($variant:ident($widget:ident) $kind:literal,)*) => {
        /// Any widget.
        #[derive(Clone, Debug, Default, PartialEq)]
        #[non_exhaustive]
        pub enum Widget {
            /// Nothing: the element only arranges its children.
            #[default]
            None,
            $(#[doc = concat!("A [`", stringify!($widget), "`].")] $variant($widget),)*
        }

        $(impl From<$widget> for Widget {
            fn from(widget: $widget) -> Self {
                Self::$variant(widget)
            }
        })*

        impl Widget {
            /// The style of its kind, and its own.
            pub(crate) fn styles(&self) -> (&'static str, &str) {
                match self {
                    Self::None => ("", ""),
                    $(Self::$variant(widget) => ($kind, &widget.style),)*
                }
            }
        }
    };
}

widgets! {
    Panel(Panel) "panel",
    Label(Label) "label",
    Image(UiImage) "image",
    Button(Button) "button",
    Checkbox(Checkbox) "checkbox",
    Slider(Slider) "slider",
    ProgressBar(ProgressBar) "progress",
    TextField(TextField) "field",
    ScrollArea(ScrollArea) "scroll",
}

impl Widget {
    /// Takes the value that a player sets, or that a progress bar shows, from a widget of its kind.
    pub fn copy_value(&mut self, from: &Self) {
        match (self, from) {
            (Self::Checkbox(to), Self::Checkbox(from)) => to.checked = from.checked,
            (Self::Slider(to), Self::Slider(from)) => to.value = from.value,
            (Self::ProgressBar(to), Self::ProgressBar(from)) => to.value = from.value,
            (Self::TextField(to), Self::TextField(from)) => to.text.clone_from(&from.text),
            _ => {}
        }
    }

    /// Whether a player can press it, slide it or type in it.
    pub(crate) fn is_control(&self) -> bool {
        matches!(self, Self::Button(_) | Self::Checkbox(_) | Self::Slider(_) | Self::TextField(_))
    }

    pub(crate) fn is_disabled(&self) -> bool {
        match self {
            Self::Button(it) => it.disabled,
            Self::Checkbox(it) => it.disabled,
            Self::Slider(it) => it.disabled,
            Self::TextField(it) => it.disabled,
            _ => false,
        }
    }

    pub(crate) fn is_field(&self) -> bool {
        matches!(self, Self::TextField(_))
    }

    pub(crate) fn is_scroll_area(&self) -> bool {
        matches!(self, Self::ScrollArea(_))
    }

    /// Whether it scrolls along X, and along Y.
    pub(crate) fn scrolls(&self) -> [bool; 2] {
        if let Self::ScrollArea(area) = self {
            [area.horizontal, area.vertical]
        } else {
            [false; 2]
        }
    }

    /// The text that it takes its size from.
    pub(crate) fn caption(&self) -> Option<&str> {
        match self {
            Self::Label(it) => Some(&it.text),
            Self::TextField(_) => Some(""),
            Self::Button(Button { text, .. }) | Self::Checkbox(Checkbox { text, .. }) => {
                Some(text.as_str()).filter(|text| !text.is_empty())
            }
            _ => None,
        }
    }
}
