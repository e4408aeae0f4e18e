//! Turns plain functions into systems.

use std::error::Error;
use std::sync::Arc;

use super::param::{Context, SystemParam};
use crate::access::Access;
use crate::{Failure, World, sealed};

/// What a system returns: `()`, or `Result<(), E>` for an error type, a boxed error or a string.
#[diagnostic::on_unimplemented(message = "a system returns `()` or `Result<(), E>`, not `{Self}`")]
pub trait SystemOutput: sealed::SystemOutput {
    #[doc(hidden)]
    fn into_result(self) -> Result<(), Failure>;
}

impl sealed::SystemOutput for () {}

impl SystemOutput for () {
    fn into_result(self) -> Result<(), Failure> {
        Ok(())
    }
}

impl<E: Into<Box<dyn Error + Send + Sync>>> sealed::SystemOutput for Result<(), E> {}

impl<E: Into<Box<dyn Error + Send + Sync>>> SystemOutput for Result<(), E> {
    fn into_result(self) -> Result<(), Failure> {
        self.map_err(|error| Failure::Returned(error.into()))
    }
}

type RunShared = dyn Fn(&Context<'_>) -> Result<(), Failure> + Send + Sync;
pub(crate) type RunExclusive = dyn Fn(&mut World) -> Result<(), Failure> + Send + Sync;

/// A system that can share the world with others.
pub struct SharedSystem {
    access: Access,
    /// Sound only while nothing conflicts with `access`; only `Batch` can make the argument.
    pub(super) run: Box<RunShared>,
}

impl SharedSystem {
    pub(crate) fn access(&self) -> &Access {
        &self.access
    }
}

/// A system with its type erased.
pub enum Body {
    /// It takes parameters.
    Shared(Arc<SharedSystem>),
    /// It takes `&mut World`.
    Exclusive(Arc<RunExclusive>),
}

/// A function that a [`Schedule`](crate::Schedule) can run: one of up to 16 [`SystemParam`]s, or of
/// `&mut World` alone, that returns a [`SystemOutput`]. The compiler infers `Signature`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a system",
    note = "a system takes `Query`, `Single`, `SingleMut`, `Option`s of those, `Commands`, `Spawner`, `&World` and `&TaskPool`, or else `&mut World` alone",
    note = "a system returns `()` or `Result<(), E>`"
)]
pub trait System<Signature>: Send + Sync + 'static {
    #[doc(hidden)]
    fn into_body(self) -> Body;
}

impl<S, Out> System<(World, Out)> for S
where
    S: Fn(&mut World) -> Out + Send + Sync + 'static,
    Out: SystemOutput,
{
    fn into_body(self) -> Body {
        Body::Exclusive(Arc::new(move |world| self(world).into_result()))
    }
}

macro_rules! function_system {
    ($($param:ident $index:tt)*) => {
        #[allow(unused, reason = "a function may have no parameters")]
        impl<S, Out, $($param),*> System<fn($($param),*) -> Out> for S
        where
            // The first form lets the compiler infer the parameters; the second is the one called.
            S: Fn($($param),*) -> Out + Fn($($param::Item<'_>),*) -> Out + Send + Sync + 'static,
            Out: SystemOutput,
            $($param: SystemParam,)*
        {
            fn into_body(self) -> Body {
                fn call<Out, $($param),*>(
                    system: &impl Fn($($param),*) -> Out,
                    items: ($($param,)*),
                ) -> Out {
                    system($(items.$index),*)
                }

                let mut access = Access::default();
                <($($param,)*)>::declare(&mut access);
                let run = move |context: &Context<'_>| {
                    // SAFETY: only `Batch` makes a context, and it keeps conflicting systems apart.
                    let items = unsafe { <($($param,)*)>::fetch(context) };
                    let items = items.map_err(|missing| Failure::MissingSingleton(missing.0))?;
                    call::<Out, $($param::Item<'_>),*>(&self, items).into_result()
                };
                Body::Shared(Arc::new(SharedSystem { access, run: Box::new(run) }))
            }
        }
    };
}

for_each_tuple!(function_system);
