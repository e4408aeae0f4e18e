//! What the constructors take, refuse and measure.

use std::f32::consts::PI;

use windback_math::Rng;
use windback_physics::{BodyDescriptor, Part, Primitive, Quat, Shape, Vec2, Vec3};

use super::*;
use crate::bad_input::assert_refused;
use crate::bench::*;

#[test]
fn bad_hulls_compounds_meshes_and_height_fields_are_refused() {
    let hull = |points: &[Vec3]| Shape::convex_hull(points);
    assert_refused(hull(&Vec3::AXES), "at least four points");
    assert_refused(hull(&[Vec3::ONE; 9]), "one plane");
    assert_refused(hull(&[0.0, 1.0, 2.0, 3.0].map(Vec3::splat)), "one plane");
    assert_refused(hull(&[Vec3::X, Vec3::Y, Vec3::Z, Vec3::splat(1.0 / 3.0)]), "one plane");
    assert_refused(hull(&[Vec3::X, Vec3::Y, Vec3::Z, Vec3::NAN]), "a hull's point is NaN");
    assert_refused(Shape::ellipsoid(Vec3::X), "an ellipsoid's radii is 0.0");

    assert_refused(Shape::mesh(Vec::new(), Vec::new()), "at least one triangle");
    assert_refused(Shape::mesh(Vec3::AXES.into(), vec![[0, 1, 3]]), "triangle 0 names vertex 3");
    assert_refused(Shape::mesh(vec![Vec3::NAN], vec![[0; 3]]), "vertex 0 must be finite");
    assert_refused(Shape::mesh(vec![Vec3::MAX], vec![[0; 3]]), "a mesh's vertex is");

    assert_refused(Shape::height_field(1, 4, &[0.0; 4], Vec2::ONE), "two rows and two columns");
    assert_refused(Shape::height_field(2, 3, &[0.0; 4], Vec2::ONE), "cannot have 4 heights");
    assert_refused(Shape::height_field(usize::MAX, 2, &[], Vec2::ONE), "cannot have 0 heights");
    assert_refused(Shape::height_field(2, 2, &[f32::NAN; 4], Vec2::ONE), "height is NaN");
    assert_refused(Shape::height_field(2, 2, &[0.0; 4], Vec2::X), "cell_size is 0.0");

    let (part, ground) = (slab(Vec3::ONE, Vec3::ZERO), sheet([1, 1], 1.0, |_, _| 0.0));
    let alone = |part: Part| Shape::compound([part]);
    assert_refused(Shape::compound([]), "at least one part");
    assert_refused(alone(Part::new(ground.clone())), "cannot be part of a compound");
    assert_refused(alone(part.clone().with_position(Vec3::NAN)), "Part.position is NaN");
    assert_refused(alone(part.clone().with_rotation(Quat::from_array([0.0; 4]))), "Part.rotation");
    assert_refused(alone(part.clone().with_relative_density(0.0)), "Part.relative_density");
    assert_refused(alone(part.clone().with_friction(-1.0)), "Part.friction");
    assert_refused(alone(part.with_restitution(2.0)), "Part.restitution");

    for shape in [ground.clone(), table(), prism(5, 1.0), Shape::capsule(1.0, 1.0).unwrap()] {
        assert_refused(shape.scaled(Vec3::NAN), "scale is NaN");
        assert!(shape.scaled(Vec3::new(1.0, 0.0, 1.0)).is_err());
    }
    assert_refused(Bench::new().add(BodyDescriptor::dynamic(ground)), "cannot be dynamic");
}

#[test]
fn a_hull_of_thousands_of_repeated_and_coplanar_points_is_the_box_that_they_fill() {
    let (mut rng, size) = (Rng::new(1), Vec3::new(1.0, 2.0, 3.0));
    for round in 0..20 {
        let (turn, place) = (rng.rotation(), rng.direction() * 10.0 * round as f32);
        let on_lattice = |_| (rng.point(-size, size) * 4.0).round() / 8.0;
        let mut points: Vec<Vec3> = (0..3000).map(on_lattice).collect();
        points.extend(corners(size));
        points.iter_mut().for_each(|point| *point = turn * *point + place);
        let hull = Shape::convex_hull(&points).unwrap();
        assert_near(hull.volume(), 6.0, 2e-3);
        assert_close(hull.center_of_mass(), place, 1e-3);
    }
}

