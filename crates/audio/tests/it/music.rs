use windback_audio::{Bus, Effect, Follow, Mixer, Play, Sound};

use crate::fixture::*;

#[test]
fn a_stream_goes_round_its_loop_points_sample_for_sample() {
    let decoded: Vec<_> = Sound::decode("a", SWEEP).unwrap().samples().collect();
    for (start, end) in [(0, 44_100), (1, 700), (10_007, 30_011), (44_000, 44_100)] {
        let [from, to] = [start, end].map(|frame| frame as f64 / 44_100.0);
        let sound = Sound::stream("a", SWEEP).unwrap().with_loop(from, Some(to)).unwrap();
        assert!(sound.is_streamed());
        let mut mixer = Mixer::offline(44_100);
        play(&mut mixer, &sound, Play::music());
        let expected = decoded[..end].iter().chain(decoded[start..end].iter().cycle());
        let mix = render(&mut mixer, 1.3);
        let wrong = mix[Mixer::LATENCY..].iter().zip(expected).position(|(a, b)| a != b);
        assert_eq!(wrong, None, "from {start} to {end}");
    }
}

#[test]
fn a_layer_follows_its_curve_at_its_pace() {
    let follow = Follow::new("danger", [(0.2, 0.0), (0.6, 1.0)]).with_seconds(2.0);
    let music = Sound::layered("a", [(&steady(0.1), None), (&steady(0.8), Some(follow))]).unwrap();
    let mut mixer = mixer();
    play(&mut mixer, &music, Play::music());
    assert_eq!(settled(&mut mixer), [0.1; 2]);
    mixer.set_parameter("danger", 0.4);
    let mix = left(&mut mixer, 1.5);
    assert_near([mix[4000], mix[11_000]], [0.1 + 0.8 * 0.25, 0.1 + 0.8 * 0.5], 1e-3);
}

#[test]
fn a_layer_that_has_been_silent_comes_in_on_the_very_sample() {
    let streamed = Sound::stream("a", SWEEP).unwrap();
    let opposite = streamed.samples().flatten().map(|it| -it).collect();
    let opposite = Sound::from_samples("b", 44_100, 2, opposite).unwrap();
    let follow = Follow::new("on", []).with_seconds(0.0);
    let music = Sound::layered("c", [(&opposite, None), (&streamed, Some(follow))]).unwrap();
    let mut mixer = mixer();
    play(&mut mixer, &music, Play::music().with_pitch(1.13));
    assert!(left(&mut mixer, 1.37).iter().any(|it| *it > 0.4));
    mixer.set_parameter("on", 1.0);
    assert!(left(&mut mixer, 1.0)[200..].iter().all(|it| *it == 0.0));
}

#[test]
fn layers_and_loops_that_cannot_play_are_refused() {
    let (short, sweep) = (steady(0.0), Sound::load("sweep.ogg", SWEEP).unwrap());
    let error = Sound::layered("theme", [(&short, None), (&sweep, None)]).unwrap_err().to_string();
    assert!(error.ends_with("test has 8000 Hz and sweep.ogg has 44100 Hz"), "{error}");
    for (start, end) in [(1.0, 1.0), (-1.0, 0.5), (0.0, 2.0), (f64::NAN, 0.5), (0.0, f64::NAN)] {
        assert!(short.clone().with_loop(start, Some(end)).is_err(), "{start} to {end}");
    }
}

#[test]
fn the_same_calls_give_the_same_samples() {
    let run = || {
        let (mut mixer, reverb) =
            (mixer(), Effect::Reverb { feedback: 0.8, damping: 0.2, mix: 0.3 });
        mixer.set_bus(Bus::MUSIC, &Bus::default().with_effect(reverb)).unwrap();
        play(&mut mixer, &Sound::stream("a", SWEEP).unwrap(), Play::music().with_fade_in(0.1));
        render(&mut mixer, 0.3)
    };
    assert!(run() == run() && run()[2000] != [0.0; 2]);
}
