//! What is said of a viewport that does not show what its author meant.

use std::fmt::Display;

use windback_render::{Camera, Camera2d};

use super::cast::{Cast, active_cameras};
use super::{Pane, Viewports};
use crate::ecs::Entity;
use crate::reflect::unknown_name;
use crate::scene::{Node, Tree};

/// A corner that is further out than this many times its parent's size was meant in pixels.
const LARGEST_SHARE: f32 = 8.0;

impl Cast<'_> {
    pub(super) fn about(&self, viewport: Entity, cause: impl Display) -> String {
        let path = self.home(viewport).map(|world| world.path_of(viewport));
        format!("the viewport {}: {cause}", path.unwrap_or_default())
    }

    /// A model's camera is a child of the node that has it in the file.
    pub(super) fn lacks_camera(&self, named: Entity) -> String {
        let Some(world) = self.home(named) else {
            return "the node that its `camera` names is gone".into();
        };
        let solid = world.read::<(Entity, &Camera)>().iter().map(|(node, _)| node);
        let cameras = solid.chain(world.read::<(Entity, &Camera2d)>().iter().map(|(node, _)| node));
        let below = cameras.filter(|&it| world.ancestors(it).any(|above| above == named)).min();
        let id = below.and_then(|it| world.get(it)).and_then(Node::id);
        let hint = id.map(|id| format!("; did you mean {id:?}?")).unwrap_or_default();
        format!("its `camera` is {}, which has no Camera{hint}", world.path_of(named))
    }

    fn has_active_camera(&self) -> bool {
        self.worlds().any(|it| !active_cameras(it).is_empty())
    }
}

impl Viewports<'_> {
    /// Why the window's own view has none.
    pub(in crate::render) fn why_no_camera(&self) -> &'static str {
        match self.casts.first().is_some_and(Cast::has_active_camera) {
            true => "viewports have taken every Camera and left the window none",
            false => "no node has a Camera",
        }
    }

    /// Why a viewport with no camera finds none in `world`.
    pub(super) fn none_to_spare(&self, world: usize) -> String {
        let cast = &self.casts[world];
        let cause = match (cast.has_active_camera(), world) {
            (true, _) => "has none that another viewport has not taken",
            (false, 0) => "has no active one",
            (false, _) => {
                "has no active one that is simulated; only the shown world has `presentation` nodes"
            }
        };
        format!("it has no Camera, and the world {:?} {cause}", cast.name)
    }

    /// What is allowed, but is likely a mistake. `sets_of` gives the render sets of a world.
    pub(in crate::render) fn doubts<'s>(
        &self,
        sets_of: impl Fn(usize) -> &'s [String],
    ) -> Vec<String> {
        let mut doubts = Vec::new();
        for pane in self.sheets.iter().flat_map(|sheet| &sheet.panes) {
            let Some((viewport, &(key, node))) = pane.viewport.zip(pane.key.last()) else {
                continue;
            };
            let home = self.casts.iter().find(|it| it.simulation.singleton().copied() == key);
            let unknown_sets =
                pane.world.filter(|_| !pane.is_2d()).into_iter().flat_map(|(world, _)| {
                    let known = sets_of(world);
                    viewport.sets.iter().filter(|set| !known.contains(set)).map(|set| {
                        let known = known.iter().map(String::as_str);
                        unknown_name(set, "a set that any Renderer has been in", known)
                    })
                });
            let causes = doubt_area(pane).map(String::from).into_iter().chain(unknown_sets);
            doubts.extend(causes.filter_map(|cause| Some(home?.about(node, cause))));
        }
        doubts
    }
}

fn doubt_area(pane: &Pane<'_>) -> Option<&'static str> {
    let area = pane.viewport?.area;
    if area.from.abs().max(area.to.abs()).max_element() > LARGEST_SHARE {
        return Some(
            "`from` and `to` of its area are shares from 0 to 1; pixels go in `from_offset` and `to_offset`",
        );
    }
    (area.from.cmpgt(area.to).any() && pane.area.is_empty()).then_some(
        "its area is empty, since `from` lies beyond `to`, which is a corner and not a size",
    )
}
