use std::f64::consts::PI;

use windback_content::{Mesh, MeshError};
use windback_math::{Primitive, Vec2, Vec3, Vec4};

use crate::assert_near;

const SHAPES: [(Primitive, f64); 5] = [
    (Primitive::Box { size: Vec3::new(1.0, 2.0, 3.0) }, 22.0),
    (Primitive::Sphere { radius: 2.0 }, 16.0 * PI),
    (Primitive::Capsule { radius: 0.5, half_height: 1.0 }, 3.0 * PI),
    (Primitive::Cylinder { radius: 1.0, half_height: 1.5 }, 8.0 * PI),
    (Primitive::Plane { size: Vec2::new(2.0, 5.0) }, 10.0),
];

#[test]
fn shapes_have_the_area_volume_and_bounds_of_geometry() {
    for (shape, area) in SHAPES {
        let mesh = Mesh::from(shape);
        assert_near(mesh.area(), area, area * 0.01);
        // By the divergence theorem; it is right only for a closed surface that faces outward.
        let volume: f32 = mesh.triangles().map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum();
        assert_near(volume, shape.volume(), f64::from(shape.volume()) * 0.02);
        assert!(mesh.bounds().min.abs_diff_eq(shape.bounds().min, 1e-5), "{shape:?}");
        assert!(mesh.bounds().max.abs_diff_eq(shape.bounds().max, 1e-5), "{shape:?}");
    }
}

#[test]
fn a_shapes_normals_and_tangents_agree_with_those_computed_from_its_triangles() {
    for (shape, _) in SHAPES {
        let mesh = Mesh::from(shape);
        let twin = Mesh::builder(mesh.positions()).uvs(mesh.uvs()).indices(mesh.indices());
        let twin = twin.build().unwrap();
        for (&given, &computed) in mesh.indices().iter().zip(twin.indices()) {
            let (given, computed) = (given as usize, computed as usize);
            assert!(mesh.normals()[given].dot(twin.normals()[computed]) > 0.99, "{shape:?}");
            let (given, computed) = (mesh.tangents()[given], twin.tangents()[computed]);
            assert!(given.truncate().dot(computed.truncate()) > 0.98, "{shape:?}");
            assert_eq!(given.w, computed.w, "{shape:?}");
        }
    }
}

#[test]
fn nonsense_sizes_give_an_empty_surface() {
    for bad in [0.0, -1.0, f32::NAN, f32::INFINITY, f32::MAX] {
        for shape in [
            Primitive::Box { size: Vec3::splat(bad) },
            Primitive::Sphere { radius: bad },
            Primitive::Capsule { radius: bad, half_height: bad },
            Primitive::Cylinder { radius: bad, half_height: 1.0 },
        ] {
            assert_eq!(Mesh::from(shape).area(), 0.0, "{shape:?}");
        }
    }
}

/// Two triangles that share the edge from vertex 0 to vertex 1, bent by `degrees`.
fn hinge(degrees: f32) -> Mesh {
    let (sin, cos) = windback_math::scalar::sin_cos(degrees.to_radians());
    let positions = [Vec3::ZERO, Vec3::Y, Vec3::NEG_X, Vec3::new(cos, 0.0, -sin)];
    Mesh::builder(positions).indices([0, 1, 2, 0, 3, 1]).build().unwrap()
}

#[test]
fn computed_normals_are_smooth_over_gentle_bends_and_split_at_sharp_ones() {
    let gentle = hinge(30.0);
    assert_eq!(gentle.positions().len(), 4);
    assert_near(gentle.normals()[0].angle_between(Vec3::Z).to_degrees(), 15.0, 0.05);

    let sharp = hinge(90.0);
    assert_eq!(sharp.positions().len(), 6);
    for (corner, &index) in sharp.indices().iter().enumerate() {
        let expected = if corner < 3 { Vec3::Z } else { Vec3::X };
        assert!(sharp.normals()[index as usize].abs_diff_eq(expected, 1e-6));
    }
}

#[test]
fn given_normals_are_kept_and_unusable_ones_replaced() {
    let normals = [Vec3::X * 3.0, Vec3::ZERO, Vec3::NAN];
    let mesh = Mesh::builder([Vec3::ZERO, Vec3::X, Vec3::Y]).normals(normals).build().unwrap();
    assert_eq!(mesh.normals(), [Vec3::X, Vec3::Z, Vec3::Z]);
    for (tangent, normal) in mesh.tangents().iter().zip(mesh.normals()) {
        assert!(tangent.truncate().is_normalized() && tangent.truncate().dot(*normal).abs() < 1e-6);
    }
}

#[test]
fn tangents_turn_round_where_a_texture_is_mirrored() {
    // Seen from +Z, u grows away from the shared edge on both sides, and the picture is upright.
    let uvs = [Vec2::Y, Vec2::ZERO, Vec2::ONE, Vec2::ONE];
    let positions = [Vec3::ZERO, Vec3::Y, Vec3::NEG_X, Vec3::X];
    let mesh = Mesh::builder(positions).uvs(uvs).indices([0, 1, 2, 0, 3, 1]).build().unwrap();
    for (corner, &index) in mesh.indices().iter().enumerate() {
        let side = if corner < 3 { -1.0 } else { 1.0 };
        let tangent = mesh.tangents()[index as usize];
        assert!(tangent.abs_diff_eq(Vec4::new(side, 0.0, 0.0, side), 1e-6), "{tangent}");
    }
}

#[test]
fn invalid_vertex_data_is_refused() {
    let triangle = || Mesh::builder([Vec3::ZERO, Vec3::X, Vec3::Y]);
    assert_eq!(
        triangle().indices([0, 1, 3]).build(),
        Err(MeshError::IndexOutOfRange { index: 3, vertices: 3 })
    );
    assert_eq!(triangle().indices([0, 1]).build(), Err(MeshError::PartialTriangle(2)));
    assert_eq!(
        triangle().normals([Vec3::Z]).build(),
        Err(MeshError::Length { attribute: "normals", expected: 3, found: 1 })
    );
    assert_eq!(
        Mesh::builder([Vec3::ZERO, Vec3::NAN, Vec3::Y]).build(),
        Err(MeshError::NotFinite { attribute: "positions", vertex: 1 })
    );
}

#[test]
fn bounds_leave_out_unused_vertices() {
    let positions = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::splat(9.0)];
    let mesh = Mesh::builder(positions).indices([0, 1, 2]).build().unwrap();
    assert_eq!(mesh.bounds().max, Vec3::new(1.0, 1.0, 0.0));
}
