//! Models, height maps and child nodes as colliders.

use windback::content::{ColorSpace, MemorySource};
use windback::prelude::*;

use crate::fixture::{FLOOR, app_with, assert_near, node, part, position, start, steps};

/// A square funnel, 4 m across at its rim and 1 m deep, with its tip at the origin.
const FUNNEL: &str =
    "v 0 0 0\nv -2 1 -2\nv 2 1 -2\nv 2 1 2\nv -2 1 2\nf 1 3 2\nf 1 4 3\nf 1 5 4\nf 1 2 5";
const BALL: &str = r#"(id: "ball", components: {"Transform": (translation: (0.5, 4, 0.2)), "Shape": Sphere(), "Collider": (), "Body": (angular_damping: 8)})"#;
/// A top 2 m square, with its origin 1 m over the feet of two legs.
const BENCH: &str = r#"
    (id: "bench", components: {"Transform": (translation: (0, 1.5, 0)), "Shape": Box(size: (2, 0.2, 2)), "Collider": (), "Body": ()}),
    (id: "legs", parent: "bench", components: {"Transform": (translation: (0, -0.55, 0))}),
    (id: "left", parent: "legs", components: {"Transform": (translation: (-0.9, 0, 0)), "Shape": Box(size: (0.2, 0.9, 2)), "Collider": ()}),
    (id: "right", parent: "legs", components: {"Transform": (translation: (0.9, 0, 0)), "Shape": Box(size: (0.2, 0.9, 2)), "Collider": (density: 2)})"#;

fn with_funnel(components: &str, others: &str) -> Game {
    let scene = format!(
        r#"resources: {{"funnel": File(path: "funnel.obj")}},
        nodes: [(id: "funnel", components: {{"Shape": Mesh(source: "funnel"), "Collider": (), {components}}}), {others}]"#
    );
    app_with(&scene, MemorySource::new().with("funnel.obj", FUNNEL)).build().unwrap()
}

fn mass(game: &Game, id: &str) -> f32 {
    let physics = game.simulation().singleton::<Physics>().unwrap();
    physics.world().mass(physics.body_of(node(game, id)).unwrap()).unwrap()
}

