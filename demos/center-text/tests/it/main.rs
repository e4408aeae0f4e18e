//! The title is pointed at, clicked and keyed, with no window.

use windback::input::RawEvent;
use windback::prelude::*;
use windback::testing::Exactness;

fn steps(game: &mut Game, count: usize) -> Result {
    (0..count).try_for_each(|_| game.step())?;
    assert_eq!(game.faults(), [""; 0]);
    Ok(())
}

fn part<T: Clone + Send + Sync + 'static>(game: &Game, id: &str) -> T {
    let world = game.simulation();
    world.get::<T>(world.find_id(id).unwrap()).unwrap().clone()
}

fn click(game: &mut Game, x: f32, y: f32) -> Result {
    game.input(&RawEvent::CursorMoved { position: Vec2::new(x, y) });
    steps(game, 10)?;
    for pressed in [true, false] {
        game.input(&RawEvent::MouseButton { button: MouseButton::Left, pressed });
        steps(game, 2)?;
    }
    Ok(())
}

#[test]
fn a_click_on_the_title_turns_it_once_round_and_one_beside_it_does_not() -> Result {
    let mut game = center_text::app().build_with(["--size", "800x450"])?;
    let color = part::<Text>(&game, "title").style.color;
    click(&mut game, 400.0, 60.0)?;
    assert_eq!(part::<Transform>(&game, "title").rotation, Quat::IDENTITY);
    assert_eq!(part::<Text>(&game, "title").style.color, color);

    let mut last = Quat::IDENTITY;
    click(&mut game, 400.0, 225.0)?;
    assert_ne!(part::<Text>(&game, "title").style.color, color);
    assert!(part::<Text>(&game, "hint").text.starts_with("Spun once"));
    let mut turned = 0.0;
    for _ in 0..180 {
        steps(&mut game, 1)?;
        let now = part::<Transform>(&game, "title").rotation;
        turned += (now * std::mem::replace(&mut last, now).inverse()).to_euler(EulerRot::YXZ).0;
    }
    assert!((turned.to_degrees() - 360.0).abs() < 0.5, "{turned}");
    Ok(())
}

#[test]
fn the_title_ends_short_of_the_sides_of_a_narrow_window() -> Result {
    let mut game = center_text::app().build_with(["--size", "300x600"])?;
    for (x, hint) in [(5.0, "Click"), (295.0, "Click"), (150.0, "Spun once")] {
        click(&mut game, x, 300.0)?;
        assert!(part::<Text>(&game, "hint").text.starts_with(hint), "at {x}");
    }
    Ok(())
}

#[test]
fn space_spins_it_too() -> Result {
    let mut game = center_text::app().build()?;
    for pressed in [true, false, true] {
        game.input(&RawEvent::Key { key: Key::Space, pressed });
        steps(&mut game, 3)?;
    }
    assert!(part::<Text>(&game, "hint").text.starts_with("Spun 2 times"));
    Ok(())
}

#[test]
fn a_played_run_goes_the_same_way_after_a_snapshot_a_rewind_or_a_replay() -> Result {
    Exactness::new(center_text::app).keys([Key::Space]).ticks(60).check()
}
