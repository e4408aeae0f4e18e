//! 2D cameras, the overlay, and text in a 3D world.

use windback::Overlay;
use windback::content::{Brush, Sampling};
use windback::input::RawEvent;
use windback::rhi::{Call, Device};

use super::pictures::cells;
use super::*;

/// A 2D camera over a point of the X axis that sees 8 units, with any further components.
fn flat(id: &str, x: f32, background: &str, more: &str) -> String {
    format!(
        r#"(id: "{id}", components: {{"Transform": (translation: ({x}, 0, 0)),
            "Camera2d": (background: "{background}", framing: Height(units: 8)), {more}}}),"#
    )
}

fn start(scene: &str) -> Game {
    let mut game = with_inner(scene, "").build_with(["--headless", "--backend", "gl"]).unwrap();
    steps(&mut game, 2);
    game
}

/// Puts a rectangle on the overlay, by its corners in cells of 8 pixels.
fn lay(game: &mut Game, brush: &Brush, corners: [[f32; 2]; 2], color: Color) {
    let mut overlay = Overlay::default();
    let corners = corners.map(|it| Vec2::from(it) * 8.0);
    overlay.layer(7).rectangle(brush, corners, [Vec2::ZERO, Vec2::ONE], color);
    game.presentation_mut().insert_singleton(overlay);
}

fn dot(game: &mut Game, at: Vec3) {
    let lines = game.simulation_mut().singleton_mut::<Lines>().unwrap();
    lines.set_muted(false);
    lines.pen(Color::WHITE).width(4.0).point(at);
}

