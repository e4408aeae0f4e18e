//! Takes signals to their handlers: along connections, to one node, or to all that listen.

use std::any::{Any, type_name};

use windback_ecs::{Entity, World};
use windback_signals::{Delivery, Payload, Signals};

use super::interface::Handler;
use super::{find_handler, report};
use crate::Types;
use crate::state::lazy;

/// Queues a signal for the aspects that listen for it: those of `to`, or with `None` those of every
/// node. Returns how many they are.
pub(crate) fn address<T: Any + Send + Sync>(
    world: &mut World,
    from: Entity,
    to: Option<Entity>,
    signal: &str,
    value: T,
) -> usize {
    let (types, mut receivers) = (Types::of(world), Vec::new());
    for hooks in types.hooks() {
        for address in
            hooks.handlers.iter().filter_map(|it| it.address_for(signal, type_name::<T>()))
        {
            (hooks.holders)(world, to, &mut |node| receivers.push((node, address.clone())));
        }
    }
    if receivers.is_empty() {
        return 0;
    }
    lazy::<Signals<Entity>>(world).send_with(from, signal, receivers, || Payload::new(value))
}

pub(super) fn deliver(world: &mut World, types: &Types) {
    let mut last: Option<(Delivery<Entity>, Option<&Handler>)> = None;
    while let Some(next) = world.singleton_mut::<Signals<Entity>>().and_then(Signals::pop) {
        match next {
            Ok(delivery) => {
                let again = last.take().filter(|(last, _)| last.handler() == delivery.handler());
                let handler = again.map_or_else(|| handler(types, delivery.handler()), |it| it.1);
                if let Some(handler) = handler {
                    (handler.call)(world, *delivery.from(), *delivery.to(), delivery.payload());
                }
                last = Some((delivery, handler));
            }
            Err(cascade) => report(
                world,
                cascade.from,
                format!("the signal {:?}", cascade.signal),
                cascade.into(),
            ),
        }
    }
}

fn handler<'a>(types: &'a Types, name: &str) -> Option<&'a Handler> {
    if name.starts_with(Handler::ADDRESSED) {
        types
            .hooks()
            .flat_map(|hooks| &hooks.handlers)
            .find(|it| it.address.as_deref() == Some(name))
    } else {
        Some(find_handler(types, name).ok()??.1)
    }
}
