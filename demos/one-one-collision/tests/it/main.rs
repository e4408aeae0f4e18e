//! The velocities after each collision, against the textbook's.

use std::process::Command;

use serde_json::Value;
use windback::prelude::*;
use windback::testing::Exactness;

#[test]
fn momentum_is_kept_and_so_is_energy_where_the_balls_bounce() {
    let flags = ["--headless", "--ticks", "120", "--report", "-"];
    let output =
        Command::new(env!("CARGO_BIN_EXE_one-one-collision")).args(flags).output().unwrap();
    let report: Value =
        serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
    for (lane, expected) in [("swap", [0.0, 3.0]), ("stick", [1.5, 1.5]), ("heavy", [0.0, 2.4])] {
        let speeds = ["first", "second"]
            .map(|ball| report["nodes"][format!("{lane}-{ball}")]["velocity"][0].as_f64().unwrap());
        assert!(
            (0..2).all(|ball| (speeds[ball] - expected[ball]).abs() < 0.05),
            "{lane}: {speeds:?}"
        );
        assert!(
            report["nodes"][format!("{lane}-flash")]["position"][1].as_f64() > Some(1.0),
            "the flash went to the blow"
        );
    }
}

#[test]
fn a_played_run_goes_the_same_way_after_a_snapshot_a_rewind_or_a_replay() -> Result {
    Exactness::new(one_one_collision::app).keys([Key::Space]).check()
}
