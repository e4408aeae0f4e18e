//! What is hit under a 3D camera.

use super::*;

#[test]
fn a_click_within_one_frame_gives_every_signal_with_its_point_normal_and_button() {
    for field in ["presentation: false", "presentation: true"] {
        let mut game = game(&[with(field, pickable("box", [2.0, 1.0, 0.0], ""))]);
        let right = |pressed| RawEvent::MouseButton { button: MouseButton::Right, pressed };
        send(&mut game, &[to(2.2, 0.9), right(true), right(false), to(-3.0, 0.0)]);
        assert_eq!(heard(&game, "box"), "enter press release click leave");
        let click = ear(&game, "box").picks[3];
        assert_near(click.point, [2.2, 0.9, 0.5], 1e-4);
        assert_near(click.normal, [0.0, 0.0, 1.0], 1e-4);
        assert_eq!(click.button, Some(MouseButton::Right));
    }
}

#[test]
fn a_scene_connects_the_signals_and_a_child_picks_for_its_parent() {
    let nodes = [
        pickable("cart", [0.0; 3], ""),
        with(r#"parent: "cart""#, cube("wheel", [2.0, 0.0, 0.0], "")),
        with(r#"parent: "wheel", presentation: true"#, cube("glow", [2.0, 0.0, 0.0], "")),
        with(r#"parent: "cart""#, pickable("horn", [-2.0, 0.0, 0.0], "")),
        cube("bell", [0.0, 3.0, 0.0], ""),
    ];
    let wire =
        r#"(from: "cart", signal: "pointer_clicked", to: "bell", handler: "Ear.pointer_clicked")"#;
    let scene = format!("nodes: [{EYE} {}], connections: [{wire}]", nodes.concat());
    let mut game = begin(app_of(&scene, MemorySource::new()), &[]);
    for x in [2.0, 4.0] {
        send(&mut game, &[to(x, 0.0), DOWN, UP]);
        assert_eq!(last(&game, "bell").node, node(&game, "wheel"));
    }
    send(&mut game, &[to(-2.0, 0.0), DOWN, UP]);
    assert_eq!(heard(&game, "bell"), "click click");
    assert_eq!(heard(&game, "horn"), "enter press release click");
    assert_eq!(heard(&game, "wheel"), "");
}

#[test]
fn what_is_drawn_in_front_blocks_and_what_is_not_seen_does_not() {
    let hidden =
        |node: String| node.replace(r#""Renderer": ()"#, r#""Renderer": (visible: false)"#);
    let undrawn = |node: String| node.replace(r#""Renderer": (),"#, "");
    let front = [0.0, 0.0, 3.0];
    for (before, expected) in [
        (cube("front", front, ""), ""),
        (pickable("front", front, ""), "front"),
        (pickable("front", front, "mode: Block"), ""),
        (pickable("front", front, "mode: Pass"), "back"),
        (pickable("front", front, "reach: 6"), ""),
        (pickable("front", front, "reach: 7"), "front"),
        (hidden(pickable("front", front, "")), "back"),
        (undrawn(cube("front", front, "")), "back"),
        (undrawn(pickable("front", front, "")), "front"),
        (with("active: false", cube("front", front, "")), "back"),
        (cube("round-the-camera", [0.0, 0.0, 10.0], ""), "back"),
    ] {
        let mut game = game(&[pickable("back", [0.0; 3], ""), before.clone()]);
        assert_eq!(under(&mut game, 0.0, 0.0), expected, "{before}");
    }
}

#[test]
fn a_mesh_is_hit_by_its_triangles_and_not_its_box() {
    let files = MemorySource::new().with("wedge.obj", "v 0 0 0\nv 2 0 0\nv 0 2 0\nf 1 2 3\n");
    let wedge =
        pickable("wedge", [0.0; 3], "").replace("Box(size: (1, 1, 1))", r#"Mesh(source: "m")"#);
    let scene = format!(r#"resources: {{"m": File(path: "wedge.obj")}}, nodes: [{EYE} {wedge}]"#);
    let mut game = begin(app_of(&scene, files), &[]);
    assert_eq!([under(&mut game, 0.9, 0.9), under(&mut game, 1.1, 1.1)], ["wedge", ""]);
}

#[test]
fn hover_follows_what_moves_under_a_still_pointer() {
    let mut game = game(&[pickable("box", [3.0, 0.0, 0.0], "")]);
    send(&mut game, &[to(0.0, 0.0)]);
    for (x, expected) in [(1.0, ""), (0.2, "enter"), (-0.2, "enter"), (-1.0, "enter leave")] {
        part::<Transform>(&mut game, "box").translation.x = x;
        steps(&mut game, 2);
        assert_eq!(heard(&game, "box"), expected);
    }
}

#[test]
fn without_the_plugin_a_scene_loads_and_nothing_is_picked() {
    let wire = r#"(from: "box", signal: "drag_moved", to: "box", handler: "Ear.drag_moved")"#;
    let scene = format!("nodes: [{EYE} {}], connections: [{wire}]", pickable("box", [0.0; 3], ""));
    let mut app = app_of(&scene, MemorySource::new());
    app.without::<windback::picking::PickingPlugin>();
    let mut game = begin(app, &[]);
    send(&mut game, &[to(0.0, 0.0), DOWN, UP]);
    assert_eq!(heard(&game, "box"), "");
}

#[test]
fn a_captured_cursor_picks_at_the_middle() {
    let mut game = game(&[pickable("ahead", [0.0; 3], ""), pickable("aside", [3.0, 0.0, 0.0], "")]);
    send(&mut game, &[to(3.0, 0.0)]);
    game.presentation_mut().singleton_mut::<Controls>().unwrap().capture_cursor(true);
    send(&mut game, &[DOWN, UP]);
    assert_eq!(heard(&game, "aside"), "enter leave");
    assert_eq!(heard(&game, "ahead"), "enter press release click");
}

fn with_inner(outer: &str, nodes: &str) -> Game {
    let inner = format!("(format: 1, nodes: [{EYE} {nodes}])");
    begin(app_of(outer, MemorySource::new().with("inner.scene.ron", inner)), &[])
}

#[test]
fn a_viewport_of_another_world_takes_the_pointer_there() {
    let pane = r#"(id: "pane", components: {"OwnWorld": (scene: "inner.scene.ron"),
        "Viewport": (area: (from: (0.5, 0)))}),"#;
    let outer = format!("nodes: [{EYE} {pane} {}]", pickable("outer", [5.0, 0.0, 0.0], ""));
    let mut game = with_inner(&outer, &pickable("inner", [1.0, 0.0, 0.0], ""));
    // The pane's middle is 4 m right of the window's. The drag goes on outside it.
    send(&mut game, &[to(5.0, 0.0), DOWN, to(-2.0, 1.0)]);
    assert_eq!(
        [heard(&game, "outer"), heard(&game, "inner")],
        ["", "enter press leave start move"]
    );
    assert_near(last(&game, "inner").point, [-6.0, 1.0, 0.5], 1e-4);
}

#[test]
fn the_pointer_goes_on_through_a_screen_and_else_picks_the_screen() {
    let screen = pickable("screen", [0.0; 3], "")
        .replace("(1, 1, 1)", "(4, 4, 0.1)")
        .replace(r#""Renderer": ()"#, r#""Renderer": (material: "glass")"#);
    let outer = format!(
        r#"resources: {{"feed": Picture(size: (64, 64)), "glass": Material(color_texture: "feed")}},
        nodes: [{EYE} {screen} (id: "arcade", components: {{
            "OwnWorld": (scene: "inner.scene.ron"), "Viewport": (picture: "feed")}})]"#
    );
    let mut game = with_inner(&outer, &pickable("inner", [2.0, 2.0, 0.0], ""));
    assert_eq!(under(&mut game, -1.0, 1.0), "screen");
    // Its 4 m show 8 m.
    send(&mut game, &[to(1.0, 1.0), DOWN, to(0.0, -1.5)]);
    assert_near(last(&game, "inner").point, [0.0, -3.0, 0.5], 1e-3);
    send(&mut game, &[to(6.0, 0.0), UP]);
    assert_eq!(heard(&game, "inner"), "enter press leave start move end release");
}
