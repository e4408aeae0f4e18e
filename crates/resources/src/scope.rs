//! Sets of names that hide the database's own, for those who look through them.

use std::collections::BTreeSet;
use std::sync::Arc;

use windback_ids::Ref;

use crate::store::Name;
use crate::{Description, Resources};

/// Zero is the database's own names.
pub(crate) type ScopeId = u64;

#[derive(Debug)]
pub(crate) struct Scope {
    pub(crate) id: ScopeId,
    label: Box<str>,
}

impl Resources {
    /// A handle that sees these descriptions, and the database's own beneath them. No other handle
    /// is affected, so a level can load while another that uses the same names is being played.
    ///
    /// They, and what is built from them, are collected once no handle sees them. Scopes that
    /// describe the same [`File`](crate::File) share what is built from it.
    pub fn scope<'a>(
        &self,
        label: &str,
        descriptions: impl IntoIterator<Item = (&'a str, Description)>,
    ) -> Self {
        let descriptions: Vec<_> = descriptions.into_iter().collect();
        let scope = self.change(|store, garbage| {
            store.scopes_made += 1;
            let scope = Arc::new(Scope { id: store.scopes_made, label: label.into() });
            store.scopes.insert(scope.id, Arc::downgrade(&scope));
            for (name, description) in descriptions {
                let name = Name { scope: scope.id, text: Ref::new(name) };
                let twin = store.describe(&name, Some(description), garbage);
                garbage.push(Box::new(twin));
            }
            scope
        });
        self.with_scopes([scope].into())
    }

    /// A handle that sees this one's scopes, and beneath them those of `under` that have other labels.
    #[must_use]
    pub fn over(&self, under: &Self) -> Self {
        let is_shown = |lower: &&Arc<Scope>| self.scopes.iter().all(|it| it.label != lower.label);
        let scopes = self.scopes.iter().chain(under.scopes.iter().filter(is_shown));
        self.with_scopes(scopes.cloned().collect())
    }

    /// The labels of the scopes that it sees, the nearest first.
    pub fn scope_labels(&self) -> impl Iterator<Item = &str> {
        self.scopes.iter().map(|scope| &*scope.label)
    }

    /// A handle that sees each of `newer`'s scopes in the place of this one's of the same label.
    #[must_use]
    pub fn with_newer(&self, newer: &Self) -> Self {
        let scopes = self.scopes.iter().map(|old| {
            newer.scopes.iter().find(|new| new.label == old.label).unwrap_or(old).clone()
        });
        self.with_scopes(scopes.collect())
    }

    /// A handle that sees only the scopes in which this one finds any of `names`.
    #[must_use]
    pub fn narrowed<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> Self {
        let homes =
            names.into_iter().map(|it| self.read().name(self.scope_ids(), &Ref::new(it)).scope);
        let homes: BTreeSet<_> = homes.collect();
        self.with_scopes(self.scopes.iter().filter(|it| homes.contains(&it.id)).cloned().collect())
    }

    /// The nearest first.
    pub(crate) fn scope_ids(&self) -> impl Iterator<Item = ScopeId> + Clone {
        self.scopes.iter().map(|scope| scope.id)
    }
}
