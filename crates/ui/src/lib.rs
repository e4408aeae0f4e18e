#![doc = include_str!("../README.md")]

mod element;
mod event;
mod input;
mod layout;
mod paint;
mod rect;
mod setters;
mod style;
pub mod text;
mod theme;
mod tree;
mod ui;
mod widget;

pub use element::{Element, ElementId, UiGroup, UiInput};
pub use event::{ClipboardRequest, Gesture, UiEvent};
pub use layout::{Align, Anchor, Direction, Edges, Justify, Layout, Length, Track};
pub use rect::Rect;
pub use theme::{Look, Palette, Style, Theme};
pub use ui::{Ui, UiAssets, UiStats};
pub use widget::{
    Button, Checkbox, ImageFit, Label, Panel, ProgressBar, ScrollArea, Slider, TextField, UiImage,
    Widget,
};
