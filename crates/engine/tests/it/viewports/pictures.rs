use windback::testing::Pictures;

use super::*;

fn start(mut app: App, backend: &str) -> Game {
    let mut game = app.build_with(["--headless", "--backend", backend]).unwrap();
    steps(&mut game, 2);
    game
}

fn game(resources: &str, nodes: &[String]) -> Game {
    start(with_inner(&scene(resources, nodes), ""), "gl")
}

/// The lit channels at the middle of each cell of 8 pixels, with `/` between rows.
pub(super) fn cells(game: &mut Game, columns: u32, rows: u32) -> String {
    let image = game.picture(columns * 8, rows * 8).unwrap();
    let cell = |x: u32, y: u32| {
        let [r, g, b, _] =
            image.pixel(x * 8 + 4, y * 8 + 4).unwrap().map(|it| usize::from(it > 0.5));
        char::from(b".rgybmcw"[r + 2 * g + 4 * b])
    };
    let row = |y| (0..columns).map(|x| cell(x, y)).collect::<String>();
    (0..rows).map(row).collect::<Vec<_>>().join("/")
}

/// Wide walls of red, green and blue, at 0, 100 and 200.
fn walls() -> String {
    let wall = |(color, x)| tile(color, [x, 0.0], 90.0, color);
    [("red", 0.0), ("green", 100.0), ("blue", 200.0)].map(wall).concat()
}

