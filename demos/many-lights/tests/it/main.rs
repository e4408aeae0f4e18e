//! What the demo's picture costs.

use std::process::Command;

use serde_json::Value;
use windback::prelude::*;
use windback::testing::Exactness;

#[test]
fn the_whole_field_takes_at_most_20_draw_calls() {
    let picture = concat!(env!("CARGO_TARGET_TMPDIR"), "/many-lights.png");
    let flags = ["--headless", "--screenshot", picture, "--size", "1280x200", "--report", "-"];
    let output = Command::new(env!("CARGO_BIN_EXE_many-lights")).args(flags).output().unwrap();
    let report: Value =
        serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
    let lamps = report["nodes"]
        .as_object()
        .unwrap()
        .iter()
        .filter(|(id, node)| id.starts_with('#') && node["position"][1] == 0.8);
    assert_eq!(lamps.count(), 441);
    assert!(
        report["instances"].as_u64().unwrap() > 800,
        "most of the field is in view: {}",
        report["instances"]
    );
    assert!(report["draw_calls"].as_u64().unwrap() <= 20, "{}", report["draw_calls"]);
}

#[test]
fn a_played_run_goes_the_same_way_after_a_snapshot_a_rewind_or_a_replay() -> Result {
    Exactness::new(many_lights::app).keys([Key::Space]).ticks(40).check()
}
