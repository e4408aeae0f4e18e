//! Runs one case on every side, and compares us with the fastest peer.

use std::cell::Cell;

use peers_harness::{Pairs, Row, median, seconds};

const PAIRS: usize = 31;

/// One timing, on a world built for it, so that no side keeps a lucky place in memory.
pub struct Sample {
    pub seconds: f64,
    /// A figure of what the work left behind, which every side must agree on.
    pub checksum: f64,
}

/// The median time of a call, after one that warms the caches.
///
/// Calls are timed in `rounds` of `repeats`, so that another process spoils just a round.
pub fn time_passes(rounds: usize, repeats: u32, mut pass: impl FnMut()) -> f64 {
    // Called through a pointer, each side's pass is compiled alone, as a system would be.
    let pass: &mut dyn FnMut() = std::hint::black_box(&mut pass);
    pass();
    let times: Vec<f64> =
        (0..rounds).map(|_| seconds(|| (0..repeats).for_each(|_| pass()))).collect();
    median(&times) / f64::from(repeats)
}

pub type Side = fn() -> Sample;

pub struct Case {
    pub name: &'static str,
    pub entities: usize,
    /// A case without a bar only informs.
    pub must: Option<f64>,
    pub ours: Side,
    pub peers: Vec<(&'static str, Side)>,
}

impl Case {
    pub fn run(&self) -> Row {
        let expected = &Cell::new(None);
        let checked = |name: &'static str, side: Side| {
            move || {
                let Sample { seconds, checksum } = side();
                let first = expected.replace(Some(checksum)).unwrap_or(checksum);
                assert_eq!(checksum, first, "{name} did other work in \"{}\"", self.name);
                seconds * 1e9 / self.entities as f64
            }
        };
        let mut peers: Vec<_> =
            self.peers.iter().map(|&(name, side)| checked(name, side)).collect();
        let mut peers: Vec<_> =
            peers.iter_mut().map(|peer| peer as &mut dyn FnMut() -> f64).collect();
        let pairs = Pairs::sample_each(PAIRS, &mut checked("windback", self.ours), &mut peers);
        let rows = pairs.iter().zip(&self.peers);
        let rows =
            rows.map(|(pairs, &(name, _))| pairs.row(self.name, "ns/entity").with_note(name));
        let mut row = rows.max_by(|a, b| a.ratio.total_cmp(&b.ratio)).expect("a case has a peer");
        row.must = self.must;
        row
    }
}
