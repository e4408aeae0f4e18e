//! What the device remembers of the objects of one type.

use std::marker::PhantomData;

use slotmap::{DefaultKey, SlotMap};

use crate::Handle;
use crate::backend::BackendResult;
use crate::error::{Checked, ensure, fail};
use crate::handle::RawHandle;

pub(super) struct Pool<H, T> {
    entries: SlotMap<DefaultKey, T>,
    device: u32,
    handle: PhantomData<H>,
}

impl<H: Handle, T> Pool<H, T> {
    pub(super) fn new(device: u32) -> Self {
        Self { entries: SlotMap::new(), device, handle: PhantomData }
    }

    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    pub(super) fn insert(&mut self, value: T) -> H {
        H::from_raw(RawHandle { key: self.entries.insert(value), device: self.device })
    }

    pub(super) fn replace(&mut self, handle: H, value: T) {
        if let Some(entry) = self.entries.get_mut(handle.raw().key) {
            *entry = value;
        }
    }

    /// Stores `value`, unless the back end then fails to `create` its side of it.
    pub(super) fn create(
        &mut self,
        value: T,
        create: impl FnOnce(H) -> BackendResult,
    ) -> Checked<H> {
        let handle = self.insert(value);
        if let Err(error) = create(handle) {
            self.entries.remove(handle.raw().key);
            return Err(error.into());
        }
        Ok(handle)
    }

    /// The record for a handle that came in the argument or field named `field`.
    pub(super) fn get(&self, handle: H, field: &str) -> Checked<&T> {
        let RawHandle { key, device } = handle.raw();
        ensure!(
            device == self.device,
            ForeignHandle,
            field,
            "this {} is another device's",
            H::NOUN
        );
        match self.entries.get(key) {
            Some(value) => Ok(value),
            None => fail!(StaleHandle, field, "this {} was destroyed ({handle:?})", H::NOUN),
        }
    }

    pub(super) fn contains(&self, handle: H) -> bool {
        handle.raw().device == self.device && self.entries.contains_key(handle.raw().key)
    }

    pub(super) fn remove(&mut self, handle: H) -> Checked<Option<T>> {
        self.get(handle, "object")?;
        Ok(self.entries.remove(handle.raw().key))
    }
}
