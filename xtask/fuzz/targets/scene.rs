//! A scene and its prefab are refused, or else they spawn and run.
#![no_main]

use windback_fuzz::{DIVIDER, LAMP, YARD, app, real_scenes, seed, split};

fn seeds() {
    let text = str::from_utf8(YARD).unwrap();
    let wide = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    seed("scene", real_scenes().chain([[YARD, DIVIDER, LAMP].concat(), LAMP.to_vec(), wide]));
}

libfuzzer_sys::fuzz_target!(init: seeds(), |input: &[u8]| {
    let [yard, lamp] = split(input, LAMP);
    if let Ok(mut game) = app(yard, lamp).build_with(["--threads=1"]) {
        (0..3).for_each(|_| game.step().unwrap());
    }
});
