//! Walls, triggers and movers on nodes.

use windback::collision2d::IVec2;
use windback::prelude::*;
use windback::testing::Exactness;

use crate::fixture::{app, assert_near, node, part, position, steps};

/// Keeps the signals that its node emits, each as a letter.
#[derive(Reflect, Clone, Default)]
struct Log {
    heard: String,
    normal: Vec2,
}

impl Aspect for Log {
    fn interface(interface: &mut Interface<Self>) {
        interface.handler("entered", |log, _| {
            log.heard.push('e');
            Ok(())
        });
        interface.handler("left", |log, _| {
            log.heard.push('l');
            Ok(())
        });
        interface.handler_with("hit", |log, _, touch: &Touch2d<Entity>| {
            log.heard.push('h');
            log.normal = touch.normal;
            Ok(())
        });
    }
}

/// Hops about, and is sent back to the start by a portal.
#[derive(Reflect, Clone, Default)]
struct Hopper;

impl Aspect for Hopper {
    fn interface(interface: &mut Interface<Self>) {
        interface.handler("respawn", |_, cx| {
            let me = cx.node();
            Ok(cx.world_mut().teleport(me, Transform::from_xy(0.0, 0.5))?)
        });
    }

    fn fixed_update(&mut self, cx: &mut Context) -> Result {
        let (me, jump) = (cx.node(), cx.rng()?.range(0.0..1.5));
        let is_on_floor = cx.collision_2d()?.moved(me).is_some_and(|it| it.is_on_floor());
        cx.get_mut::<Transform>()?.rotate_z(0.1);
        let velocity = &mut cx.get_mut::<Mover2d>()?.velocity;
        *velocity = Vec2::new(12.0, if is_on_floor { jump } else { velocity.y });
        Ok(())
    }
}

/// A hero on a floor of tiles whose top is at zero, with a zone from X = 2 to 4, a portal at 7 and
/// a wall of tiles from 9.
fn level(hero: &str, connections: &str) -> App {
    let listen = |id| {
        let pairs =
            [("trigger_entered", "entered"), ("trigger_left", "left"), ("mover_hit", "hit")];
        pairs
            .map(|(signal, handler)| {
                format!(
                    r#"(from: "{id}", signal: "{signal}", to: "{id}", handler: "Log.{handler}"),"#
                )
            })
            .concat()
    };
    let mut app = app(&format!(
        r#"nodes: [
            (id: "map", aspects: {{"Log": ()}}, components: {{"Transform": (translation: (-1, -1, 0)), "Collider2d": (),
                "TileMap": (tile_size: (1, 1), legend: {{"x": (solid: true)}}, rows: ["..........x...", "xxxxxxxxxxxxxx"])}}),
            (id: "zone", aspects: {{"Log": ()}}, components: {{"Transform": (translation: (3, 1, 0)),
                "Shape2d": Rectangle(size: (2, 2)), "Collider2d": (trigger: true)}}),
            (id: "portal", components: {{"Transform": (translation: (7, 1, 0)),
                "Shape2d": Rectangle(size: (0.1, 9)), "Collider2d": (trigger: true)}}),
            (id: "hero", aspects: {{"Log": (), {hero}}}, components: {{"Transform": (translation: (0, 0.5, 3)),
                "Shape2d": Circle(radius: 0.5), "Collider2d": (), "Mover2d": (gravity: (0, -10))}}),
        ], connections: [{} {connections}]"#,
        ["map", "zone", "hero"].map(listen).concat()
    ));
    app.aspect::<Log>().aspect::<Hopper>();
    app
}

fn hopping() -> App {
    level(
        r#""Hopper": ()"#,
        r#"(from: "portal", signal: "trigger_entered", to: "hero", handler: "Hopper.respawn")"#,
    )
}

fn log<'a>(game: &'a Game, id: &str) -> &'a Log {
    assert_eq!(game.faults(), [""; 0]);
    game.simulation().aspect::<Log>(node(game, id)).unwrap()
}

/// The hero has come to rest in the zone.
fn in_the_zone() -> Game {
    let mut game = level("", "").build().unwrap();
    part::<Mover2d>(&mut game, "hero").velocity.x = 6.0;
    steps(&mut game, 30);
    part::<Mover2d>(&mut game, "hero").velocity.x = 0.0;
    assert_eq!(log(&game, "zone").heard, "e");
    game
}

