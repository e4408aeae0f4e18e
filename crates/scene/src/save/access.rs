//! What saving needs to know of each type.

use std::any::TypeId;

use windback_ecs::{Component, ComponentType, Entity, World};
use windback_reflect::{Reflect, TypeInfo};

use super::records::Stage;
use crate::aspect::{Phase, Slot};
use crate::{Aspect, Result, Types};

/// The ways into a registered type that saves and reloads use.
pub(crate) struct Access {
    /// What the world holds for it.
    pub(crate) stored: ComponentType,
    pub(crate) get_mut: fn(&mut World, Entity) -> Option<&mut dyn Reflect>,
    pub(crate) singleton: fn(&World) -> Option<&dyn Reflect>,
    pub(crate) remove: fn(&mut World, Entity),
    pub(crate) remove_singleton: fn(&mut World),
    pub(super) stage: fn(&World, Entity) -> Option<Stage>,
    pub(super) set_stage: fn(&mut World, Entity, Stage),
}

impl Access {
    pub(crate) fn of<T: Reflect>() -> Self {
        Self {
            stored: ComponentType::of::<T>(),
            get_mut: |world, entity| Some(world.get_mut::<T>(entity)?),
            singleton: |world| Some(world.singleton::<T>()?),
            remove: |world, entity| _ = world.remove::<T>(entity),
            remove_singleton: |world| _ = world.remove_singleton::<T>(),
            stage: |_, _| None,
            set_stage: |_, _, _| {},
        }
    }

    pub(crate) fn aspect<A: Aspect>() -> Self {
        Self {
            stored: ComponentType::of::<Slot<A>>(),
            get_mut: |world, node| Some(world.get_mut::<Slot<A>>(node)?.aspect.as_mut()?),
            stage: |world, node| Some(world.get::<Slot<A>>(node)?.phase.into()),
            set_stage: |world, node, stage| {
                world
                    .get_mut::<Slot<A>>(node)
                    .into_iter()
                    .for_each(|slot| slot.phase = stage.into());
            },
            ..Self::of::<A>()
        }
    }
}

impl From<Phase> for Stage {
    fn from(phase: Phase) -> Self {
        match phase {
            Phase::Unattached => Self::Unattached,
            Phase::Unstarted => Self::Unstarted,
            Phase::Asleep => Self::Asleep,
            Phase::Awake => Self::Awake,
            Phase::Failed => Self::Failed,
        }
    }
}

impl From<Stage> for Phase {
    fn from(stage: Stage) -> Self {
        match stage {
            Stage::Unattached => Self::Unattached,
            Stage::Unstarted => Self::Unstarted,
            Stage::Asleep => Self::Asleep,
            Stage::Awake => Self::Awake,
            Stage::Failed => Self::Failed,
        }
    }
}

type Save = dyn Fn(&World) -> Box<dyn Reflect> + Send + Sync;
type Load = dyn Fn(&mut World, Box<dyn Reflect>) -> Result + Send + Sync;

pub(super) struct Saver {
    pub(super) form: &'static TypeInfo,
    pub(super) save: Box<Save>,
    pub(super) load: Box<Load>,
}

/// How saves treat the state that is not reflected.
#[derive(Default)]
pub(crate) struct Savers {
    pub(super) all: Vec<Saver>,
    /// The types that a save need not warn of.
    pub(super) covered: Vec<TypeId>,
}

impl Types {
    /// Has saves hold some [`state`](Self::state) of type `S` in a reflected form `F`.
    ///
    /// `load` runs when every entity and registered singleton is back, so it is also the place to
    /// rebuild a cache. A save from before there was an `F` gives it a default one.
    pub fn saved<S: Component, F: Reflect>(
        &mut self,
        save: fn(&World) -> F,
        load: fn(&mut World, F) -> Result,
    ) -> &mut Self {
        self.savers.all.push(Saver {
            form: F::type_info(),
            save: Box::new(move |world| Box::new(save(world))),
            load: Box::new(move |world, form| {
                load(world, form.downcast().unwrap_or_else(F::initial))
            }),
        });
        self.unsaved::<S>()
    }

    /// Has saves leave out a type with no warning. A load keeps the running game's singleton of that
    /// type, and drops its components.
    pub fn unsaved<T: Component>(&mut self) -> &mut Self {
        self.savers.covered.push(TypeId::of::<T>());
        self
    }
}
