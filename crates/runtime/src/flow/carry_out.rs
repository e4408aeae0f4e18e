//! Applies the commands that granted requests became.

use std::sync::Arc;

use windback_ecs::World;
use windback_reflect::unknown_name;

use super::request::{Act, Granted, Request};
use super::{COMMAND, Flow, Patience, owned, owner_of, reload, scenes};
use crate::game::Motion;
use crate::input::Command;
use crate::{Error, Game, InputFrame, Result};

/// The game's own commands that were sent to a world by name.
type Mail = Vec<(String, Command)>;

impl Game {
    /// Returns what the worlds are to apply when they step.
    pub(crate) fn carry_out_requests(&mut self, input: &InputFrame) -> Mail {
        let mut mail = Mail::new();
        let mut closed = Vec::new();
        for command in input.commands.iter().filter(|command| command.kind == COMMAND) {
            let done = Granted::from_command(command).and_then(|granted| {
                let Request { world, act } = &granted.request;
                match act {
                    Act::Close => closed.push(world.clone()),
                    // The presentation could not know that the world was about to close.
                    Act::Send { .. } if granted.from.is_none() && self.is_among(world, &closed) => {
                        return Ok(());
                    }
                    _ => {}
                }
                self.carry_out(granted, &mut mail)
            });
            done.unwrap_or_else(|error| self.stages.fault(error.to_string()));
        }
        mail
    }

    /// Whether a world has gone with one of those that were `closed`.
    fn is_among(&self, world: &str, closed: &[String]) -> bool {
        let mut line = std::iter::successors(Some(world), |name| owner_of(name));
        self.worlds.get(world).is_none() && line.any(|name| closed.iter().any(|it| it == name))
    }

    fn carry_out(&mut self, Granted { from, request, failed }: Granted, mail: &mut Mail) -> Result {
        let is_from_closed = from.as_ref().is_some_and(|name| self.worlds.get(name).is_none());
        if let Some(flow) = from.and_then(|name| self.flow_of(&name).ok()) {
            let place = flow.requests.iter().position(|waiting| *waiting == request);
            place.map(|place| flow.requests.remove(place));
            note_outcome(flow, &request.act, failed);
        }
        let Request { world: name, act } = request;
        if act == Act::Close && owner_of(&name).is_some() && self.worlds.get(&name).is_none() {
            // A node's world that did not load has been reported already.
            return Ok(());
        }
        let concerned = if matches!(act, Act::Open { .. }) { Flow::MAIN } else { &name };
        note_outcome(self.flow_of(concerned)?, &act, failed);
        if let Some(path) = act.scene().filter(|_| failed) {
            let is_opening = matches!(act, Act::Open { .. });
            let owner = owned::place_of_owner(&self.worlds, &name).filter(|_| is_opening);
            let Some(owner) = owner else { return Err(self.loads.failure(path)) };
            self.note_unopened(&owner, path);
            return Ok(());
        }
        match act {
            Act::Pause | Act::Resume => self.flow_of(&name)?.paused = act == Act::Pause,
            Act::TimeScale { scale } => self.flow_of(&name)?.time_scale = scale,
            Act::Show => self.flow_of(Flow::MAIN)?.shown = name.into(),
            Act::Send { kind, value } => mail.push((name, Command { kind, value })),
            Act::Fetch { name: resource, target } => {
                let world = self.worlds.get(&name).expect("its Flow was just found");
                let fetched = self.loads.resource(world, &resource, &target, Patience::Wait);
                Arc::make_mut(&mut self.flow_of(&name)?.arrived).extend(fetched);
            }
            Act::Switch { path } => {
                let scene = self.loads.now(&path)?;
                self.switch_scene(&name, Some(scene));
            }
            Act::Reset => {
                let own = self.flow_of(&name)?.scenes.first().and_then(|it| it.loaded.clone());
                self.switch_scene(&name, own);
            }
            Act::Load { path } => {
                let scene = self.loads.now(&path)?;
                if !self.flow_of(&name)?.has_scene(&path) {
                    self.add_scene(&name, scene);
                }
            }
            Act::Unload { path } => self.unload_scene(&name, &path)?,
            Act::Open { .. } if self.worlds.get(&name).is_some() => {
                return Err(Error::msg(format_args!("the world {name:?} is open already")));
            }
            // Its owner was closed earlier in this tick.
            Act::Open { .. } if is_from_closed && owner_of(&name).is_some() => {}
            Act::Open { path } => {
                let scene = self.loads.now(&path)?;
                let mut opened = self.blank_world(&name);
                opened.motion = Motion::Forwards;
                self.worlds.insert(opened);
                self.switch_scene(&name, Some(scene));
            }
            // The past is shown as it was. The command comes again when time goes on.
            Act::Refresh | Act::Reload { .. } | Act::Reopen { .. }
                if self.timeline.has_wound(&name) => {}
            Act::Refresh => self.worlds.get_mut(&name).into_iter().for_each(reload::refresh),
            Act::Reload { path } => self.reload_scene(&name, &path),
            Act::Reopen { name: wanted } => {
                let flow = self.flow_of(&name)?;
                if let Some(it) = flow.owned.iter().find(|it| it.name == wanted).cloned() {
                    flow.open(&it.name, &it.scene);
                }
            }
            Act::Close => self.close_world(&name)?,
        }
        Ok(())
    }

    /// The worlds that its nodes own go with it.
    fn close_world(&mut self, name: &str) -> Result {
        let closed = self.worlds.remove(name);
        let mut closed = closed.ok_or(Error::msg("the main world cannot be closed"))?;
        scenes::clear(&mut closed.world, &mut self.stages, |_, _| false);
        let main = self.flow_of(Flow::MAIN)?;
        if *main.shown == *name {
            main.shown = Flow::MAIN.into();
        }
        let owned = self.worlds.iter().filter(|it| owner_of(&it.name) == Some(name));
        let owned: Vec<_> = owned.map(|it| it.name.clone()).collect();
        owned.iter().try_for_each(|name| self.close_world(name))
    }

    pub(super) fn flow_of(&mut self, name: &str) -> Result<&mut Flow> {
        if self.worlds.get(name).is_none() {
            let open = self.worlds().map(|(name, _)| name);
            return Err(Error::msg(unknown_name(name, "an open world", open)));
        }
        let flow = self.worlds.get_mut(name).and_then(World::singleton_mut);
        flow.ok_or_else(|| Error::msg(format_args!("the world {name:?} has lost its Flow")))
    }
}

fn note_outcome(flow: &mut Flow, act: &Act, failed: bool) {
    if let Some(path) = act.scene() {
        flow.failed = failed.then(|| path.to_owned());
    }
}
