//! Paired timing, and the report that every benchmark suite prints.
//!
//! Single timings on a shared machine vary a lot, so both sides are sampled in turn and the figure
//! that counts is the median of the pairs' ratios: our cost over the baseline's, lower is better.
//!
//! ```no_run
//! use peers_harness::{Pairs, Suite, seconds};
//!
//! fn main() -> std::process::ExitCode {
//!     let mut suite = Suite::from_args();
//!     if suite.wants("sum") {
//!         let ours = || seconds(|| (0..1000u64).sum::<u64>());
//!         let theirs = || seconds(|| (0..1000u64).fold(0, |a, b| a + b));
//!         let pairs = Pairs::sample(31, ours, theirs).scaled(1e3);
//!         suite.report(pairs.row("sum", "ms").with_must(1.0));
//!     }
//!     suite.finish()
//! }
//! ```

mod pairs;
mod row;
mod suite;

pub use pairs::{MIN_PAIRS, Pairs, geometric_mean, median, seconds};
pub use row::Row;
pub use suite::Suite;
