use std::fmt::Display;
use std::iter::Peekable;
use std::path::Path;
use std::vec::IntoIter;

use super::SIMULATION_VERSION;
use super::format::{Header, Replay};
use crate::{Error, Game, InputFrame, Result, Settings};

pub(super) struct Player {
    file: String,
    header: Header,
    inputs: IntoIter<InputFrame>,
    hashes: Peekable<IntoIter<(u64, u64)>>,
    /// The last tick whose hash agreed.
    agreed: Option<u64>,
}

impl Player {
    /// Reads the file, and has the run start as the recorded one did and end where it ended.
    pub(super) fn open(path: &Path, checked: bool, settings: &mut Settings) -> Result<Self> {
        let file = path.display().to_string();
        let fail = |cause: &dyn Display| Error::msg(format_args!("{file}: {cause}"));
        let bytes =
            std::fs::read(path).map_err(|error| fail(&format_args!("cannot be read: {error}")))?;
        let Replay { header, inputs, mut hashes, complete } =
            Replay::decode(&bytes).map_err(|cause| fail(&cause))?;
        if !complete {
            tracing::warn!(
                "{file}: the recording was cut short; playing its {} ticks",
                inputs.len()
            );
        }
        let comparable = header.simulation == SIMULATION_VERSION;
        if checked && !comparable {
            let recorded = header.simulation;
            tracing::warn!(
                "{file}: recorded with simulation version {recorded}, not {SIMULATION_VERSION}; playing the input unchecked"
            );
        }
        if !(checked && comparable) {
            hashes.clear();
        }
        (settings.seed, settings.tick_rate) = (header.seed, header.tick_rate);
        settings.tick_limit.get_or_insert(inputs.len() as u64);
        Ok(Self {
            file,
            header,
            inputs: inputs.into_iter(),
            hashes: hashes.into_iter().peekable(),
            agreed: None,
        })
    }

    pub(super) fn next_input(&mut self) -> Option<InputFrame> {
        self.inputs.next()
    }

    pub(super) fn check(&mut self, game: &Game) -> Result {
        let (tick, mut agreed) = (game.ticks(), false);
        while let Some((_, recorded)) = self.hashes.next_if(|&(at, _)| at == tick) {
            let found = game.hash();
            if found != recorded {
                let place = match self.agreed {
                    None => format!(
                        "at tick 0, so it was recorded on other content or with other plugins (its scene was {:?})",
                        self.header.scene
                    ),
                    Some(agreed) => format!("by tick {tick}; it last agreed at tick {agreed}"),
                };
                return Err(Error::msg(format_args!(
                    "{}: the replay diverges {place}: the state's hash is {found:016x}, not {recorded:016x}; \
                     --unchecked plays its input anyway",
                    self.file
                )));
            }
            agreed = true;
        }
        self.agreed = agreed.then_some(tick).or(self.agreed);
        Ok(())
    }
}
