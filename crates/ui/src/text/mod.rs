//! Fonts, shaping, wrapping, editing, and glyphs as triangles.
//!
//! Lengths are in the units of a style's size, from the top left of the text's box, with Y down.
//!
//! ```
//! use windback_content::DrawList;
//! use windback_math::Vec2;
//! use windback_ui::text::{Pen, TextStyle, Typesetter};
//!
//! let mut typesetter = Typesetter::default();
//! let layout = typesetter.layout("Hello, שלום, مرحبا", &TextStyle::new(20.0), Some(120.0));
//! assert_eq!(layout.line_count(), 2);
//!
//! let mut list = DrawList::default();
//! typesetter.draw(&mut list, &layout, &Pen::new(Vec2::new(10.0, 10.0), 1.5));
//! assert_eq!(list.batches().len(), 1);
//! ```

mod caret;
mod chain;
mod draw;
mod edit;
mod font;
mod glyphs;
mod layout;
mod markup;
mod shape;
mod style;
mod typesetter;
mod wrap;

pub use draw::Pen;
pub use edit::{Edit, EditKeys, Edited, Motion, TextEdit};
pub use font::{Font, FontError, FontFault};
pub use layout::TextLayout;
pub use style::{TextAlign, TextOutline, TextShadow, TextStyle, TextWrap};
pub use typesetter::Typesetter;
pub use wrap::ShapedText;
