use windback_ecs::World;
use windback_scene::{Aspects, Inactive, SceneError, Tree};

use crate::fixture::{Health, Probe, ids, load, logged, tick, types};

const SHIP: &str = r#"nodes: [
    (id: "ship"),
    (id: "muzzle", parent: "gun", components: {"Health": (allies: ["gun", "rock"])}),
    (id: "gun", parent: "ship"),
    (id: "spare", name: "gun", parent: "ship"),
    (id: "rock", components: {"Health": ()}),
]"#;

fn paths(world: &World) -> Vec<String> {
    world.descendants(None).map(|node| world.path_of(node)).collect()
}

#[test]
fn nodes_are_found_by_id_path_name_and_type() {
    let world = load(SHIP);
    let [ship, gun, spare, muzzle, rock] = ids(&world, ["ship", "gun", "spare", "muzzle", "rock"]);
    assert_eq!(paths(&world), ["/ship", "/ship/gun", "/ship/gun/muzzle", "/ship/gun", "/rock"]);
    assert_eq!(world.find_path(Some(ship), "gun/muzzle"), Ok(muzzle));
    assert_eq!(world.find_path(Some(muzzle), "../../../rock"), Ok(rock));
    assert_eq!(world.find_path(Some(muzzle), "/ship/./gun/"), Ok(gun));
    assert!(world.find_named(None, "gun").eq([gun, spare]));
    assert!(world.find_with::<Health>(Some(ship)).map(|(node, _)| node).eq([muzzle]));
    assert!(world.ancestors(muzzle).eq([gun, ship]));
}

#[test]
fn a_path_that_leads_nowhere_says_which_step_fails() {
    let error = load(SHIP).find_path(None, "ship/gum/muzzle").unwrap_err().to_string();
    assert_eq!(
        error,
        r#"the path "ship/gum/muzzle" leads nowhere: "gum" is not a child of /ship; did you mean "gun"?"#
    );
}

#[test]
fn cycles_bad_names_and_strangers_are_refused_and_change_nothing() {
    let mut world = load(SHIP);
    let [ship, muzzle] = ids(&world, ["ship", "muzzle"]);
    let (before, stranger) = (paths(&world), world.spawn(()));
    for parent in [ship, muzzle] {
        assert!(matches!(world.set_parent(ship, Some(parent)), Err(SceneError::Cycle { .. })));
    }
    assert_eq!(world.rename(ship, "a/b"), Err(SceneError::BadName("a/b".into())));
    assert_eq!(world.spawn_child(stranger, "a", ()), Err(SceneError::NotANode(stranger)));
    assert_eq!(paths(&world), before);
}

#[test]
fn siblings_and_roots_can_be_moved_and_reordered() {
    let mut world = load(SHIP);
    let [ship, gun, spare, muzzle, rock] = ids(&world, ["ship", "gun", "spare", "muzzle", "rock"]);
    world.set_parent(muzzle, Some(ship)).unwrap();
    world.set_sibling_index(gun, 99).unwrap();
    assert_eq!((world.children(ship), world.children(gun)), (&[spare, muzzle, gun][..], &[][..]));
    world.set_parent(spare, None).unwrap();
    world.set_sibling_index(rock, 0).unwrap();
    assert_eq!(world.roots(), [rock, ship, spare]);
}

#[test]
fn destruction_takes_the_whole_family_at_the_end_of_the_stage() {
    let mut world = load(SHIP);
    let [gun] = ids(&world, ["gun"]);
    world.destroy(gun).unwrap();
    world.destroy(gun).unwrap();
    assert!(world.contains(gun));
    world.settle();
    assert_eq!(paths(&world), ["/ship", "/ship/gun", "/rock"]);
    assert_eq!(
        (world.len(), world.find_id("muzzle"), world.destroy(gun)),
        (3, None, Err(SceneError::Gone(gun)))
    );
}

#[test]
fn a_node_despawned_through_the_ecs_takes_its_children_with_it() {
    let mut world = load(SHIP);
    let [ship, gun, spare] = ids(&world, ["ship", "gun", "spare"]);
    world.despawn(gun).unwrap();
    world.settle();
    assert_eq!((world.len(), world.children(ship)), (3, &[spare][..]));
}

#[test]
fn being_inactive_is_inherited_and_follows_a_move() {
    let mut world = load(SHIP);
    let [ship, gun, muzzle, rock] = ids(&world, ["ship", "gun", "muzzle", "rock"]);
    let inactive =
        |world: &World| [ship, gun, muzzle, rock].map(|node| world.has::<Inactive>(node));
    world.set_active(gun, false).unwrap();
    world.set_active(ship, false).unwrap();
    world.set_parent(rock, Some(ship)).unwrap();
    assert_eq!(inactive(&world), [true; 4]);
    world.set_active(ship, true).unwrap();
    assert_eq!(inactive(&world), [false, true, true, false]);
}

#[test]
fn a_duplicate_refers_to_its_own_parts_and_runs_its_own_aspects() {
    let mut world = load(SHIP);
    let [gun, muzzle, rock] = ids(&world, ["gun", "muzzle", "rock"]);
    world.set_active(gun, false).unwrap();
    world.add_aspect(muzzle, Probe::default()).unwrap();
    logged(&mut world);
    let copy = world.duplicate(gun, Some(rock)).unwrap();
    world.settle();
    assert_eq!(world.get::<Health>(world.children(copy)[0]).unwrap().allies, [copy, rock]);
    assert_eq!(
        logged(&mut world),
        "/rock/gun/muzzle attach, /rock/gun/muzzle start, /rock/gun/muzzle activate"
    );
    assert_eq!(
        (tick(&mut world).as_str(), world.find_id("gun")),
        ("/rock/gun/muzzle tick", Some(gun))
    );
}

#[test]
fn a_very_deep_tree_needs_no_deep_stack() {
    let mut world = World::new();
    let root = world.spawn_node("a", ()).unwrap();
    (0..100_000).fold(root, |parent, _| world.spawn_child(parent, "a", ()).unwrap());
    windback_scene::Transforms::propagate_transforms(&mut world);
    world.set_active(root, false).unwrap();
    world.destroy(root).unwrap();
    world.settle();
    assert!(world.is_empty());
}

#[test]
fn the_hash_sees_the_tree_and_its_values_and_a_snapshot_brings_them_back() {
    let changes: [fn(&mut World, [windback_ecs::Entity; 2]); 5] = [
        |world, [gun, _]| world.rename(gun, "other").unwrap(),
        |world, [gun, _]| world.set_sibling_index(gun, 1).unwrap(),
        |world, [gun, _]| world.add_aspect(gun, Probe::default()).unwrap(),
        |world, [_, rock]| world.get_mut::<Health>(rock).unwrap().points += 1,
        |world, _| _ = world.insert_singleton(Health::default()),
    ];
    let (mut world, types) = (load(SHIP), types());
    let (before, snapshot, nodes) =
        (types.hash(&world), world.snapshot().unwrap(), ids(&world, ["gun", "rock"]));
    for change in changes {
        change(&mut world, nodes);
        assert_ne!(types.hash(&world), before);
        world.restore(&snapshot);
        assert_eq!(types.hash(&world), before);
    }
}
