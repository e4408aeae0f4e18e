use std::collections::BTreeMap;
use std::fmt::{Display, Write};
use std::num::NonZeroU32;
use std::path::Path;

use windback_scene::TraceReader;

use super::SIMULATION_VERSION;
use super::format::{Check, MAX_BYTES, Replay};
use crate::files::read_at_most;
use crate::save::SavedWorld;
use crate::{Error, Flow, Game, InputFrame, Result, Settings};

const MAX_TRACED_WORLDS: usize = 1000;
const DIFFERENCES_SHOWN: usize = 10;

pub(super) struct Player {
    file: String,
    replay: Replay,
    checked: bool,
    /// The last tick whose hash agreed.
    agreed: Option<u64>,
    /// The recorded state of each world, and the tick that it is of.
    traces: BTreeMap<String, (TraceReader, u64)>,
}

impl Player {
    /// Reads the file, and has the run start as the recorded one did and end where it ended.
    pub(super) fn open(path: &Path, checked: bool, settings: &mut Settings) -> Result<Self> {
        let file = path.display().to_string();
        let replay = Replay::decode(read_at_most(path, MAX_BYTES)?)
            .map_err(|cause| failure(&file, cause))?;
        if !replay.complete {
            tracing::warn!(
                "{file}: the recording was cut short; playing its {} ticks",
                replay.ticks
            );
        }
        let header = &replay.header;
        let comparable = header.simulation == SIMULATION_VERSION;
        if checked && !comparable {
            let recorded = header.simulation;
            tracing::warn!(
                "{file}: recorded with simulation version {recorded}, not {SIMULATION_VERSION}; playing the input unchecked"
            );
        }
        settings.seed = header.seed;
        settings.rewind_reach = header.rewind_reach;
        settings.tick_rate = NonZeroU32::new(header.tick_rate).unwrap_or(settings.tick_rate);
        settings.tick_limit.get_or_insert(replay.ticks);
        Ok(Self {
            file,
            replay,
            checked: checked && comparable,
            agreed: None,
            traces: BTreeMap::new(),
        })
    }

    pub(super) fn next_input(&mut self) -> Result<Option<InputFrame>> {
        self.replay.next_input().map_err(|cause| failure(&self.file, cause))
    }

    pub(super) fn check(&mut self, game: &Game) -> Result {
        let tick = game.ticks();
        while self.checked
            && let Some(check) =
                self.replay.next_check().map_err(|cause| failure(&self.file, cause))?
        {
            match check {
                Check::Hash(recorded) => match game.hash() {
                    found if found == recorded => self.agreed = Some(tick),
                    found => {
                        return Err(failure(&self.file, self.divergence(game, found, recorded)));
                    }
                },
                Check::Trace(..) if self.traces.len() > MAX_TRACED_WORLDS => {}
                Check::Trace(world, changes) => {
                    let (trace, at) = self.traces.entry(world.to_owned()).or_default();
                    *at = tick;
                    trace.read(changes).map_err(|cause| {
                        failure(&self.file, format_args!("the state at tick {tick}: {cause}"))
                    })?;
                }
                Check::Unknown => {}
            }
        }
        Ok(())
    }

    fn divergence(&self, game: &Game, found: u64, recorded: u64) -> String {
        let tick = game.ticks();
        let mut message = match self.agreed {
            None => format!(
                "the replay diverges at tick {tick}, so it was recorded on other content or with other plugins (its scene was {:?})",
                self.replay.header.scene
            ),
            Some(agreed) if agreed + 1 >= tick => format!("the replay diverges at tick {tick}"),
            Some(agreed) => {
                format!("the replay diverges by tick {tick}; it last agreed at tick {agreed}")
            }
        };
        _ = write!(message, ": the state's hash is {found:016x}, not {recorded:016x}");
        match self.differences(game) {
            None => message += "; a recording made with --verify names the node and field",
            Some(differences) if differences.is_empty() => {
                message += "; every reflected field agrees, so it lies in other hashed state, such as that of physics";
            }
            Some(differences) => {
                for difference in differences.iter().take(DIFFERENCES_SHOWN) {
                    _ = write!(message, "\n  tick {tick}: {difference}");
                }
                if differences.len() > DIFFERENCES_SHOWN {
                    _ = write!(message, "\n  and {} more", differences.len() - DIFFERENCES_SHOWN);
                }
            }
        }
        message + "\n--unchecked plays its input anyway"
    }

    /// `None` if the recording does not hold the state of this tick.
    fn differences(&self, game: &Game) -> Option<Vec<String>> {
        let traced = || self.traces.iter().filter(|(_, (_, at))| *at == game.ticks());
        traced().next()?;
        let mut differences = Vec::new();
        for (name, (trace, _)) in traced() {
            let Some(world) = game.world(name) else {
                differences.push(format!("the world {name:?} is closed, and was open"));
                continue;
            };
            let place =
                if name == Flow::MAIN { String::new() } else { format!("world {name:?}: ") };
            let found = trace.differences(&game.types, world, &[&SavedWorld::of(name, world)]);
            differences.extend(found.iter().map(|difference| format!("{place}{difference}")));
        }
        let opened = game.worlds().filter(|(name, _)| traced().all(|(known, _)| known != name));
        differences
            .extend(opened.map(|(name, _)| format!("the world {name:?} is open, and was not")));
        Some(differences)
    }
}

fn failure(file: &str, cause: impl Display) -> Error {
    Error::msg(format_args!("{file}: {cause}"))
}
