//! Prefabs that code spawns.

use windback_ecs::World;
use windback_ids::Ref;
use windback_math::{Transform, Vec3};
use windback_scene::{Aspects, Instance, Simulation, Transforms, Tree};

use crate::fixture::{Health, faults, furnish, ids, project, start, tick, types};

const GUN: (&str, &str) = (
    "levels/range.scene.ron",
    r#"nodes: [(id: "gun", aspects: {"Probe": (deed: Spawn("../shot.scene.ron"))})]"#,
);

const SHOT: (&str, &str) = (
    "shot.scene.ron",
    r#"root: "shot", nodes: [
        (id: "shot", components: {"Transform": (scale: (2, 2, 2)), "Health": (allies: ["fin"])}),
        (id: "fin", aspects: {"Probe": ()}),
        (id: "trail", parent: "fin", presentation: true),
    ]"#,
);

#[test]
fn an_aspect_spawns_the_prefab_that_its_field_names_within_the_tick() {
    let mut world = start(&project(&[GUN, SHOT]).unwrap());
    assert_eq!(
        tick(&mut world),
        "/gun tick, /shot/fin attach, /shot/fin start, /shot/fin activate"
    );
    tick(&mut world);
    let shots: Vec<_> = world.find_with::<Instance>(None).collect();
    assert_eq!(shots.len(), 2);
    for (shot, instance) in shots {
        assert_eq!(world.get::<Health>(shot).unwrap().allies, world.children(shot));
        assert_eq!(instance.node("fin"), Some(world.children(shot)[0]));
        let expected = Transform::from_xyz(1.0, 2.0, 3.0).with_scale(Vec3::splat(2.0));
        assert_eq!(world.get(shot), Some(&expected));
    }
}

#[test]
fn spawning_winds_back_and_goes_the_same_way_again() {
    let mut world = start(&project(&[GUN, SHOT]).unwrap());
    tick(&mut world);
    let (snapshot, before) = (world.snapshot().unwrap(), types().hash(&world));
    let run = |world: &mut World| [(); 3].map(|()| (tick(world), types().hash(world)));
    let first = run(&mut world);
    world.restore(&snapshot);
    assert_eq!(types().hash(&world), before);
    assert_eq!(run(&mut world), first);
    assert_ne!(first[0].1, before);
}

#[test]
fn presentation_nodes_come_and_go_with_their_instance() {
    let (mut world, mut shown) = (start(&project(&[GUN, SHOT]).unwrap()), furnish(World::apart()));
    let mut frame = |world: &mut World| {
        world.propagate_transforms();
        Simulation::lend(world, &mut shown, 1.0, |shown| {
            shown.update_aspects();
            let place = |node| shown.world_transform(node).unwrap().translation.to_array();
            shown.descendants(None).map(place).collect::<Vec<_>>()
        })
    };
    let empty = world.snapshot().unwrap();
    tick(&mut world);
    let whole = world.snapshot().unwrap();
    assert_eq!([frame(&mut world), frame(&mut world)], [[[1.0, 2.0, 3.0]]; 2]);
    world.destroy(world.find_path(None, "shot/fin").unwrap()).unwrap();
    world.settle();
    assert!(frame(&mut world).is_empty());
    world.restore(&whole);
    assert_eq!(frame(&mut world).len(), 1);
    world.restore(&empty);
    assert!(frame(&mut world).is_empty());
}

#[test]
fn a_prefab_may_name_itself_but_not_spawn_itself_while_it_is_attached() {
    let slime = |aspect| format!(r#"root: "s", nodes: [(id: "s", aspects: {{{aspect}}})]"#);
    let splitting = slime(r#""Probe": (deed: Spawn("shot.scene.ron"))"#);
    let mut world = start(&project(&[GUN, (SHOT.0, &splitting)]).unwrap());
    (0..3).for_each(|_| _ = tick(&mut world));
    assert_eq!((world.len(), faults(&mut world)), (8, vec![]));

    let endless = slime(r#""Nest": (egg: "shot.scene.ron")"#);
    let mut world = start(&project(&[GUN, (SHOT.0, &endless)]).unwrap());
    tick(&mut world);
    assert_eq!(
        faults(&mut world),
        ["Nest.attach of /s failed: a prefab cannot spawn itself while it is being attached: \
          shot.scene.ron -> shot.scene.ron"]
    );
}

#[test]
fn a_prefab_that_is_missing_fails_the_load_and_one_that_was_never_named_fails_the_spawn() {
    assert_eq!(
        project(&[GUN]).unwrap_err(),
        "levels/range.scene.ron:1:65: shot.scene.ron is not there"
    );
    let mut world = start(&project(&[GUN, SHOT]).unwrap());
    let [gun] = ids(&world, ["gun"]);
    let mut spawn = |path| world.spawn_prefab(&Ref::new(path), Some(gun), Transform::IDENTITY);
    assert_eq!(
        spawn("shots.scene.ron").unwrap_err().to_string(),
        r#"the prefab "shots.scene.ron" is not loaded; did you mean "shot.scene.ron"?"#
    );
    let shot = spawn("shot.scene.ron").unwrap();
    assert_eq!(world.path_of(shot), "/gun/shot");
}
