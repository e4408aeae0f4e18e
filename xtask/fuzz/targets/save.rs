//! A save is refused, or else the game goes on from it and can be saved and loaded again.
#![no_main]

use std::hash::Hasher;

use windback_fuzz::{LAMP, YARD, app, play, seed};
use windback_math::StableHasher;

/// Mends the length and the checksum, which would otherwise turn every input away.
fn sealed(input: &[u8]) -> Vec<u8> {
    let mut file = input.to_vec();
    if let Some((header, content)) = file.split_at_mut_checked(28) {
        let mut hasher = StableHasher::new();
        hasher.write(content);
        let seal = [content.len() as u64, hasher.finish()].map(u64::to_le_bytes);
        header[12..].copy_from_slice(seal.as_flattened());
    }
    file
}

fn game() -> windback_runtime::Game {
    app(YARD, LAMP).build_with(["--threads=1"]).unwrap()
}

libfuzzer_sys::fuzz_target!(init: seed("save", play(&mut game()).unwrap()), |input: &[u8]| {
    let mut game = game();
    if game.load_from_bytes("save", &sealed(input)).is_ok() {
        (0..2).for_each(|_| game.step().unwrap());
        game.load_from_bytes("again", &game.save_to_bytes().unwrap().0).unwrap();
        game.finish().unwrap();
    }
});
