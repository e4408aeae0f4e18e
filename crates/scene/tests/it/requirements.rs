use windback_reflect::Reflect;
use windback_scene::{Aspects, SceneError, Tree};

use crate::fixture::{Armour, Health, Medic, Probe, faults, ids, load, project, tick, world};

const MEDIC: &str = r#"nodes: [(id: "camp"), (id: "doc", parent: "camp",
    components: {"Health": ()}, aspects: {"Medic": (), "Probe": ()})]"#;

fn text<T: std::fmt::Debug>(result: Result<T, SceneError>) -> String {
    result.unwrap_err().to_string()
}

#[test]
fn a_file_is_refused_with_the_node_and_each_thing_that_it_lacks() {
    assert_eq!(
        project(&[("a", r#"nodes: [(id: "doc", aspects: {"Medic": ()})]"#)]).unwrap_err(),
        "a:1:43: \"doc\" has no Health, which its Medic needs\n\
         a:1:43: \"doc\" has no Probe, which its Medic needs"
    );
}

#[test]
fn attaching_is_refused_until_the_siblings_are_there() {
    let mut world = world();
    let node = world.spawn_node("n", ()).unwrap();
    assert_eq!(text(world.add_component(node, Armour)), "/n has no Health, which its Armour needs");
    world.add_component(node, Health::default()).unwrap();
    world.add_component(node, Armour).unwrap();
    assert_eq!(text(world.add_aspect(node, Medic)), "/n has no Probe, which its Medic needs");
    assert!(world.aspect::<Medic>(node).is_err());
    world.add_aspect(node, Probe::default()).unwrap();
    world.add_aspect(node, Medic).unwrap();
    world.settle();
    assert_eq!(faults(&mut world), [""; 0]);
}

#[test]
fn starting_fails_if_a_sibling_has_gone_since_the_attaching() {
    let mut world = world();
    let nodes = crate::fixture::scene(MEDIC).spawn(&mut world, None);
    world.remove::<Health>(nodes[1]);
    world.settle();
    assert_eq!(
        faults(&mut world),
        ["Medic.start of /camp/doc failed: /camp/doc has no Health, which its Medic needs"]
    );
}

#[test]
fn detaching_is_refused_until_what_needs_it_is_leaving_too() {
    let mut world = load(MEDIC);
    let [doc] = ids(&world, ["doc"]);
    assert_eq!(
        [text(world.remove_aspect::<Probe>(doc)), text(world.remove_component::<Health>(doc))],
        ["Probe", "Health"].map(|part| {
            format!("/camp/doc cannot lose its {part}, which its Medic needs; remove that first")
        })
    );
    world.remove_aspect::<Medic>(doc).unwrap();
    world.remove_aspect::<Probe>(doc).unwrap();
    world.remove_component::<Health>(doc).unwrap();
    world.settle();
    assert_eq!((world.aspect::<Probe>(doc).is_err(), faults(&mut world)), (true, vec![]));
}

#[test]
fn what_plain_ecs_calls_leave_lacking_is_reported_once_at_the_end_of_the_stage() {
    let mut world = load(MEDIC);
    let [doc] = ids(&world, ["doc"]);
    assert!(tick(&mut world).contains("heals"));
    world.insert(doc, Armour).unwrap();
    world.remove::<Health>(doc);
    world.settle();
    assert_eq!(tick(&mut world), "/camp/doc tick");
    assert_eq!(
        faults(&mut world),
        ["Armour", "Medic"].map(|part| {
            format!("{part} of /camp/doc failed: /camp/doc has no Health, which its {part} needs")
        })
    );
}

#[test]
fn requirements_can_be_listed_for_a_schema() {
    let types = crate::fixture::types();
    let medic = types.iter().find(|it| it.info().name == Medic::type_info().name).unwrap();
    let names: Vec<_> = medic.requirements().iter().map(|it| it.qualified_name()).collect();
    assert_eq!(names, ["it.Health", "it.Probe"]);
}
