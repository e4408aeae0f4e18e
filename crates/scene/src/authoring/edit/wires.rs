//! A document's connections.

use windback_reflect::{Value, composed};

use super::draft::{Draft, descend};
use super::{EditError, SceneDocument, Undo};
use crate::authoring::parts::{self, CONNECTION_FIELDS};
use crate::authoring::text::{Item, Keys, Style};

/// A connection, as a scene file has it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Wire {
    /// The id of the node that emits.
    pub from: String,
    /// The name of the signal.
    pub signal: String,
    /// The id of the node that receives.
    pub to: String,
    /// As in `Blinker.blink`.
    pub handler: String,
}

impl Wire {
    /// From a node's signal to a node's handler.
    pub fn new(from: &str, signal: &str, to: &str, handler: &str) -> Self {
        let [from, signal, to, handler] =
            [from, signal, to, handler].map(|it| composed(it).into_owned());
        Self { from, signal, to, handler }
    }

    fn read(value: Value<'_>) -> Self {
        let text = |name| parts::text_field(value, name).unwrap_or_default();
        Self {
            from: text("from"),
            signal: text("signal"),
            to: text("to"),
            handler: text("handler"),
        }
    }

    pub(in crate::authoring) fn write(&self, style: &Style) -> String {
        let fields =
            CONNECTION_FIELDS.iter().zip([&self.from, &self.signal, &self.to, &self.handler]);
        let fields: Vec<_> =
            fields.map(|(name, text)| style.key(Keys::Fields, name) + &style.quote(text)).collect();
        let (open, close) = style.brackets(Keys::Fields);
        format!("{open}{}{close}", fields.join(", "))
    }
}

fn wires(frame: &Draft) -> Vec<Wire> {
    parts::items(descend(&frame.document(), &["connections"])).map(Wire::read).collect()
}

impl SceneDocument {
    /// In the order of the file. A field that one lacks is empty.
    pub fn connections(&self) -> Vec<Wire> {
        self.draft(None).map(|frame| wires(&frame)).unwrap_or_default()
    }

    /// Adds a connection after the others.
    pub fn connect(&mut self, wire: &Wire) -> Result<Undo, EditError> {
        [&wire.from, &wire.to]
            .into_iter()
            .try_for_each(|end| self.place(parts::owner(end)).map(drop))?;
        self.edit(|this| {
            this.redraft(None, |_, frame| {
                if wires(frame).contains(wire) {
                    return Err(EditError::Exists("that connection is already there".to_owned()));
                }
                if descend(&frame.document(), &["connections"]).is_none_or(Value::is_none) {
                    frame.put(&["connections"], "[]")?;
                }
                descend(&frame.document(), &["connections"]).into_iter().try_for_each(|list| {
                    frame.regroup(list, |group, style| {
                        let item = Item::new("", String::new(), &wire.write(style));
                        group.insert(group.items.len(), item, true, style);
                    })
                })
            })
        })
    }

    /// Removes a connection.
    pub fn disconnect(&mut self, wire: &Wire) -> Result<Undo, EditError> {
        let undo = self.edit(|this| this.disconnect_all(|it| it == wire))?;
        match undo.is_empty() {
            true => Err(EditError::Missing("there is no such connection".to_owned())),
            false => Ok(undo),
        }
    }

    pub(super) fn disconnect_all(
        &mut self,
        unwanted: impl Fn(&Wire) -> bool,
    ) -> Result<(), EditError> {
        self.redraft(None, |_, frame| {
            let (document, wires, mut is_blank) = (frame.document(), wires(frame), false);
            let Some(list) =
                descend(&document, &["connections"]).filter(|_| wires.iter().any(&unwanted))
            else {
                return Ok(());
            };
            frame.regroup(list, |group, style| {
                let doomed = (0..wires.len()).rev().filter(|&index| unwanted(&wires[index]));
                doomed.for_each(|index| group.remove(index, style));
                is_blank = group.is_blank();
            })?;
            if is_blank { frame.take(&["connections"]).map(drop) } else { Ok(()) }
        })
    }
}
