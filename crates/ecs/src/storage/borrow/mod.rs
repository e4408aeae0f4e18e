//! Splits one borrow of a storage among queries and systems that do not conflict.
//!
//! What keeps this sound is that terms and parameters declare all they touch (see `access`), a
//! query or system that conflicts with itself is refused, and `batch` never lets two conflicting
//! systems overlap. No entity or table changes while a query exists: that needs `&mut Storage`.

mod batch;
mod function;
mod iter;
mod param;
mod query;
mod read_query;
mod selection;
mod set_ref;
mod term;

pub(crate) use batch::Batch;
pub(crate) use function::{Body, RunExclusive, SharedSystem};
pub use function::{System, SystemOutput};
pub use iter::{Iter, IterMut, Slices};
pub use param::{Single, SingleMut, SystemParam};
pub use query::Query;
pub use read_query::ReadQuery;
pub use term::{ReadOnlyTerm, Term};
