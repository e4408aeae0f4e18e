//! Small 2D games, as the manual has them made.

use windback::input::RawEvent;
use windback::prelude::*;
use windback::testing::Exactness;

use crate::fixture::{app, assert_near, node, part, position, start, steps};

#[derive(Reflect, Clone, Default)]
struct Hero;

impl Aspect for Hero {
    fn fixed_update(&mut self, cx: &mut Context) -> Result {
        let (me, run, jumps) = (cx.node(), cx.action("run").value(), cx.action("jump").pressed());
        let can_jump = cx.collision_2d()?.moved(me).is_some_and(|moved| moved.is_on_floor());
        let velocity = &mut cx.get_mut::<Mover2d>()?.velocity;
        velocity.x = 6.0 * run;
        if jumps && can_jump {
            velocity.y = 12.0;
        }
        Ok(())
    }
}

#[derive(Reflect, Clone, Default)]
struct Coin;

impl Aspect for Coin {
    fn interface(interface: &mut Interface<Self>) {
        interface.handler("collect", |_, cx| Ok(cx.destroy()?));
    }
}

/// A coin falls on the hero. To the right are a hill, a slab, and a ledge before a wall.
fn platformer() -> App {
    let mut app = app(r#"nodes: [
        (id: "level", components: {"Collider2d": (), "TileMap": (legend: {
            "x": (solid: true),
            "/": (solid: true, shape: [(0, 0), (1, 0), (1, 1)]),
            "%": (solid: true, shape: [(0, 0), (1, 0), (1, 1)], flip_x: true),
            "_": (solid: true, shape: [(0, 0), (0.25, 0), (0.25, 1), (0, 1)], flip_diagonal: true, flip_y: true),
            "-": (solid: true, one_way: true),
        }, rows: [
            "x............x",
            "x..........--x",
            "x../x%.._....x",
            "xxxxxxxxxxxxxx",
        ])}),
        (id: "coin", aspects: {"Coin": ()}, components: {"Transform": (translation: (2, 3, 0)),
            "Shape2d": Circle(radius: 0.3), "Collider2d": (trigger: true), "Mover2d": (gravity: (0, -30))}),
        (id: "hero", aspects: {"Hero": ()}, components: {"Transform": (translation: (2, 1.45, 0)),
            "Shape2d": Rectangle(size: (0.8, 0.9)), "Collider2d": (), "Mover2d": (gravity: (0, -30), step_height: 0.3)}),
    ], connections: [(from: "coin", signal: "trigger_entered", to: "coin", handler: "Coin.collect")]"#);
    app.aspect::<Hero>().aspect::<Coin>().bind("run", Key::D).bind("jump", Key::Space);
    app
}

#[test]
fn a_hero_catches_a_coin_runs_over_a_hill_and_a_slab_and_jumps_through_a_ledge() -> Result {
    let mut game = platformer().build()?;
    steps(&mut game, 30);
    assert_eq!(game.simulation().find_id("coin"), None);
    game.input(&RawEvent::Key { key: Key::D, pressed: true });
    for (ticks, place) in [(25, [4.5, 2.45, 0.0]), (40, [8.5, 1.7, 0.0]), (50, [12.6, 1.45, 0.0])] {
        steps(&mut game, ticks);
        assert_near(position(&game, "hero"), place, 0.02);
    }
    game.input(&RawEvent::Key { key: Key::Space, pressed: true });
    steps(&mut game, 60);
    assert_near(position(&game, "hero"), [12.6, 3.45, 0.0], 1e-3);
    assert_eq!(game.faults(), [""; 0]);
    Ok(())
}

#[test]
fn the_platformer_is_exact() -> Result {
    Exactness::new(platformer).keys([Key::D, Key::Space]).ticks(80).check()
}

#[test]
fn a_mover_keeps_its_place_on_a_ship_that_is_its_parent() {
    let mut game = start(
        r#"(id: "ship", components: {"Transform": ()}),
        (id: "deck", parent: "ship", components: {"Transform": (), "Shape2d": Rectangle(size: (9, 1)), "Collider2d": ()}),
        (id: "hero", parent: "ship", components: {"Transform": (translation: (1, 1, 0)),
            "Shape2d": Rectangle(), "Collider2d": (), "Mover2d": (gravity: (0, -30))})"#,
    );
    for _ in 0..20 {
        steps(&mut game, 1);
        part::<Transform>(&mut game, "ship").translation += Vec3::new(0.1, 0.05, 0.0);
    }
    steps(&mut game, 1);
    assert_near(position(&game, "hero"), [3.0, 2.0, 0.0], 1e-4);
}

#[test]
fn a_node_that_its_transform_moves_is_sensed_once_it_has_a_mover() -> Result {
    let mut game = start(
        r#"(id: "zone", components: {"Transform": (translation: (3, 0, 0)), "Shape2d": Circle(), "Collider2d": (trigger: true)}),
        (id: "hero", components: {"Transform": (), "Shape2d": Circle(), "Collider2d": (), "Mover2d": ()})"#,
    );
    let (zone, hero) = (node(&game, "zone"), node(&game, "hero"));
    part::<Transform>(&mut game, "hero").translation.x = 2.5;
    steps(&mut game, 1);
    assert_eq!(game.simulation_mut().collision_2d()?.inside(zone).collect::<Vec<_>>(), [hero]);
    Ok(())
}

#[test]
fn entities_outside_the_tree_collide() {
    let mut game = start("");
    let (world, body) = (game.simulation_mut(), || (Shape2d::default(), Collider2d::default()));
    let (shape, collider) = body();
    world.spawn((Transform::from_xy(5.0, 0.0), shape, collider));
    let ((shape, collider), mover) = (body(), Mover2d::default().with_velocity(Vec2::X * 60.0));
    let hero = world.spawn((Transform::from_xy(1.0, 0.0), shape, collider, mover));
    steps(&mut game, 9);
    assert_eq!(game.simulation().get::<Transform>(hero).map(|it| it.xy()), Some(Vec2::X * 4.0));
}
