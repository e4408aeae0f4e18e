//! Signals pair up, and replay, whatever happens in the middle of a drag.

use std::time::Duration;

use super::*;

const DRAGGING: &str = "enter press start move";

fn dragging(fields: &str) -> Game {
    let mut game = game(&[pickable("box", [0.0; 3], fields)]);
    send(&mut game, &[to(0.0, 0.0), DOWN, to(0.3, 0.0)]);
    assert_eq!(heard(&game, "box"), DRAGGING);
    game
}

#[test]
fn lost_focus_cancels_a_drag() {
    let mut game = dragging("");
    send(&mut game, &[RawEvent::FocusLost, RawEvent::CursorLeft, UP]);
    assert_eq!(heard(&game, "box"), format!("{DRAGGING} end! release! leave"));
}

#[test]
fn a_pause_lets_go_unless_the_node_is_picked_in_one() {
    for (fields, rest) in
        [("", "end! release! leave enter"), ("in_pause: true", "end release press release click")]
    {
        let mut game = dragging(fields);
        flow(&mut game).pause();
        steps(&mut game, 2);
        send(&mut game, &[UP, DOWN, UP]);
        flow(&mut game).resume();
        steps(&mut game, 3);
        assert_eq!(heard(&game, "box"), format!("{DRAGGING} {rest}"));
    }
}

#[test]
fn switching_picking_off_lets_go() {
    let mut game = dragging("");
    game.presentation_mut().singleton_mut::<Picking>().unwrap().enabled = false;
    send(&mut game, &[UP, DOWN, UP]);
    assert_eq!(heard(&game, "box"), format!("{DRAGGING} end! release! leave"));
}

#[test]
fn winding_back_into_a_drag_that_has_ended_cancels_it_and_back_before_a_press_forgets_it() {
    let mut game = dragging("");
    steps(&mut game, 3);
    send(&mut game, &[UP, to(3.0, 0.0)]);
    game.rewind(3).unwrap();
    assert_eq!(heard(&game, "box"), DRAGGING);
    steps(&mut game, 2);
    assert_eq!(heard(&game, "box"), format!("{DRAGGING} end! release! leave"));

    let mut game = dragging("");
    game.rewind(3).unwrap();
    send(&mut game, &[to(0.1, 0.2), UP]);
    assert_eq!(heard(&game, "box"), "enter");
}

#[test]
fn a_game_that_was_saved_in_a_drag_lets_go_when_it_is_loaded() {
    let (bytes, omitted) = dragging("").save_to_bytes().unwrap();
    let mut game = game(&[pickable("box", [0.0; 3], "")]);
    let notes = game.load_from_bytes("save", &bytes).unwrap();
    send(&mut game, &[]);
    assert_eq!([omitted, notes].concat(), [""; 0]);
    assert_eq!(heard(&game, "box"), format!("{DRAGGING} end! release! leave"));
}

#[test]
fn old_input_plays_again_whatever_the_live_pointer_does() {
    let mut game = dragging("");
    steps(&mut game, 4);
    send(&mut game, &[UP]);
    let hash = game.hash();
    game.rewind(9).unwrap();
    game.play_again(true);
    game.input(&to(3.0, 0.0));
    steps(&mut game, 9);
    assert_eq!(game.hash(), hash);
}

#[test]
fn a_drag_does_not_pass_to_what_takes_the_place_of_its_node() {
    let mut game = dragging("");
    flow(&mut game).reset();
    steps(&mut game, 2);
    send(&mut game, &[to(0.1, 0.2), UP]);
    assert_eq!(heard(&game, "box"), "enter");

    let doomed = node(&game, "box");
    send(&mut game, &[DOWN]);
    game.simulation_mut().destroy(doomed).unwrap();
    send(&mut game, &[to(0.4, 0.2), UP]);
    assert_eq!(game.presentation().singleton::<Picking>().unwrap().hovered(), None);
}

