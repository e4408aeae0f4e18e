//! What a pickable node is told.

use crate::ecs::Entity;
use crate::input::MouseButton;
use crate::math::Vec3;
use crate::reflect::Reflect;
use crate::signals::Signal;

/// A pointer has come over the node, or the node under a pointer.
pub const POINTER_ENTERED: Signal<Pick> = Signal::new("pointer_entered");
/// It is there no longer.
pub const POINTER_LEFT: Signal<Pick> = Signal::new("pointer_left");
/// A button went down over the node, or a finger landed on it.
pub const POINTER_PRESSED: Signal<Pick> = Signal::new("pointer_pressed");
/// That press has ended, wherever the pointer is by now.
pub const POINTER_RELEASED: Signal<Pick> = Signal::new("pointer_released");
/// It ended over the node, with no drag.
pub const POINTER_CLICKED: Signal<Pick> = Signal::new("pointer_clicked");
/// The pointer has moved a few pixels from a press. The point is still that of the press.
pub const DRAG_STARTED: Signal<Pick> = Signal::new("drag_started");
/// The point of a drag has moved on its [plane](super::DragPlane).
pub const DRAG_MOVED: Signal<Pick> = Signal::new("drag_moved");
/// A drag is over. The release follows.
pub const DRAG_ENDED: Signal<Pick> = Signal::new("drag_ended");

pub(super) const ALL: [Signal<Pick>; 8] = [
    POINTER_ENTERED,
    POINTER_LEFT,
    POINTER_PRESSED,
    POINTER_RELEASED,
    POINTER_CLICKED,
    DRAG_STARTED,
    DRAG_MOVED,
    DRAG_ENDED,
];

/// What points. Each hovers and drags by itself.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pointer {
    /// The cursor, or the middle of the window while that is captured.
    #[default]
    Mouse,
    /// A finger, by the number that it has from landing to lifting.
    Finger(u64),
}

/// What each signal of picking carries. Places are in the space of the node's world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pick {
    /// What did it.
    pub pointer: Pointer,
    /// Entering and leaving have none. A finger counts as the left button.
    pub button: Option<MouseButton>,
    /// The node that was hit: the pickable one, or one below it.
    pub node: Entity,
    /// On that node, or in a drag on the drag's plane. On leaving, it is the last that was told.
    pub point: Vec3,
    /// Of length one, out of the surface that was hit.
    pub normal: Vec3,
    /// The point that was pressed. For entering and leaving it is `point`.
    pub start: Vec3,
    /// For [`DRAG_MOVED`], how far the point has come since the last signal.
    pub delta: Vec3,
    /// When a drag ends, the pickable node of the same world that it was dropped on.
    pub onto: Option<Entity>,
    /// Whether a press or a drag was broken off and not let go: by a pause, a rewind or lost focus, say.
    pub cancelled: bool,
}
