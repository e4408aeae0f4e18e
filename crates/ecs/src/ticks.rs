//! When each row of a column was last written.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A moment on a world's change clock. It has 64 bits and never wraps.
///
/// The default, [`ChangeTick::ZERO`], lies before every write.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ChangeTick(pub(crate) u64);

impl ChangeTick {
    /// Before every write: everything has changed since then.
    pub const ZERO: Self = Self(0);

    /// The tick before, since which the writes of this one count as changes.
    #[must_use]
    pub const fn previous(self) -> Self {
        Self(self.0.saturating_sub(1))
    }
}

/// The rows that one bit mask covers.
pub(crate) const BLOCK: usize = 64;

/// Bounds on the ticks of a group of rows.
///
/// The fields are atomic because the rows of one column may be marked from several threads. All
/// of those store the same tick, and later readers are ordered after them by the schedule.
#[derive(Default)]
struct Bounds {
    /// Every row counts as written at this tick, unless it has a later one.
    floor: AtomicU64,
    /// No tick of the levels below is later than this.
    newest: AtomicU64,
}

impl Bounds {
    #[inline]
    fn floor(&self) -> u64 {
        self.floor.load(Relaxed)
    }

    #[inline]
    fn newest(&self) -> u64 {
        self.newest.load(Relaxed)
    }

    #[inline]
    fn fill(&self, tick: u64) {
        self.floor.store(tick, Relaxed);
    }

    /// No row is later than this.
    #[inline]
    fn latest(&self) -> u64 {
        self.floor().max(self.newest())
    }

    /// Reads first, so that threads marking the same column do not fight over its cache line.
    #[inline]
    fn admit(&self, tick: u64) {
        if self.newest() < tick {
            self.newest.store(tick, Relaxed);
        }
    }

    fn copy(&self) -> Self {
        Self { floor: self.floor().into(), newest: self.newest().into() }
    }
}

/// The rows whose ticks fill a cache line.
const GROUP: usize = 8;

/// The own ticks of the rows of a block.
#[derive(Default)]
struct Rows {
    /// No row of the group is later than this, so a scan reads only the lines that were written.
    newest: [AtomicU64; BLOCK / GROUP],
    groups: [[AtomicU64; GROUP]; BLOCK / GROUP],
}

impl Rows {
    #[inline]
    fn get(&self, row: usize) -> u64 {
        self.groups[row % BLOCK / GROUP][row % GROUP].load(Relaxed)
    }

    #[inline]
    fn set(&self, row: usize, tick: u64) {
        let group = row % BLOCK / GROUP;
        self.groups[group][row % GROUP].store(tick, Relaxed);
        self.newest[group].store(self.newest[group].load(Relaxed).max(tick), Relaxed);
    }

    #[inline]
    fn after(&self, since: u64) -> u64 {
        let later = |ticks: &[AtomicU64; GROUP]| {
            let bits = ticks.iter().rev().map(|tick| u64::from(tick.load(Relaxed) > since));
            bits.fold(0, |mask, bit| mask + mask + bit)
        };
        let (mut groups, mut rows) = (later(&self.newest), 0);
        while groups != 0 {
            let group = groups.trailing_zeros() as usize % (BLOCK / GROUP);
            rows |= later(&self.groups[group]) << (group * GROUP);
            groups &= groups - 1;
        }
        rows
    }

    fn copy(&self) -> Box<Self> {
        let copy =
            |ticks: &[AtomicU64; GROUP]| ticks.each_ref().map(|tick| tick.load(Relaxed).into());
        Box::new(Self { newest: copy(&self.newest), groups: self.groups.each_ref().map(copy) })
    }
}

#[derive(Default)]
struct Block {
    bounds: Bounds,
    /// When a row was last written without being marked. Only a history looks at this.
    untracked: AtomicU64,
    /// Absent until the rows of the block first differ.
    rows: OnceLock<Box<Rows>>,
}

impl Block {
    #[inline]
    fn rows(&self) -> &Rows {
        self.rows.get_or_init(Box::default)
    }

    #[cold]
    fn lower_floor(&mut self) {
        let floor = std::mem::take(self.bounds.floor.get_mut());
        let rows = self.rows();
        (0..BLOCK).for_each(|row| rows.set(row, rows.get(row).max(floor)));
        self.bounds.admit(floor);
    }
}

/// A tick for each row, stored as the latest of three: the column's, the block's and the row's.
///
/// So marking a whole column is one store, and a scan skips what has no newer bound.
#[derive(Default)]
pub struct Ticks {
    bounds: Bounds,
    /// The latest `untracked` of any block.
    untracked: AtomicU64,
    blocks: Vec<Block>,
}

impl Ticks {
    pub(crate) fn grow(&mut self, capacity: usize) {
        self.blocks.resize_with(capacity.div_ceil(BLOCK), Block::default);
    }

    /// The tick of all rows, if they are known to share one.
    #[inline]
    fn uniform(&self) -> Option<u64> {
        let floor = self.bounds.floor();
        (floor >= self.bounds.newest()).then_some(floor)
    }

    #[inline]
    pub(crate) fn get(&self, row: usize) -> ChangeTick {
        ChangeTick(self.uniform().unwrap_or_else(|| self.look_up(row)))
    }

    #[inline]
    fn look_up(&self, row: usize) -> u64 {
        let block = &self.blocks[row / BLOCK];
        let own = block.rows.get().map_or(0, |rows| rows.get(row));
        own.max(block.bounds.floor()).max(self.bounds.floor())
    }

    /// False only if no row is later than `since`.
    #[inline]
    pub(crate) fn any_after(&self, since: ChangeTick) -> bool {
        self.bounds.latest() > since.0
    }

