use windback_math::Rng;

use super::*;

fn trigger() -> Collider2d {
    Collider2d::default().with_trigger(true)
}

/// The hero is at the origin, and a thin trigger, whose key is 1, at X = 5.
fn gate() -> Yard {
    let mut yard = Yard::default();
    yard.add(&rectangle(0.01, 4.0), at(5.0, 0.0), trigger());
    let mut yard = yard.hero(&circle(0.5), at(0.0, 0.0), Vec2::ZERO);
    yard.steps(1);
    yard
}

fn news(yard: &mut Yard) -> Vec<bool> {
    yard.world.step(DT).unwrap();
    yard.world.events().iter().map(|event| event.entered).collect()
}

#[test]
fn a_slow_walk_through_enters_once_and_leaves_once() {
    let mut yard = gate();
    yard.edit(|mover| mover.velocity = v(6.0, 0.0));
    let ticks = (1..=100).flat_map(|tick| news(&mut yard).into_iter().map(move |it| (tick, it)));
    // Its edge is at 0.1 × tick + 0.5, and the trigger's faces at 5 ± 0.005.
    assert_eq!(ticks.collect::<Vec<_>>(), [(45, true), (56, false)]);
}

#[test]
fn passing_right_through_reports_both_whichever_moves() {
    let mut yard = gate();
    yard.edit(|mover| mover.velocity = v(6000.0, 0.0));
    assert_eq!(news(&mut yard), [true, false]);
    assert_eq!(news(&mut yard), []);

    let mut yard = gate();
    yard.world.set_pose(1, at(-50.0, 0.0)).unwrap();
    assert_eq!(news(&mut yard), [true, false]);

    // Both go the same way, and it never catches up.
    let mut yard = gate();
    yard.edit(|mover| mover.velocity = v(600.0, 0.0));
    yard.world.set_pose(1, at(15.0, 0.0)).unwrap();
    assert_eq!(news(&mut yard), []);
}

#[test]
fn the_way_that_it_slid_counts_and_not_the_straight_line() {
    for (place, expected) in [(v(2.5, -2.0), &[true, false][..]), (v(5.0, -1.0), &[])] {
        let mut yard = Yard::default();
        yard.wall(&rectangle(100.0, 1.0), at(0.0, -3.0));
        yard.add(&circle(0.1), at(place.x, place.y), trigger());
        let mut yard = yard.hero(&circle(0.5), at(0.0, 0.0), Vec2::ZERO);
        yard.edit(|mover| mover.velocity = v(10.0, -10.0) / DT);
        assert_eq!(news(&mut yard), expected);
    }
}

#[test]
fn a_teleport_reports_only_its_ends() {
    let mut yard = gate();
    for (x, expected) in [(10.0, &[][..]), (5.0, &[true]), (5.2, &[]), (-3.0, &[false])] {
        yard.world.teleport(HERO, at(x, 0.0)).unwrap();
        assert_eq!(news(&mut yard), expected);
    }
}

#[test]
fn whatever_parts_them_is_reported_once() {
    let partings: [fn(&mut World2d<u32>); 5] = [
        |world| assert!(world.remove(HERO)),
        |world| assert!(world.remove(1)),
        |world| assert!(world.remove(1) && world.remove(HERO)),
        |world| world.set_mover(HERO, None).unwrap(),
        |world| {
            let geometry = Geometry2d::new(&circle(2.0)).unwrap();
            world.insert(1, geometry, at(5.0, 0.0), trigger().with_mask(2)).unwrap();
        },
    ];
    for part in partings {
        let mut yard = gate();
        yard.world.teleport(HERO, at(5.0, 0.0)).unwrap();
        assert_eq!(news(&mut yard), [true]);
        assert!(yard.world.inside(1).eq([HERO]) && yard.world.inside(HERO).eq([1]));
        part(&mut yard.world);
        assert_eq!([news(&mut yard), news(&mut yard)], [vec![false], vec![]]);
    }
}

