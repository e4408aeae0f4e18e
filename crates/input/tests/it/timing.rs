use windback_input::Key::*;
use windback_input::{Actions, Binding, Collector, InputMap, RawEvent, Source};
use windback_math::{Rng, Vec2};

use crate::rig::{DT, Rig, down, motion, up};

#[test]
fn a_tap_is_held_for_one_tick_and_released_in_the_next() {
    let mut rig = Rig::new([Space]);
    assert_eq!(rig.flags(&[down(Space), up(Space)]), "PH");
    assert_eq!(rig.flags(&[down(Space), up(Space)]), "PHR");
    assert_eq!(rig.flags(&[]), "R");
    assert_eq!(rig.flags(&[]), "");
}

#[test]
fn a_tap_moves_an_axis_for_one_tick_while_another_key_is_held() {
    let mut rig = Rig::new([Binding::axis2([A, D, S, W])]);
    rig.tick(&[down(W)]);
    assert_eq!(rig.tick(&[down(D), up(D)]).vec2(), Vec2::ONE);
    assert_eq!(rig.tick(&[]).vec2(), Vec2::Y);
}

#[test]
fn losing_focus_releases_keys_and_modifiers() {
    let mut rig = Rig::new([Binding::button(W), Binding::new(Source::MouseMotion).hold(AltLeft)]);
    assert_eq!(rig.flags(&[down(W), down(AltLeft)]), "PH");
    assert_eq!(rig.flags(&[RawEvent::FocusLost, motion(1.0, 1.0)]), "R");
    assert_eq!(rig.flags(&[up(W)]), "");
    assert_eq!(rig.flags(&[down(W)]), "PH");
}

#[test]
fn every_press_and_all_motion_arrive_once_at_any_frame_rate() {
    let map = InputMap::new().with("jump", Space).with("look", Source::MouseMotion);
    // Frames a second against 60 ticks: many ticks a frame, about one, and mostly none.
    for rate in [7, 30, 60, 144, 1000] {
        let mut rng = Rng::new(rate);
        let mut collector = Collector::new(map.clone());
        let mut actions = Actions::new();
        let (mut sent, mut seen) = ((0, Vec2::ZERO), (0, Vec2::ZERO));
        let (mut is_down, mut ticks) = (false, 0);
        for frame in 1..=rate * 10 {
            for _ in 0..rng.below(4) {
                let pressed = rng.chance(0.5);
                sent.0 += u32::from(pressed && !is_down);
                is_down = pressed;
                collector.push(&RawEvent::Key { key: Space, pressed });
                let (x, y) = (rng.below(21) as f32 - 10.0, rng.below(5) as f32);
                sent.1 += Vec2::new(x, y);
                collector.push(&motion(x, y));
            }
            while ticks < frame * 60 / rate {
                ticks += 1;
                actions.advance(&collector.drain(DT), DT);
                seen.0 += actions.get("jump").presses();
                seen.1 += actions.get("look").vec2();
            }
        }
        assert!(sent.0 > 10);
        assert_eq!(seen, sent, "at {rate} frames a second");
    }
}
