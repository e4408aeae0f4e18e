//! Iterators over the matches of a query.

use std::iter::FusedIterator;
use std::mem::MaybeUninit;
use std::ops::Range;

use windback_tasks::TaskPool;

use super::selection::{Run, Runs, Selection};
use super::{ReadOnlyTerm, Term};
use crate::{ChangeTick, Filter};

/// Gives out each match once, and marks those of a run when it leaves the run.
struct Cursor<'w, Q: Term, F: Filter> {
    runs: Runs<'w, Q, F>,
    /// Set whenever `end` is above 0.
    columns: MaybeUninit<Q::Columns<'w>>,
    /// The rows `marked..row` have been given out but not marked yet.
    marked: usize,
    row: usize,
    end: usize,
    len: usize,
}

impl<'w, Q: Term, F: Filter> Cursor<'w, Q, F> {
    /// # Safety
    /// For `'w`, nothing else uses the matches in a way that conflicts with `Q`.
    #[inline]
    unsafe fn new(selection: Selection<'w, Q, F>) -> Self {
        let columns = MaybeUninit::uninit();
        Self { runs: selection.runs(), columns, marked: 0, row: 0, end: 0, len: 0 }
    }

    #[inline(always)]
    fn next(&mut self) -> Option<Q::Item<'w>> {
        let now = self.runs.selection.now;
        loop {
            let row = self.row;
            if row < self.end {
                self.row = row + 1;
                // SAFETY: a run has begun and has this row, which is given once.
                return Some(unsafe { Q::item(self.columns.assume_init(), row, now) });
            }
            if self.marked < row {
                // SAFETY: a run has begun.
                Q::mark(unsafe { self.columns.assume_init() }, self.marked..row, self.len, now);
            }
            (self.marked, self.row, self.end) = (0, 0, 0);
            let Run { table, rows, len } = self.runs.next()?;
            // SAFETY: a run names the table.
            self.columns.write(unsafe { self.runs.selection.columns(table) });
            (self.marked, self.row, self.end, self.len) = (rows.start, rows.start, rows.end, len);
        }
    }

    /// The marking is a call that takes plain values. That keeps the drop of an iterator small
    /// enough to inline on the unwinding path, without which the cursor cannot live in registers.
    #[inline(always)]
    fn mark_given(&mut self) {
        #[inline(never)]
        fn mark<Q: Term>(columns: Q::Columns<'_>, rows: Range<usize>, len: usize, now: ChangeTick) {
            Q::mark(columns, rows, len, now);
        }

        if self.marked < self.row {
            // SAFETY: a run has begun.
            let columns = unsafe { self.columns.assume_init() };
            mark::<Q>(columns, self.marked..self.row, self.len, self.runs.selection.now);
        }
    }

    #[inline]
    fn fold<B>(&mut self, mut folded: B, mut step: impl FnMut(B, Q::Item<'w>) -> B) -> B {
        let (rest, now) = (self.row..self.end, self.runs.selection.now);
        self.row = self.end;
        self.mark_given();
        self.marked = self.end;
        if !rest.is_empty() {
            // SAFETY: a run has begun, and these rows of it have not been given out.
            folded = unsafe {
                fold_rows::<Q, B>(self.columns.assume_init(), rest, now, folded, &mut step)
            };
        }
        // SAFETY: the condition of `new`, and the runs to come have not been given out.
        unsafe { fold_runs(&mut self.runs, folded, step) }
    }

    fn count(&mut self) -> usize {
        self.end - self.row + self.runs.by_ref().map(|run| run.rows.len()).sum::<usize>()
    }
}

/// Marks and visits the remaining runs.
///
/// # Safety
/// For `'w`, nothing else uses their rows in a way that conflicts with `Q`.
#[inline(always)]
pub(super) unsafe fn fold_runs<'w, Q: Term, F: Filter, B>(
    runs: &mut Runs<'w, Q, F>,
    mut folded: B,
    mut step: impl FnMut(B, Q::Item<'w>) -> B,
) -> B {
    let selection = runs.selection;
    for Run { table, rows, len } in runs {
        // SAFETY: a run names the table.
        let columns = unsafe { selection.columns(table) };
        Q::mark(columns, rows.clone(), len, selection.now);
        // SAFETY: each run comes once.
        folded = unsafe { fold_rows::<Q, B>(columns, rows, selection.now, folded, &mut step) };
    }
    folded
}

/// The plain counted loop that the compiler vectorises.
///
/// # Safety
/// As for `Term::item`, for each of the rows.
#[inline(always)]
unsafe fn fold_rows<'w, Q: Term, B>(
    columns: Q::Columns<'w>,
    rows: Range<usize>,
    now: ChangeTick,
    mut folded: B,
    step: &mut impl FnMut(B, Q::Item<'w>) -> B,
) -> B {
    for row in rows {
        // SAFETY: passed on to the caller.
        folded = step(folded, unsafe { Q::item(columns, row, now) });
    }
    folded
}

