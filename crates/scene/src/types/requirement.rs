//! The siblings that a component or an aspect cannot do without.

use std::any::{TypeId, type_name};
use std::collections::HashSet;

use windback_ecs::{Component, Entity, With, Without, World};
use windback_reflect::Reflect;

use super::registered::namespace_of;
use crate::aspect::{Slot, report};
use crate::state::{State, lazy};
use crate::{Registered, Role, SceneError, Tree, Types};

/// A component or an aspect that some other needs on the same node.
#[derive(Clone, Debug)]
pub struct Requirement {
    pub(crate) namespace: &'static str,
    pub(crate) name: &'static str,
    /// What the world holds for it, as a component and as an aspect; none if it has no Rust type.
    stored: Option<[TypeId; 2]>,
    /// The entities that have what needs it, and lack it.
    lacking: fn(&World) -> Vec<Entity>,
}

/// The lacks that have been reported and still last. They are no part of the simulation.
#[derive(Default)]
pub(crate) struct Reported(HashSet<(Entity, usize, &'static str)>);

impl Requirement {
    /// One that is known only by name, and so is checked only in files.
    pub(crate) fn named(namespace: &'static str, name: &'static str) -> Self {
        Self { namespace, name, stored: None, lacking: |_| Vec::new() }
    }

    /// `Stored` is what the world holds for the type that needs an `N`.
    pub(crate) fn of<Stored: Component, N: Reflect>() -> Self {
        Self {
            stored: Some([TypeId::of::<N>(), TypeId::of::<Slot<N>>()]),
            lacking: |world| {
                let lacking =
                    world.read_filtered::<Entity, (With<Stored>, Without<N>, Without<Slot<N>>)>();
                lacking.iter().collect()
            },
            ..Self::named(namespace_of(type_name::<N>()), N::type_info().name)
        }
    }

    /// The needed type's name, as [`Registered::qualified_name`] gives it.
    pub fn qualified_name(&self) -> String {
        format!("{}.{}", self.namespace, self.name)
    }

    pub(crate) fn is<N: Reflect>(&self) -> bool {
        (self.name, self.namespace) == (N::type_info().name, namespace_of(type_name::<N>()))
    }

    pub(crate) fn is_met_by(&self, sibling: &Registered) -> bool {
        self.name == sibling.info.name && self.namespace == sibling.namespace()
    }

    fn is_stored_as(&self, id: TypeId) -> bool {
        self.stored.is_some_and(|stored| stored.contains(&id))
    }

    pub(crate) fn unmet(&self, node: String, part: &'static str) -> SceneError {
        SceneError::Requires { node, part, missing: self.name }
    }
}

impl Registered {
    /// The siblings that a component or an aspect needs.
    pub fn requirements(&self) -> &[Requirement] {
        &self.requires
    }

    pub(crate) fn is<T: Reflect>(&self) -> bool {
        (self.info.name, self.namespace()) == (T::type_info().name, namespace_of(type_name::<T>()))
    }
}

impl Types {
    /// Registers the component `T`, and declares that it needs the component or aspect `N` on the same
    /// node. An aspect declares its needs with [`Interface::requires`](crate::Interface::requires).
    pub fn requires<T: Reflect + Clone, N: Reflect>(&mut self) -> &mut Self {
        let index = self.component::<T>().by_type[&(Role::Component, TypeId::of::<T>())];
        let requires = &mut self.registered[index].requires;
        if !requires.iter().any(Requirement::is::<N>) {
            requires.push(Requirement::of::<T, N>());
        }
        self
    }

    fn stored_as(&self, id: TypeId) -> Option<&Registered> {
        let index =
            [Role::Component, Role::Aspect].iter().find_map(|&it| self.by_type.get(&(it, id)));
        Some(&self.registered[*index?])
    }

    /// Whether an entity has all that the type which is stored as `id` needs.
    pub(crate) fn check_needs(
        &self,
        world: &World,
        node: Entity,
        id: TypeId,
    ) -> Result<(), SceneError> {
        let Some(part) = self.stored_as(id) else { return Ok(()) };
        let is_met =
            |it: &Requirement| world.component_types(node).any(|(id, _)| it.is_stored_as(id));
        match part.requires.iter().find(|wanted| !is_met(wanted)) {
            Some(missing) => Err(missing.unmet(world.path_of(node), part.info.name)),
            None => Ok(()),
        }
    }

    /// Whether an entity can lose what is stored as `id`. Aspects that are leaving have no say.
    pub(crate) fn check_unneeded(
        &self,
        world: &World,
        node: Entity,
        id: TypeId,
    ) -> Result<(), SceneError> {
        let leaving = world.singleton::<State>().map_or(&[][..], |state| &state.leaving);
        for (sibling, _) in world.component_types(node) {
            let Some(by) = self.stored_as(sibling) else { continue };
            if let Some(needed) = by.requires.iter().find(|wanted| wanted.is_stored_as(id))
                && !leaving.contains(&(node, sibling))
            {
                let (node, part, by) = (world.path_of(node), needed.name, by.info.name);
                return Err(SceneError::Required { node, part, by });
            }
        }
        Ok(())
    }

    /// Reports each entity that plain ECS calls have left without a sibling, once, and switches such
    /// an aspect off. It looks at archetypes, so it costs next to nothing while all is well.
    pub(crate) fn audit(&self, world: &mut World) {
        let mut lasting = HashSet::new();
        for (index, part) in self.registered.iter().enumerate() {
            for wanted in &part.requires {
                for node in (wanted.lacking)(world) {
                    let key = (node, index, wanted.name);
                    let is_news = match &part.hooks {
                        Some(hooks) => (hooks.disable)(world, node),
                        None => lasting.insert(key) && !lazy::<Reported>(world).0.contains(&key),
                    };
                    if is_news {
                        let error = wanted.unmet(world.path_of(node), part.info.name);
                        report(world, node, part.info.name.to_owned(), error.into());
                    }
                }
            }
        }
        if !lasting.is_empty() || world.singleton::<Reported>().is_some_and(|it| !it.0.is_empty()) {
            world.insert_singleton(Reported(lasting));
        }
    }
}
