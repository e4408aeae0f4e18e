use windback_input::PadButton::{LeftTrigger, RightTrigger, South, Start};
use windback_input::{Binding, DeadZone, InputMap, Key, PadId, RawEvent, Source};
use windback_math::{Rng, Vec2};

use crate::rig::{Rig, down, pad, stick};

fn plug(pad: u32) -> RawEvent {
    RawEvent::PadConnected { pad: PadId(pad) }
}

fn unplug(pad: u32) -> RawEvent {
    RawEvent::PadDisconnected { pad: PadId(pad) }
}

fn players(count: usize) -> Rig {
    let mut map = InputMap::new().with("it", South).with("it", Key::Space);
    map.bind("it", Binding::button(Key::Enter).player(1));
    map.set_players(count);
    Rig::of(map)
}

fn holders(rig: &mut Rig, events: &[RawEvent]) -> Vec<usize> {
    rig.tick(events);
    (0..10).filter(|&player| rig.actions.of(player, "it").held()).collect()
}

fn seats(rig: &mut Rig, events: &[RawEvent]) -> [Option<u32>; 2] {
    rig.tick(events);
    [0, 1].map(|player| rig.collector.pads(player).next().map(|pad| pad.0))
}

#[test]
fn a_radial_dead_zone_keeps_the_direction_and_has_no_jump_at_its_edge() {
    let mut rig =
        Rig::new([Binding::new(Source::LEFT_STICK).dead_zone(DeadZone::radial(0.2).outer(0.9))]);
    let mut rng = Rng::new(3);
    for _ in 0..500 {
        let raw = Vec2::new(rng.range(-1.0..1.0), rng.range(-1.0..1.0));
        rig.tick(&stick(0, raw.x, raw.y));
        let it = rig.tick(&[]);
        let expected = raw.normalize() * ((raw.length() - 0.2) / 0.7).clamp(0.0, 1.0);
        assert!(it.vec2().abs_diff_eq(expected, 1e-5), "{raw}: {}", it.vec2());
        assert_eq!(it.held(), raw.length() > 0.2);
    }
}

#[test]
fn an_axial_dead_zone_judges_each_axis_alone() {
    let mut rig = Rig::new([Binding::new(Source::LEFT_STICK).dead_zone(DeadZone::axial(0.25))]);
    assert_eq!(rig.tick(&stick(0, 0.2, -0.625)).vec2(), Vec2::new(0.0, -0.5));
}

#[test]
fn a_drifting_stick_is_idle_unless_the_dead_zone_is_taken_away() {
    assert_eq!(Rig::new([Source::LEFT_STICK]).flags(&stick(0, 0.1, -0.1)), "");
    let raw = Binding::new(Source::LEFT_STICK).dead_zone(DeadZone::radial(0.0));
    assert_eq!(Rig::new([raw]).tick(&stick(0, 0.125, 0.0)).value(), 0.125);
}

#[test]
fn a_value_is_normalized_and_curved_before_it_is_scaled() {
    let raw = Binding::new(Source::LEFT_STICK).dead_zone(DeadZone::radial(0.0));
    let mut rig = Rig::new([raw.curve(2.0).scale(8.0).invert_y()]);
    assert!(rig.tick(&stick(0, 0.3, 0.4)).vec2().abs_diff_eq(Vec2::new(1.2, -1.6), 1e-5));
    let mut rig =
        Rig::new([Binding::axis2([Key::A, Key::D, Key::S, Key::W]).normalize().scale(3.0)]);
    assert!((rig.tick(&[down(Key::W), down(Key::D)]).vec2().length() - 3.0).abs() < 1e-5);
}

#[test]
fn a_stick_and_keys_together_push_no_harder_than_the_stronger() {
    let mut rig =
        Rig::new([Binding::axis2([Key::A, Key::D, Key::S, Key::W]), Source::LEFT_STICK.into()]);
    rig.tick(&stick(0, 0.0, 0.7));
    assert_eq!(rig.tick(&[down(Key::W)]).vec2(), Vec2::Y);
}

