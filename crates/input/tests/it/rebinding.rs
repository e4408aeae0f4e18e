use windback_input::Key::*;
use windback_input::{
    Binding, Button, Device, Heard, InputContext, InputMap, PadButton, RawEvent, RebindError,
    Rebinds, Slot, Source,
};

use crate::rig::{down, motion, pad, stick, up};

fn defaults() -> InputMap {
    let mut map =
        InputMap::new().with("jump", Space).with("jump", PadButton::South).with("fire", F);
    map.bind("walk", Binding::axis2([A, D, S, W]).normalize());
    map.bind("look", Source::MouseMotion);
    map.add_context("menu", InputContext::new(1).with("choose", Space));
    map
}

/// The action's bindings for the slot's device once the events have been heard.
fn listen(rebinds: &mut Rebinds, slot: Slot, events: &[RawEvent]) -> String {
    rebinds.listen(slot.clone()).unwrap();
    assert!(!rebinds.hear(&RawEvent::CursorLeft));
    assert!(events.iter().all(|event| rebinds.hear(event) == (*event != RawEvent::FocusLost)));
    assert!(rebinds.listening().is_none() && !rebinds.hear(&RawEvent::FocusLost));
    let bindings = rebinds.bindings(&slot.action, slot.device).map(Binding::to_string);
    bindings.collect::<Vec<_>>().join("; ")
}

#[test]
fn listening_takes_the_next_new_press_on_the_slots_device() {
    let mut rebinds = Rebinds::new(defaults());
    // Enter chose the slot, and repeats.
    rebinds.hear(&down(Enter));
    let events = [down(Enter), up(Enter), motion(9.0, 9.0), pad(0, PadButton::North, 1.0), down(J)];
    assert_eq!(listen(&mut rebinds, Slot::keys("jump"), &events), "J");
    let events = [down(K), stick(0, 0.3, 0.0)[0].clone(), pad(0, PadButton::LeftTrigger, 0.7)];
    assert_eq!(listen(&mut rebinds, Slot::pad("jump").index(1), &events), "PadSouth; LeftTrigger");
    assert_eq!(
        listen(&mut rebinds, Slot::pad("walk").part(3), &stick(0, 0.0, 0.9)),
        "Axis2(left: None, right: None, down: None, up: LeftStickUp, normalize: true)"
    );
}

#[test]
fn the_answering_press_is_kept_until_it_ends() {
    let mut rebinds = Rebinds::new(defaults());
    listen_to(&mut rebinds, Slot::keys("jump"), &down(Escape));
    let kept = [down(Escape), down(K), down(Escape), up(Escape), down(Escape)];
    assert_eq!(kept.map(|event| rebinds.hear(&event)), [true, false, true, false, false]);

    let upward = |value| stick(0, 0.0, value)[1].clone();
    listen_to(&mut rebinds, Slot::pad("jump"), &upward(0.7));
    let kept = [1.0, 0.5, 0.0, 1.0].map(|value| rebinds.hear(&upward(value)));
    assert_eq!(kept, [true, true, false, false]);

    fn listen_to(rebinds: &mut Rebinds, slot: Slot, answer: &RawEvent) {
        rebinds.listen(slot).unwrap();
        assert!(rebinds.hear(answer) && rebinds.listening().is_none());
    }
}

#[test]
fn a_modifier_is_bound_alone_or_makes_a_shortcut_and_escape_cancels() {
    let mut rebinds = Rebinds::new(defaults());
    let mut fire = |events: &[RawEvent]| listen(&mut rebinds, Slot::keys("fire"), events);
    assert_eq!(
        fire(&[down(ControlLeft), down(S)]),
        "Button(press: S, hold: [Control], mask: true)"
    );
    assert_eq!(fire(&[down(ShiftLeft), up(ShiftLeft)]), "ShiftLeft");
    assert_eq!(fire(&[down(Escape)]), "ShiftLeft");
    assert_eq!([rebinds.take_heard(), rebinds.take_heard()], [Some(Heard::Cancelled), None]);
}

#[test]
fn the_last_device_changes_only_on_a_deliberate_press() {
    let mut rebinds = Rebinds::new(defaults());
    let ([drift, _], [push, _]) = (stick(0, 0.2, 0.0), stick(0, 0.9, 0.0));
    let devices = [drift, down(A), push, up(A), motion(1.0, 0.0)].map(|event| {
        rebinds.hear(&event);
        rebinds.last_device()
    });
    assert_eq!(
        devices,
        [None, Some(Device::Keys), Some(Device::Pad), Some(Device::Pad), Some(Device::Pad)]
    );
}

