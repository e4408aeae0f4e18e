//! Spatial queries about nodes, against a twin that looks at every node for each question.

use std::time::Duration;

use windback::content::MemorySource;
use windback::prelude::*;
use windback::spatial::Solids;

use crate::fixture::{app, app_with, assert_near, node, start, steps};

const FAR: f32 = f32::INFINITY;

fn down(x: f32, z: f32) -> Ray {
    Ray::new(Vec3::new(x, 10.0, z), Vec3::NEG_Y)
}

#[test]
fn a_ray_meets_the_true_form_of_shapes_models_and_bounds() {
    let files = MemorySource::new().with("ramp.obj", "v 0 0 0\nv 0 0 2\nv 2 2 0\nf 1 2 3\n");
    let scene = r#"resources: {"ramp": File(path: "ramp.obj")}, nodes: [
        (id: "arm", components: {"Transform": (translation: (10, 0, 0), scale: (2, 1, 1))}),
        (id: "egg", parent: "arm", components: {"Shape": Sphere(radius: 1)}),
        (id: "ramp", components: {"Transform": (scale: (1, 3, 1)), "Shape": Mesh(source: "ramp")}),
        (id: "zone", components: {
            "Transform": (translation: (20, 0, 0), scale: (1, 2, 1)),
            "Shape": Sphere(radius: 5), "Bounds": (center: (0, 1, 0)),
        }),
        (id: "off", active: false, components: {"Shape": Box(size: (99, 9, 99))}),
    ]"#;
    let game = app_with(scene, files).build().unwrap();
    let spatial = game.simulation().spatial();
    let hit = |x, z| spatial.cast_ray(down(x, z), FAR, |_| true);
    for (id, [x, y, z]) in
        [("egg", [11.2, 0.8, 0.0]), ("ramp", [1.0, 3.0, 0.5]), ("zone", [20.4, 3.0, 0.0])]
    {
        assert_eq!(hit(x, z).unwrap().node, node(&game, id));
        assert_near(hit(x, z).unwrap().point, [x, y, z], 1e-4);
    }
    assert_near(hit(1.0, 0.5).unwrap().normal * 10f32.sqrt(), [-3.0, 1.0, 0.0], 1e-4);
    assert_eq!([hit(11.8, 0.9), hit(1.5, 1.5), hit(21.0, 0.0)], [None; 3]);
    let tip = spatial.closest_point(node(&game, "egg"), Vec3::X * 19.0).unwrap();
    assert_near(tip.point, [12.0, 0.0, 0.0], 1e-3);
}

/// Spawns, moves, reshapes, reparents, switches or destroys something.
pub(crate) fn meddle(world: &mut World, rng: &mut Rng) {
    let nodes: Vec<_> = world.read_filtered::<Entity, With<Node>>().iter().collect();
    let place = Transform::from_translation(rng.point(Vec3::splat(-4.0), Vec3::splat(4.0)).round());
    let shape = [Shape::default(), Shape::Sphere { radius: 1.0 }][rng.below(2)].clone();
    let (Some(&it), Some(&other), 0..=7) = (rng.pick(&nodes), rng.pick(&nodes), rng.below(11))
    else {
        world.spawn_node("thing", (place, shape)).unwrap();
        return;
    };
    match rng.below(8) {
        0 => _ = world.insert(it, place),
        1 => _ = world.insert(it, shape),
        2 => _ = world.insert(it, Bounds::new(Vec3::X, Vec3::splat(2.0))),
        3 => _ = world.remove::<Bounds>(it),
        4 => _ = world.remove::<Shape>(it),
        5 => _ = world.set_active(it, rng.chance(0.6)),
        6 => _ = world.set_parent(it, Some(other)),
        _ => _ = world.destroy(it),
    }
}

pub(crate) fn check_against_twin(world: &World, rng: &mut Rng) -> usize {
    let parts = world.read_filtered::<(Entity, &WorldTransform, Option<&Shape>, Option<&Bounds>), Without<Inactive>>();
    let point = rng.point(Vec3::splat(-5.0), Vec3::splat(5.0));
    let mut expected = Vec::new();
    for (entity, place, shape, bounds) in parts.iter() {
        let form = match (bounds, shape) {
            (Some(bounds), _) => Convex::new(
                windback::math::Primitive::Box { size: bounds.size },
                *place.affine() * Transform::from_translation(bounds.center).to_affine(),
            ),
            (None, Some(shape)) => Convex::new(shape.primitive().unwrap(), *place.affine()),
            (None, None) => continue,
        };
        let mut alone = Solids::new();
        alone.insert(form, entity).unwrap();
        expected.push((alone.nearest(point, 1, FAR, |_| true)[0].distance, entity));
    }
    expected.sort_by(|a, b| a.partial_cmp(b).unwrap());
    let found = world.spatial().nearest_many(point, usize::MAX, FAR, |_| true);
    assert_eq!(found.iter().map(|hit| (hit.distance, hit.node)).collect::<Vec<_>>(), expected);
    expected.len()
}

