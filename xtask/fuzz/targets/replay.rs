//! A replay is refused, diverges or plays, both checked and unchecked.
#![no_main]

use std::sync::LazyLock;

use windback_fuzz::{LAMP, YARD, app, play, seed};

static FILE: LazyLock<String> = LazyLock::new(|| {
    let name = format!("windback-fuzz-{}.replay", std::process::id());
    std::env::temp_dir().join(name).display().to_string()
});

fn record(flags: &[&str]) -> Vec<u8> {
    let flags = ["--threads=1", "--record", &FILE].into_iter().chain(flags.iter().copied());
    let mut game = app(YARD, LAMP).build_with(flags).unwrap();
    play(&mut game).unwrap();
    game.finish().unwrap();
    std::fs::read(&*FILE).unwrap()
}

libfuzzer_sys::fuzz_target!(init: seed("replay", [record(&[]), record(&["--verify"])]), |input: &[u8]| {
    std::fs::write(&*FILE, input).unwrap();
    let run = |flag| app(YARD, LAMP).run_with(["--threads=1", "--ticks=12", "--replay", &FILE, flag]);
    if run("--headless").is_err_and(|error| error.to_string().contains("diverges")) {
        _ = run("--unchecked");
    }
    std::fs::remove_file(&*FILE).unwrap();
});
