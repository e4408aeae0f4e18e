use windback_ecs::World;
use windback_reflect::Reflect;
use windback_scene::{Aspect, Aspects, Context, Result, SceneError, Simulation, Tree, Types};

use crate::fixture::{Deed, PING, Probe, faults, ids, load, logged, tick, world};

fn pair(first: &str, second: &str, rest: &str) -> World {
    load(&format!(
        r#"nodes: [(id: "a", aspects: {{"Probe": (deed: {first})}}), (id: "b", aspects: {{"Probe": (deed: {second})}})], {rest}"#
    ))
}

#[test]
fn hooks_come_in_order_through_an_aspects_life() {
    let mut world = world();
    let node = world.spawn_node("n", ()).unwrap();
    world.add_aspect(node, Probe::default()).unwrap();
    assert_eq!(tick(&mut world), "/n attach, /n start, /n activate");
    assert_eq!(tick(&mut world), "/n tick");
    world.set_active(node, false).unwrap();
    world.settle();
    assert_eq!(tick(&mut world), "/n deactivate");
    world.set_active(node, true).unwrap();
    assert_eq!(tick(&mut world), "/n activate");
    world.remove_aspect::<Probe>(node).unwrap();
    assert_eq!(tick(&mut world), "/n tick, /n deactivate, /n detach");
    assert_eq!(world.aspect::<Probe>(node).unwrap_err().to_string(), "/n has no Probe");
}

#[test]
fn an_aspect_may_destroy_its_own_node_and_children_are_detached_first() {
    let mut world = load(
        r#"nodes: [(id: "a", aspects: {"Probe": (deed: DestroySelf)}), (id: "b", parent: "a", aspects: {"Probe": ()})]"#,
    );
    assert_eq!(
        tick(&mut world),
        "/a tick, /a/b tick, /a/b deactivate, /a/b detach, /a deactivate, /a detach"
    );
    assert!(world.is_empty());
}

