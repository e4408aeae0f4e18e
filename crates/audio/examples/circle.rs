//! Loops a WAV or an Ogg file in a room, and takes it once round the listener.
//!
//!     cargo run -p windback-audio --example circle -- assets/sounds/calm.ogg

use std::error::Error;
use std::f32::consts::TAU;
use std::thread::sleep;
use std::time::Duration;

use windback_audio::{Bus, Effect, Falloff, Mixer, Play, Sound};
use windback_math::{Quat, Vec3};

fn main() -> Result<(), Box<dyn Error>> {
    let file = std::env::args().nth(1).ok_or("name a WAV or an Ogg file")?;
    let sound = Sound::load(&file, &std::fs::read(&file)?)?;

    let mut mixer = Mixer::open();
    let room = Effect::Reverb { feedback: 0.7, damping: 0.4, mix: 0.2 };
    mixer.set_bus("room", &Bus::under(Bus::EFFECTS).with_effect(room))?;
    let (ahead, falloff) = (Vec3::NEG_Z * 3.0, Falloff::default());
    let play = Play::on("room").with_looping(true).with_fade_in(0.5).at(ahead, falloff);
    let voice = mixer.play(&sound, play)?.ok_or("there is no sound device")?;

    for step in 0..400 {
        let turn = Quat::from_rotation_y(step as f32 / 400.0 * TAU);
        mixer.set_place(voice, Some((turn * ahead, falloff)));
        sleep(Duration::from_millis(20));
    }
    mixer.stop(voice, 1.0);
    sleep(Duration::from_millis(1500));
    Ok(())
}
