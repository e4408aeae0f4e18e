//! Text, layout and widgets.
