//! The parts of a save that are the engine's own. Their names are part of the format.

use std::any::Any;

use windback_ecs::{ComponentType, Entity, World};
use windback_math::{Vec2, Vec3};
use windback_reflect::Reflect;
use windback_signals::{Payload, Signals};

use crate::state::State;
use crate::{Inactive, Node, Role, Tree, Types, WorldTransform};

/// Comes first. After it come the values of each archetype's entities, of each singleton that is
/// present and of each state, and last a [`TreeRecord`].
#[derive(Reflect, Default)]
pub(super) struct WorldRecord {
    pub(super) columns: Vec<ColumnRecord>,
    pub(super) archetypes: Vec<ArchetypeRecord>,
    pub(super) vacant: Vec<Entity>,
    pub(super) retired: Vec<u32>,
    pub(super) systems: Vec<(String, u32)>,
    /// Each registered singleton, and whether the world has it.
    pub(super) singletons: Vec<(String, bool)>,
    pub(super) states: Vec<String>,
}

/// A type of component, and what is stored for each entity that has one.
#[derive(Reflect, Clone, Default, PartialEq)]
pub(super) enum ColumnRecord {
    /// A [`NodeRecord`].
    #[default]
    Node,
    /// Nothing.
    WorldTransform,
    /// Nothing.
    Inactive,
    /// Its value.
    Component(String),
    /// Its value and its [`Stage`].
    Aspect(String),
}

/// The same, among the types of the running game.
#[derive(Clone, Copy)]
pub(super) enum Column {
    Node,
    WorldTransform,
    Inactive,
    /// An index among the registered types.
    Part(usize),
}

impl Column {
    pub(super) fn all(types: &Types) -> impl Iterator<Item = Self> {
        let parts = types.iter().enumerate();
        let parts = parts.filter(|(_, it)| matches!(it.role, Role::Component | Role::Aspect));
        [Self::Node, Self::WorldTransform, Self::Inactive]
            .into_iter()
            .chain(parts.map(|(index, _)| Self::Part(index)))
    }

    pub(super) fn stored(self, types: &Types) -> ComponentType {
        match self {
            Self::Node => ComponentType::of::<Node>(),
            Self::WorldTransform => ComponentType::of::<WorldTransform>(),
            Self::Inactive => ComponentType::of::<Inactive>(),
            Self::Part(index) => types.registered[index].access.stored,
        }
    }

    pub(super) fn record(self, types: &Types) -> ColumnRecord {
        match self {
            Self::Node => ColumnRecord::Node,
            Self::WorldTransform => ColumnRecord::WorldTransform,
            Self::Inactive => ColumnRecord::Inactive,
            Self::Part(index) => match &types.registered[index] {
                aspect if aspect.role == Role::Aspect => {
                    ColumnRecord::Aspect(aspect.qualified_name())
                }
                component => ColumnRecord::Component(component.qualified_name()),
            },
        }
    }
}

#[derive(Reflect, Default)]
pub(super) struct ArchetypeRecord {
    /// Indices into [`WorldRecord::columns`].
    pub(super) columns: Vec<usize>,
    pub(super) entities: Vec<Entity>,
    /// For each column, runs of entities: how many, and the moments of their adding and last write.
    pub(super) moments: Vec<Vec<[u32; 3]>>,
}

/// How far an aspect has come.
#[derive(Reflect, Clone, Copy, Default)]
pub(super) enum Stage {
    Unattached,
    Unstarted,
    Asleep,
    #[default]
    Awake,
    Failed,
}

/// A node's parent is whichever lists it.
#[derive(Reflect, Default)]
pub(super) struct NodeRecord {
    pub(super) id: Option<String>,
    /// Whether its id finds it, and not another node.
    pub(super) found: bool,
    pub(super) name: String,
    pub(super) children: Vec<Entity>,
    pub(super) rank: u64,
    pub(super) enabled: bool,
}

