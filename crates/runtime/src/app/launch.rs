//! From an app and a command line to a running game.

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{App, Parts, Preferences};
use crate::flags::Given;
use crate::flow::HotReload;
use crate::{Flag, Game, Result, UsageError, write_atomically};

pub(super) const FLAGS: [Flag; 9] = [
    Flag::switch("help", "list these flags"),
    Flag::switch("headless", "open no window; run one tick a frame, as fast as it goes"),
    Flag::value("ticks", "N", "stop after N ticks"),
    Flag::value("threads", "N", "work on N threads; the result is the same for any"),
    Flag::value("seed", "N", "seed the random numbers"),
    Flag::value("tick-rate", "N", "run N ticks a second"),
    Flag::value(
        "settings",
        "FILE",
        "read the player's settings from this file, and save them there",
    ),
    Flag::value("report", "FILE", "write the last state as JSON; - is standard output"),
    Flag::value("schema", "FILE", "write the game's types as JSON, and exit"),
];

#[cfg(feature = "watch")]
pub(super) const WATCH_FLAGS: [Flag; 2] = [
    Flag::switch("watch", "reload files when they are saved, also when headless or replaying"),
    Flag::switch("no-watch", "do not reload files when they are saved"),
];

/// Writes to a file, or to standard output for `-`.
pub(crate) fn put_out(path: &Path, text: &str) -> std::io::Result<()> {
    if path != "-" {
        return write_atomically(path, text.as_bytes());
    }
    // A reader such as `head` may have seen all that it wants.
    std::io::stdout().write_all(text.as_bytes()).or_else(|error| match error.kind() {
        std::io::ErrorKind::BrokenPipe => Ok(()),
        _ => Err(error),
    })
}

impl App {
    /// Runs the game with the process's command line. A wrong one exits the process with status 2.
    ///
    /// This and the methods like it use the app up, and leave it empty.
    pub fn run(&mut self) -> Result {
        let arguments = std::env::args_os().skip(1).map(|argument| {
            argument.into_string().map_err(|argument| {
                UsageError::new(format_args!("{argument:?} is not valid Unicode"))
            })
        });
        let arguments = arguments.collect::<Result<Vec<_>, _>>();
        arguments.map_err(Into::into).and_then(|arguments| self.run_with(arguments)).inspect_err(
            |error| {
                if error.downcast_ref::<UsageError>().is_some() {
                    eprintln!("Error: {error}");
                    std::process::exit(2);
                }
            },
        )
    }

    /// Runs the game with these flags. Wrong ones give a [`UsageError`].
    pub fn run_with(&mut self, flags: impl IntoIterator<Item = impl Into<String>>) -> Result {
        self.run_given(flags.into_iter().map(Into::into).collect())
    }

    /// Loads and starts the game with no flags, for a test or a loop of your own to drive.
    pub fn build(&mut self) -> Result<Game> {
        self.build_with([""; 0])
    }

    /// Like [`build`](Self::build), with flags.
    pub fn build_with(
        &mut self,
        flags: impl IntoIterator<Item = impl Into<String>>,
    ) -> Result<Game> {
        let (parts, given) = self.parse(flags.into_iter().map(Into::into).collect())?;
        self.launch(parts, given)
    }

    fn run_given(&mut self, flags: Vec<String>) -> Result {
        let (mut parts, given) = self.parse(flags)?;
        if given.engine.has("help") {
            return Ok(put_out(Path::new("-"), &parts.flags.help())?);
        }
        if let Some(path) = given.engine.get::<PathBuf>("schema")? {
            return Ok(put_out(&path, &parts.schema().to_json())?);
        }
        let runner = parts.runner.take().unwrap_or_else(|| Box::new(Game::run_headless));
        runner(self.launch(parts, given)?)
    }

    fn parse(&mut self, flags: Vec<String>) -> Result<(Parts, Given), UsageError> {
        let mut parts = Parts::default();
        self.changes.drain(..).for_each(|(_, change)| change(&mut parts));
        let given = parts.flags.parse(flags)?;
        let (flags, settings) = (&given.engine, &mut parts.settings);
        settings.headless = flags.has("headless");
        settings.tick_limit = flags.get("ticks")?;
        settings.threads = flags.get("threads")?.map_or(0, NonZeroUsize::get);
        settings.seed = flags.get("seed")?.unwrap_or(settings.seed);
        settings.report = flags.get("report")?;
        settings.hot_reload = match (flags.has("no-watch"), flags.has("watch")) {
            (false, true) => Some(true),
            (is_off, _) => (is_off || flags.has("replay")).then_some(false),
        };
        parts.hot_reload = HotReload::new(flags.has("record"));
        Ok((parts, given))
    }

    fn launch(&mut self, mut parts: Parts, given: Given) -> Result<Game> {
        let Parts { settings, preference_files: files, loader, .. } = &mut parts;
        files.players = given.engine.get("settings")?.or(files.players.take());
        let rate = given.engine.get("tick-rate")?;
        settings.preferences = Preferences::load(files, loader)?;
        settings.tick_rate = rate.or(settings.preferences.rate()).unwrap_or(settings.tick_rate);
        let mut plugins = Vec::new();
        for (owner, mut plugin) in self.plugins.drain(..) {
            plugin.configure(
                if owner.is_engines { &given.engine } else { &given.game },
                &mut parts.settings,
            )?;
            plugins.push(plugin);
        }
        for (path, map) in &mut parts.maps.files {
            *map = parts.loader.input_map(path)?;
        }
        Game::register(&mut parts.types);
        let types = Arc::new(std::mem::take(&mut parts.types));
        let mut game = Game::new(parts, types, plugins, &given.game);
        game.start()?;
        Ok(game)
    }
}
