use windback_input::Key::*;
use windback_input::{Binding, InputMap, RawEvent, Trigger};

use crate::rig::{Rig, down, up};

/// The ticks, from 1, in which the action is held, for a key that is down in the first `ticks`.
fn held_in(trigger: Trigger, ticks: u32) -> Vec<u32> {
    let mut rig = Rig::new([Binding::button(E).trigger(trigger)]);
    let events = |tick| [if tick <= ticks { down(E) } else { up(E) }];
    (1..ticks + 5).filter(|&tick| rig.tick(&events(tick)).held()).collect()
}

#[test]
fn each_trigger_fires_in_its_own_ticks() {
    assert_eq!(held_in(Trigger::Down, 3), [1, 2, 3]);
    assert_eq!(held_in(Trigger::Press, 3), [1]);
    assert_eq!(held_in(Trigger::Release, 3), [4]);
    assert_eq!(held_in(Trigger::Change, 3), [1, 4]);
    assert_eq!(held_in(Trigger::Hold(0.5), 32), [30, 31, 32]);
}

#[test]
fn a_press_of_any_length_is_a_tap_or_a_hold_and_never_both() {
    for ticks in 1..25 {
        let (tap, hold) = (held_in(Trigger::Tap(0.2), ticks), held_in(Trigger::Hold(0.2), ticks));
        assert_eq!((tap.len(), hold.is_empty()), (usize::from(ticks < 12), ticks < 12), "{ticks}");
    }
}

#[test]
fn losing_the_focus_is_no_release() {
    let mut rig = Rig::new([Binding::button(E).trigger(Trigger::Release)]);
    assert_eq!(rig.tick(&[down(E), up(E), down(E), up(E), down(E)]).presses(), 2);
    assert_eq!(rig.flags(&[RawEvent::FocusLost]), "R");
}

#[test]
fn an_action_tells_of_change_and_of_how_long_it_was_held() {
    let mut rig = Rig::of(InputMap::new().with("it", Binding::axis(A, D)));
    assert!(rig.tick(&[down(A)]).changed() && !rig.tick(&[]).changed());
    let reached: Vec<_> = (3..=60).filter(|_| rig.tick(&[]).held_for(0.5)).collect();
    assert_eq!(reached, [30]);
    let it = rig.tick(&[up(A)]);
    assert!(it.released() && it.changed() && (it.seconds() - 1.0).abs() < 1e-5);
    assert_eq!(rig.tick(&[]).seconds(), 0.0);
    assert!(rig.tick(&[down(D)]).held_for(0.0) && !rig.tick(&[]).held_for(0.0));
}
