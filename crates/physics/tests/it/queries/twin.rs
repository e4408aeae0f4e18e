//! Every query against a twin that measures every body, in worlds that are stepped and edited.

use windback_math::{DVec3, Rng};
use windback_physics::{Body, BodyDescriptor, BodyId, Filter, Hit, Quat, Ray, ShapeCast, Vec3};

use super::model::{Edges, KINDS, Model, Posed};
use super::{ENDLESS, fixed};
use crate::bench::Bench;

struct Scene {
    bench: Bench,
    models: Vec<(BodyId, Model)>,
    centre: Vec3,
    /// In metres: what rounding can do to a position there.
    tolerance: f64,
    rng: Rng,
}

/// Calls `check` before any step, after steps, after edits, and after more steps; both near the
/// origin and 10 km out.
fn in_every_state(seed: u64, check: impl Fn(&Scene, &mut Rng)) {
    for (centre, tolerance) in [(Vec3::ZERO, 1e-4), (Vec3::new(1e4, -3e3, 7e3), 2e-3)] {
        let (bench, mut rng) = (Bench::weightless(), Rng::new(seed));
        let mut scene = Scene { bench, models: Vec::new(), centre, tolerance, rng: rng.fork() };
        (0..90).for_each(|index| scene.add(index % KINDS));
        check(&scene, &mut rng);
        for _ in 0..2 {
            (0..3).for_each(|_| scene.bench.tick());
            check(&scene, &mut rng);
            (0..40).for_each(|_| scene.edit());
            let offset = rng.direction() * 20.0;
            scene.bench.shift_origin(offset).unwrap();
            scene.centre -= offset;
            scene.bench.nearest_body(scene.centre, 1.0, &Filter::default()).unwrap();
            (0..20).for_each(|_| scene.edit());
            check(&scene, &mut rng);
        }
    }
}

impl Scene {
    fn spot(&self, rng: &mut Rng) -> Vec3 {
        self.centre + rng.point(Vec3::splat(-14.0), Vec3::splat(14.0))
    }

    fn add(&mut self, kind: usize) {
        let mut rng = self.rng.fork();
        let model = Model::random(kind, &mut rng);
        let mut body = fixed(&model.shape, self.spot(&mut rng)).with_rotation(rng.rotation());
        if rng.chance(0.6) {
            let kind = if model.is_mesh() { Body::kinematic() } else { Body::dynamic() };
            let moving = kind.with_velocity(rng.direction() * rng.range(0.0..60.0));
            body = body.with_body(moving.with_angular_velocity(rng.direction() * 5.0));
        }
        let id = self.bench.put(BodyDescriptor::with_user_data(body, rng.next_u64()));
        self.models.push((id, model));
    }

    fn edit(&mut self) {
        let mut rng = self.rng.fork();
        let (index, spot) = (rng.below(self.models.len()), self.spot(&mut rng));
        let id = self.models[index].0;
        match rng.below(4) {
            0 => self.add(rng.below(KINDS)),
            1 => self.bench.remove(self.models.swap_remove(index).0).unwrap(),
            2 => self.bench.set_pose(id, spot, rng.rotation()).unwrap(),
            _ => {
                self.models[index].1 = Model::random(rng.below(KINDS - 2), &mut rng);
                self.bench.set_shape(id, Some(self.models[index].1.shape.clone())).unwrap();
            }
        }
    }

    fn posed(&self) -> impl Iterator<Item = (BodyId, Posed<'_>)> {
        self.models.iter().map(|(id, model)| {
            let state = self.bench.of(*id);
            (*id, model.at(state.position, state.rotation))
        })
    }