#[test]
fn a_mover_crosses_triggers_stops_at_a_tile_and_goes_on_when_that_is_dug_away() -> Result {
    let mut game = level("", "").build()?;
    part::<Mover2d>(&mut game, "hero").velocity.x = 12.0;
    steps(&mut game, 50);
    assert_near(position(&game, "hero"), [8.5, 0.5, 3.0], 1e-5);
    assert_eq!(part::<Mover2d>(&mut game, "hero").velocity, Vec2::ZERO);
    assert_eq!(["hero", "zone", "map"].map(|id| &*log(&game, id).heard), ["helelh", "el", "hh"]);
    assert_eq!([log(&game, "hero").normal, log(&game, "map").normal], [Vec2::NEG_X, Vec2::X]);

    let (hero, map) = (node(&game, "hero"), node(&game, "map"));
    let ahead = |game: &mut Game| {
        let (from, filter) = (Vec2::new(8.5, 0.5), Filter2d::default().with_excluded(hero));
        let hit =
            game.simulation_mut().collision_2d().unwrap().cast_ray(from, Vec2::X, 9.0, filter);
        hit.map(|hit| (hit.other, hit.tile, hit.distance))
    };
    assert_eq!(ahead(&mut game), Some((map, Some(IVec2::new(10, 1)), 0.5)));
    part::<TileMap>(&mut game, "map").set(IVec2::new(10, 1), '.');
    assert_eq!(ahead(&mut game), None);
    part::<Mover2d>(&mut game, "hero").velocity.x = 12.0;
    steps(&mut game, 10);
    assert_near(position(&game, "hero"), [10.5, 0.5, 3.0], 1e-4);
    Ok(())
}

#[test]
fn whatever_parts_a_trigger_and_its_visitor_is_told_once() {
    let partings: [fn(&mut World, Entity); 5] = [
        |world, it| world.destroy(it).unwrap(),
        |world, it| world.set_active(it, false).unwrap(),
        |world, it| world.teleport(it, Transform::from_xy(-20.0, 9.0)).unwrap(),
        |world, it| world.get_mut::<Collider2d>(it).unwrap().mask = 0,
        |world, it| world.get_mut::<Transform>(it).unwrap().scale = Vec3::ZERO,
    ];
    for part in partings {
        for (goes, stays, heard) in [("hero", "zone", "el"), ("zone", "hero", "hel")] {
            let mut game = in_the_zone();
            let gone = node(&game, goes);
            part(game.simulation_mut(), gone);
            steps(&mut game, 4);
            assert_eq!(log(&game, stays).heard, heard);
        }
    }
}

#[test]
fn a_trigger_that_is_switched_on_again_is_entered_again() -> Result {
    let mut game = in_the_zone();
    for is_active in [false, true] {
        let zone = node(&game, "zone");
        game.simulation_mut().set_active(zone, is_active)?;
        steps(&mut game, 2);
    }
    assert_eq!(log(&game, "hero").heard, "hele");
    Ok(())
}

#[test]
fn a_teleport_from_a_handler_passes_through_nothing_though_the_node_turns_in_the_next_tick()
-> Result {
    let mut game = hopping().build()?;
    // It reaches the portal in tick 33, and the zone again 8 ticks later.
    steps(&mut game, 37);
    assert!(position(&game, "hero").x < 1.0);
    assert_eq!(log(&game, "zone").heard, "el");
    Ok(())
}

#[test]
fn a_save_from_any_tick_goes_on_as_the_unbroken_run_did() -> Result {
    let (mut played, mut loaded) = (hopping().build()?, hopping().build()?);
    let state = |game: &Game| {
        (position(game, "hero"), ["hero", "zone"].map(|id| log(game, id).heard.clone()))
    };
    let (mut saves, mut states) = (Vec::new(), Vec::new());
    for _ in 0..45 {
        saves.push(played.save_to_bytes()?.0);
        steps(&mut played, 1);
        states.push(state(&played));
    }
    for (save, states) in saves.iter().zip(states.windows(3)) {
        assert_eq!(loaded.load_from_bytes("save", save)?, [""; 0]);
        for expected in states {
            steps(&mut loaded, 1);
            assert_eq!(&state(&loaded), expected);
        }
    }
    Ok(())
}

#[test]
fn it_is_exact_under_snapshots_rewinds_and_replays() -> Result {
    Exactness::new(hopping).ticks(80).check()
}

#[test]
fn a_mover_under_a_turned_and_mirrored_parent_takes_its_own_colliders_along() -> Result {
    let mut game = app(r#"nodes: [
        (id: "wall", components: {"Transform": (translation: (5, 0, 0), scale: (-2, 9, 1)), "Shape2d": Rectangle(), "Collider2d": ()}),
        (id: "group", components: {"Transform": (translation: (1, 0, 0), rotation: (0, 0, 0.6, 0.8), scale: (-2, 2, 1))}),
        (id: "hero", parent: "group", components: {"Transform": (), "Shape2d": Circle(radius: 0.25), "Collider2d": (), "Mover2d": (velocity: (60, 0))}),
        (id: "shell", parent: "hero", components: {"Transform": (), "Shape2d": Circle(radius: 0.3), "Collider2d": ()}),
        (id: "feeler", parent: "hero", components: {"Transform": (), "Shape2d": Circle(radius: 0.6), "Collider2d": (trigger: true, senses_all: true)}),
    ]"#).build()?;
    let (feeler, wall) = (node(&game, "feeler"), node(&game, "wall"));
    for (x, felt) in [(2.0, &[][..]), (3.0, &[wall]), (3.5, &[wall])] {
        steps(&mut game, 1);
        assert_near(position(&game, "hero"), [x, 0.0, 0.0], 1e-5);
        assert_eq!(game.simulation_mut().collision_2d()?.inside(feeler).collect::<Vec<_>>(), felt);
    }
    Ok(())
}

