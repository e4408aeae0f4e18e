//! Keeps each entity's place in the world, and the one before it.

use std::array::from_fn;
use std::collections::HashMap;

use windback_ecs::{Changed, Entity, Mut, With, Without, World};
use windback_math::{Affine3A, Transform, Vec3, Vec3A};

use crate::state::state;
use crate::{Anchor, Node};

/// Where an entity was in the world when transforms were last propagated. Every entity with a
/// `Transform` is given one.
#[derive(Clone, Copy, Debug, Default)]
pub struct WorldTransform {
    current: Affine3A,
    /// The columns of where it was before `step`, if it slid from there. Packed, they leave the whole
    /// in two cache lines.
    previous: [f32; 12],
    /// The last step in which it changed.
    step: u64,
    motion: Motion,
}

const _: () = assert!(size_of::<WorldTransform>() == 128);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Motion {
    #[default]
    Unplaced,
    Appeared,
    Slid,
}

impl WorldTransform {
    /// The mapping from the entity's space to the world's.
    #[inline]
    pub fn affine(&self) -> &Affine3A {
        &self.current
    }

    /// The entity's position.
    #[inline]
    pub fn translation(&self) -> Vec3 {
        self.current.translation.into()
    }

    /// Whether it came here by being spawned or [teleported](crate::Transforms::teleport), not by moving.
    #[inline]
    pub fn has_jumped(&self) -> bool {
        self.motion != Motion::Slid
    }

    #[inline]
    fn set(&mut self, place: Affine3A, step: u64) {
        if self.motion == Motion::Unplaced {
            self.motion = Motion::Appeared;
        } else if self.step != step {
            (self.previous, self.motion) = (self.current.to_cols_array(), Motion::Slid);
        }
        (self.current, self.step) = (place, step);
    }

    pub(super) fn forget_past(&mut self) {
        self.motion = Motion::Unplaced;
    }

    #[inline]
    pub(crate) fn moved_in(&self, step: u64) -> bool {
        self.step == step && self.motion == Motion::Slid
    }

    pub(crate) fn blended(&self, step: u64, blend: f32) -> Affine3A {
        // Below this turn (about 0.05 rad), blending the matrices shrinks by under 0.04%.
        const SMALL_TURN: f32 = 0.0025;
        if !self.moved_in(step) || blend >= 1.0 {
            return self.current;
        }
        let (from, to) = (&Affine3A::from_cols_array(&self.previous), &self.current);
        let near = |axis| {
            let (from, to) = (from.matrix3.col(axis), to.matrix3.col(axis));
            from.distance_squared(to) <= SMALL_TURN * to.length_squared()
        };
        if (0..3).all(near) {
            let matrix3 = from.matrix3 + (to.matrix3 - from.matrix3) * blend;
            Affine3A { matrix3, translation: from.translation.lerp(to.translation, blend) }
        } else {
            Transform::from_affine(from).lerp(&Transform::from_affine(to), blend).to_affine()
        }
    }
}

pub(super) fn propagate(world: &mut World) {
    let &mut crate::state::State { propagated: since, step, .. } = state(world);
    let lacking: Vec<_> = world
        .read_filtered::<Entity, (With<Transform>, Without<WorldTransform>)>()
        .iter()
        .collect();
    for entity in lacking {
        _ = world.insert(entity, WorldTransform::default());
        world.get_mut::<Transform>(entity);
    }
    let mut anchors = HashMap::new();
    for root in world.read_filtered::<Entity, With<Anchor>>().iter().collect::<Vec<_>>() {
        Anchor::follow(world, root);
        world.get_mut::<Transform>(root);
        anchors.extend(world.get::<Anchor>(root).map(|anchor| (root, anchor.place(world))));
    }

    world
        .query_filtered::<(Entity, &Transform, &mut WorldTransform), (Changed<Transform>, Without<Node>)>()
        .since(since)
        .for_each(|(entity, local, place)| {
            let local = local.to_affine();
            place.set(anchors.get(&entity).map_or(local, |space| *space * local), step);
        });
    let mut moved = Vec::new();
    let changed = world.read_filtered::<Entity, (Changed<Transform>, With<Node>)>().since(since);
    changed.slices().for_each(|nodes| moved.extend_from_slice(nodes));
    if !moved.is_empty() {
        propagate_nodes(world, &moved, &anchors, step);
    }
    state(world).propagated = world.advance_tick();
}

