//! Draw lists that the presentation hands to whichever plugin draws.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::content::DrawList;
use crate::ecs::Entity;

/// The presentation's singleton for what is drawn over the whole window, after every viewport.
/// Its lists are in physical pixels from the top left, and stay until they are changed.
#[derive(Clone, Debug, Default)]
pub struct Overlay(BTreeMap<i32, DrawList>);

impl Overlay {
    /// The layer of the user interface.
    pub const UI: i32 = 0;
    /// The layer of a fade between scenes.
    pub const FADE: i32 = 100;
    /// The layer of the statistics.
    pub const STATISTICS: i32 = 200;

    /// The list of a layer. Higher layers lie over lower ones.
    pub fn layer(&mut self, layer: i32) -> &mut DrawList {
        self.0.entry(layer).or_default()
    }

    /// The lists that hold something, from the bottom up.
    pub fn lists(&self) -> impl Iterator<Item = &DrawList> {
        self.0.values().filter(|list| !list.is_empty())
    }
}

/// The presentation's singleton for lists that are drawn on nodes, as text in the world is.
#[derive(Clone, Debug, Default)]
pub(crate) struct NodeDrawings(pub(crate) Vec<NodeDrawing>);

/// A list in an active node's own XY plane, with Y up.
#[derive(Clone, Debug)]
pub(crate) struct NodeDrawing {
    /// The name of the node's world; the presentation has none.
    pub(crate) world: Option<Arc<str>>,
    pub(crate) node: Entity,
    /// It keeps its address for as long as it is unchanged.
    pub(crate) list: Arc<DrawList>,
    /// Under a 3D camera, whether it turns to face that.
    pub(crate) faces_camera: bool,
    /// Under a 3D camera, whether it shows through what is in front of it.
    pub(crate) on_top: bool,
}
