//! What a world knows of the pointers, and the one command that changes it.
//!
//! The command states how things stand, and the signals come from how that differs from what the
//! world knew. So they pair up in every world's own time, whatever has wound it back or loaded it.

use super::signals::*;
use super::{PickMode, Pickable};
use crate::announce::announce;
use crate::ecs::{Entity, World};
use crate::input::MouseButton;
use crate::math::Vec3;
use crate::reflect::Reflect;
use crate::scene::Result;

/// Replays and saves name a button by its place here.
pub(super) const BUTTONS: [MouseButton; 5] = {
    use MouseButton::{Back, Forward, Left, Middle, Right};
    [Left, Right, Middle, Back, Forward]
};

/// The pointers that are over, or hold, something in a world. It has this singleton only meanwhile.
#[derive(Reflect, Clone, Debug, Default)]
pub(super) struct Pointers(pub(super) Vec<Pointing>);

#[derive(Reflect, Clone, Debug, Default, PartialEq)]
pub(super) struct Pointing {
    pub(super) pointer: Pointer,
    pub(super) over: Option<Spot>,
    pub(super) holds: Vec<Hold>,
}

#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Spot {
    pub(super) target: Entity,
    pub(super) node: Entity,
    pub(super) point: Vec3,
    pub(super) normal: Vec3,
}

/// A button that is down on a node.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Hold {
    pub(super) button: u8,
    pub(super) pressed: Spot,
    pub(super) dragged_to: Option<Vec3>,
}

/// How a pointer stands now.
#[derive(Reflect, Clone, Debug, Default)]
pub(super) struct PointerUpdate {
    pub(super) now: Pointing,
    /// A hold that ends in any other way is cancelled.
    pub(super) released: Option<Release>,
}

#[derive(Reflect, Clone, Copy, Debug, Default)]
pub(super) struct Release {
    pub(super) button: u8,
    pub(super) onto: Option<Entity>,
}

impl Pointers {
    pub(super) fn of(world: &World) -> &[Pointing] {
        world.singleton::<Self>().map_or(&[], |it| &it.0)
    }
}

impl Pointing {
    pub(super) fn idle(pointer: Pointer) -> Self {
        Self { pointer, over: None, holds: Vec::new() }
    }

    /// Whether going from one to the other gives no signal.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        self.target() == other.target() && self.holds == other.holds
    }

    pub(super) fn hold_like(&self, hold: &Hold) -> Option<&Hold> {
        self.holds.iter().find(|it| (it.button, it.pressed) == (hold.button, hold.pressed))
    }

    fn target(&self) -> Option<Entity> {
        self.over.map(|spot| spot.target)
    }

    fn hovering(&self, Spot { node, point, normal, .. }: Spot) -> Pick {
        let (pointer, start, delta) = (self.pointer, point, Vec3::ZERO);
        let (button, onto, cancelled) = (None, None, false);
        Pick { pointer, button, node, point, normal, start, delta, onto, cancelled }
    }

    fn pressing(&self, hold: &Hold) -> Pick {
        let button = BUTTONS.get(usize::from(hold.button)).copied();
        Pick { button, ..self.hovering(hold.pressed) }
    }
}

pub(super) fn apply(world: &mut World, update: PointerUpdate) -> Result {
    let PointerUpdate { mut now, released } = update;
    // The world may have changed since the presentation looked.
    let is_target = |spot: &Spot| {
        world.get::<Pickable>(spot.target).is_some_and(|it| it.mode == PickMode::Target)
    };
    now.over = now.over.filter(is_target);
    now.holds.retain(|hold| is_target(&hold.pressed));

    let mut all = world.remove_singleton::<Pointers>().unwrap_or_default();
    let before = all.0.extract_if(.., |it| it.pointer == now.pointer).next().unwrap_or_default();
    for hold in before.holds.iter().filter(|hold| now.hold_like(hold).is_none()) {
        end_hold(world, &now, hold, released.filter(|it| it.button == hold.button));
    }
    if before.target() != now.target() {
        for (spot, signal) in [(before.over, POINTER_LEFT), (now.over, POINTER_ENTERED)] {
            spot.into_iter().for_each(|it| announce(world, it.target, signal, now.hovering(it)));
        }
    }
    now.holds.iter().for_each(|hold| go_on(world, &now, hold, before.hold_like(hold)));

    all.0.extend((now.over.is_some() || !now.holds.is_empty()).then_some(now));
    if !all.0.is_empty() {
        world.insert_singleton(all);
    }
    Ok(())
}

fn go_on(world: &mut World, now: &Pointing, hold: &Hold, before: Option<&Hold>) {
    let (target, pick) = (hold.pressed.target, now.pressing(hold));
    if before.is_none() {
        announce(world, target, POINTER_PRESSED, pick);
    }
    let Some(point) = hold.dragged_to else { return };
    let from = before.and_then(|it| it.dragged_to).unwrap_or_else(|| {
        announce(world, target, DRAG_STARTED, pick);
        pick.start
    });
    if point != from {
        announce(world, target, DRAG_MOVED, Pick { point, delta: point - from, ..pick });
    }
}

fn end_hold(world: &mut World, now: &Pointing, hold: &Hold, release: Option<Release>) {
    let target = hold.pressed.target;
    let pick = Pick { cancelled: release.is_none(), ..now.pressing(hold) };
    match (hold.dragged_to, now.over.filter(|it| it.target == target && release.is_some())) {
        (Some(point), _) => {
            let pick = Pick { point, onto: release.and_then(|it| it.onto), ..pick };
            announce(world, target, DRAG_ENDED, pick);
            announce(world, target, POINTER_RELEASED, pick);
        }
        (None, Some(Spot { node, point, normal, .. })) => {
            let pick = Pick { node, point, normal, ..pick };
            announce(world, target, POINTER_RELEASED, pick);
            announce(world, target, POINTER_CLICKED, pick);
        }
        (None, None) => announce(world, target, POINTER_RELEASED, pick),
    }
}
