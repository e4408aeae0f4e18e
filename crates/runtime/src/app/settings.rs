use std::num::NonZeroU32;
use std::path::PathBuf;

use super::Preferences;

/// How one run of a game goes, after its flags have been read.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// The path of the scene that it starts with.
    pub scene: Option<String>,
    /// Seeds the simulation's random numbers.
    pub seed: u64,
    /// Ticks in a second.
    pub tick_rate: NonZeroU32,
    /// How many ticks time can be wound back; with zero, no past is kept.
    pub rewind_reach: u32,
    /// The run ends after this many ticks.
    pub tick_limit: Option<u64>,
    /// Threads to work on; zero is one for each processor.
    pub threads: usize,
    /// Whether to open no window, and run one tick a frame as fast as it goes.
    pub headless: bool,
    /// Whether files are reloaded when they are saved. With `None`, they are if the game runs in
    /// real time, by [`Game::frame`](crate::Game::frame).
    pub hot_reload: Option<bool>,
    /// What the settings files said at the start. Flags override it.
    pub preferences: Preferences,
    /// Where to write the [`Report`](crate::Report); `-` is standard output.
    pub report: Option<PathBuf>,
}

impl Default for Settings {
    fn default() -> Self {
        let tick_rate = const { NonZeroU32::new(60).unwrap() };
        Self {
            scene: None,
            seed: 0,
            tick_rate,
            rewind_reach: 0,
            tick_limit: None,
            threads: 0,
            headless: false,
            hot_reload: None,
            preferences: Preferences::default(),
            report: None,
        }
    }
}
