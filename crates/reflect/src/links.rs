use windback_ids::{Entity, Ref};

use crate::{Reflect, Scalar, Value, View, ViewMut};

/// Turns the names in a file into nodes and resources, and back.
pub trait Links {
    /// The node that a file means by `name`, or why there is none.
    fn node(&mut self, name: &str) -> Result<Entity, String> {
        let parts = name
            .split_once('v')
            .and_then(|(index, generation)| index.parse().ok().zip(generation.parse().ok()));
        parts
            .map(|(index, generation)| Entity::new(index, generation))
            .ok_or_else(|| format!("{name:?} names a node, but this file has no nodes"))
    }

    /// The resource that a file means by `name`, or why there is none. `target` is the Rust type
    /// that it must be, and `place` is where the name stands.
    fn resource(
        &mut self,
        name: &str,
        target: &'static str,
        place: Value<'_>,
    ) -> Result<Ref<()>, String> {
        let _ = (target, place);
        Ok(Ref::new(name))
    }

    /// Where a `#[reflect(path)]` field leads, given what the file says with `/` between folders.
    fn path(&mut self, written: String) -> String {
        written
    }

    /// What a file calls a node.
    fn node_name(&self, node: Entity) -> String {
        node.to_string()
    }

    /// What a file calls a resource.
    fn resource_name(&self, resource: &Ref<()>) -> String {
        resource.name().to_owned()
    }
}

/// The links of a file that is no scene: resources go by their own names, and nodes by their ids.
#[derive(Clone, Copy, Debug, Default)]
pub struct NoLinks;

impl Links for NoLinks {}

/// Replaces each node that a value refers to, at any depth, with what `replace` gives for it.
pub fn relink(value: &mut dyn Reflect, replace: &mut dyn FnMut(Entity) -> Entity) {
    let (node, filled) = match value.view() {
        View::Scalar(Scalar::Node(node)) => (Some(node), true),
        View::Option(inner) => (None, inner.is_some()),
        _ => (None, true),
    };
    match value.view_mut() {
        ViewMut::Scalar(leaf) => _ = node.map(|node| leaf.set(Scalar::Node(replace(node)))),
        ViewMut::Option(option) if filled => relink(option.fill(), replace),
        ViewMut::Option(_) => {}
        ViewMut::List(list) => {
            let mut index = 0..;
            while let Some(item) = index.next().and_then(|index| list.item_mut(index)) {
                relink(item, replace);
            }
        }
        ViewMut::Map(map) => {
            let names: Vec<_> = map.entries().map(|(name, _)| name.to_owned()).collect();
            names.iter().for_each(|name| relink(map.fill(name), replace));
        }
        ViewMut::Record(record) => {
            let mut index = 0..;
            while let Some(field) = index.next().and_then(|index| record.field_mut(index)) {
                relink(field, replace);
            }
        }
    }
}
