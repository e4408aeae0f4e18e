//! Walls, corners, ceilings and seams.

use super::*;
use crate::bench::{assert_close, assert_near, floor};

#[test]
fn it_falls_and_stands_a_skin_above_the_floor() {
    let mut bench = Bench::new();
    let floor = bench.put(floor().with_user_data(7));
    for mut walker in walkers(&bench, Vec3::Y * 3.0) {
        let moved = walker.land();
        let ground = moved.ground.unwrap();
        assert_eq!((ground.body, ground.user_data, moved.velocity), (floor, 7, Vec3::ZERO));
        assert_eq!(moved.hits, [ground]);
        assert_close(ground.normal, Vec3::Y, 1e-6);
        assert_close(ground.point, Vec3::ZERO, 1e-4);
        assert_close(moved.position, Vec3::Y * HEIGHT, 1e-5);
        assert_eq!(moved.position, walker.position());
    }
}

#[test]
fn it_slides_along_a_wall_with_the_part_of_its_velocity_that_is_along_it() {
    for wall in [slab([1.0, 0.0, -50.0], [2.0, 3.0, 50.0]), profile(&[[1.0, 0.0], [1.0, 3.0]])] {
        for mut walker in walkers(&scene([floor(), wall]), Vec3::ZERO) {
            let path = walker.walk(Vec3::new(3.0, 0.0, 4.0), 120);
            assert_close(walker.foot(), Vec3::new(1.0 - RADIUS, 0.0, 8.0), 1e-4);
            assert_close(path[119].velocity, Vec3::Z * 4.0, 1e-4);
            assert_close(path[119].wall.unwrap().normal, Vec3::NEG_X, 1e-5);
            assert_grounded(&path);
            assert!(path[0].wall.is_none() && path.iter().all(|moved| moved.ceiling.is_none()));
        }
    }
}

#[test]
fn it_comes_to_rest_in_a_corner_of_any_angle_and_walks_out_again() {
    for half_angle in [5.0f32, 15.0, 45.0, 70.0] {
        let wall = |side: f32| {
            let along = heading(180.0 + side * half_angle);
            let shape = Shape::cuboid(Vec3::new(40.0, 6.0, 0.001)).unwrap();
            BodyDescriptor::fixed(shape)
                .with_position(along * 19.0)
                .with_rotation(turn(Vec3::Y, -side * half_angle.to_radians()))
        };
        let depth = (RADIUS + 0.0005) / heading(half_angle).z;
        let bench = scene([floor(), wall(1.0), wall(-1.0)]);
        for mut walker in walkers(&bench, Vec3::new(-8.0, 0.0, 0.1)) {
            let path = walker.walk(heading(10.0) * 8.0, 240);
            assert_still(&path[200..]);
            assert_close(walker.foot(), Vec3::X * -depth, 2e-3);
            assert_close(walker.velocity, Vec3::ZERO, 1e-4);
            walker.walk(Vec3::X * -6.0, 10);
            assert_close(walker.foot(), Vec3::X * (-depth - 1.0), 2e-3);
        }
    }
}

#[test]
fn it_falls_freely_down_a_corner_that_it_presses_into() {
    let walls = [
        slab([RADIUS, -50.0, -5.0], [2.0, 5.0, 5.0]),
        slab([-5.0, -50.0, RADIUS], [5.0, 5.0, 2.0]),
    ];
    for mut walker in walkers(&scene(walls), Vec3::ZERO) {
        walker.walk(Vec3::new(5.0, 0.0, 3.0), 60);
        assert_close(walker.velocity, Vec3::Y * -G, 1e-3);
        assert_close(walker.foot(), Vec3::Y * (-G * 61.0 / 120.0), 1e-3);
    }
}

