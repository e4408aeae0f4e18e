//! Edits that wait until the world is free.

use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use windback_ids::Entity;

use crate::entities::Entities;
use crate::{Bundle, Component, World};

type Command = Box<dyn FnOnce(&mut World) + Send + Sync>;

/// Edits to a world, recorded now and applied later in the same order.
///
/// An edit to an entity that is dead by then does nothing, so two systems may despawn the same one.
#[derive(Default)]
pub struct CommandBuffer(Vec<Command>);

impl CommandBuffer {
    /// An empty buffer.
    pub fn new() -> Self {
        Self::default()
    }

    /// Records any edit.
    pub fn queue(&mut self, edit: impl FnOnce(&mut World) + Send + 'static) {
        // The mutex is never locked: it only makes a closure that is `Send` also `Sync`.
        let edit = Mutex::new(edit);
        self.push(|world| edit.into_inner().into_iter().for_each(|edit| edit(world)));
    }

    fn push(&mut self, edit: impl FnOnce(&mut World) + Send + Sync + 'static) {
        self.0.push(Box::new(edit));
    }

    /// Records [`World::spawn`]. A system that needs the id at once takes a [`Spawner`].
    pub fn spawn(&mut self, bundle: impl Bundle) {
        self.push(|world| _ = world.spawn(bundle));
    }

    /// Records [`World::despawn`].
    pub fn despawn(&mut self, entity: Entity) {
        self.push(move |world| _ = world.despawn(entity));
    }

    /// Records [`World::insert`].
    pub fn insert<T: Component>(&mut self, entity: Entity, component: T) {
        self.push(move |world| _ = world.insert(entity, component));
    }

    /// Records [`World::insert_bundle`].
    pub fn insert_bundle(&mut self, entity: Entity, bundle: impl Bundle) {
        self.push(move |world| _ = world.insert_bundle(entity, bundle));
    }

    /// Records [`World::remove`].
    pub fn remove<T: Component>(&mut self, entity: Entity) {
        self.push(move |world| _ = world.remove::<T>(entity));
    }

    /// Records [`World::insert_singleton`].
    pub fn insert_singleton<T: Component>(&mut self, value: T) {
        self.push(|world| _ = world.insert_singleton(value));
    }

    /// Records [`World::remove_singleton`].
    pub fn remove_singleton<T: Component>(&mut self) {
        self.push(|world| _ = world.remove_singleton::<T>());
    }

    /// Whether nothing is recorded.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Makes the edits, and leaves the buffer empty.
    pub fn apply(&mut self, world: &mut World) {
        self.0.drain(..).for_each(|edit| edit(world));
    }
}

impl fmt::Debug for CommandBuffer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CommandBuffer").field("len", &self.0.len()).finish()
    }
}

/// A system's own [`CommandBuffer`].
///
/// Buffers are applied in the order of their systems: at the end of the stage, before a system that
/// takes `&mut World`, and before a system that is ordered after this one.
pub struct Commands<'w>(pub(crate) &'w mut CommandBuffer);

impl Deref for Commands<'_> {
    type Target = CommandBuffer;

    fn deref(&self) -> &CommandBuffer {
        self.0
    }
}

impl DerefMut for Commands<'_> {
    fn deref_mut(&mut self) -> &mut CommandBuffer {
        self.0
    }
}

/// [`Commands`] whose `spawn` gives the new entity's id at once.
///
/// Ids must not depend on which thread comes first, so systems that take one run in turn.
pub struct Spawner<'w> {
    pub(crate) buffer: &'w mut CommandBuffer,
    pub(crate) entities: &'w Entities,
    pub(crate) promised: &'w AtomicUsize,
}

impl Spawner<'_> {
    /// Records [`World::spawn`]. The entity exists once commands are applied.
    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        let entity = self.entities.upcoming(self.promised.fetch_add(1, Ordering::Relaxed));
        self.buffer.insert_bundle(entity, bundle);
        entity
    }
}

impl Deref for Spawner<'_> {
    type Target = CommandBuffer;

    fn deref(&self) -> &CommandBuffer {
        self.buffer
    }
}

impl DerefMut for Spawner<'_> {
    fn deref_mut(&mut self) -> &mut CommandBuffer {
        self.buffer
    }
}
