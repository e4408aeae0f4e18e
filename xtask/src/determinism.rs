//! `cargo xtask determinism`: the same bits on any number of threads, in any build, on replay, and
//! as WebAssembly.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::cargo::{self, Build, Workspace};
use crate::failure::{Failure, Result};
use crate::system::{self, Purpose};

const GAME: &str = "fill-container";
const TICKS: u64 = 900;
const WASM: &str = "wasm32-unknown-unknown";

/// Names the folder of a second Rust toolchain, for where the usual one cannot have the target.
const WASM_TOOLCHAIN: &str = "WINDBACK_WASM_TOOLCHAIN";

pub(crate) fn run() -> Result {
    system::prepare(&[Purpose::WebAssembly])?;
    let wasm_build = wasm_cargo()?;
    let target = Workspace::read()?.target.join("determinism");
    std::fs::create_dir_all(&target)
        .map_err(|error| Failure::error(format!("{}: {error}", target.display())))?;
    let game = agree(GAME, &game_hashes(&target)?);
    let physics = agree("the physics scene", &physics_hashes(&target, wasm_build)?);
    game.and(physics)
}

/// Prints each run's hash, and fails unless all are the same.
fn agree(subject: &str, runs: &[(String, String)]) -> Result {
    let mut differing = Vec::new();
    println!("{subject}");
    for (how, hash) in runs {
        println!("  {hash}  {how}");
        differing.extend((*hash != runs[0].1).then_some(how.as_str()));
    }
    if differing.is_empty() {
        return Ok(());
    }
    let (first, differing) = (&runs[0].0, differing.join("\", \""));
    Err(Failure::error(format!(
        "{subject} ends differently in \"{differing}\" than in \"{first}\""
    )))
}

fn game_hashes(target: &Path) -> Result<Vec<(String, String)>> {
    let recording = |build: Build| target.join(format!("{}.replay", build.name()));
    let play = |build: Build, ticks: u64, threads: &str, replay: Option<(&str, PathBuf)>| {
        let mut command = cargo::command("run");
        build.apply(&mut command, target).args([
            "--quiet",
            "--no-default-features",
            "--package",
            GAME,
        ]);
        command.args(["--", "--headless", "--ticks", &ticks.to_string(), "--threads", threads]);
        command.args(["--report", "-"]);
        if let Some((flag, file)) = replay {
            command.arg(flag).arg(file);
        }
        let report = cargo::json(&cargo::read(&mut command)?)?;
        if report["tick"] != ticks || report["hash"].is_null() {
            let (tick, hash) = (&report["tick"], &report["hash"]);
            let cause = format!("{GAME} reports tick {tick} and hash {hash} after {ticks} ticks");
            return Err(Failure::error(cause));
        }
        Ok(report["hash"].as_str().map_or_else(|| report["hash"].to_string(), str::to_owned))
    };

    let mut runs = Vec::new();
    for build in [Build::Plain, Build::Native] {
        let name = build.name();
        eprintln!("Building and running {GAME}, {name}");
        // Or a run that records nothing would pass on an earlier run's file.
        let _ = std::fs::remove_file(recording(build));
        let record = Some(("--record", recording(build)));
        runs.push((format!("{name}, 1 thread"), play(build, TICKS, "1", record)?));
        runs.push((format!("{name}, 2 threads"), play(build, TICKS, "2", None)?));
    }
    for (build, other) in [(Build::Native, Build::Plain), (Build::Plain, Build::Native)] {
        let how = format!("{}, 2 threads, replaying {}", build.name(), other.name());
        runs.push((how, play(build, TICKS, "2", Some(("--replay", recording(other))))?));
    }
    if play(Build::Plain, TICKS / 10, "1", None)? == runs[0].1 {
        return Err(Failure::error(format!("{GAME}'s hash does not change as it runs")));
    }
    Ok(runs)
}

fn physics_hashes(target: &Path, mut wasm_build: Command) -> Result<Vec<(String, String)>> {
    const EXAMPLE: [&str; 5] =
        ["--quiet", "--package", "windback-physics", "--example", "state_hash"];
    let hash = |command: &mut Command| {
        let hash = cargo::read(command)?.trim().to_owned();
        if hash.len() != 16 || !hash.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return Err(Failure::error(format!("state_hash printed {hash:?}, not 16 hex digits")));
        }
        Ok(hash)
    };
    eprintln!("Building and running the physics scene, plain and as WebAssembly");
    let plain = hash(Build::Plain.apply(&mut cargo::command("run"), target).args(EXAMPLE))?;

    let target = target.join("wasm");
    cargo::run(
        Build::Plain.apply(&mut wasm_build, &target).args(EXAMPLE).args(["--target", WASM]),
    )?;
    let module = target.join("plain").join(WASM).join("release/examples/state_hash.wasm");
    let script = cargo::root().join("crates/physics/examples/state_hash.mjs");
    let wasm = hash(Command::new("node").arg(script).arg(module))?;
    Ok(vec![("plain".to_owned(), plain), ("WebAssembly under Node".to_owned(), wasm)])
}

/// `cargo build` by a toolchain that has the WebAssembly target.
fn wasm_cargo() -> Result<Command> {
    let usual = cargo::command("build");
    if let Some(toolchain) = std::env::var_os(WASM_TOOLCHAIN).filter(|folder| !folder.is_empty()) {
        let bin = Path::new(&toolchain).join("bin");
        let path = std::env::var_os("PATH").unwrap_or_default();
        let path =
            std::env::join_paths([bin.clone()].into_iter().chain(std::env::split_paths(&path)));
        let mut command = Command::new(bin.join("cargo"));
        command.args(usual.get_args()).env("PATH", path.map_err(Failure::error)?);
        // `cargo xtask` points this at the usual toolchain's libraries.
        command.env("RUSTC", bin.join("rustc")).env_remove("LD_LIBRARY_PATH");
        return Ok(command);
    }
    let libraries =
        cargo::read(Command::new("rustc").args(["--print=target-libdir", "--target", WASM]))?;
    if Path::new(libraries.trim()).is_dir() {
        return Ok(usual);
    }
    Err(Failure::error(format!(
        "Rust's {WASM} target is missing. Run `rustup target add {WASM}`, or set {WASM_TOOLCHAIN} \
         to the folder of a toolchain that has it."
    )))
}
