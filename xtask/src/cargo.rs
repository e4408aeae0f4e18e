//! Running Cargo and other programs.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Output, Stdio};

use serde_json::Value;

use crate::failure::{Failure, Result};

/// The top of the repository.
pub(crate) fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is in the repository")
}

/// A Cargo command on the workspace. It keeps the working directory, which users' paths start from.
pub(crate) fn command(subcommand: &str) -> Command {
    command_in(root(), subcommand)
}

pub(crate) fn command_in(workspace: &Path, subcommand: &str) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    command.arg(subcommand).arg("--manifest-path").arg(workspace.join("Cargo.toml"));
    command
}

/// What `cargo metadata` says of the workspace.
pub(crate) struct Workspace {
    pub(crate) target: PathBuf,
    pub(crate) packages: Vec<Value>,
}

impl Workspace {
    pub(crate) fn read() -> Result<Self> {
        let mut metadata =
            json(&read(command("metadata").args(["--no-deps", "--format-version=1"]))?)?;
        match (metadata["target_directory"].take(), metadata["packages"].take()) {
            (Value::String(target), Value::Array(packages)) => {
                Ok(Self { target: target.into(), packages })
            }
            _ => Err(Failure::error("`cargo metadata` lists no packages or target directory")),
        }
    }
}

/// The instructions that a release build may use.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Build {
    /// What every processor of the architecture has, which is what users get.
    Plain,
    /// All that this processor has.
    Native,
}

impl Build {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::Native => "native",
        }
    }

    /// Replaces whatever flags the user has set. Each build has a folder of its own under `target`,
    /// so that neither undoes the other.
    pub(crate) fn apply<'a>(self, command: &'a mut Command, target: &Path) -> &'a mut Command {
        let flags = if self == Self::Native { "-Ctarget-cpu=native" } else { "" };
        command.env("CARGO_ENCODED_RUSTFLAGS", flags);
        command.arg("--release").arg("--target-dir").arg(target.join(self.name()))
    }
}

/// Runs a program to its end. What it prints is captured only if the command says so.
pub(crate) fn output(command: &mut Command) -> Result<Output> {
    let finished = command.spawn().and_then(std::process::Child::wait_with_output);
    finished.map_err(|error| Failure::error(format!("cannot run `{}`: {error}", show(command))))
}

/// Runs a program that must succeed.
pub(crate) fn run(command: &mut Command) -> Result {
    succeed(output(command)?.status, command)
}

/// The standard output of a program that must succeed.
pub(crate) fn read(command: &mut Command) -> Result<String> {
    let output = output(command.stdout(Stdio::piped()))?;
    succeed(output.status, command)?;
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Runs a program that reports its own errors, and whose exit codes mean what ours do.
pub(crate) fn hand_over(command: &mut Command) -> Result {
    let status = output(command)?.status;
    match status.code() {
        Some(code @ (1 | 2)) => Err(Failure { code: code as u8, message: String::new() }),
        _ => succeed(status, command),
    }
}

pub(crate) fn succeed(status: ExitStatus, command: &Command) -> Result {
    if status.success() {
        return Ok(());
    }
    Err(Failure::error(format!("`{}` failed ({status})", show(command))))
}

pub(crate) fn json(text: &str) -> Result<Value> {
    let start: String = text.chars().take(60).collect();
    serde_json::from_str(text)
        .map_err(|error| Failure::error(format!("expected JSON, but read {start:?}: {error}")))
}

fn show(command: &Command) -> String {
    let words = [command.get_program()].into_iter().chain(command.get_args());
    words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ")
}
