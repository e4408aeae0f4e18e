//! Checking and inspecting sounds, with no device.

use serde_json::json;

use crate::Project;

/// Four frames of a square wave at half of full scale, in mono at 8 kHz.
const WAV: &[u8] =
    b"RIFF\x2c\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x80\x3e\0\0\x02\0\x10\0\
    data\x08\0\0\0\0\x40\0\xc0\0\x40\0\xc0";

#[test]
fn inspect_describes_a_sound() {
    let project = Project::new();
    project.write("a.WAV", WAV);
    let facts = json!({
        "rate": 8000, "channels": 1, "frames": 4, "seconds": 0.0005,
        "streamed": false, "peak": 0.5, "rms": 0.5,
    });
    assert_eq!(project.json("inspect a.WAV --json"), facts);
}

#[test]
fn check_finds_a_fault_in_a_sound_or_a_bus_that_no_node_names() {
    let project = Project::new();
    let scene =
        r#"(format: 1, resources: {"a": File(path: "a.wav"), "cave": Bus(parent: "bus.music")})"#;
    project.write("game/a.wav", WAV);
    project.write("game/b.scene.ron", scene);
    let outcome = project.run("check game/a.wav game/b.scene.ron");
    assert_eq!((outcome.status, &*outcome.errors), (0, ""));
    let says = |file: &str, expected: &str| {
        let outcome = project.run(&format!("check game/{file}"));
        let found = (outcome.status, outcome.errors.matches(expected).count());
        assert_eq!(found, (1, 1), "{}", outcome.errors);
    };
    project.write("game/b.scene.ron", scene.replace("bus.music", "cave"));
    says("b.scene.ron", r#"the bus "cave" would feed itself"#);
    project.write("game/b.scene.ron", scene);
    project.write("game/a.wav", &WAV[..50]);
    for file in ["a.wav", "b.scene.ron"] {
        says(file, "a.wav: the file is cut off after 50 bytes");
    }
}
