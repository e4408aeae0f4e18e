//! xtask with every program that it runs replaced by a shell script.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::write;

struct Outcome {
    code: i32,
    stdout: String,
    stderr: String,
    /// Each program that was run, with its arguments, `cargo metadata` aside.
    calls: Vec<String>,
}

/// `script` sees a call as `$program` and `$*`. The `PATH` holds only stand-ins.
fn xtask(arguments: &str, variables: &[(&str, &str)], script: &str) -> Outcome {
    let sandbox = tempfile::tempdir().unwrap();
    let (sandbox, xtask) = (sandbox.path(), Path::new(env!("CARGO_MANIFEST_DIR")));
    for program in ["cargo", "rustc", "node", "id", "sudo", "apt-get"] {
        std::os::unix::fs::symlink(xtask.join("tests/it/stand-in.sh"), sandbox.join(program))
            .unwrap();
    }
    let package = |folder: &str, name: &str| {
        let manifest = xtask.with_file_name(folder).join(name).join("Cargo.toml");
        json!({"name": name, "description": format!("About {name}"), "manifest_path": manifest})
    };
    let packages =
        [package("demos", "orbit"), package("demos", "fill-container"), package("crates", "ecs")];
    let metadata = json!({"target_directory": sandbox, "packages": packages});
    write(
        sandbox,
        "script",
        format!("[ \"$1\" = metadata ] && echo '{metadata}' && exit\n{script}\n:"),
    );
    write(sandbox, "log", "");

    let mut command = Command::new(env!("CARGO_BIN_EXE_xtask"));
    command.args(arguments.split_whitespace()).current_dir(sandbox).env_clear();
    command.env("PATH", sandbox).env("SANDBOX", sandbox).envs(variables.iter().copied());
    let output = command.output().unwrap();
    let text =
        |bytes| String::from_utf8(bytes).unwrap().replace(sandbox.to_str().unwrap(), "TARGET");
    let log = text(std::fs::read(sandbox.join("log")).unwrap());
    Outcome {
        code: output.status.code().unwrap(),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
        calls: log.lines().filter(|call| !call.contains(" metadata ")).map(Into::into).collect(),
    }
}

const READY: (&str, &str) = ("WINDBACK_SKIP_SETUP", "1");

#[test]
fn wrong_usage_exits_with_2_and_runs_nothing() {
    for arguments in ["", "dance", "run-demo ecs", "bench sound", "bench --fast", "conformance"] {
        let outcome = xtask(arguments, &[READY], "");
        assert_eq!((outcome.code, outcome.calls.len()), (2, 0), "{arguments}");
        assert!(!outcome.stderr.is_empty());
    }
}

#[test]
fn demos_are_listed_with_their_descriptions() {
    let listed = xtask("run-demo --list", &[], "").stdout;
    assert_eq!(listed, "fill-container  About fill-container\norbit           About orbit\n");
}

#[test]
fn with_a_display_a_demo_gets_its_flags_and_gives_its_exit_code() {
    let variables = [READY, ("DISPLAY", ":1")];
    let outcome = xtask("run-demo --seed 7", &variables, "");
    assert!(outcome.calls[0].ends_with("--release --package fill-container -- --seed 7"));
    for (exit, expected) in [(0, 0), (1, 1), (2, 2), (101, 1)] {
        assert_eq!(xtask("run-demo orbit", &variables, &format!("exit {exit}")).code, expected);
    }
}

#[test]
fn without_a_display_a_demo_saves_a_picture_and_says_where() {
    for (given, passed, picture) in [
        ("", "--headless --ticks 600 --screenshot TARGET/orbit.png", "orbit.png"),
        ("--ticks=5 --screenshot a.png", "--ticks=5 --screenshot a.png --headless", "a.png"),
    ] {
        let outcome = xtask(&format!("run-demo orbit {given}"), &[READY], &format!(": >{picture}"));
        assert!(outcome.calls[0].ends_with(&format!("orbit -- {passed}")), "{:?}", outcome.calls);
        assert!(outcome.stderr.contains(&format!("The picture is in TARGET/{picture}")));
    }
    assert_eq!(xtask("run-demo orbit", &[READY], "").code, 1, "no picture was written");
}

