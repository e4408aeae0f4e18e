//! Presentation nodes whose parents are simulated, as those go and come back.

use windback_scene::{Anchor, Inactive, WorldTransform};

use super::*;

const LEVEL: &str = r#"nodes: [
    (id: "hero", aspects: {"Mover": (speed: 1)}),
    (id: "eye", parent: "hero", presentation: true),
    (id: "lens", parent: "eye"),
]"#;

fn game(disk: &Disk) -> Game {
    let mut game = disk.scene("a.ron", LEVEL).app().rewind_reach(100).build().unwrap();
    steps(&mut game, 10);
    game
}

fn kill_hero(game: &mut Game) {
    let hero = game.simulation().find_id("hero").unwrap();
    game.simulation_mut().destroy(hero).unwrap();
    steps(game, 10);
}

/// How far along X a node of the presentation is, if it is there and active.
fn seen_at(game: &Game, node: Option<Entity>) -> Option<f32> {
    let node = node.filter(|&node| !game.presentation().has::<Inactive>(node))?;
    Some(game.presentation().get::<WorldTransform>(node)?.translation().x)
}

fn lens(game: &Game) -> Option<f32> {
    seen_at(game, game.presentation().find_id("lens"))
}

#[track_caller]
fn assert_lens_follows(game: &mut Game) {
    steps(game, 2);
    assert_eq!(lens(game), Some(place(game.simulation(), "hero").x));
}

#[test]
fn they_follow_again_after_another_world_has_been_shown() {
    // One has an entity with the hero's id, and one has none.
    for menu in ["", r#"nodes: [(id: "logo")]"#] {
        let disk = Disk::default();
        let mut game = game(disk.scene("menu.ron", menu));
        let anchor = Anchor::new(game.simulation().find_id("hero").unwrap());
        let spark = game.presentation_mut().spawn_node("spark", (anchor,)).ok();
        steps(&mut game, 1);
        ask(&mut game).open("menu", "menu.ron");
        ask(&mut game).show("menu");
        steps(&mut game, 3);
        assert_eq!((lens(&game), seen_at(&game, spark)), (None, None));
        ask(&mut game).close("menu");
        assert_lens_follows(&mut game);
        assert_eq!(seen_at(&game, spark), lens(&game));
    }
}

#[test]
fn what_code_has_anchored_goes_when_its_world_is_closed() {
    let disk = Disk::default();
    let mut game = game(disk.scene("menu.ron", r#"nodes: [(id: "logo")]"#));
    ask(&mut game).open("menu", "menu.ron");
    ask(&mut game).show("menu");
    steps(&mut game, 2);
    let anchor = Anchor::new(game.world("menu").unwrap().find_id("logo").unwrap());
    let spark = game.presentation_mut().spawn_node("spark", (anchor,)).unwrap();
    ask(&mut game).close("menu");
    assert_lens_follows(&mut game);
    assert!(!game.presentation().contains(spark));
}

#[test]
fn they_go_with_their_parent_and_return_with_it_by_a_load_or_a_rewind() {
    let mut game = game(&Disk::default());
    let (alive, _) = game.save_to_bytes().unwrap();
    kill_hero(&mut game);
    assert_eq!(lens(&game), None);
    game.load_from_bytes("alive", &alive).unwrap();
    assert_lens_follows(&mut game);
    game.rewind(5).unwrap();
    assert_eq!(lens(&game), None);
    game.rewind(10).unwrap();
    assert_lens_follows(&mut game);
}

#[test]
fn they_return_when_time_goes_back_over_a_reset_and_the_death_before_it() {
    let mut game = game(&Disk::default());
    kill_hero(&mut game);
    ask(&mut game).reset();
    assert_lens_follows(&mut game);
    game.rewind(5).unwrap();
    assert_eq!(lens(&game), None);
    game.rewind(10).unwrap();
    assert_lens_follows(&mut game);
}

#[test]
fn one_that_is_kept_stays_where_its_parent_was() {
    let disk = Disk::default();
    let level = LEVEL.replace("true", r#"true, components: {"Keep": ()}"#);
    let mut game = disk.scene("a.ron", &level).app().build().unwrap();
    steps(&mut game, 10);
    kill_hero(&mut game);
    assert!(lens(&game).is_some_and(|x| x >= 10.0));
}

#[test]
fn they_cross_with_a_kept_parent_behind_a_loading_screen() {
    let disk = Disk::default();
    let level = LEVEL.replace("aspects", r#"components: {"Keep": ()}, aspects"#);
    disk.scene("a.ron", &level).scene("b.ron", "").scene("wait.ron", "");
    let mut game = disk.app().build().unwrap();
    ask(&mut game).open("wait", "wait.ron");
    ask(&mut game).show("wait");
    steps(&mut game, 2);
    ask(&mut game).world(Flow::MAIN).switch("b.ron");
    steps(&mut game, 2);
    ask(&mut game).reset();
    steps(&mut game, 2);
    ask(&mut game).close("wait");
    assert_lens_follows(&mut game);
}

#[test]
fn they_follow_when_one_frame_has_a_load_and_the_reset_that_the_save_was_waiting_for() {
    let mut game = game(&Disk::default());
    game.simulation_mut().singleton_mut::<Flow>().unwrap().reset();
    let (save, _) = game.save_to_bytes().unwrap();
    assert_lens_follows(&mut game);
    game.load_from_bytes("a save", &save).unwrap();
    game.frame(Duration::from_millis(60)).unwrap();
    assert_lens_follows(&mut game);
}
