//! `cargo xtask`: the repository's commands. `docs/development.md` describes them.

mod bench;
mod cargo;
mod demo;
mod determinism;
mod drive;
mod failure;
mod system;

use std::process::ExitCode;

use failure::{Failure, Result};
use system::Purpose;

const USAGE: &str = "\
usage: cargo xtask COMMAND

  run-demo [NAME] [FLAGS]     build and run a demo, passing it the flags; --list names them
  test [ARGUMENTS]            run every test, passing the arguments to `cargo test`
  bench [SUITE [FILTER]...] [--json] [--plain | --native]
                              time the engine beside its rivals
  determinism                 check that threads, builds and replays give the same bits
  drive-demos                 play each demo in a window under Xvfb, with keys from xdotool
  conformance DIR             check the importers against the tables in DIR
  assets                      regenerate assets/models and assets/textures
  setup [--build]             install the system packages that the tests need, or only the build";

const FOR_TESTS: [Purpose; 5] =
    [Purpose::Building, Purpose::Drawing, Purpose::Vulkan, Purpose::X11, Purpose::Testing];

fn main() -> ExitCode {
    let arguments: Option<Vec<String>> =
        std::env::args_os().skip(1).map(|argument| argument.into_string().ok()).collect();
    let arguments = arguments.ok_or_else(|| Failure::usage("an argument is not valid Unicode"));
    failure::exit_code(arguments.and_then(|arguments| run(&arguments)))
}

fn run(arguments: &[String]) -> Result {
    let Some((command, rest)) = arguments.split_first() else { return Err(Failure::usage(USAGE)) };
    let wants_help = matches!(rest, [only] if only == "--help" || only == "-h");
    match (command.as_str(), rest) {
        _ if wants_help || matches!(command.as_str(), "help" | "--help" | "-h") => {
            println!("{USAGE}");
            Ok(())
        }
        ("run-demo", _) => demo::run(rest),
        ("test", _) => test(rest),
        ("bench", _) => bench::run(rest),
        ("determinism", []) => determinism::run(),
        ("drive-demos", []) => system::prepare(&FOR_TESTS).and_then(|()| drive::run()),
        ("conformance", [_]) | ("assets", []) => content_tool(arguments),
        ("setup", []) => system::prepare(&FOR_TESTS),
        ("setup", [flag]) if flag == "--build" => system::prepare(&[Purpose::Building]),
        ("determinism" | "drive-demos" | "conformance" | "assets" | "setup", _) => {
            Err(Failure::usage(format!("wrong arguments for {command}\n{USAGE}")))
        }
        _ => Err(Failure::usage(format!("{command:?} is not a command\n{USAGE}"))),
    }
}

fn test(arguments: &[String]) -> Result {
    system::prepare(&FOR_TESTS)?;
    // The tests build this program again, and Windows lets a running one be renamed but not replaced.
    if cfg!(windows)
        && let Ok(program) = std::env::current_exe()
    {
        let _ = std::fs::rename(&program, program.with_extension("old"));
    }
    // One build of everything with every feature, so that wgpu and winit are compiled once.
    let mut command = cargo::command("test");
    command.args(["--all-features", "--no-fail-fast"]);
    let is_package =
        |argument: &String| argument.starts_with("-p") || argument.starts_with("--package");
    if !arguments.iter().take_while(|&argument| argument != "--").any(is_package) {
        command.arg("--workspace");
    }
    cargo::run(command.args(arguments)).map_err(|_| Failure::error("the tests did not pass"))
}

/// The commands that need the importers are a second program, so that this one builds in seconds.
fn content_tool(arguments: &[String]) -> Result {
    let mut command = cargo::command("run");
    command.args(["--package", "xtask", "--bin", "xtask-content", "--features", "content", "--"]);
    cargo::hand_over(command.args(arguments))
}
