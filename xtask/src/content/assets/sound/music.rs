//! Four bars in A minor, as three layers that can be heard in any blend. Their peaks add up to less
//! than full scale.

use super::synth::{Tape, bell, decay, glide, hertz, noise, pluck, sine};

/// In seconds: 100 to the minute.
const BEAT: f32 = 0.6;
const BAR: f32 = 4.0 * BEAT;

/// Each bar's bass note and chord: A minor, F, C and G, with a seventh or a sixth.
const BARS: [(i32, [i32; 4]); 4] = [
    (45, [57, 60, 64, 67]),
    (41, [57, 60, 64, 65]),
    (48, [55, 59, 60, 64]),
    (43, [55, 59, 62, 64]),
];

/// Notes, each with the beat that it falls on.
const TUNE: [(f32, i32); 10] = [
    (0.0, 76),
    (1.5, 72),
    (3.0, 74),
    (4.0, 72),
    (6.0, 69),
    (8.0, 79),
    (9.5, 76),
    (11.0, 72),
    (12.0, 74),
    (14.0, 71),
];

/// Each of the equal steps of every bar: when it falls, its number in the bar, and the bar's harmony.
fn steps(in_a_bar: usize) -> impl Iterator<Item = (f32, usize, (i32, [i32; 4]))> {
    (0..BARS.len() * in_a_bar).map(move |step| {
        (step as f32 * BAR / in_a_bar as f32, step % in_a_bar, BARS[step / in_a_bar])
    })
}

/// Held chords, and a tune on bells with an echo.
pub(super) fn calm() -> Tape {
    let mut tape = Tape::new(2, 4.0 * BAR);
    for (start, _, (bass, chord)) in steps(1) {
        for (note, pan) in chord.into_iter().chain([bass]).zip([-0.6, 0.6, -0.3, 0.3, 0.0]) {
            let hertz = hertz(note);
            // It swells before its bar, under the end of the chord before.
            tape.add((start + 4.0 * BAR - 0.4, BAR + 0.8), (0.8, 0.8), pan, |time| {
                let cycles = hertz * time;
                0.16 * (sine(cycles) + 0.3 * sine(cycles * 1.004) + 0.15 * sine(cycles * 2.0))
            });
        }
    }
    for (beat, note) in TUNE {
        for (delay, level, pan) in [(0.0, 0.42, 0.0), (0.75, 0.14, -0.7), (1.5, 0.06, 0.7)] {
            let (span, hertz) = (((beat + delay) * BEAT, 1.6), hertz(note));
            tape.add(span, (0.006, 0.5), pan, |time| level * bell(hertz, 0.45, time));
        }
    }
    tape.peaking_at(0.27)
}

/// A plucked bass, a soft drum and a shaker.
pub(super) fn pulse() -> Tape {
    let mut tape = Tape::new(1, 4.0 * BAR);
    let mut shaker = noise(2, 4000.0, 7000.0);
    for (start, eighth, (bass, _)) in steps(8) {
        let note = hertz(bass + [0, 0, 12, 0, 0, 7, 12, 7][eighth]);
        let level = if eighth % 2 == 0 { 0.5 } else { 0.35 };
        tape.add((start, 0.28), (0.006, 0.08), 0.0, |time| level * pluck(note, 6, 0.2, time));
        if eighth % 2 == 1 {
            tape.add((start, 0.12), (0.01, 0.04), 0.0, |time| 0.7 * shaker() * decay(time, 0.03));
        } else if eighth % 4 == 0 {
            tape.add((start, 0.3), (0.003, 0.1), 0.0, |time| {
                0.8 * sine(glide(140.0, 50.0, 0.03, time)) * decay(time, 0.09)
            });
        }
    }
    tape.peaking_at(0.36)
}

/// Quick broken chords, a snare, and toms that end each bar.
pub(super) fn danger() -> Tape {
    let mut tape = Tape::new(1, 4.0 * BAR);
    let mut snare = noise(3, 900.0, 5000.0);
    for (start, sixteenth, (_, chord)) in steps(16) {
        let note = hertz(chord[[0, 2, 3, 2, 1, 2, 3, 1][sixteenth % 8]] + 12);
        let level = if sixteenth % 3 == 0 { 0.42 } else { 0.26 };
        tape.add((start, 0.2), (0.004, 0.06), 0.0, |time| level * pluck(note, 6, 0.1, time));
        if sixteenth % 8 == 4 {
            tape.add((start, 0.22), (0.002, 0.08), 0.0, |time| {
                1.5 * snare() * decay(time, 0.055) + 0.4 * sine(190.0 * time) * decay(time, 0.04)
            });
        } else if sixteenth >= 13 {
            let tom = 165.0 - 25.0 * (sixteenth - 13) as f32;
            tape.add((start, 0.25), (0.003, 0.1), 0.0, |time| {
                0.6 * sine(glide(1.5 * tom, tom, 0.03, time)) * decay(time, 0.09)
            });
        }
    }
    tape.peaking_at(0.36)
}
