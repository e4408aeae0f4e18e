//! Steps the same scenes in windback-physics and in Rapier, in turn, and compares a step's time.
//!
//! Built with `--no-default-features`, Rapier has no `parallel` and only the one-thread cases run.

mod engines;
mod memory;
mod scaling;
mod scenes;

use std::process::ExitCode;

use peers_harness::{Pairs, Row, Suite, geometric_mean};

use crate::engines::{Rapier, Windback};
use crate::scenes::Scene;

const STEPS: usize = 600;

struct Case {
    name: &'static str,
    scene: fn() -> Scene,
}

const CASES: [Case; 5] = [
    Case { name: "pyramid", scene: scenes::pyramid },
    Case { name: "pile", scene: scenes::pile },
    Case { name: "deep pile", scene: scenes::deep_pile },
    Case { name: "spheres", scene: scenes::spheres },
    Case { name: "chains", scene: scenes::chains },
];

fn main() -> ExitCode {
    let mut suite = Suite::from_args();
    let thread_counts = [(1, "1 thread"), (2, "2 threads")];
    for (threads, label) in &thread_counts[..if cfg!(feature = "parallel") { 2 } else { 1 }] {
        let (mut rows, mean_name) = (Vec::new(), format!("geometric mean, {label}"));
        for case in &CASES {
            let name = format!("{}, {label}", case.name);
            if suite.wants(&name) || suite.wants(&mean_name) {
                let row = compare(&name, &(case.scene)(), *threads).with_must(1.4);
                rows.push(row.clone());
                suite.report(row);
            }
        }
        if rows.len() == CASES.len() {
            let mean =
                |of: fn(&Row) -> f64| geometric_mean(&rows.iter().map(of).collect::<Vec<_>>());
            let mut row =
                Row::new(&mean_name, mean(|row| row.ours), mean(|row| row.baseline), "ms");
            row.ratio = mean(|row| row.ratio);
            suite.report(row.with_must(1.0));
        }
        let name = format!("terrain, {label}");
        if suite.wants(&name) {
            suite.report(compare(&name, &scenes::terrain(), *threads));
        }
    }
    if suite.wants(scaling::SLEEPING) {
        suite.report(scaling::sleeping());
    }
    if suite.wants(scaling::TIME) || suite.wants(scaling::MEMORY) {
        scaling::tenfold().into_iter().for_each(|row| suite.report(row));
    }
    suite.finish()
}

fn compare(name: &str, scene: &Scene, threads: usize) -> Row {
    let (mut ours, mut theirs) = (Windback::new(scene, threads), Rapier::new(scene, threads));
    let mut pairs = Pairs::new();
    for step in 0..STEPS {
        let (our_time, their_time) = if step % 2 == 0 {
            (ours.step(), theirs.step())
        } else {
            let their_time = theirs.step();
            (ours.step(), their_time)
        };
        if step >= scene.settling {
            pairs.push(our_time, their_time);
        }
    }

    // A time means nothing if the scene has leaked or fallen down.
    let (our_heights, their_heights) = (ours.heights(), theirs.heights());
    let kept = our_heights.iter().filter(|&&height| height > 0.0).count();
    assert_eq!(kept, scene.dynamic.len(), "bodies of \"{name}\" were lost");
    let mean = |heights: &[f32]| heights.iter().sum::<f32>() / heights.len() as f32;
    let note =
        format!("mean height {:.2} m, Rapier's {:.2}", mean(&our_heights), mean(&their_heights));
    pairs.scaled(1e3).row(name, "ms").with_note(note)
}
