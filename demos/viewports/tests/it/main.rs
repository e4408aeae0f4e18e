//! Both games are played, with no window.

use windback::input::RawEvent;
use windback::prelude::*;
use windback::testing::Exactness;

fn steps(game: &mut Game, count: usize) -> Result {
    (0..count).try_for_each(|_| game.step())?;
    assert_eq!(game.faults(), [""; 0]);
    Ok(())
}

fn bat(game: &Game) -> f32 {
    let arcade = game.world("main/arcade").unwrap();
    arcade.get::<Transform>(arcade.find_id("bat").unwrap()).unwrap().translation.x
}

/// Moves the pointer to where a player sees a point of a node's own space.
fn point_at(game: &mut Game, view: &str, id: &str, local: Vec3) {
    let world = game.simulation();
    let position =
        world.world_transform(world.find_id(id).unwrap()).unwrap().transform_point3(local);
    let point = game.with_plugin(|_: &mut RenderPlugin, world| {
        Viewports::of(world).pane(world.find_id(view))?.project(position)
    });
    game.input(&RawEvent::CursorMoved { position: point.flatten().unwrap() });
}

#[test]
fn the_bat_follows_the_pointer_on_the_screen_from_either_side_and_then_the_keys() -> Result {
    let mut game = viewports::app().build()?;
    steps(&mut game, 2)?;
    // The screen is 8 m wide, and shows 16 m of the game within.
    for (view, across) in [("left", -2.0), ("right", 1.5)] {
        point_at(&mut game, view, "screen", Vec3::new(across, 0.0, 0.0));
        steps(&mut game, 15)?;
        assert!((bat(&game) - 2.0 * across).abs() < 0.01, "{}", bat(&game));
    }
    game.input(&RawEvent::Key { key: Key::J, pressed: true });
    steps(&mut game, 30)?;
    assert!(bat(&game) < -2.0, "{}", bat(&game));
    Ok(())
}

#[test]
fn a_click_drops_a_ball_over_what_it_points_at() -> Result {
    let mut game = viewports::app().build()?;
    steps(&mut game, 2)?;
    point_at(&mut game, "right", "yard", Vec3::new(3.0, 0.5, -1.0));
    game.input(&RawEvent::MouseButton { button: MouseButton::Left, pressed: true });
    steps(&mut game, 2)?;
    let world = game.simulation();
    let newest = *world.roots().last().unwrap();
    let found = world.get::<Transform>(newest).unwrap().translation;
    assert!(found.abs_diff_eq(Vec3::new(3.0, 3.0, -1.0), 0.02), "{found}");
    Ok(())
}

#[test]
fn a_played_run_goes_the_same_way_after_a_snapshot_a_rewind_or_a_replay() -> Result {
    Exactness::new(viewports::app)
        .keys([Key::W, Key::D, Key::ArrowUp, Key::J, Key::L])
        .ticks(80)
        .check()
}
