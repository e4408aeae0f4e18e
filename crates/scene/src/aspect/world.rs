use std::any::TypeId;

use windback_ecs::{Component, Entity, World};
use windback_signals::{Signal, Signals};

use super::hooks::Slot;
use super::{Faults, address, find_handler, settle};
use crate::error::short_name;
use crate::simulation::{home, unreadable, unwritable};
use crate::state::{lazy, state};
use crate::{
    Aspect, Context, Fault, Node, SceneError, Simulation, Timer, Timers, Tree, Types, sealed,
};

/// The aspects and signals of a [`World`] that has had [`Types`] installed.
pub trait Aspects: sealed::World {
    /// Puts an aspect on a node and attaches it; it starts at the end of the stage. One of the same
    /// type that was there is detached first. It is refused if a sibling that it requires is missing.
    fn add_aspect<A: Aspect>(&mut self, node: Entity, aspect: A) -> Result<(), SceneError>;

    /// Detaches and drops an aspect at the end of the stage. It is refused if a sibling requires it.
    fn remove_aspect<A: Aspect>(&mut self, node: Entity) -> Result<(), SceneError>;

    /// Like [`World::insert`], but refused if a sibling that the component requires is missing.
    fn add_component<T: Component>(&mut self, node: Entity, component: T)
    -> Result<(), SceneError>;

    /// Like [`World::remove`], but refused if a sibling requires the component.
    fn remove_component<T: Component>(&mut self, node: Entity) -> Result<T, SceneError>;

    /// A node's aspect. A presentation world can also read the simulation's.
    fn aspect<A: Aspect>(&self, node: Entity) -> Result<&A, SceneError>;

    /// A node's aspect, to change.
    fn aspect_mut<A: Aspect>(&mut self, node: Entity) -> Result<&mut A, SceneError>;

    /// Calls `call` with a node's aspect and a context of its own, as a hook is called.
    fn call_aspect<A: Aspect, R>(
        &mut self,
        node: Entity,
        call: impl FnOnce(&mut A, &mut Context) -> R,
    ) -> Result<R, SceneError>;

    /// The [`descendants`](Tree::descendants) that have an aspect, running or not.
    fn find_aspect<A: Aspect>(&self, below: Option<Entity>) -> impl Iterator<Item = Entity>;

    /// Has a signal of `from` call a handler of `to`, written `Aspect.handler`, until either is destroyed.
    fn connect<T: 'static>(
        &mut self,
        from: Entity,
        signal: Signal<T>,
        to: Entity,
        handler: &str,
    ) -> Result<(), SceneError>;

    /// Undoes [`connect`](Self::connect), and says whether there was such a connection.
    fn disconnect<T>(&mut self, from: Entity, signal: Signal<T>, to: Entity, handler: &str)
    -> bool;

    /// Emits a signal from an entity. Its handlers run at the end of the stage.
    fn emit<T: Send + Sync + 'static>(
        &mut self,
        from: Entity,
        signal: Signal<T>,
        value: T,
    ) -> Result<(), SceneError>;

    /// Sends a signal to the aspects of `to` that [listen](crate::Interface::on) for it, with no
    /// connection. They handle it at the end of the stage.
    fn tell<T: Send + Sync + 'static>(
        &mut self,
        from: Entity,
        to: Entity,
        signal: Signal<T>,
        value: T,
    ) -> Result<(), SceneError>;

    /// Like [`tell`](Self::tell), to every node that now has such an aspect: by type in the order of
    /// registration, then in the world's order. `from` may be [`Entity::NONE`], as for a system.
    fn broadcast<T: Send + Sync + 'static>(
        &mut self,
        from: Entity,
        signal: Signal<T>,
        value: T,
    ) -> Result<(), SceneError>;

    /// Starts one of a node's [`Timers`], in place of any that fires the same signal.
    fn start_timer(
        &mut self,
        node: Entity,
        signal: Signal<()>,
        timer: Timer,
    ) -> Result<(), SceneError>;

    /// Runs `fixed_update` of every active aspect.
    fn fixed_update_aspects(&mut self);

    /// Runs `update` of every active aspect, the [`Simulation`](crate::Simulation)'s too if it is lent here.
    fn update_aspects(&mut self);

    /// Ends a stage: starts, activates and deactivates aspects, delivers signals, detaches aspects
    /// and destroys nodes, in that order and until nothing is left to do.
    fn settle(&mut self);

    /// What has gone wrong in hooks since this was last called.
    fn take_faults(&mut self) -> Vec<Fault>;
}

impl Aspects for World {
    fn add_aspect<A: Aspect>(&mut self, node: Entity, aspect: A) -> Result<(), SceneError> {
        Node::of(self, node)?;
        let (types, slot) = (Types::of(self), TypeId::of::<Slot<A>>());
        types.hooks_of(slot).ok_or(SceneError::Unregistered(short_name::<A>()))?;
        types.check_needs(self, node, slot)?;
        if self.has::<Slot<A>>(node) {
            self.aspect::<A>(node)?;
            Slot::<A>::detach(self, node);
            state(self).leaving.retain(|&leaving| leaving != (node, slot));
        }
        _ = self.insert(node, Slot::new(aspect));
        Slot::<A>::attach(self, node);
        Ok(())
    }

    fn remove_aspect<A: Aspect>(&mut self, node: Entity) -> Result<(), SceneError> {
        if !self.has::<Slot<A>>(node) {
            return Err(Slot::<A>::absent(self, node, true));
        }
        Types::of(self).check_unneeded(self, node, TypeId::of::<Slot<A>>())?;
        state(self).leaving.push((node, TypeId::of::<Slot<A>>()));
        Ok(())
    }

