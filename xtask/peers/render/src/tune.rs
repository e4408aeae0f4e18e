//! Runs that give no verdict: for profiling our side, and for finding Bevy's best options.

use peers_harness::MIN_PAIRS;
use windback::prelude::Result;

use crate::contest::typical;
use crate::side::{Cost, Side, take_turns};
use crate::{Case, Measure, picture};

const ROUNDS: usize = 5;

pub fn alone(case: &Case, backend: &str) -> Result {
    let mut sides = [Side::ours(case, backend)?];
    let costs = take_turns(&mut sides, MIN_PAIRS)?;
    let [side] = sides;
    show(&costs[0], &side.finish()?.display().to_string());
    Ok(())
}

/// Each of `sets` is options with commas between them. The sets take turns, and must all give the
/// first one's picture.
pub fn bevy(case: &Case, sets: &[&str]) -> Result {
    let mut sides = sets.iter().map(|set| Side::bevy(case, set)).collect::<Result<Vec<_>>>()?;
    let costs = take_turns(&mut sides, ROUNDS)?;
    costs.iter().zip(sets).for_each(|(costs, set)| show(costs, set));
    let pictures = sides.into_iter().map(Side::finish).collect::<Result<Vec<_>>>()?;
    pictures.iter().try_for_each(|other| picture::compare(&pictures[0], other))
}

fn show(costs: &[Cost], what: &str) {
    let [frame, engine] = [Measure::Frame, Measure::EngineCpu].map(|it| typical(costs, it));
    println!("frame {frame:7.1} ms   engine's CPU {engine:6.2} ms   {what}");
}
