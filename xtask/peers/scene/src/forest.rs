//! The nodes that the cases share: trees of a thousand, each eight deep.

use windback_ecs::{Entity, World};
use windback_math::{Rng, Transform, Vec3};
use windback_scene::Tree;

/// How many nodes a tree has at each depth.
const LEVELS: [usize; 8] = [1, 3, 7, 18, 45, 107, 249, 570];

/// Each node's parent and local transform. A node comes just before its children, as in a file.
pub fn forest(nodes: usize) -> Vec<(Option<usize>, Transform)> {
    let (mut rng, mut forest) = (Rng::new(1), Vec::new());
    while forest.len() < nodes {
        let mut ahead = vec![(None, 0, 0)];
        while let Some((parent, depth, place)) = ahead.pop() {
            if let Some(&below) = LEVELS.get(depth + 1) {
                let first = |place| place * below / LEVELS[depth];
                let children = (first(place)..first(place + 1)).rev();
                ahead.extend(children.map(|child| (Some(forest.len()), depth + 1, child)));
            }
            let local = Transform::from_translation(rng.point(-Vec3::ONE, Vec3::ONE));
            forest.push((parent, local.with_rotation(rng.rotation())));
        }
    }
    forest
}

/// Makes the nodes of [`forest`], in its order.
pub fn plant(world: &mut World, nodes: usize) -> Vec<Entity> {
    let mut entities = Vec::new();
    for (parent, local) in forest(nodes) {
        let node = match parent {
            Some(parent) => world.spawn_child(entities[parent], "branch", (local,)),
            None => world.spawn_node("tree", (local,)),
        };
        entities.push(node.unwrap());
    }
    entities
}