#[test]
fn a_static_model_is_hollow_at_its_nodes_scale_and_its_hull_is_not() {
    // A ball of radius r rests r / cos(slope) over the tip.
    for (components, rest) in [
        ("", [0.0, 0.5 * 1.25f32.sqrt(), 0.0]),
        (r#""Transform": (scale: (1, 2, 1))"#, [0.0, 0.5 * 2f32.sqrt(), 0.0]),
        (r#""Hull": ()"#, [0.5, 1.5, 0.2]),
    ] {
        let mut game = with_funnel(components, BALL);
        steps(&mut game, 400);
        assert_near(position(&game, "ball"), rest, 0.01);
        assert_eq!(game.faults(), [""; 0]);
    }
}

#[test]
fn a_model_is_its_hull_for_as_long_as_it_is_dynamic() {
    let upturned = r#""Transform": (translation: (0, 2, 0), rotation: (roll: 180)), "Body": (kind: Kinematic)"#;
    let mut game = with_funnel(upturned, FLOOR);
    for _ in 0..2 {
        part::<Body>(&mut game, "funnel").kind = BodyKind::Dynamic;
        steps(&mut game, 90);
        assert_near(position(&game, "funnel"), [0.0, 1.0, 0.0], 0.01);
        assert!((mass(&game, "funnel") - 16.0 / 3.0).abs() < 1e-3);
        part::<Body>(&mut game, "funnel").kind = BodyKind::Kinematic;
        steps(&mut game, 1);
    }
    assert_eq!(game.faults(), [""; 0]);
}

#[test]
fn a_height_map_collides_where_it_is_drawn() {
    let mut rng = Rng::new(3);
    let image = Image::from_fn(5, 4, ColorSpace::Linear, |_, _| [rng.below(256) as u8; 4]);
    let scene = r#"resources: {"grey": File(path: "grey.png"), "land": HeightMap(image: "grey", size: (8, 2, 9))},
        nodes: [(id: "land", components: {"Shape": Mesh(source: "land"), "Collider": ()})]"#;
    let files = MemorySource::new().with("grey.png", image.to_png());
    let game = app_with(scene, files).build().unwrap();
    let model = game.simulation().singleton::<Resources>().unwrap().get(&Ref::<Model>::new("land"));
    let (model, physics) = (model.unwrap(), game.simulation().singleton::<Physics>().unwrap());
    assert_eq!(model.triangle_count(), 24);
    for [a, b, c] in model.parts[0].mesh.triangles() {
        let middle = (a + b + c) / 3.0;
        let hit = physics.world().cast_ray(
            Ray::new(middle.with_y(5.0), -Vec3::Y),
            9.0,
            &Filter::default(),
        );
        let hit = hit.unwrap().unwrap();
        assert_near(hit.point, middle.into(), 1e-4);
        assert_eq!(physics.entity_of(hit.body), Some(node(&game, "land")));
    }
    let error = app_with(scene, MemorySource::new()).build().unwrap_err().to_string();
    assert!(
        error.starts_with("a.scene.ron:2:") && error.contains("\"grey\", is missing"),
        "{error}"
    );
}

#[test]
fn a_model_with_no_volume_or_no_triangles_is_reported_by_node() {
    for (obj, body) in [("v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3", r#""Body": ()"#), ("v 0 0 0", "")] {
        let scene = format!(
            r#"resources: {{"m": File(path: "m.obj")}}, nodes: [(id: "a", components: {{"Shape": Mesh(source: "m"), "Collider": (), {body}}})]"#
        );
        let told = match app_with(&scene, MemorySource::new().with("m.obj", obj)).build() {
            Ok(game) => game.faults().concat(),
            Err(error) => error.to_string(),
        };
        assert!(told.contains("/a: its Shape cannot collide") || told.contains("m.obj"), "{told}");
    }
}

#[test]
fn colliders_below_a_body_hold_it_up_and_add_to_its_mass() {
    let mut game = start(&format!("{FLOOR}, {BENCH}"));
    steps(&mut game, 90);
    assert_near(position(&game, "bench"), [0.0, 1.0, 0.0], 0.005);
    assert!((mass(&game, "left") - (0.8 + 0.36 + 0.72)).abs() < 1e-4);
    assert_eq!(game.simulation().singleton::<Physics>().unwrap().world().len(), 2);
    assert_eq!(game.faults(), [""; 0]);
}

#[test]
fn a_body_follows_its_parts_as_they_move_go_and_return() {
    let mut game = start(&format!("{FLOOR}, {BENCH}"));
    let legs = node(&game, "legs");
    let mut height_after = |change: &dyn Fn(&mut Game)| {
        change(&mut game);
        part::<Transform>(&mut game, "bench").translation.y = 2.0;
        steps(&mut game, 90);
        assert_eq!(game.faults(), [""; 0]);
        (position(&game, "bench").y * 100.0).round() / 100.0
    };
    assert_eq!(height_after(&|game| part::<Transform>(game, "legs").translation.y -= 0.5), 1.5);
    assert_eq!(height_after(&|game| game.simulation_mut().set_active(legs, false).unwrap()), 0.1);
    assert_eq!(height_after(&|game| game.simulation_mut().set_active(legs, true).unwrap()), 1.5);
    assert_eq!(height_after(&|game| part::<Transform>(game, "bench").scale.y = 0.5), 0.75);
    assert_eq!(height_after(&|game| game.simulation_mut().destroy(legs).unwrap()), 0.05);
}

#[test]
fn parts_become_static_when_their_body_goes_and_bodies_when_they_get_one() {
    let mut game = start(&format!("{FLOOR}, {BENCH}"));
    let count = |game: &Game| game.simulation().singleton::<Physics>().unwrap().world().len();
    let (bench, left) = (node(&game, "bench"), node(&game, "left"));
    game.simulation_mut().remove::<Body>(bench);
    steps(&mut game, 30);
    assert_eq!((count(&game), position(&game, "bench").y), (4, 1.5));
    game.simulation_mut().insert(bench, Body::kinematic()).unwrap();
    game.simulation_mut().insert(left, Body::dynamic()).unwrap();
    steps(&mut game, 90);
    assert_eq!(count(&game), 3);
    assert_near(position(&game, "left"), [-0.9, 0.45, 0.0], 0.01);
    assert_near(position(&game, "right"), [0.9, 0.95, 0.0], 1e-5);
    assert_eq!(game.faults(), [""; 0]);
}

#[test]
fn a_kinematic_body_turns_about_its_node_wherever_its_parts_are() {
    let mut game = start(
        r#"(id: "hinge", components: {"Body": (kind: Kinematic, angular_velocity: (0, 1, 0))}),
        (id: "door", parent: "hinge", components: {"Transform": (translation: (1, 0, 0)), "Shape": Box(), "Collider": ()})"#,
    );
    steps(&mut game, 120);
    assert_near(position(&game, "hinge"), [0.0; 3], 1e-4);
    assert_near(position(&game, "door"), [scalar::cos(2.0), 0.0, -scalar::sin(2.0)], 1e-3);
}

#[test]
fn a_body_of_no_density_takes_its_mass_from_its_parts() {
    let game = start(&BENCH.replacen(r#""Collider": ()"#, r#""Collider": (density: 0)"#, 1));
    assert!((mass(&game, "bench") - (0.36 + 0.72)).abs() < 1e-4);
}
