//! A vector whose element type is known only at run time.

use std::alloc::{self, Layout};
use std::any::{TypeId, type_name};
use std::mem::{MaybeUninit, needs_drop};
use std::ptr::{self, NonNull};
use std::slice;

use crate::Component;

/// What the storage knows about a component type.
pub struct Kind {
    pub(crate) id: TypeId,
    pub(crate) name: fn() -> &'static str,
    layout: Layout,
    drop: Option<unsafe fn(*mut u8, usize)>,
    /// Typed copies are a few moves, where a copy of a run-time size is a call to `memcpy`.
    transfer: unsafe fn(&mut Values, usize, &mut Values),
    retire: unsafe fn(&mut Values, usize),
}

impl Kind {
    #[inline]
    pub(crate) const fn of<T: Component>() -> &'static Self {
        const {
            &Self {
                id: TypeId::of::<T>(),
                name: type_name::<T>,
                layout: Layout::new::<T>(),
                drop: if needs_drop::<T>() { Some(drop_values::<T>) } else { None },
                transfer: transfer::<T>,
                retire: retire::<T>,
            }
        }
    }

    /// Columns start on a cache line, so that no vector load from them straddles two.
    fn array(&self, count: usize) -> Layout {
        let align = self.layout.align().max(64);
        let size = self.layout.size().checked_mul(count);
        let layout = size.and_then(|size| Layout::from_size_align(size, align).ok());
        layout.expect("a column fits in the address space")
    }
}

unsafe fn drop_values<T>(first: *mut u8, count: usize) {
    // SAFETY: the caller owns `count` values of `T` at `first`.
    unsafe { ptr::slice_from_raw_parts_mut(first.cast::<T>(), count).drop_in_place() }
}

unsafe fn transfer<T: Component>(from: &mut Values, row: usize, to: &mut Values) {
    // SAFETY: the conditions are those of `Values::transfer`.
    unsafe { to.push(from.swap_remove::<T>(row)) }
}

unsafe fn retire<T: Component>(values: &mut Values, row: usize) {
    // SAFETY: the conditions are those of `Values::retire`; the removal vacates the place at `len`.
    unsafe {
        let value = values.swap_remove::<T>(row);
        if needs_drop::<T>() {
            values.first::<T>().add(values.len).write(value);
        }
    }
}

