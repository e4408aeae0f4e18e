//! What queries and systems touch, and which of them may overlap in time.

use std::any::{TypeId, type_name};

use crate::storage::Kind;
use crate::{Component, Filter, Term};

/// How a component or singleton is used.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// Only its change ticks are read. That aliases nothing, but the answer depends on writers.
    Watch,
    /// Its value is read.
    Read,
    /// Its value is written.
    Write,
}

/// The components that every match of a query has, and those that none has.
#[derive(Clone, Default)]
pub struct Bounds {
    required: Vec<TypeId>,
    excluded: Vec<TypeId>,
}

impl Bounds {
    pub(crate) fn require<T: Component>(&mut self) {
        self.required.push(TypeId::of::<T>());
    }

    pub(crate) fn exclude<T: Component>(&mut self) {
        self.excluded.push(TypeId::of::<T>());
    }

    fn may_overlap(&self, other: &Self) -> bool {
        let rules_out = |a: &Self, b: &Self| a.excluded.iter().any(|id| b.required.contains(id));
        !rules_out(self, other) && !rules_out(other, self)
    }
}

/// The first component that a term both writes and borrows a second time.
///
/// This is constant for each term, and written so that the optimiser sees it.
#[inline]
pub(crate) fn aliased_component<Q: Term>() -> Option<&'static Kind> {
    let mut aliased = None;
    Q::borrows(&mut |kind, mode| {
        let mut uses = 0;
        Q::borrows(&mut |other, _| uses += usize::from(other.id == kind.id));
        if mode == Mode::Write && uses > 1 {
            aliased = aliased.or(Some(kind));
        }
    });
    aliased
}

enum Claim {
    Component(&'static Kind, Mode, Bounds),
    Singleton(&'static Kind, Mode),
    /// Reads every component and singleton.
    World,
    /// The system's own command buffer.
    Commands,
    /// The ids that the world gives out next.
    Ids,
}

impl Claim {
    /// The name of what the two cannot share.
    fn conflict(&self, other: &Self) -> Option<&'static str> {
        use Claim::{Component, Ids, Singleton, World};
        let clash =
            |a: &Kind, b: &Kind, modes: [&Mode; 2]| a.id == b.id && modes.contains(&&Mode::Write);
        match (self, other) {
            (Component(a, mode, bounds), Component(b, other_mode, other_bounds)) => {
                (clash(a, b, [mode, other_mode]) && bounds.may_overlap(other_bounds)).then(a.name)
            }
            (Singleton(a, mode), Singleton(b, other_mode)) => {
                clash(a, b, [mode, other_mode]).then(a.name)
            }
            (World, Component(kind, Mode::Write, _) | Singleton(kind, Mode::Write))
            | (Component(kind, Mode::Write, _) | Singleton(kind, Mode::Write), World) => {
                Some((kind.name)())
            }
            (Ids, Ids) => Some(type_name::<crate::Spawner<'_>>()),
            _ => None,
        }
    }

    /// The name of what one system cannot borrow through both.
    fn alias(&self, other: &Self) -> Option<&'static str> {
        match (self, other) {
            (Self::Component(_, Mode::Watch, _), _) | (_, Self::Component(_, Mode::Watch, _)) => {
                None
            }
            (Self::Commands, Self::Commands) => Some(type_name::<crate::Commands<'_>>()),
            _ => self.conflict(other),
        }
    }
}

/// Everything that a system touches.
#[derive(Default)]
pub struct Access(Vec<Claim>);

impl Access {
    pub(crate) fn add_query<Q: Term, F: Filter>(&mut self) {
        let mut bounds = Bounds::default();
        Q::bounds(&mut bounds);
        F::bounds(&mut bounds);
        let mut claim = |kind, mode| self.0.push(Claim::Component(kind, mode, bounds.clone()));
        Q::borrows(&mut claim);
        F::borrows(&mut claim);
    }

    pub(crate) fn add_singleton<T: Component>(&mut self, mode: Mode) {
        self.0.push(Claim::Singleton(Kind::of::<T>(), mode));
    }

    pub(crate) fn add_world(&mut self) {
        self.0.push(Claim::World);
    }

    pub(crate) fn add_commands(&mut self) {
        self.0.push(Claim::Commands);
    }

    pub(crate) fn add_ids(&mut self) {
        self.0.push(Claim::Ids);
    }

    pub(crate) fn has_commands(&self) -> bool {
        self.0.iter().any(|claim| matches!(claim, Claim::Commands))
    }

    /// The name of something that the system writes and also borrows a second time.
    pub(crate) fn aliased(&self) -> Option<&'static str> {
        let mut claims = self.0.iter().enumerate();
        claims
            .find_map(|(index, claim)| self.0[..index].iter().find_map(|other| claim.alias(other)))
    }

    /// Whether the two systems' order matters, so that they cannot overlap.
    pub(crate) fn conflicts_with(&self, other: &Self) -> bool {
        self.0.iter().any(|claim| other.0.iter().any(|other| claim.conflict(other).is_some()))
    }
}
