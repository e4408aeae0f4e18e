use std::sync::Arc;

use windback_ecs::{Entity, World};
use windback_ids::Ref;
use windback_math::Transform;
use windback_reflect::{Document, Reflect};
use windback_scene::{
    Aspect, Aspects, Context, Error, Interface, Prefab, Result, Scene, Tree, Types, Unread,
};
use windback_signals::Signal;

pub(crate) const PING: Signal<u32> = Signal::new("ping");
/// Carries how many times it is to be passed on.
pub(crate) const ALARM: Signal<u32> = Signal::new("alarm");
pub(crate) const BELL: Signal<()> = Signal::new("bell");

#[derive(Clone, Default)]
struct Log(Vec<String>);

#[derive(Reflect, Clone, Default, Debug, PartialEq)]
pub(crate) enum Deed {
    #[default]
    Nothing,
    Fail,
    Panic,
    RemoveSelf,
    Spawn(Ref<Prefab>),
    DestroySelf,
    DespawnSelf,
    Ping,
    Call(Entity),
    Adopt(Entity),
    Shelve(Entity, Entity),
    SwitchOff(Entity),
    Split,
    Move,
    Count,
}

/// Logs its hooks, and does its deed in `fixed_update`, or in `update` if it is `late`.
#[derive(Reflect, Clone, Default, Debug)]
pub(crate) struct Probe {
    pub(crate) deed: Deed,
    pub(crate) late: bool,
    pub(crate) count: u32,
}

fn log(cx: &mut Context, what: &str) -> Result {
    let line = format!("{} {what}", cx.world().path_of(cx.node()));
    cx.singleton_mut::<Log>()?.0.push(line);
    Ok(())
}

impl Probe {
    pub(crate) fn doing(deed: Deed) -> Self {
        Self { deed, ..Self::default() }
    }

    fn act(&mut self, cx: &mut Context) -> Result {
        let node = cx.node();
        match self.deed {
            Deed::Nothing => {}
            Deed::Fail => return Err(Error::msg("it broke")),
            Deed::Panic => panic!("it broke {}", self.count),
            Deed::RemoveSelf => cx.world_mut().remove_aspect::<Self>(node)?,
            Deed::Spawn(ref prefab) => _ = cx.spawn(prefab, Transform::from_xyz(1.0, 2.0, 3.0))?,
            Deed::DestroySelf => cx.destroy()?,
            Deed::DespawnSelf => cx.world_mut().despawn(node)?,
            Deed::Ping => {
                cx.emit(PING, 7).map_err(Error::from).and_then(|()| log(cx, "emitted"))?
            }
            Deed::Call(other) => cx.world_mut().call_aspect(other, Self::act)??,
            Deed::Adopt(other) => cx.world_mut().set_parent(other, Some(node))?,
            Deed::Shelve(other, place) => cx.world_mut().set_parent(other, Some(place))?,
            Deed::SwitchOff(other) => cx.world_mut().set_active(other, false)?,
            Deed::Split => _ = cx.world_mut().duplicate(node, None)?,
            Deed::Move => cx.get_mut::<Transform>()?.translation.x += 1.0,
            Deed::Count => self.count += 1,
        }
        Ok(())
    }
}

impl Aspect for Probe {
    fn interface(interface: &mut Interface<Self>) {
        interface
            .signal(PING)
            .handler_with("hear", |_, cx, number: &u32| log(cx, &format!("heard {number}")))
            .handler_with("read", |_, cx, text: &String| log(cx, text))
            .handler("echo", |_, cx| Ok(cx.emit(PING, 0)?))
            .on(BELL, |_, cx, ()| log(cx, "rang"))
            .on(ALARM, |_, cx, &times| match times.checked_sub(1) {
                Some(times) => Ok(cx.broadcast(ALARM, times)?),
                None => {
                    log(cx, &format!("alarmed by {}", cx.world().path_of(cx.sender().unwrap())))
                }
            });
    }

    fn attach(&mut self, cx: &mut Context) -> Result {
        log(cx, "attach")
    }

    fn start(&mut self, cx: &mut Context) -> Result {
        log(cx, "start")
    }

    fn activate(&mut self, cx: &mut Context) -> Result {
        log(cx, "activate")
    }

