//! When each block slides, against Coulomb's law.

use std::process::Command;

use serde_json::Value;
use windback::prelude::*;
use windback::testing::*;

const DEGREES_A_TICK: f64 = 2.5 / 60.0;

/// How far a block is from the hinge when the ramp has risen to an angle.
fn distance(block: &str, degrees: f64) -> f64 {
    let flags =
        ["--headless", "--ticks", &format!("{:.0}", degrees / DEGREES_A_TICK), "--report", "-"];
    let output = Command::new(env!("CARGO_BIN_EXE_slope-friction")).args(flags).output().unwrap();
    let report: Value =
        serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
    let along = |axis: usize| {
        report["nodes"][block]["position"][axis].as_f64().unwrap()
            - report["nodes"]["ramp"]["position"][axis].as_f64().unwrap()
    };
    (along(0) * along(0) + along(1) * along(1)).sqrt()
}

#[test]
fn a_block_holds_until_the_slopes_tangent_passes_its_friction() {
    // Each angle is the arctangent of the block's friction.
    for (block, angle) in [("ice", 5.7), ("steel", 16.7), ("wood", 26.6), ("rubber", 38.7)] {
        let slid = |degrees| distance(block, 0.0) - distance(block, degrees);
        assert!(slid(angle - 1.0).abs() < 0.02, "{block} crept {} m", slid(angle - 1.0));
        assert!(slid(angle + 4.0) > 0.1, "{block} slid only {} m", slid(angle + 4.0));
    }
}

#[test]
fn a_played_run_goes_the_same_way_after_a_snapshot_a_rewind_or_a_replay() -> Result {
    Exactness::new(slope_friction::app).keys([Key::ArrowUp, Key::R]).check()
}

/// The recording holds the up arrow for 2 seconds, waits for 2, and presses R.
#[test]
fn tilted_by_key_ice_slides_while_rubber_holds_and_r_puts_it_back() -> Result {
    let mut play = Playthrough::open(slope_friction::app(), "tests/tilt.replay")?;
    let from_hinge = |play: &Playthrough, block| -> Result<f32> {
        Ok(play.position(block)?.distance(play.position("ramp")?))
    };
    let (top, rubber) = (from_hinge(&play, "ice")?, from_hinge(&play, "rubber")?);

    play.play_to(100)?;
    play.check_picture("tests/tilted.png")?;
    // The ramp is at 30°, between the angles at which ice and rubber slide.
    play.play_to(120)?;
    assert!(from_hinge(&play, "ice")? < top - 1.0);
    assert!((from_hinge(&play, "rubber")? - rubber).abs() < 0.02);

    play.play_to_end()?;
    assert!((from_hinge(&play, "ice")? - top).abs() < 0.02);
    Ok(())
}
