//! What frames cost, on the recording device.

use windback::content::ColorSpace;
use windback::input::RawEvent;
use windback::rhi::Device;

use super::*;

/// Enough for two sweeps of the uploads that nothing draws.
const SETTLED: usize = 242;

fn start(mut app: App) -> Game {
    let plugin = RenderPlugin::default().every_frame().device(|_| Ok(Device::recording().0));
    let mut game = app.plugin(plugin).build_with(["--headless", "--size", "64x32"]).unwrap();
    steps(&mut game, 4);
    game
}

/// Of the frame before the one that this runs.
fn stats(game: &mut Game) -> RenderStats {
    steps(game, 1);
    *game.presentation().singleton().unwrap()
}

fn textured() -> String {
    r#""tiles": File(path: "tiles.png"), "tiled": Material(color_texture: "tiles"),"#.into()
}

fn things() -> String {
    let sun = r#"(id: "sun", components: {"Transform": (rotation: (pitch: -40)), "DirectionalLight": ()}),"#;
    [eye("eye", 0.0), tile("thing", [0.0, 0.0], 1.0, "tiled"), sun.into()].concat()
}

/// A split screen with an overlay, and a screen that shows a world of its own.
fn busy() -> String {
    let nodes = [
        things(),
        view("right", 1.0, "area: (from: (0.5, 0)), resize: Fixed(aspect: 2), scale: 1.5"),
        view("overlay", 2.0, "see_through: true, opacity: 0.5"),
        tile("screen", [2.0, 0.0], 1.0, "a-screen"),
        frame("cabinet", r#"picture: "a""#, OWNS),
    ];
    scene(&(textured() + &screen("a", 16)), &nodes)
}

fn app(outer: &str) -> App {
    let file = |fields: &str| format!("(format: 1, {fields})");
    let files = MemorySource::new()
        .with("inner.scene.ron", file(&scene(&textured(), &[things()])))
        .with("busy.scene.ron", file(&busy()))
        .with("tiles.png", Image::from_fn(256, 256, ColorSpace::Srgb, |_, _| [9; 4]).to_png());
    app_with(outer, files)
}

fn plain() -> String {
    scene(&textured(), &[things()])
}

#[test]
fn a_still_scene_uploads_nothing_and_a_moving_one_makes_no_object() {
    for (scene, views) in [(plain(), 1), (busy(), 4)] {
        let mut game = start(app(&scene));
        for _ in 0..SETTLED / 2 {
            let RenderStats { frame, views: drawn, .. } = stats(&mut game);
            assert_eq!((frame.bytes_uploaded, frame.objects_created, drawn), (0, 0, views));
        }
        for round in 0..10 {
            for id in ["thing", "eye"] {
                part::<Transform>(&mut game, id).translation.y += 0.01;
            }
            let frame = stats(&mut game).frame;
            assert_eq!((frame.bytes_uploaded > 0, frame.objects_created), (round > 0, 0));
        }
    }
}

#[test]
fn a_game_with_no_viewport_draws_straight_into_its_target() {
    let draw_calls = |scene: &str| stats(&mut start(app(scene))).frame.draw_calls;
    let framed = scene(&textured(), &[things(), frame("whole", "", "")]);
    assert_eq!(
        draw_calls(&plain()) + 1,
        draw_calls(&framed),
        "it adds one, and hides the window's own"
    );
}

#[test]
fn a_second_view_or_world_uploads_no_second_copy_of_an_image() {
    let mut game = start(app(&plain()));
    let mut second = Viewport::default();
    second.opacity = 0.5;
    game.simulation_mut().spawn_node("again", (second.clone(),)).unwrap();
    game.simulation_mut().spawn_node("other", (second, OwnWorld::new("inner.scene.ron"))).unwrap();
    let frames = [(); 5].map(|()| stats(&mut game));
    assert_eq!((frames[4].views, frames[4].frame.instances), (3, 3));
    let uploaded: u64 = frames.iter().map(|it| it.frame.bytes_uploaded).sum();
    assert!(uploaded < 256 * 256 * 4, "{uploaded}");
}

#[test]
fn a_capped_viewport_is_drawn_at_its_rate() {
    for (rate, expected) in [(0, 0), (20, 20), (25, 25), (500, 60)] {
        let capped = view("capped", 0.0, &format!("update: Capped(rate: {rate})"));
        let mut game = start(app(&scene("", &[capped])));
        assert_eq!((0..60).map(|_| stats(&mut game).views).sum::<u32>(), expected);
    }
}

#[test]
fn resizing_a_thousand_times_leaks_nothing() {
    for scene in [plain(), busy()] {
        let mut game = start(app(&scene));
        let mut alive_after = |sizes: std::ops::Range<u16>| {
            let sizes = sizes.map(|it| Vec2::new((it * 7 % 101).into(), (it * 13 % 67).into()));
            for size in sizes.chain([Vec2::new(64.0, 32.0); 4]) {
                game.input(&RawEvent::Resized { size });
                steps(&mut game, 1);
            }
            stats(&mut game).objects_alive
        };
        // Some shapes of window need a pipeline or a buffer that the first did not.
        let before = alive_after(0..100);
        assert_eq!(alive_after(0..1000), before);
    }
}

#[test]
fn loading_and_unloading_a_scene_a_hundred_times_leaks_nothing() {
    let mut game = start(app(&scene("", &[eye("main", 0.0)])));
    let mut alive_after = |rounds: usize| {
        for _ in 0..rounds {
            game.presentation_mut().singleton_mut::<Flow>().unwrap().load("busy.scene.ron");
            steps(&mut game, 2);
            assert_eq!(stats(&mut game).views, 4);
            game.presentation_mut().singleton_mut::<Flow>().unwrap().unload("busy.scene.ron");
            steps(&mut game, 2);
        }
        steps(&mut game, SETTLED);
        (stats(&mut game).objects_alive, game.worlds().count())
    };
    let before = alive_after(1);
    assert_eq!(alive_after(100), before);
}
