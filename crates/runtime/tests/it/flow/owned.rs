use windback_runtime::OwnWorld;
use windback_runtime::testing::Exactness;

use super::*;

fn owner(id: &str, scene: &str) -> String {
    format!(r#"(id: "{id}", components: {{"OwnWorld": (scene: "{scene}")}}),"#)
}

/// A cabinet's world holds a television's. Paths start from each file's own folder.
fn disk() -> Disk {
    let disk = Disk::default();
    let ball = r#"(id: "ball", aspects: {"Mover": (speed: 1)}),"#;
    disk.scene("a.ron", &format!("nodes: [{}]", owner("cabinet", "inner/game.ron")))
        .scene("inner/game.ron", &format!("nodes: [{ball} {}]", owner("tv", "show.ron")))
        .scene("inner/show.ron", &format!("nodes: [{ball}]"));
    disk
}

fn names(game: &Game) -> String {
    game.worlds().map(|(name, _)| name).collect::<Vec<_>>().join(" ")
}

/// How many steps each inner world has come.
fn balls(game: &Game) -> Vec<f32> {
    game.worlds().skip(1).map(|(_, world)| place(world, "ball").x).collect()
}

fn cabinet(game: &Game) -> Entity {
    game.simulation().find_id("cabinet").unwrap()
}

#[test]
fn a_nodes_world_comes_and_goes_with_it_and_a_rewind_brings_it_back() -> Result {
    let mut game = disk().app().rewind_reach(60).build()?;
    steps(&mut game, 5);
    assert_eq!(names(&game), "main main/cabinet main/cabinet/tv");
    assert_eq!(balls(&game), [5.0, 4.0]);
    let (node, hash) = (cabinet(&game), game.hash());
    assert_eq!(flow(game.simulation()).owned_by(node), Some("main/cabinet"));

    game.simulation_mut().destroy(node)?;
    steps(&mut game, 2);
    assert_eq!(names(&game), "main");
    game.rewind(2)?;
    assert_eq!((game.hash(), balls(&game)), (hash, vec![5.0, 4.0]));
    Ok(())
}

#[test]
fn it_stands_still_while_its_node_is_inactive_or_its_owner_is_paused() -> Result {
    let mut game = disk().app().build()?;
    steps(&mut game, 3);
    let node = cabinet(&game);
    game.simulation_mut().set_active(node, false)?;
    steps(&mut game, 3);
    assert_eq!(balls(&game), [3.0, 2.0]);
    game.simulation_mut().set_active(node, true)?;
    steps(&mut game, 1);
    ask(&mut game).pause();
    steps(&mut game, 3);
    assert_eq!(balls(&game), [4.0, 3.0]);
    ask(&mut game).resume();
    steps(&mut game, 2);
    assert_eq!(balls(&game), [5.0, 4.0]);
    Ok(())
}

#[test]
fn a_reset_starts_it_afresh_and_each_moment_before_that_can_be_wound_back_to() -> Result {
    let mut game = disk().app().rewind_reach(60).build()?;
    let mut hashes = Vec::new();
    for tick in 0..20 {
        if tick == 10 {
            ask(&mut game).reset();
        }
        steps(&mut game, 1);
        hashes.push(game.hash());
    }
    assert_eq!(balls(&game), [9.0, 8.0]);
    for (tick, &hash) in hashes.iter().enumerate().rev().skip(1) {
        game.rewind(1)?;
        assert_eq!(game.hash(), hash, "at tick {tick}");
    }
    Ok(())
}

#[test]
fn a_loaded_save_still_closes_it_with_its_node() -> Result {
    let mut game = disk().app().build()?;
    steps(&mut game, 4);
    let (save, _) = game.save_to_bytes()?;
    let mut later = disk().app().build()?;
    later.load_from_bytes("save", &save)?;
    steps(&mut later, 1);
    assert!(balls(&later)[0] > 4.0, "it goes on, and does not start afresh");
    let node = cabinet(&later);
    later.simulation_mut().remove::<OwnWorld>(node);
    steps(&mut later, 2);
    assert_eq!(names(&later), "main");
    Ok(())
}

#[test]
fn a_scene_that_is_missing_or_owns_itself_is_reported_once() -> Result {
    let disk = disk();
    disk.scene(
        "a.ron",
        &format!("nodes: [{} {}]", owner("cabinet", "lost.ron"), owner("mirror", "loop.ron")),
    )
    .scene("loop.ron", &format!("nodes: [{}]", owner("again", "loop.ron")));
    let mut game = disk.app().build()?;
    (0..10).try_for_each(|_| game.step())?;
    let node = cabinet(&game);
    game.simulation_mut().destroy(node)?;
    (0..3).try_for_each(|_| game.step())?;
    assert_eq!(game.worlds().count(), 5);
    let [lost, endless] = game.faults() else { panic!("{:?}", game.faults()) };
    assert!(
        lost.starts_with("a.ron: /cabinet: its OwnWorld is not opened: lost.ron: cannot be read"),
        "{lost}"
    );
    assert_eq!(endless, "/again: loop.ron is not opened, since worlds nest at most 4 deep");
    Ok(())
}

#[test]
fn one_that_did_not_load_is_opened_when_it_is_mended_and_in_the_same_tick_of_a_replay() -> Result {
    let (disk, folder) = (disk(), tempfile::TempDir::new()?);
    let recording = folder.path().join("run.replay").display().to_string();
    disk.scene("a.ron", &format!("nodes: [{}]", owner("cabinet", "late.ron")));
    let mut game = disk.app().rewind_reach(60).build_with(["--record", &recording])?;
    let run = |game: &mut Game| (0..4).try_for_each(|_| game.step());
    for nodes in ["(", r#"(id: "ball", aspects: {"Mover": (speed: 1)})"#] {
        run(&mut game)?;
        assert_eq!(names(&game), "main");
        disk.scene("late.ron", &format!("nodes: [{nodes}]"));
        game.reload(["late.ron"]);
    }
    run(&mut game)?;
    assert_eq!((balls(&game), game.faults().len()), (vec![3.0], 2));
    game.rewind(6)?;
    assert_eq!(names(&game), "main");
    run(&mut game)?;
    assert_eq!(names(&game), "main main/cabinet");
    game.finish()?;
    disk.app().rewind_reach(60).run_with(["--replay", &recording])
}

#[test]
fn nested_worlds_go_the_same_way_after_a_snapshot_a_rewind_or_a_replay() -> Result {
    Exactness::new(|| disk().app()).ticks(20).check()
}
