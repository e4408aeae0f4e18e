//! Scenes, worlds, pause and hot reload, on files that a test can change and hold shut.

mod anchors;
mod owned;
mod reloading;
mod saving;
mod scenes;
mod settings;
mod worlds;

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use windback_ecs::{Entity, World};
use windback_math::{Transform, Vec3};
use windback_reflect::Reflect;
use windback_resources::{File, Ref, Resources};
use windback_runtime::{App, Flow, Game, GameContext, LoadedFile, Result};
use windback_scene::{Aspect, Context, Interface, Node, Tree};
use windback_signals::Signal;

#[derive(Clone, Default)]
struct Disk(Arc<(Mutex<Files>, Condvar)>);

#[derive(Default)]
struct Files {
    texts: BTreeMap<String, String>,
    shut: BTreeSet<String>,
}

impl Disk {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let (files, opened) = &*self.0;
        let files = opened.wait_while(files.lock().unwrap(), |it| it.shut.contains(path)).unwrap();
        Ok(files.texts.get(path).ok_or(io::ErrorKind::NotFound)?.clone().into_bytes())
    }

    fn write(&self, path: &str, text: &str) -> &Self {
        self.0.0.lock().unwrap().texts.insert(path.into(), text.into());
        self
    }

    /// Writes a scene of these fields.
    fn scene(&self, path: &str, fields: &str) -> &Self {
        self.write(path, &format!("(format: 1, {fields})"))
    }

    /// Has those who read the file block.
    fn shut(&self, path: &str) {
        self.0.0.lock().unwrap().shut.insert(path.into());
    }

    fn open(&self, path: &str) {
        self.0.0.lock().unwrap().shut.remove(path);
        self.0.1.notify_all();
    }

    /// A game that starts with `a.ron`.
    fn app(&self) -> App {
        let (mut app, texts, tunes) = (App::new(), self.clone(), self.clone());
        app.aspect::<Mover>()
            .aspect::<Witness>()
            .component::<Radio>()
            .singleton(Log::default())
            .keep::<Log>()
            .singleton(Score(0))
            .description::<File>()
            .constructor(move |file: &File, _| match String::from_utf8(tunes.read(&file.path)?)? {
                text if text == "noise" => Err("it is noise".into()),
                text => Ok(Tune(text)),
            })
            .reader(move |path| LoadedFile::read(path.to_owned(), || texts.read(path)))
            .scene("a.ron");
        app
    }
}

struct Tune(String);

#[derive(Reflect, Clone, Default)]
struct Radio {
    tune: Ref<Tune>,
}

#[derive(Reflect, Clone, Default)]
struct Score(u32);

#[derive(Reflect, Clone, Default)]
struct Log(Vec<String>);

/// Goes along X.
#[derive(Reflect, Clone, Default)]
struct Mover {
    /// In metres a tick.
    speed: f32,
    steps: u32,
    target: Option<Entity>,
    /// The scene that it switches to once it has gone five steps.
    then: Option<String>,
}

const STEPPED: Signal<()> = Signal::new("stepped");

impl Aspect for Mover {
    fn interface(interface: &mut Interface<Self>) {
        interface.signal(STEPPED);
    }

    fn fixed_update(&mut self, cx: &mut Context) -> Result {
        self.steps += 1;
        cx.get_mut::<Transform>()?.translation.x += self.speed;
        if let Some(next) = self.then.as_ref().filter(|_| self.steps >= 5) {
            cx.flow()?.switch(next);
        }
        Ok(cx.emit(STEPPED, ())?)
    }
}

/// Writes its comings and goings in the log.
#[derive(Reflect, Clone, Default)]
struct Witness;

fn note(cx: &mut Context, what: &str) -> Result {
    let entry = format!("{what} {}", cx.get::<Node>()?.name());
    cx.singleton_mut::<Log>()?.0.push(entry);
    Ok(())
}

impl Aspect for Witness {
    fn interface(interface: &mut Interface<Self>) {
        interface.handler("hear", |_, cx| note(cx, "hear"));
    }

    fn start(&mut self, cx: &mut Context) -> Result {
        note(cx, "start")
    }

    fn detach(&mut self, cx: &mut Context) -> Result {
        note(cx, "detach")
    }
}

/// The presentation's, so that requests come as a menu's would.
fn ask(game: &mut Game) -> &mut Flow {
    game.presentation_mut().singleton_mut().unwrap()
}

fn flow(world: &World) -> &Flow {
    world.singleton().unwrap()
}

#[track_caller]
fn steps(game: &mut Game, count: usize) {
    (0..count).for_each(|_| game.step().unwrap());
    assert_eq!(game.faults(), [""; 0]);
}

/// A little over one tick, in real time.
fn frame(game: &mut Game) {
    game.frame(Duration::from_micros(16_667)).unwrap();
}

#[track_caller]
fn frames_until(game: &mut Game, done: impl Fn(&Game) -> bool) {
    for _ in 0..10_000 {
        frame(game);
        if done(game) {
            return;
        }
        std::thread::sleep(Duration::from_millis(2));
    }
    panic!("it never happened");
}

/// The path of every node, in order.
fn tree(world: &World) -> String {
    world.descendants(None).map(|node| world.path_of(node)).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn place(world: &World, id: &str) -> Vec3 {
    world.get::<Transform>(world.find_id(id).unwrap()).unwrap().translation
}

/// The entries since the last call.
fn log(game: &mut Game) -> String {
    std::mem::take(&mut game.simulation_mut().singleton_mut::<Log>().unwrap().0).join(", ")
}

fn tune(world: &World, name: &str) -> String {
    let tune = world.singleton::<Resources>().unwrap().get::<Tune>(&name.into());
    tune.map_or_else(|error| error.to_string(), |tune| tune.0.clone())
}
