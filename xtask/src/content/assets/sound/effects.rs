//! Short sounds, in the key of the music.

use super::synth::{Tape, bell, decay, glide, hertz, noise, pluck, sine};

/// A small wooden tap.
pub(super) fn click() -> Tape {
    let mut tape = Tape::new(1, 0.06);
    tape.add((0.0, 0.06), (0.001, 0.02), 0.0, |time| {
        sine(glide(1500.0, 880.0, 0.004, time)) * decay(time, 0.011)
            + 0.25 * sine(2640.0 * time) * decay(time, 0.004)
    });
    tape.peaking_at(0.4)
}

/// Bells that are struck in turn, and ring to the end.
fn chime(notes: &[i32], gap: f32, life: f32, length: f32) -> Tape {
    let mut tape = Tape::new(1, length);
    for (index, &note) in notes.iter().enumerate() {
        let (start, hertz) = (index as f32 * gap, hertz(note));
        tape.add((start, length - start), (0.003, 0.12), 0.0, |time| bell(hertz, life, time));
    }
    tape
}

pub(super) fn join() -> Tape {
    chime(&[76, 81], 0.07, 0.11, 0.45).peaking_at(0.45)
}

pub(super) fn score() -> Tape {
    chime(&[72, 76, 79, 84], 0.075, 0.17, 0.8).peaking_at(0.55)
}

/// A snap, and a note that drops away.
pub(super) fn catch() -> Tape {
    let mut tape = Tape::new(1, 0.35);
    let mut snap = noise(1, 600.0, 3500.0);
    tape.add((0.0, 0.08), (0.001, 0.03), 0.0, |time| 1.2 * snap() * decay(time, 0.018));
    tape.add((0.0, 0.35), (0.003, 0.1), 0.0, |time| {
        let cycles = glide(520.0, 110.0, 0.07, time);
        (sine(cycles) + 0.35 * sine(2.0 * cycles) + 0.15 * sine(3.0 * cycles)) * decay(time, 0.1)
    });
    tape.peaking_at(0.6)
}

/// Two notes a tritone apart, twice.
pub(super) fn alarm() -> Tape {
    let mut tape = Tape::new(1, 0.6);
    for (index, note) in [77, 71, 77, 71].map(hertz).into_iter().enumerate() {
        let span = (index as f32 * 0.145, 0.16);
        tape.add(span, (0.008, 0.05), 0.0, |time| pluck(note, 4, 0.25, time));
    }
    tape.peaking_at(0.45)
}

/// A drone that throbs. Each frequency makes whole cycles in its second, so it loops.
pub(super) fn hum() -> Tape {
    const PARTIALS: [(f32, f32); 7] = [
        (110.0, 1.0),
        (113.0, 0.45),
        (165.0, 0.4),
        (220.0, 0.45),
        (226.0, 0.2),
        (330.0, 0.2),
        (443.0, 0.08),
    ];
    let mut tape = Tape::new(1, 1.0);
    let count = tape.samples.len() as f32;
    for (index, sample) in tape.samples.iter_mut().enumerate() {
        let time = index as f32 / count;
        *sample = PARTIALS.iter().map(|(hertz, level)| level * sine(hertz * time)).sum();
    }
    tape.peaking_at(0.35)
}

/// For the audio crate's tests: a second in which the left rises from 200 to 1,000 Hz, and the right
/// stays at 441 Hz.
pub(super) fn sweep() -> Tape {
    let mut tape = Tape::new(2, 1.0);
    let count = tape.samples.len() as f32 / 2.0;
    for (index, frame) in tape.samples.chunks_mut(2).enumerate() {
        let time = index as f32 / count;
        frame[0] = 0.5 * sine((200.0 + 400.0 * time) * time);
        frame[1] = 0.25 * sine(441.0 * time);
    }
    tape
}