#[test]
fn the_others_still_run_when_one_despawns_itself_or_moves_them() {
    let mut world = pair("DespawnSelf", "Nothing", "");
    assert_eq!(tick(&mut world), "/a tick, /b tick");
    let mut world = pair(r#"Adopt("b")"#, "Nothing", "");
    assert_eq!(tick(&mut world), "/a tick, /a/b tick");
}

#[test]
fn an_aspect_that_fails_is_reported_once_and_switched_off() {
    let mut world = pair("Fail", "Nothing", "");
    assert_eq!([tick(&mut world), tick(&mut world)], ["/a tick, /b tick", "/b tick"]);
    assert_eq!(faults(&mut world), ["Probe.fixed_update of /a failed: it broke"]);
    world.destroy(ids(&world, ["a"])[0]).unwrap();
    assert_eq!(tick(&mut world), "/b tick, /a detach");
}

#[test]
fn one_aspect_can_call_another_but_calling_back_is_told_from_missing() {
    let mut world = pair(r#"Call("b")"#, "Count", "");
    tick(&mut world);
    assert_eq!(world.aspect::<Probe>(ids(&world, ["b"])[0]).unwrap().count, 2);

    let mut world = pair(r#"Call("b")"#, r#"Call("a")"#, "");
    world.fixed_update_aspects();
    let fault = world.take_faults().remove(0);
    assert_eq!(
        fault.error.downcast_ref(),
        Some(&SceneError::Reentered { node: "/a".into(), aspect: "Probe" })
    );
}

#[test]
fn a_signal_arrives_after_the_stage_and_its_connection_dies_with_the_receiver() {
    let mut world = pair(
        "Ping",
        "Nothing",
        r#"connections: [(from: "a", signal: "ping", to: "b", handler: "Probe.hear")]"#,
    );
    assert_eq!(tick(&mut world), "/a tick, /a emitted, /b tick, /b heard 7");
    let [a, b] = ids(&world, ["a", "b"]);
    world.destroy(b).unwrap();
    world.settle();
    assert!(!world.disconnect(a, PING, b, "Probe.hear"));
}

#[test]
fn a_signal_that_never_dies_down_is_cut_off() {
    let mut world = pair("Ping", "Nothing", "");
    let [a, b] = ids(&world, ["a", "b"]);
    world.connect(a, PING, b, "Probe.echo").unwrap();
    world.connect(b, PING, a, "Probe.echo").unwrap();
    tick(&mut world);
    assert!(
        matches!(&faults(&mut world)[..], [only] if only.starts_with("the signal \"ping\" of /"))
    );
}

#[test]
fn a_connection_that_does_not_fit_is_refused() {
    let mut world = pair("Nothing", "Nothing", "");
    let ([a, b], bare) = (ids(&world, ["a", "b"]), world.spawn_node("bare", ()).unwrap());
    let mut error = |to, handler| world.connect(a, PING, to, handler).unwrap_err().to_string();
    assert_eq!(
        error(b, "Probe.read"),
        r#"the handler "read" takes String, but "ping" carries u32"#
    );
    assert_eq!(error(b, "Probe.haer"), r#""haer" is not a handler of Probe; did you mean "hear"?"#);
    assert_eq!(error(bare, "Probe.hear"), "/bare has no Probe");
}

#[test]
fn adding_an_aspect_again_detaches_the_first() {
    let mut world = pair("Nothing", "Nothing", "");
    let [a] = ids(&world, ["a"]);
    world.add_aspect(a, Probe::doing(Deed::Count)).unwrap();
    assert_eq!(logged(&mut world), "/a deactivate, /a detach, /a attach");
    assert_eq!(world.find_aspect::<Probe>(None).count(), 2);
}

#[test]
fn an_unregistered_aspect_is_refused() {
    #[derive(Reflect, Clone, Default)]
    struct Stranger;
    impl Aspect for Stranger {}

    let mut world = world();
    let node = world.spawn_node("n", ()).unwrap();
    assert_eq!(world.add_aspect(node, Stranger), Err(SceneError::Unregistered("Stranger")));
}

#[test]
fn a_node_that_is_switched_off_in_a_stage_does_not_run_later_in_it() {
    assert_eq!(tick(&mut pair(r#"SwitchOff("b")"#, "Nothing", "")), "/a tick, /b deactivate");
}

#[test]
fn a_running_aspect_is_not_silently_left_out_of_a_duplicate() {
    let mut world = pair("Split", "Nothing", "");
    world.fixed_update_aspects();
    let error = world.take_faults().remove(0).error;
    assert!(matches!(error.downcast_ref(), Some(SceneError::Reentered { .. })));
    assert_eq!(world.len(), 2);
    assert!(
        format!("{error:?}").starts_with("Probe of /a is already running"),
        "as main prints it"
    );
}

#[test]
fn a_hook_that_panics_is_reported_and_switched_off_like_one_that_fails() {
    let mut world = pair("Panic", "Nothing", "");
    assert_eq!([tick(&mut world), tick(&mut world)], ["/a tick, /b tick", "/b tick"]);
    assert_eq!(faults(&mut world), ["Probe.fixed_update of /a failed: it panicked: it broke 0"]);
    world.destroy(ids(&world, ["a"])[0]).unwrap();
    assert_eq!(tick(&mut world), "/b tick, /a detach");
}

#[test]
fn a_panic_in_a_call_fails_the_caller_and_leaves_both_in_their_slots() {
    let mut world = pair(r#"Call("b")"#, "Panic, late: true", "");
    assert_eq!([tick(&mut world), tick(&mut world)], ["/a tick, /b tick", "/b tick"]);
    assert_eq!(faults(&mut world), ["Probe.fixed_update of /a failed: it panicked: it broke 0"]);
    assert!(ids(&world, ["a", "b"]).iter().all(|&node| world.aspect::<Probe>(node).is_ok()));
}

#[test]
fn a_panic_in_any_hook_is_caught() {
    #[derive(Reflect, Clone, Default)]
    struct Fragile(String);
    macro_rules! hooks {
        ($($hook:ident)*) => {
            impl Aspect for Fragile {$(
                fn $hook(&mut self, _: &mut Context) -> Result {
                    assert!(self.0 != stringify!($hook), "crack");
                    Ok(())
                }
            )*}
            const HOOKS: &[&str] = &[$(stringify!($hook)),*];
        };
    }
    hooks!(attach start activate fixed_update update deactivate detach);

    let mut types = Types::new();
    types.aspect::<Fragile>();
    let types = std::sync::Arc::new(types);
    for &hook in HOOKS {
        let (mut world, mut shown) = (World::new(), World::apart());
        [&mut world, &mut shown].into_iter().for_each(|world| types.install(world));
        let node = world.spawn_node("vase", ()).unwrap();
        world.add_aspect(node, Fragile(hook.into())).unwrap();
        for _ in 0..2 {
            world.settle();
            world.fixed_update_aspects();
            Simulation::lend(&mut world, &mut shown, 1.0, World::update_aspects);
        }
        world.destroy(node).unwrap();
        world.settle();
        assert_eq!(
            [faults(&mut world), faults(&mut shown)].concat(),
            [format!("Fragile.{hook} of /vase failed: it panicked: crack")]
        );
        assert!(world.is_empty());
    }
}

#[test]
fn an_aspect_may_remove_itself() {
    let mut world = pair("RemoveSelf", "Nothing", "");
    assert_eq!(tick(&mut world), "/a tick, /b tick, /a deactivate, /a detach");
    assert_eq!((tick(&mut world), world.len()), ("/b tick".into(), 2));
}

#[test]
fn hooks_follow_the_active_state_of_every_node_above() {
    let mut world = load(
        r#"nodes: [(id: "a", active: false), (id: "b", parent: "a"),
            (id: "c", parent: "b", aspects: {"Probe": ()})]"#,
    );
    let [a, b, c] = ids(&world, ["a", "b", "c"]);
    let mut switch = |node, active| {
        world.set_active(node, active).unwrap();
        tick(&mut world)
    };
    assert_eq!([switch(b, false), switch(a, true)], ["", ""]);
    assert_eq!(switch(b, true), "/a/b/c start, /a/b/c activate");
    assert_eq!([switch(a, false), switch(c, true)], ["/a/b/c deactivate", ""]);
    world.set_parent(c, None).unwrap();
    assert_eq!([tick(&mut world), tick(&mut world)], ["/c activate", "/c tick"]);
}

#[test]
fn a_node_moved_in_mid_update_runs_once_or_not_at_all_if_it_lands_under_an_inactive_one() {
    let mut world = load(
        r#"nodes: [(id: "a", aspects: {"Probe": (deed: Shelve("c", "box"))}),
            (id: "b", aspects: {"Probe": (deed: Adopt("a"))}), (id: "c", aspects: {"Probe": ()}),
            (id: "d", aspects: {"Probe": (deed: Shelve("d", "b"))}), (id: "box", active: false)]"#,
    );
    assert_eq!(tick(&mut world), "/a tick, /b tick, /d tick, /box/c deactivate");
    assert_eq!(world.children(ids(&world, ["b"])[0]), ids(&world, ["a", "d"]));
}

#[test]
fn what_a_detach_hook_puts_below_a_dying_node_is_detached_too() {
    #[derive(Reflect, Clone, Default)]
    struct Testator;

    impl Aspect for Testator {
        fn detach(&mut self, cx: &mut Context) -> Result {
            let node = cx.node();
            let heir = cx.world_mut().spawn_child(node, "heir", ())?;
            Ok(cx.world_mut().add_aspect(heir, Probe::default())?)
        }
    }

    let (mut world, mut types) = (world(), Types::new());
    types.aspect::<Probe>().aspect::<Testator>();
    std::sync::Arc::new(types).install(&mut world);
    let node = world.spawn_node("n", ()).unwrap();
    world.add_aspect(node, Testator).unwrap();
    world.destroy(node).unwrap();
    assert_eq!(tick(&mut world), "/n/heir attach, /n/heir detach");
    assert!(world.is_empty());
}
