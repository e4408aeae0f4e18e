//! The targets, left alone and thrown at.

use windback::input::RawEvent;
use windback::prelude::*;
use windback::testing::Exactness;

fn steps(game: &mut Game, count: u32) {
    (0..count).for_each(|_| game.step().unwrap());
}

fn press(game: &mut Game, key: Key) {
    for pressed in [true, false] {
        game.input(&RawEvent::Key { key, pressed });
        steps(game, 1);
    }
}

/// The highest body at or below a target.
fn height(game: &Game, target: &str) -> f32 {
    let world = game.simulation();
    let top = world.find_path(None, &format!("range/targets/{target}")).unwrap();
    let bodies = world.descendants(Some(top)).chain([top]).filter(|&node| world.has::<Body>(node));
    bodies.map(|node| world.world_transform(node).unwrap().translation.y).fold(0.0, f32::max)
}

fn assert_all_stand(game: &Game) {
    for (target, top) in [("pyramid", 4.275), ("ragdoll", 1.68), ("keg", 0.81), ("chain-2", 3.78)] {
        assert!((height(game, target) - top).abs() < 0.02, "{target}: {}", height(game, target));
    }
    assert_eq!(game.faults(), [""; 0]);
}

#[test]
fn the_targets_stand_until_they_are_hit_and_r_sets_them_up_again() {
    let mut game = stacks::app().build().unwrap();
    steps(&mut game, 180);
    assert_all_stand(&game);

    for aim in [Vec3::new(0.0, 3.3, -1.0), Vec3::new(3.3, 1.2, 2.5)] {
        let world = game.presentation_mut();
        let eye = world.find_id("eye").unwrap();
        world.get_mut::<Transform>(eye).unwrap().look_at(aim, Vec3::Y);
        press(&mut game, Key::Space);
    }
    steps(&mut game, 240);
    assert!(height(&game, "pyramid") < 4.0, "{}", height(&game, "pyramid"));
    assert!(height(&game, "ragdoll") < 0.5, "{}", height(&game, "ragdoll"));

    press(&mut game, Key::R);
    steps(&mut game, 60);
    assert_all_stand(&game);
}

#[test]
fn a_played_run_goes_the_same_way_after_a_snapshot_a_rewind_or_a_replay() -> Result {
    Exactness::new(stacks::app).keys([Key::Space, Key::ArrowLeft, Key::R]).ticks(90).check()
}
