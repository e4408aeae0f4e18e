//! Recording a run's input, and playing it again.

mod format;
mod player;
mod recorder;

use std::path::PathBuf;

use player::Player;
use recorder::Recorder;
use windback_ecs::World;

use crate::{App, Flag, Flags, Game, InputFrame, Plugin, Report, Result, Settings, UsageError};

/// Rises whenever the engine would give other results for the same scene and input. A replay's
/// hashes are checked only by the version that recorded them; its input always plays.
pub const SIMULATION_VERSION: u32 = 1;

/// Gives a game `--record`, `--verify`, `--replay` and `--unchecked`. Every [`App`] starts with it.
#[derive(Default)]
pub struct ReplayPlugin {
    record_to: Option<PathBuf>,
    verify: bool,
    recorder: Option<Recorder>,
    player: Option<Player>,
}

impl Plugin for ReplayPlugin {
    fn build(&mut self, app: &mut App) {
        app.flag(Flag::value(
            "record",
            "FILE",
            "write the input of each tick, and hashes of the state",
        ))
        .flag(Flag::switch(
            "verify",
            "with --record, write the state too, so that a divergence names its field",
        ))
        .flag(Flag::value("replay", "FILE", "play a recording, and fail if it goes another way"))
        .flag(Flag::switch("unchecked", "with --replay, play the input without comparing hashes"));
    }

    fn configure(&mut self, flags: &Flags, settings: &mut Settings) -> Result {
        (self.record_to, self.verify) = (flags.get("record")?, flags.has("verify"));
        if self.verify && self.record_to.is_none() {
            let advice =
                "--verify needs --record; a replay is checked as closely as it was recorded";
            return Err(UsageError::new(advice).into());
        }
        let Some(replay) = flags.get::<PathBuf>("replay")? else {
            return if flags.has("unchecked") {
                Err(UsageError::new("--unchecked needs --replay").into())
            } else {
                Ok(())
            };
        };
        let real = |path: &PathBuf| path.canonicalize().ok();
        if self
            .record_to
            .as_ref()
            .and_then(real)
            .is_some_and(|record| Some(record) == real(&replay))
        {
            return Err(
                UsageError::new("--record would write over the file that --replay reads").into()
            );
        }
        let seed = settings.seed;
        self.player = Some(Player::open(&replay, !flags.has("unchecked"), settings)?);
        if flags.has("seed") && seed != settings.seed {
            tracing::warn!("--seed is ignored: the replay was recorded with {}", settings.seed);
        }
        Ok(())
    }

    fn start(&mut self, game: &mut Game) -> Result {
        game.saving.is_replaying = self.player.is_some();
        self.player.iter_mut().try_for_each(|player| player.check(game))?;
        self.recorder = self
            .record_to
            .take()
            .map(|path| Recorder::start(path, self.verify, game))
            .transpose()?;
        Ok(())
    }

    fn before_tick(&mut self, game: &mut Game, input: &mut InputFrame) -> Result {
        let recorded = self.player.as_mut().map_or(Ok(None), Player::next_input)?;
        game.saving.is_replaying = recorded.is_some();
        if let Some(recorded) = recorded {
            *input = recorded;
        }
        self.recorder.iter_mut().try_for_each(|recorder| recorder.before_tick(input))
    }

    fn after_tick(&mut self, game: &mut Game) -> Result {
        self.recorder.iter_mut().for_each(|recorder| recorder.after_tick(game));
        self.player.iter_mut().try_for_each(|player| player.check(game))
    }

    fn finish(&mut self, _: &World, report: &mut Report) -> Result {
        self.recorder.iter_mut().try_for_each(|recorder| recorder.finish(report.hash()))
    }
}
