//! The values that a world has one of.

use std::any::TypeId;

use crate::storage::{AnySingleton, Kind};
use crate::{Component, World};

impl World {
    /// Sets the world's one `T`, and returns the one it replaces.
    pub fn insert_singleton<T: Component>(&mut self, value: T) -> Option<T> {
        unbox(self.singletons.insert(Kind::of::<T>(), Box::new(value))?)
    }

    /// Takes the world's `T` out.
    pub fn remove_singleton<T: Component>(&mut self) -> Option<T> {
        unbox(self.singletons.remove(TypeId::of::<T>())?)
    }

    /// The world's `T`.
    #[inline]
    pub fn singleton<T: Component>(&self) -> Option<&T> {
        self.singletons.get()
    }

    /// The world's `T`, to write.
    #[inline]
    pub fn singleton_mut<T: Component>(&mut self) -> Option<&mut T> {
        self.singletons.get_mut()
    }

    /// Takes the world's `T` out for one call, so that both can be written; `None` without one.
    ///
    /// It is put back even after a panic, unless the call has inserted or restored another.
    pub fn with_singleton<T: Component, R>(
        &mut self,
        call: impl FnOnce(&mut World, &mut T) -> R,
    ) -> Option<R> {
        let id = TypeId::of::<T>();
        let mut loan = Loan { value: Some(self.singletons.lend(id)?), world: self, id };
        Some(call(loan.world, loan.value.as_mut()?.downcast_mut()?))
    }
}

fn unbox<T: Component>(value: Box<AnySingleton>) -> Option<T> {
    value.downcast().ok().map(|value| *value)
}

struct Loan<'a> {
    world: &'a mut World,
    id: TypeId,
    value: Option<Box<AnySingleton>>,
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        if let Some(value) = self.value.take() {
            self.world.singletons.give_back(self.id, value);
        }
    }
}
