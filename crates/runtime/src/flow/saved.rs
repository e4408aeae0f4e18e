//! A world's [`Flow`] in a saved game. Its scenes are named, not stored: they are loaded again for
//! their resources and their presentation nodes, and to be reset to.

use std::collections::BTreeMap;
use std::sync::Arc;

use windback_ecs::{Entity, World};
use windback_reflect::Reflect;
use windback_resources::{Ref, Resources};
use windback_scene::{Prefabs, SaveError};

use super::request::{Request, tidy};
use super::{Flow, Owned, Patience, Placed};
use crate::app::LoadedScene;
use crate::{Game, Result};

const MAX_SCENES: usize = 1000;

#[derive(Reflect, Default)]
pub(crate) struct SavedFlow {
    paused: bool,
    time_scale: f32,
    shown: String,
    scenes: Vec<SavedScene>,
    placings: u64,
    requests: Vec<Request>,
    failed: Option<String>,
    owned: Vec<Owned>,
    arrived: Vec<String>,
    /// The scenes whose resources the world sees, nearest first. A kept node may use an old one's.
    scopes: Vec<String>,
}

#[derive(Reflect, Default)]
struct SavedScene {
    path: Option<String>,
    serial: u64,
    /// By id, since the file may have changed by the time that it is loaded again.
    nodes: BTreeMap<String, Entity>,
}

impl SavedFlow {
    pub(crate) fn scene_paths(&self) -> impl Iterator<Item = &str> {
        self.scenes.iter().flat_map(|it| &it.path).chain(&self.scopes).map(String::as_str)
    }

    pub(crate) fn of(world: &World) -> Self {
        let Some(flow) = world.singleton::<Flow>() else { return Self::default() };
        let Flow {
            name: _,
            paused,
            time_scale,
            shown,
            scenes,
            placings,
            requests,
            failed,
            owned,
            arrived,
            frame: _,
            before_last_step: _,
        } = flow;
        let scene = |placed @ Placed { serial, loaded, nodes }: &Placed| SavedScene {
            path: placed.path().map(str::to_owned),
            serial: *serial,
            nodes: (loaded.iter().flat_map(|it| it.scene.ids()).zip(nodes.iter()))
                .filter(|&(_, &node)| node != Entity::NONE)
                .map(|(id, &node)| (id.to_owned(), node))
                .collect(),
        };
        let scopes = world.singleton().into_iter().flat_map(Resources::scope_labels);
        Self {
            paused: *paused,
            time_scale: *time_scale,
            shown: shown.to_string(),
            scenes: scenes.iter().map(scene).collect(),
            placings: *placings,
            requests: requests.clone(),
            failed: failed.clone(),
            owned: owned.clone(),
            arrived: arrived.iter().map(|it| it.name().to_owned()).collect(),
            scopes: scopes.map(str::to_owned).collect(),
        }
    }
}

impl Game {
    /// The singletons for a saved world, with its scenes and the resources that it `uses` loaded.
    /// It changes no world.
    pub(crate) fn prepare_flow(
        &mut self,
        name: &str,
        saved: SavedFlow,
        uses: Vec<(Ref<()>, &'static str)>,
        lost: &mut Vec<String>,
    ) -> Result<(Flow, Resources, Prefabs)> {
        let SavedFlow {
            paused,
            time_scale,
            shown,
            scenes,
            placings,
            requests,
            failed,
            owned,
            arrived,
            scopes,
        } = saved;
        if scenes.len().max(scopes.len()) > MAX_SCENES {
            return Err(SaveError::Limit(format!("a world has over {MAX_SCENES} scenes")).into());
        } else if !(0.01..=16.0).contains(&time_scale) || placings > u32::MAX.into() {
            return Err(SaveError::Damaged("a number is out of range".into()).into());
        }
        let mut flow = Flow {
            paused,
            time_scale,
            shown: shown.into(),
            placings,
            requests,
            failed,
            owned,
            ..Flow::new(name)
        };
        for SavedScene { path, serial, nodes } in scenes {
            let loaded = path.map(|path| self.scene_for_save(&flow, &path)).transpose()?;
            let ids = loaded.iter().flat_map(|it| it.scene.ids());
            let nodes = ids.map(|id| nodes.get(id).copied().unwrap_or(Entity::NONE)).collect();
            flow.scenes.push(Placed { serial, loaded, nodes });
        }

        let (mut resources, mut shelf) = (self.loads.loader.resources.clone(), World::new());
        for path in scopes.iter().rev() {
            match self.scene_for_save(&flow, path) {
                Ok(scene) => {
                    resources = scene.resources.over(&resources);
                    scene.scene.install_prefabs(&mut shelf);
                }
                Err(error) => {
                    lost.push(format!("the resources of an earlier scene are gone: {error}"))
                }
            }
        }
        let resources = resources.pinned();
        let mut loading = resources.loading();
        uses.iter().for_each(|(reference, target)| {
            _ = self.loads.loader.add(&mut loading, reference, target)
        });
        lost.extend(loading.outcomes().filter_map(|outcome| Some(outcome.err()?.to_string())));

        // A scene's own references keep its resources loaded, where new ones of the same name would not.
        let scenes = flow.scenes.iter().flat_map(|placed| &placed.loaded);
        let own = scenes.flat_map(|it| it.scene.resource_uses()).map(|it| it.reference.clone());
        Arc::make_mut(&mut flow.arrived).extend(own.chain(arrived.into_iter().map(Ref::new)));
        Ok((flow, resources, shelf.remove_singleton().unwrap_or_default()))
    }

    /// Whether a save's scene can be had, or refused, with no wait. If not, it is on its way.
    pub(crate) fn is_scene_at_hand(&mut self, path: &str) -> bool {
        self.placed_scenes().any(|loaded| loaded.path == path)
            || self.loads.scene(&tidy(path), Patience::Poll).is_some()
    }

    /// One that is in use is not read again.
    fn scene_for_save(&mut self, so_far: &Flow, path: &str) -> Result<Arc<LoadedScene>> {
        let flows =
            self.worlds().filter_map(|(_, world)| world.singleton::<Flow>()).chain([so_far]);
        let placed = flows.flat_map(|flow| &flow.scenes).find(|placed| placed.path() == Some(path));
        placed.and_then(|placed| placed.loaded.clone()).map_or_else(|| self.loads.now(path), Ok)
    }
}
