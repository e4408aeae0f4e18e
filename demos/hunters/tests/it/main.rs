//! The game is played, with no window.

use hunters::Tally;
use windback::audio::AudioPlugin;
use windback::input::RawEvent;
use windback::prelude::*;
use windback::testing::Exactness;

fn steps(game: &mut Game, count: usize) -> Result<Tally> {
    (0..count).try_for_each(|_| game.step())?;
    assert_eq!(game.faults(), [""; 0]);
    Ok(*game.simulation().singleton().unwrap())
}

fn node(game: &Game, id: &str) -> Entity {
    game.simulation().find_id(id).unwrap()
}

fn place(game: &Game, node: Entity) -> Vec2 {
    game.simulation().get::<Transform>(node).unwrap().xy()
}

/// A game with only one sheep and one hunter active, at these places.
fn staged(mut app: App, places: [(f32, f32); 2]) -> Result<(Game, [Entity; 2])> {
    let mut game = app.build()?;
    steps(&mut game, 1)?;
    let groups = ["flock", "pack"].map(|id| game.simulation().children(node(&game, id)).to_vec());
    for (group, (x, y)) in groups.iter().zip(places) {
        game.simulation_mut().teleport(group[0], Transform::from_xy(x, y))?;
        group[1..].iter().try_for_each(|&other| game.simulation_mut().destroy(other))?;
    }
    Ok((game, groups.map(|group| group[0])))
}

fn point_at(game: &mut Game, x: f32, y: f32) {
    let point = game.with_plugin(|_: &mut RenderPlugin, world| {
        Viewports::of(world).panes()[0].project(Vec3::new(x, y, 0.0))
    });
    game.input(&RawEvent::CursorMoved { position: point.flatten().unwrap() });
}

#[test]
fn a_sheep_follows_the_pointer_into_the_pen_and_is_heard() -> Result {
    let mut app = hunters::app();
    app.plugin(AudioPlugin::recording(8000));
    let (mut game, _) = staged(app, [(-5.0, 0.0), (14.0, 0.0)])?;
    assert_eq!(steps(&mut game, 5)?.following, 1);
    point_at(&mut game, -13.0, 1.0);
    let tally = steps(&mut game, 150)?;
    assert_eq!((tally.safe, tally.following), (1, 0));
    assert!(place(&game, node(&game, "leader")).distance(Vec2::new(-13.0, 1.0)) < 0.2);
    let mix = game.with_plugin(|audio: &mut AudioPlugin, _| audio.take_mix()).unwrap();
    assert!(mix.iter().flatten().any(|sample| sample.abs() > 0.02));
    Ok(())
}

#[test]
fn a_hunter_catches_a_follower_unless_it_is_shouted_at() -> Result {
    let (mut game, [sheep, hunter]) = staged(hunters::app(), [(-5.0, 0.0), (14.0, 0.0)])?;
    // It is not hungry for the first six seconds.
    steps(&mut game, 361)?;
    game.simulation_mut().teleport(hunter, Transform::from_xy(-2.5, 0.0))?;
    steps(&mut game, 1)?;
    let before = game.snapshot()?;
    steps(&mut game, 60)?;
    assert!(!game.simulation().contains(sheep));

    game.restore(&before);
    game.input(&RawEvent::Key { key: Key::Space, pressed: true });
    assert_eq!(steps(&mut game, 60)?.following, 1);
    assert!(place(&game, hunter).distance(place(&game, sheep)) > 3.5);
    Ok(())
}

#[test]
fn a_played_run_goes_the_same_way_after_a_snapshot_a_rewind_or_a_replay() -> Result {
    Exactness::new(hunters::app)
        .keys([Key::W, Key::D, Key::ArrowDown, Key::Space, Key::R])
        .ticks(80)
        .check()
}
