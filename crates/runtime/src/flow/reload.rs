//! Hot reload: files that have changed are read again in the background, and then reach the game.
//!
//! A world is brought up to date by a command, for as long as it is seen to be behind. So one that
//! is wound back to before a reload is given the change again.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;
use std::sync::Arc;

use windback_ecs::World;
use windback_input::InputMap;
use windback_resources::{Reload, Resources, Task};

use super::request::{Act, Granted, Request, tidy};
use super::{Flow, Patience};
use crate::app::{LoadedScene, SceneLoad};
use crate::{Game, InputFrame};

#[derive(Default)]
pub(crate) struct HotReload {
    /// Those that have changed, and whose turn has not come.
    changed: BTreeSet<String>,
    /// Scenes are read after resources, so that they share the new ones.
    resources: Option<(Reload, BTreeSet<String>)>,
    scenes: Vec<SceneLoad>,
    maps: Vec<(String, Task<Result<InputMap, String>>)>,
    /// The last good version of each scene that has been read again.
    latest: BTreeMap<String, Arc<LoadedScene>>,
    /// The scenes whose last save was bad, each with the other files that it named.
    broken: BTreeMap<String, Vec<String>>,
    /// The scenes of nodes' worlds that did not load, each with the other files that it named.
    pub(super) unopened: BTreeMap<String, Vec<String>>,
    /// Those that were among them when a file was saved, and have not failed since.
    mended: BTreeSet<String>,
    /// How many scenes and resources have been taken.
    pub(super) count: u64,
    /// A recording is being made, and has not been warned about.
    spoils_recording: bool,
    #[cfg(all(feature = "watch", not(target_family = "wasm")))]
    pub(super) watch: super::watch::Watch,
}

