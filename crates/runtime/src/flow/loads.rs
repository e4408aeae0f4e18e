//! The loads that requests are waiting for. None of this is simulation state.

use std::sync::Arc;

use windback_ecs::World;
use windback_resources::{Loading, Ref, Resources};
use windback_scene::{SceneErrors, Types};

use super::request::tidy;
use crate::app::{LoadedScene, Loader, SceneLoad};
use crate::{Error, Result};

/// What to do about a load that is not done.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Patience {
    Poll,
    Wait,
}

struct Fetch {
    resources: Resources,
    reference: Ref<()>,
    target: String,
    loading: Loading,
}

pub(crate) struct Loads {
    pub(crate) loader: Arc<Loader>,
    pub(super) types: Arc<Types>,
    /// Each with whether it has been asked after in this round. One that has not is given up.
    scenes: Vec<(bool, SceneLoad)>,
    fetches: Vec<(bool, Fetch)>,
}

impl Loads {
    pub(crate) fn new(loader: Loader, types: Arc<Types>) -> Self {
        Self { loader: Arc::new(loader), types, scenes: Vec::new(), fetches: Vec::new() }
    }

    pub(super) fn begin_round(&mut self) {
        // What has been handed over is read anew if it is asked for again.
        self.scenes.retain(|(_, load)| !load.is_spent);
        self.scenes.iter_mut().for_each(|(wanted, _)| *wanted = false);
        self.fetches.iter_mut().for_each(|(wanted, _)| *wanted = false);
    }

    pub(super) fn end_round(&mut self) {
        self.scenes.retain(|&(wanted, _)| wanted);
        self.fetches.retain(|&(wanted, _)| wanted);
    }

    fn scene_load(&mut self, path: &str) -> &mut SceneLoad {
        let index =
            self.scenes.iter().position(|(_, load)| load.path == path).unwrap_or_else(|| {
                self.scenes.push((true, SceneLoad::start(&self.loader, &self.types, path)));
                self.scenes.len() - 1
            });
        let (wanted, load) = &mut self.scenes[index];
        *wanted = true;
        load
    }

    /// Starts loading a scene, unless that has begun, and gives it if it is done.
    pub(super) fn scene(
        &mut self,
        path: &str,
        patience: Patience,
    ) -> Option<Result<Arc<LoadedScene>, Failure>> {
        let load = self.scene_load(path);
        (patience == Patience::Wait || load.is_done()).then(|| load.wait())
    }

    /// Waits for a scene, and hands it over.
    pub(crate) fn now(&mut self, path: &str) -> Result<Arc<LoadedScene>> {
        let load = self.scene_load(&tidy(path));
        load.is_spent = true;
        load.wait().map_err(Failure::into_error)
    }

    /// The other files that a scene names, if it has been read.
    pub(super) fn files_of(&self, path: &str) -> Vec<String> {
        let load = self.scenes.iter().find(|(_, load)| load.path == path && load.is_done());
        load.map(|(_, load)| load.files()).unwrap_or_default()
    }

    /// Why a scene did not load. A replay knows only that it did not.
    pub(super) fn failure(&mut self, path: &str) -> Error {
        let load = self.scenes.iter_mut().find(|(_, load)| load.path == path && load.is_done());
        let failure = load.and_then(|(_, load)| {
            load.is_spent = true;
            load.wait().err()
        });
        failure.map_or_else(
            || Error::msg(format_args!("{path}: it did not load when this run was recorded")),
            Failure::into_error,
        )
    }

    /// How far the scenes that are on their way have come, if there are any.
    pub(super) fn progress(&mut self) -> Option<f32> {
        let waiting = self.scenes.iter_mut().filter(|(_, load)| !load.is_spent);
        let (count, sum) = waiting
            .fold((0.0, 0.0), |(count, sum), (_, load)| (count + 1.0, sum + load.progress()));
        (count > 0.0).then(|| sum / count)
    }

    /// Starts loading a resource of `world`. Once that has ended, well or not, it gives the reference
    /// that keeps the outcome.
    pub(super) fn resource(
        &mut self,
        world: &World,
        name: &str,
        target: &str,
        patience: Patience,
    ) -> Option<Ref<()>> {
        let resources = world.singleton().unwrap_or(&self.loader.resources);
        let is_it = |(_, it): &(bool, Fetch)| {
            it.reference.name() == name && it.target == target && it.resources == *resources
        };
        let index = self.fetches.iter().position(is_it).unwrap_or_else(|| {
            let (reference, mut loading) = (Ref::new(name), resources.loading());
            self.loader.add(&mut loading, &reference, target);
            let (resources, target) = (resources.clone(), target.to_owned());
            self.fetches.push((true, Fetch { resources, reference, target, loading }));
            self.fetches.len() - 1
        });
        let (wanted, fetch) = &mut self.fetches[index];
        *wanted = true;
        if patience == Patience::Wait {
            // Whoever gets the resource is given its error.
            _ = fetch.loading.wait();
        }
        fetch.loading.is_done().then(|| fetch.reference.clone())
    }
}

/// Why a scene did not load.
#[derive(Clone, Debug)]
pub(crate) enum Failure {
    Unreadable(String),
    Unsound(SceneErrors),
}

impl Failure {
    pub(crate) fn into_error(self) -> Error {
        match self {
            Self::Unreadable(message) => Error::msg(message),
            Self::Unsound(errors) => errors.into(),
        }
    }
}