#[test]
fn answers_follow_every_change_and_restore_however_seldom_they_are_asked_for() {
    for chance in [1.0, 0.1] {
        let (mut game, mut rng, mut most) = (start(""), Rng::new(5), 0);
        let mut snapshot = game.simulation().snapshot().unwrap();
        for round in 0..300 {
            for _ in 0..3 {
                meddle(game.simulation_mut(), &mut rng);
                if rng.chance(chance) {
                    most = most.max(check_against_twin(game.simulation(), &mut rng));
                }
            }
            game.step().unwrap();
            match round % 50 {
                20 => snapshot = game.simulation().snapshot().unwrap(),
                30 => game.simulation_mut().restore(&snapshot),
                _ => {}
            }
        }
        assert!(most > 40, "{most}");
    }
}

#[derive(Reflect, Clone, Default)]
struct Sonar {
    distances: Vec<f32>,
}

#[derive(Reflect, Clone, Default)]
struct ShownSonar {
    distances: Vec<f32>,
}

fn ping(cx: &mut Context) -> Vec<f32> {
    let (me, spatial) = (cx.node(), cx.spatial());
    let hits = spatial.cast_ray_all(down(0.0, 0.0), FAR, |node| node != me);
    hits.iter().map(|hit| hit.distance).collect()
}

impl Aspect for Sonar {
    fn fixed_update(&mut self, cx: &mut Context) -> Result {
        self.distances = ping(cx);
        Ok(())
    }
}

impl Aspect for ShownSonar {
    fn update(&mut self, cx: &mut Context) -> Result {
        self.distances = ping(cx);
        Ok(())
    }
}

fn ask(world: &World) {
    assert!(world.spatial().nearest(Vec3::ZERO, FAR, |_| true).is_some());
}

fn swell(mut shapes: Query<&mut Shape>) {
    shapes.for_each(|shape| {
        if let Shape::Sphere { radius } = shape {
            *radius += 1.0;
        }
    });
}

#[test]
fn the_presentation_sees_both_worlds_and_the_simulation_only_itself() {
    let mut app = app(r#"nodes: [
        (id: "ball", components: {"Shape": Sphere(radius: 1)}),
        (id: "sonar", components: {"Shape": Box()}, aspects: {"Sonar": ()}),
        (id: "shown", presentation: true, aspects: {"ShownSonar": ()}),
        (id: "zone", presentation: true, components: {"Transform": (translation: (0, 9, 0)), "Bounds": ()}),
    ]"#);
    app.aspect::<Sonar>()
        .aspect::<ShownSonar>()
        .system(stage::FIXED_UPDATE, ask)
        .system(stage::FIXED_UPDATE, swell);
    let mut game = app.build().unwrap();
    steps(&mut game, 3);
    let hash = game.hash();
    game.frame(Duration::ZERO).unwrap();
    let heard = game.simulation().aspect::<Sonar>(node(&game, "sonar")).unwrap();
    assert_eq!(heard.distances, [7.0]);
    let shown = game.presentation();
    let heard = shown.aspect::<ShownSonar>(shown.find_id("shown").unwrap()).unwrap();
    assert_eq!(heard.distances, [0.5, 6.0, 9.5]);
    assert_eq!((game.hash(), game.faults()), (hash, &[][..]));
}

#[test]
fn an_answer_that_is_kept_stays_as_it_was() {
    let mut game = start(r#"(id: "box", components: {"Shape": Box()})"#);
    let (cube, kept) = (node(&game, "box"), game.simulation().spatial());
    game.simulation_mut().despawn(cube).unwrap();
    let around = Aabb::from_center(Vec3::ZERO, Vec3::ONE);
    assert_eq!(game.simulation().spatial().overlapping(around, |_| true), []);
    assert_eq!(kept.overlapping(around, |_| true), [cube]);
    let ball = Sphere::new(Vec3::X * 3.0, 1.0);
    assert_eq!(kept.cast_shape(ball, Vec3::NEG_X, FAR, |_| true).unwrap().distance, 1.5);
}
