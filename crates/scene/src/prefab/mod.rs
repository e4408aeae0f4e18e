//! Scenes that are spawned within others, from a file or from code.

mod revise;
mod shown;
mod spawn;

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::sync::Arc;

pub(crate) use revise::revise_instances;
pub(crate) use shown::{Shown, show_instances};
pub(crate) use spawn::spawn;
use windback_ecs::{Entity, World};
use windback_ids::Ref;
use windback_reflect::Reflect;

use crate::document::{Blueprint, Ids, NodeEntry};
use crate::state::lazy;
use crate::{Scene, Siblings, Types};

/// A scene file that has been read for use within others.
///
/// A field of type `Ref<Prefab>` is written as the file's path. It is loaded with the scene that
/// holds the field, so [`Context::spawn`](crate::Context::spawn) never waits.
pub struct Prefab {
    reference: Ref<Prefab>,
    pub(crate) blueprint: Blueprint,
    /// The node that an instance itself is. If the file names none, it is an added one with no id.
    pub(crate) root: usize,
    pub(crate) ids: Ids,
    /// Those of `ids` that no node of an instance would have: the root's, and inner roots'.
    pub(crate) aliases: Vec<(Arc<str>, usize)>,
    has_presentation: bool,
}

impl Prefab {
    pub(crate) fn new(path: &str, mut blueprint: Blueprint, root: Option<usize>, ids: Ids) -> Self {
        let nodes = &mut blueprint.nodes;
        let prefix = root.map(|root| format!("{}/", nodes[root].id));
        let shorten = |id: Arc<str>| {
            prefix.as_ref().and_then(|prefix| id.strip_prefix(prefix)).map_or(id.clone(), Arc::from)
        };
        nodes.iter_mut().for_each(|node| node.id = shorten(node.id.clone()));
        let ids: Ids = ids.into_iter().map(|(id, index)| (shorten(id), index)).collect();
        let root = root.unwrap_or_else(|| {
            let root = nodes.len();
            nodes.iter_mut().for_each(|node| _ = node.parent.get_or_insert(root));
            let stem = path.rsplit('/').next().and_then(|file| file.split('.').next());
            let name = stem.filter(|stem| !stem.is_empty()).unwrap_or("prefab");
            nodes.push(NodeEntry::bare("".into(), name.into()));
            root
        });
        let aliases = ids.iter().filter(|&(id, &index)| index == root || nodes[index].id != *id);
        Self {
            reference: Ref::new(path),
            aliases: aliases.map(|(id, &index)| (id.clone(), index)).collect(),
            has_presentation: nodes.iter().any(|node| node.presentation),
            blueprint,
            root,
            ids,
        }
    }

    /// Its file, from the folder that scenes are read from.
    pub fn path(&self) -> &str {
        self.reference.name()
    }
}

impl fmt::Debug for Prefab {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Prefab({:?})", self.path())
    }
}

/// The prefabs that code can spawn in a world: a singleton that each spawned [`Scene`] adds to.
#[derive(Clone, Debug, Default)]
pub struct Prefabs(Arc<HashMap<Ref<Prefab>, Arc<Prefab>>>);

impl Prefabs {
    /// A prefab, if it is loaded.
    pub fn get(&self, prefab: &Ref<Prefab>) -> Option<&Arc<Prefab>> {
        self.0.get(prefab)
    }
}

/// Marks the root of a prefab that code has spawned.
#[derive(Reflect, Clone, Debug, Default, PartialEq)]
pub struct Instance {
    /// What it was made from.
    pub(crate) prefab: Ref<Prefab>,
    /// The nodes below the root that are in its world, by their ids in the prefab.
    pub(crate) nodes: BTreeMap<String, Entity>,
}

impl Instance {
    /// What it was made from.
    pub fn prefab(&self) -> &Ref<Prefab> {
        &self.prefab
    }

    /// The node that has this id in the prefab, wherever it has been moved to since.
    pub fn node(&self, id: &str) -> Option<Entity> {
        self.nodes.get(id).copied()
    }

    pub(crate) fn rule(&self, _: Siblings<'_>) -> Result<(), String> {
        Err("only code makes an Instance; a file says instance: \"lamp.scene.ron\"".into())
    }

    /// An entity for each node of `prefab`, or [`Entity::NONE`]. `root` holds this component.
    pub(crate) fn entities(&self, root: Entity, prefab: &Prefab) -> Vec<Entity> {
        let nodes = prefab.blueprint.nodes.iter();
        let mut entities: Vec<_> =
            nodes.map(|it| self.node(&it.id).unwrap_or(Entity::NONE)).collect();
        entities[prefab.root] = root;
        entities
    }
}

impl Scene {
    /// Lets code in `world` spawn the prefabs that the scene's fields name, in place of earlier ones
    /// of the same paths. [`spawn`](Self::spawn) does this too.
    pub fn install_prefabs(&self, world: &mut World) {
        for prefab in &self.prefabs {
            let installed = Arc::make_mut(&mut lazy::<Prefabs>(world).0);
            installed.insert(prefab.reference.clone(), prefab.clone());
        }
    }
}

impl Types {
    /// Has every scene load a prefab that only code names, as `Ref::new(path)`.
    pub fn prefab(&mut self, path: &str) -> &mut Self {
        self.prefabs.push(path.to_owned());
        self
    }
}
