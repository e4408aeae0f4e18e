//! The composed hinges, against what a hinge allows.

use std::process::Command;

use serde_json::Value;
use windback::prelude::*;
use windback::testing::Exactness;

#[test]
fn the_rods_swing_in_their_planes_and_stay_end_to_end() {
    let flags = ["--headless", "--ticks", "600", "--report", "-"];
    let output = Command::new(env!("CARGO_BIN_EXE_triple-pendulum")).args(flags).output().unwrap();
    let report: Value =
        serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
    let mut hinge = Vec3::new(0.0, 4.0, 0.0);
    for rod in ["upper", "middle", "lower"] {
        let numbers = |field: &str| {
            serde_json::from_value::<Vec<f32>>(report["nodes"][rod][field].clone()).unwrap()
        };
        let (centre, up) = (
            Vec3::from_slice(&numbers("position")),
            Quat::from_slice(&numbers("rotation")) * Vec3::Y * 0.6,
        );
        assert!(
            (centre + up).distance(hinge) < 0.005 && up.z.abs() < 0.005,
            "{rod} is at {centre}"
        );
        assert!(Vec3::from_slice(&numbers("velocity")).length() > 0.1, "{rod} has stopped");
        hinge = centre - up + Vec3::Z * 0.15;
    }
}

#[test]
fn a_played_run_goes_the_same_way_after_a_snapshot_a_rewind_or_a_replay() -> Result {
    Exactness::new(triple_pendulum::app).keys([Key::Space]).check()
}