#[test]
fn a_hull_holds_all_its_points_whatever_their_spread() {
    let mut rng = Rng::new(2);
    for _ in 0..200 {
        let stretch = Vec3::from([(); 3].map(|()| *rng.pick(&[0.01, 1.0, 100.0]).unwrap()));
        let (turn, count) = (rng.rotation(), 6 + rng.below(60));
        let points: Vec<Vec3> = (0..count).map(|_| turn * (rng.direction() * stretch)).collect();
        let bounds = Shape::convex_hull(&points).unwrap().local_bounds();
        let expected = windback_math::Aabb::from_points(points);
        assert_close(bounds.min, expected.min, 2e-4 * stretch.max_element());
        assert_close(bounds.max, expected.max, 2e-4 * stretch.max_element());
    }
    let ball: Vec<Vec3> = (0..20_000).map(|_| rng.direction()).collect();
    assert_near(Shape::convex_hull(&ball).unwrap().volume() / (4.0 / 3.0 * PI), 0.995, 0.005);
}

#[test]
fn a_scale_stretches_volume_centre_and_bounds_alike_for_every_kind() {
    let mut rng = Rng::new(3);
    let mut shapes = vec![
        Shape::sphere(0.5).unwrap(),
        Shape::ellipsoid(Vec3::new(0.2, 0.4, 0.5)).unwrap(),
        Shape::cuboid(Vec3::new(0.2, 0.4, 0.5)).unwrap(),
        Shape::capsule(0.3, 0.4).unwrap(),
        Shape::cylinder(0.3, 0.4).unwrap(),
        rock(&mut rng, 0.5),
        table(),
    ];
    let strewn = |shape: &Shape| {
        Part::new(shape.clone()).with_position(rng.direction()).with_rotation(rng.rotation())
    };
    shapes.push(Shape::compound(shapes.iter().map(strewn)).unwrap());
    shapes.push(sheet([3, 2], 0.5, |x, z| x * z + 1.0));
    shapes.push(Shape::height_field(2, 2, &[1.0, 2.0, 3.0, 4.0], Vec2::ONE).unwrap());
    let scales = [[2.0; 3], [-1.0, 1.0, 1.0], [-2.0; 3], [1.0, 3.0, 1.0], [0.5, -2.0, 3.0]];
    for (shape, scale) in shapes.iter().flat_map(|it| scales.map(|scale| (it, Vec3::from(scale)))) {
        let scaled = shape.scaled(scale).unwrap();
        // A hull lies a little inside the round shape that it stands for.
        let share = if scale.x.abs() == scale.y.abs() { 1e-4 } else { 0.03 };
        let volume = shape.volume() * scale.element_product().abs();
        assert_near(scaled.volume(), volume, share * volume);
        assert_close(scaled.center_of_mass(), shape.center_of_mass() * scale, share);
        let (before, after) = (shape.local_bounds(), scaled.local_bounds());
        assert_close(after.center(), before.center() * scale, share);
        assert_close(after.size(), before.size() * scale.abs(), 2.0 * share);
    }
}

#[test]
fn shapes_are_equal_by_content() {
    let oval = Shape::new(Primitive::Sphere { radius: 2.0 }, Vec3::new(1.0, -2.0, 1.0));
    assert_eq!(oval, Shape::ellipsoid(Vec3::new(2.0, 4.0, 2.0)));
    let ground = |height: f32| sheet([2, 2], 1.0, move |_, _| height);
    assert!(table() == table() && prism(5, 1.0) == prism(5, 1.0) && ground(0.0) == ground(0.0));
    assert!(prism(5, 1.0) != prism(6, 1.0) && ground(0.0) != ground(1.0));
    assert!(ground(0.0).scaled(Vec3::splat(2.0)).unwrap() != ground(0.0));
}