    fn fixed_update(&mut self, cx: &mut Context) -> Result {
        log(cx, "tick")?;
        if self.late { Ok(()) } else { self.act(cx) }
    }

    fn update(&mut self, cx: &mut Context) -> Result {
        if self.late { self.act(cx) } else { Ok(()) }
    }

    fn deactivate(&mut self, cx: &mut Context) -> Result {
        log(cx, "deactivate")
    }

    fn detach(&mut self, cx: &mut Context) -> Result {
        log(cx, "detach")
    }
}

#[derive(Reflect, Clone, Default, Debug, PartialEq)]
#[reflect(former = "Life")]
pub(crate) struct Health {
    #[reflect(min = 0)]
    pub(crate) points: i32,
    pub(crate) allies: Vec<Entity>,
    pub(crate) icon: Option<Ref<Picture>>,
}

#[derive(Reflect, Clone, Default, Debug, PartialEq)]
pub(crate) struct Picture {
    #[reflect(path)]
    pub(crate) path: String,
}

#[derive(Reflect, Clone, Default)]
pub(crate) struct Armour;

#[derive(Reflect, Clone, Default, Debug)]
pub(crate) struct Medic;

impl Aspect for Medic {
    fn interface(interface: &mut Interface<Self>) {
        interface.requires::<Health>().requires::<Probe>();
    }

    fn fixed_update(&mut self, cx: &mut Context) -> Result {
        log(cx, "heals")
    }
}

/// Spawns as soon as it is attached.
#[derive(Reflect, Clone, Default)]
struct Nest {
    egg: Ref<Prefab>,
}

impl Aspect for Nest {
    fn attach(&mut self, cx: &mut Context) -> Result {
        Ok(cx.spawn(&self.egg, Transform::IDENTITY).map(drop)?)
    }
}

pub(crate) fn types() -> Arc<Types> {
    let mut types = Types::new();
    types
        .aspect::<Probe>()
        .component::<Health>()
        .component::<Armour>()
        .singleton::<Health>()
        .resource::<Picture>();
    types.state::<Log>().ignore("Camera");
    types.requires::<Armour, Health>().aspect::<Medic>().aspect::<Nest>();
    Arc::new(types)
}

pub(crate) fn furnish(mut world: World) -> World {
    types().install(&mut world);
    world.insert_singleton(Log::default());
    world
}

pub(crate) fn world() -> World {
    furnish(World::new())
}

/// What has been logged since the last call.
pub(crate) fn logged(world: &mut World) -> String {
    std::mem::take(&mut world.singleton_mut::<Log>().unwrap().0).join(", ")
}

pub(crate) fn faults(world: &mut World) -> Vec<String> {
    world.take_faults().iter().map(ToString::to_string).collect()
}

pub(crate) fn tick(world: &mut World) -> String {
    world.fixed_update_aspects();
    world.settle();
    logged(world)
}

pub(crate) fn scene(body: &str) -> Scene {
    Scene::parse(&types(), "levels/a.scene.ron", format!("(format: 1, {body})").as_bytes()).unwrap()
}

/// Reads the first of these files, each a path and a body, with the others as its prefabs.
pub(crate) fn project(files: &[(&str, &str)]) -> Result<Scene, String> {
    let text = |body| format!("(format: 1, {body})");
    let mut read = |path: &str| match files.iter().find(|(name, _)| *name == path) {
        Some((_, body)) => Ok(Document::parse(path, text(body).as_bytes())?),
        None => Err(Unread::Missing(format!("{path} is not there"))),
    };
    Scene::parse_with(&types(), files[0].0, text(&files[0].1).as_bytes(), &mut read)
        .map_err(|errors| errors.to_string())
}

pub(crate) fn load(body: &str) -> World {
    start(&scene(body))
}

/// A world with this scene started in it, and an empty log.
pub(crate) fn start(scene: &Scene) -> World {
    let mut world = world();
    scene.spawn(&mut world, None);
    world.settle();
    logged(&mut world);
    world
}

pub(crate) fn ids<const N: usize>(world: &World, ids: [&str; N]) -> [Entity; N] {
    ids.map(|id| world.find_id(id).unwrap())
}
