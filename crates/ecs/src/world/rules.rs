//! How snapshots and histories treat each type.

use std::any::TypeId;
use std::sync::Arc;

use crate::storage::{AnySingleton, CloneRows, CloneValues, Kind, clone_rows, clone_values};
use crate::type_map::TypeMap;
use crate::{Component, World};

/// One type's `Clone`, in each form that is needed.
pub(crate) struct Cloner {
    pub(crate) values: CloneValues,
    pub(crate) rows: CloneRows,
    pub(crate) singleton: fn(&AnySingleton) -> Box<AnySingleton>,
    /// The first becomes a clone of the second.
    pub(crate) assign: fn(&mut AnySingleton, &AnySingleton),
}

impl Cloner {
    fn of<T: Component + Clone>() -> &'static Self {
        const FILED: &str = "a rule is filed under its type";
        const {
            &Self {
                values: clone_values::<T>,
                rows: clone_rows::<T>,
                singleton: |value| Box::new(T::clone(value.downcast_ref().expect(FILED))),
                assign: |to, from| {
                    T::clone_from(
                        to.downcast_mut().expect(FILED),
                        from.downcast_ref().expect(FILED),
                    );
                },
            }
        }
    }
}

type Make = Arc<dyn Fn() -> Box<AnySingleton> + Send + Sync>;

/// What a step that is repeated has for an exempt singleton.
#[derive(Clone)]
pub(crate) enum StandIn {
    /// The singleton itself.
    None,
    /// A new one for each step.
    Scratch(Make),
    /// One of its own, from step to step.
    Cache(Make),
}

#[derive(Clone)]
pub(crate) enum Rule {
    Clone(&'static Cloner),
    /// Captured, but left as it is when a history goes back.
    Kept(&'static Cloner),
    Exempt(StandIn),
}

/// This is set-up rather than state, so a restore leaves it alone.
#[derive(Clone, Default)]
pub(crate) struct Rules(Option<Arc<TypeMap<Rule>>>);

impl Rules {
    pub(crate) fn of(&self, kind: &Kind) -> Option<&Rule> {
        self.0.as_ref()?.get(&kind.id)
    }

    pub(crate) fn cloner(&self, kind: &Kind) -> Option<&'static Cloner> {
        match self.of(kind)? {
            Rule::Clone(cloner) | Rule::Kept(cloner) => Some(cloner),
            Rule::Exempt(_) => None,
        }
    }

    fn map(&mut self) -> &mut TypeMap<Rule> {
        Arc::make_mut(self.0.get_or_insert_default())
    }
}

impl World {
    /// Lets snapshots and histories capture components and singletons of type `T`, unless it is exempt.
    pub fn register_clone<T: Component + Clone>(&mut self) {
        self.rules.map().entry(TypeId::of::<T>()).or_insert(Rule::Clone(Cloner::of::<T>()));
    }

    /// Has a singleton stay as it is when a [`History`](crate::History) goes back. It is state all the
    /// same: snapshots hold it, and a step that is repeated sees it as it was.
    pub fn exempt_from_history<T: Component + Clone>(&mut self) {
        self.rules.map().insert(TypeId::of::<T>(), Rule::Kept(Cloner::of::<T>()));
    }

    /// Leaves `T` out of snapshots, and as it is in a restore.
    ///
    /// An entity that lives both before and after the restore keeps its `T`, or its lack of one.
    /// One that the restore brings back has none. Row order is exact only if no entity of the
    /// snapshot has gained or lost an exempt component since, by being despawned or otherwise.
    ///
    /// A [`History`](crate::History) refuses an exempt component. It lends an exempt singleton to the
    /// steps that it repeats, and never repeats one that borrowed it to write.
    pub fn exempt<T: Component>(&mut self) {
        self.rules.map().insert(TypeId::of::<T>(), Rule::Exempt(StandIn::None));
    }

    /// [Exempts](Self::exempt) a singleton that steps only put things out to, such as sounds to play.
    /// A step that is repeated gets a new one from `make`, which is then thrown away.
    pub fn exempt_scratch<T: Component>(&mut self, make: fn() -> T) {
        let stand_in = StandIn::Scratch(Arc::new(move || Box::new(make())));
        self.rules.map().insert(TypeId::of::<T>(), Rule::Exempt(stand_in));
    }

    /// [Exempts](Self::exempt) a singleton that mirrors its world, such as an index. The world in
    /// which steps are repeated keeps one of its own.
    pub fn exempt_cache<T: Component + Default>(&mut self) {
        let stand_in = StandIn::Cache(Arc::new(|| Box::new(T::default())));
        self.rules.map().insert(TypeId::of::<T>(), Rule::Exempt(stand_in));
    }

    /// Whether snapshots leave a type out, as it has been made [`exempt`](Self::exempt).
    pub fn is_exempt(&self, id: TypeId) -> bool {
        self.rules.0.as_ref().is_some_and(|rules| matches!(rules.get(&id), Some(Rule::Exempt(_))))
    }

    /// Whether this is the world in which a [`History`](crate::History) repeats past steps. Code with
    /// an effect outside the world, such as printing, can skip it then. It must do the same to the world.
    pub fn is_repeating(&self) -> bool {
        self.is_repeating
    }
}
