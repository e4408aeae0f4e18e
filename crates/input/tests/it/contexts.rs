use windback_input::Key::*;
use windback_input::{
    Binding, Button, Consume, Controls, InputContext, InputMap, PadButton, Source, Trigger,
};

use crate::rig::{Rig, down, pad, stick, up, wheel};

fn rig(consume: Consume) -> Rig {
    let mut map =
        InputMap::new().with("jump", Space).with("pause", Escape).with("sprint", Button::Shift);
    map.bind("walk", Binding::axis2([A, D, S, W]));
    map.bind("shot", Binding::button(F12).always());
    map.bind("throw", Binding::button(G).trigger(Trigger::Release));
    let menu = InputContext::new(5).consume(consume).with("close", Escape).with("up", W);
    map.add_context("menu", menu.with("help", F12).with("more", ShiftLeft));
    map.add_context("dialog", InputContext::new(9).with("no", Escape));
    Rig::of(map)
}

fn switch(rig: &mut Rig, contexts: &[&str]) {
    let mut controls = Controls::default();
    contexts.iter().for_each(|context| controls.set_context(context, true));
    rig.collector.set_controls(&controls);
}

#[test]
fn a_context_consumes_what_it_binds_or_everything_or_nothing() {
    let keys = [Space, Escape, F12, ShiftLeft].map(down);
    assert_eq!(rig(Consume::All).held(&keys), "jump pause shot sprint", "it is off");
    for (consume, held) in [
        (Consume::Bound, "close help jump more shot"),
        (Consume::All, "close help more shot"),
        (Consume::Nothing, "close help jump more pause shot sprint"),
    ] {
        let mut rig = rig(consume);
        switch(&mut rig, &["menu"]);
        assert_eq!(rig.held(&keys), held);
    }
}

#[test]
fn the_highest_priority_has_a_key_and_an_axis_loses_only_that_direction() {
    let mut rig = rig(Consume::Bound);
    switch(&mut rig, &["menu", "dialog"]);
    assert_eq!(rig.held(&[down(Escape), down(W), down(D)]), "no up walk");
    assert_eq!(rig.actions.get("walk").vec2().to_array(), [1.0, 0.0]);
}

#[test]
fn the_key_that_opens_a_menu_does_not_close_it_but_a_held_direction_carries_on() {
    let mut rig = rig(Consume::All);
    assert_eq!(rig.held(&[down(Escape), down(D), down(G)]), "pause walk");
    switch(&mut rig, &["menu"]);
    assert_eq!(rig.held(&[down(Escape)]), "", "no repeat, and no throw");
    assert_eq!(rig.held(&[up(Escape), down(Escape)]), "close");
    switch(&mut rig, &[]);
    assert_eq!(rig.held(&[]), "walk");
    assert_eq!(rig.held(&[up(Escape), down(Escape), up(G)]), "pause walk");
}

#[test]
fn one_players_menu_leaves_the_other_playing() {
    let mut map = InputMap::new().with("jump", PadButton::South);
    map.add_context("menu", InputContext::new(1).with("choose", PadButton::South));
    map.set_players(2);
    let (mut rig, mut controls) = (Rig::of(map), Controls::default());
    controls.set_context_of(1, "menu", true);
    rig.collector.set_controls(&controls);
    assert_eq!(rig.held(&[pad(0, PadButton::South, 1.0), pad(1, PadButton::South, 1.0)]), "jump");
    assert!(rig.actions.of(1, "choose").pressed() && !rig.actions.of(1, "jump").held());
    controls.set_context_of(1, "menu", false);
    assert_eq!(controls, Controls::default());
}

#[test]
fn a_shortcut_keeps_its_press_from_plainer_bindings_until_the_key_comes_up() {
    let save = Binding::button(S).hold(Button::Control).mask();
    let map = InputMap::new().with("save_as", save.clone().hold(Button::Shift)).with("save", save);
    let mut rig = Rig::of(map.with("walk", Binding::axis(S, W)));
    assert_eq!(rig.held(&[down(ControlLeft), down(S)]), "save");
    assert_eq!(rig.held(&[up(ControlLeft), down(S)]), "");
    assert_eq!(rig.held(&[up(S), down(S)]), "walk");
    assert_eq!(rig.held(&[down(ControlLeft)]), "walk", "crouching while walking saves nothing");
    assert_eq!(rig.held(&[up(S), down(ShiftRight), down(S)]), "save_as");
}

#[test]
fn a_shortcut_masks_the_wheel_too() {
    let zoom = Binding::new(Source::Wheel).hold(Button::Control).mask();
    let map = InputMap::new().with("zoom", zoom).with("scroll", Source::Wheel);
    let mut rig = Rig::of(map.with("next", Button::WheelUp));
    assert_eq!(rig.held(&[wheel(0.0, 1.0)]), "next scroll");
    assert_eq!(rig.held(&[down(ControlLeft), wheel(0.0, 1.0)]), "zoom");
}

#[test]
fn a_press_that_was_taken_stays_taken_and_a_taken_release_still_releases() {
    let mut rig =
        Rig::of(InputMap::new().with("a", A).with("b", B).with("walk", Source::LEFT_STICK));
    assert_eq!(rig.held(&[down(A)]), "a");
    let [pushed, _] = stick(0, 1.0, 0.0);
    [down(B), up(A), pushed].iter().for_each(|event| rig.collector.push_taken(event));
    assert_eq!(rig.held(&[down(B)]) + &rig.held(&stick(0, 0.9, 0.0)), "");
    rig.tick(&stick(0, 0.1, 0.0));
    rig.tick(&stick(0, 0.9, 0.0));
    assert_eq!(rig.held(&[up(B), down(B)]), "b walk");
}

#[test]
fn a_muted_action_is_idle_and_still_consumes() {
    let mut rig = rig(Consume::Bound);
    rig.collector.set_muted(vec!["close".into()]);
    switch(&mut rig, &["menu"]);
    assert_eq!(rig.held(&[down(Escape), down(Space)]), "jump");
}
