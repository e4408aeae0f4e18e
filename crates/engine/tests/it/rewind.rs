//! Physics, the octree and the picture, after time has been wound back.

use windback::content::MemorySource;
use windback::prelude::*;

use crate::fixture::{FLOOR, app, app_with, steps};
use crate::pictures::{Shot, stage};
use crate::spatial::{check_against_twin, meddle};

/// Goes forwards and backwards at random, and has `check` look at each tick with the moment's number.
fn wander(game: &mut Game, seed: u64, rounds: usize, mut check: impl FnMut(&Game, usize)) {
    let (mut rng, mut moment) = (Rng::new(seed), 0);
    for _ in 0..rounds {
        for _ in 0..10 + rng.below(25) {
            game.step().unwrap();
            moment += 1;
            check(game, moment);
        }
        let stride = [1, 1, 3, 17][rng.below(4)];
        for _ in 0..=rng.below(30) / stride {
            moment -= game.rewind(stride as u32).unwrap() as usize;
            check(game, moment);
        }
    }
    assert_eq!(game.faults(), [""; 0]);
}

/// A check that each moment has the hash that it had when it first came. With no input, all do.
fn same_hashes(hashes: &mut Vec<Option<u64>>) -> impl FnMut(&Game, usize) {
    |game, moment| {
        hashes.resize(hashes.len().max(moment + 1), None);
        assert_eq!(*hashes[moment].get_or_insert(game.hash()), game.hash(), "moment {moment}");
    }
}

/// Drops, hinges, shoves and destroys bodies.
fn rain(world: &mut World) {
    world.with_singleton(|world, rng: &mut Rng| {
        let bodies: Vec<_> = world.read_filtered::<Entity, With<Body>>().iter().collect();
        match (rng.pick(&bodies), rng.below(12)) {
            (_, 0..3) => {
                let place = Transform::from_translation(rng.point(Vec3::Y, Vec3::splat(2.0)));
                let shape = [Shape::default(), Shape::Sphere { radius: 0.4 }][rng.below(2)].clone();
                let parts = (place, shape, Collider::default(), Body::dynamic());
                world.spawn_node("drop", parts).unwrap();
            }
            (Some(&it), 3) => world.get_mut::<Body>(it).unwrap().velocity = rng.direction(),
            (Some(&it), 4) => _ = world.insert(it, Joint::ball()),
            (Some(&it), 5) => _ = world.set_active(it, rng.chance(0.5)),
            (Some(&it), 6) => _ = world.destroy(it),
            _ => {}
        }
    });
}

#[test]
fn bodies_go_back_and_then_on_bit_for_bit_on_any_number_of_threads() {
    let mut hashes = Vec::new();
    for (threads, seed) in [("1", 1), ("2", 2)] {
        let mut app = app(&format!("nodes: [{FLOOR}]"));
        app.system(stage::FIXED_UPDATE, rain).rewind_reach(64);
        let mut game = app.build_with(["--threads", threads]).unwrap();
        wander(&mut game, seed, 8, same_hashes(&mut hashes));
    }
    assert!(hashes.len() > 64);
}

#[test]
fn no_standard_plugin_keeps_a_tick_from_being_repeated() {
    let mut app = app(&format!("nodes: [{FLOOR}]"));
    app.system(stage::FIXED_UPDATE, rain).system(stage::FIXED_UPDATE, |world: &mut World| {
        world.pen(Color::WHITE).line(Vec3::ZERO, Vec3::X);
        world.spatial();
    });
    let mut game = app.rewind_reach(49).build().unwrap();
    steps(&mut game, 100);
    // Eight keyframes, and on a slow machine the last segment's steps.
    assert!(game.captured_moments() <= 8 + 6, "{}", game.captured_moments());
}

#[derive(Reflect, Clone, Default)]
struct Echoes(f32);

fn meddle_in_a_tick(world: &mut World) {
    world.with_singleton(|world, rng: &mut Rng| (0..3).for_each(|_| meddle(world, rng)));
}

#[test]
fn the_octree_follows_a_rewind_and_so_does_that_of_the_ticks_that_are_repeated() {
    fn listen(world: &mut World) {
        if world.singleton_mut::<Rng>().unwrap().chance(0.3) {
            let hits = world.spatial().nearest_many(Vec3::ZERO, usize::MAX, 100.0, |_| true);
            world.singleton_mut::<Echoes>().unwrap().0 +=
                hits.iter().map(|it| it.distance).sum::<f32>();
        }
    }
    let mut hashes = Vec::new();
    for (chance, seed) in [(1.0, 1), (0.1, 2)] {
        let mut app = app("nodes: []");
        app.singleton(Echoes(0.0)).system(stage::FIXED_UPDATE, meddle_in_a_tick);
        let mut game =
            app.system(stage::LATE_FIXED_UPDATE, listen).rewind_reach(64).build().unwrap();
        let (mut rng, mut most, mut same) = (Rng::new(seed), 0, same_hashes(&mut hashes));
        wander(&mut game, seed, 8, |game, moment| {
            same(game, moment);
            if rng.chance(chance) {
                most = most.max(check_against_twin(game.simulation(), &mut rng));
            }
        });
        assert!(most > 20, "{most}");
    }
}

#[test]
fn the_picture_after_a_rewind_is_that_of_a_game_which_came_straight_there() {
    fn dress(world: &mut World) {
        world.with_singleton(|world, rng: &mut Rng| {
            let shapes: Vec<_> = world.read_filtered::<Entity, With<Shape>>().iter().collect();
            for _ in 0..2 {
                match (rng.pick(&shapes), rng.below(8)) {
                    (Some(&it), 0) => _ = world.insert(it, PointLight::default()),
                    (Some(&it), 1) => _ = world.remove::<PointLight>(it),
                    (Some(&it), 2) => _ = world.remove::<Renderer>(it),
                    (Some(&it), 3) => _ = world.insert(it, Renderer::default()),
                    (Some(&it), _) => {
                        _ = world.insert(it, Renderer::new(["red", "green"][rng.below(2)]));
                    }
                    _ => {}
                }
            }
        });
    }
    /// The camera is kept from harm in the presentation.
    fn scene() -> App {
        let stage = stage("", "").replace(r#"id: "eye","#, r#"id: "eye", presentation: true,"#);
        let mut app = app_with(&stage, MemorySource::new());
        app.system(stage::FIXED_UPDATE, meddle_in_a_tick).system(stage::FIXED_UPDATE, dress);
        app
    }
    let straight = Shot::take(scene(), "gl", |game| steps(game, 30));
    let later = Shot::take(scene(), "gl", |game| steps(game, 55));
    let wound = Shot::take(scene(), "gl", |game| {
        steps(game, 55);
        [1, 1, 1, 12].into_iter().chain([1; 10]).for_each(|ticks| _ = game.rewind(ticks).unwrap());
    });
    assert!(wound.image == straight.image && later.image != straight.image);
}
