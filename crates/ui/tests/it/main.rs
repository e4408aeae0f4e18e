//! Text, layout and widgets, through the public API.

mod drawing;
mod fields;
mod focus;
mod layout;
mod monkey;
mod pointer;
mod rig;
mod text;
