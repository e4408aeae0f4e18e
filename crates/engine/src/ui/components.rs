//! The components that make a node an element.

use windback_ui::{Element, Widget};

use super::{
    Button, Checkbox, Label, Layout, Panel, ProgressBar, ScrollArea, Slider, TextField, UiGroup,
    UiImage,
};
use crate::ecs::{ChangeTick, Changed, Entity, World};
use crate::reflect::Reflect;
use crate::runtime::App;
use crate::scene::{Inactive, Siblings};

/// Evaluates an expression for each widget, with `$alias` standing for its type, into an array.
macro_rules! each_widget {
    ($alias:ident => $body:expr) => {
        each_widget!($alias => $body;
            Button Checkbox Slider TextField ScrollArea ProgressBar UiImage Label Panel)
    };
    ($alias:ident => $body:expr; $($component:ident)*) => {
        [$({ type $alias = $component; $body }),*]
    };
}

macro_rules! each_component {
    ($alias:ident => $body:expr) => {
        _ = each_widget!($alias => $body);
        _ = each_widget!($alias => $body; Layout UiGroup);
    };
}

pub(super) fn register(app: &mut App) {
    each_component!(T => _ = app.component::<T>());
    _ = each_widget!(T => _ = app.types(|types| types.rule(is_only_widget::<T>)));
}

/// Of two widgets on a node, the one that would not be shown is at fault.
fn is_only_widget<W: Reflect>(_: &W, siblings: Siblings<'_>) -> Result<(), String> {
    let own = W::type_info().name;
    let present = each_widget!(T => (T::type_info().name, siblings.get::<T>().is_some()));
    match present.into_iter().take_while(|it| it.0 != own).find(|it| it.1) {
        Some((other, _)) => Err(format!(
            "a node can be a {other} or a {own}, but not both; put one of them on a child"
        )),
        None => Ok(()),
    }
}

pub(super) fn track_removals(world: &mut World) {
    each_component!(T => world.track_removals::<T>());
    world.track_removals::<Inactive>();
}

/// Adds the entities whose part in an interface may have changed after `since`.
pub(super) fn touched(world: &World, since: ChangeTick, found: &mut Vec<Entity>) {
    each_component!(T => {
        found.extend(world.read_filtered::<Entity, Changed<T>>().since(since).iter());
        found.extend(world.removed_since::<T>(since).chain(world.rewound_since::<T>(since)));
    });
}

/// Adds every entity that is part of an interface.
pub(super) fn all(world: &World, found: &mut Vec<Entity>) {
    each_component!(T => found.extend(world.read::<(Entity, &T)>().iter().map(|it| it.0)));
}

pub(super) fn widget(world: &World, node: Entity) -> Option<Widget> {
    each_widget!(T => world.get::<T>(node).cloned().map(Widget::from)).into_iter().flatten().next()
}

pub(super) fn element(world: &World, node: Entity) -> Option<Element> {
    let (layout, group) = (world.get::<Layout>(node), world.get::<UiGroup>(node));
    let widget =
        widget(world, node).or((layout.is_some() || group.is_some()).then_some(Widget::None))?;
    let mut group = group.cloned().unwrap_or_default();
    group.hidden |= world.has::<Inactive>(node);
    Some(Element::new(widget, layout.cloned().unwrap_or_default()).with_group(group))
}
