//! Random shapes under random turns, stretches and mirrors. The twin knows only `Shape2d`'s own
//! contours and `contains`, and tries every edge.

use windback_math::Rng;

use super::*;

/// How far a curve may be from where the twin has it.
const SLACK: f32 = 0.02;

struct Twin {
    shape: Shape2d,
    pose: Affine2,
    edges: Vec<[Vec2; 2]>,
}

impl Twin {
    fn new(shape: Shape2d, pose: Affine2) -> Self {
        let mut edges = Vec::new();
        for contour in shape.contours(2e-3) {
            let points = contour.points.iter().map(|&point| pose.transform_point2(point));
            edges.extend(points.clone().zip(points.cycle().skip(1)).map(<[Vec2; 2]>::from));
        }
        Self { shape, pose, edges }
    }

    /// Negative inside.
    fn distance(&self, point: Vec2) -> f32 {
        let to = |&[a, b]: &[Vec2; 2]| {
            let along = (point - a).dot(b - a) / a.distance_squared(b);
            point.distance(a.lerp(b, along.clamp(0.0, 1.0)))
        };
        let is_inside = self.shape.contains(self.pose.inverse().transform_point2(point));
        self.edges.iter().map(to).fold(f32::MAX, f32::min) * if is_inside { -1.0 } else { 1.0 }
    }

    /// The distance and the normal.
    fn ray(&self, origin: Vec2, direction: Vec2) -> Option<(f32, Vec2)> {
        let hits = self.edges.iter().filter_map(|&[a, b]| {
            let cross = direction.perp_dot(b - a);
            let (far, along) =
                ((a - origin).perp_dot(b - a) / cross, (a - origin).perp_dot(direction) / cross);
            (far >= 0.0 && (0.0..=1.0).contains(&along))
                .then(|| (far, (b - a).perp().normalize() * cross.signum()))
        });
        hits.min_by(|a, b| a.0.total_cmp(&b.0))
    }
}

fn spot(rng: &mut Rng, reach: f32) -> Vec2 {
    v(rng.range(-reach..reach), rng.range(-reach..reach))
}

fn any_shape(rng: &mut Rng) -> Shape2d {
    let size = v(rng.range(0.1..3.0), rng.range(0.1..3.0));
    match rng.below(6) {
        0 => Shape2d::Rectangle { size },
        1 => Shape2d::RoundedRectangle { size, radius: rng.range(0.0..1.0) },
        2 => circle(size.x / 2.0),
        // Its edges may cross.
        3 => Shape2d::Polygon { points: (0..3 + rng.below(6)).map(|_| spot(rng, 2.0)).collect() },
        4 => {
            let spoke = |index: u8| heading(0.5 * f32::from(index)) * rng.range(0.5..2.0);
            Shape2d::Polygon { points: (0..12).map(spoke).collect() }
        }
        _ => {
            let mut steps = Vec::new();
            for reach in [2.0, 1.0] {
                let [a, b, c] = [v(-1.0, -0.6), v(1.0, -0.6), v(0.0, 1.0)].map(|it| it * reach);
                steps.extend([PathStep::Move { to: a }, PathStep::Line { to: b }]);
                steps.extend([
                    PathStep::Quadratic { control: spot(rng, 2.0), to: c },
                    PathStep::Close,
                ]);
            }
            Shape2d::Path { steps }
        }
    }
}

fn any_pose(rng: &mut Rng, reach: f32) -> Affine2 {
    let mut scale = Vec2::splat(rng.range(0.5..1.5));
    scale.x *= *rng.pick(&[1.0, 1.0, -1.0, 0.6, -1.4]).unwrap();
    let shear = if rng.chance(0.2) { rng.range(0.0..6.0) } else { 0.0 };
    turned(spot(rng, reach), rng.range(0.0..6.3))
        * Affine2::from_scale(scale)
        * turned(Vec2::ZERO, shear)
}

/// The twins are in the order of their keys, from one. The last ones are the cells of one grid.
fn clutter(rng: &mut Rng) -> (Yard, Vec<(u32, Twin)>) {
    let (mut yard, mut twins) = (Yard::default(), Vec::new());
    for _ in 0..10 {
        let (shape, pose) = (any_shape(rng), any_pose(rng, 8.0));
        twins.push((yard.wall(&shape, pose), Twin::new(shape, pose)));
    }
    let (bits, size, pose) = (rng.next_u64() & rng.next_u64(), v(0.9, 0.6), any_pose(rng, 5.0));
    let is_solid = move |cell: IVec2| bits >> (cell.y * 8 + cell.x) & 1 == 1;
    let grid = Geometry2d::tiles(UVec2::splat(8), size, is_solid).unwrap();
    yard.world.insert(99, grid, pose, Collider2d::default()).unwrap();
    for cell in (0..64).map(|index| IVec2::new(index % 8, index / 8)).filter(|&it| is_solid(it)) {
        let middle = Affine2::from_translation((cell.as_vec2() + 0.5) * size);
        twins.push((99, Twin::new(Shape2d::Rectangle { size }, pose * middle)));
    }
    (yard, twins)
}

