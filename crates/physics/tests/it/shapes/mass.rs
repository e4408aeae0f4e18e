//! Mass and inertia against closed forms.

use std::f32::consts::PI;

use windback_math::{Mat3, Rng};
use windback_physics::{BodyDescriptor, Part, Shape, Vec3};

use super::*;
use crate::bench::*;

/// Checks a shape by how it takes blows, given its inertia about its centre of mass.
#[track_caller]
fn assert_weighs(shape: Shape, mass: f32, centre: Vec3, inertia: Mat3) {
    assert_close(shape.center_of_mass(), centre, 1e-4);
    for axis in Vec3::AXES {
        let mut bench = Bench::weightless();
        let id = bench.put(BodyDescriptor::dynamic(shape.clone()));
        bench.apply_impulse(id, axis * mass).unwrap();
        bench.apply_angular_impulse(id, inertia * axis).unwrap();
        assert_close(bench.of(id).angular_velocity, axis, 1e-3);
        bench.apply_angular_impulse(id, inertia * -axis).unwrap();
        assert_close(bench.of(id).velocity, axis, 1e-3);
    }
}

fn moments(mass: f32, squares: Vec3) -> Mat3 {
    Mat3::from_diagonal((squares.element_sum() - squares) * mass)
}

#[test]
fn an_ellipsoid_has_a_fifth_of_its_radii_squared() {
    let (radii, mass) = (Vec3::new(1.0, 2.0, 3.0), 8.0 * PI);
    let inertia = moments(mass, radii * radii / 5.0);
    assert_weighs(Shape::ellipsoid(radii).unwrap(), mass, Vec3::ZERO, inertia);
}

#[test]
fn a_box_weighs_the_same_as_a_hull_as_a_part_and_in_nested_halves_at_any_pose() {
    let (mut rng, size) = (Rng::new(4), Vec3::new(1.0, 2.0, 3.0));
    for _ in 0..10 {
        let (turn, place) = (rng.rotation(), rng.direction() * 3.0);
        let axes = Mat3::from_quat(turn);
        let inertia = axes * moments(6.0, size * size / 12.0) * axes.transpose();
        let points: Vec<Vec3> = corners(size).iter().map(|&at| turn * at + place).collect();
        let half = |side: f32| slab(size.with_y(1.0), Vec3::Y * side);
        let posed = |shape| {
            Shape::compound([Part::new(shape).with_position(place).with_rotation(turn)]).unwrap()
        };
        let hull = Shape::convex_hull(&points).unwrap();
        assert_weighs(Shape::compound([Part::new(hull.clone())]).unwrap(), 6.0, place, inertia);
        assert_weighs(hull, 6.0, place, inertia);
        assert_weighs(posed(Shape::cuboid(size).unwrap()), 6.0, place, inertia);
        assert_weighs(
            posed(Shape::compound([half(0.5), half(-0.5)]).unwrap()),
            6.0,
            place,
            inertia,
        );
    }
}

#[test]
fn a_cubes_corner_has_its_products_of_inertia() {
    let shape = Shape::convex_hull(&[Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z]).unwrap();
    let (along, across) = (1.0 / 80.0, 1.0 / 480.0);
    let columns = Vec3::AXES.map(|axis| axis * (along - across) + across);
    let inertia = Mat3::from_cols(columns[0], columns[1], columns[2]);
    assert_weighs(shape, 1.0 / 6.0, Vec3::splat(0.25), inertia);
}

#[test]
fn a_dense_part_draws_the_centre_of_mass() {
    let head = slab(Vec3::ONE, Vec3::X * 4.0).with_relative_density(3.0);
    let hammer = Shape::compound([slab(Vec3::ONE, Vec3::ZERO), head]).unwrap();
    assert_near(hammer.volume(), 2.0, 1e-6);
    let inertia = moments(4.0, Vec3::splat(1.0 / 12.0)) + moments(9.0 + 3.0, Vec3::X);
    assert_weighs(hammer, 4.0, Vec3::X * 3.0, inertia);
}