#[test]
fn tests_run_after_what_is_missing_is_installed() {
    let as_user = |id: u32| format!("[ $program = id ] && echo {id}");
    for (variables, id, prefix) in [(&[][..], 0, ""), (&[("CI", "true")], 1000, "sudo -n ")] {
        let Outcome { code, calls, .. } = xtask("test", variables, &as_user(id));
        let [_, refresh, install, test] = &calls[..] else { panic!("{calls:?}") };
        assert_eq!((code, refresh), (0, &format!("{prefix}apt-get update")));
        assert!(
            install.starts_with(&format!("{prefix}apt-get install")) && install.contains("xvfb")
        );
        assert!(test.starts_with("cargo test") && test.contains("--workspace"));
    }
    let unanswered = xtask("test", &[], &as_user(1000));
    assert_eq!((unanswered.code, &unanswered.calls[..]), (1, &["id -u".to_owned()][..]));
    assert!(
        unanswered.stderr.contains("sudo apt-get install") && unanswered.stderr.contains("[Y/n]")
    );
    assert_eq!(xtask("test", &[READY], "exit 101").code, 1);
}

#[test]
fn bench_joins_the_rows_of_both_builds_even_when_a_bar_is_missed() {
    let script = r#"[ $1 = run ] && echo "[{\"flags\": \"$CARGO_ENCODED_RUSTFLAGS\"}]" && exit 1"#;
    let outcome = xtask("bench ecs spawn --json", &[], script);
    let expected = json!([
        {"suite": "ecs", "build": "plain", "flags": ""},
        {"suite": "ecs", "build": "native", "flags": "-Ctarget-cpu=native"},
    ]);
    assert_eq!((outcome.code, outcome.stdout.parse::<Value>().unwrap()), (1, expected));
    assert!(outcome.calls[3].ends_with("peers-ecs --quiet -- spawn --json"), "{:?}", outcome.calls);
    assert_eq!(xtask("bench physics --plain", &[], "").calls.len(), 2);
}

#[test]
fn bevy_is_built_only_for_the_render_suite_and_that_runs_only_by_name() {
    let every = xtask("bench --plain", &[], "").calls.join("\n");
    assert!(every.contains("peers-ecs"));
    assert!(!every.contains("peers-render") && !every.contains("bevy"), "{every}");
    assert_eq!(xtask("bench bevy", &[], "").code, 2);

    let outcome = xtask("bench render --native", &[READY], "[ $1 = run ] && echo $PEERS_BEVY");
    let built = "peers/bevy/Cargo.toml --release --target-dir TARGET/bevy/native";
    assert!(outcome.calls[0].ends_with(built), "{:?}", outcome.calls);
    assert!(outcome.stdout.contains("TARGET/bevy/native/release/peers-bevy"));
}

#[test]
fn determinism_fails_when_any_one_run_differs() {
    let run = |odd_one: &str, short_run: &str| {
        let script = format!(
            r#"hash=00112233445566ff
            case "$program $CARGO_ENCODED_RUSTFLAGS $*" in {odd_one}) hash=00112233445566ee;; esac
            case "$program $*" in
                rustc*) echo /;;
                *"--ticks 900"*) echo "{{\"tick\": 900, \"hash\": \"$hash\"}}";;
                *--ticks*) echo '{{"tick": 90, "hash": "{short_run}"}}';;
                node*|"cargo run"*) echo $hash;;
            esac"#
        );
        xtask("determinism", &[READY], &script)
    };
    let same = run("never", "other");
    assert_eq!((same.code, same.stdout.matches("66ff").count()), (0, 8), "{}", same.stderr);
    for odd_one in ["*'--threads 2 --report -'", "*target-cpu=native*", "*--replay*", "node*"] {
        let outcome = run(odd_one, "other");
        assert!(outcome.code == 1 && outcome.stderr.contains("ends differently"), "{odd_one}");
    }
    assert!(run("never", "00112233445566ff").stderr.contains("does not change"));
}
