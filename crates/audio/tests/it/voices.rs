use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2, SQRT_2};

use windback_audio::{Falloff, FalloffCurve, Listener, Mixer, Play, Sound};
use windback_math::{Affine3A, Quat, Vec3};

use crate::fixture::*;

#[test]
fn a_sound_comes_out_sample_for_sample_at_its_volume_and_then_ends() {
    let (mut mixer, sound) = (mixer(), tone(440.0, 0.8));
    let voice = play(&mut mixer, &sound, Play::default().with_volume(0.5));
    let expected = sound.samples().map(|it| it[0] * 0.5).chain(std::iter::repeat(0.0));
    assert!(left(&mut mixer, 1.1).into_iter().zip(expected).all(|(a, b)| a == b));
    assert!(!mixer.is_playing(voice));
}

#[test]
fn panning_keeps_the_power() {
    for (pan, gains) in [(-1.0, [SQRT_2, 0.0]), (0.0, [1.0; 2]), (0.44, [0.56_f32.sqrt(), 1.2])] {
        let mut mixer = mixer();
        let voice = play(&mut mixer, &steady(0.5), looped());
        mixer.set_pan(voice, pan);
        assert_near(settled(&mut mixer), gains.map(|it| it * 0.5), 1e-6);
    }
}

#[test]
fn pitch_and_another_sample_rate_give_the_frequency_that_they_should() {
    let samples = (0..11_025).map(|frame| 0.5 * sine(400.0 * frame as f32 / 11_025.0)).collect();
    let sound = Sound::from_samples("a", 11_025, 1, samples).unwrap();
    for pitch in [0.5, 1.0, 1.5, 4.0] {
        let mut mixer = mixer();
        play(&mut mixer, &sound, looped().with_pitch(pitch));
        assert_near([amplitude(&left(&mut mixer, 0.4), 400.0 * pitch)], [0.5], 0.002);
    }
}

#[test]
fn each_falloff_curve_gives_its_formula() {
    let curves = [FalloffCurve::Inverse, FalloffCurve::Linear, FalloffCurve::Quadratic];
    let gains = [
        (1.0, [1.0; 3]),
        (4.0, [0.375, 0.75, 0.5625]),
        (8.0, [0.0625, 0.25, 0.0625]),
        (11.0, [0.0; 3]),
    ];
    for (distance, expected) in gains {
        let found = curves.map(|curve| {
            let (mut mixer, falloff) = (mixer(), Falloff::new(2.0, 10.0).with_curve(curve));
            play(&mut mixer, &steady(1.0), looped().at(Vec3::NEG_Z * distance, falloff));
            let [left, right] = settled(&mut mixer);
            assert_eq!(left, right);
            left
        });
        assert_near(found, expected, 1e-6);
    }
}

#[test]
fn a_sound_is_on_the_side_that_the_listener_has_it_on() {
    let (mut mixer, falloff) = (mixer(), Falloff::new(3.0, 5.0).with_curve(FalloffCurve::Linear));
    let voice = play(&mut mixer, &steady(1.0), looped().at(Vec3::X * 4.0, falloff));
    // Half the gain, and a pan of 0.8 x 4 / 5.
    let to_the_right = [0.5 * 0.6, 0.5 * 1.64_f32.sqrt()];
    assert_near(settled(&mut mixer), to_the_right, 1e-6);

    let turned = Affine3A::from_rotation_translation(Quat::from_rotation_y(FRAC_PI_2), Vec3::Y);
    mixer.set_listener(Listener::new(turned));
    mixer.set_place(voice, Some((Vec3::new(0.0, 1.0, 4.0), falloff)));
    assert_near(settled(&mut mixer), [to_the_right[1], to_the_right[0]], 1e-5);

    mixer.set_listener(Listener::new(Affine3A::from_translation(Vec3::Z * 99.0)).with_flat(true));
    mixer.set_place(voice, Some((Vec3::X * 4.0, falloff)));
    assert_near(settled(&mut mixer), to_the_right, 1e-6);
}

#[test]
fn a_volume_fades_in_a_line_and_a_cross_fade_keeps_the_power() {
    let mut mixer = mixer();
    let old = play(&mut mixer, &steady(0.5), looped().with_pan(-1.0));
    mixer.set_volume(old, 0.2, 0.8);
    assert_near([left(&mut mixer, 1.0)[3200]], [0.5 * SQRT_2 * 0.6], 1e-3);

    let new = looped().with_pan(1.0).with_volume(0.2);
    mixer.cross_fade(Some(old), &steady(0.5), new, 0.8).unwrap();
    let mix = render(&mut mixer, 1.0);
    assert!(mix.iter().all(|[a, b]| (a * a + b * b - 0.02).abs() < 1e-4));
    assert_near(mix[3200 + Mixer::LATENCY], [0.1 * SQRT_2 * FRAC_1_SQRT_2; 2], 1e-3);
    assert_near(mix[7999], [0.0, 0.1 * SQRT_2], 1e-6);
    assert_eq!(mixer.voices(), 1);
}

