//! Which renderers a pane shows.

use super::{MAIN_SET, Pane};
use crate::render::Renderer;

impl Pane<'_> {
    /// Whether it draws any of the render sets that a renderer is in.
    pub fn draws(&self, renderer: &Renderer) -> bool {
        let is_in = |set: &str| {
            (set == MAIN_SET && renderer.visible) || renderer.sets.iter().any(|it| it == set)
        };
        self.viewport.map_or(is_in(MAIN_SET), |it| it.sets.iter().any(|set| is_in(set)))
    }
}
