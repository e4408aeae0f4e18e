//! `cargo xtask drive-demos`: plays each demo in a real window, with keys sent by xdotool.

use std::collections::HashSet;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::cargo::{self, Workspace};
use crate::failure::{Failure, Result};

/// Each demo, a key that changes its game if any does, and whether W moves its camera.
const DEMOS: [(&str, Option<&str>, bool); 14] = [
    ("center-text", Some("space"), false),
    ("fill-container", Some("p"), true),
    ("genesis", Some("space"), false),
    ("hunters", Some("Right"), false),
    ("many-lights", Some("space"), true),
    ("materials", Some("space"), true),
    ("mesh-walk", Some("space"), true),
    ("one-one-collision", Some("space"), false),
    ("orbit", None, false),
    ("slope-friction", Some("Up"), false),
    ("stacks", Some("space"), true),
    ("triple-pendulum", Some("space"), false),
    ("ui-layout", Some("r"), false),
    ("viewports", Some("j"), false),
];

const WITHOUT_BODIES: [&str; 7] =
    ["center-text", "genesis", "hunters", "many-lights", "materials", "orbit", "ui-layout"];

const PATIENCE: Duration = Duration::from_secs(120);

/// A child process that does not outlive a failed check.
struct Running(Child);

impl Running {
    fn start(command: &mut Command) -> Result<Self> {
        let program = command.get_program().display().to_string();
        command
            .spawn()
            .map(Self)
            .map_err(|error| Failure::error(format!("cannot run {program}: {error}")))
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub(crate) fn run() -> Result {
    // The same build as the tests', so that neither compiles anything after the other.
    cargo::run(cargo::command("test").args([
        "--quiet",
        "--workspace",
        "--all-features",
        "--no-run",
    ]))?;
    let target = Workspace::read()?.target;
    for (name, key, flies) in DEMOS {
        let folder = target.join("drive-demos").join(name);
        let _ = std::fs::remove_dir_all(&folder);
        std::fs::create_dir_all(&folder)
            .map_err(|error| Failure::error(format!("{}: {error}", folder.display())))?;
        let demo = || {
            let mut command = Command::new(target.join("debug").join(name));
            command.current_dir(&folder).env_remove("WAYLAND_DISPLAY");
            command
        };
        let played =
            play(demo(), &folder, key.unwrap_or("space"), !WITHOUT_BODIES.contains(&name))?;
        let headless = |flags: &[&str]| {
            cargo::json(&cargo::read(demo().args(["--headless", "--report", "-"]).args(flags))?)
        };
        let (idle, replayed) = (
            headless(&["--ticks", &played["time"].to_string()])?,
            headless(&["--replay", "run.replay"])?,
        );
        for (holds, otherwise) in [
            (played["faults"].as_array().is_some_and(Vec::is_empty), "had faults"),
            (played["time"].as_u64() < played["tick"].as_u64(), "did not answer Backspace"),
            (
                key.is_none() || played["hash"] != idle["hash"],
                "went as it does with no key pressed",
            ),
            (played["hash"] == replayed["hash"], "went another way on replay"),
            (
                (played["nodes"]["eye"] != idle["nodes"]["eye"]) == flies,
                "has a camera that did not answer W as expected",
            ),
        ] {
            if !holds {
                return Err(Failure::error(format!(
                    "{name} {otherwise}; its report is in {}",
                    folder.display()
                )));
            }
        }
        println!(
            "{name}: answered its keys in {} ticks; the picture is {}",
            played["tick"],
            folder.join("last.png").display()
        );
    }
    Ok(())
}

/// Returns the demo's report.
fn play(mut demo: Command, folder: &Path, key: &str, has_bodies: bool) -> Result<Value> {
    let mut xvfb = Command::new("Xvfb");
    xvfb.args(["-displayfd", "1", "-noreset", "-screen", "0", "800x450x24", "-fbdir"]).arg(folder);
    let mut server = Running::start(xvfb.stdout(Stdio::piped()))?;
    let number =
        server.0.stdout.take().and_then(|output| BufReader::new(output).lines().next()?.ok());
    let display = format!(":{}", number.ok_or_else(|| Failure::error("Xvfb did not start"))?);
    let xdotool = |words: &str| {
        cargo::read(Command::new("xdotool").env("DISPLAY", &display).args(words.split(' ')))
    };

    demo.args([
        "--size",
        "640x360",
        "--record",
        "run.replay",
        "--report",
        "report.json",
        "--screenshot",
        "last.png",
    ]);
    let mut game = Running::start(demo.env("DISPLAY", &display))?;
    let file = |name: &str| std::fs::read(folder.join(name)).unwrap_or_default();
    // An empty screen has a few colours, counting those that its file's header seems to be.
    let colours = || file("Xvfb_screen0").chunks(4).skip(1024).collect::<HashSet<_>>().len();
    wait("a picture in the window", &mut game, |_| colours() > 200)?;

    let window = xdotool(&format!("search --pid {}", game.0.id()))?;
    xdotool(&format!("windowfocus --sync {0} windowsize {0} 800 450", window.trim()))?;
    // Nothing in a demo has the overlay's green or blue, for bodies that are awake or asleep.
    let is_outline = |pixel: &&[u8]| {
        matches!(pixel, [30..50, 250..=255, 80..100, _] | [250..=255, 80..100, 40..60, _])
    };
    let outlined = || file("Xvfb_screen0").chunks(4).skip(1024).filter(is_outline).count();
    let before = outlined();
    xdotool("key F3")?;
    if has_bodies {
        wait("F3 to outline the bodies", &mut game, |_| outlined() > before + 20)?;
    }
    // Time goes back before the game's own key is pressed, so that it does not undo that.
    let rewind = ["keydown BackSpace", "keyup BackSpace"].map(str::to_owned);
    let own = [format!("keydown w keydown {key}"), format!("keyup w keyup {key}")];
    for action in rewind.iter().chain(&own) {
        xdotool(action)?;
        // The recording grows by two bytes or more a tick, so this is several frames on any machine.
        let length = file("run.replay").len();
        wait("more ticks", &mut game, |_| file("run.replay").len() > length + 200)?;
    }
    let mut status = None;
    wait("Escape to close the window", &mut game, |game| {
        // The first may only close a menu.
        _ = xdotool("key Escape");
        status = game.try_wait().ok().flatten();
        status.is_some()
    })?;
    status.map_or(Ok(()), |status| cargo::succeed(status, &demo))?;
    cargo::json(&String::from_utf8_lossy(&file("report.json")))
}

fn wait(what: &str, game: &mut Running, mut done: impl FnMut(&mut Child) -> bool) -> Result {
    let start = Instant::now();
    loop {
        let ended = !matches!(game.0.try_wait(), Ok(None));
        if done(&mut game.0) {
            return Ok(());
        }
        if ended || start.elapsed() > PATIENCE {
            return Err(Failure::error(format!("waited in vain for {what}")));
        }
        std::thread::sleep(Duration::from_millis(50));
    }
}
