//! Scripts on nodes.

mod context;
mod delivery;
mod hooks;
mod interface;
mod settle;
mod world;

use std::any::TypeId;
use std::fmt;

pub use context::Context;
pub(crate) use delivery::address;
pub(crate) use hooks::{Hooks, Phase, Slot};
pub use interface::Interface;
pub(crate) use interface::{Handler, SignalInfo, find_handler};
use windback_reflect::Reflect;
pub use world::Aspects;

use crate::{Error, Result};

/// A script on a node. A node has at most one of each type.
///
/// While a hook runs, the aspect is out of its slot and the [`Context`] has the whole world. A hook
/// that returns an error or panics is reported as a [`Fault`], and its aspect gets no more hooks but
/// `detach`.
#[expect(unused_variables, reason = "the names are for those who implement it")]
pub trait Aspect: Reflect + Clone {
    /// Declares the siblings that it requires, the signals that it emits, and its handlers.
    fn interface(interface: &mut Interface<Self>) {}

    /// It has been put on its node. In a scene being loaded, every node and component is there.
    fn attach(&mut self, cx: &mut Context) -> Result {
        Ok(())
    }

    /// Its node is active for the first time. This comes before any update.
    fn start(&mut self, cx: &mut Context) -> Result {
        Ok(())
    }

    /// It has just started, or its node has become active again.
    fn activate(&mut self, cx: &mut Context) -> Result {
        Ok(())
    }

    /// One tick of the simulation. A presentation node has none.
    fn fixed_update(&mut self, cx: &mut Context) -> Result {
        cx.without_hook = Some(TypeId::of::<Self>());
        Ok(())
    }

    /// One drawn frame. It may read the simulation but write only the presentation, so on a node of
    /// the simulation it may not change its own fields either.
    fn update(&mut self, cx: &mut Context) -> Result {
        cx.without_hook = Some(TypeId::of::<Self>());
        Ok(())
    }

    /// Its node has become inactive, or it is active and about to be detached.
    fn deactivate(&mut self, cx: &mut Context) -> Result {
        Ok(())
    }

    /// It is being removed, or its node destroyed. The node and its relatives are still there.
    fn detach(&mut self, cx: &mut Context) -> Result {
        Ok(())
    }
}

/// Something that went wrong in a game's scripts, after which the game went on.
#[derive(Debug)]
#[non_exhaustive]
pub struct Fault {
    /// The path of the node.
    pub node: String,
    /// What was running, as in `Spinner.fixed_update`.
    pub hook: String,
    /// What went wrong.
    pub error: Error,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of {} failed: {}", self.hook, self.node, self.error)
    }
}

/// Faults that nobody has taken yet. They are no part of the simulation.
#[derive(Default)]
pub(crate) struct Faults(Vec<Fault>);

#[cold]
pub(crate) fn report(
    world: &mut windback_ecs::World,
    node: windback_ecs::Entity,
    hook: String,
    error: Error,
) {
    let node = crate::Tree::path_of(crate::simulation::home(world, node), node);
    crate::state::lazy::<Faults>(world).0.push(Fault { node, hook, error });
}
