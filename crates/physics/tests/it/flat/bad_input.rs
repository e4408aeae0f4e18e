use super::*;

const BAD: [f32; 5] = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, -f32::MAX];

fn refusal(shape: &Shape2d) -> String {
    Geometry2d::new(shape).unwrap_err().to_string()
}

#[test]
fn a_shape_that_cannot_collide_says_why() {
    for bad in BAD.into_iter().chain([0.0, -1.0]) {
        assert!(refusal(&circle(bad)).contains("Shape2d.radius"));
        assert!(refusal(&rectangle(1.0, bad)).contains("Shape2d.size"));
        assert!(Geometry2d::tiles(UVec2::ONE, v(bad, 1.0), |_| true).is_err());
    }
    for bad in BAD {
        assert!(refusal(&polygon(&[(0.0, 0.0), (bad, 0.0), (0.0, 1.0)])).contains("a point"));
        let steps = vec![PathStep::Quadratic { control: v(bad, 0.0), to: Vec2::ONE }];
        assert!(refusal(&Shape2d::Path { steps }).contains("a point"));
    }
    for points in [&[][..], &[(1.0, 1.0)], &[(0.0, 0.0), (1.0, 1.0), (3.0, 3.0)]] {
        assert!(refusal(&polygon(points)).contains("no area"));
    }
    let star = |count: u16, turn: f32| Shape2d::Polygon {
        points: (0..count).map(|index| heading(f32::from(index) * turn)).collect(),
    };
    assert!(refusal(&star(5000, 0.001)).contains("4,096 edges"));
    assert!(refusal(&star(1000, 3.0)).contains("cross too often"));
}

#[test]
fn a_refused_call_changes_nothing() {
    let mut yard = Yard::default();
    let dart = polygon(&[(0.0, 0.0), (2.0, 1.0), (0.0, 2.0), (1.0, 1.0)]);
    let concave = yard.wall(&dart, at(9.0, 0.0));
    let mut yard = yard.hero(&circle(0.5), at(1.0, 2.0), Vec2::ZERO);
    let world = &mut yard.world;
    assert!(
        world
            .set_mover(concave, Some(Mover2d::default()))
            .unwrap_err()
            .to_string()
            .contains("convex")
    );
    assert!(
        world
            .insert(HERO, Geometry2d::new(&dart).unwrap(), at(0.0, 0.0), Collider2d::default())
            .is_err()
    );
    assert!(world.set_pose(77, at(0.0, 0.0)).is_err() && !world.remove(77));
    assert!(world.set_pose(HERO, Affine2::from_scale(v(1.0, 0.0))).is_err());
    for bad in BAD {
        assert!(world.set_pose(HERO, at(bad, 0.0)).is_err() && world.step(bad).is_err());
        assert!(world.teleport(HERO, Affine2::from_scale(v(bad, 1.0))).is_err());
        assert!(
            world.set_mover(HERO, Some(Mover2d::default().with_velocity(v(0.0, bad)))).is_err()
        );
    }
    assert_eq!(yard.steps(2), v(1.0, 2.0));
}

#[test]
fn wild_queries_and_speeds_neither_panic_nor_hang() {
    let mut yard = Yard::default();
    let vast = Geometry2d::tiles(UVec2::splat(100_000), Vec2::ONE, |cell| cell.y == 0).unwrap();
    yard.world.insert(1, vast, at(-50.0, -5.0), Collider2d::default()).unwrap();
    let (disc, all) = (Geometry2d::new(&circle(1.0)).unwrap(), Filter2d::default());
    for bad in BAD {
        assert_eq!(yard.world.cast_ray(v(bad, 0.0), Vec2::NEG_Y, 10.0, all), None);
        assert_eq!(yard.world.cast_ray(Vec2::ZERO, v(bad, 0.0), 10.0, all), None);
        assert_eq!(yard.world.cast_ray(Vec2::ZERO, Vec2::ONE, bad, all), None);
        assert_eq!(yard.world.cast_shape(&disc, at(0.0, bad), Vec2::NEG_Y, 10.0, all), None);
        assert!(yard.world.at_point(v(bad, bad), all).is_empty());
    }
    assert_eq!(yard.world.cast_ray(Vec2::ZERO, Vec2::ZERO, 10.0, all), None);
    let mut yard = yard.hero(&circle(0.5), at(0.0, 0.0), Vec2::splat(-1e9));
    (0..5).for_each(|_| yard.world.step(1e6).unwrap());
    assert!(yard.place().is_finite() && yard.world.mover(HERO).unwrap().validate().is_ok());
}
