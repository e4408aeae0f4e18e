//! `cargo xtask bench`: builds the suites in `xtask/peers`, then runs them one at a time.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use serde_json::Value;

use crate::cargo::{self, Build, Workspace};
use crate::failure::{Failure, Result};
use crate::system::{self, Purpose};

/// The suite that runs only when it is named, since Bevy takes long to build.
const RENDER: &str = "render";
/// The folder of that suite's rival, which is a workspace of its own and no suite.
const BEVY: &str = "bevy";

struct Options<'a> {
    suites: Vec<String>,
    builds: Vec<Build>,
    filters: Vec<&'a str>,
    json: bool,
}

pub(crate) fn run(arguments: &[String]) -> Result {
    let options = Options::parse(arguments)?;
    let target = Workspace::read()?.target;
    let needs_bevy = options.suites == [RENDER];
    if needs_bevy {
        system::prepare(&[Purpose::Drawing, Purpose::Vulkan, Purpose::X11, Purpose::Testing])?;
        options.builds.iter().try_for_each(|&build| build_bevy(&target, build))?;
    }
    let command = |subcommand, suite: &str, build: Build| {
        let mut command = cargo::command_in(&cargo::root().join("xtask/peers"), subcommand);
        build.apply(&mut command, &target.join("peers"));
        command.args(["--package", &format!("peers-{suite}")]);
        command.envs(needs_bevy.then(|| ("PEERS_BEVY", bevy_program(&target, build))));
        command
    };
    let runs = || options.suites.iter().flat_map(|s| options.builds.iter().map(move |&b| (s, b)));
    runs().try_for_each(|(suite, build)| cargo::run(&mut command("build", suite, build)))?;

    let (mut rows, mut missed) = (Vec::new(), Vec::new());
    for (suite, build) in runs() {
        let mut command = command("run", suite, build);
        command.args(["--quiet", "--"]).args(&options.filters);
        let title = format!("{suite}, {} build", build.name());
        if options.json {
            command.arg("--json").stdout(Stdio::piped());
        } else {
            println!("\n{title}");
        }
        let output = cargo::output(&mut command)?;
        match output.status.code() {
            Some(1) => missed.push(title),
            Some(2) => return Err(Failure::usage(format!("{suite} has no such case"))),
            _ => cargo::succeed(output.status, &command)?,
        }
        if options.json {
            let Value::Array(found) = cargo::json(&String::from_utf8_lossy(&output.stdout))? else {
                return Err(Failure::error(format!("{suite} did not print an array of rows")));
            };
            rows.extend(found.into_iter().map(|mut row| {
                (row["suite"], row["build"]) = (suite.as_str().into(), build.name().into());
                row
            }));
        }
    }
    if options.json {
        println!("{:#}", Value::Array(rows));
    }
    if missed.is_empty() {
        return Ok(());
    }
    Err(Failure::error(format!("a bar was missed in: {}", missed.join("; "))))
}

fn build_bevy(target: &Path, build: Build) -> Result {
    let mut command = cargo::command_in(&cargo::root().join("xtask/peers").join(BEVY), "build");
    cargo::run(build.apply(&mut command, &target.join(BEVY)))
}

fn bevy_program(target: &Path, build: Build) -> PathBuf {
    target.join(BEVY).join(build.name()).join(format!("release/peers-bevy{EXE_SUFFIX}"))
}

impl<'a> Options<'a> {
    fn parse(arguments: &'a [String]) -> Result<Self> {
        let mut options = Self { suites: suites(), builds: vec![], filters: vec![], json: false };
        let mut has_suite = false;
        for argument in arguments {
            match argument.as_str() {
                "--json" => options.json = true,
                "--plain" => options.builds.push(Build::Plain),
                "--native" => options.builds.push(Build::Native),
                flag if flag.starts_with('-') => {
                    let known = "--json, --plain and --native";
                    return Err(Failure::usage(format!("bench takes {known}, not {flag}")));
                }
                filter if has_suite => options.filters.push(filter),
                _ if options.suites.contains(argument) => {
                    (options.suites, has_suite) = (vec![argument.clone()], true);
                }
                other => {
                    let known = options.suites.join(", ");
                    return Err(Failure::usage(format!(
                        "{other:?} is not a suite. These are: {known}"
                    )));
                }
            }
        }
        options.suites.retain(|suite| has_suite || suite != RENDER);
        if options.builds.is_empty() {
            options.builds = vec![Build::Plain, Build::Native];
        }
        Ok(options)
    }
}

/// The folders of `xtask/peers` that hold a program, but for Bevy's.
fn suites() -> Vec<String> {
    let folders = cargo::root().join("xtask/peers").read_dir().into_iter().flatten().flatten();
    let programs = folders.filter(|folder| folder.path().join("src/main.rs").is_file());
    let mut names: Vec<String> =
        programs.filter_map(|f| f.file_name().into_string().ok()).collect();
    names.retain(|name| name != BEVY);
    names.sort();
    names
}