#[test]
fn viewports_nest_lie_in_order_and_keep_their_shape_on_each_back_end() {
    let nodes = [
        walls(),
        tile("mark", [302.0, 2.0], 4.0, "red"),
        view("over", 200.0, "area: (from: (0.375, 0.75), to: (0.625, 1)), order: 1"),
        view("left", 0.0, "area: (to: (0.5, 1))"),
        with(r#"parent: "left""#, view("inset", 100.0, "area: (from: (0.75, 0), to: (2, 0.25))")),
        view(
            "right",
            300.0,
            r##"area: (from: (0.5, 0)), resize: Fixed(aspect: 2, bars: "#0ff"), scale: 2"##,
        ),
    ];
    for backend in ["gl", "vulkan"] {
        let mut game = start(with_inner(&scene("", &nodes), ""), backend);
        assert_eq!(cells(&mut game, 8, 4), "rrrgcccc/rrrr..r./rrrr..../rrrbbccc", "{backend}");
    }
}

#[test]
fn an_overlay_mixes_with_the_windows_own_view_by_its_opacity() {
    let half = view("half", 100.0, "area: (from: (0.5, 0)), opacity: 0.25");
    let image = game("", &[walls(), half, eye("eye", 0.0)]).picture(16, 8).unwrap();
    let linear = |x| Vec3::from_slice(&image.pixel(x, 4).unwrap()).map(Color::decode_srgb);
    assert!(linear(7).abs_diff_eq(Vec3::X, 0.01), "{}", linear(7));
    assert!(linear(8).abs_diff_eq(Vec3::new(0.75, 0.25, 0.0), 0.01), "{}", linear(8));
}

#[test]
fn a_see_through_overlay_shows_only_its_own_sets() {
    let badge = tile("badge", [2.0, 2.0], 4.0, "green")
        .replace(r#"material: "green""#, r#"material: "green", visible: false, sets: ["hud"]"#);
    let hud = view("hud", 0.0, r#"see_through: true, sets: ["hud"]"#);
    let nodes = [walls(), badge, hud, eye("eye", 200.0)];
    for backend in ["gl", "vulkan"] {
        let mut game = start(with_inner(&scene("", &nodes), ""), backend);
        assert_eq!(cells(&mut game, 2, 2), "bg/bb", "{backend}");
    }
}

#[test]
fn a_larger_scale_averages_and_a_pixelated_smaller_one_gives_squares() {
    // The wall's edge is a quarter of the way into the fifth pixel of eight.
    let red_at = |fields: &str, x| {
        let nodes = [tile("wall", [-44.75, 0.0], 90.0, "red"), view("view", 0.0, fields)];
        Color::decode_srgb(game("", &nodes).picture(8, 8).unwrap().pixel(x, 4).unwrap()[0])
    };
    assert!((red_at("scale: 4", 4) - 0.25).abs() < 0.01);
    assert!((red_at("scale: 0.5", 4) - 0.25).abs() < 0.01);
    assert!(red_at("scale: 0.5, pixelated: true", 4) < 0.01);
}

#[test]
fn each_world_has_its_own_names_and_its_own_viewports() {
    let inner = [
        tile("ground", [0.0, 0.0], 90.0, "ground"),
        tile("wall", [100.0, 0.0], 90.0, "blue"),
        eye("eye", 0.0),
        view("corner", 100.0, "area: (from: (0.5, 0.5))"),
    ];
    let outer = [
        tile("ground", [0.0, 0.0], 90.0, "ground"),
        eye("eye", 0.0),
        frame("cabinet", "area: (from: (0.5, 0))", OWNS),
    ];
    let [outer, inner] =
        [scene(&glow("ground", "#f00"), &outer), scene(&glow("ground", "#0f0"), &inner)];
    let mut game = start(with_inner(&outer, &inner), "gl");
    assert_eq!(cells(&mut game, 4, 2), "rrgg/rrgb");
    let cabinet = node(&game, "cabinet");
    game.simulation_mut().destroy(cabinet).unwrap();
    steps(&mut game, 2);
    assert_eq!(cells(&mut game, 4, 2), "rrrr/rrrr");
    game.rewind(2).unwrap();
    assert_eq!(cells(&mut game, 4, 2), "rrgg/rrgb");
}

#[test]
fn a_chain_of_pictures_arrives_upright_in_the_first_frame_on_each_back_end() {
    let nodes = [
        eye("eye", 0.0),
        tile("near", [0.0, 0.0], 8.0, "a-screen"),
        view("a", 100.0, r#"picture: "a""#),
        tile("far", [100.0, 0.0], 8.0, "b-screen"),
        view("b", 200.0, r#"picture: "b""#),
        tile("mark", [202.0, 2.0], 4.0, "green"),
    ];
    let scene = scene(&(screen("a", 16) + &screen("b", 16)), &nodes);
    for backend in ["gl", "vulkan"] {
        assert_eq!(cells(&mut start(with_inner(&scene, ""), backend), 2, 2), ".g/..", "{backend}");
    }
}

#[test]
fn a_picture_that_sees_itself_shows_the_last_frames() {
    // Each frame's picture holds the one before, moved right by a quarter.
    let nodes = [
        eye("eye", 2.0),
        view("loop", 0.0, r#"picture: "a""#),
        tile("screen", [2.0, 0.0], 8.0, "a-screen"),
        tile("seed", [-6.0, 0.0], 8.0, "red"),
    ];
    let mut game = game(&screen("a", 32), &nodes);
    let frames = [(); 3].map(|()| cells(&mut game, 4, 4)[5..9].to_owned());
    assert_eq!(frames, ["r...", "rr..", "rrr."]);
}

#[test]
fn a_picture_seen_from_afar_shows_its_mean_on_each_back_end() {
    // A quarter of the picture is red, and it is shown less than a pixel wide.
    let nodes = [
        eye("eye", 0.0),
        tile("screen", [0.5, 0.5], 0.9, "a-screen"),
        view("a", 100.0, r#"picture: "a""#),
        tile("mark", [102.0, 2.0], 4.0, "red"),
    ];
    for backend in ["gl", "vulkan"] {
        let mut game = start(with_inner(&scene(&screen("a", 32), &nodes), ""), backend);
        let red = Color::decode_srgb(game.picture(8, 8).unwrap().pixel(4, 3).unwrap()[0]);
        assert!((red - 0.25).abs() < 0.02, "{backend}: {red}");
    }
}

#[test]
fn a_see_through_picture_on_a_blended_surface_covers_by_its_alpha_once_near_and_far() {
    let resources = r##""a": Picture(size: (32, 32)),
        "pane": Material(shading: Unlit, color_texture: "a", alpha: Blend),
        "half": Material(shading: Unlit, color: "#ff000080", alpha: Blend),"##;
    // The mark is a quarter of the picture, which the far screen shows less than a pixel wide.
    let nodes = [
        eye("eye", 0.0),
        tile("wall", [0.0, 0.0], 90.0, "blue").replace("0, 0, 0)", "0, 0, -1)"),
        tile("near", [-2.0, -2.0], 4.0, "pane"),
        tile("far", [0.5, 0.5], 0.9, "pane"),
        view("a", 100.0, r#"picture: "a", see_through: true"#),
        tile("mark", [102.0, 2.0], 4.0, "half"),
    ];
    for backend in ["gl", "vulkan"] {
        let mut game = start(with_inner(&scene(resources, &nodes), ""), backend);
        let image = game.picture(8, 8).unwrap();
        for (x, y, cover) in [(3, 4, 0.5), (4, 3, 0.125)] {
            let found = Vec3::from_slice(&image.pixel(x, y).unwrap()).map(Color::decode_srgb);
            let expected = Vec3::Z.lerp(Vec3::X, cover);
            assert!(found.abs_diff_eq(expected, 0.02), "{backend}: {found} is not {expected}");
        }
    }
}

#[test]
fn a_picture_is_drawn_for_a_material_that_also_reads_it_as_data() {
    let resources =
        screen("a", 8).replace("specular: 0,", r#"specular: 0, occlusion_texture: "a","#);
    let nodes = [
        eye("eye", 0.0),
        tile("screen", [0.0, 0.0], 8.0, "a-screen"),
        view("a", 100.0, r#"picture: "a""#),
        tile("mark", [100.0, 0.0], 9.0, "green"),
    ];
    assert_eq!(cells(&mut game(&resources, &nodes), 1, 1), "g");
}

#[test]
fn a_viewport_that_is_not_due_shows_its_last_picture() {
    let nodes = [
        walls(),
        view("always", 0.0, "area: (to: (0.34, 1))"),
        view("once", 0.0, "area: (from: (0.34, 0), to: (0.67, 1)), update: Once"),
        view("asked", 0.0, "area: (from: (0.67, 0)), update: OnDemand"),
    ];
    let mut game = game("", &nodes);
    assert_eq!(cells(&mut game, 3, 1), "rrr");
    *part(&mut game, "red") = Renderer::new("green");
    steps(&mut game, 1);
    assert_eq!(cells(&mut game, 3, 1), "grr");
    ["once", "asked"].into_iter().for_each(|id| part::<Viewport>(&mut game, id).redraw());
    assert_eq!(cells(&mut game, 3, 1), "grg");
    *part(&mut game, "red") = Renderer::new("blue");
    assert_eq!(cells(&mut game, 6, 1), "bbrrbb");
}

#[test]
fn a_viewport_draws_with_the_pipeline_that_it_names() {
    let nodes = [
        view("plain", 0.0, "area: (to: (0.5, 1))"),
        view("skyless", 0.0, r#"area: (from: (0.5, 0)), pipeline: "skyless""#),
    ];
    let bright = r##"zenith: "#00f", horizon: "#00f", ground: "#00f""##;
    let mut app = with_inner(&scene("", &nodes).replace("intensity: 0", bright), "");
    app.plugin(
        RenderPlugin::default().named_pipeline("skyless", |it| it.remove("skybox").map(drop)),
    );
    assert_eq!(cells(&mut start(app, "gl"), 2, 1), "b.");
}

#[test]
fn each_world_has_its_own_fog() {
    let world = |more: String| {
        let lit = scene("", &[tile("wall", [0.0, 0.0], 90.0, "red"), eye("eye", 0.0), more]);
        lit.replace("intensity: 0", "intensity: 1")
    };
    let fog = r##"(id: "fog", components: {"Fog": (color: "#00f", density: 5, height: 0)})"##;
    let outer = world(frame("cabinet", "area: (from: (0.5, 0))", OWNS));
    assert_eq!(cells(&mut start(with_inner(&outer, &world(fog.into())), "gl"), 2, 1), "rb");
}

#[test]
fn a_shader_sees_the_time_of_the_world_that_it_is_drawn_in() {
    let clock = "fn surface(point: Point, standard: Surface) -> Surface {
        var out = standard;
        out.emissive = vec3f(point.time, 0.0, 0.0);
        return out;
    }";
    let resources =
        r##""code": File(path: "clock.wgsl"), "clock": Material(color: "#000", shader: "code"),"##;
    let world =
        |more| scene(resources, &[tile("wall", [0.0, 0.0], 90.0, "clock"), eye("eye", 0.0), more]);
    let inner = format!("(format: 1, {})", world(String::new()));
    let files = MemorySource::new().with("clock.wgsl", clock).with("inner.scene.ron", inner);
    let mut game =
        start(app_with(&world(frame("cabinet", "area: (from: (0.5, 0))", OWNS)), files), "gl");
    steps(&mut game, 10);
    game.presentation_mut().singleton_mut::<Flow>().unwrap().world("main/cabinet").pause();
    steps(&mut game, 18);
    let image = game.picture(16, 8).unwrap();
    let seconds = Vec2::from([4, 12].map(|x| Color::decode_srgb(image.pixel(x, 4).unwrap()[0])));
    assert!(seconds.abs_diff_eq(Vec2::new(30.0, 12.0) / 60.0, 0.01), "{seconds}");
}

#[test]
fn senseless_viewports_fail_no_frame() {
    let nodes = [
        walls(),
        eye("eye", 0.0),
        view("backwards", 100.0, "area: (from: (1, 1), to: (0, 0))"),
        view("nan", 100.0, ""),
        view("unknown", 100.0, r#"area: (to: (0.25, 1)), pipeline: "nonesuch""#),
        view("lost", 100.0, r#"area: (from: (0.25, 0), to: (0.5, 1)), world: "nowhere""#),
        frame("blind", r#"area: (from: (0.5, 0), to: (0.75, 1)), camera: "sky""#, ""),
        view("empty", 100.0, r#"picture: "a""#),
    ];
    let mut game = game(&screen("a", 0), &nodes);
    let nan = part::<Viewport>(&mut game, "nan");
    (nan.area.to, nan.scale, nan.opacity) = (Vec2::NAN, f32::NAN, f32::NAN);
    assert_eq!(cells(&mut game, 4, 1), "g..r");
}

#[test]
fn a_viewport_cannot_draw_into_what_is_no_picture() {
    let scene = scene("", &[view("view", 0.0, r#"picture: "red""#)]);
    let error = with_inner(&scene, "").build().unwrap_err().to_string();
    assert!(
        error.contains("a.scene.ron:") && error.contains("builds Picture from Material"),
        "{error}"
    );
}
