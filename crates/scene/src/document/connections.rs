//! Checks that a connection's two ends exist and fit each other.

use windback_reflect::{Value, unknown_name};
use windback_signals::Signal;

use super::blueprint::ConnectionEntry;
use super::parse::Parser;
use crate::Timers;
use crate::aspect::{SignalInfo, find_handler};

const FIELDS: [&str; 4] = ["from", "signal", "to", "handler"];

impl Parser<'_> {
    pub(super) fn connection(&mut self, value: Value<'_>) -> Option<ConnectionEntry> {
        let before = self.errors.len();
        let [Some(from), Some(signal), Some(to), Some(handler)] =
            self.fields(value, "a connection", FIELDS)
        else {
            if self.errors.len() == before {
                self.errors.push(
                    value.error(format_args!("a connection needs all of: {}", FIELDS.join(", "))),
                );
            }
            return None;
        };
        let ends = (self.node_index(from), self.node_index(to));
        let names = (self.note(signal.text()), self.note(handler.text()));
        let ((Some(from), Some(to)), (Some(signal_name), Some(handler_name))) = (ends, names)
        else {
            return None;
        };
        let (types, errors) = (self.types, &mut self.errors);
        let [sender, receiver] = [from, to].map(|end| &self.blueprint.nodes[end]);
        if [sender, receiver].iter().any(|end| self.links.unread.contains(&end.id)) {
            return None;
        }
        if sender.presentation != receiver.presentation {
            errors
                .push(value.error("a connection cannot join the simulation and the presentation"));
        }

        let own = sender.parts.iter().flat_map(|part| &types.registered[part.registered].hooks);
        let offered = types.signals.iter().chain(own.flat_map(|hooks| &hooks.signals));
        let timers = sender.parts.iter().find_map(|part| part.value.downcast_ref::<Timers>());
        let timeout = timers
            .and_then(|timers| timers.get(&signal_name))
            .map(|_| SignalInfo::of(Signal::<()>::new("a timer")));
        let meant = offered.clone().filter(|info| info.name == signal_name).chain(&timeout);
        if meant.clone().next().is_none() && !types.ignored.contains(&&*signal_name) {
            let what = format!("a signal of {:?}", sender.id);
            let timers = timers.into_iter().flat_map(Timers::iter).map(|(name, _)| name);
            let known = timers.chain(offered.map(|info| -> &str { info.name }));
            errors.push(signal.error(unknown_name(&signal_name, &what, known)));
        }

        let found = find_handler(types, &handler_name);
        let (aspect, found) = found.map_err(|cause| errors.push(handler.error(cause))).ok()??;
        let mut parts = receiver.parts.iter().map(|part| part.registered);
        let place = parts.find(|&part| std::ptr::eq(&types.registered[part], aspect));
        if place.is_none() {
            errors
                .push(handler.error(format_args!("{:?} has no {}", receiver.id, aspect.info.name)));
        }
        errors.extend(found.accepts(meant).err().map(|cause| handler.error(cause)));
        // Whichever name the file gives the aspect, the world is the same.
        let handler = format!("{}.{}", types.name_of(aspect), found.name);
        let (signal, handler) = (signal_name.into(), handler.into());
        Some(ConnectionEntry { from, signal, to, handler, aspect: place? })
    }
}
