//! What the player does, as values and signals in the widget's own world.

use windback_ui::Gesture;

use super::{Button, Checkbox, Slider, TextField, UiGroup, UiInput};
use crate::ecs::{Entity, World};
use crate::reflect::Reflect;
use crate::runtime::App;
use crate::scene::{Anchor, Aspects, Inactive, Result, Tree};
use crate::signals::Signal;

/// A [`Button`] was pressed and let go.
pub const PRESSED: Signal<()> = Signal::new("pressed");
/// A [`Checkbox`] was ticked or cleared.
pub const TOGGLED: Signal<bool> = Signal::new("toggled");
/// A [`Slider`] moved.
pub const CHANGED: Signal<f32> = Signal::new("changed");
/// A [`Slider`] that had moved was let go, hidden or disabled: the time to save its value.
pub const SETTLED: Signal<f32> = Signal::new("settled");
/// The player changed a [`TextField`]'s text.
pub const EDITED: Signal<String> = Signal::new("edited");
/// Enter was pressed in a [`TextField`].
pub const SUBMITTED: Signal<String> = Signal::new("submitted");
/// Escape or a gamepad's east button was pressed in a menu. The node with its [`UiGroup`] emits it.
pub const CANCELLED: Signal<()> = Signal::new("cancelled");
/// Keys or a gamepad moved the focus to a control.
pub const FOCUSED: Signal<()> = Signal::new("focused");

/// What the player did to a widget. It says nothing of the window, so it replays in any.
#[derive(Reflect, Default)]
pub(super) struct UiGesture {
    /// The bits of the entity.
    pub(super) node: u64,
    pub(super) gesture: Gesture,
    /// For an edit, the text that the player saw before it.
    pub(super) seen: String,
}

pub(super) fn register(app: &mut App) {
    app.types(|types| {
        let types = types.signal(PRESSED).signal(TOGGLED).signal(CHANGED).signal(SETTLED);
        types.signal(EDITED).signal(SUBMITTED).signal(CANCELLED).signal(FOCUSED)
    });
    app.aimed_command(|world, gesture: UiGesture| gesture.apply(world));
}

impl UiGesture {
    /// Runs its handlers too, so that the next gesture meets what they have done.
    pub(super) fn apply(self, world: &mut World) -> Result {
        let Some(node) = Entity::from_bits(self.node).filter(|&it| world.contains(it)) else {
            return Ok(());
        };
        // A slider that is put away in the middle of a drag has moved all the same.
        if matches!(self.gesture, Gesture::Settled(_)) || is_in_reach(world, node) {
            perform(world, node, self.gesture, &self.seen)?;
            world.settle();
        }
        Ok(())
    }
}

/// The player acted on the last frame's picture, so the widget may have been shut or covered since.
fn is_in_reach(world: &World, node: Entity) -> bool {
    let line = |node| [node].into_iter().chain(world.ancestors(node));
    let groups = |node| line(node).filter_map(|it| world.get::<UiGroup>(it));
    let is_shown = |node| !world.has::<Inactive>(node) && groups(node).all(|it| !it.hidden);
    let is_modal = |group: &UiGroup| group.input == Some(UiInput::Modal);
    // One that hangs from the other world may be hidden from there.
    let is_open = |modal| is_shown(modal) && line(modal).all(|it| !world.has::<Anchor>(it));
    let is_covered = || {
        world.read::<(Entity, &UiGroup)>().iter().any(|(it, group)| is_modal(group) && is_open(it))
    };
    is_shown(node)
        && groups(node).all(|it| !it.disabled)
        && (groups(node).any(is_modal) || !is_covered())
}

/// The player made `wanted` of `seen`, which the game has since made into `text`. This makes the same
/// change to that, as far from its end.
fn edited(text: &str, seen: &str, wanted: &str) -> String {
    let [text, seen, wanted] = [text, seen, wanted].map(|it| it.chars().collect::<Vec<_>>());
    let before = seen.iter().zip(&wanted).take_while(|(a, b)| a == b).count();
    let (old, new) = (&seen[before..], &wanted[before..]);
    let after = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
    let start = text.len().saturating_sub(old.len());
    let end = text.len().saturating_sub(after);
    text[..start].iter().chain(&new[..new.len() - after]).chain(&text[end..]).collect()
}

fn perform(world: &mut World, node: Entity, gesture: Gesture, seen: &str) -> Result {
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
        Gesture::Edited(wanted) => match world.get_mut::<TextField>(node) {
            Some(field) if !field.disabled => {
                let text = edited(&field.text, seen, &wanted);
                field.text.clone_from(&text);
                send(world, node, EDITED, text)
            }
            _ => Ok(()),
        },
        // These two carry the widget's own value, which a handler may have corrected.
        Gesture::Settled(_) => match world.get(node).map(|slider: &Slider| slider.value) {
            Some(value) => send(world, node, SETTLED, value),
            None => Ok(()),
        },
        Gesture::Submitted(_) => match world.get::<TextField>(node) {
            Some(field) if !field.disabled => send(world, node, SUBMITTED, field.text.clone()),
            _ => Ok(()),
        },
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
