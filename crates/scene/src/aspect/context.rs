use std::any::TypeId;

use windback_ecs::{Component, Cursor, Entity, World};
use windback_ids::Ref;
use windback_math::Transform;
use windback_signals::Signal;

use crate::error::short_name;
use crate::simulation::{home, unreadable, unwritable};
use crate::{Aspects, Prefab, SceneError, Simulation, Timer, Timers, Tree};

/// What a hook is given: its node, and the world.
///
/// In `update`, the world is the presentation's. Reads of the simulation's entities and singletons
/// pass through to it, and writes to them are a [`SceneError::Breach`].
pub struct Context<'w> {
    pub(super) cursor: Cursor<'w>,
    pub(super) sender: Option<Entity>,
    /// Set once the hook may have done more than write values, such as switch a node off.
    pub(super) reshaped: bool,
    /// Set by a hook that a type has not written, so that its other instances can be skipped.
    pub(super) without_hook: Option<TypeId>,
}

impl<'w> Context<'w> {
    #[inline]
    pub(super) fn new(world: &'w mut World, node: Entity) -> Self {
        Self { cursor: Cursor::new(world, node), sender: None, reshaped: false, without_hook: None }
    }

    /// The node that the aspect is on.
    #[inline]
    pub fn node(&self) -> Entity {
        self.cursor.entity()
    }

    /// In a handler, the node that the signal came from. It may have been destroyed since.
    pub fn sender(&self) -> Option<Entity> {
        self.sender
    }

    /// The world that the hook may change.
    #[inline]
    pub fn world(&self) -> &World {
        self.cursor.world()
    }

    /// The world that the hook may change, with all of [`Tree`], [`Transforms`](crate::Transforms)
    /// and [`Aspects`].
    #[inline]
    pub fn world_mut(&mut self) -> &mut World {
        self.reshaped = true;
        self.cursor.world_mut()
    }

    /// The simulated world, from any hook.
    pub fn simulation(&self) -> &World {
        self.world().singleton::<Simulation>().map_or(self.world(), |simulation| simulation)
    }

    /// A component of this node.
    #[inline]
    pub fn get<T: Component>(&self) -> Result<&T, SceneError> {
        self.cursor.get().map_or_else(|| self.get_elsewhere(), Ok)
    }

    #[cold]
    fn get_elsewhere<T: Component>(&self) -> Result<&T, SceneError> {
        self.get_at(self.node())
    }

    /// A component of this node, to change.
    #[inline]
    pub fn get_mut<T: Component>(&mut self) -> Result<&mut T, SceneError> {
        #[cold]
        #[inline(never)]
        fn missing<T>(world: &World, node: Entity) -> SceneError {
            unwritable(world, node, short_name::<T>())
        }
        let node = self.node();
        self.cursor.get_mut_or(|world| missing::<T>(world, node))
    }

    /// A component of any entity.
    #[inline]
    pub fn get_at<T: Component>(&self, entity: Entity) -> Result<&T, SceneError> {
        home(self.world(), entity)
            .get(entity)
            .ok_or_else(|| unreadable(self.world(), entity, short_name::<T>()))
    }

    /// A component of any entity, to change.
    #[inline]
    pub fn get_mut_at<T: Component>(&mut self, entity: Entity) -> Result<&mut T, SceneError> {
        if !self.world().has::<T>(entity) {
            return Err(unwritable(self.world(), entity, short_name::<T>()));
        }
        self.cursor.world_mut().get_mut(entity).ok_or(SceneError::Gone(entity))
    }

    /// The world's one `T`.
    #[inline]
    pub fn singleton<T: Component>(&self) -> Result<&T, SceneError> {
        self.cursor.singleton().map_or_else(|| self.simulations_singleton(), Ok)
    }

    #[cold]
    #[inline(never)]
    fn simulations_singleton<T: Component>(&self) -> Result<&T, SceneError> {
        self.simulation().singleton().ok_or_else(|| SceneError::MissingSingleton(short_name::<T>()))
    }

    /// The world's one `T`, to change.
    pub fn singleton_mut<T: Component>(&mut self) -> Result<&mut T, SceneError> {
        self.singleton::<T>()?;
        self.cursor.singleton_mut().ok_or_else(|| SceneError::Breach(short_name::<T>().to_owned()))
    }

    /// The node above this one.
    pub fn parent(&self) -> Option<Entity> {
        home(self.world(), self.node()).parent(self.node())
    }

    /// The nodes directly below this one.
    pub fn children(&self) -> &[Entity] {
        home(self.world(), self.node()).children(self.node())
    }

    /// Follows a path from this node, as [`Tree::find_path`] does. In `update`, one that starts with
    /// `/` may lead into either world.
    pub fn find(&self, path: &str) -> Result<Entity, SceneError> {
        home(self.world(), self.node()).find_path(Some(self.node()), path).or_else(|error| {
            let worlds =
                [self.simulation(), self.world()].into_iter().filter(|_| path.starts_with('/'));
            worlds.filter_map(|world| world.find_path(None, path).ok()).next().ok_or(error)
        })
    }

    /// Emits a signal from this node. Its handlers run at the end of the stage.
    pub fn emit<T: Send + Sync + 'static>(
        &mut self,
        signal: Signal<T>,
        value: T,
    ) -> Result<(), SceneError> {
        let node = self.node();
        self.cursor.world_mut().emit(node, signal, value)
    }

    /// Sends a signal to the aspects of one node that [listen](crate::Interface::on) for it.
    pub fn tell<T: Send + Sync + 'static>(
        &mut self,
        to: Entity,
        signal: Signal<T>,
        value: T,
    ) -> Result<(), SceneError> {
        let node = self.node();
        self.cursor.world_mut().tell(node, to, signal, value)
    }

    /// Sends a signal to every aspect in the world that [listens](crate::Interface::on) for it.
    pub fn broadcast<T: Send + Sync + 'static>(
        &mut self,
        signal: Signal<T>,
        value: T,
    ) -> Result<(), SceneError> {
        let node = self.node();
        self.cursor.world_mut().broadcast(node, signal, value)
    }

    /// Starts one of this node's [`Timers`], in place of any that fires the same signal.
    pub fn start_timer(&mut self, signal: Signal<()>, timer: Timer) -> Result<(), SceneError> {
        let node = self.node();
        self.cursor.world_mut().start_timer(node, signal, timer)
    }

    /// Removes one of this node's [`Timers`], and returns it if it was there.
    pub fn stop_timer(&mut self, signal: Signal<()>) -> Result<Option<Timer>, SceneError> {
        if self.get::<Timers>().is_err() {
            return Ok(None);
        }
        Ok(self.get_mut::<Timers>()?.stop(signal.name()))
    }

    /// Spawns a prefab as a new root, with its origin at `place`, as [`Tree::spawn_prefab`] does.
    pub fn spawn(&mut self, prefab: &Ref<Prefab>, place: Transform) -> Result<Entity, SceneError> {
        self.world_mut().spawn_prefab(prefab, None, place)
    }

    /// Destroys this node at the end of the stage.
    pub fn destroy(&mut self) -> Result<(), SceneError> {
        let node = self.node();
        self.cursor.world_mut().destroy(node)
    }
}
