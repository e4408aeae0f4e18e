//! Hovering, clicking and dragging nodes, with the mouse or with fingers.
//!
//! A [`Pickable`] node emits the signals of this module, and tells them to its own aspects.
//!
//! ```
//! use windback::prelude::*;
//!
//! #[derive(Reflect, Clone, Default)]
//! struct Pawn;
//!
//! impl Aspect for Pawn {
//!     fn interface(interface: &mut Interface<Self>) {
//!         interface.requires::<Pickable>().on(DRAG_MOVED, |_, cx, pick| {
//!             cx.get_mut::<Transform>()?.translation += pick.delta;
//!             Ok(())
//!         });
//!     }
//! }
//! ```

mod cover;
mod flat;
mod grab;
mod pointing;
mod probe;
mod signals;
mod solid;
mod stage;
mod tracker;

use pointing::Pointers;
pub use signals::*;
use tracker::Tracker;

use crate::ecs::{Entity, World};
use crate::input::RawEvent;
use crate::math::Vec3;
use crate::reflect::Reflect;
use crate::runtime::{self, App, Game, Plugin};
use crate::scene::Result;

/// Has the pointer pick a node and all below it, down to the next node that has one.
#[derive(Reflect, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pickable {
    /// What it does to the pointer.
    pub mode: PickMode,
    /// Where the point of a drag lies.
    pub drag: DragPlane,
    /// How far from a 3D camera it can be picked, in metres. Beyond that it only blocks.
    #[reflect(min = 0.0)]
    pub reach: Option<f32>,
    /// Whether it gets signals while its world is paused.
    pub in_pause: bool,
    /// In 2D, how opaque a pixel must be to be hit. At 0, a sprite's whole rectangle is.
    #[reflect(min = 0.0, max = 1.0)]
    pub min_alpha: f32,
}

impl Default for Pickable {
    fn default() -> Self {
        let (mode, drag) = Default::default();
        Self { mode, drag, reach: None, in_pause: false, min_alpha: 0.1 }
    }
}

/// What a [`Pickable`] does to the pointer.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum PickMode {
    /// It stops the pointer, and gets signals.
    #[default]
    Target,
    /// It stops the pointer, and gets none.
    Block,
    /// The pointer goes through it, as through glass or smoke.
    Pass,
}

/// The plane on which the point of a drag moves. It goes through the point that was pressed.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum DragPlane {
    /// It faces the camera. Under a 2D camera every plane is this one.
    #[default]
    Facing,
    /// It touches the surface that was pressed.
    Surface,
    /// One of your own.
    Plane {
        /// In world space.
        #[reflect(default = Vec3::Y)]
        normal: Vec3,
    },
    /// The node is not dragged, so a click counts however far the pointer has moved over it.
    Never,
}

impl Pickable {
    /// Sets [`mode`](Self::mode).
    #[must_use]
    pub fn with_mode(self, mode: PickMode) -> Self {
        Self { mode, ..self }
    }

    /// Sets [`drag`](Self::drag).
    #[must_use]
    pub fn with_drag(self, drag: DragPlane) -> Self {
        Self { drag, ..self }
    }

    /// Sets [`reach`](Self::reach).
    #[must_use]
    pub fn with_reach(self, reach: impl Into<Option<f32>>) -> Self {
        Self { reach: reach.into(), ..self }
    }

    /// Sets [`in_pause`](Self::in_pause).
    #[must_use]
    pub fn with_in_pause(self, in_pause: bool) -> Self {
        Self { in_pause, ..self }
    }

    /// Sets [`min_alpha`](Self::min_alpha).
    #[must_use]
    pub fn with_min_alpha(self, min_alpha: f32) -> Self {
        Self { min_alpha, ..self }
    }
}

/// The presentation's singleton that switches picking off, and tells what is under the pointer.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Picking {
    /// While it is false nothing is picked. What was hovered is left, and what was held is let go.
    pub enabled: bool,
    hovered: Option<Hover>,
}

impl Picking {
    /// What lay under the newest finger, or else the cursor, when `UPDATE` last ran. Unlike the
    /// signals, it follows the live pointer in a pause, a rewind and a replay too.
    pub fn hovered(&self) -> Option<&Hover> {
        self.hovered.as_ref()
    }
}

/// Where a pointer meets something pickable.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hover {
    /// The name of the world of `target`, unless that is in the presentation.
    pub world: Option<String>,
    /// The node with the [`Pickable`].
    pub target: Entity,
    /// The node that is hit: `target`, or one below it in the same world.
    pub node: Entity,
    /// In world space.
    pub point: Vec3,
    /// Of length one, out of the surface.
    pub normal: Vec3,
}

/// Registers [`Pickable`] and its signals, and follows the pointer. It is one of the standard plugins.
///
/// It never sees a press that a later plugin [takes](Plugin::takes_input).
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct PickingPlugin;

impl Plugin for PickingPlugin {
    fn build(&mut self, app: &mut App) {
        app.component::<Pickable>()
            .types(|types| {
                ALL.into_iter().fold(types.singleton::<Pointers>(), |types, it| types.signal(it))
            })
            .aimed_command(pointing::apply)
            .system(runtime::stage::UPDATE, tracker::follow_pointers);
    }

    fn start(&mut self, game: &mut Game) -> Result {
        let presentation = game.presentation_mut();
        presentation.exempt::<Picking>();
        presentation.insert_singleton(Picking { enabled: true, hovered: None });
        presentation.exempt::<Tracker>();
        presentation.insert_singleton(Tracker::new());
        Ok(())
    }

    fn takes_input(&mut self, presentation: &mut World, event: &RawEvent) -> bool {
        presentation.singleton_mut().into_iter().for_each(|it: &mut Tracker| it.hear(event));
        false
    }

    fn after_tick(&mut self, game: &mut Game) -> Result {
        game.presentation_mut().singleton_mut().into_iter().for_each(Tracker::forget_sent);
        Ok(())
    }

    fn before_frame(&mut self, game: &mut Game) -> Result {
        let is_concerned = |world: &World| {
            world.singleton::<Pointers>().is_some() || !world.read::<&Pickable>().is_empty()
        };
        let is_needed =
            is_concerned(game.presentation()) || game.worlds().any(|(_, it)| is_concerned(it));
        let conditions = is_needed.then(|| stage::Conditions {
            is_captured: game.controls().is_cursor_captured(),
            is_playing_again: game.is_playing_again(),
        });
        if let Some(tracker) = game.presentation_mut().singleton_mut::<Tracker>() {
            tracker.conditions = conditions;
        }
        Ok(())
    }
}
