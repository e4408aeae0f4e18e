#![doc = include_str!("../README.md")]

mod check;
mod file;
mod inspect;
mod run;

use std::process::ExitCode;

use clap::Parser;
use windback::runtime::UsageError;

/// Runs, checks and inspects the files of Windback games.
#[derive(Parser)]
#[command(name = "windback", version)]
enum Command {
    /// Run a scene, or show a model
    #[command(override_usage = "windback run FILE [FLAGS]...   (the file comes first)")]
    Run {
        /// A *.scene.ron, *.scene.json or *.obj
        file: String,
        /// A game's flags; `windback run FILE -- --help` lists them
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        flags: Vec<String>,
    },
    /// Report every error in scenes, input maps, models and images
    Check {
        /// The files
        #[arg(required = true)]
        files: Vec<String>,
    },
    /// Describe a model or an image
    Inspect {
        /// The file
        file: String,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
}

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Run { file, flags } => run::run(&file, flags),
        Command::Check { files } => check::check(&files),
        Command::Inspect { file, json } => inspect::inspect(&file, json),
    };
    let Err(error) = result else { return ExitCode::SUCCESS };
    eprintln!("{error}");
    ExitCode::from(if error.downcast_ref::<UsageError>().is_some() { 2 } else { 1 })
}
