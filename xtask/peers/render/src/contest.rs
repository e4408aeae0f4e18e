//! One case: the sides take turns, and their pictures must agree.

use peers_harness::{MIN_PAIRS, Pairs, Row, median};
use windback::prelude::Result;

use crate::side::{Cost, Side, take_turns};
use crate::{Case, Measure, picture};

/// Rounds in which Bevy's two paths are compared.
const HEATS: usize = 3;

pub fn run(case: &Case) -> Result<Vec<Row>> {
    let (bevy, note) = faster_path(case)?;
    let mut sides = [Side::ours(case, "vulkan")?, Side::ours(case, "gl")?, bevy];
    let rounds = if case.measure == Measure::EngineCpu { 2 * MIN_PAIRS } else { MIN_PAIRS };
    let costs = take_turns(&mut sides, rounds)?;
    let [vulkan, gl, bevy] = sides.map(Side::finish);
    let bevy = bevy?;
    for ours in [vulkan?, gl?] {
        picture::compare(&ours, &bevy)?;
    }

    let row = |suffix: &str, side: usize, measure| {
        let mut pairs = Pairs::new();
        for (ours, theirs) in costs[side].iter().zip(&costs[2]) {
            pairs.push(ours.by(measure), theirs.by(measure));
        }
        pairs.row(&format!("{}{suffix}", case.name), "ms")
    };
    let barred = row("", 0, case.measure).with_must(case.must);
    Ok(match case.measure {
        Measure::Frame => vec![barred.with_note(note), row(", OpenGL", 1, Measure::Frame)],
        Measure::EngineCpu => {
            // A median passes over the ticks in which we take a keyframe for rewinding.
            let mean = |of: &[Cost]| of.iter().map(|it| it.engine).sum::<f64>() / of.len() as f64;
            let (ours, theirs) = (mean(&costs[0]), mean(&costs[2]));
            vec![
                barred.with_note(format!("CPU time, means {ours:.1} and {theirs:.1}; {note}")),
                row(", whole frame", 0, Measure::Frame),
                row(", whole frame, OpenGL", 1, Measure::Frame),
            ]
        }
    })
}

/// Bevy on the faster of its paths, and a note of both.
fn faster_path(case: &Case) -> Result<(Side, String)> {
    if !case.is_3d {
        return Ok((Side::bevy(case, case.bevy)?, format!("Bevy with {}", case.bevy)));
    }
    let deferred = format!("deferred,{}", case.bevy);
    let mut paths = [Side::bevy(case, case.bevy)?, Side::bevy(case, &deferred)?];
    let costs = take_turns(&mut paths, HEATS)?;
    let [forward, deferred] = [0, 1].map(|path| typical(&costs[path], case.measure));
    let (faster, name) = if forward <= deferred { (0, "forward") } else { (1, "deferred") };
    let note = format!("Bevy {name} (forward {forward:.1}, deferred {deferred:.1})");
    let [first, second] = paths;
    Ok((if faster == 0 { first } else { second }, note))
}

pub fn typical(costs: &[Cost], measure: Measure) -> f64 {
    median(&costs.iter().map(|cost| cost.by(measure)).collect::<Vec<_>>())
}