/// The columns of an [`Affine3A`] in four lanes each, which compilers turn into SIMD even where
/// glam's own is switched off. A product has the same bits as glam's.
#[derive(Clone, Copy)]
#[repr(align(16))]
struct Lanes([[f32; 4]; 4]);

impl Lanes {
    #[inline]
    fn new(place: &Affine3A) -> Self {
        Self(place.to_cols_array_2d().map(|[x, y, z]| [x, y, z, 0.0]))
    }

    #[inline]
    fn affine(&self) -> Affine3A {
        let column = |index: usize| Vec3A::from_slice(&self.0[index]);
        Affine3A::from_cols(column(0), column(1), column(2), column(3))
    }

    #[inline]
    fn times(&self, local: &Affine3A) -> Self {
        let [x, y, z, origin] = &self.0;
        let turned = |by: Vec3A| -> [f32; 4] {
            from_fn(|lane| x[lane] * by.x + y[lane] * by.y + z[lane] * by.z)
        };
        let (axes, offset) = (&local.matrix3, turned(local.translation));
        let translation = from_fn(|lane| offset[lane] + origin[lane]);
        Self([turned(axes.x_axis), turned(axes.y_axis), turned(axes.z_axis), translation])
    }
}

/// Recomputes everything at or below the `moved` nodes, each once.
fn propagate_nodes(
    world: &mut World,
    moved: &[Entity],
    anchors: &HashMap<Entity, Affine3A>,
    step: u64,
) {
    let mut nodes = world.query::<(&Node, Option<&Transform>, Mut<WorldTransform>)>();
    let mut stale = Marks::of(moved);
    // Each node ahead comes with the number of `spaces` that are above it.
    let (mut ahead, mut spaces) = (Vec::new(), Vec::<Lanes>::new());
    for &node in moved {
        if !stale.has(node) {
            continue;
        }
        let parent_of = |node| nodes.get(node).and_then(|(node, ..)| node.parent);
        let (mut top, mut parent) = (node, parent_of(node));
        let mut next = parent;
        while let Some(above) = next {
            next = parent_of(above);
            if stale.has(above) {
                (top, parent) = (above, next);
            }
        }
        spaces.clear();
        spaces.extend(match parent {
            Some(parent) => nodes.get(parent).map(|(.., place)| Lanes::new(&place.current)),
            None => anchors.get(&top).map(Lanes::new),
        });
        ahead.push((top, spaces.len()));
        while let Some((entity, depth)) = ahead.pop() {
            let Some((node, local, mut cached)) = nodes.get_mut(entity) else { continue };
            ahead.extend(node.children.iter().rev().map(|&child| (child, depth + 1)));
            stale.clear(entity);
            spaces.truncate(depth);
            let local = local.unwrap_or(&Transform::IDENTITY).to_affine();
            let place = spaces.last().map_or_else(|| Lanes::new(&local), |it| it.times(&local));
            cached.set(place.affine(), step);
            spaces.push(place);
        }
    }
}

/// A bit for each entity, by its index.
struct Marks(Vec<u64>);

impl Marks {
    fn of(entities: &[Entity]) -> Self {
        let highest = entities.iter().map(|entity| entity.index()).max().unwrap_or(0);
        let mut words = vec![0; highest as usize / 64 + 1];
        for (word, bit) in entities.iter().copied().map(Self::place) {
            words[word] |= bit;
        }
        Self(words)
    }

    #[inline]
    fn place(entity: Entity) -> (usize, u64) {
        (entity.index() as usize / 64, 1 << (entity.index() % 64))
    }

    #[inline]
    fn has(&self, entity: Entity) -> bool {
        let (word, bit) = Self::place(entity);
        self.0.get(word).is_some_and(|word| word & bit != 0)
    }

    #[inline]
    fn clear(&mut self, entity: Entity) {
        let (word, bit) = Self::place(entity);
        self.0.get_mut(word).into_iter().for_each(|word| *word &= !bit);
    }
}
