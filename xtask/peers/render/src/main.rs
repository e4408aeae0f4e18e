//! Times frames beside Bevy. Each side is a child process with a window of its own, which sleeps
//! until it is told to draw. A frame's time runs until the GPU is idle.
//!
//! **The engine's CPU time** is what the kernel has charged to a side's threads from before its
//! frames until after them, leaving out the threads that appeared while the device was opened. Those
//! are the driver's: lavapipe runs vertex and compute shaders on one, and rasterises on the others.
//! A thread that waits is charged nothing, and work that is spread over threads is summed. wgpu
//! counts, and so does what the driver does on the calling thread, which is to record commands and
//! to present. Work that Bevy gives to compute shaders (culling, and building instances and draw
//! calls) does *not* count, in Bevy's favour; the whole frame's row beside it includes that.
//!
//! A new case needs a row in [`CASES`] and a scene in `peers-drawing`.

mod contest;
mod cpu;
mod game;
mod picture;
mod side;
mod swarm;
mod tune;

use std::process::ExitCode;

use peers_harness::Suite;
use windback::prelude::{Error, Result};

/// Which cost has the bar.
#[derive(Clone, Copy, PartialEq)]
enum Measure {
    Frame,
    EngineCpu,
}

struct Case {
    /// Also its scene's.
    name: &'static str,
    measure: Measure,
    must: f64,
    /// The best options that `tune` found for Bevy.
    bevy: &'static str,
    /// Whether Bevy is tried with and without `deferred`, which means nothing in 2D.
    is_3d: bool,
}

const CASES: &[Case] = &[
    Case {
        name: "lights",
        measure: Measure::Frame,
        must: 0.5,
        bevy: "cpu-clusters,flat-clusters,direct",
        is_3d: true,
    },
    Case {
        name: "cubes",
        measure: Measure::Frame,
        must: 1.0,
        bevy: "cpu-clusters,one-cluster,gpu-culling,direct",
        is_3d: true,
    },
    Case {
        name: "moving cubes",
        measure: Measure::EngineCpu,
        must: 0.7,
        bevy: "cpu-clusters,one-cluster,gpu-culling,no-static-trees",
        is_3d: true,
    },
    Case {
        name: "2D",
        measure: Measure::EngineCpu,
        must: 0.7,
        bevy: "sprite-meshes,opaque,no-culling,no-static-trees,unpipelined,cpu-instances",
        is_3d: false,
    },
];

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let done = |result: Result| result.map(|()| ExitCode::SUCCESS);
    let outcome = match arguments[..] {
        ["side", scene, picture, backend] => done(game::run(scene, picture, backend)),
        ["alone", case] => done(named(case).and_then(|case| tune::alone(case, "vulkan"))),
        ["alone", case, backend] => done(named(case).and_then(|case| tune::alone(case, backend))),
        ["tune", case, ref sets @ ..] => done(named(case).and_then(|case| tune::bevy(case, sets))),
        _ => run_suite(),
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error}");
        // 1 is a missed bar, and 2 a case that does not exist.
        ExitCode::from(3)
    })
}

fn run_suite() -> Result<ExitCode> {
    let mut suite = Suite::from_args();
    for case in CASES {
        if suite.wants(case.name) {
            contest::run(case)?.into_iter().for_each(|row| suite.report(row));
        }
    }
    Ok(suite.finish())
}

fn named(name: &str) -> Result<&'static Case> {
    let case = CASES.iter().find(|case| case.name == name);
    case.ok_or_else(|| Error::msg(format!("{name:?} is not a case")))
}
