//! The level, played by keys.

use windback::input::RawEvent;
use windback::prelude::*;
use windback::testing::Exactness;

fn hold(game: &mut Game, key: Key, ticks: u32) {
    game.input(&RawEvent::Key { key, pressed: true });
    (0..ticks).for_each(|_| game.step().unwrap());
    game.input(&RawEvent::Key { key, pressed: false });
}

fn position(game: &Game, node: Entity) -> Vec3 {
    game.simulation().world_transform(node).unwrap().translation.into()
}

#[test]
fn two_hundred_ellipsoids_roam_over_the_triangles_and_none_sinks_through() {
    let mut game = mesh_walk::app().build().unwrap();
    let herd = game.simulation().children(game.simulation().find_id("herd").unwrap()).to_vec();
    let level =
        game.simulation().singleton::<Resources>().unwrap().get(&Ref::<Model>::new("hills"));
    assert!(herd.len() == 200 && level.unwrap().triangle_count() > 130_000);
    let mut walked = vec![0.0; herd.len()];
    for _ in 0..10 {
        let before: Vec<_> = herd.iter().map(|&member| position(&game, member)).collect();
        (0..60).for_each(|_| game.step().unwrap());
        let physics = game.simulation().singleton::<Physics>().unwrap().world();
        for ((&member, before), walked) in herd.iter().zip(before).zip(&mut walked) {
            let now = position(&game, member);
            let statics = Filter::default().with_kinematics(false).with_dynamics(false);
            let ground = physics.cast_ray(Ray::new(now, -Vec3::Y), 20.0, &statics).unwrap();
            assert!(ground.is_some_and(|ground| ground.distance > 0.39), "{now}: {ground:?}");
            *walked += now.distance(before);
        }
    }
    assert!(walked.iter().all(|&metres| metres > 5.0), "{walked:?}");
    assert_eq!(game.faults(), [""; 0]);
}

#[test]
fn the_player_climbs_the_stairs_rides_the_ferry_and_lights_the_beacon() {
    let mut game = mesh_walk::app().build().unwrap();
    let world = game.simulation_mut();
    let [player, herd, beacon] = ["player", "herd", "beacon"].map(|id| world.find_id(id).unwrap());
    world.destroy(herd).unwrap();
    let is_lit = |game: &Game| {
        game.simulation().get::<Renderer>(beacon).unwrap().material == Some(Ref::new("glow"))
    };
    // It walks 0.1 m a tick.
    hold(&mut game, Key::A, 60);
    hold(&mut game, Key::W, 130);
    assert!((position(&game, player).y - 2.41).abs() < 0.01, "{}", position(&game, player));

    // The ferry is back after 8 s, and across after 4 s more.
    (game.ticks()..460).for_each(|_| game.step().unwrap());
    hold(&mut game, Key::D, 33);
    (game.ticks()..710).for_each(|_| game.step().unwrap());
    assert!(position(&game, player).distance(Vec3::new(2.7, 2.41, -4.0)) < 0.3 && !is_lit(&game));
    hold(&mut game, Key::D, 33);
    assert!(is_lit(&game));
    hold(&mut game, Key::D, 60);
    assert!(!is_lit(&game) && position(&game, player).y < 1.0);
    assert_eq!(game.faults(), [""; 0]);
}

#[test]
fn a_played_run_goes_the_same_way_after_a_snapshot_a_rewind_or_a_replay() -> Result {
    Exactness::new(mesh_walk::app)
        .keys([Key::W, Key::A, Key::ArrowLeft, Key::Space])
        .ticks(60)
        .check()
}
