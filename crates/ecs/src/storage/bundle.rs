//! Tuples of components that are stored together.

use std::any::{TypeId, type_name};
use std::ptr::NonNull;

use super::column::{Column, ColumnSet, Edges};
use super::{ComponentId, Kind, Storage};
use crate::{ChangeTick, Component};

/// A tuple of up to 16 components of different types. One component is `(a,)`, and none is `()`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tuple of components",
    note = "write one component as `(component,)`; each must be `Send + Sync + 'static`"
)]
#[expect(private_bounds, reason = "the storage trusts the implementations, so they are sealed")]
pub trait Bundle: Parts {}

impl<B: Parts> Bundle for B {}

/// The columns that the parts of a bundle go to.
pub(super) struct Target<'a> {
    sets: &'a mut [ColumnSet],
    ids: &'a [ComponentId],
    table: usize,
    now: ChangeTick,
}

impl Target<'_> {
    #[inline]
    fn column(&mut self, part: usize) -> &mut Column {
        self.sets[self.ids[part].0].of(self.table)
    }
}

/// In each method, `target` was made for this bundle type.
pub(super) trait Parts: Send + Sync + 'static {
    const KINDS: &'static [&'static Kind];

    /// The start of each part's column.
    type Columns: Copy;

    fn columns(target: Target<'_>) -> Self::Columns;

    /// # Safety
    /// `row` is within the room of `columns`, and vacant.
    unsafe fn write(self, columns: Self::Columns, row: usize);

    /// Appends each part to its column.
    ///
    /// # Safety
    /// The columns have room.
    unsafe fn push(self, target: Target<'_>);

    /// Stores each part as `Column::put` does, and only then drops the values that it replaced.
    ///
    /// # Safety
    /// As for `Column::put`.
    unsafe fn put(self, target: Target<'_>, row: usize);
}

macro_rules! bundle {
    ($($part:ident $index:tt)*) => {
        #[allow(unused, clippy::unused_unit, reason = "the empty tuple has no parts")]
        impl<$($part: Component),*> Parts for ($($part,)*) {
            const KINDS: &'static [&'static Kind] = &[$(Kind::of::<$part>()),*];

            type Columns = ($(NonNull<$part>,)*);

            #[inline]
            fn columns(mut target: Target<'_>) -> Self::Columns {
                ($(target.column($index).values.first(),)*)
            }

            #[inline]
            unsafe fn write(self, columns: Self::Columns, row: usize) {
                // SAFETY: passed on to the caller.
                unsafe { $(columns.$index.add(row).write(self.$index);)* }
            }

            #[inline]
            unsafe fn push(self, mut target: Target<'_>) {
                // SAFETY: passed on to the caller.
                unsafe { $(target.column($index).values.push(self.$index);)* }
            }

            #[inline]
            unsafe fn put(self, mut target: Target<'_>, row: usize) {
                let now = target.now;
                // SAFETY: passed on to the caller.
                let _replaced = unsafe { ($(target.column($index).put(row, self.$index, now),)*) };
            }
        }
    };
}

for_each_tuple!(bundle);

pub(super) struct BundleInfo {
    /// In the order of the tuple.
    ids: Box<[ComponentId]>,
    /// Where adding the bundle leads.
    edges: Edges,
}

impl Storage {
    #[inline]
    pub(super) fn target(&mut self, bundle: usize, table: usize) -> Target<'_> {
        Target { sets: &mut self.sets, ids: &self.bundles[bundle].ids, table, now: self.now }
    }

    /// The bundle's number, and the table that adding it to the table `from` leads to.
    #[inline]
    pub(super) fn bundle_edge<B: Parts>(&mut self, from: usize) -> (usize, usize) {
        let known = self.bundle_ids.get(&TypeId::of::<B>());
        known
            .and_then(|&bundle| Some((bundle, self.bundles[bundle].edges.get(from)?)))
            .unwrap_or_else(|| {
                self.add_bundle_edge(TypeId::of::<B>(), type_name::<B>(), B::KINDS, from)
            })
    }

    #[cold]
    fn add_bundle_edge(
        &mut self,
        id: TypeId,
        name: &str,
        kinds: &[&'static Kind],
        from: usize,
    ) -> (usize, usize) {
        let bundle = self.bundle_ids.get(&id).copied().unwrap_or_else(|| {
            for (index, kind) in kinds.iter().enumerate() {
                let repeated = kinds[..index].iter().any(|earlier| earlier.id == kind.id);
                assert!(!repeated, "the bundle {name} holds {} twice", (kind.name)());
            }
            let ids = kinds.iter().map(|kind| self.register(kind)).collect();
            self.bundles.push(BundleInfo { ids, edges: Edges::default() });
            self.bundle_ids.insert(id, self.bundles.len() - 1);
            self.bundles.len() - 1
        });
        let to =
            self.table_of([&*self.tables[from].components, &*self.bundles[bundle].ids].concat());
        self.bundles[bundle].edges.set(from, to);
        (bundle, to)
    }
}
