//! The commands of `cargo xtask` that need the importers.

mod assets;
mod conformance;
#[path = "../failure.rs"]
mod failure;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use failure::Failure;

fn main() -> ExitCode {
    let arguments: Vec<OsString> = std::env::args_os().skip(1).collect();
    failure::exit_code(match &arguments[..] {
        [command] if command == "assets" => assets::write(),
        [command, folder] if command == "conformance" => conformance::run(Path::new(folder)),
        _ => Err(Failure::usage("run this through `cargo xtask`")),
    })
}