fn clearance(twins: &[(u32, Twin)], point: Vec2) -> f32 {
    twins.iter().map(|(_, twin)| twin.distance(point)).fold(f32::MAX, f32::min)
}

#[test]
fn points_and_overlaps_agree_with_the_twin() {
    let (mut rng, disc) = (Rng::new(1), Geometry2d::new(&circle(0.7)).unwrap());
    for _ in 0..20 {
        let (yard, twins) = clutter(&mut rng);
        for _ in 0..100 {
            let (point, filter) = (spot(&mut rng, 9.0), Filter2d::default());
            let covering = yard.world.at_point(point, filter);
            let overlapping = yard.world.overlapping(&disc, at(point.x, point.y), filter);
            for parts in twins.chunk_by(|a, b| a.0 == b.0) {
                let distance = clearance(parts, point);
                for (found, gap) in [(&covering, distance), (&overlapping, distance - 0.7)] {
                    assert!(gap.abs() < SLACK || found.contains(&parts[0].0) == (gap < 0.0));
                }
            }
        }
    }
}

#[test]
fn rays_agree_with_the_twin() {
    let (mut rng, mut hits, mut strays) = (Rng::new(2), 0, 0);
    for _ in 0..20 {
        let (yard, twins) = clutter(&mut rng);
        for _ in 0..150 {
            let (origin, direction) = (spot(&mut rng, 10.0), heading(rng.range(0.0..6.3)));
            let hit =
                yard.world.cast_ray(origin, direction * 3.0, f32::INFINITY, Filter2d::default());
            let gap = clearance(&twins, origin);
            if gap < SLACK {
                assert!(gap > -SLACK || hit.is_some_and(|hit| hit.distance == 0.0));
                continue;
            }
            let all =
                twins.iter().filter_map(|(key, twin)| Some((*key, twin.ray(origin, direction)?)));
            let expected = all.min_by(|a, b| a.1.0.total_cmp(&b.1.0));
            let agrees = hit.zip(expected).map_or(
                hit.is_none() && expected.is_none(),
                |(hit, (key, (far, normal)))| {
                    hit.other == key
                        && (hit.distance - far).abs() < 0.05
                        && hit.normal.dot(normal) > 0.97
                },
            );
            // A ray that grazes a curve may go either way, but its hit is still on an edge.
            strays += usize::from(!agrees);
            if let Some(hit) = hit {
                assert!(clearance(&twins, hit.point).abs() < SLACK);
                assert_near(hit.point, origin + direction * hit.distance, 1e-4);
                assert_eq!(hit.tile.is_some(), hit.other == 99);
                assert_eq!(
                    yard.world.cast_ray(
                        origin,
                        direction,
                        hit.distance * 0.99,
                        Filter2d::default()
                    ),
                    None
                );
                hits += 1;
            }
        }
    }
    assert!(hits > 1000 && strays * 100 < hits, "{strays} of {hits}");
}

/// How deep any point of a figure's edge is in a wall, or any corner of a wall in the figure.
fn depth(twins: &[(u32, Twin)], figure: &Shape2d, pose: Affine2) -> f32 {
    let own = Twin::new(figure.clone(), pose);
    let near = twins.iter().filter(|(_, twin)| twin.distance(pose.translation) < 2.0);
    let depths = near.flat_map(|(_, twin)| {
        let points = own
            .edges
            .iter()
            .step_by(own.edges.len().div_ceil(12))
            .map(|edge| twin.distance(edge[0]));
        points.chain(twin.edges.iter().map(|edge| own.distance(edge[0])))
    });
    -depths.fold(f32::MAX, f32::min)
}

#[test]
fn a_swept_shape_meets_nothing_before_its_hit_and_touches_there() {
    let (mut rng, mut hits) = (Rng::new(3), 0);
    for _ in 0..12 {
        let (yard, twins) = clutter(&mut rng);
        for figure in figures().iter().cycle().take(16) {
            let (pose, direction) = (any_pose(&mut rng, 9.0), heading(rng.range(0.0..6.3)));
            let shape = Geometry2d::new(figure).unwrap();
            let hit = yard.world.cast_shape(&shape, pose, direction, 12.0, Filter2d::default());
            let after = |far: f32| Affine2::from_translation(direction * far) * pose;
            if hit.is_some_and(|hit| hit.distance == 0.0) {
                assert!(!yard.world.overlapping(&shape, pose, Filter2d::default()).is_empty());
                continue;
            }
            let far = hit.map_or(12.0, |hit| hit.distance);
            assert!((0..=12_u8).all(|step| depth(
                &twins,
                figure,
                after(far * f32::from(step) / 12.0)
            ) < SLACK));
            if let Some(hit) = hit {
                assert!(clearance(&twins, hit.point).abs() < SLACK);
                assert!(Twin::new(figure.clone(), after(far)).distance(hit.point).abs() < 0.1);
                hits += 1;
            }
        }
    }
    assert!(hits > 40, "{hits}");
}

