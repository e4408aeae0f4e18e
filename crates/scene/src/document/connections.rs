//! Checks that a connection's two ends exist and fit each other.

use windback_reflect::{Value, unknown_name};

use super::parse::Parser;
use super::{ConnectionEntry, NodeEntry};
use crate::aspect::find_handler;

const FIELDS: [&str; 4] = ["from", "signal", "to", "handler"];

impl Parser<'_> {
    pub(super) fn connection(
        &mut self,
        value: Value<'_>,
        nodes: &[NodeEntry],
    ) -> Option<ConnectionEntry> {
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
        if nodes[from].presentation != nodes[to].presentation {
            self.errors
                .push(value.error("a connection cannot join the simulation and the presentation"));
        }

        let types = self.types;
        let parts =
            |node: usize| nodes[node].parts.iter().map(|part| &types.registered[part.registered]);
        let own = parts(from).flat_map(|part| &part.hooks).flat_map(|hooks| &hooks.signals);
        let offered = types.signals.iter().chain(own);
        let meant = offered.clone().filter(|info| info.name == signal_name);
        if meant.clone().next().is_none() && !types.ignored.contains(&&*signal_name) {
            let what = format!("a signal of {:?}", nodes[from].id);
            self.errors.push(signal.error(unknown_name(
                &signal_name,
                &what,
                offered.map(|info| info.name),
            )));
        }

        let (aspect, found) =
            self.note(find_handler(types, &handler_name).map_err(|cause| handler.error(cause)))??;
        if !parts(to).any(|part| std::ptr::eq(part, aspect)) {
            self.errors.push(
                handler.error(format_args!("{:?} has no {}", nodes[to].id, aspect.info.name)),
            );
        }
        self.note(found.accepts(meant).map_err(|cause| handler.error(cause)));
        Some(ConnectionEntry {
            from,
            signal: signal_name.into_owned(),
            to,
            handler: handler_name.into_owned(),
        })
    }
}