/// A pass over a column of megabytes misses the TLB every 4 KiB, unless its pages are huge. Most
/// distributions give those only when asked.
#[cfg(all(target_os = "linux", not(miri)))]
fn prefer_huge_pages(first: NonNull<u8>, size: usize) {
    const HUGE_PAGE: usize = 2 << 20;
    let skipped = first.addr().get().wrapping_neg() % HUGE_PAGE;
    let length = size.saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if length > 0 {
        // SAFETY: the range lies within the allocation, and the advice changes none of its content.
        unsafe { libc::madvise(first.add(skipped).as_ptr().cast(), length, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(all(target_os = "linux", not(miri))))]
fn prefer_huge_pages(_: NonNull<u8>, _: usize) {}

/// Copies the values of one known type.
pub(crate) type CloneValues = fn(&Values) -> Values;

pub(crate) fn clone_values<T: Component + Clone>(values: &Values) -> Values {
    let originals = values.as_slice::<T>();
    let mut copies = Values::new(values.kind);
    copies.grow(values.len);
    // SAFETY: there is room for `len` values, and nothing else uses it.
    let room =
        unsafe { slice::from_raw_parts_mut(copies.first::<T>().cast().as_ptr(), values.len) };
    <[MaybeUninit<T>]>::write_clone_of_slice(room, originals);
    copies.len = values.len;
    copies
}

/// A row of a source, and the row of a target that is to become its clone.
pub(crate) type Move = [u32; 2];

/// Clones chosen values of one known type. Those that land past the target's end are not yet its
/// own: see `Values::set_len`.
pub(crate) type CloneRows = fn(&Values, &[Move], &mut Values);

pub(crate) fn clone_rows<T: Component + Clone>(from: &Values, moves: &[Move], to: &mut Values) {
    let (originals, first, len, capacity) =
        (from.as_slice::<T>(), to.first::<T>(), to.len, to.capacity);
    assert!(to.kind.id == TypeId::of::<T>());
    for &[source, target] in moves {
        let (original, target) = (&originals[source as usize], target as usize);
        if target < len {
            // SAFETY: the row holds a `T`, and `to` is borrowed exclusively.
            unsafe { first.add(target).as_mut() }.clone_from(original);
        } else {
            assert!(target < capacity);
            // SAFETY: the place is within the allocation, and nothing owns what it holds.
            unsafe { first.add(target).write(original.clone()) };
        }
    }
}

/// Owns `len` values of one kind, in room for `capacity`.
pub(crate) struct Values {
    first: NonNull<u8>,
    len: usize,
    capacity: usize,
    kind: &'static Kind,
}

// SAFETY: a `Kind` can only be made of a type that is `Send`.
unsafe impl Send for Values {}
// SAFETY: a `Kind` can only be made of a type that is `Sync`.
unsafe impl Sync for Values {}

impl Values {
    pub(crate) fn of<T: Component>(values: impl ExactSizeIterator<Item = T>) -> Self {
        let (mut all, count) = (Self::new(Kind::of::<T>()), values.len());
        all.grow(count);
        // SAFETY: the kind is `T`, and there is room for as many as are taken.
        values.take(count).for_each(|value| unsafe { all.push(value) });
        all
    }

    pub(crate) fn new(kind: &'static Kind) -> Self {
        Self { first: kind.layout.dangling_ptr(), len: 0, capacity: 0, kind }
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// What it has allocated.
    pub(crate) fn bytes(&self) -> usize {
        self.capacity * self.kind.layout.size()
    }

    #[inline]
    pub(crate) fn first<T: Component>(&self) -> NonNull<T> {
        debug_assert!(self.kind.id == TypeId::of::<T>());
        self.first.cast()
    }

    pub(crate) fn as_slice<T: Component>(&self) -> &[T] {
        assert!(self.kind.id == TypeId::of::<T>());
        // SAFETY: the type was just checked, and the first `len` values are initialised.
        unsafe { slice::from_raw_parts(self.first::<T>().as_ptr(), self.len) }
    }

    pub(crate) fn kind(&self) -> &'static Kind {
        self.kind
    }

    pub(crate) fn capacity(&self) -> usize {
        self.capacity
    }

    /// Takes in the values up to `len`, or gives up those from there on without dropping them.
    /// Returns the length before.
    ///
    /// # Safety
    /// Every place that is taken in has been written.
    pub(crate) unsafe fn set_len(&mut self, len: usize) -> usize {
        debug_assert!(len <= self.capacity);
        std::mem::replace(&mut self.len, len)
    }

    /// # Safety
    /// The last call on these values was `set_len`, which returned `before`.
    pub(crate) unsafe fn drop_given_up(&mut self, before: usize) {
        if let Some(drop) = self.kind.drop.filter(|_| before > self.len) {
            // SAFETY: those values are still in place, and nothing else owns them.
            unsafe { drop(self.at(self.len), before - self.len) }
        }
    }

    pub(crate) fn first_byte(&self) -> NonNull<u8> {
        self.first
    }

    fn at(&self, row: usize) -> *mut u8 {
        self.first.as_ptr().wrapping_add(row * self.kind.layout.size())
    }

    pub(crate) fn grow(&mut self, capacity: usize) {
        if capacity <= self.capacity {
            return;
        }
        let (old, new) = (self.kind.array(self.capacity), self.kind.array(capacity));
        if new.size() > 0 {
            // SAFETY: the size is valid and not zero.
            let first = NonNull::new(unsafe { alloc::alloc(new) });
            let first = first.unwrap_or_else(|| alloc::handle_alloc_error(new));
            prefer_huge_pages(first, new.size());
            if old.size() > 0 {
                // SAFETY: the old room was allocated with `old`, and is smaller than the new.
                unsafe {
                    first.copy_from_nonoverlapping(self.first, old.size());
                    alloc::dealloc(self.first.as_ptr(), old);
                }
            }
            self.first = first;
        }
        self.capacity = capacity;
    }

    /// # Safety
    /// The kind is `T`, and there is room.
    #[inline]
    pub(crate) unsafe fn push<T: Component>(&mut self, value: T) {
        debug_assert!(self.len < self.capacity);
        let (first, len) = (self.first::<T>(), self.len);
        self.len = len + 1;
        // SAFETY: the place is within the allocation and was vacant.
        unsafe { first.add(len).write(value) };
    }

    /// # Safety
    /// The `count` places after the last value have been written.
    #[inline]
    pub(crate) unsafe fn adopt(&mut self, count: usize) {
        debug_assert!(self.len + count <= self.capacity);
        self.len += count;
    }

    /// # Safety
    /// The kind is `T`, and `row` holds a value.
    #[inline]
    pub(crate) unsafe fn swap_remove<T: Component>(&mut self, row: usize) -> T {
        debug_assert!(row < self.len);
        let (first, last) = (self.first::<T>(), self.len - 1);
        self.len = last;
        // SAFETY: both places hold values, and the last is no longer counted.
        unsafe {
            let value = first.add(row).read();
            first.add(row).copy_from(first.add(last), 1);
            value
        }
    }

    /// Moves a value to the end of `to`, and the last value into its place.
    ///
    /// # Safety
    /// The kinds are the same, `row` holds a value, and `to` has room.
    #[inline]
    pub(crate) unsafe fn transfer(&mut self, row: usize, to: &mut Self) {
        // SAFETY: passed on to the caller.
        unsafe { (self.kind.transfer)(self, row, to) }
    }

    /// Removes a value as `swap_remove` does, but runs no `Drop` yet: see `drop_retired`.
    ///
    /// # Safety
    /// `row` holds a value.
    #[inline]
    pub(crate) unsafe fn retire(&mut self, row: usize) {
        // SAFETY: passed on to the caller.
        unsafe { (self.kind.retire)(self, row) }
    }

    /// # Safety
    /// The last call on these values was `retire`.
    #[inline]
    pub(crate) unsafe fn drop_retired(&mut self) {
        if let Some(drop) = self.kind.drop {
            // SAFETY: `retire` left the value just past the end, where nothing else owns it.
            unsafe { drop(self.at(self.len), 1) }
        }
    }

    /// Appends the bits of a value that `from` still counts as its own.
    ///
    /// # Safety
    /// Only one of the two may be used or dropped afterwards.
    pub(crate) unsafe fn push_bits(&mut self, from: &Self, row: usize) {
        assert!(self.kind.id == from.kind.id && row < from.len && self.len < self.capacity);
        // SAFETY: the kinds and both places were just checked, and the vectors are distinct.
        unsafe {
            self.at(self.len).copy_from_nonoverlapping(from.at(row), self.kind.layout.size())
        };
        self.len += 1;
    }

    /// Gives up the chosen rows without dropping them, and closes the gaps.
    pub(crate) fn forget(&mut self, mut chosen: impl FnMut(usize) -> bool) {
        for row in (0..std::mem::take(&mut self.len)).filter(|&row| !chosen(row)) {
            // SAFETY: `row` holds a value, and `len` is an uncounted place at or before it.
            unsafe { self.at(self.len).copy_from(self.at(row), self.kind.layout.size()) };
            self.len += 1;
        }
    }
}

impl Drop for Values {
    fn drop(&mut self) {
        /// Frees the memory even if a value's `Drop` panics.
        struct Allocation(NonNull<u8>, Layout);

        impl Drop for Allocation {
            fn drop(&mut self) {
                if self.1.size() > 0 {
                    // SAFETY: a size above zero was allocated, with this layout.
                    unsafe { alloc::dealloc(self.0.as_ptr(), self.1) }
                }
            }
        }

        let _allocation = Allocation(self.first, self.kind.array(self.capacity));
        if let Some(drop) = self.kind.drop {
            // SAFETY: the first `len` values are owned, and never used again.
            unsafe { drop(self.first.as_ptr(), self.len) }
        }
    }
}
