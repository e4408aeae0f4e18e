use std::f32::consts::{FRAC_1_SQRT_2, PI};

use windback_audio::{Bus, BusError, Effect, Follow, Mixer, Play, Sound};
use windback_math::scalar;

use crate::fixture::*;

fn through(effect: Effect, sound: &Sound, how: Play<'_>) -> Mixer {
    let mut mixer = mixer();
    mixer.set_bus(Bus::EFFECTS, &Bus::default().with_effect(effect)).unwrap();
    play(&mut mixer, sound, how);
    mixer
}

fn impulse() -> Sound {
    Sound::from_samples("impulse", RATE, 1, vec![1.0]).unwrap()
}

/// The gain of two poles with no resonance, through the bilinear transform.
fn low_pass(hertz: f32, cutoff: f32) -> f32 {
    let ratio = scalar::tan(PI * hertz / RATE as f32) / scalar::tan(PI * cutoff / RATE as f32);
    1.0 / (1.0 + ratio * ratio)
}

#[test]
fn nested_buses_multiply_and_can_be_changed_while_they_play() {
    let mut mixer = mixer();
    mixer.set_bus("steps", &Bus::under(Bus::EFFECTS).with_volume(0.5)).unwrap();
    mixer.set_bus(Bus::EFFECTS, &Bus::default().with_volume(0.4)).unwrap();
    mixer.set_bus(Bus::MASTER, &Bus::default().with_volume(0.9)).unwrap();
    play(&mut mixer, &steady(1.0), Play::on("steps").with_looping(true));
    assert_near(settled(&mut mixer), [0.18; 2], 1e-6);

    mixer.set_bus("later", &Bus::default().with_muted(true)).unwrap();
    mixer.set_bus("steps", &Bus::under("later")).unwrap();
    assert_eq!(settled(&mut mixer), [0.0; 2]);
    mixer.fade_bus("later", &Bus::default(), 0.8).unwrap();
    assert_near([left(&mut mixer, 0.5)[1600]], [0.9 * 0.25], 1e-3);
}

#[test]
fn a_sound_that_starts_as_its_bus_is_muted_is_not_heard() {
    let mut mixer = mixer();
    render(&mut mixer, 0.1);
    mixer.set_bus(Bus::MASTER, &Bus::default().with_muted(true)).unwrap();
    play(&mut mixer, &steady(1.0), looped());
    assert!(left(&mut mixer, 0.1).iter().all(|it| *it == 0.0));
}

#[test]
fn a_bus_that_is_unknown_feeds_itself_or_is_one_too_many_is_refused() {
    let mut mixer = mixer();
    assert_eq!(mixer.play(&impulse(), Play::on("a")), Err(BusError::Unknown("a".into())));
    assert_eq!(mixer.set_bus("a", &Bus::under("b")), Err(BusError::Unknown("b".into())));
    mixer.set_bus("a", &Bus::default()).unwrap();
    mixer.set_bus("b", &Bus::under("a")).unwrap();
    assert_eq!(mixer.set_bus("a", &Bus::under("b")), Err(BusError::Cycle("a".into())));
    (6..64).for_each(|index| mixer.set_bus(&index.to_string(), &Bus::default()).unwrap());
    assert_eq!(mixer.set_bus("c", &Bus::default()), Err(BusError::TooMany("c".into())));
}

#[test]
fn filters_have_the_gains_of_their_transfer_functions() {
    for hertz in [100.0, 400.0, 1600.0] {
        let gain = |effect| {
            amplitude(&left(&mut through(effect, &tone(hertz, 0.25), looped()), 0.4), hertz) * 4.0
        };
        let found = [Effect::low_pass(400.0), Effect::high_pass(400.0)].map(gain);
        assert_near(found, [low_pass(hertz, 400.0), low_pass(400.0, hertz)], 1e-3);
        assert_near(
            [gain(Effect::Band { frequency: hertz, decibels: -20.0, q: 1.0 })],
            [0.1],
            1e-3,
        );
    }
}

#[test]
fn a_delay_echoes_after_its_sound_has_ended() {
    let delay = Effect::Delay { seconds: 0.5, feedback: 0.5, mix: 0.5 };
    let mix = left(&mut through(delay, &impulse(), Play::default()), 1.1);
    let echoes = [1.0, 0.0, 0.5, 0.25].map(|it| it * FRAC_1_SQRT_2);
    assert_near([0, 2000, 4000, 8000].map(|frame| mix[frame]), echoes, 1e-5);
}

#[test]
fn a_reverb_rings_and_dies() {
    let reverb = Effect::Reverb { feedback: 0.7, damping: 0.0, mix: 1.0 };
    let mix = left(&mut through(reverb, &impulse(), Play::default()), 3.0);
    let power = |frames: &[f32]| frames.iter().map(|it| it * it).sum::<f32>();
    // Its combs take 25 to 37 ms to go round, and lose 3.1 dB each time.
    let loss = 10.0 * scalar::log10(power(&mix[1000..2000]) / power(&mix[3400..4400]));
    assert!((25.0..37.0).contains(&loss), "{loss} dB in 0.3 s");
    assert_eq!(mix.last(), Some(&0.0));
}