#[test]
fn a_conflict_is_found_within_a_context_and_mended_by_a_swap() {
    let mut rebinds = Rebinds::new(defaults());
    assert_eq!(rebinds.conflicts(&Slot::keys("jump")), []);
    listen(&mut rebinds, Slot::keys("jump"), &[down(W)]);
    let Some(Heard::Bound { slot, replaced, conflicts, .. }) = rebinds.take_heard() else {
        panic!()
    };
    assert_eq!(conflicts, [Slot::keys("walk").part(3)]);
    rebinds.set(&conflicts[0], replaced).unwrap();
    assert_eq!(
        rebinds.map().bindings("walk").unwrap(),
        [Binding::axis2([A, D, S, Space]).normalize()]
    );
    assert_eq!(rebinds.conflicts(&slot), []);
    rebinds.reset("walk");
    assert!(!rebinds.is_changed("walk") && rebinds.is_changed("jump"));
    rebinds.reset_all();
    assert_eq!(*rebinds.map(), defaults());
}

#[test]
fn a_change_that_cannot_be_made_is_refused_whole() {
    let mut rebinds = Rebinds::new(defaults());
    assert_eq!(rebinds.listen(Slot::keys("jmup")), Err(RebindError::UnknownAction("jmup".into())));
    for slot in [Slot::keys("look"), Slot::keys("jump").index(2), Slot::keys("walk").part(4)] {
        assert_eq!(rebinds.set(&slot, J), Err(RebindError::NoSuchSlot(slot)));
    }
    assert!(rebinds.set(&Slot::pad("jump"), J).is_err());
    assert!(
        rebinds.set_bindings("fire", Device::Keys, [Binding::button(J).scale(f32::NAN)]).is_err()
    );
    assert_eq!((rebinds.map(), rebinds.revision()), (&defaults(), 0));
}

#[test]
fn only_what_differs_is_written_and_the_rest_follows_the_game() {
    let mut rebinds = Rebinds::new(defaults());
    rebinds.set(&Slot::keys("jump"), J).unwrap();
    rebinds.set(&Slot::keys("fire"), Button::None).unwrap();
    [ArrowUp, W].into_iter().for_each(|key| rebinds.set(&Slot::keys("walk").part(3), key).unwrap());
    let lines = "        \"fire\": (keys: []),\n        \"jump\": (keys: [J]),\n";
    assert_eq!(
        rebinds.to_ron(),
        format!("(\n    format: 1,\n    rebinds: {{\n{lines}    }},\n)\n")
    );
    rebinds.set_defaults(InputMap::new().with("jump", Enter).with("jump", PadButton::East));
    assert_eq!(*rebinds.map(), InputMap::new().with("jump", PadButton::East).with("jump", J));
    assert!(rebinds.to_ron().contains("fire"), "the game may get the action back");
}

#[cfg(feature = "reflect")]
#[test]
fn a_saved_file_loads_and_a_bad_one_changes_nothing() {
    let map = || defaults().with("côté \"é\"\\", C);
    let mut rebinds = Rebinds::new(map());
    rebinds.set(&Slot::keys("côté \"é\"\\"), J).unwrap();
    let look = Binding::new(Source::MouseMotion).scale(0.37).invert_y();
    rebinds.set_bindings("look", Device::Keys, [look]).unwrap();
    let mut next_run = Rebinds::new(map());
    next_run.load("mine.ron", rebinds.to_ron().as_bytes()).unwrap();
    assert_eq!(next_run.to_ron(), rebinds.to_ron());
    for (text, error) in [
        ("(format: 2, keys: 1)", "mine.ron:1:10: this version reads format 1, not 2"),
        ("(format: 1, rebinds: {\"jump\": (key: J)})", "did you mean \"keys\"?"),
        ("(format: 1, rebinds: {\"jump\": (pad: J)})", "J does not belong under `pad`"),
    ] {
        assert!(
            next_run.load("mine.ron", text.as_bytes()).unwrap_err().to_string().contains(error)
        );
    }
    assert_eq!(next_run.to_ron(), rebinds.to_ron());
    assert_eq!(next_run.button(&Slot::keys("côté \"é\"\\")), J.into());
}
