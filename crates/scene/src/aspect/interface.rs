//! What an aspect declares: the siblings that it needs, its signals and its handlers.

use std::any::type_name;
use std::marker::PhantomData;
use std::sync::Arc;

use windback_ecs::{Entity, World};
use windback_reflect::{Reflect, unknown_name};
use windback_signals::{Payload, Signal};

use super::hooks::{Phase, Slot};
use crate::error::shorten;
use crate::types::Registered;
use crate::{Aspect, Context, Inactive, Requirement, Result, Role, Types};

/// The Rust name of a payload's type, which a schema can give too.
type Carried = &'static str;

pub(crate) struct SignalInfo {
    pub(crate) name: &'static str,
    pub(crate) payload: Carried,
}

impl SignalInfo {
    pub(crate) fn of<T: 'static>(signal: Signal<T>) -> Self {
        Self { name: signal.name(), payload: type_name::<T>() }
    }
}

/// Is given the sender, and then the receiver.
type Call = dyn Fn(&mut World, Entity, Entity, &Payload) + Send + Sync;

pub(crate) struct Handler {
    pub(crate) name: &'static str,
    /// `None` takes any.
    pub(crate) payload: Option<Carried>,
    pub(super) call: Box<Call>,
    /// What a delivery calls it, if it listens for the signal of its name.
    pub(super) address: Option<Arc<str>>,
}

impl Handler {
    /// Starts an address, as it cannot start a name in a connection.
    pub(super) const ADDRESSED: char = '@';

    /// One that is known only from a schema.
    pub(crate) fn inert(name: &'static str, payload: Option<Carried>) -> Self {
        Self { name, payload, call: Box::new(|_, _, _, _| {}), address: None }
    }

    pub(super) fn address_for(&self, signal: &str, payload: Carried) -> Option<&Arc<str>> {
        self.address.as_ref().filter(|_| self.name == signal && self.payload == Some(payload))
    }

    /// Whether it takes what one of the `signals`, which share a name, carries.
    pub(crate) fn accepts<'a>(
        &self,
        signals: impl Iterator<Item = &'a SignalInfo> + Clone,
    ) -> Result<(), String> {
        match (self.payload, signals.clone().next()) {
            (Some(wanted), Some(signal)) if signals.clone().all(|it| it.payload != wanted) => {
                Err(format!(
                    "the handler {:?} takes {}, but {:?} carries {}",
                    self.name,
                    shorten(wanted),
                    signal.name,
                    shorten(signal.payload)
                ))
            }
            _ => Ok(()),
        }
    }
}

/// Where an aspect declares its requirements, signals and handlers. A connection names a handler as
/// `Aspect.handler`.
///
/// A handler runs only while its aspect is active.
pub struct Interface<A> {
    pub(super) handlers: Vec<Handler>,
    pub(super) signals: Vec<SignalInfo>,
    pub(super) requires: Vec<Requirement>,
    aspect: PhantomData<fn(A)>,
}

impl<A: Aspect> Interface<A> {
    pub(super) fn new() -> Self {
        Self {
            handlers: Vec::new(),
            signals: Vec::new(),
            requires: Vec::new(),
            aspect: PhantomData,
        }
    }

    /// Declares that the aspect needs the component or aspect `N` on its node.
    pub fn requires<N: Reflect>(&mut self) -> &mut Self {
        self.requires.push(Requirement::of::<Slot<A>, N>());
        self
    }

    /// Declares a signal that the aspect emits.
    pub fn signal<T: 'static>(&mut self, signal: Signal<T>) -> &mut Self {
        self.signals.push(SignalInfo::of(signal));
        self
    }

    /// Declares a handler that fits any signal, and is not told what it carries.
    pub fn handler(
        &mut self,
        name: &'static str,
        handler: fn(&mut A, &mut Context) -> Result,
    ) -> &mut Self {
        self.add(name, None, move |aspect, cx, _| handler(aspect, cx))
    }

    /// Declares a handler for signals that carry a `T`.
    pub fn handler_with<T: 'static>(
        &mut self,
        name: &'static str,
        handler: fn(&mut A, &mut Context, &T) -> Result,
    ) -> &mut Self {
        let payload = Some(type_name::<T>());
        self.add(name, payload, move |aspect, cx, payload| handler(aspect, cx, payload.get()?))
    }

    /// Listens for a signal that is broadcast, told to the aspect's node, or fired by a timer there.
    /// The handler has the signal's name, so connections can lead to it too.
    pub fn on<T: 'static>(
        &mut self,
        signal: Signal<T>,
        handler: fn(&mut A, &mut Context, &T) -> Result,
    ) -> &mut Self {
        let place = self.handlers.len();
        let address = format!("{}{}.{}", Handler::ADDRESSED, type_name::<A>(), signal.name());
        self.handler_with(signal.name(), handler).handlers[place].address = Some(address.into());
        self
    }

    fn add(
        &mut self,
        name: &'static str,
        payload: Option<Carried>,
        handler: impl Fn(&mut A, &mut Context, &Payload) -> Result + Send + Sync + 'static,
    ) -> &mut Self {
        let call = move |world: &mut World, sender, node, payload: &Payload| {
            if !world.has::<Inactive>(node) {
                Slot::step(world, node, [Phase::Awake; 2], name, &|aspect, cx| {
                    cx.sender = Some(sender);
                    handler(aspect, cx, payload)
                });
            }
        };
        self.handlers.push(Handler { name, payload, call: Box::new(call), address: None });
        self
    }
}

/// The aspect and handler that `Aspect.handler` names; `None` if the aspect is one to skip.
pub(crate) fn find_handler<'a>(
    types: &'a Types,
    written: &str,
) -> Result<Option<(&'a Registered, &'a Handler)>, String> {
    let (aspect, name) = written
        .rsplit_once('.')
        .ok_or_else(|| format!("{written:?} is not a handler; write it as \"Aspect.handler\""))?;
    let Some(aspect) = types.find(Role::Aspect, aspect)?.map(|index| &types.registered[index])
    else {
        return Ok(None);
    };
    let handlers = || aspect.hooks.iter().flat_map(|hooks| &hooks.handlers);
    match handlers().find(|handler| handler.name == name) {
        Some(handler) => Ok(Some((aspect, handler))),
        None => Err(unknown_name(
            name,
            &format!("a handler of {}", aspect.info.name),
            aspect.handlers(),
        )),
    }
}
