//! A press, and the drag that it may become.

use super::pointing::Hold;
use super::probe::{Found, Route};
use super::stage::Stage;
use super::{DragPlane, Pointer};
use crate::math::{Vec2, Vec3};

/// How far the cursor goes before a press is a drag, in logical pixels.
const MOUSE_SLACK: f32 = 5.0;
/// The same for a finger, which rolls as it lifts.
const FINGER_SLACK: f32 = 12.0;
/// Toward the horizon a plane's point runs away. It stops at this many times the press's distance.
const FURTHEST: f32 = 100.0;

#[derive(Debug)]
pub(super) struct Grab {
    /// The presentation has no name.
    pub(super) world: Option<String>,
    pub(super) hold: Hold,
    /// Where in the window it was pressed.
    from: Vec2,
    route: Route,
    /// The normal of the drag's plane. One that is never dragged has none.
    normal: Option<Vec3>,
}

impl Grab {
    pub(super) fn new(stage: &Stage<'_>, found: &Found<'_>, button: u8, from: Vec2) -> Self {
        let Found { world, spot, pickable, ref route } = *found;
        let facing = || Some(-route.aim(stage, from)?.pane.viewpoint()?.forward());
        let normal = match pickable.drag {
            DragPlane::Never => None,
            DragPlane::Facing => facing(),
            DragPlane::Surface => spot.normal.try_normalize().or_else(facing),
            DragPlane::Plane { normal } => normal.try_normalize().or_else(facing),
        };
        let hold = Hold { button, pressed: spot, dragged_to: None };
        Self { world: world.map(String::from), hold, from, route: route.clone(), normal }
    }

    /// Where the pointer leads to no point of the plane, the drag stays where it was.
    pub(super) fn follow(&mut self, stage: &Stage<'_>, pointer: Pointer, at: Vec2) {
        let Some((normal, aim)) = self.normal.zip(self.route.aim(stage, at)) else { return };
        let (start, ray) = (self.hold.pressed.point, aim.ray);
        let moved = if pointer == Pointer::Mouse && stage.conditions.is_captured {
            // The pointer stays in the middle, and it is the view that moves.
            let both = aim.pane.project(start).zip(aim.pane.project(ray.at(1.0)));
            both.map_or(f32::INFINITY, |(pressed, now)| pressed.distance(now))
        } else {
            at.distance(self.from)
        };
        let slack = if pointer == Pointer::Mouse { MOUSE_SLACK } else { FINGER_SLACK };
        if self.hold.dragged_to.is_none() && moved <= slack * stage.scale_factor() {
            return;
        }
        let distance = (start - ray.origin).dot(normal) / ray.direction.dot(normal);
        let is_near = (0.0..=start.distance(ray.origin) * FURTHEST).contains(&distance);
        let flat = aim.position_2d.map(|point| point.extend(start.z));
        let point = flat.or(is_near.then(|| ray.at(distance))).filter(|it| it.is_finite());
        self.hold.dragged_to = point.or(self.hold.dragged_to).or(Some(start));
    }
}
