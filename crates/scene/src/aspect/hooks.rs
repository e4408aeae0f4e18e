//! Runs one aspect type's hooks.

use std::any::{Any, TypeId};
use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind};

use windback_ecs::{Entity, With, Without, World};
use windback_reflect::equal;

use super::interface::{Handler, SignalInfo};
use super::report;
use crate::error::short_name;
use crate::simulation::{unreadable, unwritable};
use crate::state::{lazy, state};
use crate::{
    Aspect, Context, Error, Inactive, Interface, Requirement, Result, SceneError, Simulation, Types,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Phase {
    Unattached,
    Unstarted,
    Asleep,
    Awake,
    Failed,
}

/// The component that holds an aspect; empty while one of its hooks runs.
#[derive(Clone)]
pub(crate) struct Slot<A> {
    pub(crate) aspect: Option<A>,
    pub(crate) phase: Phase,
}

/// Aspects of the simulation whose `update` has failed. The simulation must not know.
#[derive(Default)]
struct Silenced(HashSet<(Entity, TypeId)>);

pub(crate) struct Hooks {
    pub(crate) attach: fn(&mut World, Entity),
    /// Starts, activates or deactivates it, as its node's state requires.
    pub(super) reconcile: fn(&mut World, Entity),
    pub(super) detach: fn(&mut World, Entity),
    /// Has it fail, and says whether it had not yet.
    pub(crate) disable: fn(&mut World, Entity) -> bool,
    /// Visits each node that has it, or only the given one if that does.
    pub(super) holders: fn(&World, Option<Entity>, &mut dyn FnMut(Entity)),
    pub(super) fixed_update: fn(&mut World),
    pub(super) update: fn(&mut World),
    pub(crate) handlers: Vec<Handler>,
    pub(crate) signals: Vec<SignalInfo>,
}

impl Hooks {
    pub(crate) fn of<A: Aspect>() -> (Self, Vec<Requirement>) {
        let mut interface = Interface::<A>::new();
        A::interface(&mut interface);
        let hooks = Self {
            attach: Slot::<A>::attach,
            reconcile: Slot::<A>::reconcile,
            detach: Slot::<A>::detach,
            disable: |world, node| {
                let working =
                    world.get::<Slot<A>>(node).is_some_and(|it| it.phase != Phase::Failed);
                if working {
                    Slot::<A>::conclude(world, node, Phase::Failed, "", Ok(()));
                }
                working
            },
            holders: |world, only, visit| match only {
                Some(node) if world.has::<Slot<A>>(node) => visit(node),
                Some(_) => {}
                None => world.read_filtered::<Entity, With<Slot<A>>>().for_each(visit),
            },
            fixed_update: |world| Slot::<A>::run_all(world, "fixed_update", A::fixed_update),
            update: |world| {
                Slot::<A>::observe_all(world);
                Slot::<A>::run_all(world, "update", A::update);
            },
            handlers: interface.handlers,
            signals: interface.signals,
        };
        (hooks, interface.requires)
    }
}

type Panic = Box<dyn Any + Send>;

/// The world stays sound through a panic, and an aspect that has panicked is not run again.
#[inline]
fn guarded<R>(call: impl FnOnce() -> R) -> Result<R, Panic> {
    catch_unwind(AssertUnwindSafe(call))
}

#[cold]
fn panicked(panic: Panic) -> Error {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    let text = text.or_else(|| panic.downcast_ref().copied()).unwrap_or("there is no message");
    SceneError::Panicked(text.to_owned()).into()
}

impl<A: Aspect> Slot<A> {
    pub(crate) fn new(aspect: A) -> Self {
        Self { aspect: Some(aspect), phase: Phase::Unattached }
    }

    /// Why the aspect cannot be reached.
    #[cold]
    pub(super) fn absent(home: &World, node: Entity, writing: bool) -> SceneError {
        let aspect = short_name::<A>();
        match (home.has::<Self>(node), writing) {
            (true, _) => SceneError::Reentered { node: crate::Tree::path_of(home, node), aspect },
            (false, true) => unwritable(home, node, aspect),
            (false, false) => unreadable(home, node, aspect),
        }
    }

    /// Takes the aspect out for one call, if its phase is `wanted`. It is put back even after a panic.
    #[inline]
    pub(super) fn lend<R>(
        world: &mut World,
        node: Entity,
        wanted: impl FnOnce(Phase) -> bool,
        call: impl FnOnce(&mut A, &mut Context) -> R,
    ) -> Option<Result<R, Panic>> {
        let mut aspect =
            world.get_mut::<Self>(node).filter(|slot| wanted(slot.phase))?.aspect.take()?;
        let result = guarded(|| call(&mut aspect, &mut Context::new(world, node)));
        // The call may have despawned the node.
        if let Some(slot) = world.get_mut_untracked::<Self>(node) {
            slot.aspect.get_or_insert(aspect);
        }
        Some(result)
    }

    /// Runs a hook if the aspect is in phase `from`, and leaves it in phase `to` unless that fails.
    pub(super) fn step(
        world: &mut World,
        node: Entity,
        [from, to]: [Phase; 2],
        name: &str,
        hook: &dyn Fn(&mut A, &mut Context) -> Result,
    ) {
        if let Some(result) = Self::lend(world, node, |phase| phase == from, hook) {
            Self::conclude(world, node, to, name, result.unwrap_or_else(|it| Err(panicked(it))));
        }
    }

    fn conclude(world: &mut World, node: Entity, phase: Phase, hook: &str, result: Result) {
        if let Some(slot) = world.get_mut::<Self>(node) {
            slot.phase = if result.is_ok() { phase } else { Phase::Failed };
        }
        if let Err(error) = result {
            report(world, node, format!("{}.{hook}", short_name::<A>()), error);
        }
    }

    pub(super) fn attach(world: &mut World, node: Entity) {
        Self::step(world, node, [Phase::Unattached, Phase::Unstarted], "attach", &A::attach);
        state(world).unsettled.push(node);
    }

    fn reconcile(world: &mut World, node: Entity) {
        if !world.has::<Inactive>(node) {
            Self::step(world, node, [Phase::Unstarted, Phase::Asleep], "start", &|aspect, cx| {
                Types::of(cx.world()).check_needs(cx.world(), node, TypeId::of::<Self>())?;
                aspect.start(cx)
            });
        }
        if world.has::<Inactive>(node) {
            Self::step(world, node, [Phase::Awake, Phase::Asleep], "deactivate", &A::deactivate);
        } else {
            Self::step(world, node, [Phase::Asleep, Phase::Awake], "activate", &A::activate);
        }
    }

    pub(super) fn detach(world: &mut World, node: Entity) {
        Self::step(world, node, [Phase::Awake, Phase::Asleep], "deactivate", &A::deactivate);
        for phase in [Phase::Failed, Phase::Unstarted, Phase::Asleep] {
            Self::step(world, node, [phase, Phase::Unattached], "detach", &A::detach);
        }
        world.remove::<Self>(node);
    }

    fn awake(world: &World) -> impl Iterator<Item = Entity> {
        world
            .read::<(Entity, &Self)>()
            .iter()
            .filter(|(_, slot)| slot.phase == Phase::Awake)
            .map(|(node, _)| node)
    }

    /// The list is made first, since hooks may move rows. Its head is tried before the rest is
    /// gathered, so that a hook which the type does not have costs one call.
    fn run_all(world: &mut World, name: &str, hook: impl Fn(&mut A, &mut Context) -> Result) {
        let is_awake = |slot: &Self| slot.phase == Phase::Awake;
        let active = world.read_filtered::<(Entity, &Self), Without<Inactive>>();
        let Some((first, _)) = active.iter().find(|(_, slot)| is_awake(slot)) else { return };
        if !Self::run_each(world, &[first], name, &hook) {
            return;
        }
        // This marks each column as changed at once, which spares marking each row.
        let mut rest = Vec::new();
        let mut active = world.query_filtered::<(Entity, &mut Self), Without<Inactive>>();
        active.slices_mut().for_each(|(nodes, _)| rest.extend_from_slice(nodes));
        match rest.split_first() {
            Some((&head, tail)) if head == first => Self::run_each(world, tail, name, &hook),
            _ => {
                rest.retain(|&node| node != first);
                Self::run_each(world, &rest, name, &hook)
            }
        };
    }

    /// Runs a hook on those of the active `nodes` that are awake. False if the type has no such hook.
    fn run_each(
        world: &mut World,
        nodes: &[Entity],
        name: &str,
        hook: &impl Fn(&mut A, &mut Context) -> Result,
    ) -> bool {
        let mut cx = Context::new(world, Entity::NONE);
        for &node in nodes {
            cx.cursor.move_to(node);
            if cx.reshaped && cx.world().has::<Inactive>(node) {
                continue;
            }
            let slot = cx.cursor.get_mut::<Self>().filter(|slot| slot.phase == Phase::Awake);
            let Some(mut aspect) = slot.and_then(|slot| slot.aspect.take()) else { continue };
            let result = guarded(|| hook(&mut aspect, &mut cx));
            if let Some(slot) = cx.cursor.get_mut::<Self>() {
                slot.aspect.get_or_insert(aspect);
            }
            if let Err(error) = result.unwrap_or_else(|panic| Err(panicked(panic))) {
                Self::conclude(cx.world_mut(), node, Phase::Failed, name, Err(error));
            }
        }
        cx.without_hook != Some(TypeId::of::<A>())
    }

    /// Runs `update` for the simulation's aspects, on copies, so that nothing it does can reach them.
    fn observe_all(presentation: &mut World) {
        let simulation = |world| {
            Option::map(World::singleton::<Simulation>(world), |simulation| Self::awake(simulation))
        };
        let Some(first) = simulation(presentation).and_then(|mut nodes| nodes.next()) else {
            return;
        };
        if Self::observe(presentation, first) {
            let rest: Vec<_> = presentation
                .singleton::<Simulation>()
                .into_iter()
                .flat_map(|it| Self::awake(it).skip(1))
                .collect();
            rest.into_iter().for_each(|node| _ = Self::observe(presentation, node));
        }
    }

    fn observe(presentation: &mut World, node: Entity) -> bool {
        fn original<A: Aspect>(presentation: &World, node: Entity) -> Option<&A> {
            presentation.singleton::<Simulation>()?.get::<Slot<A>>(node)?.aspect.as_ref()
        }
        let key = (node, TypeId::of::<A>());
        let silenced =
            presentation.singleton::<Silenced>().is_some_and(|silenced| silenced.0.contains(&key));
        let Some(mut copy) = original::<A>(presentation, node).filter(|_| !silenced).cloned()
        else {
            return true;
        };
        let mut cx = Context::new(presentation, node);
        let result = guarded(|| copy.update(&mut cx)).unwrap_or_else(|it| Err(panicked(it)));
        let has_hook = cx.without_hook != Some(key.1);
        drop(cx);
        let result = result.and_then(|()| match original::<A>(presentation, node) {
            Some(original) if !equal(original, &copy) => {
                Err(SceneError::Breach("the aspect's own state".into()).into())
            }
            _ => Ok(()),
        });
        if let Err(error) = result {
            lazy::<Silenced>(presentation).0.insert(key);
            report(presentation, node, format!("{}.update", short_name::<A>()), error);
        }
        has_hook
    }
}
