//! What a row claims of a sound.

use std::path::Path;

use windback_audio::Sound;

use super::checks::Checks;
use super::table::{Row, numbers};

impl Checks {
    /// Of the file both decoded at once and streamed.
    pub(super) fn sound(&mut self, file: &Path, row: &Row<'_>) {
        let name = file.display().to_string();
        let read = |bytes: Vec<u8>| {
            let both =
                Sound::decode(&name, &bytes).and_then(|it| Ok([it, Sound::stream(&name, &bytes)?]));
            both.map_err(|error| error.to_string())
        };
        let bytes = std::fs::read(file).map_err(|error| format!("{name}: {error}"));
        let [sound, streamed] = match bytes.and_then(read) {
            Ok(both) => both,
            Err(error) => return self.mismatches.push(error),
        };
        if !sound.samples().eq(streamed.samples()) {
            self.mismatches.push("it streams to other samples than it decodes to".to_owned());
        }
        let [peak, rms] = sound.levels().map(f64::from);
        for fact in row.get("Expected facts").unwrap_or_default().split([',', ';']).map(str::trim) {
            let (what, found) = match () {
                () if fact.ends_with(" Hz") => ("sample rate", vec![sound.sample_rate().into()]),
                () if fact.ends_with(" ch") => ("channels", vec![sound.channels() as f64]),
                () if fact.contains(" frames") => {
                    ("length", vec![sound.frames() as f64, sound.seconds()])
                }
                () if fact.starts_with("peak ") => ("peak", vec![peak]),
                () if fact.starts_with("RMS ") => ("RMS", vec![rms]),
                () => continue,
            };
            // The values have three decimals.
            self.near(what, &found, &numbers(fact), |_| 0.0006);
        }
    }
}
