//! Scene files as people and tools change them: edited, formatted and merged with nothing lost.

mod capture;
mod edit;
mod fit;
mod format;
mod merge;
mod parts;
mod restyle;
mod survey;
mod text;

pub use capture::Capture;
pub use edit::{DocumentNode, EditError, SceneDocument, ScenePart, Undo, Wire};
pub use format::{Formatted, format_scene};
pub use merge::{Conflict, Merged, merge_scenes};
