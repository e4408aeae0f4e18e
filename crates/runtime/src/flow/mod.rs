//! Which scenes and worlds there are, and how fast they go.
//!
//! A request waits in the world that made it, so a snapshot holds it. When its files have loaded it
//! is granted: it becomes a command in an input frame, and that command is what changes a world.

mod carry_out;
mod grant;
mod loads;
mod owned;
mod parking;
mod reload;
mod request;
mod resource;
mod saved;
mod scenes;
mod staging;
#[cfg(all(feature = "watch", not(target_family = "wasm")))]
mod watch;

use std::any::{Any, type_name};
use std::collections::BTreeSet;
use std::fmt;
use std::hash::Hash;
use std::sync::Arc;

pub(crate) use loads::{Failure, Loads, Patience};
pub use owned::OwnWorld;
use owned::Owned;
pub(crate) use owned::{follow_owners, owner_of, stands_still};
pub(crate) use reload::HotReload;
pub use request::OtherWorld;
use request::{Act, Request};
pub(crate) use request::{COMMAND, parties};
pub use resource::{resource_in, resource_of};
pub(crate) use saved::SavedFlow;
pub use scenes::Keep;
use scenes::Placed;
pub(crate) use scenes::Singletons;
pub(crate) use staging::Staging;
use windback_ecs::{ChangeTick, World};
use windback_math::StableHasher;
use windback_resources::Ref;

/// Switches scenes, opens worlds, pauses and slows time. Every world has one as a singleton: an
/// aspect calls `cx.flow()`, and a system takes `SingleMut<Flow>`.
///
/// The presentation's stands for the world that is shown. Whoever asks, nothing changes before the
/// next tick, and a request that loads files waits for them while the game goes on. Requests for
/// scenes and worlds are carried out in the order in which they were made.
#[derive(Clone)]
pub struct Flow {
    name: Arc<str>,
    paused: bool,
    /// The game's is the main world's, as is `shown`.
    time_scale: f32,
    shown: Arc<str>,
    /// The first is the world's own, and the rest were added to it.
    scenes: Vec<Placed>,
    /// How many scenes have been placed.
    placings: u64,
    requests: Vec<Request>,
    failed: Option<String>,
    owned: Vec<Owned>,
    /// The resources that the simulation may use. Each reference keeps its resource loaded.
    arrived: Arc<BTreeSet<Ref<()>>>,
    /// The presentation's alone.
    frame: Option<Frame>,
    /// The world's change tick before its last step began.
    pub(crate) before_last_step: ChangeTick,
}

/// What the presentation may know and the simulation may not, since it differs from run to run.
#[derive(Clone, Copy)]
struct Frame {
    progress: Option<f32>,
    patience: Patience,
    reloads: u64,
}

impl Flow {
    /// The name of the world that a game starts with, which cannot be closed.
    pub const MAIN: &str = "main";