#[test]
fn a_ceiling_ends_a_jump_but_not_a_run() {
    for mut walker in
        walkers(&scene([floor(), slab([-9.0, 2.2, -9.0], [9.0, 3.0, 9.0])]), Vec3::ZERO)
    {
        walker.tick_at(Vec3::new(2.0, 6.0, 0.0));
        let bump = (0..20).map(|_| walker.coast()).find(|moved| moved.ceiling.is_some()).unwrap();
        assert_close(bump.velocity, Vec3::X * 2.0, 1e-5);
        assert_near(bump.position.y, 2.2 - HEIGHT, 1e-5);
        assert!(bump.wall.is_none() && bump.ground.is_none());
    }
}

#[test]
fn it_stops_calmly_where_a_roof_slopes_down_to_the_floor() {
    for mut walker in walkers(&scene([floor(), profile(&[[0.0, 2.5], [10.0, 0.0]])]), Vec3::ZERO) {
        let path = walker.walk(Vec3::X * 5.0, 90);
        assert_still(&path[60..]);
        assert_grounded(&path);
        assert_near(walker.foot().y, 0.0, 1e-4);
        assert!(path[89].ceiling.is_some());
        let start = walker.foot();
        walker.walk(Vec3::new(5.0, 0.0, 3.0), 60);
        assert_close(walker.foot(), start + Vec3::Z * 3.0, 1e-3);
    }
}

#[test]
fn seams_between_flush_boxes_and_meshes_cannot_be_felt() {
    let cells = || (-2..40).map(|index| (index as f32 * 0.7, (index + 1) as f32 * 0.7));
    let boxes = cells().flat_map(|(from, to)| {
        [slab([from, -1.0, -3.0], [to, 0.0, 3.0]), slab([from, 0.0, 1.0], [to, 3.0, 2.0])]
    });
    let meshes = cells().flat_map(|(from, to)| {
        let wall =
            [[from, 0.0], [to, 0.0], [to, 3.0], [from, 3.0]].map(|[x, y]| Vec3::new(x, y, 1.0));
        let wall = Shape::mesh(wall.to_vec(), vec![[0, 1, 2], [0, 2, 3]]).unwrap();
        [profile(&[[from, 0.0], [to, 0.0]]), BodyDescriptor::fixed(wall)]
    });
    for bench in [scene(boxes), scene(meshes)] {
        for speed in [0.3, 4.0, 25.0] {
            for mut walker in walkers(&bench, Vec3::Z * (1.0 - RADIUS)) {
                let path =
                    walker.walk(Vec3::new(speed, 0.0, 2.0), if speed < 1.0 { 200 } else { 60 });
                strides(&path).for_each(|it| assert_close(it, Vec3::X * speed * DT, 2e-5));
                path.iter().for_each(|it| {
                    assert_close(it.velocity, Vec3::X * speed, 1e-4 * (10.0 + speed))
                });
                assert_grounded(&path);
            }
        }
    }
}

#[test]
fn it_slides_round_a_pillar() {
    let pillar = BodyDescriptor::fixed(Shape::cylinder(1.0, 3.0).unwrap());
    for mut walker in walkers(&scene([floor(), pillar]), Vec3::new(-3.0, 0.0, 0.2)) {
        let path = walker.walk(Vec3::X * 4.0, 180);
        assert!(walker.foot().x > 3.0, "{}", walker.foot());
        assert_near(walker.foot().z, 1.0 + RADIUS, 0.03);
        assert!(
            strides(&path)
                .all(|stride| stride.x > 0.0 && stride.z > -1e-4 && stride.y.abs() < 1e-4)
        );
    }
}

#[test]
fn no_speed_takes_it_through_a_thin_wall() {
    let bench = scene([floor(), profile(&[[5.0, 0.0], [5.0, 9.0]])]);
    for speed in [500.0, 1e5] {
        for foot in [Vec3::ZERO, Vec3::Y] {
            for mut walker in walkers(&bench, foot) {
                assert_near(walker.travel(Vec3::X * speed).position.x, 5.0 - RADIUS, 1e-4);
            }
        }
    }
}
