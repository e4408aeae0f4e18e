//! Times windback-ecs beside hecs and bevy_ecs.
//!
//! Each case tries every way that a peer offers to do the work, and the fastest is the baseline.

mod access;
mod contest;
mod edit;
mod iterate;
mod scene;
mod systems;

use std::process::ExitCode;

use peers_harness::Suite;

fn main() -> ExitCode {
    let mut suite = Suite::from_args();
    keep_freed_memory();
    let cases = [
        edit::spawn_singly(),
        edit::spawn_batch(),
        iterate::for_each(),
        iterate::for_loop(),
        iterate::fragments(),
        edit::add_and_remove(),
        access::by_query(),
        systems::eight_systems(),
        access::by_world(),
        edit::add_and_remove_late(),
        iterate::few_changed(),
    ];
    for case in cases {
        if suite.wants(case.name) {
            suite.report(case.run());
        }
    }
    suite.finish()
}

/// Makes glibc keep the memory of a dropped world, as it does once a game has freed a large block.
///
/// Otherwise a sample pays for page faults or not, at several times the cost of the work itself,
/// depending on which side ran before it.
fn keep_freed_memory() {
    drop(std::hint::black_box(vec![0_u8; 31 << 20]));
}
