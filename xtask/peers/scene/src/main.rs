//! Times the node tree beside bevy_transform, and aspects, loading and rewinding against baselines of our own.

mod aspects;
mod forest;
mod loading;
mod propagation;
mod rewinding;

use std::process::ExitCode;

use peers_harness::{Row, Suite};

const PAIRS: usize = 31;
const NODES: usize = 100_000;

struct Case {
    name: &'static str,
    run: fn(&str) -> Row,
    must: f64,
}

const CASES: &[Case] = &[
    Case { name: "propagate, all moving", run: propagation::all_moving, must: 0.8 },
    Case { name: "propagate, 1% moving", run: propagation::few_moving, must: 0.8 },
    Case { name: "aspects against a system", run: aspects::against_a_system, must: 10.0 },
    Case { name: "load 100k nodes against 10k", run: loading::tenfold, must: 12.0 },
];

fn main() -> ExitCode {
    let mut suite = Suite::from_args();
    for &Case { name, run, must } in CASES {
        if suite.wants(name) {
            suite.report(run(name).with_must(must));
        }
    }
    rewinding::run(&mut suite);
    suite.finish()
}
