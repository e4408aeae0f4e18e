//! Finds the files that a statement names.

use super::text::without_comment;
use crate::Source;
use crate::import::search::{self, Found};

/// A `#` may be part of the name, or start a comment.
pub(super) fn find(source: &dyn Source, from: &str, written: &str) -> Option<Found> {
    let uncommented = without_comment(written);
    search::find(source, from, written)
        .or_else(|| (uncommented != written).then(|| search::find(source, from, uncommented))?)
}