#[test]
fn a_compressor_and_distortion_give_their_curves() {
    let compressor =
        Effect::Compressor { threshold: -20.0, ratio: 2.0, attack: 0.005, release: 0.1 };
    assert_near(settled(&mut through(compressor, &steady(0.9), looped())), [0.3; 2], 1e-4);
    let distortion = Effect::Distortion { drive: 6.0, mix: 1.0 };
    assert_near(settled(&mut through(distortion, &steady(0.5), looped())), [0.125; 2], 1e-5);
}

#[test]
fn a_parameter_moves_a_buss_volume_and_its_filter() {
    let follow = |curve: [(f32, f32); 2]| Follow::new("depth", curve).with_seconds(0.05);
    let sweep = Some(follow([(0.0, 2000.0), (10.0, 200.0)]));
    let bus = Bus::default()
        .with_follow(follow([(10.0, 0.5), (0.0, 1.0)]))
        .with_effect(Effect::LowPass { cutoff: 1.0, resonance: 0.0, follow: sweep });
    let mut mixer = mixer();
    mixer.set_bus(Bus::EFFECTS, &bus).unwrap();
    play(&mut mixer, &tone(400.0, 1.0), looped());
    for (depth, volume, cutoff) in [(0.0, 1.0, 2000.0), (5.0, 0.75, 1100.0), (99.0, 0.5, 200.0)] {
        mixer.set_parameter("depth", depth);
        let found = amplitude(&left(&mut mixer, 0.4), 400.0);
        assert_near([found], [volume * low_pass(400.0, cutoff)], 1e-3);
    }
}

#[test]
fn effects_take_absurd_numbers() {
    for odd in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, -1.0, 0.0] {
        let follow = Some(Follow::new("a", [(odd, odd), (1.0, odd)]).with_seconds(odd));
        for effect in [
            Effect::LowPass { cutoff: odd, resonance: odd, follow: follow.clone() },
            Effect::HighPass { cutoff: odd, resonance: odd, follow: None },
            Effect::Band { frequency: odd, decibels: odd, q: odd },
            Effect::Reverb { feedback: odd, damping: odd, mix: odd },
            Effect::Delay { seconds: odd, feedback: odd, mix: odd },
            Effect::Compressor { threshold: odd, ratio: odd, attack: odd, release: odd },
            Effect::Distortion { drive: odd, mix: odd },
        ] {
            let mut mixer = through(effect.clone(), &tone(440.0, 0.5), looped());
            mixer.set_parameter("a", 0.5);
            let mix = left(&mut mixer, 0.1);
            assert!(mix.iter().all(|it| it.abs() <= 1.0), "{effect:?}");
            let is_echo_alone = matches!(effect, Effect::Delay { .. }) && odd > 1.0;
            assert!(is_echo_alone || mix[400..].iter().any(|it| *it != 0.0), "{effect:?}");
        }
    }
}

#[test]
fn a_filter_follows_its_parameter_while_its_bus_is_silent() {
    let follow = Some(Follow::new("depth", [(0.0, 3000.0), (1.0, 200.0)]));
    let filter = Effect::LowPass { cutoff: 1.0, resonance: 0.0, follow };
    let mut mixer = through(filter, &impulse(), Play::default());
    render(&mut mixer, 0.5);
    mixer.set_parameter("depth", 1.0);
    render(&mut mixer, 1.1);
    play(&mut mixer, &tone(400.0, 1.0), looped());
    assert_near([amplitude(&left(&mut mixer, 0.3), 400.0)], [low_pass(400.0, 200.0)], 1e-3);
}

#[test]
fn a_compressor_lets_go_while_its_bus_is_silent() {
    let compressor =
        Effect::Compressor { threshold: -20.0, ratio: 10.0, attack: 0.005, release: 0.5 };
    let mut mixer = through(compressor, &steady(1.0), Play::default());
    render(&mut mixer, 6.0);
    play(&mut mixer, &steady(0.05), looped());
    assert_near(settled(&mut mixer), [0.05; 2], 1e-4);
}

/// Left to run, it would come to subnormal numbers, which many processors are very slow with.
#[test]
fn a_reverb_stops_under_a_sound_that_holds_only_silence() {
    let reverb = Effect::Reverb { feedback: 0.7, damping: 0.0, mix: 1.0 };
    let mut mixer = through(reverb, &impulse(), Play::default());
    play(&mut mixer, &steady(0.0), looped());
    assert_eq!(left(&mut mixer, 3.0).last(), Some(&0.0));
}

#[test]
fn changing_the_effects_of_a_bus_does_not_click() {
    let mut mixer = through(Effect::high_pass(100.0), &steady(0.5), looped());
    let mut mix = render(&mut mixer, 0.2).split_off(1000);
    let muffled = Bus::default().with_effect(Effect::low_pass(100.0));
    for bus in [Bus::default(), muffled] {
        mixer.set_bus(Bus::EFFECTS, &bus).unwrap();
        mix.extend(render(&mut mixer, 0.2));
        assert_near(*mix.last().unwrap(), [0.5; 2], 1e-4);
    }
    let step = mix.windows(2).map(|it| (it[1][0] - it[0][0]).abs()).fold(0.0, f32::max);
    assert!(step < 0.02, "{step}");
}
