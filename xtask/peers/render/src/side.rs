//! A child process that draws when it is told to.

use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};

use peers_drawing::{Answer, SIZE, Threads};
use windback::prelude::{Error, Result};

use crate::{Case, Measure, cpu};

/// Names Bevy's program.
const BEVY: &str = "PEERS_BEVY";
/// Complete frames in a row that end the warm-up. Bevy takes a few to grow its lists of lights.
const STEADY_FRAMES: u32 = 4;
const MOST_WARM_UP: u32 = 1000;
/// A turn has as many frames as fill this many seconds, so that on a GPU they overlap as in a game.
const TURN: f64 = 0.4;

/// Of one frame, in milliseconds.
#[derive(Clone, Copy)]
pub struct Cost {
    pub frame: f64,
    pub engine: f64,
}

impl Cost {
    pub fn by(&self, measure: Measure) -> f64 {
        match measure {
            Measure::Frame => self.frame,
            Measure::EngineCpu => self.engine,
        }
    }
}

pub struct Side {
    name: String,
    picture: PathBuf,
    frames_a_turn: u32,
    driver: Threads,
    process: Process,
    /// Last, so that it outlives its window.
    _display: Option<Process>,
}

/// Each side's costs. The side that goes first changes with each round.
pub fn take_turns(sides: &mut [Side], rounds: usize) -> Result<Vec<Vec<Cost>>> {
    let mut costs = vec![Vec::new(); sides.len()];
    for round in 0..rounds {
        for turn in 0..sides.len() {
            let side = (round + turn) % sides.len();
            costs[side].push(sides[side].take_turn()?);
        }
    }
    Ok(costs)
}

impl Side {
    pub fn ours(case: &Case, backend: &str) -> Result<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        command.arg("side");
        Self::start(command, case, &format!("windback,{backend}"), backend)
    }

    pub fn bevy(case: &Case, options: &str) -> Result<Self> {
        let program = std::env::var_os(BEVY).ok_or_else(|| {
            Error::msg(format!(
                "{BEVY} must name Bevy's side, as `cargo xtask bench render` sees to"
            ))
        })?;
        Self::start(Command::new(program), case, &format!("bevy,{options}"), options)
    }

    /// Returns when it has warmed up.
    fn start(mut command: Command, case: &Case, name: &str, options: &str) -> Result<Self> {
        let name = format!("{},{name}", case.name).trim_end_matches(',').replace([' ', ','], "-");
        let folder = std::env::current_exe()?.with_file_name("pictures");
        std::fs::create_dir_all(&folder)?;
        let picture = folder.join(format!("{name}.png"));
        _ = std::fs::remove_file(&picture);
        command.arg(case.name).arg(&picture).args(options.split_terminator(','));
        let _display = give_display(&mut command)?;
        let process = Process::start(&mut command)?;
        let driver = Threads::default();
        let mut side = Self { name, picture, frames_a_turn: 1, driver, process, _display };

        let mut steady = 0;
        for _ in 0..MOST_WARM_UP {
            let answer = side.draw(1)?;
            steady = if answer.is_complete { steady + 1 } else { 0 };
            if steady == STEADY_FRAMES {
                side.frames_a_turn = ((TURN / answer.seconds) as u32).max(1);
                side.driver = answer.driver;
                return Ok(side);
            }
        }
        Err(side.failure("never drew a complete picture"))
    }

    fn take_turn(&mut self) -> Result<Cost> {
        let id = self.process.child.id();
        let before = cpu::seconds(id, &self.driver);
        let answer = self.draw(self.frames_a_turn)?;
        let engine = cpu::seconds(id, &self.driver) - before;
        if !answer.is_complete {
            return Err(self.failure("drew an incomplete picture after its warm-up"));
        }
        let scale = 1e3 / f64::from(self.frames_a_turn);
        Ok(Cost { frame: answer.seconds * scale, engine: engine * scale })
    }

    fn draw(&mut self, frames: u32) -> Result<Answer> {
        // If it has gone, the missing answer says so.
        self.process.child.stdin.iter_mut().for_each(|input| _ = writeln!(input, "{frames}"));
        Answer::parse(&self.process.line()?).ok_or_else(|| self.failure("stopped answering"))
    }

    /// Ends it, and gives the file of its last picture.
    pub fn finish(mut self) -> Result<PathBuf> {
        drop(self.process.child.stdin.take());
        let status = self.process.child.wait()?;
        if !status.success() {
            return Err(self.failure(&format!("failed ({status})")));
        }
        Ok(self.picture)
    }

    fn failure(&self, what: &str) -> Error {
        Error::msg(format!("{} {what}", self.name))
    }
}

/// With no display, each side gets a server of its own, so that no window covers another.
fn give_display(command: &mut Command) -> Result<Option<Process>> {
    command.env_remove("WAYLAND_DISPLAY");
    if !cfg!(target_os = "linux") || std::env::var_os("DISPLAY").is_some_and(|it| !it.is_empty()) {
        return Ok(None);
    }
    let mut xvfb = Command::new("Xvfb");
    xvfb.args(["-displayfd", "1", "-noreset", "-screen", "0"]);
    // It complains of each display number that it finds taken.
    xvfb.stderr(Stdio::null());
    let mut server = Process::start(xvfb.arg(format!("{}x{}x24", SIZE[0], SIZE[1])))?;
    let number: u32 =
        server.line()?.trim().parse().map_err(|_| Error::msg("Xvfb did not start"))?;
    command.env("DISPLAY", format!(":{number}"));
    // Mesa's Vulkan looks for Wayland, and prints an error if it has nowhere to look.
    if std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        command.env("XDG_RUNTIME_DIR", std::env::current_exe()?.with_file_name(""));
    }
    Ok(Some(server))
}

/// A child that does not outlive an error.
struct Process {
    child: Child,
    output: BufReader<ChildStdout>,
}

impl Process {
    fn start(command: &mut Command) -> Result<Self> {
        let program = command.get_program().display().to_string();
        let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child =
            child.map_err(|error| Error::msg(format!("cannot run {program}: {error}")))?;
        let output = BufReader::new(child.stdout.take().expect("it was piped"));
        Ok(Self { child, output })
    }

    fn line(&mut self) -> Result<String> {
        let mut line = String::new();
        self.output.read_line(&mut line)?;
        Ok(line)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
