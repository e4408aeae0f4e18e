//! Presses that move, by mouse and by finger.

use super::*;

#[test]
fn a_drag_starts_past_its_slack_follows_off_the_node_and_names_what_it_is_dropped_on() {
    let mut game = game(&[pickable("box", [0.0; 3], ""), pickable("bin", [4.0, 2.0, -3.0], "")]);
    send(&mut game, &[to(0.1, 0.0), DOWN]);
    send(&mut game, &[to(0.18, 0.0)]);
    assert_eq!(heard(&game, "box"), "enter press", "four pixels are no drag");
    send(&mut game, &[to(0.3, 0.0)]);
    send(&mut game, &[to(4.0, 2.0)]);
    steps(&mut game, 5);
    part::<Transform>(&mut game, "box").translation = Vec3::new(4.0, 2.0, 0.0);
    send(&mut game, &[UP]);
    assert_eq!(heard(&game, "box"), "enter press start move leave move enter end release");
    let picks = &ear(&game, "box").picks;
    assert_near(picks.iter().map(|it| it.delta).sum(), [3.9, 2.0, 0.0], 1e-4);
    let end = last(&game, "box");
    assert_near(end.start, [0.1, 0.0, 0.5], 1e-4);
    assert_near(end.point, [4.0, 2.0, 0.5], 1e-4);
    assert_eq!(end.onto, Some(node(&game, "bin")));
}

#[test]
fn a_node_that_is_never_dragged_is_clicked_if_the_press_ends_on_it() {
    let mut game = game(&[pickable("box", [0.0; 3], "drag: Never")]);
    send(&mut game, &[to(-0.4, 0.0), DOWN, to(0.4, 0.0), UP]);
    send(&mut game, &[DOWN, to(2.0, 0.0), UP]);
    assert_eq!(heard(&game, "box"), "enter press release click press leave release");
}

#[test]
fn a_drag_keeps_to_its_plane_under_the_pointer_and_stops_at_the_horizon() {
    // It looks along -Z from 2 m up, and the top of the cube is the plane y = 0.5.
    let eye = r#"(id: "eye", components: {"Transform": (translation: (0, 2, 6)), "Camera": ()}),"#;
    for (drag, goal) in [
        ("Surface", [2.0, 0.5, -3.0]),
        ("Plane()", [-1.0, 0.5, 1.0]),
        ("Facing", [1.0, 1.5, 0.0]),
        ("Plane(normal: (0, 0, 0))", [1.0, 1.5, 0.0]),
    ] {
        let nodes =
            format!("nodes: [{eye} {}]", pickable("box", [0.0; 3], &format!("drag: {drag}")));
        let mut game = begin(app_of(&nodes, MemorySource::new()), &[]);
        let [from, end] = [[0.0, 0.5, 0.0], goal].map(|place| {
            let position = game.with_plugin(|_: &mut RenderPlugin, world| {
                Viewports::of(world).panes()[0].project(place.into())
            });
            RawEvent::CursorMoved { position: position.flatten().unwrap() }
        });
        send(&mut game, &[from, DOWN, end]);
        assert_near(last(&game, "box").point, goal, 1e-2);
        if goal[1] == 0.5 {
            send(&mut game, &[to(0.0, 3.0), UP]);
            assert_near(last(&game, "box").point, goal, 1e-2);
        }
    }
}

#[test]
fn each_finger_taps_and_drags_by_itself() {
    use TouchPhase::{Cancelled, Ended, Moved, Started};
    let mut game = game(&[pickable("a", [-2.0, 0.0, 0.0], ""), pickable("b", [2.0, 0.0, 0.0], "")]);
    send(&mut game, &[touch(7, Started, -2.0, 0.0), touch(8, Started, 2.0, 0.0)]);
    send(&mut game, &[touch(7, Moved, -2.0, 0.4), touch(8, Ended, 2.2, 0.0)]);
    assert_eq!(heard(&game, "b"), "enter press release click leave");
    assert_eq!(last(&game, "a").pointer, windback::picking::Pointer::Finger(7));
    send(&mut game, &[touch(7, Cancelled, -2.0, 0.4), touch(9, Moved, -2.0, 0.0)]);
    assert_eq!(heard(&game, "a"), "enter press start move end! release! leave");
}

#[test]
fn places_that_are_no_numbers_pick_nothing() {
    let mut game = game(&[pickable("box", [0.0; 3], "")]);
    send(&mut game, &[to(0.0, 0.0), DOWN]);
    for x in [f32::NAN, f32::INFINITY, 1e36] {
        send(&mut game, &[to(x, x)]);
    }
    send(&mut game, &[RawEvent::Resized { size: Vec2::ZERO }, to(0.0, 0.0), UP, DOWN, UP]);
    assert!(ear(&game, "box").picks.iter().all(|it| it.point.is_finite() && it.delta.is_finite()));
    assert!(heard(&game, "box").ends_with("release"));
}
