//! Everything that enters the simulation from outside.

use std::sync::Arc;

use windback_ecs::World;
use windback_input::ActionFrame;
use windback_reflect::{Format, NoLinks, Reflect, from_bytes};

use crate::{Error, Result};

/// The whole input of one tick, and so what a replay stores.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct InputFrame {
    /// What the player's devices did.
    pub actions: ActionFrame,
    pub(crate) commands: Vec<Command>,
    /// The content of a save, from which the tick begins.
    pub(crate) load: Option<Arc<[u8]>>,
}

impl InputFrame {
    /// Whether the tick begins by loading a saved game.
    pub fn loads_save(&self) -> bool {
        self.load.is_some()
    }
}

/// A command is text from the moment it is sent, so that a live run and its replay apply the very
/// same value.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Command {
    pub(crate) kind: String,
    pub(crate) value: String,
}

/// The presentation's one way to affect the simulation; a singleton there.
#[derive(Debug, Default)]
pub struct Outbox(pub(crate) Vec<Command>);

impl Outbox {
    /// Has the main world begin the next tick by applying a command of a type that was given to
    /// [`App::command`](crate::App::command).
    pub fn send(&mut self, command: &dyn Reflect) {
        let value = windback_reflect::write(command, None, Format::Ron, &NoLinks);
        self.0.push(Command { kind: command.info().name.to_owned(), value });
    }
}

type Apply = dyn Fn(&mut World, &str) -> Result;

#[derive(Default)]
pub(crate) struct CommandTypes {
    all: Vec<(&'static windback_reflect::TypeInfo, Box<Apply>)>,
    /// The names of those from `App::aimed_command`.
    pub(crate) aimed: Vec<&'static str>,
}

impl CommandTypes {
    pub(crate) fn add<C: Reflect>(&mut self, apply: fn(&mut World, C) -> Result) {
        let info = C::type_info();
        self.all.push((
            info,
            Box::new(move |world, text| apply(world, from_bytes(info.name, text.as_bytes())?)),
        ));
    }

    pub(crate) fn apply(&self, command: &Command, world: &mut World) -> Result {
        let found = self.all.iter().rfind(|(info, _)| info.answers_to(&command.kind));
        found.ok_or_else(|| Error::msg("it is not registered with App::command"))?.1(
            world,
            &command.value,
        )
    }
}
