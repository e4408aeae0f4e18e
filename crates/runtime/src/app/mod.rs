//! Describes a game, before it runs.

mod bind;
mod import;
mod launch;
mod load;
mod preferences;
mod settings;
mod tools;

use std::any::{Any, TypeId, type_name};
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::sync::Arc;

pub(crate) use launch::put_out;
pub use load::LoadedFile;
pub(crate) use load::{LoadedScene, Loader, SceneLoad};
use preferences::PreferenceFiles;
pub use preferences::{Backend, Preferences, WindowPreferences};
pub use settings::Settings;
use windback_ecs::{Schedule, Stage, System, World};
use windback_input::Controls;
use windback_reflect::Reflect;
use windback_resources::{BuildContext, BuildError};
use windback_scene::{Aspect, Types};

use crate::devices::Maps;
use crate::flags::Declared;
use crate::flow::{HotReload, Singletons};
use crate::input::CommandTypes;
use crate::{Flag, Game, Plugin, ReplayPlugin, Result, SavePlugin};

type Runner = Box<dyn FnOnce(Game) -> Result>;

/// What an app's calls add up to.
#[derive(Default)]
pub(crate) struct Parts {
    pub(crate) schedule: Schedule,
    pub(crate) commands: CommandTypes,
    pub(crate) loader: Loader,
    pub(crate) settings: Settings,
    types: Types,
    pub(crate) maps: Maps,
    pub(crate) singletons: Singletons,
    pub(crate) installers: Vec<fn(&mut World)>,
    pub(crate) exempt_worlds: Vec<Box<str>>,
    pub(crate) hot_reload: HotReload,
    preference_files: PreferenceFiles,
    flags: Declared,
    runner: Option<Runner>,
}

/// The type of a plugin.
#[derive(Clone, Copy)]
struct Owner {
    id: TypeId,
    is_engines: bool,
}

type Change = Box<dyn FnOnce(&mut Parts)>;

/// A game's types, systems, plugins, input and scene. [`run`](Self::run) starts it.
///
/// Calls take effect in order, so a later one overrides an earlier. Nothing is read or checked
/// until the game is built.
pub struct App {
    /// Each with the plugin that asked for it, so that leaving a plugin out undoes all that it did.
    changes: Vec<(Option<TypeId>, Change)>,
    plugins: Vec<(Owner, Box<dyn Plugin>)>,
    building: Option<Owner>,
}

impl App {
    /// An app with no window, renderer or physics, which can record and replay.
    pub fn new() -> Self {
        let mut app = Self { changes: Vec::new(), plugins: Vec::new(), building: None };
        app.change(|parts| parts.flags.0.extend(launch::FLAGS.map(|flag| (flag, true))));
        #[cfg(feature = "watch")]
        app.change(|parts| parts.flags.0.extend(launch::WATCH_FLAGS.map(|flag| (flag, true))));
        app.singleton(Controls::default())
            .plugin(ReplayPlugin::default())
            .plugin(SavePlugin::default());
        app
    }

    pub(crate) fn change(&mut self, change: impl FnOnce(&mut Parts) + 'static) -> &mut Self {
        self.changes.push((self.building.map(|owner| owner.id), Box::new(change)));
        self
    }

    /// Adds a plugin, or puts it in the place of one of the same type.
    pub fn plugin<P: Plugin>(&mut self, plugin: P) -> &mut Self {
        let is_engines =
            ["windback::", "windback_"].iter().any(|prefix| type_name::<P>().starts_with(prefix));
        self.add_plugin(Owner { id: TypeId::of::<P>(), is_engines }, Box::new(plugin))
    }