impl Game {
    /// Reads these files again, as hot reload does when they are saved: scenes, prefabs, input maps
    /// and the files of resources. A path is as the game names it, and one that it does not use is
    /// passed over. What is wrong in a file becomes a [fault](Self::faults), and changes nothing.
    pub fn reload<'a>(&mut self, paths: impl IntoIterator<Item = &'a str>) {
        self.hot_reload.changed.extend(paths.into_iter().map(tidy));
    }

    /// The scenes that the worlds hold.
    pub(super) fn placed_scenes(&self) -> impl Iterator<Item = &Arc<LoadedScene>> {
        let flows = self.worlds().filter_map(|(_, world)| world.singleton::<Flow>());
        flows.flat_map(|flow| &flow.scenes).filter_map(|placed| placed.loaded.as_ref())
    }

    /// Each scene that the worlds hold, with each file that it is made of or would be.
    pub(super) fn scene_files(&self) -> impl Iterator<Item = (&str, &str)> {
        self.placed_scenes().flat_map(|loaded| {
            let wished = self.hot_reload.broken.get(&loaded.path).into_iter().flatten();
            let files = [&loaded.path].into_iter().chain(loaded.scene.files()).chain(wished);
            files.map(|file| (&*loaded.path, &**file))
        })
    }

    /// Moves reloading on, and adds a command for each way in which a world is behind.
    pub(super) fn grant_reloads(&mut self, input: &mut InputFrame, patience: Patience) {
        self.start_reloading();
        self.take_resources(patience == Patience::Wait);
        self.take_texts(patience == Patience::Wait);
        for (name, world) in self.worlds() {
            let scenes = world.singleton::<Flow>().into_iter().flat_map(|flow| &flow.scenes);
            let behind = scenes.filter_map(|placed| placed.loaded.as_ref());
            let behind = behind.filter(|loaded| self.hot_reload.newer_than(loaded).is_some());
            let repin =
                world.singleton().is_some_and(Resources::is_outdated).then_some(Act::Refresh);
            let flow = world.singleton::<Flow>().filter(|_| !self.hot_reload.mended.is_empty());
            let mended = (flow.into_iter().flat_map(|flow| flow.unopened(&self.worlds)))
                .filter(|it| self.hot_reload.mended.contains(&tidy(&it.scene)))
                .map(|it| Act::Reopen { name: it.name.clone() });
            let behind = behind.map(|it| Act::Reload { path: it.path.clone() });
            for act in repin.into_iter().chain(behind).chain(mended) {
                let request = Request { world: name.to_owned(), act };
                input.commands.push(Granted { request, ..Granted::default() }.to_command());
            }
        }
    }

    /// Looks for files that have been saved.
    pub(crate) fn look_for_changes(&mut self, patience: Patience) {
        // Unless a flag says otherwise, only a game that runs in real time is watched.
        if self.settings.hot_reload.unwrap_or(patience == Patience::Poll) {
            #[cfg(all(feature = "watch", not(target_family = "wasm")))]
            self.watch_files();
        }
    }

    fn start_reloading(&mut self) {
        let hot = &mut self.hot_reload;
        let is_idle = hot.resources.is_none() && hot.scenes.is_empty() && hot.maps.is_empty();
        if is_idle && !hot.changed.is_empty() {
            let files = take(&mut hot.changed);
            let reload = self.loads.loader.resources.reload(files.iter().map(String::as_str));
            hot.resources = Some((reload, files));
        }
    }

    fn take_resources(&mut self, wait: bool) {
        let done = self.hot_reload.resources.take_if(|(reload, _)| wait || reload.is_done());
        let Some((reload, files)) = done else { return };
        let reloaded = reload.commit();
        reloaded.errors.iter().for_each(|error| self.refuse(error));
        reloaded
            .names
            .iter()
            .for_each(|name| self.announce(&format_args!("the resource {name:?}")));

        self.hot_reload.mended.extend(take(&mut self.hot_reload.unopened).into_keys());
        let loader = &self.loads.loader;
        // Any file may be the one that a broken scene was missing.
        let scenes = self.scene_files().filter(|(scene, file)| {
            files.contains(&tidy(file)) || self.hot_reload.broken.contains_key(*scene)
        });
        let scenes: BTreeSet<_> = scenes.map(|(scene, _)| scene).collect();
        let scenes =
            scenes.into_iter().map(|path| SceneLoad::start(loader, &self.loads.types, path));
        let maps = self.input_maps().filter(|path| files.contains(&tidy(path))).map(|path| {
            let (shared, file) = (loader.clone(), path.to_owned());
            let read = move || shared.input_map(&file).map_err(|error| error.to_string());
            (path.to_owned(), loader.resources.spawn(read))
        });
        (self.hot_reload.scenes, self.hot_reload.maps) = (scenes.collect(), maps.collect());
    }

    fn take_texts(&mut self, wait: bool) {
        let done = self.hot_reload.scenes.extract_if(.., |load| wait || load.is_done());
        for load in done.collect::<Vec<_>>() {
            match load.wait() {
                Ok(scene) => {
                    self.announce(&load.path);
                    self.hot_reload.broken.remove(&load.path);
                    self.hot_reload.latest.insert(load.path, scene);
                }
                Err(failure) => {
                    self.refuse(&failure.into_error());
                    self.hot_reload.broken.insert(load.path.clone(), load.files());
                }
            }
        }
        let done = self.hot_reload.maps.extract_if(.., |(_, task)| wait || task.get().is_some());
        for (path, task) in done.collect::<Vec<_>>() {
            match task.wait() {
                Ok(map) => {
                    tracing::info!("reloaded {path}");
                    self.reload_input_map(&path, map.clone());
                }
                Err(error) => self.refuse(error),
            }
        }
    }

    fn announce(&mut self, what: &dyn std::fmt::Display) {
        tracing::info!("reloaded {what}");
        self.hot_reload.count += 1;
        if take(&mut self.hot_reload.spoils_recording) {
            tracing::warn!(
                "the recording goes on, but holds no files: if this changes the simulation, it will \
                 play only with --unchecked"
            );
        }
    }

    /// Unlike a system's failure, the same mistake is news each time that it is saved.
    fn refuse(&mut self, error: &dyn std::fmt::Display) {
        let fault = format!("{error}\nthe last good version stays in use");
        self.stages.faults.retain(|earlier| *earlier != fault);
        self.stages.fault(fault);
    }

    /// Reports that the world of the node at `owner` did not load, and has the next save try again.
    pub(super) fn note_unopened(&mut self, owner: &str, path: &str) {
        self.hot_reload.unopened.insert(path.to_owned(), self.loads.files_of(path));
        let fault = format!("{owner}: its OwnWorld is not opened: {}", self.loads.failure(path));
        if self.hot_reload.mended.remove(path) {
            self.stages.faults.retain(|earlier| *earlier != fault);
        }
        self.stages.fault(fault);
    }

    /// Gives a world the last good version of one of its scenes. A replay has none to give.
    pub(super) fn reload_scene(&mut self, name: &str, path: &str) {
        let Some(world) = self.worlds.get_mut(name) else { return };
        let mut scenes = world.singleton::<Flow>().into_iter().flat_map(|flow| &flow.scenes);
        let Some(placed) = scenes.find(|placed| placed.path() == Some(path)).cloned() else {
            return;
        };
        let Some(old) = placed.loaded else { return };
        let Some(new) = self.hot_reload.newer_than(&old) else {
            if !self.hot_reload.latest.contains_key(path) {
                tracing::warn!("{path} was edited at tick {} of the recorded run", self.ticks);
            }
            return;
        };
        if let Some(resources) = world.singleton_mut::<Resources>() {
            *resources = resources.with_newer(&new.resources).pinned();
        }
        super::scenes::welcome_resources(world, new);
        let nodes = new.scene.revise_simulated(world, &old.scene, &placed.nodes);
        let scenes = world.singleton_mut::<Flow>().into_iter().flat_map(|flow| &mut flow.scenes);
        if let Some(it) = scenes.into_iter().find(|it| it.serial == placed.serial) {
            (it.loaded, it.nodes) = (Some(new.clone()), nodes.into());
        }
        self.furniture.singletons.supply_missing(world);
        super::scenes::settle(world, &mut self.stages);
    }
}

impl HotReload {
    pub(crate) fn new(is_recording: bool) -> Self {
        Self { spoils_recording: is_recording, ..Self::default() }
    }

    fn newer_than(&self, loaded: &LoadedScene) -> Option<&Arc<LoadedScene>> {
        self.latest.get(&loaded.path).filter(|latest| latest.revision > loaded.revision)
    }
}

/// Lets a world see the resources that have been reloaded.
pub(super) fn refresh(world: &mut World) {
    world.singleton_mut().into_iter().for_each(|it: &mut Resources| *it = it.pinned());
}
