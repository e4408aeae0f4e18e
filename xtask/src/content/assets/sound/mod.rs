//! The demos' sounds. Ogg files are encoded by `oggenc`, and only when they are stale, since its
//! bytes differ from version to version.

mod effects;
mod music;
mod synth;

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use synth::Tape;
use windback_audio::Sound;

/// Each file's path under `assets/`, and its bytes.
pub(super) fn wavs() -> [(&'static str, Vec<u8>); 6] {
    [
        ("sounds/alarm.wav", effects::alarm()),
        ("sounds/catch.wav", effects::catch()),
        ("sounds/click.wav", effects::click()),
        ("sounds/hum.wav", effects::hum()),
        ("sounds/join.wav", effects::join()),
        ("sounds/score.wav", effects::score()),
    ]
    .map(|(name, tape)| (name, tape.to_wav()))
}

/// Each file's path from `assets/`, and what it is to hold.
pub(super) fn oggs() -> [(&'static str, Tape); 4] {
    [
        ("sounds/calm.ogg", music::calm()),
        ("sounds/danger.ogg", music::danger()),
        ("sounds/pulse.ogg", music::pulse()),
        ("../crates/audio/tests/it/sweep.ogg", effects::sweep()),
    ]
}

/// Whether a file is as long as the tape, and differs from it by less than an encoder's losses.
pub(super) fn holds(file: &Path, tape: &Tape) -> bool {
    let sound = std::fs::read(file).ok().and_then(|bytes| Sound::decode("", &bytes).ok());
    sound.is_some_and(|sound| {
        let decoded = sound.samples().flat_map(|frame| frame.into_iter().take(tape.channels));
        let power = |sample: f32| f64::from(sample * sample);
        let error: f64 = decoded.zip(&tape.samples).map(|(a, b)| power(a - b)).sum();
        sound.frames() * sound.channels() == tape.samples.len()
            && error < 0.01 * tape.samples.iter().copied().map(power).sum::<f64>()
    })
}

pub(super) fn encode(tape: &Tape) -> std::io::Result<Vec<u8>> {
    let mut encoder = Command::new("oggenc")
        .args(["--quiet", "--quality", "4", "--serial", "1", "-"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    let (input, wav) = (encoder.stdin.take(), tape.to_wav());
    let feeder = std::thread::spawn(move || input.map(|mut input| input.write_all(&wav)));
    let output = encoder.wait_with_output()?;
    match feeder.join() {
        Ok(Some(Ok(()))) if output.status.success() => Ok(output.stdout),
        _ => Err(std::io::Error::other(output.status.to_string())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::assets::folder;

    #[test]
    fn the_committed_oggs_hold_what_the_generator_makes() {
        for (name, tape) in oggs() {
            assert!(
                holds(&folder().join(name), &tape),
                "{name} is stale; run `cargo xtask assets`"
            );
        }
    }

    #[test]
    fn no_sound_clicks_where_it_ends_or_loops() {
        for entry in std::fs::read_dir(folder().join("sounds")).unwrap() {
            let path = entry.unwrap().path();
            let sound = Sound::decode("", &std::fs::read(&path).unwrap()).unwrap();
            let left: Vec<f32> = sound.samples().map(|[left, _]| left).collect();
            let (first, last) = (left[0], left[left.len() - 1]);
            if sound.seconds() < 1.0 {
                assert!(first.abs().max(last.abs()) < 1e-3, "{path:?}");
            } else {
                let steepest = left.windows(2).map(|it| (it[1] - it[0]).abs()).fold(0.0, f32::max);
                assert!((first - last).abs() <= steepest.min(0.02), "{path:?}: {last} to {first}");
            }
        }
    }
}
