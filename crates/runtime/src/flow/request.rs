//! What game code can ask for, and the command that a granted request becomes.

use std::sync::Arc;

use windback_reflect::{Format, NoLinks, Reflect, from_bytes};

use crate::input::Command;
use crate::{Flow, Result};

/// The kind of command that holds a [`Granted`] request. No Rust type has such a name.
pub(crate) const COMMAND: &str = "windback.Flow";

#[derive(Reflect, Clone, Debug, Default, PartialEq)]
pub(super) struct Request {
    /// The world that it concerns.
    pub(super) world: String,
    pub(super) act: Act,
}

/// Replays and saves hold these by name.
#[derive(Reflect, Clone, Debug, Default, PartialEq)]
pub(super) enum Act {
    #[default]
    Pause,
    Resume,
    TimeScale {
        scale: f32,
    },
    Show,
    Send {
        kind: String,
        value: String,
    },
    Fetch {
        name: String,
        target: String,
    },
    Switch {
        path: String,
    },
    Reset,
    Load {
        path: String,
    },
    Unload {
        path: String,
    },
    Open {
        path: String,
    },
    Close,
    /// Hot reload: take the newest resources.
    Refresh,
    /// Hot reload: take the newest version of a scene.
    Reload {
        path: String,
    },
    /// Hot reload: ask again for a node's world, which did not load.
    Reopen {
        name: String,
    },
}

impl Act {
    /// The scene that must be loaded first.
    pub(super) fn scene(&self) -> Option<&str> {
        match self {
            Self::Switch { path } | Self::Load { path } | Self::Open { path } => Some(path),
            _ => None,
        }
    }

    /// Whether it waits for the earlier requests of which this is true.
    pub(super) fn keeps_order(&self) -> bool {
        self.scene().is_some() || matches!(self, Self::Reset | Self::Unload { .. } | Self::Close)
    }
}

#[derive(Reflect, Clone, Debug, Default, PartialEq)]
pub(super) struct Granted {
    /// The simulated world in which it waits, if one asked.
    pub(super) from: Option<String>,
    pub(super) request: Request,
    /// Its scene could not be loaded. A replay goes the same way, though the file be mended.
    pub(super) failed: bool,
}

impl Granted {
    pub(super) fn to_command(&self) -> Command {
        Command { kind: COMMAND.to_owned(), value: text(self) }
    }

    pub(super) fn from_command(command: &Command) -> Result<Self> {
        Ok(from_bytes(COMMAND, command.value.as_bytes())?)
    }
}

/// If a command grants a request: the simulated world that asked, if one did, and the one concerned.
pub(crate) fn parties(command: &Command) -> Option<(Option<String>, String)> {
    let granted = (command.kind == COMMAND).then(|| Granted::from_command(command))?.ok()?;
    Some((granted.from, granted.request.world))
}

fn text(value: &dyn Reflect) -> String {
    windback_reflect::write(value, None, Format::Ron, &NoLinks)
}

/// One spelling for the ways in which people write one path.
pub(crate) fn tidy(path: &str) -> String {
    windback_resources::File::normalize(path)
}

/// Asks for changes to one world, which need not be open yet. [`Flow`] describes each.
#[derive(Debug)]
pub struct OtherWorld<'a> {
    flow: &'a mut Flow,
    name: Arc<str>,
}

impl<'a> OtherWorld<'a> {
    pub(super) fn new(flow: &'a mut Flow, name: Arc<str>) -> Self {
        Self { flow, name }
    }

    /// As [`Flow::switch`].
    pub fn switch(&mut self, path: &str) {
        self.ask(Act::Switch { path: tidy(path) });
    }

    /// As [`Flow::reset`].
    pub fn reset(&mut self) {
        self.ask(Act::Reset);
    }

    /// As [`Flow::load`].
    pub fn load(&mut self, path: &str) {
        self.ask(Act::Load { path: tidy(path) });
    }

    /// As [`Flow::unload`].
    pub fn unload(&mut self, path: &str) {
        self.ask(Act::Unload { path: tidy(path) });
    }

    /// As [`Flow::pause`].
    pub fn pause(&mut self) {
        self.ask(Act::Pause);
    }

    /// As [`Flow::resume`].
    pub fn resume(&mut self) {
        self.ask(Act::Resume);
    }

    /// Has the world apply, in the next tick, a command of a type that was given to
    /// [`App::command`](crate::App::command).
    pub fn send(&mut self, command: &dyn Reflect) {
        self.ask(Act::Send { kind: command.info().name.to_owned(), value: text(command) });
    }

    /// Code such as "switch while the player stands in the goal" asks in each tick, and means once.
    pub(super) fn ask(&mut self, act: Act) {
        let request = Request { world: self.name.to_string(), act };
        let waiting = &mut self.flow.requests;
        let is_repeat = match request.act {
            Act::Send { .. } => false,
            Act::Fetch { .. } => waiting.contains(&request),
            Act::Pause | Act::Resume | Act::TimeScale { .. } | Act::Show => {
                waiting.retain(|earlier| *earlier != request);
                false
            }
            _ => {
                let is_rival = |it: &&Request| it.world == request.world && it.act.keeps_order();
                waiting.iter().rfind(is_rival) == Some(&request)
            }
        };
        if !is_repeat {
            waiting.push(request);
        }
    }
}
