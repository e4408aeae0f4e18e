//! The demo is one file with no library, so it is tested as a program.

use std::process::Command;

use serde_json::Value;
use windback::prelude::scalar;

fn report(flags: &[&str]) -> Value {
    let mut demo = Command::new(env!("CARGO_BIN_EXE_orbit"));
    let output = demo.args(["--headless", "--report", "-"]).args(flags).output().unwrap();
    serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"))
}

#[test]
fn the_ball_goes_round_at_a_radian_a_second_and_the_same_way_on_replay() {
    let replay = concat!(env!("CARGO_TARGET_TMPDIR"), "/orbit.replay");
    let played = report(&["--ticks", "120", "--record", replay]);
    let mut places = played["nodes"].as_object().unwrap().values().map(|node| &node["position"]);
    let ball = places.find(|place| place[1] == 0.0).unwrap();
    let (sin, cos) = scalar::sin_cos(2.0);
    for (axis, expected) in [(0, 2.0 * cos), (2, -2.0 * sin)] {
        assert!((ball[axis].as_f64().unwrap() as f32 - expected).abs() < 1e-4, "{ball}");
    }
    assert_eq!(report(&["--replay", replay])["hash"], played["hash"]);
}

#[test]
fn it_is_under_30_lines() {
    assert!(include_str!("../../src/main.rs").lines().count() < 30);
}