    fn of(&self, body: BodyId) -> Posed<'_> {
        self.posed().find(|(id, _)| *id == body).expect("a hit names a body of the world").1
    }

    fn clearance(&self, point: DVec3) -> f64 {
        self.posed().map(|(_, it)| it.distance(point, Edges::Rounded)).fold(f64::INFINITY, f64::min)
    }

    /// From somewhere clear by `room`, and often along an axis or from afar.
    fn ray(&self, rng: &mut Rng, room: f32) -> Ray {
        loop {
            let along_axis = Vec3::AXES[rng.below(3)] * [1.0, -1.0][rng.below(2)];
            let direction = if rng.chance(0.3) { along_axis } else { rng.direction() };
            let origin = self.spot(rng) - direction * [0.0, 0.0, 30.0][rng.below(3)];
            if self.clearance(origin.as_dvec3()) > f64::from(room) + 0.02 {
                return Ray { origin, direction };
            }
        }
    }

    /// The least and the most that a ball can go before it meets a body, given the tolerance.
    fn bracket(&self, body: &Posed, ray: Ray, radius: f32, edges: Edges) -> [f64; 2] {
        let floor = if body.model.is_mesh() { 0.0 } else { f64::NEG_INFINITY };
        let (origin, direction) = (ray.origin.as_dvec3(), ray.direction.as_dvec3().normalize());
        [1.0, -1.0].map(|side| {
            let level = (f64::from(radius) + side * self.tolerance).max(floor);
            body.trace(origin, direction, level, edges) - side * self.tolerance
        })
    }

    /// The point is on the part that is named, and the normal leads straight out of it.
    #[track_caller]
    fn assert_on_surface(&self, hit: &Hit, edges: Edges) {
        assert_eq!(hit.user_data, self.bench.of(hit.body).user_data);
        for height in [0.0, 0.5] {
            let above = hit.point.as_dvec3() + hit.normal.as_dvec3() * height;
            let found = self.of(hit.body).distance_to_part(hit.part, above, edges);
            assert!((found - height).abs() < 2.0 * self.tolerance, "{found} at {height}: {hit:?}");
        }
    }

    /// Returns whether there was a hit.
    #[track_caller]
    fn assert_first(&self, hit: Option<Hit>, ray: Ray, radius: f32, edges: Edges) -> bool {
        let brackets = self.posed().map(|(_, body)| self.bracket(&body, ray, radius, edges));
        let [least, most] =
            brackets.fold([f64::INFINITY; 2], |a, b| [a[0].min(b[0]), a[1].min(b[1])]);
        let found = hit.map_or(f64::INFINITY, |hit| hit.distance.into());
        assert!(least <= found && found <= most, "{least} to {most}, not {hit:?}, for {ray:?}");
        hit.inspect(|hit| self.assert_on_surface(hit, edges)).is_some()
    }
}

#[test]
fn rays_meet_what_the_twin_traces() {
    in_every_state(1, |scene, rng| {
        let (mut hits, mut met) = (Vec::new(), 0);
        for _ in 0..250 {
            let ray = scene.ray(rng, 0.0);
            let hit = scene.bench.cast_ray(ray, ENDLESS, &Filter::default()).unwrap();
            met += usize::from(scene.assert_first(hit, ray, 0.0, Edges::Exact));

            scene.bench.cast_ray_all(ray, ENDLESS, &Filter::default(), &mut hits).unwrap();
            assert_eq!(hits.first(), hit.as_ref());
            assert!(hits.is_sorted_by(|a, b| (a.distance, a.body) < (b.distance, b.body)));
            for (id, body) in scene.posed() {
                let [least, most] = scene.bracket(&body, ray, 0.0, Edges::Exact);
                let hit = hits.iter().find(|hit| hit.body == id);
                let found = hit.map_or(f64::INFINITY, |hit| hit.distance.into());
                assert!(least <= found && found <= most, "{least} to {most}, not {hit:?}");
            }
            if let Some(hit) = hit {
                let within = |reach| scene.bench.cast_ray(ray, reach, &Filter::default()).unwrap();
                assert_eq!([within(hit.distance), within(hit.distance * 0.999)], [Some(hit), None]);
            }
        }
        assert!(met > 30, "{met}");
    });
}

#[test]
fn a_cast_ball_stops_where_the_twin_traces() {
    in_every_state(2, |scene, rng| {
        let mut met = 0;
        for _ in 0..150 {
            let (radius, margin) = (rng.range(0.05..1.0), [0.0, 0.1][rng.below(2)]);
            let (ball, ray) =
                (windback_physics::Shape::sphere(radius).unwrap(), scene.ray(rng, 1.1));
            let cast = ShapeCast::new(&ball, ray, ENDLESS).with_margin(margin);
            let hit = scene.bench.cast_shape(&cast, &Filter::default()).unwrap();
            met += usize::from(scene.assert_first(hit, ray, radius + margin, Edges::Rounded));
        }
        assert!(met > 30, "{met}");
    });
}