/// The matches of a query that only reads.
#[must_use = "iterators are lazy"]
pub struct Iter<'w, Q: ReadOnlyTerm, F: Filter = ()>(Cursor<'w, Q, F>);

impl<'w, Q: ReadOnlyTerm, F: Filter> Iter<'w, Q, F> {
    /// # Safety
    /// For `'w`, nothing writes what `Q` reads of the matches.
    #[inline]
    pub(super) unsafe fn new(selection: Selection<'w, Q, F>) -> Self {
        // SAFETY: passed on to the caller.
        Self(unsafe { Cursor::new(selection) })
    }
}

impl<'w, Q: ReadOnlyTerm, F: Filter> Iterator for Iter<'w, Q, F> {
    type Item = Q::Item<'w>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        self.0.next()
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.0.end - self.0.row, None)
    }

    #[inline]
    fn fold<B, S: FnMut(B, Self::Item) -> B>(mut self, first: B, step: S) -> B {
        self.0.fold(first, step)
    }

    fn count(mut self) -> usize {
        self.0.count()
    }
}

impl<Q: ReadOnlyTerm, F: Filter> FusedIterator for Iter<'_, Q, F> {}

/// The matches of a query that may write. The last of them are marked when it is dropped.
#[must_use = "iterators are lazy"]
pub struct IterMut<'w, Q: Term, F: Filter = ()>(Cursor<'w, Q, F>);

impl<'w, Q: Term, F: Filter> IterMut<'w, Q, F> {
    /// # Safety
    /// For `'w`, nothing else uses the matches in a way that conflicts with `Q`.
    #[inline]
    pub(super) unsafe fn new(selection: Selection<'w, Q, F>) -> Self {
        // SAFETY: passed on to the caller.
        Self(unsafe { Cursor::new(selection) })
    }
}

impl<'w, Q: Term, F: Filter> Iterator for IterMut<'w, Q, F> {
    type Item = Q::Item<'w>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        self.0.next()
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.0.end - self.0.row, None)
    }

    #[inline]
    fn fold<B, S: FnMut(B, Self::Item) -> B>(mut self, first: B, step: S) -> B {
        self.0.fold(first, step)
    }

    fn count(mut self) -> usize {
        self.0.count()
    }
}

impl<Q: Term, F: Filter> FusedIterator for IterMut<'_, Q, F> {}

impl<Q: Term, F: Filter> Drop for IterMut<'_, Q, F> {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.mark_given();
    }
}

/// The matches of a query as slices: one for each archetype, or under a `Changed` or `Added`
/// filter one for each run of at most 64 matching rows.
#[must_use = "iterators are lazy"]
pub struct Slices<'w, Q: Term, F: Filter = ()>(Runs<'w, Q, F>);

impl<'w, Q: Term, F: Filter> Slices<'w, Q, F> {
    /// # Safety
    /// For `'w`, nothing else uses the matches in a way that conflicts with `Q`.
    #[inline]
    pub(super) unsafe fn new(selection: Selection<'w, Q, F>) -> Self {
        Self(selection.runs())
    }
}

impl<'w, Q: Term, F: Filter> Iterator for Slices<'w, Q, F> {
    type Item = Q::Slice<'w>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let Run { table, rows, len } = self.0.next()?;
        // SAFETY: a run names the table.
        let columns = unsafe { self.0.selection.columns(table) };
        Q::mark_slice(columns, rows.clone(), len, self.0.selection.now);
        // SAFETY: each run comes once.
        Some(unsafe { Q::slice(columns, rows) })
    }
}

impl<Q: Term, F: Filter> FusedIterator for Slices<'_, Q, F> {}

/// Calls `visit` with each match, on the threads of `pool`.
///
/// # Safety
/// For `'w`, nothing else uses the matches in a way that conflicts with `Q`.
pub(super) unsafe fn visit_in_parallel<'w, Q: Term, F: Filter>(
    selection: Selection<'w, Q, F>,
    pool: &TaskPool,
    visit: impl Fn(Q::Item<'w>) + Sync,
) {
    // Enough pieces for a thread that starts late, or draws slow rows, to even out.
    const PIECES_A_THREAD: usize = 16;
    let runs: Vec<Run> = selection.runs().collect();
    let total: usize = runs.iter().map(|run| run.rows.len()).sum();
    let longest = total.div_ceil(pool.threads() * PIECES_A_THREAD);
    let mut pieces = Vec::new();
    for Run { table, rows, len } in runs {
        // SAFETY: a run names the table.
        Q::mark(unsafe { selection.columns(table) }, rows.clone(), len, selection.now);
        pieces.extend(
            rows.clone()
                .step_by(longest)
                .map(|start| (table, start..rows.end.min(start + longest))),
        );
    }
    pool.for_each_mut(&mut pieces, |_, (table, rows)| {
        // SAFETY: a run names the table.
        let (columns, mut step) = (unsafe { selection.columns(*table) }, |(), item| visit(item));
        // SAFETY: the pieces are disjoint, and each is visited once.
        unsafe { fold_rows::<Q, ()>(columns, rows.clone(), selection.now, (), &mut step) }
    });
}
