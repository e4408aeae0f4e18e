//! How our own cost grows. The baselines here are Windback too, on one thread.

use peers_harness::{MIN_PAIRS, Pairs, Row};

use crate::engines::Windback;
use crate::memory::Account;
use crate::{STEPS, scenes};

pub const SLEEPING: &str = "100,000 asleep, against awake";
pub const TIME: &str = "ten times the spheres, time";
pub const MEMORY: &str = "ten times the spheres, memory";

pub fn sleeping() -> Row {
    /// A sample of the sleeping world is the mean of this many steps, so that it has its share of
    /// the work that only some steps do.
    const RUN: usize = 32;
    let scene = scenes::stacks();
    let mut asleep = Windback::new(&scene, 1).with_sleep();
    let mut awake = Windback::new(&scene, 1);
    // One body never sleeps, so that no step is empty.
    asleep.add_rolling_ball();
    awake.add_rolling_ball();
    let fell_asleep = (0..STEPS).any(|_| {
        asleep.step();
        asleep.awake() == 1
    });
    assert!(fell_asleep, "{} bodies are still awake", asleep.awake());
    (0..30).for_each(|_| _ = awake.step());
    let run = || (0..RUN).map(|_| asleep.step()).sum::<f64>() / RUN as f64;
    let pairs = Pairs::sample(MIN_PAIRS, run, || awake.step());
    assert_eq!((asleep.awake(), awake.awake()), (1, scene.dynamic.len() + 1));
    pairs.scaled(1e3).row(SLEEPING, "ms").with_must(0.01)
}

pub fn tenfold() -> [Row; 2] {
    let scenes = [scenes::many_spheres(), scenes::spheres()];
    let mut worlds = scenes.each_ref().map(|scene| {
        let mut account = Account::default();
        (account.charge(|| Windback::new(scene, 1)), account)
    });
    let mut pairs = Pairs::new();
    for step in 0..STEPS {
        let [many, few] = worlds.each_mut().map(|(world, account)| account.charge(|| world.step()));
        if step >= scenes[0].settling {
            pairs.push(many, few);
        }
    }
    for (world, _) in &worlds {
        assert!(world.heights().iter().all(|&height| height > 0.0), "spheres were lost");
    }
    let [many, few] = worlds.map(|(_, account)| account.peak as f64 / 1e6);
    [
        pairs.scaled(1e3).row(TIME, "ms").with_must(13.0),
        Row::new(MEMORY, many, few, "MB").with_must(11.0).with_note("the heap's peak"),
    ]
}
