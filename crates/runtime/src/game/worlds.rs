//! The simulated worlds.

use std::hash::Hasher;
use std::sync::Arc;

use windback_ecs::World;
use windback_math::StableHasher;
use windback_scene::{Simulation, Types};

use crate::flow::stands_still;
use crate::{Flow, Game};

/// A singleton that tells a simulated world from every other that its game has had, also from an
/// earlier one of its name. Code that mirrors a world starts afresh when it meets another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WorldKey(pub(super) u64);

pub(crate) struct Simulated {
    pub(crate) name: Arc<str>,
    pub(crate) world: World,
    pub(crate) motion: Motion,
}

/// What the last tick did to a world's time.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Motion {
    Still,
    Forwards,
    Backwards,
    /// It was going backwards, and went no further.
    Stopped,
}

impl Motion {
    /// Where to draw the world between its last two steps, when `blend` of a tick has passed. One
    /// always shows it just as it is.
    fn blend(self, blend: f32) -> f32 {
        match self {
            Self::Forwards => blend,
            Self::Backwards if blend < 1.0 => 1.0 - blend,
            Self::Stopped if blend < 1.0 => 0.0,
            _ => 1.0,
        }
    }
}

/// The main world, and then the others by name, so that their order is no part of the state.
#[derive(Default)]
pub(crate) struct Worlds(Vec<Simulated>);

impl Worlds {
    pub(crate) fn main(&self) -> &World {
        &self.0[0].world
    }

    pub(crate) fn main_mut(&mut self) -> &mut World {
        &mut self.0[0].world
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Simulated> {
        self.0.iter()
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = &mut Simulated> {
        self.0.iter_mut()
    }

    pub(crate) fn get(&self, name: &str) -> Option<&World> {
        self.iter().find(|it| *it.name == *name).map(|it| &it.world)
    }

    pub(crate) fn get_mut(&mut self, name: &str) -> Option<&mut World> {
        self.iter_mut().find(|it| *it.name == *name).map(|it| &mut it.world)
    }

    /// Adds a world, in place of any of its name.
    pub(crate) fn insert(&mut self, world: Simulated) {
        self.0.retain(|other| other.name != world.name);
        self.0.push(world);
        self.0.sort_by_key(|it| (*it.name != *Flow::MAIN, it.name.clone()));
    }

    /// The main world is never removed.
    pub(crate) fn remove(&mut self, name: &str) -> Option<Simulated> {
        self.0.extract_if(1.., |it| *it.name == *name).next()
    }

    /// Removes the worlds that are not `kept`, but for the main one.
    pub(crate) fn retain(&mut self, kept: impl Fn(&Simulated) -> bool) {
        self.0.extract_if(1.., |it| !kept(it)).for_each(drop);
    }

    /// Stops those of the `chosen` worlds that are paused, or that their owners hold still.
    pub(super) fn hold_still(&mut self, chosen: impl Fn(&str) -> bool) {
        for index in 0..self.0.len() {
            let name = &self.0[index].name;
            if chosen(name) && stands_still(self, name) {
                self.0[index].motion = Motion::Still;
            }
        }
    }

    pub(crate) fn shown(&self) -> &Simulated {
        &self.0[self.shown_index()]
    }

    fn shown_index(&self) -> usize {
        let name = self.main().singleton().map_or(Flow::MAIN, Flow::shown);
        self.iter().position(|it| *it.name == *name).unwrap_or(0)
    }

    pub(super) fn hash(&self, types: &Types) -> u64 {
        self.0[1..].iter().fold(types.hash(self.main()), |so_far, other| {
            let mut hasher = StableHasher::new();
            hasher.write_u64(so_far);
            hasher.write(other.name.as_bytes());
            hasher.write_u64(types.hash(&other.world));
            hasher.finish()
        })
    }

    /// Runs `present` while `presentation` holds the shown world as its [`Simulation`], and the
    /// others for [`world_named`].
    pub(crate) fn lend<R>(
        &mut self,
        presentation: &mut World,
        blend: f32,
        present: impl FnOnce(&mut World) -> R,
    ) -> R {
        let index = self.shown_index();
        let mut shown = self.0.remove(index);
        let others = self.0.drain(..).map(|Simulated { name, world, motion }| {
            (name, Simulation::new(world, motion.blend(blend)), motion)
        });
        presentation.insert_singleton(Others(others.collect()));
        let blend = shown.motion.blend(blend);
        let result = Simulation::lend(&mut shown.world, presentation, blend, present);
        let Others(others) =
            presentation.remove_singleton().expect("no one else can name the type");
        self.0.extend(others.into_iter().map(|(name, simulation, motion)| Simulated {
            name,
            world: simulation.into_world(),
            motion,
        }));
        self.0.insert(index, shown);
        result
    }
}

/// The worlds that are not shown, while the presentation has them.
struct Others(Vec<(Arc<str>, Simulation, Motion)>);

/// Every simulated world with its name, the shown one first, while `presentation` is updated or drawn.
pub fn simulations(presentation: &World) -> impl Iterator<Item = (&str, &Simulation)> {
    let shown = presentation.singleton::<Simulation>();
    let shown = shown.and_then(|it| Some((it.singleton::<Flow>()?.name(), it)));
    let others = presentation.singleton::<Others>().into_iter().flat_map(|it| &it.0);
    shown.into_iter().chain(others.map(|(name, simulation, _)| (&**name, simulation)))
}

/// The simulated world of this name, to read from `world`. The presentation sees every one while it
/// is updated. A simulated world sees only itself, so that each can be wound back alone.
pub fn world_named<'w>(world: &'w World, name: &str) -> Option<&'w World> {
    let near = world.singleton::<Simulation>().map_or(world, |simulation| simulation);
    if near.singleton::<Flow>()?.name() == name {
        return Some(near);
    }
    simulations(world).find(|&(other, _)| other == name).map(|(_, simulation)| &**simulation)
}

impl Game {
    /// The simulated world of this name, if it is open.
    pub fn world(&self, name: &str) -> Option<&World> {
        self.worlds.get(name)
    }

    /// The simulated world of this name. Changing it from outside a tick is not recorded.
    pub fn world_mut(&mut self, name: &str) -> Option<&mut World> {
        self.worlds.get_mut(name)
    }

    /// Each simulated world with its name: the main one, and then the others by name.
    pub fn worlds(&self) -> impl Iterator<Item = (&str, &World)> {
        self.worlds.iter().map(|it| (&*it.name, &it.world))
    }

    /// As [`worlds`](Self::worlds), to change.
    pub fn worlds_mut(&mut self) -> impl Iterator<Item = (&str, &mut World)> {
        self.worlds.iter_mut().map(|it| (&*it.name, &mut it.world))
    }
}