    pub(crate) fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            paused: false,
            time_scale: 1.0,
            shown: Self::MAIN.into(),
            scenes: Vec::new(),
            placings: 0,
            requests: Vec::new(),
            failed: None,
            owned: Vec::new(),
            arrived: Arc::default(),
            frame: None,
            before_last_step: ChangeTick::ZERO,
        }
    }

    /// Puts the scene at `path` in the place of all that the world holds, but for the nodes marked
    /// [`Keep`] and the singletons given to [`App::keep`](crate::App::keep).
    pub fn switch(&mut self, path: &str) {
        self.own().switch(path);
    }

    /// Starts the world's scene afresh, as a [`switch`](Self::switch) to it would, with no file read.
    pub fn reset(&mut self) {
        self.own().reset();
    }

    /// Adds the scene at `path` to what the world holds, unless it is there already.
    pub fn load(&mut self, path: &str) {
        self.own().load(path);
    }

    /// Destroys the nodes of a scene that [`load`](Self::load) added, and all below them.
    pub fn unload(&mut self, path: &str) {
        self.own().unload(path);
    }

    /// Stops stepping the world. It still takes commands, and the presentation and the other worlds
    /// go on, so any of those can [`resume`](Self::resume) it.
    pub fn pause(&mut self) {
        self.own().pause();
    }

    /// Ends a [`pause`](Self::pause).
    pub fn resume(&mut self) {
        self.own().resume();
    }

    /// Has the ticks of the whole game fall due `scale` times as fast, from 0.01 to 16. A tick stays
    /// as long as ever in the simulation, so the scale changes no result.
    pub fn set_time_scale(&mut self, scale: f32) {
        let scale = if scale.is_nan() { 1.0 } else { scale.clamp(0.01, 16.0) };
        self.world(Self::MAIN).ask(Act::TimeScale { scale });
    }

    /// Opens another simulated world with the scene at `path`.
    pub fn open(&mut self, name: &str, path: &str) {
        self.world(name).ask(Act::Open { path: request::tidy(path) });
    }

    /// Closes a world, and detaches its aspects. If it was shown, the main world is.
    pub fn close(&mut self, name: &str) {
        self.world(name).ask(Act::Close);
    }

    /// Has this world drawn, in place of the one that is.
    pub fn show(&mut self, name: &str) {
        self.world(name).ask(Act::Show);
    }

    /// Directs requests and commands at the world of this name.
    pub fn world(&mut self, name: &str) -> OtherWorld<'_> {
        OtherWorld::new(self, name.into())
    }

    fn own(&mut self) -> OtherWorld<'_> {
        let name = self.name.clone();
        OtherWorld::new(self, name)
    }

    /// Loads a resource in the background, unless it [has arrived](Self::has_arrived). It then stays
    /// loaded until the next switch.
    pub fn fetch<T: Any>(&mut self, resource: &Ref<T>) {
        if !self.has_arrived(resource) {
            let (name, target) = (resource.name().to_owned(), type_name::<T>().to_owned());
            self.own().ask(Act::Fetch { name, target });
        }
    }

    /// Whether a resource came with a scene or has been [fetched](Self::fetch), so that getting it
    /// will not wait. Unlike `Resources::peek`, this answers the same in a replay.
    pub fn has_arrived<T>(&self, resource: &Ref<T>) -> bool {
        self.arrived.contains(&resource.cast())
    }

    /// The world's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The path of the world's own scene.
    pub fn scene(&self) -> Option<&str> {
        self.scenes.first()?.path()
    }

    /// Whether the scene at `path` is the world's own, or has been added to it.
    pub fn has_scene(&self, path: &str) -> bool {
        let path = request::tidy(path);
        self.scenes.iter().any(|placed| placed.path() == Some(&path))
    }

    /// Whether the world is paused.
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// The game's time scale, in the main world and the presentation. Other worlds see 1.
    pub fn time_scale(&self) -> f32 {
        self.time_scale
    }

    /// Whether a scene that this world asked for is still on its way. In the presentation, whether any is.
    pub fn is_loading(&self) -> bool {
        self.progress().is_some() || self.requests.iter().any(|it| it.act.scene().is_some())
    }

    /// How much of the scenes on their way has loaded, rising from 0 to 1; `None` if there are none.
    /// It depends on the disk, so only the presentation is told.
    pub fn progress(&self) -> Option<f32> {
        self.frame?.progress
    }

    /// A number that rises when hot reload takes a scene or a resource. Only the presentation is told.
    pub fn reloads(&self) -> u64 {
        self.frame.map_or(0, |frame| frame.reloads)
    }

    /// Whether this frame is one of [`Game::frame`](crate::Game::frame), which keeps to the clock,
    /// and not a step. Only the presentation is told.
    pub fn is_real_time(&self) -> bool {
        self.frame.is_some_and(|frame| frame.patience == Patience::Poll)
    }

    /// The path of the last scene that was asked for here, if it could not be loaded. The cause is
    /// among the game's [faults](crate::Game::faults).
    pub fn failed(&self) -> Option<&str> {
        self.failed.as_deref()
    }

    pub(crate) fn shown(&self) -> &str {
        &self.shown
    }

    /// The paths of scenes are left out, so that a folder can move without spoiling its replays.
    pub(crate) fn hash_state(&self, hasher: &mut StableHasher) {
        (self.paused, self.time_scale.to_bits(), self.placings).hash(hasher);
        std::hash::Hasher::write(hasher, self.shown.as_bytes());
        windback_reflect::hash(&self.requests, hasher);
        self.owned.iter().for_each(|it| std::hash::Hasher::write(hasher, it.name.as_bytes()));
    }

    /// Every mirror must have seen the world. Its next step looks back no further than its last.
    pub(crate) fn trim_logs(world: &mut World) {
        let seen = world.singleton::<Self>().map(|flow| flow.before_last_step);
        world.forget_removals(seen.unwrap_or_default());
        world.forget_rewound();
    }

    /// Forgets the commands that are waiting, if they are of such a kind.
    pub(crate) fn drop_commands(&mut self, is_dropped: impl Fn(&str) -> bool) {
        self.requests.retain(|it| !matches!(&it.act, Act::Send { kind, .. } if is_dropped(kind)));
    }

    /// Carries out the requests that concern only this world's pace, and so need no command.
    pub(crate) fn grant_own(&mut self) {
        let Self { name, requests, paused, time_scale, .. } = self;
        requests.retain(|request| {
            match request.act {
                _ if *request.world != **name => return true,
                Act::Pause => *paused = true,
                Act::Resume => *paused = false,
                Act::TimeScale { scale } => *time_scale = scale,
                _ => return true,
            }
            false
        });
    }
}

impl fmt::Debug for Flow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Flow")
            .field("name", &self.name)
            .field("scene", &self.scene())
            .field("paused", &self.paused)
            .field("requests", &self.requests)
            .finish_non_exhaustive()
    }
}