    fn add_plugin(&mut self, owner: Owner, mut plugin: Box<dyn Plugin>) -> &mut Self {
        let change_place = self
            .changes
            .iter()
            .position(|(by, _)| *by == Some(owner.id))
            .unwrap_or(self.changes.len());
        let plugin_place = self
            .plugins
            .iter()
            .position(|(other, _)| other.id == owner.id)
            .unwrap_or(self.plugins.len());
        self.remove_plugin(owner.id);
        let later = self.changes.split_off(change_place);
        let outer = self.building.replace(owner);
        plugin.build(self);
        self.building = outer;
        self.changes.extend(later);
        self.plugins.insert(plugin_place, (owner, plugin));
        self
    }

    /// Leaves a plugin out, with everything that it registered.
    pub fn without<P: Plugin>(&mut self) -> &mut Self {
        self.remove_plugin(TypeId::of::<P>());
        self
    }

    fn remove_plugin(&mut self, id: TypeId) {
        self.changes.retain(|(by, _)| *by != Some(id));
        self.plugins.retain(|(owner, _)| owner.id != id);
    }

    /// Registers a component, so that scenes may hold it and replays check it.
    pub fn component<T: Reflect + Clone>(&mut self) -> &mut Self {
        self.types(|types| types.component::<T>())
    }

    /// Registers an aspect. Types run their hooks in the order in which they were registered.
    pub fn aspect<A: Aspect>(&mut self) -> &mut Self {
        self.types(|types| types.aspect::<A>())
    }

    /// Registers a singleton, and starts each scene with this one unless it has its own.
    pub fn singleton<T: Reflect + Clone>(&mut self, value: T) -> &mut Self {
        self.types(|types| types.singleton::<T>());
        self.change(|parts| parts.singletons.seed(value))
    }