    fn add_component<T: Component>(
        &mut self,
        node: Entity,
        component: T,
    ) -> Result<(), SceneError> {
        if !self.contains(node) {
            return Err(unwritable(self, node, short_name::<T>()));
        }
        Types::of(self).check_needs(self, node, TypeId::of::<T>())?;
        self.insert(node, component).map_err(|_| SceneError::Gone(node))
    }

    fn remove_component<T: Component>(&mut self, node: Entity) -> Result<T, SceneError> {
        if self.has::<T>(node) {
            Types::of(self).check_unneeded(self, node, TypeId::of::<T>())?;
        }
        self.remove(node).ok_or_else(|| unwritable(self, node, short_name::<T>()))
    }

    fn aspect<A: Aspect>(&self, node: Entity) -> Result<&A, SceneError> {
        let aspect = home(self, node).get::<Slot<A>>(node).and_then(|slot| slot.aspect.as_ref());
        aspect.ok_or_else(|| Slot::<A>::absent(self, node, false))
    }

    fn aspect_mut<A: Aspect>(&mut self, node: Entity) -> Result<&mut A, SceneError> {
        if self.get::<Slot<A>>(node).is_none_or(|slot| slot.aspect.is_none()) {
            return Err(Slot::<A>::absent(self, node, true));
        }
        self.get_mut::<Slot<A>>(node)
            .and_then(|slot| slot.aspect.as_mut())
            .ok_or(SceneError::Gone(node))
    }

    fn call_aspect<A: Aspect, R>(
        &mut self,
        node: Entity,
        call: impl FnOnce(&mut A, &mut Context) -> R,
    ) -> Result<R, SceneError> {
        let outcome = Slot::lend(self, node, |_| true, call);
        let outcome = outcome.ok_or_else(|| Slot::<A>::absent(self, node, true))?;
        Ok(outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    }

    fn find_aspect<A: Aspect>(&self, below: Option<Entity>) -> impl Iterator<Item = Entity> {
        self.find_with::<Slot<A>>(below).map(|(node, _)| node)
    }

    fn connect<T: 'static>(
        &mut self,
        from: Entity,
        signal: Signal<T>,
        to: Entity,
        handler: &str,
    ) -> Result<(), SceneError> {
        Node::of(self, from)?;
        Node::of(self, to)?;
        let types = Types::of(self);
        let Some((aspect, found)) =
            find_handler(&types, handler).map_err(SceneError::BadConnection)?
        else {
            return Ok(());
        };
        found.accepts([super::SignalInfo::of(signal)].iter()).map_err(SceneError::BadConnection)?;
        if !types.parts_of(self, to).into_iter().any(|part| std::ptr::eq(part, aspect)) {
            return Err(unreadable(self, to, aspect.info.name));
        }
        lazy::<Signals<Entity>>(self).connect(from, signal.name(), to, handler);
        Ok(())
    }

    fn disconnect<T>(
        &mut self,
        from: Entity,
        signal: Signal<T>,
        to: Entity,
        handler: &str,
    ) -> bool {
        lazy::<Signals<Entity>>(self).disconnect(from, signal.name(), to, handler)
    }

    fn emit<T: Send + Sync + 'static>(
        &mut self,
        from: Entity,
        signal: Signal<T>,
        value: T,
    ) -> Result<(), SceneError> {
        if !self.contains(from) {
            return Err(unwritable(self, from, "a signal"));
        }
        self.singleton_mut::<Signals<Entity>>().map(|signals| signals.emit(from, signal, value));
        Ok(())
    }

    fn tell<T: Send + Sync + 'static>(
        &mut self,
        from: Entity,
        to: Entity,
        signal: Signal<T>,
        value: T,
    ) -> Result<(), SceneError> {
        Node::of(self, to)?;
        address(self, from, Some(to), signal.name(), value);
        Ok(())
    }

    fn broadcast<T: Send + Sync + 'static>(
        &mut self,
        from: Entity,
        signal: Signal<T>,
        value: T,
    ) -> Result<(), SceneError> {
        if Simulation::owning(self, from).is_some() {
            return Err(unwritable(self, from, "a signal"));
        }
        address(self, from, None, signal.name(), value);
        Ok(())
    }

    fn start_timer(
        &mut self,
        node: Entity,
        signal: Signal<()>,
        timer: Timer,
    ) -> Result<(), SceneError> {
        Node::of(self, node)?;
        if self.singleton::<Simulation>().is_some() {
            return Err(SceneError::NoTicks(self.path_of(node)));
        }
        if !self.has::<Timers>(node) {
            _ = self.insert(node, Timers::default());
        }
        self.get_mut::<Timers>(node).ok_or(SceneError::Gone(node))?.start(signal.name(), timer);
        Ok(())
    }

    fn fixed_update_aspects(&mut self) {
        Types::of(self).hooks().for_each(|hooks| (hooks.fixed_update)(self));
    }

    fn update_aspects(&mut self) {
        crate::prefab::show_instances(self);
        Types::of(self).hooks().for_each(|hooks| (hooks.update)(self));
    }

    fn settle(&mut self) {
        settle::settle(self);
    }

    fn take_faults(&mut self) -> Vec<Fault> {
        self.remove_singleton::<Faults>().map_or_else(Vec::new, |faults| faults.0)
    }
}
