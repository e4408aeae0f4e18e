use windback_input::{
    ActionFrame, Binding, Button, Consume, Controls, InputContext, InputMap, Key, PadAxis,
    PadButton, PadId, RawEvent, Region, Source, TouchPhase, Trigger,
};
use windback_math::{Rng, Vec2};

use crate::rig::{DT, Rig, motion, pad, stick, up, wheel};

const KEYS: [Key; 3] = [Key::A, Key::B, Key::ControlLeft];
const PAD: [PadButton; 2] = [PadButton::South, PadButton::LeftTrigger];

fn one<T: Copy>(rng: &mut Rng, of: &[T]) -> T {
    *rng.pick(of).unwrap()
}

fn binding(rng: &mut Rng) -> Binding {
    let buttons = [
        Key::A.into(),
        Key::B.into(),
        Button::Control,
        Button::WheelUp,
        PAD[0].into(),
        PAD[1].into(),
    ];
    let [a, b, held] = [(); 3].map(|()| one(rng, &buttons));
    let touch =
        one(rng, &[Source::Touch, Source::TouchStick, Source::Tap, Source::Drag, Source::Pinch]);
    let sources =
        [Source::Button(a), Source::Axis([a, b]), Source::LEFT_STICK, Source::Wheel, touch];
    let mut it = Binding::new(one(rng, &sources));
    it.trigger = one(rng, &[Trigger::Down, Trigger::Release, Trigger::Change, Trigger::Hold(0.03)]);
    it.hold.extend(rng.chance(0.3).then_some(held));
    it.region = Region::new(0.0, 0.0, one(rng, &[0.5, 1.0]), 1.0);
    (it.mask, it.always, it.player) =
        (rng.chance(0.5), rng.chance(0.1), one(rng, &[None, Some(1)]));
    it
}

fn map(rng: &mut Rng) -> InputMap {
    let mut map = InputMap::new();
    (0..rng.below(8)).for_each(|_| map.bind(one(rng, &["a", "b", "c"]), binding(rng)));
    for name in ["x", "y"] {
        let consume = one(rng, &[Consume::Bound, Consume::All, Consume::Nothing]);
        let context = InputContext::new(one(rng, &[-1, 1, 2])).consume(consume);
        map.add_context(name, context.with(name, binding(rng)));
    }
    map.set_players(1 + rng.below(3));
    map
}

fn event(rng: &mut Rng) -> RawEvent {
    let (id, value) = (rng.below(3) as u32, one(rng, &[0.0, 0.0, 0.3, 1.0, -1.0, 1e30, f32::NAN]));
    match rng.below(12) {
        0..4 => RawEvent::Key { key: one(rng, &KEYS), pressed: rng.chance(0.5) },
        4 | 5 => pad(id, one(rng, &PAD), value),
        6 => RawEvent::PadAxis { pad: PadId(id), axis: PadAxis::LeftX, value },
        7 => RawEvent::PadDisconnected { pad: PadId(id) },
        8 => {
            if value > 1.0 {
                motion(value, 0.0)
            } else {
                wheel(0.0, value)
            }
        }
        _ => RawEvent::Touch {
            finger: id.into(),
            phase: one(rng, &[TouchPhase::Started, TouchPhase::Moved, TouchPhase::Ended]),
            position: Vec2::new(1000.0 * value, rng.range(0.0..700.0)),
        },
    }
}

#[test]
fn whatever_has_happened_nothing_stays_held_once_the_hands_are_off() {
    let mut busy_frames = 0;
    for seed in 0..150 {
        let rng = &mut Rng::new(seed);
        let (mut rig, mut controls) = (Rig::of(map(rng)), Controls::default());
        for _ in 0..150 {
            match rng.below(20) {
                0 => rig.collector.set_map(map(rng)),
                1 | 2 => {
                    controls.set_context_of(rng.below(2), one(rng, &["x", "y"]), rng.chance(0.6));
                    rig.collector.set_controls(&controls);
                }
                3 | 4 => rig.collector.push_taken(&event(rng)),
                5..9 => {
                    let (frame, mut bytes) = (rig.collector.drain(DT), Vec::new());
                    frame.encode(&mut bytes);
                    assert_eq!(
                        ActionFrame::decode(frame.names(), &mut &bytes[..]).as_ref(),
                        Ok(&frame)
                    );
                    rig.actions.advance(&frame, DT);
                    busy_frames += u32::from(!frame.is_idle());
                }
                _ => rig.collector.push(&event(rng)),
            }
        }
        rig.tick(&KEYS.map(up));
        for id in 0..3 {
            let (finger, phase, position) = (id.into(), TouchPhase::Ended, Vec2::ZERO);
            rig.tick(&[RawEvent::Touch { finger, phase, position }]);
            rig.tick(&[PAD.map(|button| pad(id, button, 0.0)), stick(id, 0.0, 0.0)].concat());
        }
        rig.tick(&[]);
        assert!(rig.collector.drain(DT).is_idle(), "seed {seed}");
    }
    assert!(busy_frames > 500, "{busy_frames}");
}
