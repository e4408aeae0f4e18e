//! `Reflect` for the standard library's types, glam's and the ids.

/// The body of a `Reflect` implementation whose two views have the same variant name.
macro_rules! reflect_as {
    ($view:ident, $name:expr, $kind:expr, $initial:expr, |$this:ident| $viewed:expr) => {
        fn type_info() -> &'static $crate::TypeInfo {
            const { &$crate::TypeInfo::new::<Self>($name, $kind) }
        }

        fn initial() -> Self {
            $initial
        }

        fn info(&self) -> &'static $crate::TypeInfo {
            Self::type_info()
        }

        fn view(&self) -> $crate::View<'_> {
            let $this = self;
            $crate::View::$view($viewed)
        }

        fn view_mut(&mut self) -> $crate::ViewMut<'_> {
            $crate::ViewMut::$view(self)
        }
    };
}

mod containers;
mod scalars;
mod tuples;