#[test]
fn a_2d_viewport_lies_over_3d_and_the_overlay_over_both() {
    let nodes = [
        eye("eye", 0.0),
        tile("wall", [0.0; 2], 90.0, "red"),
        flat("map", 100.0, "#00f", r#""Viewport": (area: (from: (0.5, 0)))"#),
        flat("hud", 200.0, "#00f", r#""Viewport": (see_through: true)"#),
    ];
    let mut game = start(&scene("", &nodes));
    lay(&mut game, &Brush::default(), [[1.0, 1.0], [3.0, 2.0]], Color::rgb(0.0, 1.0, 0.0));
    dot(&mut game, Vec3::new(194.0, 2.0, 0.0));
    dot(&mut game, Vec3::new(102.0, -2.0, 0.0));
    assert_eq!(cells(&mut game, 4, 2), "wrbb/rggw");
}

#[test]
fn the_overlay_needs_no_camera_and_can_show_a_picture() {
    let nodes = flat("feed", 0.0, "#0ff", r#""Viewport": (picture: "a")"#);
    let mut game =
        start(&format!(r#"resources: {{"a": Picture(size: (16, 16))}}, nodes: [{nodes}]"#));
    let resources = game.simulation().singleton::<Resources>().unwrap();
    let brush = Brush::new(resources.get(&Ref::<Image>::new("a")).unwrap(), Sampling::Smooth);
    lay(&mut game, &brush, [[0.0; 2], [2.0; 2]], Color::WHITE);
    dot(&mut game, Vec3::new(2.0, 2.0, 0.0));
    // With nothing else to draw, the window is black, and not a view of the default sky.
    assert_eq!(cells(&mut game, 4, 4), "cw../cc../..../....");
}

#[test]
fn a_2d_game_makes_nothing_of_the_3d_pipeline_and_a_still_frame_uploads_nothing() {
    let camera = flat("eye", 0.0, "#123", "");
    for nodes in [camera.as_str(), ""] {
        let (device, recording) = Device::recording();
        let plugin = RenderPlugin::default().every_frame().device(|_| Ok(device));
        let mut app = with_inner(&format!("nodes: [{nodes}]"), "");
        let mut game = app.plugin(plugin).build_with(["--headless", "--size", "640x360"]).unwrap();
        lay(&mut game, &Brush::default(), [[0.0; 2], [2.0; 2]], Color::WHITE);
        steps(&mut game, 4);
        let mut made = Vec::new();
        for call in recording.take_calls() {
            match call {
                Call::CreateShader(_, name) => made.push(name),
                // Those of up to 64 pixels are stand-ins for what is missing.
                Call::CreateTexture(_, it) if it.width > 64 => made.push(it.label.to_string()),
                _ => {}
            }
        }
        assert_eq!(made, ["picture", "flat_triangles.wgsl"]);
        let RenderStats { frame, .. } = *game.presentation().singleton().unwrap();
        assert_eq!((frame.draw_calls, frame.bytes_uploaded, frame.objects_created), (1, 0, 0));
    }
}

#[test]
fn the_pointer_leads_to_a_point_of_a_2d_world_at_any_scale() {
    let art = r##"(id: "art", components: {"Transform": (translation: (50, 0, 0)),
        "Camera2d": (framing: PixelPerfect(size: (60, 40), per_unit: 10, bars: "#000")),
        "Viewport": (area: (from: (0.5, 0), to: (1, 0.5)))}),"##;
    let pixels = r#"(id: "pixels", components: {"Camera2d": (framing: Pixels(per_unit: 20)),
        "Viewport": (area: (from: (0.5, 0.5)), scale: 0.5)}),"#;
    let nodes = [
        flat("eye", 3.0, "#000", ""),
        view("solid", 0.0, "area: (to: (0.1, 0.1))"),
        art.into(),
        pixels.into(),
    ];
    for factor in [1.0, 2.0] {
        let mut game = start(&scene("", &nodes));
        game.input(&RawEvent::Rescaled { factor });
        game.input(&RawEvent::Resized { size: Vec2::new(800.0, 400.0) * factor });
        for (point, expected) in [
            ([300.0, 100.0], Some([1.0, 2.0])),
            ([650.0, 50.0], Some([51.0, 1.0])),
            ([640.0, 320.0], Some([2.0, -1.0])),
            // A bar, and a 3D pane.
            ([420.0, 50.0], None),
            ([10.0, 10.0], None),
        ] {
            let position = Vec2::from(point) * factor;
            game.input(&RawEvent::CursorMoved { position });
            steps(&mut game, 1);
            game.with_plugin(|_: &mut RenderPlugin, world| {
                let all = Viewports::of(world);
                let found = all.pointer_2d().map(|it| ((it * 1e3).round() / 1e3).to_array());
                assert_eq!(found, expected, "at {position}");
                let Some((aim, found)) = all.pointer().zip(found.map(Vec2::from)) else { return };
                assert!(aim.pane.is_2d() && aim.ray.origin.truncate().abs_diff_eq(found, 1e-3));
                assert!(aim.pane.project(found.extend(0.0)).unwrap().abs_diff_eq(position, 0.01));
            });
        }
    }
}

#[test]
fn text_on_a_node_is_hidden_by_what_is_before_it_unless_it_is_on_top() {
    let block = |id: &str, x: f32, z: f32, more: &str| {
        format!(
            r##"(id: "{id}", components: {{"Transform": (translation: ({x}, 0, {z})),
                "Text": (text: "█", style: (size: 6, color: "#0f0"), {more})}}),"##
        )
    };
    let nodes = [
        eye("eye", 0.0),
        tile("wall", [0.0; 2], 90.0, "red"),
        block("before", -12.0, 1.0, ""),
        block("behind", -4.0, -1.0, ""),
        block("through", 4.0, -1.0, "on_top: true"),
        with("presentation: true", block("shown", 12.0, 1.0, "")),
    ];
    assert_eq!(cells(&mut start(&scene("", &nodes)), 4, 1), "grgg");

    // Where both kinds of camera look, each text shows to one.
    let ordered = block("ordered", 12.0, 1.0, "").replace(r#""Text""#, r#""Order2d": (), "Text""#);
    let hud = flat("hud", 8.0, "#000", r#""Viewport": (see_through: true)"#);
    let nodes = [eye("eye", 0.0), hud, block("plain", -4.0, 1.0, ""), ordered];
    assert_eq!(cells(&mut start(&scene("", &nodes)), 4, 1), ".gg.");
}

#[test]
fn sprites_and_the_overlay_keep_showing_a_picture_whose_viewport_is_inactive() {
    let sprite = r#""Sprite": (source: "a", size: (4, 8), anchor: (0, 0.5))"#;
    let nodes = [
        flat("eye", 0.0, "#f00", sprite),
        flat("a", 99.0, "#0ff", r#""Viewport": (picture: "a")"#),
        flat("b", 99.0, "#00f", r#""Viewport": (picture: "b")"#),
    ];
    let pictures = r#""a": Picture(size: (16, 16)), "b": Picture(size: (16, 16))"#;
    let scene = format!("resources: {{{pictures}}}, nodes: [{}]", nodes.concat());
    let mut game = with_inner(&scene, "")
        .plugin(RenderPlugin::default().every_frame())
        .build_with(["--headless", "--backend", "gl", "--size", "16x8"])
        .unwrap();
    let resources = game.simulation().singleton::<Resources>().unwrap();
    let brush = Brush::new(resources.get(&Ref::<Image>::new("b")).unwrap(), Sampling::Smooth);
    lay(&mut game, &brush, [[0.0; 2], [1.0; 2]], Color::WHITE);
    assert_eq!(cells(&mut game, 2, 2), "bc/rc");
    for feed in ["a", "b"].map(|id| node(&game, id)) {
        game.simulation_mut().set_active(feed, false).unwrap();
    }
    // Uploads that nothing holds are freed within 120 frames.
    steps(&mut game, 130);
    assert_eq!(cells(&mut game, 2, 2), "bc/rc");
}