    /// Has a singleton keep its value when its world [switches](crate::Flow::switch) scenes or is reset.
    pub fn keep<T: Clone + Send + Sync + 'static>(&mut self) -> &mut Self {
        self.change(|parts| parts.singletons.keep::<T>())
    }

    /// Has each simulated world set up when it is made, with what is no part of its state: a cache,
    /// say, or a log of removals. Unlike a system of `STARTUP`, it does not run again for a new scene.
    pub fn each_world(&mut self, install: fn(&mut World)) -> &mut Self {
        self.change(move |parts| parts.installers.push(install))
    }

    /// Registers anything else that [`Types`] offers.
    pub fn types(
        &mut self,
        register: impl FnOnce(&mut Types) -> &mut Types + 'static,
    ) -> &mut Self {
        self.change(|parts| _ = register(&mut parts.types))
    }

    /// Adds a system to the end of one of the [stages](crate::stage).
    pub fn system<S: System<Signature>, Signature>(
        &mut self,
        stage: Stage,
        system: S,
    ) -> &mut Self {
        self.schedule(move |schedule| _ = schedule.add(stage, system))
    }

    /// Edits the schedule, to order systems or to remove a plugin's.
    pub fn schedule(&mut self, edit: impl FnOnce(&mut Schedule) + 'static) -> &mut Self {
        self.change(|parts| edit(&mut parts.schedule))
    }

    /// Registers a command that the presentation may [send](crate::Outbox::send), and what it does.
    pub fn command<C: Reflect>(&mut self, apply: fn(&mut World, C) -> Result) -> &mut Self {
        self.change(move |parts| parts.commands.add(apply))
    }

    /// The same for a command that names entities which the player saw, as a click does. One that is
    /// still waiting when a save is loaded is dropped, since its entities are now others.
    pub fn aimed_command<C: Reflect>(&mut self, apply: fn(&mut World, C) -> Result) -> &mut Self {
        self.command(apply).change(|parts| parts.commands.aimed.push(C::type_info().name))
    }

    /// Registers a description that a scene's `resources` may hold. It can be asked for as its own
    /// type, and as any that a [`constructor`](Self::constructor) builds from it.
    pub fn description<D: Reflect + Clone>(&mut self) -> &mut Self {
        self.types(|types| types.resource::<D>()).change(|parts| parts.loader.add_target::<D>())
    }

    /// Says how to build a `T` from a description of type `D`.
    pub fn constructor<D: Any + Send + Sync, T: Any + Send + Sync>(
        &mut self,
        build: impl Fn(&D, &mut BuildContext<'_>) -> Result<T, BuildError> + Send + Sync + 'static,
    ) -> &mut Self {
        self.change(|parts| {
            parts.loader.resources.register(build);
            parts.loader.add_target::<T>();
        })
    }

    /// Describes a resource that scenes and code can ask for by name.
    pub fn resource(&mut self, name: &str, description: impl Any + Send + Sync) -> &mut Self {
        let name = name.to_owned();
        self.change(move |parts| parts.loader.resources.describe(&name, description))
    }

    /// Loads a prefab with every scene, so that code can spawn it though no file names it.
    pub fn prefab(&mut self, path: &str) -> &mut Self {
        let path = path.to_owned();
        self.change(move |parts| _ = parts.types.prefab(&path))
    }

    /// Starts the game with this scene file.
    pub fn scene(&mut self, path: &str) -> &mut Self {
        let path = path.to_owned();
        self.change(|parts| parts.settings.scene = Some(path))
    }

    /// Says where scenes and input maps come from; by default, the working directory. It is called
    /// on background threads.
    pub fn reader(
        &mut self,
        read: impl Fn(&str) -> Result<LoadedFile> + Send + Sync + 'static,
    ) -> &mut Self {
        self.change(|parts| (parts.loader.read, parts.loader.locate) = (Box::new(read), None))
    }

    /// Says where on disk the files of the last [`reader`](Self::reader) are, so that they can be
    /// watched for hot reload.
    pub fn locator(
        &mut self,
        locate: impl Fn(&str) -> Option<PathBuf> + Send + Sync + 'static,
    ) -> &mut Self {
        self.change(|parts| parts.loader.locate = Some(Arc::new(locate)))
    }

    /// Names the game's own [settings file](Preferences), which is read as scenes are. It need not exist.
    pub fn settings(&mut self, path: &str) -> &mut Self {
        let path = path.to_owned();
        self.change(|parts| parts.preference_files.shipped = Some(path))
    }

    /// Names the file on disk that is read over the game's [`settings`](Self::settings), and that
    /// [`Preferences::save`] writes. It need not exist. By default it lies beside the game's, with
    /// `player.` before the name.
    pub fn player_settings(&mut self, file: impl Into<PathBuf>) -> &mut Self {
        let file = file.into();
        self.change(|parts| parts.preference_files.players = Some(file))
    }

    /// Sets the ticks in a second for when neither a settings file nor a flag does, 60 by default.
    pub fn tick_rate(&mut self, rate: NonZeroU32) -> &mut Self {
        self.change(move |parts| parts.settings.tick_rate = rate)
    }

    /// Sets the seed for when `--seed` is not given, zero by default.
    pub fn seed(&mut self, seed: u64) -> &mut Self {
        self.change(move |parts| parts.settings.seed = seed)
    }

    /// Declares a flag. A game's own hides the engine's of the same name.
    pub fn flag(&mut self, flag: Flag) -> &mut Self {
        let is_engines = self.building.is_some_and(|owner| owner.is_engines);
        self.change(move |parts| parts.flags.0.push((flag, is_engines)))
    }

    /// Withdraws a flag that has been declared.
    pub fn without_flag(&mut self, name: &'static str) -> &mut Self {
        self.change(move |parts| parts.flags.0.retain(|(flag, _)| flag.name != name))
    }

    /// Sets what drives the game once it is built; by default, [`Game::run_headless`].
    pub fn runner(&mut self, run: impl FnOnce(Game) -> Result + 'static) -> &mut Self {
        self.change(|parts| parts.runner = Some(Box::new(run)))
    }
}

impl Default for App {
    fn default() -> Self {
        Self::new()
    }
}
