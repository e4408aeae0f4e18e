#![expect(unsafe_code, reason = "the threads of a stage write different items of one slice")]

use std::marker::PhantomData;

/// A mutable slice that threads share, on the promise that they keep to different items.
pub(super) struct Shared<'a, T> {
    first: *mut T,
    len: usize,
    borrow: PhantomData<&'a mut [T]>,
}

// SAFETY: an item is reached only through unsafe methods whose callers rule out races.
unsafe impl<T: Send> Sync for Shared<'_, T> {}

impl<'a, T> Shared<'a, T> {
    pub(super) fn new(items: &'a mut [T]) -> Self {
        Self { first: items.as_mut_ptr(), len: items.len(), borrow: PhantomData }
    }

    /// # Safety
    /// Nothing else may read or write the item while the reference is in use.
    #[inline(always)]
    #[expect(clippy::mut_from_ref, reason = "the caller promises exclusive use")]
    pub(super) unsafe fn get_mut(&self, index: usize) -> &mut T {
        assert!(index < self.len);
        // SAFETY: in bounds, and not aliased by the caller's promise.
        unsafe { &mut *self.first.add(index) }
    }

    /// # Safety
    /// Nothing may write the item while the reference is in use.
    #[inline(always)]
    pub(super) unsafe fn get(&self, index: usize) -> &T
    where
        T: Sync,
    {
        assert!(index < self.len);
        // SAFETY: in bounds, and not written by the caller's promise.
        unsafe { &*self.first.add(index) }
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, index: usize) {
        prefetch(self.first.wrapping_add(index));
    }

    /// Asks for every cache line of an item.
    #[inline(always)]
    pub(super) fn prefetch_whole(&self, index: usize) {
        prefetch_whole(self.first.wrapping_add(index));
    }

    #[inline(always)]
    pub(super) fn prefetch_start(&self, index: usize, bytes: usize) {
        prefetch_bytes(self.first.wrapping_add(index), bytes);
    }

    /// # Safety
    /// `index` must be in bounds.
    #[inline(always)]
    pub(super) unsafe fn pointer(&self, index: usize) -> *mut T {
        debug_assert!(index < self.len);
        // SAFETY: in bounds by the caller's promise.
        unsafe { self.first.add(index) }
    }
}

#[inline(always)]
pub(super) fn prefetch_whole<T>(item: *const T) {
    prefetch_bytes(item, size_of::<T>());
}

#[inline(always)]
fn prefetch_bytes<T>(item: *const T, bytes: usize) {
    (0..bytes).step_by(64).for_each(|byte| prefetch(item.wrapping_byte_add(byte)));
    if align_of::<T>() < 64 {
        prefetch(item.wrapping_byte_add(bytes - 1));
    }
}

/// Asks for a cache line that will soon be needed. Any address will do.
#[inline(always)]
pub(super) fn prefetch<T>(address: *const T) {
    // SAFETY: every x86-64 processor has the instruction, and it cannot fault.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}
