use windback_input::Key::*;
use windback_input::{ActionFrame, Binding, Button, InputMap, MouseButton, RawEvent, Source};
use windback_math::{Vec2, Vec3};

use crate::rig::{DT, Rig, down, motion, up, wheel};

#[test]
fn several_keys_make_one_button() {
    let mut rig = Rig::new([Space, Enter]);
    assert_eq!(rig.flags(&[down(Space)]), "PH");
    assert_eq!(rig.flags(&[down(Enter), down(Space)]), "H");
    assert_eq!(rig.tick(&[]).value(), 1.0);
    assert_eq!(rig.flags(&[up(Space)]), "H");
    assert_eq!(rig.flags(&[up(Enter)]), "R");
    assert_eq!(rig.flags(&[up(Enter), down(Q)]), "");
}

#[test]
fn like_directions_do_not_add_and_opposite_ones_cancel() {
    let arrows = Binding::axis2([ArrowLeft, ArrowRight, ArrowDown, ArrowUp]);
    let mut rig = Rig::new([Binding::axis2([A, D, S, W]), arrows]);
    assert_eq!(rig.tick(&[down(W), down(ArrowUp), down(A)]).vec2(), Vec2::new(-1.0, 1.0));
    assert_eq!(rig.tick(&[down(ArrowRight)]).vec2(), Vec2::Y);
    assert_eq!(rig.tick(&[down(ArrowDown), down(S)]).vec2(), Vec2::ZERO);
}

#[test]
fn six_keys_make_three_scaled_axes_with_forward_along_negative_z() {
    let fly = Binding::axis3([A, D, Q, E, W, S]).scale_axes(Vec3::new(2.0, -3.0, 4.0));
    let mut rig = Rig::new([fly]);
    assert_eq!(rig.tick(&[down(D), down(E), down(W)]).vec3(), Vec3::new(2.0, -3.0, -4.0));
}

#[test]
fn motion_counts_only_while_the_modifier_is_down_even_within_a_tick() {
    let right = |pressed| RawEvent::MouseButton { button: MouseButton::Right, pressed };
    let mut rig = Rig::new([Binding::new(Source::MouseMotion).scale(0.5).hold(MouseButton::Right)]);
    let events = [motion(1.0, 1.0), right(true), motion(2.0, 4.0), right(false), motion(8.0, 8.0)];
    assert_eq!(rig.tick(&events).vec2(), Vec2::new(1.0, 2.0));
    assert_eq!(rig.tick(&[]).vec2(), Vec2::ZERO);
}

#[test]
fn a_chord_needs_its_keys_down_together_on_either_side() {
    let mut rig = Rig::new([Binding::button(S).hold(Button::Control)]);
    assert_eq!(rig.flags(&[down(S), up(S), down(ControlRight)]), "");
    assert_eq!(rig.flags(&[down(S), up(ControlRight)]), "PH");
    assert_eq!(rig.flags(&[]), "R");
    assert_eq!(rig.flags(&[down(ControlLeft)]), "PH");
}

#[test]
fn single_axes_of_the_mouse_add_to_keys() {
    let events = [motion(1.0, 2.0), wheel(4.0, 8.0), down(D)];
    let sources =
        [(Source::MouseX, 1.0), (Source::MouseY, 2.0), (Source::WheelX, 4.0), (Source::Wheel, 8.0)];
    for (source, value) in sources {
        let mut rig = Rig::new([source.into(), Binding::axis(A, D).scale(100.0)]);
        assert_eq!(rig.tick(&events).vec3(), Vec3::X * (100.0 + value));
    }
}

#[test]
fn each_whole_notch_of_the_wheel_is_a_press() {
    let mut rig = Rig::new([Button::WheelUp]);
    assert_eq!(rig.tick(&[wheel(0.0, 0.75)]).presses(), 0);
    assert_eq!(rig.tick(&[wheel(0.0, 0.75)]).presses(), 1);
    assert_eq!(rig.tick(&[wheel(0.0, -2.5)]).presses(), 0);
    assert_eq!(rig.tick(&[wheel(0.0, 3.0)]).presses(), 3);
    assert_eq!(rig.tick(&[wheel(0.0, 1e30)]).presses(), 255);
}

#[test]
fn the_cursor_keeps_its_last_place_after_it_leaves() {
    let at = |x, y| RawEvent::CursorMoved { position: Vec2::new(x, y) };
    let mut rig = Rig::new([Source::Cursor]);
    assert_eq!(rig.flags(&[at(1.0, 1.0), at(30.0, 40.0)]), "PH");
    assert_eq!(rig.flags(&[RawEvent::CursorLeft]), "R");
    assert_eq!(rig.tick(&[at(f32::NAN, 0.0)]).vec2(), Vec2::new(30.0, 40.0));
}

#[test]
fn values_stay_finite() {
    let mut rig = Rig::new([Source::MouseMotion]);
    let events = [motion(f32::NAN, 1.0), motion(f32::MAX, 2.0), motion(f32::MAX, 3.0)];
    assert_eq!(rig.tick(&events).vec2(), Vec2::new(f32::MAX, 5.0));
    let mut rig = Rig::new([Binding::button(A).scale(f32::NAN)]);
    assert_eq!(rig.tick(&[down(A)]).vec3(), Vec3::ZERO);
}

#[test]
fn an_unknown_name_is_idle_and_can_be_told_from_an_idle_one() {
    let mut rig = Rig::new([Space]);
    assert!(rig.tick(&[]).is_known());
    rig.tick(&[down(Space)]);
    let typo = rig.actions.get("ti");
    assert!(!typo.is_known() && !typo.held() && typo.value() == 0.0);
}

#[test]
fn merging_replaces_the_bindings_of_shared_actions() {
    let mut map = InputMap::new().with("jump", Space).with("jump", Space).with("fire", F);
    map.merge(InputMap::new().with("fire", G).with("turn", Binding::axis(A, D)));
    assert_eq!(map.bindings("jump").unwrap(), [Space.into()]);
    assert_eq!(map.bindings("fire").unwrap(), [G.into()]);
    assert_eq!(["jump", "turn", "other"].map(|name| map.axes(name)), [Some(0), Some(1), None]);
}

#[test]
fn a_new_map_keeps_held_keys_and_gathered_presses() {
    let mut rig = Rig::new([Space]);
    rig.tick(&[down(Space), down(A)]);
    rig.collector.set_map(rig.collector.map().clone().with("added", A));
    assert_eq!(rig.flags(&[]), "H");
    assert!(rig.actions.get("added").held());

    [up(Space), down(Space)].iter().for_each(|event| rig.collector.push(event));
    rig.collector.set_map(InputMap::new().with("it", Space));
    assert_eq!(rig.flags(&[]), "PHR");
    assert!(!rig.actions.get("added").is_known());
}

#[test]
fn a_frame_made_by_hand_presses_once_and_holds() {
    let mut rig = Rig::new([Space]);
    let mut frame = ActionFrame::idle(rig.collector.map().names());
    assert!(!frame.hold("other", Vec3::X) && frame.is_idle());
    assert!(frame.hold("it", Vec3::X));
    let pressed = [(); 2].map(|()| {
        rig.actions.advance(&frame, DT);
        rig.actions.get("it").pressed()
    });
    assert_eq!((pressed, rig.actions.get("it").value()), ([true, false], 1.0));
}

#[test]
fn every_button_has_a_name_of_its_own() {
    assert!(Button::all().all(|button| Button::from_name(button.name()) == Some(button)));
}
