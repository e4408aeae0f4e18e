use std::f32::consts::FRAC_PI_2;

use windback_ecs::{Changed, Entity, TaskPool, World};
use windback_math::{Affine3A, Quat, Rng, Transform, Vec3};
use windback_scene::{Aspects, Transforms, Tree, WorldTransform};

fn any_transform(rng: &mut Rng) -> Transform {
    Transform::from_translation(rng.direction())
        .with_rotation(rng.rotation())
        .with_scale(rng.point(Vec3::splat(0.8), Vec3::splat(1.2)))
}

#[test]
fn a_child_is_scaled_turned_and_moved_by_its_parent() {
    let mut world = World::new();
    let parent = Transform::from_xyz(10.0, 0.0, 0.0)
        .with_rotation(Quat::from_rotation_y(FRAC_PI_2))
        .with_scale(Vec3::splat(2.0));
    let parent = world.spawn_node("parent", (parent,)).unwrap();
    let child = world.spawn_child(parent, "child", (Transform::from_xyz(1.0, 0.0, 0.0),)).unwrap();
    let place = world.world_transform(child).unwrap();
    assert!(Vec3::from(place.translation).abs_diff_eq(Vec3::new(10.0, 0.0, -2.0), 1e-5));

    world.set_parent_in_place(child, None).unwrap();
    assert!(world.get::<Transform>(child).unwrap().to_affine().abs_diff_eq(place, 1e-5));
}

#[test]
fn the_cache_agrees_with_multiplying_matrices_after_any_edits() {
    fn expected(world: &World, node: Entity) -> Affine3A {
        let local = world.get::<Transform>(node).unwrap().to_affine();
        world.parent(node).map_or(local, |parent| expected(world, parent) * local)
    }
    let (mut world, mut rng) = (World::new(), Rng::new(1));
    world.spawn((any_transform(&mut rng),));
    for _ in 0..300 {
        for _ in 0..5 {
            let nodes: Vec<_> = world.entities().collect();
            let [a, b] = [(); 2].map(|()| rng.pick(&nodes).copied().unwrap_or_default());
            let transform = any_transform(&mut rng);
            // Cycles, and entities outside the tree, are refused; that is part of the mix.
            match rng.below(12) {
                0..=1 => _ = world.spawn_node("a", (transform,)),
                2..=4 => _ = world.spawn_child(a, "a", (transform,)),
                5..=6 => _ = world.set_parent(a, rng.chance(0.8).then_some(b)),
                7 => _ = world.destroy(a),
                _ => _ = world.insert(a, transform),
            }
        }
        world.settle();
        world.propagate_transforms();
        for node in world.entities() {
            assert!(
                world
                    .get::<WorldTransform>(node)
                    .unwrap()
                    .affine()
                    .abs_diff_eq(expected(&world, node), 1e-3)
            );
            assert!(world.world_transform(node).unwrap().abs_diff_eq(expected(&world, node), 1e-3));
        }
    }
    assert!(world.entities().any(|node| world.ancestors(node).count() > 3));
}

#[test]
fn only_what_moved_is_worked_out_again() {
    let mut world = World::new();
    let root = world.spawn_node("root", ()).unwrap();
    let [moved, _still] = ["a", "b"].map(|name| world.spawn_child(root, name, ()).unwrap());
    let below = world.spawn_child(moved, "c", ()).unwrap();
    world.propagate_transforms();
    let before = world.advance_tick();
    world.get_mut::<Transform>(moved).unwrap().translation.x = 1.0;
    world.propagate_transforms();
    assert!(
        world
            .read_filtered::<Entity, Changed<WorldTransform>>()
            .since(before)
            .iter()
            .eq([moved, below])
    );
}

#[test]
fn a_large_forest_is_placed_to_the_bit_on_any_threads_whatever_moves() {
    for threads in [1, 3] {
        let (mut world, mut rng, mut nodes) = (World::new(), Rng::new(2), Vec::new());
        world.insert_singleton(TaskPool::new(threads));
        for index in 0..14_000_usize {
            // Most follow their parent, as in a file, and some lie far from it or in another table.
            let parent = match rng.below(100) {
                ..5 => None,
                5 => rng.pick(&nodes).copied(),
                _ => nodes.get(index.wrapping_sub(1 + rng.below(2))).copied(),
            };
            let node = world.spawn_node("a", (any_transform(&mut rng),)).unwrap();
            world.set_parent(node, parent).unwrap();
            if rng.chance(0.01) {
                world.insert(node, true).unwrap();
            }
            nodes.push(node);
        }
        for share in [1.0, 1.0, 0.95, 0.5, 0.01] {
            for &node in &nodes {
                if rng.chance(share) {
                    world.insert(node, any_transform(&mut rng)).unwrap();
                }
            }
            world.propagate_transforms();
            let place = |node| *world.get::<WorldTransform>(node).unwrap().affine();
            for &node in &nodes {
                let local = world.get::<Transform>(node).unwrap().to_affine();
                assert_eq!(place(node), world.parent(node).map_or(local, |it| place(it) * local));
            }
        }
    }
}
