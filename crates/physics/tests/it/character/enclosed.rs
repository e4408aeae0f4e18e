//! Random moves in a closed cave, checked against every triangle by other methods than the
//! controller's.

use windback_math::glam::DMat3;
use windback_math::{DVec3, Rng};

use super::*;

const MOVES: usize = 100_000;
const RINGS: u32 = 12;
const SECTORS: u32 = 20;

/// A ball whose vertices lie anywhere from 3 to 9 m from its centre: all spikes and creases.
fn cave(rng: &mut Rng) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let mut vertices = vec![Vec3::Y * 5.0, Vec3::Y * -5.0];
    for ring in 1..RINGS {
        let (across, along) = scalar::sin_cos(std::f32::consts::PI * ring as f32 / RINGS as f32);
        for sector in 0..SECTORS {
            let direction =
                heading(360.0 * sector as f32 / SECTORS as f32) * across + Vec3::Y * along;
            // Most are near the same radius, which leaves ground to walk on and steps to climb.
            let radius = if rng.chance(0.3) { rng.range(3.0..9.0) } else { rng.range(5.7..6.3) };
            vertices.push(direction * radius);
        }
    }
    let at = |ring: u32, sector: u32| match ring {
        0 => 0,
        RINGS => 1,
        _ => 2 + (ring - 1) * SECTORS + sector % SECTORS,
    };
    let cells = (0..RINGS).flat_map(|ring| (0..SECTORS).map(move |sector| (ring, sector)));
    let triangles = cells.flat_map(|(ring, sector)| {
        let [a, b] = [at(ring, sector), at(ring, sector + 1)];
        let [c, d] = [at(ring + 1, sector), at(ring + 1, sector + 1)];
        [[a, b, c], [c, b, d]]
    });
    (vertices, triangles.collect())
}

/// From the origin, by the triangle's normal equations and then its sides.
fn distance([a, b, c]: [DVec3; 3]) -> f64 {
    let (u, v) = (b - a, c - a);
    let determinant = u.dot(u) * v.dot(v) - u.dot(v) * u.dot(v);
    let s = (u.dot(v) * v.dot(a) - v.dot(v) * u.dot(a)) / determinant;
    let t = (u.dot(v) * u.dot(a) - u.dot(u) * v.dot(a)) / determinant;
    if determinant > 1e-12 && s >= 0.0 && t >= 0.0 && s + t <= 1.0 {
        return (a + u * s + v * t).length();
    }
    let side = |from: DVec3, to: DVec3| {
        let share = from.dot(from - to) / from.distance_squared(to).max(1e-30);
        from.lerp(to, share.clamp(0.0, 1.0)).length()
    };
    side(a, b).min(side(b, c)).min(side(c, a))
}

/// The gap from a triangle, in the character's own frame, to the capsule: the least over its axis,
/// along which the distance is convex.
fn capsule_gap(corners: [DVec3; 3]) -> f64 {
    let at = |y: f64| distance(corners.map(|corner| corner - DVec3::Y * y));
    if at(0.0) > 0.95 {
        return f64::INFINITY;
    }
    let (mut low, mut high) = (-0.5, 0.5);
    for _ in 0..14 {
        let middle = (low + high) / 2.0;
        if at(middle - 1e-7) < at(middle + 1e-7) { high = middle } else { low = middle }
    }
    at(low) - 0.4
}

/// No more than the gap to the ellipsoid.
fn ellipsoid_gap(corners: [DVec3; 3]) -> f64 {
    (distance(corners.map(|corner| corner / DVec3::new(0.4, 0.9, 0.4))) - 1.0) * 0.4
}

/// Whether a ray from the origin passes through a triangle.
fn is_crossed([a, b, c]: [DVec3; 3]) -> bool {
    let ray = DVec3::new(0.3217, 0.8411, 0.4349);
    let volume = a.dot(b.cross(c));
    [a.cross(b), b.cross(c), c.cross(a)].iter().all(|side| side.dot(ray) * volume > 0.0)
}

fn wander(shape: Shape, gap: fn([DVec3; 3]) -> f64, seed: u64) {
    let mut rng = Rng::new(seed);
    let (vertices, indices) = cave(&mut rng);
    let triangles: Vec<[DVec3; 3]> =
        indices.iter().map(|corners| corners.map(|at| vertices[at as usize].as_dvec3())).collect();
    let mut bench = scene([BodyDescriptor::fixed(Shape::mesh(vertices, indices).unwrap())]);
    let id = bench.put(BodyDescriptor::kinematic(shape));
    let mut walker = Walker { bench, id, character: Character::default(), velocity: Vec3::ZERO };

    let (mut least, mut grounded, mut blocked, mut way) = (f64::INFINITY, 0, 0, 0.0);
    let (mut velocity, mut last) = (Vec3::ZERO, Vec3::ZERO);
    for index in 0..MOVES {
        // Holding a velocity for a few moves drives it to the very end of a crease.
        if rng.chance(0.4) {
            let speed = if rng.chance(0.6) { rng.range(0.0..200.0) } else { rng.range(0.0..8.0) };
            velocity = rng.direction() * speed;
        }
        // Up changes only in the open, where there is room to turn.
        if last.length() < 1.5 && rng.chance(0.1) {
            walker.character.up = rng.direction();
        }
        let moved = walker.travel(velocity);
        if index % 16 == 0 {
            walker.bench.tick();
        }

        let (center, mut crossings) = (moved.position.as_dvec3(), 0);
        let to_own = DMat3::from_quat(moved.rotation.as_dquat().normalize()).transpose();
        for corners in triangles.iter().map(|corners| corners.map(|corner| corner - center)) {
            crossings += usize::from(is_crossed(corners));
            let [a, b, c] = corners;
            if a.min(b).min(c).max_element() < 1.0 && a.max(b).max(c).min_element() > -1.0 {
                least = least.min(gap(corners.map(|corner| to_own * corner)));
            }
        }
        assert!(crossings % 2 == 1, "move {index} escaped: {moved:?}");
        assert!(
            least > 0.0 && !moved.is_stuck,
            "move {index} ended {least} from a triangle: {moved:?}"
        );
        grounded += usize::from(moved.ground.is_some());
        blocked += usize::from(!moved.hits.is_empty());
        way += moved.position.distance(std::mem::replace(&mut last, moved.position));
    }
    println!(
        "least gap {least} m; {blocked} moves hit, {grounded} ended on ground; {way} m in all"
    );
    // It must have been to the walls, and not stayed wedged in one.
    assert!(
        least < 0.011 && blocked > MOVES / 4 && grounded > MOVES / 20 && way > 0.3 * MOVES as f32
    );
}

#[test]
fn a_capsule_never_enters_or_leaves_a_closed_mesh_in_100_000_moves_at_up_to_200_m_s() {
    wander(figures()[0].clone(), capsule_gap, 1);
}

#[test]
fn an_ellipsoid_never_enters_or_leaves_a_closed_mesh_in_100_000_moves_at_up_to_200_m_s() {
    wander(figures()[1].clone(), ellipsoid_gap, 2);
}
