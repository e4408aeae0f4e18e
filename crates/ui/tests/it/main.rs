//! Text, layout and widgets, through the public API.

mod text;
