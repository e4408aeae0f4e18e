#![doc = include_str!("../README.md")]

mod check;
mod file;
mod fmt;
mod game;
mod inspect;
mod merge;
mod run;
mod viewer;

use std::process::ExitCode;

use clap::Parser;
use windback::runtime::{Result, UsageError};

use crate::game::GameTypes;

/// Runs, checks, formats, merges and inspects the files of Windback games.
#[derive(Parser)]
#[command(name = "windback", version)]
enum Command {
    /// Run a scene, or show a model
    #[command(override_usage = "windback run FILE [FLAGS]...   (the file comes first)")]
    Run {
        /// A *.scene.ron, *.scene.json, *.glb, *.gltf or *.obj
        file: String,
        /// A game's flags; `windback run FILE -- --help` lists them
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        flags: Vec<String>,
    },
    /// Report errors in scenes, input maps, settings, models, images and sounds
    Check {
        /// The files
        #[arg(required = true)]
        files: Vec<String>,
        #[command(flatten)]
        game: GameTypes,
    },
    /// Rewrite scenes in the saved form
    Fmt {
        /// Each a *.scene.ron or *.scene.json
        #[arg(required = true)]
        scenes: Vec<String>,
        /// Change nothing, and fail if a scene would change
        #[arg(long)]
        check: bool,
        #[command(flatten)]
        game: GameTypes,
    },
    /// Write a scene as JSON, or a JSON scene as RON
    Export {
        /// A *.scene.ron or *.scene.json
        scene: String,
        /// A *.scene.json or *.scene.ron, or - for standard output; by default, JSON beside the scene
        output: Option<String>,
        #[command(flatten)]
        game: GameTypes,
    },
    /// Merge two versions of a scene by node and field, as a git merge driver
    Merge {
        /// The version that both started from (git's %O); empty if there is none
        base: String,
        /// Our version (%A), which the result replaces
        ours: String,
        /// Their version (%B)
        theirs: String,
        /// What to call the scene in messages (%P)
        #[arg(long, value_name = "PATH")]
        name: Option<String>,
        #[command(flatten)]
        game: GameTypes,
    },
    /// Describe a model, an image or a sound
    Inspect {
        /// The file
        file: String,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
}

fn perform(command: Command) -> Result {
    match command {
        Command::Run { file, flags } => run::run(&file, flags),
        Command::Check { files, game } => check::check(&files, game.schema()?),
        Command::Fmt { scenes, check, game } => fmt::fmt(&*game.types()?, &scenes, check),
        Command::Export { scene, output, game } => {
            fmt::export(&*game.types()?, &scene, output.as_deref())
        }
        Command::Merge { base, ours, theirs, name, game } => {
            merge::merge(&game.types()?, [&base, &ours, &theirs], name.as_ref().unwrap_or(&ours))
        }
        Command::Inspect { file, json } => inspect::inspect(&file, json),
    }
}

fn main() -> ExitCode {
    let Err(error) = perform(Command::parse()) else { return ExitCode::SUCCESS };
    eprintln!("{error}");
    ExitCode::from(if error.downcast_ref::<UsageError>().is_some() { 2 } else { 1 })
}
