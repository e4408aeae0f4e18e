//! Asks windback-spatial and Parry the same questions in turn, checks that their answers agree, and
//! compares the times.

mod boxes;
mod terrain;

use std::process::ExitCode;

use peers_harness::{Row, Suite};
use windback_math::Vec3;

const PAIRS: usize = 31;

struct Case {
    name: &'static str,
    run: fn(&str) -> Row,
    must: f64,
}

const CASES: [Case; 5] = [
    Case { name: "build a mesh", run: terrain::build, must: 0.7 },
    Case { name: "ray straight down", run: terrain::rays_down, must: 0.8 },
    Case { name: "grazing ray", run: terrain::grazing_rays, must: 0.8 },
    Case { name: "swept ball", run: terrain::swept_balls, must: 0.2 },
    Case { name: "moving boxes", run: boxes::move_and_query, must: 1.0 },
];

fn main() -> ExitCode {
    let mut suite = Suite::from_args();
    for Case { name, run, must } in CASES {
        if suite.wants(name) {
            suite.report(run(name).with_must(must));
        }
    }
    suite.finish()
}

/// Parry has a version of glam of its own.
fn to_parry(vector: Vec3) -> parry3d::math::Vector {
    vector.to_array().into()
}
