//! Sound, from scene text to the rendered mix. Most sounds here are one level held, or a line that
//! rises with time, so a sample of the mix tells what is playing and how far it has come.

mod nodes;
mod time;

use windback::content::MemorySource;
use windback::prelude::*;

use crate::fixture::{app_with, steps};

const RATE: u32 = 6000;

fn wav(seconds: f32, sample: impl Fn(f32) -> f32) -> Vec<u8> {
    let frames = (seconds * RATE as f32) as u32;
    let format = [16, 3 | 1 << 16, RATE, 4 * RATE, 4 | 32 << 16].map(u32::to_le_bytes).concat();
    let samples = (0..frames).flat_map(|frame| sample(frame as f32 / RATE as f32).to_le_bytes());
    let header = [b"RIFF\0\0\0\0WAVEfmt ", &format[..], b"data", &(4 * frames).to_le_bytes()];
    header.concat().into_iter().chain(samples).collect()
}

/// "blip" lasts three ticks. "clock" is a tenth of the seconds that it has played.
const RESOURCES: &str = r#"
    "blip": File(path: "blip.wav"), "half": File(path: "half.wav"),
    "fifth": SoundFile(path: "fifth.wav", stream: true), "clock": File(path: "clock.wav"),"#;

fn files() -> MemorySource {
    MemorySource::new()
        .with("blip.wav", wav(0.05, |_| 0.25))
        .with("half.wav", wav(1.0, |_| 0.5))
        .with("fifth.wav", wav(1.0, |_| 0.2))
        .with("clock.wav", wav(8.0, |time| time / 10.0))
}

fn scene(resources: &str, nodes: &str) -> String {
    format!("resources: {{{RESOURCES} {resources}}}, nodes: [{nodes}]")
}

/// Plays "blip" in one tick, and sets "danger" from then on.
#[derive(Reflect, Clone, Default)]
struct Blipper {
    tick: u64,
}

impl Aspect for Blipper {
    fn fixed_update(&mut self, cx: &mut Context) -> Result {
        if cx.time().steps == self.tick {
            cx.play_sound("blip");
            cx.set_sound_parameter("danger", 1.0);
        }
        Ok(())
    }
}

fn recorded(scene: &str, files: MemorySource) -> App {
    let mut app = app_with(scene, files);
    app.aspect::<Blipper>().plugin(AudioPlugin::recording(RATE));
    app
}

fn start(resources: &str, nodes: &str) -> Game {
    recorded(&scene(resources, nodes), files()).build().unwrap()
}

/// All that has been mixed since the last call, after this many more ticks.
fn listen(game: &mut Game, ticks: usize) -> Vec<[f32; 2]> {
    steps(game, ticks);
    assert_eq!(game.faults(), [""; 0]);
    game.with_plugin(|audio: &mut AudioPlugin, _| audio.take_mix()).unwrap()
}

#[track_caller]
fn assert_level(game: &mut Game, ticks: usize, expected: [f32; 2], tolerance: f32) {
    let found = *listen(game, ticks).last().unwrap();
    let is_near = |side: usize| (found[side] - expected[side]).abs() <= tolerance;
    assert!(is_near(0) && is_near(1), "{found:?} is not {expected:?}");
}

#[track_caller]
fn assert_settles(game: &mut Game, level: f32) {
    assert_level(game, 12, [level; 2], 1e-4);
}

/// How many times the mix comes out of silence.
fn onsets(mix: &[[f32; 2]]) -> usize {
    mix.windows(2).filter(|it| it[0][0] == 0.0 && it[1][0] != 0.0).count()
}

fn flow(game: &mut Game) -> &mut Flow {
    game.presentation_mut().singleton_mut().unwrap()
}
