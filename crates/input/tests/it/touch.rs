use windback_input::TouchPhase::{self, Cancelled, Ended, Moved, Started};
use windback_input::{Binding, InputMap, RawEvent, Region, Source};
use windback_math::Vec2;

use crate::rig::Rig;

fn touch(finger: u64, phase: TouchPhase, x: f32, y: f32) -> RawEvent {
    RawEvent::Touch { finger, phase, position: Vec2::new(x, y) }
}

/// A screen of 2000 by 1000, with a stick on the left and a button in the lower right corner.
fn rig() -> Rig {
    let within = |source, region| Binding::new(source).region(region);
    let map = InputMap::new()
        .with("walk", within(Source::TouchStick, Region::new(0.0, 0.0, 0.3, 1.0)))
        .with("jump", within(Source::Touch, Region::new(0.9, 0.8, 1.0, 1.0)))
        .with("look", Source::Drag)
        .with("zoom", Source::Pinch)
        .with("pick", Source::Tap);
    let mut rig = Rig::of(map);
    rig.tick(&[RawEvent::Resized { size: Vec2::new(2000.0, 1000.0) }]);
    rig
}

#[test]
fn three_fingers_walk_jump_and_look_at_once_each_keeping_what_it_landed_on() {
    let mut rig = rig();
    let land = [(1, 200.0, 500.0), (2, 2000.0, 1000.0), (3, 1000.0, 500.0)];
    assert_eq!(rig.held(&land.map(|(id, x, y)| touch(id, Started, x, y))), "jump");
    let slide = [(1, 200.0, 100.0), (2, 1500.0, 900.0), (3, 1030.0, 490.0)];
    assert_eq!(rig.held(&slide.map(|(id, x, y)| touch(id, Moved, x, y))), "jump look walk");
    assert_eq!(rig.actions.get("walk").vec2(), Vec2::Y);
    assert_eq!(rig.actions.get("look").vec2(), Vec2::new(30.0, -10.0));
    assert_eq!(rig.held(&[touch(2, Ended, 1500.0, 900.0)]), "walk");
    assert_eq!(rig.held(&[RawEvent::FocusLost]), "");
}

#[test]
fn a_tap_is_short_and_still_and_tells_where_it_was() {
    let mut rig = rig();
    let land = || touch(1, Started, 900.0, 400.0);
    let mut picks = |ticks, end: RawEvent| {
        rig.tick(&[land()]);
        (0..ticks).for_each(|_| _ = rig.tick(&[]));
        rig.tick(&[end]);
        let pick = rig.actions.get("pick");
        pick.pressed().then(|| pick.vec2().to_array())
    };
    assert_eq!(picks(5, touch(1, Ended, 910.0, 400.0)), Some([900.0, 400.0]));
    assert_eq!(picks(30, touch(1, Ended, 900.0, 400.0)), None);
    assert_eq!(picks(5, touch(1, Ended, 990.0, 400.0)), None);
    assert_eq!(picks(5, touch(1, Cancelled, 900.0, 400.0)), None);
    assert_eq!(
        rig.held(&[touch(1, Started, 1990.0, 990.0), touch(1, Ended, 1990.0, 990.0)]),
        "jump"
    );
    rig.collector.push_taken(&land());
    assert_eq!(rig.held(&[touch(1, Ended, 905.0, 400.0)]), "");
}

#[test]
fn a_pinch_counts_doublings_and_a_second_finger_makes_no_jump() {
    let mut rig = rig();
    assert_eq!(rig.held(&[touch(1, Started, 950.0, 500.0), touch(2, Started, 1050.0, 500.0)]), "");
    assert_eq!(rig.held(&[touch(1, Moved, 800.0, 500.0), touch(2, Moved, 1200.0, 500.0)]), "zoom");
    assert!((rig.actions.get("zoom").value() - 2.0).abs() < 1e-5);
    assert_eq!(rig.held(&[touch(1, Ended, 800.0, 500.0), touch(2, Moved, 1100.0, 500.0)]), "look");
}

#[test]
fn fingers_are_numbered_as_they_landed() {
    let mut rig = Rig::new([Source::Finger(1)]);
    assert_eq!(rig.flags(&[touch(9, Started, 1.0, 2.0), touch(7, Moved, 0.0, 0.0)]), "");
    assert_eq!(rig.tick(&[touch(4, Started, 30.0, 40.0)]).vec2(), Vec2::new(30.0, 40.0));
    assert_eq!(rig.flags(&[touch(9, Ended, 1.0, 2.0)]), "R");
}
