//! `cargo xtask run-demo`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::cargo::{self, Workspace};
use crate::failure::{Failure, Result};
use crate::system::{self, Purpose};

const DEFAULT: &str = "fill-container";

/// Ten seconds of play.
const OFF_SCREEN_TICKS: &str = "600";

pub(crate) fn run(arguments: &[String]) -> Result {
    let workspace = Workspace::read()?;
    let demos = demos(&workspace);
    let width = demos.keys().map(|name| name.len()).max().unwrap_or(0);
    let list: Vec<String> =
        demos.iter().map(|(name, about)| format!("{name:width$}  {about}")).collect();
    let (name, flags) = match arguments {
        [flag] if flag == "--list" => {
            println!("{}", list.join("\n"));
            eprintln!("\nIn each of them, holding Backspace runs time backwards.");
            return Ok(());
        }
        [name, flags @ ..] if !name.starts_with('-') => (name.as_str(), flags),
        flags => (DEFAULT, flags),
    };
    if !demos.contains_key(name) {
        let list = list.join("\n  ");
        return Err(Failure::usage(format!("{name:?} is not a demo. These are:\n  {list}")));
    }

    let mut flags: Vec<String> = flags.iter().filter(|&flag| flag != "--").cloned().collect();
    let window_system = window_system();
    let only_prints = ["--help", "-h", "--schema"].iter().any(|flag| has(&flags, flag));
    let is_off_screen = cfg!(target_os = "linux") && window_system.is_none() && !only_prints;
    if is_off_screen {
        eprintln!("There is no display, so {name} is drawn off-screen.");
        add_off_screen_flags(&mut flags, &workspace.target.join(format!("{name}.png")));
    }
    let mut purposes = vec![Purpose::Building, Purpose::Drawing];
    purposes.extend(window_system.filter(|_| !has(&flags, "--headless")));
    purposes.extend((value(&flags, "--backend") == Some("vulkan")).then_some(Purpose::Vulkan));
    system::prepare(&purposes)?;

    let mut command = cargo::command("run");
    cargo::hand_over(command.args(["--release", "--package", name, "--"]).args(&flags))?;
    if let Some(picture) = value(&flags, "--screenshot").filter(|_| !only_prints) {
        let picture = std::path::absolute(picture).unwrap_or_else(|_| PathBuf::from(picture));
        if !picture.is_file() {
            return Err(Failure::error(format!("{name} did not write {}", picture.display())));
        }
        eprintln!("The picture is in {}", picture.display());
    }
    Ok(())
}

/// The name and description of each package in `demos/`.
fn demos(workspace: &Workspace) -> BTreeMap<&str, &str> {
    let folder = cargo::root().join("demos");
    let demos = workspace.packages.iter().filter_map(|package| {
        Path::new(package["manifest_path"].as_str()?).strip_prefix(&folder).ok()?;
        Some((package["name"].as_str()?, package["description"].as_str().unwrap_or_default()))
    });
    demos.collect()
}

fn window_system() -> Option<Purpose> {
    let is_set = |variable| std::env::var_os(variable).is_some_and(|value| !value.is_empty());
    if is_set("WAYLAND_DISPLAY") || is_set("WAYLAND_SOCKET") {
        return Some(Purpose::Wayland);
    }
    is_set("DISPLAY").then_some(Purpose::X11)
}

fn add_off_screen_flags(flags: &mut Vec<String>, picture: &Path) {
    if !has(flags, "--headless") {
        flags.push("--headless".into());
    }
    // A replay ends by itself.
    if !has(flags, "--ticks") && !has(flags, "--replay") {
        flags.extend(["--ticks".into(), OFF_SCREEN_TICKS.into()]);
    }
    if !has(flags, "--screenshot") {
        flags.extend(["--screenshot".into(), picture.display().to_string()]);
    }
}

fn has(flags: &[String], flag: &str) -> bool {
    flags.iter().any(|word| word.split('=').next() == Some(flag))
}

/// The value of `--flag VALUE` or `--flag=VALUE`.
fn value<'a>(flags: &'a [String], flag: &str) -> Option<&'a str> {
    flags.iter().enumerate().find_map(|(at, word)| match word.strip_prefix(flag)? {
        "" => flags.get(at + 1).map(String::as_str),
        rest => rest.strip_prefix('='),
    })
}
