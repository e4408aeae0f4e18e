//! The triangle mesh, on a terrain of 256 x 256 cells of 1 m.

use parry3d::math::{Pose, Vector};
use parry3d::query::{self, DefaultQueryDispatcher, RayCast, ShapeCastOptions};
use parry3d::shape::{Ball, CompositeShapeRef, TriMesh};
use peers_harness::{Pairs, Row, seconds};
use windback_math::scalar::{cos, sin};
use windback_math::{Ray, Rng, Sphere, Vec3};
use windback_spatial::TriangleMesh;

use crate::{PAIRS, to_parry};

const CELLS: u32 = 256;

/// A distance in metres and a normal.
type Answer = Option<(f32, [f32; 3])>;

fn ground(x: f32, z: f32) -> Vec3 {
    Vec3::new(x, 4.0 * sin(0.05 * x) * cos(0.07 * z) + 0.5 * sin(0.9 * x) * sin(0.8 * z), z)
}

fn above_ground(rng: &mut Rng, height: f32) -> Vec3 {
    let mut place = || rng.range(1.0..CELLS as f32 - 1.0);
    ground(place(), place()) + Vec3::Y * height
}

fn terrain() -> (Vec<Vec3>, Vec<Vector>, Vec<[u32; 3]>) {
    let row = CELLS + 1;
    let vertices: Vec<Vec3> =
        (0..row * row).map(|at| ground((at % row) as f32, (at / row) as f32)).collect();
    let corners = (0..CELLS * CELLS).map(|cell| cell / CELLS * row + cell % CELLS);
    let indices = corners.flat_map(|at| [[at, at + row, at + 1], [at + 1, at + row, at + row + 1]]);
    (vertices.clone(), vertices.into_iter().map(to_parry).collect(), indices.collect())
}

fn meshes() -> (TriangleMesh, TriMesh) {
    let (ours, theirs, indices) = terrain();
    (TriangleMesh::new(ours, indices.clone()).unwrap(), TriMesh::new(theirs, indices).unwrap())
}

pub(crate) fn build(name: &str) -> Row {
    let (our_vertices, their_vertices, indices) = terrain();
    let ours = || {
        let (vertices, indices) = (our_vertices.clone(), indices.clone());
        seconds(|| TriangleMesh::new(vertices, indices).unwrap())
    };
    let theirs = || {
        let (vertices, indices) = (their_vertices.clone(), indices.clone());
        seconds(|| TriMesh::new(vertices, indices).unwrap())
    };
    let note = format!("{} triangles", indices.len());
    Pairs::sample(PAIRS, ours, theirs).scaled(1e3).row(name, "ms").with_note(note)
}

pub(crate) fn rays_down(name: &str) -> Row {
    rays(name, |rng| Ray::new(above_ground(rng, 0.0).with_y(10.0), Vec3::NEG_Y))
}

/// From eye height, on any bearing, up to 6 degrees below level.
pub(crate) fn grazing_rays(name: &str) -> Row {
    rays(name, |rng| {
        let level = rng.direction().with_y(0.0).normalize();
        Ray::new(above_ground(rng, 1.7), level.with_y(rng.range(-0.1..0.0)))
    })
}

fn rays(name: &str, ray: impl Fn(&mut Rng) -> Ray) -> Row {
    const REACH: f32 = 100.0;
    let ((ours, theirs), mut rng) = (meshes(), Rng::new(1));
    let rays: Vec<Ray> = (0..50_000).map(|_| ray(&mut rng)).collect();
    compare(
        name,
        &rays,
        |&ray| ours.cast_ray(ray, REACH).map(|hit| (hit.distance, hit.normal.to_array())),
        |ray| {
            let ray = query::Ray::new(to_parry(ray.origin), to_parry(ray.direction));
            let hit = theirs.cast_local_ray_and_get_normal(&ray, REACH, true)?;
            Some((hit.time_of_impact, hit.normal.to_array()))
        },
    )
}

/// Each ball starts clear of the ground and drops far enough to meet it.
pub(crate) fn swept_balls(name: &str) -> Row {
    const RADIUS: f32 = 0.5;
    const DROP: f32 = 0.5;
    let ((ours, theirs), mut rng) = (meshes(), Rng::new(2));
    let centers: Vec<Vec3> = (0..10_000).map(|_| above_ground(&mut rng, 0.8)).collect();
    let (ball, motion) = (Ball::new(RADIUS), Vec3::NEG_Y * DROP);
    compare(
        name,
        &centers,
        |&center| {
            let hit = ours.sweep_sphere(Sphere::new(center, RADIUS), motion)?;
            Some((hit.time * DROP, hit.normal.to_array()))
        },
        |&center| {
            let (_, hit) = CompositeShapeRef(&theirs).cast_shape(
                &DefaultQueryDispatcher,
                &Pose::from_translation(to_parry(center)),
                to_parry(motion),
                &ball,
                ShapeCastOptions::with_max_time_of_impact(1.0),
            )?;
            Some((hit.time_of_impact * DROP, hit.normal1.to_array()))
        },
    )
}

/// Times both sides, once their answers are seen to agree to 1 mm and 3 degrees. One in a thousand
/// may differ: where two triangles are met at almost the same time, either is a fair answer.
fn compare<Q>(
    name: &str,
    queries: &[Q],
    ours: impl Fn(&Q) -> Answer,
    theirs: impl Fn(&Q) -> Answer,
) -> Row {
    let agrees = |query: &&Q| match (ours(query), theirs(query)) {
        (Some(a), Some(b)) => (a.0 - b.0).abs() < 1e-3 && Vec3::from(a.1).dot(b.1.into()) > 0.9986,
        (a, b) => a == b,
    };
    let count = queries.len();
    let differing = count - queries.iter().filter(agrees).count();
    assert!(differing * 1000 <= count, "{differing} of {count} answers differ in \"{name}\"");
    let hits = queries.iter().filter_map(&ours).count();

    let time = |ask: &dyn Fn(&Q) -> Answer| {
        seconds(|| queries.iter().filter_map(ask).map(|hit| hit.0 + hit.1[1]).sum::<f32>())
    };
    let pairs = Pairs::sample(PAIRS, || time(&ours), || time(&theirs));
    let note = format!("{hits} of {count} hit, {differing} differ");
    pairs.scaled(1e9 / count as f64).row(name, "ns").with_note(note)
}