#[test]
fn walls_and_triggers_are_sensed_only_on_request() {
    for senses_all in [false, true] {
        let mut yard = Yard::default();
        yard.add(&circle(2.0), at(0.0, 0.0), trigger().with_senses_all(senses_all));
        yard.floor();
        yard.add(&circle(0.2), at(1.0, 1.0), trigger());
        assert_eq!(news(&mut yard).len(), if senses_all { 2 } else { 0 });
    }
}

#[test]
fn sliding_along_a_wall_does_not_enter_a_trigger_that_is_flush_with_it() {
    let mut yard = slanted(trigger());
    for _ in 0..300 {
        yard.go(heading(0.3) * 0.1 + heading(-1.0) * 0.01);
        assert_eq!(yard.world.events(), []);
    }
}

fn slanted(collider: Collider2d) -> Yard {
    let mut yard = Yard::default();
    for collider in [Collider2d::default(), collider] {
        yard.add(&rectangle(100.0, 2.0), turned(Vec2::ZERO, 0.3), collider);
    }
    yard.hero(&circle(0.5), at(0.0, 1.6), Vec2::ZERO)
}

#[test]
fn under_any_edits_events_alternate_and_agree_with_distances() {
    let (mut rng, mut world) = (Rng::new(5), World2d::new());
    let (mut inside, mut count) = (std::collections::BTreeSet::new(), 0);
    let disc = Geometry2d::new(&circle(1.0)).unwrap();
    for _ in 0..1500 {
        for _ in 0..3 {
            // The even keys are triggers, and the odd ones movers.
            let (key, pose) = (rng.below(16), at(rng.range(-6.0..6.0), rng.range(-6.0..6.0)));
            match rng.below(5) {
                0 => _ = world.remove(key),
                1 => _ = world.teleport(key, pose),
                2 => _ = world.set_pose(key, pose),
                _ => {
                    let collider = Collider2d::default().with_trigger(key % 2 != 1);
                    world.insert(key, disc.clone(), pose, collider).unwrap();
                    let mover = Mover2d::default().with_velocity(pose.translation * -5.0);
                    world.set_mover(key, (key % 2 == 1).then_some(mover)).unwrap();
                }
            }
        }
        world.step(DT).unwrap();
        for &TriggerEvent2d { pair, entered, .. } in world.events() {
            assert!(if entered { inside.insert(pair) } else { inside.remove(&pair) });
            count += 1;
        }
        assert!(world.pairs().eq(inside.iter().copied()));
        for pair in (0..16).flat_map(|a| (a + 1..16).step_by(2).map(move |b| [a, b])) {
            let poses = world.pose(pair[0]).zip(world.pose(pair[1]));
            let gap = poses.map_or(1.0, |(a, b)| a.translation.distance(b.translation) - 2.0);
            assert!(gap.abs() < 0.005 || inside.contains(&pair) == (gap < 0.0));
        }
    }
    assert!(count > 1000);
}

#[test]
fn a_trigger_that_is_a_mover_passes_through_what_it_senses() {
    for (senses_all, end, met) in [(false, 7.0, &[1][..]), (true, 12.0, &[1, 2])] {
        let mut yard = Yard::default();
        let target = yard.wall(&circle(0.5), at(4.0, 0.0));
        yard.world.set_mover(target, Some(Mover2d::default())).unwrap();
        yard.wall(&rectangle(1.0, 9.0), at(8.0, 0.0));
        let (shape, bullet) = (Geometry2d::new(&circle(0.5)).unwrap(), trigger());
        yard.world.insert(HERO, shape, at(0.0, 0.0), bullet.with_senses_all(senses_all)).unwrap();
        yard.world.set_mover(HERO, Some(Mover2d::default())).unwrap();
        let mut entered = Vec::new();
        for _ in 0..40 {
            yard.go(v(0.3, 0.0));
            entered.extend(yard.world.events().iter().filter(|it| it.entered).map(|it| it.pair[1]));
        }
        assert_eq!(entered, met);
        assert_near(yard.place(), v(end, 0.0), 1e-4);
    }
}
