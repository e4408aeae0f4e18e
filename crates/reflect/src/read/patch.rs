//! Changes parts of lists and maps, as an override does.

use super::{Limit, Reader};
use crate::syntax::Token;
use crate::{Error, List, Map, Reflect, Value};

impl Reader<'_> {
    /// Like [`read`](Self::read), but a map is changed key by key, with `"-key": ()` to remove one,
    /// and `{"2": value}` changes one item of a list.
    ///
    /// Returns the changes that were left out because their item or key is not there.
    pub fn patch(&mut self, value: Value<'_>, target: &mut dyn Reflect) -> Vec<Error> {
        self.orphans = Some(Vec::new());
        self.read(value, target);
        self.orphans.take().unwrap_or_default()
    }

    pub(super) fn patches(&self, value: Value<'_>) -> bool {
        self.orphans.is_some() && value.token() == Token::Map
    }

    pub(super) fn patch_list(
        &mut self,
        value: Value<'_>,
        list: &mut dyn List,
        limit: Limit,
    ) -> Result<(), Error> {
        for entry in value.entries()? {
            let index: usize = entry
                .name
                .parse()
                .map_err(|_| entry.key.expected("a place in the list, from 0"))?;
            let count = list.count();
            match list.item_mut(index) {
                Some(item) => self.part(entry.value, item, limit),
                None => self.orphan(entry.key, format!("the list of {count} has no item {index}")),
            }
        }
        Ok(())
    }

    pub(super) fn patch_map(
        &mut self,
        value: Value<'_>,
        map: &mut dyn Map,
        limit: Limit,
    ) -> Result<(), Error> {
        for entry in value.entries()? {
            match entry.name.strip_prefix('-').filter(|_| entry.value.is_hollow()) {
                Some(name) if map.remove(name) => {}
                Some(name) => self.orphan(entry.key, format!("the map has no {name:?} to remove")),
                None => self.part(entry.value, map.fill(&entry.name), limit),
            }
        }
        Ok(())
    }

    fn orphan(&mut self, place: Value<'_>, cause: String) {
        self.orphans.get_or_insert_default().push(place.error(cause));
    }
}