impl NodeRecord {
    pub(super) fn of(world: &World, entity: Entity, node: &Node) -> Self {
        let Node { id, name, parent: _, children, rank, enabled } = node;
        Self {
            found: id.as_ref().is_some_and(|id| world.find_id(id) == Some(entity)),
            id: id.as_deref().map(str::to_owned),
            name: name.to_string(),
            children: children.iter().copied().filter(|&child| world.has::<Node>(child)).collect(),
            rank: *rank,
            enabled: *enabled,
        }
    }
}

#[derive(Reflect, Default)]
pub(super) struct TreeRecord {
    pub(super) next_rank: u64,
    pub(super) unsettled: Vec<Entity>,
    /// Each with the name of the aspect.
    pub(super) leaving: Vec<(Entity, String)>,
    pub(super) doomed: Vec<Entity>,
    pub(super) connections: Vec<ConnectionRecord>,
    pub(super) queued: Vec<(ConnectionRecord, Carried)>,
}

#[derive(Reflect, Default)]
pub(super) struct ConnectionRecord {
    pub(super) from: Entity,
    pub(super) signal: String,
    pub(super) to: Entity,
    pub(super) handler: String,
}

impl TreeRecord {
    pub(super) fn of(world: &World, types: &Types, lose: &mut dyn FnMut(String)) -> Self {
        let mut record = Self::default();
        if let Some(state) = world.singleton::<State>() {
            let name = |slot| {
                types.iter().find(|it| it.access.stored.id() == slot).map(|it| it.qualified_name())
            };
            record.next_rank = state.next_rank;
            record.unsettled.clone_from(&state.unsettled);
            record
                .leaving
                .extend(state.leaving.iter().filter_map(|&(node, slot)| Some((node, name(slot)?))));
            record.doomed.clone_from(&state.doomed);
        }
        // What is below a node that was despawned behind the tree's back has yet to go.
        let nodes = world.read::<(Entity, &Node)>();
        let orphans =
            nodes.iter().filter(|(_, node)| node.parent.is_some_and(|it| !world.has::<Node>(it)));
        record.doomed.extend(orphans.map(|(orphan, _)| orphan));

        let Some(signals) = world.singleton::<Signals<Entity>>() else { return record };
        let connection = |from, signal: &str, to, handler: &str| ConnectionRecord {
            from,
            signal: signal.to_owned(),
            to,
            handler: handler.to_owned(),
        };
        let made =
            signals.connections().map(|it| connection(it.from, &it.signal, it.to, &it.handler));
        record.connections.extend(made);
        for it in signals.pending() {
            match Carried::of(it.payload().as_any()) {
                Some(carried) => record
                    .queued
                    .push((connection(*it.from(), it.signal(), *it.to(), it.handler()), carried)),
                None => lose(format!(
                    "the queued signal {:?}, which carries a {}",
                    it.signal(),
                    it.payload().type_name()
                )),
            }
        }
        record
    }
}

macro_rules! carried {
    ($($variant:ident($type:ty)),+) => {
        /// What a queued signal carries.
        #[derive(Reflect, Default)]
        pub(super) enum Carried {
            #[default]
            Nothing,
            $($variant($type),)+
        }

        impl Carried {
            fn of(value: &dyn Any) -> Option<Self> {
                let nothing = value.is::<()>().then_some(Self::Nothing);
                nothing$(.or_else(|| value.downcast_ref().cloned().map(Self::$variant)))+
            }

            pub(super) fn into_payload(self) -> Payload {
                match self {
                    Self::Nothing => Payload::new(()),
                    $(Self::$variant(value) => Payload::new(value),)+
                }
            }
        }
    };
}

carried!(
    Bool(bool),
    I32(i32),
    U32(u32),
    I64(i64),
    U64(u64),
    Usize(usize),
    F32(f32),
    F64(f64),
    Text(String),
    Node(Entity),
    Vec2(Vec2),
    Vec3(Vec3)
);