#[test]
fn a_mover_never_ends_in_a_wall_or_outside_its_pen() {
    let mut rng = Rng::new(4);
    let corners = [v(-14.0, -13.0), v(14.0, -14.0), v(13.0, 14.0), v(-14.0, 13.0), v(-14.0, -13.0)];
    let lines = corners[1..].iter().map(|&to| PathStep::Line { to });
    let steps = [PathStep::Move { to: corners[0] }].into_iter().chain(lines).collect();
    let (pen, inner) = (Shape2d::Path { steps }, Shape2d::Polygon { points: corners.into() });
    for (round, figure) in figures().iter().cycle().take(16).enumerate() {
        let (mut yard, twins) = clutter(&mut rng);
        yard.wall(&pen, at(0.0, 0.0));
        let mut pose = any_pose(&mut rng, 6.0);
        let mut yard = yard.hero(figure, pose, if round < 8 { Vec2::ZERO } else { GRAVITY });
        for tick in 0..1000 {
            let toward = (spot(&mut rng, 8.0) - pose.translation).normalize();
            pose.translation = yard.go(toward * *rng.pick(&[0.05, 0.5, 3.0, 1e4]).unwrap());
            assert!(
                inner.contains(pose.translation) && !yard.moved().is_crushed,
                "{round}, {tick}"
            );
            assert!(tick % 20 != 0 || depth(&twins, figure, pose) < SLACK, "{round}, {tick}");
        }
    }
}

#[test]
fn a_crowd_goes_the_same_way_in_a_clone_and_in_a_world_built_in_another_order() {
    let build = |order: &[u32]| {
        let mut world = World2d::new();
        for &key in order {
            let mut rng = Rng::new(key.into());
            let (shape, pose) = (
                if key.is_multiple_of(4) { any_shape(&mut rng) } else { circle(0.4) },
                any_pose(&mut rng, 12.0),
            );
            let collider = Collider2d::default().with_trigger(key.is_multiple_of(8));
            world.insert(key, Geometry2d::new(&shape).unwrap(), pose, collider).unwrap();
            let mover = Mover2d::default().with_gravity(-pose.translation);
            world.set_mover(key, (!key.is_multiple_of(4)).then_some(mover)).unwrap();
        }
        (200..230).for_each(|key| assert!(world.remove(key)));
        world
    };
    let mut order: Vec<u32> = (0..230).collect();
    let first = build(&order);
    Rng::new(6).shuffle(&mut order);
    let mut worlds = [first.clone(), first, build(&order)];
    for _ in 0..90 {
        worlds.iter_mut().for_each(|world| world.step(DT).unwrap());
        worlds[1] = worlds[1].clone();
        let [first, others @ ..] = &worlds;
        assert!(
            others.iter().all(|it| it.movers().eq(first.movers()) && it.events() == first.events())
        );
    }
}

#[test]
fn a_filter_picks_by_layer_kind_and_key() {
    let (mut yard, plain) = (Yard::default(), Collider2d::default());
    for collider in
        [plain, plain.with_layers(2), plain.with_trigger(true), plain.with_one_way(true)]
    {
        yard.add(&circle(1.0), at(0.0, 0.0), collider);
    }
    let (yard, all) = (yard.hero(&circle(1.0), at(0.0, 0.0), Vec2::ZERO), Filter2d::default());
    let found = |filter| yard.world.at_point(Vec2::ZERO, filter);
    assert_eq!(found(all), [0, 1, 2, 4]);
    assert_eq!(found(all.with_mask(2)), [2]);
    assert_eq!(found(all.with_triggers(true).with_movers(false).with_one_ways(false)), [1, 2, 3]);
    assert_eq!(found(all.with_excluded(2).with_predicate(&|key| key != 1)), [0, 4]);
}

#[test]
fn an_outline_lies_on_the_edges_and_is_as_long_as_they_are() {
    let (yard, twins) = clutter(&mut Rng::new(7));
    let mut length = 0.0;
    yard.world.outline(Vec2::NEG_INFINITY, Vec2::INFINITY, |key, from, to| {
        let mut own = twins.iter().filter(|it| it.0 == key);
        assert!(own.any(|(_, twin)| twin.distance(from.midpoint(to)).abs() < SLACK));
        length += from.distance(to);
    });
    let expected: f32 = twins.iter().flat_map(|it| &it.1.edges).map(|[a, b]| a.distance(*b)).sum();
    assert!((length / expected - 1.0).abs() < 0.005, "{length} is not {expected}");
}
