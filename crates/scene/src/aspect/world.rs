use std::any::TypeId;

use windback_ecs::{Entity, World};
use windback_signals::{Signal, Signals};

use super::hooks::Slot;
use super::{Faults, find_handler, settle};
use crate::error::short_name;
use crate::simulation::{home, unreadable, unwritable};
use crate::state::{lazy, state};
use crate::{Aspect, Context, Fault, Node, SceneError, Tree, Types, sealed};

/// The aspects and signals of a [`World`] that has had [`Types`] installed.
pub trait Aspects: sealed::World {
    /// Puts an aspect on a node and attaches it; it starts at the end of the stage. One of the same
    /// type that was there is detached first.
    fn add_aspect<A: Aspect>(&mut self, node: Entity, aspect: A) -> Result<(), SceneError>;

    /// Detaches and drops an aspect at the end of the stage.
    fn remove_aspect<A: Aspect>(&mut self, node: Entity) -> Result<(), SceneError>;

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
        Types::of(self)
            .hooks_of(TypeId::of::<Slot<A>>())
            .ok_or(SceneError::Unregistered(short_name::<A>()))?;
        if self.has::<Slot<A>>(node) {
            self.aspect::<A>(node)?;
            Slot::<A>::detach(self, node);
            state(self).leaving.retain(|&leaving| leaving != (node, TypeId::of::<Slot<A>>()));
        }
        _ = self.insert(node, Slot::new(aspect));
        Slot::<A>::attach(self, node);
        Ok(())
    }

    fn remove_aspect<A: Aspect>(&mut self, node: Entity) -> Result<(), SceneError> {
        if !self.has::<Slot<A>>(node) {
            return Err(Slot::<A>::absent(self, node, true));
        }
        state(self).leaving.push((node, TypeId::of::<Slot<A>>()));
        Ok(())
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
        Slot::lend(self, node, |_| true, call).ok_or_else(|| Slot::<A>::absent(self, node, true))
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

    fn fixed_update_aspects(&mut self) {
        Types::of(self).hooks().for_each(|hooks| (hooks.fixed_update)(self));
    }

    fn update_aspects(&mut self) {
        Types::of(self).hooks().for_each(|hooks| (hooks.update)(self));
    }

    fn settle(&mut self) {
        settle::settle(self);
    }

    fn take_faults(&mut self) -> Vec<Fault> {
        self.remove_singleton::<Faults>().map_or_else(Vec::new, |faults| faults.0)
    }
}
