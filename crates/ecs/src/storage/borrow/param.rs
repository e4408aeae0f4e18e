//! What a system can ask for.

use std::any::type_name;
use std::cell::Cell;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::AtomicUsize;

use windback_tasks::TaskPool;

use super::selection::Selection;
use super::{Query, Term};
use crate::access::{Access, Mode};
use crate::{ChangeTick, CommandBuffer, Commands, Component, Filter, Spawner, World, sealed};

/// What one run of a system takes its parameters from.
pub struct Context<'w> {
    pub(super) world: &'w World,
    pub(super) pool: &'w TaskPool,
    pub(super) since: ChangeTick,
    pub(super) now: ChangeTick,
    pub(super) commands: Cell<Option<&'w mut CommandBuffer>>,
    /// How many ids the systems of the batch have promised.
    pub(super) promised: &'w AtomicUsize,
}

/// The type name of a singleton that a system needs.
pub struct Missing(pub(super) &'static str);

/// A parameter of a system: [`Query`], [`Single`], [`SingleMut`], an `Option` of one of those,
/// [`Commands`], [`Spawner`], `&World`, `&TaskPool`, or a tuple of parameters.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a system parameter",
    note = "systems take `Query`, `Single`, `SingleMut`, `Option`s of those, `Commands`, `Spawner`, `&World` and `&TaskPool`, or else `&mut World` alone"
)]
pub trait SystemParam: sealed::SystemParam {
    /// The parameter for one run.
    type Item<'w>;

    /// Reports everything that `fetch` gives access to.
    #[doc(hidden)]
    fn declare(access: &mut Access);

    /// # Safety
    /// For `'w`, nothing uses the world in a way that conflicts with what `declare` reports.
    #[doc(hidden)]
    unsafe fn fetch<'w>(context: &Context<'w>) -> Result<Self::Item<'w>, Missing>;
}

/// A singleton to read. If the world has none, the system does not run and its stage reports that.
#[derive(Debug)]
pub struct Single<'w, T>(&'w T);

/// A singleton to write. If the world has none, the system does not run and its stage reports that.
#[derive(Debug)]
pub struct SingleMut<'w, T>(&'w mut T);

impl<T> Deref for Single<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0
    }
}

impl<T> Deref for SingleMut<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0
    }
}

impl<T> DerefMut for SingleMut<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        self.0
    }
}

impl<Q: Term, F: Filter> sealed::SystemParam for Query<'_, Q, F> {}

impl<Q: Term, F: Filter> SystemParam for Query<'_, Q, F> {
    type Item<'w> = Query<'w, Q, F>;

    fn declare(access: &mut Access) {
        access.add_query::<Q, F>();
    }

    #[inline]
    unsafe fn fetch<'w>(context: &Context<'w>) -> Result<Self::Item<'w>, Missing> {
        // SAFETY: every borrow of the query is declared.
        Ok(unsafe {
            Query::new(Selection::new(&context.world.storage, context.since, context.now))
        })
    }
}

impl<T: Component> sealed::SystemParam for Single<'_, T> {}

impl<T: Component> SystemParam for Single<'_, T> {
    type Item<'w> = Single<'w, T>;

    fn declare(access: &mut Access) {
        access.add_singleton::<T>(Mode::Read);
    }

    #[inline]
    unsafe fn fetch<'w>(context: &Context<'w>) -> Result<Self::Item<'w>, Missing> {
        context.world.singletons.get().map(Single).ok_or(Missing(type_name::<T>()))
    }
}

impl<T: Component> sealed::SystemParam for SingleMut<'_, T> {}

impl<T: Component> SystemParam for SingleMut<'_, T> {
    type Item<'w> = SingleMut<'w, T>;

    fn declare(access: &mut Access) {
        access.add_singleton::<T>(Mode::Write);
    }

    #[inline]
    unsafe fn fetch<'w>(context: &Context<'w>) -> Result<Self::Item<'w>, Missing> {
        // SAFETY: the write is declared.
        let value = unsafe { context.world.singletons.get_unchecked_mut() };
        value.map(SingleMut).ok_or(Missing(type_name::<T>()))
    }
}

impl<P: SystemParam> sealed::SystemParam for Option<P> {}

impl<P: SystemParam> SystemParam for Option<P> {
    type Item<'w> = Option<P::Item<'w>>;

    fn declare(access: &mut Access) {
        P::declare(access);
    }

    #[inline]
    unsafe fn fetch<'w>(context: &Context<'w>) -> Result<Self::Item<'w>, Missing> {
        // SAFETY: the inner parameter has the same conditions.
        Ok(unsafe { P::fetch(context) }.ok())
    }
}

impl sealed::SystemParam for &World {}

impl SystemParam for &World {
    type Item<'w> = &'w World;

    fn declare(access: &mut Access) {
        access.add_world();
    }

    unsafe fn fetch<'w>(context: &Context<'w>) -> Result<Self::Item<'w>, Missing> {
        Ok(context.world)
    }
}

impl sealed::SystemParam for &TaskPool {}

impl SystemParam for &TaskPool {
    type Item<'w> = &'w TaskPool;

    fn declare(_: &mut Access) {}

    unsafe fn fetch<'w>(context: &Context<'w>) -> Result<Self::Item<'w>, Missing> {
        Ok(context.pool)
    }
}

impl<'w> Context<'w> {
    fn take_commands(&self) -> &'w mut CommandBuffer {
        self.commands.take().expect("a system with two command parameters is refused")
    }
}

impl sealed::SystemParam for Commands<'_> {}

impl SystemParam for Commands<'_> {
    type Item<'w> = Commands<'w>;

    fn declare(access: &mut Access) {
        access.add_commands();
    }

    unsafe fn fetch<'w>(context: &Context<'w>) -> Result<Self::Item<'w>, Missing> {
        Ok(Commands(context.take_commands()))
    }
}

impl sealed::SystemParam for Spawner<'_> {}

impl SystemParam for Spawner<'_> {
    type Item<'w> = Spawner<'w>;

    fn declare(access: &mut Access) {
        access.add_commands();
        access.add_ids();
    }

    unsafe fn fetch<'w>(context: &Context<'w>) -> Result<Self::Item<'w>, Missing> {
        let entities = context.world.storage.entities();
        Ok(Spawner { buffer: context.take_commands(), entities, promised: context.promised })
    }
}

macro_rules! tuple_param {
    ($($param:ident $index:tt)*) => {
        impl<$($param: SystemParam),*> sealed::SystemParam for ($($param,)*) {}

        #[allow(unused, clippy::unused_unit, reason = "the empty tuple has no parameters")]
        impl<$($param: SystemParam),*> SystemParam for ($($param,)*) {
            type Item<'w> = ($($param::Item<'w>,)*);

            fn declare(access: &mut Access) {
                $($param::declare(access);)*
            }

            #[inline]
            unsafe fn fetch<'w>(context: &Context<'w>) -> Result<Self::Item<'w>, Missing> {
                // SAFETY: each parameter has the same conditions, and they do not conflict.
                Ok(unsafe { ($($param::fetch(context)?,)*) })
            }
        }
    };
}

for_each_tuple!(tuple_param);
