use windback::input::RawEvent;

use super::*;

fn start(mut app: App, size: Vec2, scale_factor: f32) -> Game {
    let mut game = app.build().unwrap();
    game.presentation_mut().singleton_mut::<Screen>().unwrap().scale_factor = scale_factor;
    game.input(&RawEvent::Resized { size: size * scale_factor });
    steps(&mut game, 2);
    game
}

fn game(nodes: &[String]) -> Game {
    start(with_inner(&scene("", nodes), ""), Vec2::new(800.0, 400.0), 1.0)
}

fn ask<R>(game: &mut Game, question: impl FnOnce(&Viewports<'_>) -> R) -> R {
    game.with_plugin(|_: &mut RenderPlugin, world| question(&Viewports::of(world))).unwrap()
}

/// Where a flat camera's ray through a point starts, to a millimetre.
fn under(game: &mut Game, point: impl Into<Vec2>) -> Option<[f32; 2]> {
    let point = point.into();
    ask(game, |it| it.at(point).map(|aim| rounded(aim.ray)))
}

fn rounded(ray: Ray) -> [f32; 2] {
    ((ray.origin.truncate() * 1000.0).round() / 1000.0).into()
}

#[test]
fn rays_are_right_in_offset_letterboxed_and_nested_viewports_at_every_scale() {
    for (factor, scale) in
        [1.0, 1.5, 2.0].into_iter().flat_map(|it| [1.0, 1.5, 2.0].map(|s| (it, s)))
    {
        // In logical pixels, the area spans 440 to 760 across, and its picture 40 to 360 down.
        let boxed = "area: (from: (0.5, 0), from_offset: (40, 0), to_offset: (-40, 0)), resize: Fixed(aspect: 1)";
        let nodes = [
            eye("eye", 0.0),
            view("boxed", 100.0, &format!("{boxed}, scale: {scale}")),
            with(
                r#"parent: "boxed""#,
                view("nested", 100.0, &format!("area: (from: (0.5, 0.75)), scale: {scale}")),
            ),
        ];
        let mut game = start(with_inner(&scene("", &nodes), ""), Vec2::new(800.0, 400.0), factor);
        let [boxed, nested] = ["boxed", "nested"].map(|id| Some(node(&game, id)));
        for (point, viewport, expected) in [
            ([100.0, 50.0], None, [-6.0, 3.0]),
            ([439.0, 200.0], None, [0.78, 0.0]),
            ([440.0, 40.0], boxed, [96.0, 4.0]),
            ([680.0, 160.0], boxed, [102.0, 1.0]),
            ([620.0, 340.0], nested, [194.0, -2.0]),
        ] {
            let point = Vec2::from(point) * factor;
            game.input(&RawEvent::CursorMoved { position: point });
            steps(&mut game, 1);
            ask(&mut game, |all| {
                let aim = all.pointer().unwrap();
                assert_eq!(
                    (aim.pane.node(), rounded(aim.ray)),
                    (viewport, expected),
                    "{factor} {scale}"
                );
                let back = all.pane(viewport).unwrap().project(aim.ray.at(7.0)).unwrap();
                assert!(back.abs_diff_eq(point, 0.01), "{back} is not {point}");
            });
        }
        assert_eq!(under(&mut game, [600.0 * factor, 39.0 * factor]), None, "that is a bar");
        assert_eq!(under(&mut game, [800.0 * factor, 0.0]), None, "that is outside");
    }
}

#[test]
fn expanding_keeps_a_perspective_cameras_width_where_filling_keeps_its_height() {
    // A right angle from bottom to top, in an area that is half as wide as it is high.
    for (resize, corner) in [("Fill", [-0.5, 1.0]), ("Expand(aspect: 1)", [-1.0, 2.0])] {
        let fields = format!("area: (to: (0.25, 1)), resize: {resize}");
        let mut game = game(&[frame(
            "view",
            &fields,
            r#""Camera": (projection: Perspective(fov: 1.5707964))"#,
        )]);
        ask(&mut game, |all| {
            let (aim, expected) = (all.at(Vec2::ZERO).unwrap(), Vec2::from(corner).extend(-1.0));
            assert!(aim.ray.direction.abs_diff_eq(expected.normalize(), 1e-5), "{resize}");
            assert!(aim.pane.project(expected * 3.0).unwrap().length() < 0.01);
            assert_eq!(aim.pane.project(-expected), None);
        });
    }
}

#[test]
fn a_viewport_takes_its_camera_from_the_window_and_may_let_the_pointer_by() {
    let mut game = game(&[
        eye("named", 100.0),
        frame("naming", r#"camera: "named", area: (to: (0.5, 1))"#, ""),
        frame("holding", "area: (from: (0.5, 0.5))", ""),
        with(r#"parent: "holding", presentation: true"#, eye("held", 200.0)),
        view("ghost", 300.0, "pickable: false"),
        eye("eye", 0.0),
    ]);
    assert_eq!(under(&mut game, [200.0, 200.0]), Some([100.0, 0.0]));
    assert_eq!(under(&mut game, [600.0, 300.0]), Some([200.0, 0.0]));
    let naming = node(&game, "naming");
    game.simulation_mut().set_active(naming, false).unwrap();
    assert_eq!(under(&mut game, [200.0, 200.0]), Some([-4.0, 0.0]));
}

#[test]
fn a_ray_goes_on_through_a_screen_into_the_world_that_it_shows() {
    let nodes = [
        eye("eye", 0.0),
        tile("screen", [4.0, 1.0], 2.0, "a-screen"),
        tile("plain", [4.0, 1.0], 2.0, "red"),
        frame("cabinet", r#"picture: "a""#, OWNS),
    ];
    let app = with_inner(&scene(&screen("a", 64), &nodes), &scene("", &[eye("eye", 50.0)]));
    let mut game = start(app, Vec2::new(800.0, 400.0), 1.0);
    let [screen, plain] = ["screen", "plain"].map(|id| node(&game, id));
    ask(&mut game, |all| {
        // This is (4.5, 1.8), which on the screen is half way right and most of the way up.
        let aim = all.at(Vec2::new(625.0, 110.0)).unwrap();
        let within = all.through(aim, screen).unwrap();
        assert_eq!((aim.pane.world(), within.pane.world()), (Some("main"), Some("main/cabinet")));
        assert_eq!(rounded(within.ray), [52.0, 3.2]);
        assert!(all.through(aim, plain).is_none());
        assert!(all.through(all.at(Vec2::new(660.0, 110.0)).unwrap(), screen).is_none());
    });
}

#[test]
fn the_frame_of_a_click_sees_where_that_was() {
    let mut game = game(&[]);
    let pointer = |game: &mut Game| {
        steps(game, 1);
        game.presentation().singleton::<Screen>().unwrap().pointer
    };
    game.input(&RawEvent::CursorMoved { position: Vec2::X });
    game.input(&RawEvent::MouseButton { button: MouseButton::Left, pressed: true });
    game.input(&RawEvent::CursorMoved { position: Vec2::Y });
    assert_eq!([pointer(&mut game), pointer(&mut game)], [Some(Vec2::X), Some(Vec2::Y)]);
    game.input(&RawEvent::CursorLeft);
    assert_eq!(pointer(&mut game), None);
}