    /// A bit for each row of a block that is later than `since`.
    #[inline]
    pub(crate) fn block_after(&self, block: usize, ChangeTick(since): ChangeTick) -> u64 {
        if self.bounds.latest() <= since {
            return 0;
        }
        let block = &self.blocks[block];
        if self.bounds.floor().max(block.bounds.floor()) > since {
            return u64::MAX;
        }
        match block.rows.get() {
            Some(rows) if block.bounds.newest() > since => rows.after(since),
            _ => 0,
        }
    }

    /// As `any_after`, with the writes that were not marked.
    pub(crate) fn any_written_after(&self, since: ChangeTick) -> bool {
        self.any_after(since) || self.untracked.load(Relaxed) > since.0
    }

    /// As `block_after`, with every row if one was written and not marked.
    #[inline]
    pub(crate) fn block_written_after(&self, block: usize, since: ChangeTick) -> u64 {
        let is_unsure = self.blocks[block].untracked.load(Relaxed) > since.0;
        if is_unsure { u64::MAX } else { self.block_after(block, since) }
    }

    /// Notes a write that is not to count as a change.
    #[inline]
    pub(crate) fn mark_untracked(&self, row: usize, ChangeTick(now): ChangeTick) {
        let block = &self.blocks[row / BLOCK];
        if block.untracked.load(Relaxed) != now {
            block.untracked.store(now, Relaxed);
            self.untracked.store(now, Relaxed);
        }
    }

    /// Gives a row a tick of any age.
    #[inline]
    pub(crate) fn put(&mut self, row: usize, ChangeTick(tick): ChangeTick) {
        if self.uniform() != Some(tick) {
            self.set(row, tick);
        }
    }

    /// Stamps one row with `now`, which no row may be later than.
    #[inline]
    pub(crate) fn mark(&self, row: usize, ChangeTick(now): ChangeTick) {
        if self.bounds.floor() != now {
            self.store(row, now);
        }
    }

    #[inline]
    fn store(&self, row: usize, tick: u64) {
        let block = &self.blocks[row / BLOCK];
        block.rows().set(row, tick);
        block.bounds.admit(tick);
        self.bounds.admit(tick);
    }

    /// Stamps some of a column's `len` rows with `now`, which no row may be later than.
    #[inline]
    pub(crate) fn mark_rows(&self, rows: Range<usize>, len: usize, now: ChangeTick) {
        if rows.start == 0 && rows.end == len {
            self.bounds.fill(now.0);
        } else {
            self.mark_part(rows, len, now.0);
        }
    }

    fn mark_part(&self, mut rows: Range<usize>, len: usize, now: u64) {
        if self.bounds.floor() == now {
            return;
        }
        while !rows.is_empty() {
            if rows.start.is_multiple_of(BLOCK) && rows.end >= len.min(rows.start + BLOCK) {
                self.blocks[rows.start / BLOCK].bounds.fill(now);
                self.bounds.admit(now);
                rows.start += BLOCK;
            } else {
                self.store(rows.start, now);
                rows.start += 1;
            }
        }
    }

    /// Gives a new last row its tick, which may be of any age.
    #[inline]
    pub(crate) fn push(&mut self, row: usize, ChangeTick(tick): ChangeTick) {
        if self.uniform() != Some(tick) {
            self.push_different(row, tick);
        }
    }

    fn push_different(&mut self, row: usize, tick: u64) {
        let block = &self.blocks[row / BLOCK].bounds;
        if row == 0 && tick >= self.bounds.latest() {
            self.bounds.fill(tick);
        } else if row.is_multiple_of(BLOCK) && tick >= block.latest().max(self.bounds.floor()) {
            block.fill(tick);
            self.bounds.admit(tick);
        } else {
            self.set(row, tick);
        }
    }

    /// Returns the tick of `row`, and gives that row the tick of `last`.
    #[inline]
    pub(crate) fn swap_remove(&mut self, row: usize, last: usize) -> ChangeTick {
        ChangeTick(self.uniform().unwrap_or_else(|| self.swap_different(row, last)))
    }

    fn swap_different(&mut self, row: usize, last: usize) -> u64 {
        let (removed, moved) = (self.look_up(row), self.look_up(last));
        if removed != moved {
            self.set(row, moved);
        }
        removed
    }

    /// A floor above `tick` would hide it, so such a floor is first handed to the level below.
    #[inline(always)]
    fn set(&mut self, row: usize, tick: u64) {
        if tick < self.bounds.floor() {
            self.lower_column_floor();
        }
        let block = &mut self.blocks[row / BLOCK];
        let floor = block.bounds.floor();
        if tick == floor && tick >= block.bounds.newest() {
            return;
        }
        if tick < floor {
            block.lower_floor();
        }
        self.store(row, tick);
    }

    #[cold]
    fn lower_column_floor(&mut self) {
        let floor = std::mem::take(self.bounds.floor.get_mut());
        for Block { bounds, .. } in &self.blocks {
            bounds.fill(bounds.floor().max(floor));
        }
        self.bounds.admit(floor);
    }

    /// A copy of the first `len` rows, without the row ticks that a floor hides.
    pub(crate) fn copy(&self, len: usize) -> Self {
        let copy = |block: &Block| {
            let shows = block.bounds.newest() > block.bounds.floor().max(self.bounds.floor());
            let rows = block.rows.get().filter(|_| shows).map(|rows| OnceLock::from(rows.copy()));
            Block {
                bounds: block.bounds.copy(),
                untracked: 0.into(),
                rows: rows.unwrap_or_default(),
            }
        };
        let blocks = self.blocks[..len.div_ceil(BLOCK)].iter().map(copy).collect();
        Self { bounds: self.bounds.copy(), untracked: 0.into(), blocks }
    }
}
