//! Each fast path against the general one, and the general one against a search over directions.

use windback_math::{Rng, Vec3};

use super::*;
use crate::numeric::{Rotation, to_local};

const MARGIN: f32 = 0.3;

fn random(rng: &mut Rng, form: usize, position: Vec3) -> Posed<'static> {
    let half_size = rng.point(Vec3::splat(0.1), Vec3::ONE);
    let (radius, half_height) = (0.5 * half_size.x, half_size.y);
    let convex = [
        Convex::Sphere { radius },
        Convex::Capsule { radius, half_height },
        Convex::Box { half_size },
        Convex::Cylinder { radius, half_height },
    ][form];
    // Shapes that line up exactly are the degenerate cases, and the commonest in games.
    let turned = Rotation::normalize(rng.rotation()).0;
    Posed {
        convex,
        axes: if rng.chance(0.3) { Mat3::IDENTITY } else { turned.to_matrix() },
        position,
    }
}

fn pairs(forms: usize) -> impl Iterator<Item = (Posed<'static>, Posed<'static>)> {
    let mut rng = Rng::new(11);
    (0..1000 * forms * forms).map(move |index| {
        let direction = if rng.chance(0.2) { Vec3::Y } else { rng.direction() };
        let place = direction * rng.range(0.0..2.0);
        (
            random(&mut rng, index % forms, Vec3::ZERO),
            random(&mut rng, index / forms % forms, place),
        )
    })
}

/// The room between two shapes along a direction.
fn gap_along(a: &Posed, b: &Posed, direction: Vec3) -> f32 {
    let half_width = |posed: &Posed| {
        let local = to_local(&posed.axes, direction).abs();
        match posed.convex {
            Convex::Sphere { radius } => radius,
            Convex::Capsule { radius, half_height } => radius + local.y * half_height,
            Convex::Box { half_size } => local.dot(half_size),
            Convex::Cylinder { radius, half_height } => {
                local.y * half_height + local.with_y(0.0).length() * radius
            }
            _ => unreachable!(),
        }
    };
    (b.position - a.position).dot(direction) - half_width(a) - half_width(b)
}

/// How far a point is outside a core.
fn outside(posed: &Posed, point: Vec3) -> f32 {
    let local = to_local(&posed.axes, point - posed.position).abs();
    let beyond = match posed.convex {
        Convex::Sphere { .. } => local,
        Convex::Capsule { half_height, .. } => local - Vec3::Y * half_height,
        Convex::Box { half_size } => local - half_size,
        Convex::Cylinder { radius, half_height } => {
            Vec3::new(local.with_y(0.0).length() - radius, local.y - half_height, 0.0)
        }
        _ => unreachable!(),
    };
    beyond.max(Vec3::ZERO).length()
}

fn deepest(a: &Posed, b: &Posed, patch: &Patch) -> f32 {
    let distances = patch.points().iter().map(|point| point.distance);
    distances.fold(f32::INFINITY, f32::min) - a.convex.skin() - b.convex.skin()
}

#[test]
fn the_fast_paths_agree_with_gjk_and_epa() {
    let (mut overlapping, mut apart, mut grazing) = (0, 0, 0);
    for (a, b) in pairs(3) {
        let skins = a.convex.skin() + b.convex.skin();
        let (mut fast, mut slow) =
            (Patch::default(), Patch { limit: MARGIN + skins, ..Patch::default() });
        let (gap, true_gap) =
            (collide(&a, &b, MARGIN, &mut fast), general(&a, &b, &mut slow) - skins);
        let context = format!("{gap} against {true_gap} for {a:?} and {b:?}");
        if true_gap > MARGIN {
            assert!(gap > 0.0, "{context}");
        } else if fast.points().is_empty() {
            assert!(skins == 0.0 && true_gap > -1e-3, "{context}");
            grazing += 1;
        } else {
            assert!((deepest(&a, &b, &fast) - true_gap).abs() < 2e-3, "{context}");
            assert!((deepest(&a, &b, &slow) - true_gap).abs() < 2e-3, "{context}");
            assert!((gap_along(&a, &b, fast.normal) - true_gap).abs() < 2e-3, "{context}");
            *if true_gap < 0.0 { &mut overlapping } else { &mut apart } += 1;
        }
    }
    assert!(overlapping > 2000 && apart > 1000 && grazing < 10);
}

#[test]
fn no_direction_parts_two_shapes_better_than_the_normal_and_points_lie_on_both() {
    let mut rng = Rng::new(5);
    let directions: Vec<Vec3> = (0..200).map(|_| rng.direction()).collect();
    for (a, b) in pairs(4) {
        let mut patch = Patch::default();
        let gap = collide(&a, &b, MARGIN, &mut patch);
        let best = directions.iter().map(|&way| gap_along(&a, &b, way)).fold(f32::MIN, f32::max);
        let context = format!("{gap} against {best} for {a:?} and {b:?}: {:?}", patch.points());
        if patch.points().is_empty() {
            assert!(gap > -1e-3, "{context}");
            continue;
        }
        // A cylinder's rim is rounded by up to a centimetre.
        assert!(gap_along(&a, &b, patch.normal) > best - 0.01, "{context}");
        assert!(
            (deepest(&a, &b, &patch) - gap_along(&a, &b, patch.normal)).abs() < 0.01,
            "{context}"
        );
        for point in patch.points() {
            assert!(outside(&a, point.on_a).max(outside(&b, point.on_b)) < 2e-3, "{context}");
        }
    }
}

#[test]
fn flat_contacts_get_enough_points_to_rest_on() {
    let cube = Convex::Box { half_size: Vec3::splat(0.5) };
    let capsule = Convex::Capsule { radius: 0.5, half_height: 0.4 };
    let cylinder = Convex::Cylinder { radius: 0.5, half_height: 0.4 };
    for (other, side, points) in [
        (cube, Vec3::Y, 4),
        (capsule, Vec3::X, 2),
        (cylinder, Vec3::X, 2),
        (cylinder, Vec3::Y * 0.9, 8),
    ] {
        let at = |convex, position| Posed { convex, axes: Mat3::IDENTITY, position };
        for base in [cube, other] {
            let mut patch = Patch::default();
            collide(&at(base, Vec3::ZERO), &at(other, side), 0.2, &mut patch);
            assert_eq!(patch.points().len(), points, "{other:?} on {base:?}");
        }
    }
}
