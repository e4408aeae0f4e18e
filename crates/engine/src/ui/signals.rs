//! What the player does, as values and signals in the widget's own world.

use windback_ui::Gesture;

use super::{Button, Checkbox, Slider, TextField, UiGroup};
use crate::ecs::{Entity, World};
use crate::reflect::Reflect;
use crate::runtime::App;
use crate::scene::{Aspects, Inactive, Result, Tree};
use crate::signals::Signal;

/// A [`Button`] was pressed and let go.
pub const PRESSED: Signal<()> = Signal::new("pressed");
/// A [`Checkbox`] was ticked or cleared.
pub const TOGGLED: Signal<bool> = Signal::new("toggled");
/// A [`Slider`] moved.
pub const CHANGED: Signal<f32> = Signal::new("changed");
/// A [`Slider`] that had moved was let go: the time to save its value.
pub const SETTLED: Signal<f32> = Signal::new("settled");
/// The player changed a [`TextField`]'s text.
pub const EDITED: Signal<String> = Signal::new("edited");
/// Enter was pressed in a [`TextField`].
pub const SUBMITTED: Signal<String> = Signal::new("submitted");
/// Escape or a gamepad's east button was pressed in a menu. The node with its [`UiGroup`] emits it.
pub const CANCELLED: Signal<()> = Signal::new("cancelled");
/// Keys or a gamepad moved the focus to a control.
pub const FOCUSED: Signal<()> = Signal::new("focused");

/// What the player did to a simulated widget. It says nothing of the window, so it replays in any.
#[derive(Reflect, Default)]
pub(super) struct UiGesture {
    /// The bits of the entity.
    pub(super) node: u64,
    pub(super) gesture: Gesture,
}

pub(super) fn register(app: &mut App) {
    app.types(|types| {
        let types = types.signal(PRESSED).signal(TOGGLED).signal(CHANGED).signal(SETTLED);
        types.signal(EDITED).signal(SUBMITTED).signal(CANCELLED).signal(FOCUSED)
    });
    app.command(|world, UiGesture { node, gesture }| {
        Entity::from_bits(node).map_or(Ok(()), |node| apply(world, node, gesture))?;
        // A button that its handler disables must not take a second press in the same tick.
        world.settle();
        Ok(())
    });
}

/// The player acted on the last frame's picture, so the widget may have gone or been shut since.
pub(super) fn apply(world: &mut World, node: Entity, gesture: Gesture) -> Result {
    let is_shut = |it| world.get(it).is_some_and(|group: &UiGroup| group.disabled || group.hidden);
    let is_active = world.contains(node) && !world.has::<Inactive>(node);
    if !is_active || is_shut(node) || world.ancestors(node).any(is_shut) {
        return Ok(());
    }
    match gesture {
        Gesture::Pressed if world.get(node).is_some_and(|it: &Button| !it.disabled) => {
            send(world, node, PRESSED, ())
        }
        Gesture::Toggled(checked) => match world.get_mut::<Checkbox>(node) {
            Some(checkbox) if !checkbox.disabled => {
                checkbox.checked = checked;
                send(world, node, TOGGLED, checked)
            }
            _ => Ok(()),
        },
        Gesture::Changed(value) => match world.get_mut::<Slider>(node) {
            Some(slider) if !slider.disabled => {
                slider.value = value;
                send(world, node, CHANGED, value)
            }
            _ => Ok(()),
        },
        Gesture::Edited(text) => match world.get_mut::<TextField>(node) {
            Some(field) if !field.disabled => {
                field.text.clone_from(&text);
                send(world, node, EDITED, text)
            }
            _ => Ok(()),
        },
        Gesture::Settled(value) if world.has::<Slider>(node) => send(world, node, SETTLED, value),
        Gesture::Submitted(text) if world.get(node).is_some_and(|it: &TextField| !it.disabled) => {
            send(world, node, SUBMITTED, text)
        }
        Gesture::Cancelled => send(world, node, CANCELLED, ()),
        Gesture::Focused => send(world, node, FOCUSED, ()),
        _ => Ok(()),
    }
}

/// Along the node's connections, and then to the aspects that listen on it and on each node above.
fn send<T: Clone + Send + Sync + 'static>(
    world: &mut World,
    node: Entity,
    signal: Signal<T>,
    value: T,
) -> Result {
    world.emit(node, signal, value.clone())?;
    let listeners: Vec<_> = [node].into_iter().chain(world.ancestors(node)).collect();
    Ok(listeners.into_iter().try_for_each(|to| world.tell(node, to, signal, value.clone()))?)
}
