//! The signals and handlers that connections may name.

use std::any::TypeId;
use std::marker::PhantomData;

use windback_ecs::{Entity, World};
use windback_reflect::unknown_name;
use windback_signals::{Payload, Signal};

use super::hooks::{Phase, Slot};
use crate::error::short_name;
use crate::types::Registered;
use crate::{Aspect, Context, Inactive, Result, Role, Types};

/// A payload's type, and its name for messages.
type Carried = (TypeId, &'static str);

pub(crate) struct SignalInfo {
    pub(crate) name: &'static str,
    payload: Carried,
}

impl SignalInfo {
    pub(crate) fn of<T: 'static>(signal: Signal<T>) -> Self {
        Self { name: signal.name(), payload: (TypeId::of::<T>(), short_name::<T>()) }
    }
}

type Call = dyn Fn(&mut World, Entity, &Payload) + Send + Sync;

pub(crate) struct Handler {
    pub(crate) name: &'static str,
    /// `None` takes any.
    payload: Option<Carried>,
    pub(super) call: Box<Call>,
}

impl Handler {
    /// Whether it takes what one of the `signals`, which share a name, carries.
    pub(crate) fn accepts<'a>(
        &self,
        signals: impl Iterator<Item = &'a SignalInfo> + Clone,
    ) -> Result<(), String> {
        match (self.payload, signals.clone().next()) {
            (Some((wanted, name)), Some(signal))
                if signals.clone().all(|signal| signal.payload.0 != wanted) =>
            {
                Err(format!(
                    "the handler {:?} takes {name}, but {:?} carries {}",
                    self.name, signal.name, signal.payload.1
                ))
            }
            _ => Ok(()),
        }
    }
}

/// Where an aspect declares its signals and handlers. A connection names a handler as `Aspect.handler`.
///
/// A handler runs only while its aspect is active.
pub struct Interface<A> {
    pub(super) handlers: Vec<Handler>,
    pub(super) signals: Vec<SignalInfo>,
    aspect: PhantomData<fn(A)>,
}

impl<A: Aspect> Interface<A> {
    pub(super) fn new() -> Self {
        Self { handlers: Vec::new(), signals: Vec::new(), aspect: PhantomData }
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
        let payload = Some((TypeId::of::<T>(), short_name::<T>()));
        self.add(name, payload, move |aspect, cx, payload| handler(aspect, cx, payload.get()?))
    }

    fn add(
        &mut self,
        name: &'static str,
        payload: Option<Carried>,
        handler: impl Fn(&mut A, &mut Context, &Payload) -> Result + Send + Sync + 'static,
    ) -> &mut Self {
        let call = move |world: &mut World, node, payload: &Payload| {
            if !world.has::<Inactive>(node) {
                Slot::step(world, node, [Phase::Awake; 2], name, &|aspect, cx| {
                    handler(aspect, cx, payload)
                });
            }
        };
        self.handlers.push(Handler { name, payload, call: Box::new(call) });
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
