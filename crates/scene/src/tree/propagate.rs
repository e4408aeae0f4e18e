//! Brings world transforms up to date, at a cost that follows what has moved.

use std::array::from_fn;
use std::collections::HashMap;

use windback_ecs::{ChangeTick, Changed, Entity, Mut, TaskPool, With, Without, World};
use windback_math::{Affine3A, Transform, Vec3A};

use crate::state::state;
use crate::{Anchor, Node, WorldTransform};

/// The space of each root that hangs from another world.
type Anchors = HashMap<Entity, Affine3A>;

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
    let rest = sweep(world, since, &anchors, step);
    if !rest.is_empty() {
        descend(world, &rest, &anchors, step);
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

/// Adjacent rows of moved nodes.
type Run<'w> = (&'w [Entity], &'w [Node], &'w [Transform], &'w mut [WorldTransform]);

/// One thread's rows, and the nodes that it leaves to [`descend`].
#[derive(Default)]
struct Share<'w> {
    runs: Vec<Run<'w>>,
    rest: Vec<Entity>,
}

/// Goes through the moved nodes in the order of their rows, and places the roots and those that follow
/// a parent which it has placed. Where much moves that is most of them, and it takes no look-up.
/// Returns the others, and the children of those that it placed which have not moved themselves.
fn sweep(world: &mut World, since: ChangeTick, anchors: &Anchors, step: u64) -> Vec<Entity> {
    /// Fewer rows are not worth another thread.
    const SHARE: usize = 4096;
    let pool = world.singleton().cloned().unwrap_or(TaskPool::inline());
    let mut nodes = world
        .query_filtered::<(Entity, &Node, &Transform, &mut WorldTransform), Changed<Transform>>()
        .since(since);
    let (mut shares, mut share, mut room) = (Vec::new(), Share::default(), SHARE);
    let mut moved = Marks::default();
    for mut run in nodes.slices_mut() {
        moved.add(run.0);
        // A share begins at a root, so that a tree stays in one.
        while let Some(more) = run.1.iter().skip(room).position(|node| node.parent.is_none()) {
            let cut = room + more;
            let (places, later) = run.3.split_at_mut(cut);
            share.runs.push((&run.0[..cut], &run.1[..cut], &run.2[..cut], places));
            shares.push(std::mem::take(&mut share));
            (run, room) = ((&run.0[cut..], &run.1[cut..], &run.2[cut..], later), SHARE);
        }
        room = room.saturating_sub(run.0.len());
        share.runs.push(run);
    }
    shares.push(share);
    pool.for_each_mut(&mut shares, |_, share| share.place(&moved, anchors, step));
    shares.into_iter().flat_map(|share| share.rest).collect()
}

impl Share<'_> {
    fn place(&mut self, moved: &Marks, anchors: &Anchors, step: u64) {
        // From a root down to the last node that was placed.
        let mut line = Vec::<(Entity, Lanes)>::new();
        for (entities, nodes, locals, places) in &mut self.runs {
            let rows = entities.iter().zip(*nodes).zip(locals.iter().zip(&mut **places));
            for ((&entity, node), (local, cached)) in rows {
                while line.pop_if(|(last, _)| Some(*last) != node.parent).is_some() {}
                let place = match (line.last(), node.parent) {
                    (Some((_, space)), _) => space.times(&local.to_affine()),
                    (None, None) => match anchors.get(&entity) {
                        Some(space) => Lanes::new(space).times(&local.to_affine()),
                        None => Lanes::new(&local.to_affine()),
                    },
                    (None, Some(_)) => {
                        self.rest.push(entity);
                        continue;
                    }
                };
                cached.set(place.affine(), step);
                if !node.children.is_empty() {
                    line.push((entity, place));
                    self.rest.extend(node.children.iter().filter(|&&child| !moved.has(child)));
                }
            }
        }
    }
}

/// Recomputes everything at or below the `moved` nodes, each once.
fn descend(world: &mut World, moved: &[Entity], anchors: &Anchors, step: u64) {
    let mut nodes = world.query::<(&Node, Option<&Transform>, Mut<WorldTransform>)>();
    let mut stale = Marks::default();
    stale.add(moved);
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
            Some(parent) => nodes.get(parent).map(|(.., place)| Lanes::new(place.affine())),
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
#[derive(Default)]
struct Marks(Vec<u64>);

impl Marks {
    fn add(&mut self, entities: &[Entity]) {
        for (word, bit) in entities.iter().copied().map(Self::place) {
            if word >= self.0.len() {
                self.0.resize(word + 1, 0);
            }
            self.0[word] |= bit;
        }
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