#[test]
fn a_trigger_has_a_value_before_it_is_held_and_does_not_chatter_at_its_threshold() {
    let mut rig = Rig::new([Binding::button(RightTrigger).dead_zone(DeadZone::radial(0.0))]);
    let mut pull =
        |value| (rig.flags(&[pad(0, RightTrigger, value)]), rig.actions.get("it").value());
    for (value, flags) in
        [(0.25, ""), (0.5, "PH"), (0.45, "H"), (0.55, "H"), (0.35, "R"), (0.45, "")]
    {
        assert_eq!(pull(value), (flags.into(), value));
    }
}

#[test]
fn a_pull_shorter_than_a_tick_is_one_press_at_its_deepest() {
    let mut rig = Rig::new([Binding::axis(LeftTrigger, RightTrigger)]);
    let it = rig.tick(&[0.5, 1.0, 0.5, 0.0].map(|value| pad(0, LeftTrigger, value)));
    assert_eq!((it.presses(), it.value()), (1, -1.0));
    assert_eq!(rig.flags(&[pad(0, LeftTrigger, f32::NAN)]), "R");
}

#[test]
fn a_lone_player_may_pick_up_any_pad() {
    let mut rig = Rig::new([South]);
    assert_eq!(rig.flags(&[plug(4), plug(9), pad(9, South, 1.0)]), "PH");
    assert_eq!(rig.flags(&[unplug(4)]), "H");
    assert!(rig.actions.pad(0).is_connected());
}

#[test]
fn each_player_has_a_pad_and_a_part_of_the_keyboard() {
    let mut rig = players(3);
    assert_eq!(holders(&mut rig, &[plug(7), plug(8), plug(9), pad(9, South, 1.0)]), [2]);
    assert_eq!(holders(&mut rig, &[down(Key::Enter)]), [1, 2]);
    assert_eq!(holders(&mut rig, &[RawEvent::FocusLost, down(Key::Space)]), [0]);
    assert!(rig.actions.of(usize::MAX, "it").is_known() && !rig.actions.pad(99).is_connected());
}

#[test]
fn an_unplugged_pad_lets_go_and_gets_its_player_back() {
    let mut rig = players(2);
    assert_eq!(holders(&mut rig, &[plug(0), plug(1), pad(1, South, 1.0)]), [1]);
    assert_eq!(holders(&mut rig, &[unplug(0), unplug(1)]), []);
    assert!(rig.actions.of(1, "it").released() && rig.actions.pad(1).unplugged());
    assert_eq!(seats(&mut rig, &[plug(1)]), [None, Some(1)]);
    assert!(rig.actions.pad(1).plugged() && !rig.actions.pad(0).unplugged());
    assert_eq!(holders(&mut rig, &[]), []);
    assert!(rig.actions.pad(1).is_connected() && !rig.actions.pad(1).plugged());
}

#[test]
fn a_spare_pad_stands_in_only_when_it_is_pressed_and_then_keeps_the_seat() {
    let mut rig = players(2);
    assert_eq!(
        seats(&mut rig, &[plug(0), plug(1), plug(2), pad(2, Start, 1.0)]),
        [Some(0), Some(1)]
    );
    assert_eq!(seats(&mut rig, &[unplug(0), pad(2, RightTrigger, 0.1)]), [None, Some(1)]);
    assert_eq!(holders(&mut rig, &[pad(2, South, 1.0)]), [0]);
    assert_eq!(seats(&mut rig, &[plug(0)]), [Some(2), Some(1)]);
    assert_eq!(rig.collector.pads(0).count(), 1);
}

#[test]
fn pads_are_shared_out_when_a_game_gains_a_player() {
    let mut rig = Rig::new([South]);
    rig.tick(&[plug(5), plug(6)]);
    rig.collector.set_map(players(2).collector.map().clone());
    assert_eq!(seats(&mut rig, &[]), [Some(5), Some(6)]);
}
