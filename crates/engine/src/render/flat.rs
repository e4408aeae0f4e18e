//! What a world gives to its canvas, and its drawings to a 3D scene.

use windback_render::Sign;

use crate::drawings::NodeDrawings;
use crate::ecs::World;
use crate::resources::Resources;
use crate::scene::{Simulation, WorldTransform};

/// One open world, as it is drawn in this frame.
#[derive(Clone, Copy)]
pub(crate) struct CanvasSource<'a> {
    /// The world's.
    pub(crate) name: &'a str,
    pub(crate) simulation: &'a Simulation,
    pub(crate) presentation: &'a World,
    /// Whether the presentation's own nodes are drawn with the world's.
    pub(crate) is_shown: bool,
    pub(crate) resources: &'a Resources,
}

impl<'a> CanvasSource<'a> {
    /// The presentation, if its nodes are drawn here, and then the simulation.
    pub(super) fn worlds(self) -> impl DoubleEndedIterator<Item = &'a World> {
        self.is_shown.then_some(self.presentation).into_iter().chain([&**self.simulation])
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
            let sign = Sign::new(drawing.list.clone(), pose);
            Some(sign.with_faces_camera(drawing.faces_camera).with_on_top(drawing.on_top))
        })
    }
}
