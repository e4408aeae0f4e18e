//! What the names of nodes, resources and files mean within one scene file.

use std::collections::HashMap;
use std::num::NonZeroU32;
use std::sync::Arc;

use windback_ids::{Entity, Ref};
use windback_reflect::{Links, Value, unknown_name};

use super::ResourceUse;

#[derive(Default)]
pub(super) struct FileLinks<'a> {
    /// With its closing slash, or empty.
    folder: &'a str,
    pub(super) ids: HashMap<Arc<str>, usize>,
    /// For each node, whether it is in the presentation.
    pub(super) presentation: Vec<bool>,
    /// Whether the value being read is in the presentation, and so may refer to either world.
    pub(super) in_presentation: bool,
    /// Set when a value refers to a node.
    pub(super) linked: bool,
    pub(super) uses: Vec<ResourceUse>,
    use_indices: HashMap<String, Vec<usize>>,
    guesses: usize,
}

/// The place in the file that a stand-in for a node holds.
pub(super) fn stood_for(entity: Entity) -> Option<usize> {
    (entity != Entity::NONE && entity.generation() == NonZeroU32::MAX)
        .then_some(entity.index() as usize)
}

impl<'a> FileLinks<'a> {
    pub(super) fn new(path: &'a str) -> Self {
        Self {
            folder: &path[..path.rfind(['/', '\\']).map_or(0, |slash| slash + 1)],
            ..Self::default()
        }
    }

    pub(super) fn index_of(&mut self, id: &str) -> Result<usize, String> {
        // Each guess reads every id, and a large file can have very many bad ones.
        const MOST_GUESSES: usize = 100;
        self.ids.get(id).copied().ok_or_else(|| {
            self.guesses += 1;
            let mut known: Vec<_> =
                self.ids.iter().take_while(|_| self.guesses <= MOST_GUESSES).collect();
            known.sort_unstable_by_key(|(_, index)| **index);
            unknown_name(
                id,
                "the id of a node in this file",
                known.into_iter().map(|(id, _)| &**id),
            )
        })
    }
}

impl Links for FileLinks<'_> {
    fn node(&mut self, id: &str) -> Result<Entity, String> {
        let index = self.index_of(id)?;
        if self.presentation[index] && !self.in_presentation {
            return Err(format!(
                "{id:?} is a presentation node, which the simulation may not depend on"
            ));
        }
        self.linked = true;
        Ok(Entity::new(index as u32, NonZeroU32::MAX))
    }

    fn resource(
        &mut self,
        name: &str,
        target: &'static str,
        place: Value<'_>,
    ) -> Result<Ref<()>, String> {
        let earlier =
            self.use_indices.get(name).into_iter().flatten().map(|&index| &self.uses[index]);
        if let Some(earlier) = earlier.into_iter().find(|earlier| earlier.target == target) {
            return Ok(earlier.reference.clone());
        }
        let reference = Ref::new(name);
        self.use_indices.entry(name.to_owned()).or_default().push(self.uses.len());
        self.uses.push(ResourceUse {
            reference: reference.clone(),
            target,
            location: place.location(),
        });
        Ok(reference)
    }

    fn path(&mut self, written: String) -> String {
        let absolute = written.starts_with('/') || written.get(1..3) == Some(":/");
        if absolute { written } else { format!("{}{written}", self.folder.replace('\\', "/")) }
    }
}
