//! Reads a variant that is written without its name.

use super::{Limit, Reader};
use crate::{Record, Value, Variant};

impl Reader<'_> {
    /// Makes `record` the first bare variant that `value` reads as, and says whether there is one.
    pub(super) fn bare_variant(
        &mut self,
        value: Value<'_>,
        record: &mut dyn Record,
        variants: &[Variant],
        limit: Limit,
    ) -> bool {
        let before = self.errors.len();
        (0..variants.len()).filter(|&index| variants[index].is_bare).any(|index| {
            record.set_variant(index);
            record.field_mut(0).into_iter().for_each(|only| self.part(value, only, limit));
            self.errors.drain(before..).count() == 0
        })
    }
}
