//! Text, layout and widgets.

pub mod text;