#[test]
fn a_floor_that_its_transform_moves_carries_a_mover() {
    let mut game = in_the_zone();
    for _ in 0..5 {
        part::<Transform>(&mut game, "map").translation += Vec3::new(-0.2, 0.7, 0.0);
        steps(&mut game, 1);
    }
    assert_near(position(&game, "hero"), [2.0, 4.0, 3.0], 1e-4);
}

#[test]
fn a_file_with_a_shape_that_cannot_be_used_is_refused_with_its_line_and_cause() {
    for (components, cause) in [
        ("", "either a Shape2d or a TileMap"),
        (r#""Shape2d": Circle(radius: 0)"#, "Shape2d.radius is 0.0"),
        (r#""Shape2d": Polygon(points: [(0, 0), (1, 1)])"#, "it has no area"),
        (
            r#""Shape2d": Polygon(points: [(0, 0), (2, 1), (0, 2), (1, 1)]), "Mover2d": ()"#,
            "convex",
        ),
        (r#""Shape2d": Circle(), "Mover2d": (velocity: (1e20, 0))"#, "Mover2d.velocity"),
        (
            r#""TileMap": (legend: {"/": (solid: true, shape: [(0, 0), (16, 0), (16, 16)])})"#,
            r#"the tile "/": a point of a tile's shape"#,
        ),
    ] {
        let scene = format!(
            r#"nodes: [(id: "a", components: {{"Transform": (), "Collider2d": (), {components}}})]"#
        );
        let error = app(&scene).build().map(drop).unwrap_err().to_string();
        assert!(error.contains("a.scene.ron:1:") && error.contains(cause), "{error}");
    }
}

#[test]
fn a_shape_that_goes_bad_while_running_is_named_and_the_rest_go_on() {
    let mut game = in_the_zone();
    *part(&mut game, "zone") = Shape2d::Circle { radius: f32::NAN };
    part::<Mover2d>(&mut game, "hero").velocity.x = 6.0;
    steps(&mut game, 10);
    let faults = game.faults().concat();
    assert!(faults.contains("zone: Shape2d.radius is NaN"), "{faults}");
    assert_near(position(&game, "hero"), [4.0, 0.5, 3.0], 1e-4);
}

/// Listens, with no connection, as a node that code has spawned would.
#[derive(Reflect, Clone, Default)]
struct Listener(String);

impl Listener {
    fn note(&mut self, letter: char) -> Result {
        self.0.push(letter);
        Ok(())
    }
}

impl Aspect for Listener {
    fn interface(interface: &mut Interface<Self>) {
        interface
            .on(TRIGGER_ENTERED, |it, _, _| it.note('e'))
            .on(TRIGGER_LEFT, |it, _, _| it.note('l'))
            .on(MOVER_HIT, |it, _, _| it.note('h'))
            .on(SENSOR_ENTERED, |it, _, _| it.note('s'))
            .on(COLLISION_STARTED, |it, _, _| it.note('c'));
    }
}

#[test]
fn a_nodes_own_aspects_hear_of_its_collisions_in_2d_and_3d() -> Result {
    let heard = |game: &Game, id| -> Result<String> {
        Ok(game.simulation().aspect::<Listener>(node(game, id))?.0.clone())
    };
    let mut flat = level(r#""Listener": """#, "").aspect::<Listener>().build()?;
    part::<Mover2d>(&mut flat, "hero").velocity.x = 12.0;
    steps(&mut flat, 50);
    assert_eq!(heard(&flat, "hero")?, "helelh");

    let mut solid = app(r#"nodes: [
        (id: "floor", components: {"Shape": Box(size: (9, 1, 9)), "Collider": ()}),
        (id: "zone", components: {"Transform": (translation: (0, 1, 0)), "Shape": Box(size: (1, 1, 1)),
            "Collider": (sensor: true)}),
        (id: "ball", aspects: {"Listener": ""}, components: {"Transform": (translation: (0, 2.2, 0)),
            "Shape": Sphere(radius: 0.5), "Collider": (restitution: 0), "Body": ()}),
    ]"#);
    let mut solid = solid.aspect::<Listener>().build()?;
    steps(&mut solid, 40);
    assert_eq!(heard(&solid, "ball")?, "sc");
    Ok(())
}
