//! What a world gives to its canvas, and its drawings to a 3D scene.

use windback_render::Sign;

use crate::drawings::{NodeDrawing, NodeDrawings};
use crate::ecs::{Entity, World};
use crate::resources::Resources;
use crate::scene::{Anchor, Simulation, Tree, WorldTransform};
use crate::sprites::Order2d;

/// One open world, as it is drawn in this frame.
#[derive(Clone, Copy)]
pub(crate) struct CanvasSource<'a> {
    /// The world's.
    pub(crate) name: &'a str,
    pub(crate) simulation: &'a Simulation,
    pub(crate) presentation: &'a World,
    /// Whether the presentation's own nodes are drawn with the world's.
    pub(crate) is_shown: bool,
    /// Whether a 3D camera shows the world too.
    pub(crate) is_also_3d: bool,
    pub(crate) resources: &'a Resources,
}

impl NodeDrawing {
    /// Whether its node, or one above that, has an `Order2d`. Then no 3D camera shows it, and in a
    /// world that both kinds of camera show, no 2D camera shows any other.
    pub(crate) fn is_2d(&self, presentation: &World, simulation: &World) -> bool {
        let home = |node| if presentation.contains(node) { presentation } else { simulation };
        let above = |&node: &Entity| {
            home(node).parent(node).or_else(|| home(node).get(node).map(Anchor::entity))
        };
        let mut line = std::iter::successors(Some(self.node), above);
        line.any(|node| home(node).get::<Order2d>(node).is_some())
    }
}

impl<'a> CanvasSource<'a> {
    /// The presentation, if its nodes are drawn here, and then the simulation.
    pub(super) fn worlds(self) -> impl DoubleEndedIterator<Item = &'a World> {
        self.is_shown.then_some(self.presentation).into_iter().chain([&**self.simulation])
    }

    /// Whether one of its drawings belongs on the canvas.
    pub(crate) fn is_on_canvas(self, drawing: &NodeDrawing) -> bool {
        !self.is_also_3d || drawing.is_2d(self.presentation, self.simulation)
    }

    /// The drawings on its nodes, for a 3D camera.
    pub(super) fn signs(self) -> impl Iterator<Item = Sign> {
        let all = self.presentation.singleton::<NodeDrawings>().into_iter().flat_map(|it| &it.0);
        all.filter_map(move |drawing| {
            let pose = match drawing.world.as_deref() {
                None if self.is_shown => {
                    *self.presentation.get::<WorldTransform>(drawing.node)?.affine()
                }
                Some(name) if name == self.name => {
                    self.simulation.drawn(self.simulation.get(drawing.node)?)
                }
                _ => return None,
            };
            if drawing.is_2d(self.presentation, self.simulation) {
                return None;
            }
            let sign = Sign::new(drawing.list.clone(), pose);
            Some(sign.with_faces_camera(drawing.faces_camera).with_on_top(drawing.on_top))
        })
    }
}
