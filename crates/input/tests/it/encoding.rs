use windback_input::Key::*;
use windback_input::{
    ActionFrame, ActionNames, Actions, Binding, Collector, DecodeError, InputMap, PadButton,
    RawEvent, Source,
};
use windback_math::{Rng, Vec3};

use crate::rig::{DT, down, motion, pad, up};

fn collector() -> Collector {
    let map = InputMap::new().with("a", Space).with("b", Binding::axis2([A, D, S, W]));
    Collector::new(map.with("c", Source::MouseMotion))
}

fn bytes_of(frame: &ActionFrame) -> Vec<u8> {
    let mut bytes = Vec::new();
    frame.encode(&mut bytes);
    bytes
}

fn busy_frame() -> ActionFrame {
    let mut collector = collector();
    for event in [down(Space), up(Space), down(Space), down(A), down(W), motion(0.0, 2.5)] {
        collector.push(&event);
    }
    collector.drain(DT)
}

#[test]
fn the_bytes_are_those_that_the_manual_gives() {
    let frame = busy_frame();
    let mut names = Vec::new();
    frame.names().encode(&mut names);
    assert_eq!(names, [2, 3, 1, b'a', 1, b'b', 1, b'c']);
    let (a, b) = ([0, 0b00_00_01_11, 2], [1, 0b00_01_10_10]);
    let c = [2, 0b00_11_00_10, 0x00, 0x00, 0x20, 0x40];
    assert_eq!(bytes_of(&frame), [&[6][..], &a, &b, &c].concat());
    assert_eq!(bytes_of(&collector().drain(DT)), [0]);
}

#[test]
fn a_second_players_actions_follow_the_firsts_and_pads_cost_one_byte() {
    let mut map = InputMap::new().with("a", Space).with("b", PadButton::South);
    map.set_players(2);
    let mut collector = Collector::new(map);
    collector.push(&pad(0, PadButton::North, 0.0));
    collector.push(&pad(1, PadButton::South, 1.0));
    let frame = collector.drain(DT);
    let bytes = bytes_of(&frame);
    assert_eq!(bytes, [3, 0b11, 3, 0b01_10]);
    let decode = |mut bytes: &[u8]| ActionFrame::decode(frame.names(), &mut bytes);
    assert_eq!(decode(&bytes), Ok(frame.clone()));
    assert!(matches!(decode(&[1, 0]), Err(DecodeError::Damaged(_))));
    assert!(decode(&[2, 15, 1]).is_ok(), "the eighth player's last action");
    assert!(matches!(decode(&[2, 16, 1]), Err(DecodeError::Damaged(_))));
}

#[test]
fn a_recording_replays_exactly_without_the_map() {
    let (mut rng, mut collector) = (Rng::new(1), collector());
    let (mut bytes, mut live, mut history) = (Vec::new(), Actions::new(), Vec::new());
    collector.map().names().encode(&mut bytes);
    for _ in 0..2000 {
        for _ in 0..rng.below(6) {
            let key = *rng.pick(&[Space, A, D, S, W]).unwrap();
            collector.push(&RawEvent::Key { key, pressed: rng.chance(0.4) });
            collector.push(&motion(rng.range(-9.0..9.0), rng.below(3) as f32 - 1.0));
        }
        let frame = collector.drain(DT);
        frame.encode(&mut bytes);
        live.advance(&frame, DT);
        history.push((frame, live.clone()));
    }
    let (mut rest, mut replayed) = (bytes.as_slice(), Actions::new());
    let names = ActionNames::decode(&mut rest).unwrap();
    for (frame, actions) in history {
        let decoded = ActionFrame::decode(&names, &mut rest).unwrap();
        replayed.advance(&decoded, DT);
        assert_eq!((&decoded, &replayed), (&frame, &actions));
    }
    assert!(rest.is_empty());
}

#[test]
fn hundreds_of_actions_and_negative_zero_survive() {
    let names = ActionNames::new((0..300).map(|n| format!("é{n:03}")));
    let mut frame = ActionFrame::idle(names.clone());
    assert!(frame.hold("é299", Vec3::new(-0.0, 0.5, -1.0)));
    let mut bytes = Vec::new();
    names.encode(&mut bytes);
    frame.encode(&mut bytes);
    let mut rest = bytes.as_slice();
    let names = ActionNames::decode(&mut rest).unwrap();
    assert_eq!(ActionFrame::decode(&names, &mut rest), Ok(frame.clone()));
    let mut actions = Actions::new();
    actions.advance(&frame, DT);
    assert_eq!(actions.get("é299").value().to_bits(), 0);
}

#[test]
fn a_cut_frame_is_truncated_and_consumes_nothing() {
    let frame = busy_frame();
    let bytes = bytes_of(&frame);
    for length in 0..bytes.len() {
        let mut rest = &bytes[..length];
        assert_eq!(ActionFrame::decode(frame.names(), &mut rest), Err(DecodeError::Truncated));
        assert_eq!(rest.len(), length);
    }
}

#[test]
fn damaged_bytes_are_refused_or_are_the_one_encoding_of_some_frame() {
    let frame = busy_frame();
    let mut refused = 0;
    for place in 0..bytes_of(&frame).len() {
        for byte in 0..=255 {
            let mut bytes = bytes_of(&frame);
            bytes[place] = byte;
            let mut rest = bytes.as_slice();
            match ActionFrame::decode(frame.names(), &mut rest) {
                Ok(other) => assert_eq!(bytes_of(&other), bytes[..bytes.len() - rest.len()]),
                Err(_) => refused += 1,
            }
        }
    }
    assert!(refused > 1000);
    let not_a_number = [2, 0, 0b11_01, 0, 0, 0xc0, 0x7f];
    assert_eq!(
        ActionFrame::decode(frame.names(), &mut &not_a_number[..]),
        Err(DecodeError::Damaged("a value is not finite"))
    );
}

#[test]
fn damaged_names_are_refused() {
    let decode = |mut bytes: &[u8]| ActionNames::decode(&mut bytes).unwrap_err();
    assert_eq!(decode(&[3, 0]), DecodeError::Version(3));
    assert_eq!(decode(&[2, 0xff, 0xff, 0xff, 0x7f]), DecodeError::Truncated);
    assert_eq!(decode(&[2, 1, 9, b'a']), DecodeError::Truncated);
    assert!(matches!(decode(&[2, 1, 1, 0xff]), DecodeError::Damaged(_)));
    assert!(matches!(decode(&[2, 2, 1, b'b', 1, b'a']), DecodeError::Damaged(_)));
}