#[test]
fn a_cast_of_any_shape_ends_touching_and_passes_through_nothing() {
    in_every_state(3, |scene, rng| {
        let (mut overlaps, mut met) = (Vec::new(), 0);
        for index in 0..4 * KINDS {
            let (model, rotation) = (Model::random(index % KINDS, rng), rng.rotation());
            let (ray, filter) = (scene.ray(rng, 5.0), Filter::default());
            let cast = ShapeCast::new(&model.shape, ray, 60.0).with_rotation(rotation);
            let hit = scene.bench.cast_shape(&cast, &filter).unwrap();
            let free = hit.map_or(60.0, |hit| hit.distance) - 0.05;
            for position in (0..=100).map(|at| ray.at(free * at as f32 / 100.0)) {
                scene
                    .bench
                    .overlap_shape(&model.shape, position, rotation, &filter, &mut overlaps)
                    .unwrap();
                assert_eq!(overlaps, [], "kind {}, before {hit:?}", index % KINDS);
            }
            let Some(hit) = hit else { continue };
            scene.assert_on_surface(&hit, Edges::Rounded);
            let there = model.at(ray.at(hit.distance), rotation);
            let gaps =
                [Edges::Rounded, Edges::Exact].map(|it| there.distance(hit.point.as_dvec3(), it));
            assert!(gaps.iter().any(|gap| gap.abs() < 2.0 * scene.tolerance), "{gaps:?} {hit:?}");
            met += 1;
        }
        assert!(met > 8, "{met}");
    });
}

#[test]
fn nearest_bodies_and_overlaps_are_those_that_the_twin_measures() {
    in_every_state(4, |scene, rng| {
        let (mut overlaps, filter, mut inside) = (Vec::new(), Filter::default(), 0);
        for index in 0..200 {
            let near = scene.bench.of(rng.pick(&scene.models).unwrap().0).position;
            let point = near + rng.direction() * [0.5, 2.0, 5.0, 100.0][index % 4];
            let hit = scene.bench.nearest_body(point, ENDLESS, &filter).unwrap().unwrap();
            let least = scene.clearance(point.as_dvec3()).max(0.0);
            assert!((f64::from(hit.distance) - least).abs() < scene.tolerance, "{least}: {hit:?}");
            let signed = scene.of(hit.body).distance(point.as_dvec3(), Edges::Rounded);
            // From deep inside a round shape, the search for the way out ends a little early.
            let slack = scene.tolerance + 0.02 * f64::from(hit.depth);
            assert!(
                (f64::from(hit.distance - hit.depth) - signed).abs() < slack,
                "{signed}: {hit:?}"
            );
            assert_eq!(scene.bench.closest_point(hit.body, point), Ok(Some(hit)));
            if hit.depth == 0.0 {
                scene.assert_on_surface(&hit, Edges::Rounded);
            }
            inside += usize::from(hit.depth > 0.0);

            for radius in [0.0, rng.range(0.1..6.0)] {
                match windback_physics::Shape::sphere(radius) {
                    Ok(ball) => scene.bench.overlap_shape(
                        &ball,
                        point,
                        Quat::IDENTITY,
                        &filter,
                        &mut overlaps,
                    ),
                    Err(_) => scene.bench.overlap_point(point, &filter, &mut overlaps),
                }
                .unwrap();
                assert!(overlaps.is_sorted_by(|a, b| a.body < b.body));
                for (id, body) in scene.posed() {
                    let gap = body.distance(point.as_dvec3(), Edges::Rounded) - f64::from(radius);
                    let is_listed = overlaps.iter().any(|overlap| overlap.body == id);
                    assert!(gap.abs() < scene.tolerance || is_listed == (gap < 0.0), "{gap}");
                }
            }
        }
        assert!(inside > 10, "{inside}");
    });
}

#[test]
fn no_point_of_a_body_is_nearer_to_a_shape_than_the_closest() {
    in_every_state(5, |scene, rng| {
        let mut overlaps = Vec::new();
        for index in 0..6 * KINDS {
            let (model, body) =
                (Model::random(index % KINDS, rng), rng.pick(&scene.models).unwrap().0);
            let centre = scene.bench.of(body).position;
            let (position, rotation) =
                (centre + rng.direction() * rng.range(1.0..9.0), rng.rotation());
            let hit = scene.bench.closest_to_shape(body, &model.shape, position, rotation);
            let (hit, filter) = (hit.unwrap().unwrap(), Filter::default());
            scene
                .bench
                .overlap_shape(&model.shape, position, rotation, &filter, &mut overlaps)
                .unwrap();
            assert_eq!(overlaps.iter().any(|it| it.body == body), hit.distance == 0.0, "{hit:?}");
            if hit.distance == 0.0 {
                continue;
            }
            scene.assert_on_surface(&hit, Edges::Rounded);
            let excess = |point: Vec3| {
                let probe = model.at(position, rotation);
                probe.distance(point.as_dvec3(), Edges::Rounded) - f64::from(hit.distance)
            };
            assert!(excess(hit.point).abs() < 2.0 * scene.tolerance, "{hit:?}");
            for _ in 0..30 {
                let other = scene.bench.closest_point(body, position + rng.direction() * 3.0);
                assert!(excess(other.unwrap().unwrap().point) > -2.0 * scene.tolerance, "{hit:?}");
            }
        }
    });
}