#[test]
fn a_world_may_close_under_the_pointer() {
    let menu = format!("(format: 1, nodes: [{EYE} {}])", pickable("quit", [0.0; 3], ""));
    let files = MemorySource::new().with("menu.scene.ron", menu);
    let mut game = begin(app_of("nodes: []", files), &[]);
    flow(&mut game).open("menu", "menu.scene.ron");
    flow(&mut game).show("menu");
    send(&mut game, &[to(0.0, 0.0), DOWN]);
    assert_eq!(heard(&game, "quit"), "enter press");
    game.input(&UP);
    steps(&mut game, 1);
    game.world_mut("menu").unwrap().singleton_mut::<Flow>().unwrap().close("menu");
    send(&mut game, &[]);
    assert!(game.world("menu").is_none());
}

#[test]
fn random_play_pairs_its_signals_and_replays_with_another_pointer_at_another_size() {
    let folder = tempfile::TempDir::new().unwrap();
    let file = folder.path().join("run.replay").display().to_string();
    let nodes = [pickable("a", [-0.5, 0.0, 0.0], ""), pickable("b", [0.5, 0.0, 0.0], "")].concat();
    let app = || app_of(&format!("nodes: [{EYE} {nodes}]"), MemorySource::new());
    let meddle = |game: &mut Game, rng: &mut Rng| {
        match rng.below(24) {
            0..8 => game.input(&to(rng.range(-1.3..1.3), rng.range(-0.6..0.6))),
            8..12 => game.input(&DOWN),
            12..17 => game.input(&UP),
            17 => game.input(&RawEvent::FocusLost),
            18 => flow(game).pause(),
            19..22 => flow(game).resume(),
            _ => game.input(&RawEvent::Key { key: Key::Backspace, pressed: rng.chance(0.2) }),
        }
        game.frame(Duration::from_secs_f32(rng.range(0.0..0.03))).unwrap();
    };

    let (mut game, mut rng) = (begin(app(), &["--record", &file]), Rng::new(3));
    (0..900).for_each(|_| meddle(&mut game, &mut rng));
    let story = [heard(&game, "a"), heard(&game, "b")];
    for words in &story {
        for [opens, closes] in [["enter", "leave"], ["press", "release"], ["start", "end"]] {
            let pair = words.split([' ', '!']).filter(|&it| it == opens || it == closes);
            assert!(pair.clone().count() > 2, "{words}");
            assert!(pair.zip([opens, closes].iter().cycle()).all(|(a, b)| a == *b), "{words}");
        }
    }
    let hash = game.finish().unwrap().hash();

    let mut game = app().build_with(["--replay", &file, "--size", "900x380"]).unwrap();
    while game.is_running() {
        meddle(&mut game, &mut rng);
    }
    assert_eq!(([heard(&game, "a"), heard(&game, "b")], game.hash()), (story, hash));
}

#[test]
fn a_still_pointer_records_nothing_and_nor_does_one_that_moves_over_one_node() {
    let folder = tempfile::TempDir::new().unwrap();
    let file = folder.path().join("run.replay").display().to_string();
    let scene = format!("nodes: [{EYE} {}]", pickable("box", [0.0; 3], ""));
    let mut game = begin(app_of(&scene, MemorySource::new()), &["--record", &file]);
    (0..10).for_each(|step| send(&mut game, &[to(step as f32 * 0.02, 0.0)]));
    send(&mut game, &[DOWN, to(0.4, 0.0)]);
    steps(&mut game, 20);
    game.finish().unwrap();
    // The entry, the press, and the drag's one move.
    let bytes = std::fs::read(file).unwrap();
    assert_eq!(String::from_utf8_lossy(&bytes).matches("PointerUpdate").count(), 3);
}

#[test]
fn a_click_as_a_save_loads_does_not_reach_the_loaded_game() -> Result {
    let mut game = game(&[pickable("bell", [0.0; 3], "")]);
    let (save, _) = game.save_to_bytes()?;
    let left = |pressed| RawEvent::MouseButton { button: MouseButton::Left, pressed };
    [to(0.0, 0.0), left(true), left(false)].iter().for_each(|event| game.input(event));
    steps(&mut game, 1);
    game.load_from_bytes("quick", &save)?;
    steps(&mut game, 3);
    assert_eq!(heard(&game, "bell"), "enter");
    Ok(())
}
