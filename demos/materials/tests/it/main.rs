//! The demo replays exactly.

use windback::prelude::*;
use windback::testing::Exactness;

#[test]
fn a_played_run_goes_the_same_way_after_a_snapshot_a_rewind_or_a_replay() -> Result {
    Exactness::new(materials::app).keys([Key::Space]).ticks(40).check()
}