#[test]
fn a_pause_holds_the_place_and_neither_it_nor_a_stop_clicks() {
    let mut mixer = mixer();
    let voice = play(&mut mixer, &sound(|time| time), Play::default());
    let mut mix = render(&mut mixer, 0.4);
    mixer.set_paused(voice, true);
    mix.extend(render(&mut mixer, 2.0));
    assert_eq!(mix.last(), Some(&[0.0; 2]));
    mixer.set_paused(voice, false);
    mix.extend(render(&mut mixer, 0.2));
    assert_near([mix.last().unwrap()[0], mixer.position(voice).unwrap() as f32], [0.62; 2], 0.015);
    mixer.stop(voice, 0.0);
    mix.extend(render(&mut mixer, 0.1));
    assert_eq!(mix.last(), Some(&[0.0; 2]));
    assert!(mix.windows(2).all(|it| (it[1][0] - it[0][0]).abs() < 0.01));
}

#[test]
fn at_the_limit_the_least_important_voice_gives_way() {
    let (mut mixer, sound) = (mixer(), steady(0.1));
    mixer.set_voice_limit(3);
    let mut ask = |play: Play<'_>| mixer.play(&sound, play).unwrap();
    let vital = ask(Play::default().with_volume(0.1).with_priority(1)).unwrap();
    let older = ask(Play::default()).unwrap();
    let distant = ask(Play::default().at(Vec3::Z * 30.0, Falloff::default())).unwrap();
    let newer = ask(Play::default()).unwrap();
    assert_eq!(ask(Play::default().with_volume(0.9)), None);
    assert_eq!(ask(Play::default().with_volume(9.0).with_priority(-1)), None);
    assert_eq!(ask(looped().with_volume(1.2)), None);
    let newest = ask(Play::default()).unwrap();
    let playing = [vital, older, distant, newer, newest].map(|it| mixer.is_playing(it));
    assert_eq!(playing, [true, false, false, true, true]);
    assert_near(settled(&mut mixer), [0.21; 2], 1e-6);
}

#[test]
fn a_pile_of_sounds_is_turned_down_and_not_clipped() {
    let (mut mixer, sound) = (mixer(), tone(100.0, 0.9));
    let voices = [(); 20].map(|()| play(&mut mixer, &sound, looped()));
    let mix = left(&mut mixer, 0.5);
    // Clipped, it would be a square wave, with a third of its level at 300 Hz.
    assert_near([amplitude(&mix, 100.0), amplitude(&mix, 300.0)], [1.0, 0.0], 0.002);
    assert!(mix.windows(2).all(|it| it[0].abs() < 1.0 || it[1].abs() < 1.0));
    voices[1..].iter().for_each(|&voice| mixer.stop(voice, 0.0));
    assert_near([amplitude(&left(&mut mixer, 0.9), 100.0)], [0.9], 0.001);
}

#[test]
fn nothing_piles_up_in_a_mixer_that_is_silent_or_stalled() {
    let sound = steady(0.01);
    let (mut silent, mut stalled) = (Mixer::silent(), mixer());
    for _ in 0..5000 {
        assert_eq!(silent.play(&sound, looped()), Ok(None));
        play(&mut stalled, &sound, Play::default());
    }
    assert_eq!((silent.voices(), stalled.voices()), (0, 64));
    assert_near(settled(&mut stalled), [0.64; 2], 1e-5);
}

#[test]
fn absurd_numbers_leave_the_mixer_working() {
    let mut mixer = mixer();
    let sound = tone(440.0, 0.5);
    for odd in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, -1.0, 0.0] {
        mixer.set_listener(Listener::new(Affine3A::from_scale(Vec3::splat(odd))).with_width(odd));
        let plays = [
            looped().with_volume(odd),
            looped().with_pitch(odd).with_pan(odd),
            looped().with_fade_in(odd).with_start(odd.into()),
            Play::default().with_start(odd.into()),
            looped().at(Vec3::splat(odd), Falloff::default()),
            looped().at(Vec3::X, Falloff::new(odd, odd)),
        ];
        let voices = plays.map(|it| play(&mut mixer, &sound, it));
        assert!(render(&mut mixer, 0.05).as_flattened().iter().all(|it| it.abs() <= 1.0));
        for voice in voices {
            mixer.set_volume(voice, odd, odd);
            mixer.stop(voice, odd);
            render(&mut mixer, 0.02);
            mixer.stop(voice, 0.0);
        }
    }
    render(&mut mixer, 1.0);
    play(&mut mixer, &steady(0.5), looped());
    assert_eq!(settled(&mut mixer), [0.5; 2]);
}
