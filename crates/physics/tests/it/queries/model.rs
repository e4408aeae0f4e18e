//! Shapes of every kind, each with a signed distance that owes nothing to the crate.

use windback_math::{DQuat, DVec2, DVec3, Rng};
use windback_physics::{Part, Quat, Shape, Vec3};

pub(crate) const KINDS: usize = 9;

#[derive(Clone)]
pub(crate) struct Model {
    pub(crate) shape: Shape,
    /// In the order of their indices, each with its pose in the shape.
    parts: Vec<(Solid, Vec3, Quat)>,
    /// Of a ball about its origin that holds it.
    radius: f64,
}

#[derive(Clone, Copy)]
enum Solid {
    Capsule { radius: f64, half_height: f64 },
    Box(DVec3),
    Cylinder { radius: f64, half_height: f64 },
    Ellipsoid(DVec3),
    Triangle([DVec3; 3]),
}

/// Rays see cylinders and ellipsoids as they are; the rest see a smaller core with a skin.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Edges {
    Exact,
    Rounded,
}

impl Model {
    /// The last two kinds are meshes.
    pub(crate) fn random(kind: usize, rng: &mut Rng) -> Self {
        let size = rng.point(Vec3::splat(0.3), Vec3::splat(1.2));
        let (radius, half_height) = (f64::from(size.x), f64::from(size.y));
        let alone = |solid| vec![(solid, Vec3::ZERO, Quat::IDENTITY)];
        let (shape, parts) = match kind {
            0 => (Shape::sphere(size.x), alone(Solid::Capsule { radius, half_height: 0.0 })),
            1 => (Shape::capsule(size.x, size.y), alone(Solid::Capsule { radius, half_height })),
            2 => (Shape::cuboid(size * 2.0), alone(Solid::Box(size.as_dvec3()))),
            3 => (Shape::cylinder(size.x, size.y), alone(Solid::Cylinder { radius, half_height })),
            4 => (Shape::ellipsoid(size), alone(Solid::Ellipsoid(size.as_dvec3()))),
            5 => {
                let (centre, turn) = (rng.direction(), rng.rotation());
                let side =
                    |corner: usize| Vec3::from([1, 2, 4].map(|bit| (corner & bit).min(1) as f32));
                let corners: Vec<_> =
                    (0..8).map(|it| centre + turn * ((side(it) * 2.0 - 1.0) * size)).collect();
                (Shape::convex_hull(&corners), vec![(Solid::Box(size.as_dvec3()), centre, turn)])
            }
            6 => {
                let (mut given, mut parts) = (Vec::new(), Vec::new());
                for _ in 0..4 {
                    let Self { shape, parts: own, .. } = Self::random(rng.below(6), rng);
                    let (at, turn, (solid, centre, own)) =
                        (rng.direction() * 1.5, rng.rotation(), own[0]);
                    given.push(Part::new(shape).with_position(at).with_rotation(turn));
                    parts.push((solid, at + turn * centre, turn * own));
                }
                (Shape::compound(given), parts)
            }
            _ => {
                let spot = |at: u32| Vec3::new((at % 5) as f32 - 1.0, 0.0, (at / 5) as f32 - 2.0);
                let vertices: Vec<_> = (0..25).map(|at| spot(at) + rng.direction() * 0.4).collect();
                let cells = (0..20).filter(|at| at % 5 < 4);
                let indices: Vec<_> =
                    cells.flat_map(|at| [[at, at + 5, at + 1], [at + 1, at + 5, at + 6]]).collect();
                let even = [Vec3::splat(size.x), Vec3::new(-size.x, size.x, size.x)][rng.below(2)];
                let scale = if kind == 7 { even } else { size * Vec3::new(1.0, -1.0, 1.0) };
                let corners =
                    |of: &[u32; 3]| of.map(|at| (vertices[at as usize] * scale).as_dvec3());
                let parts =
                    indices.iter().flat_map(|of| alone(Solid::Triangle(corners(of)))).collect();
                (Shape::mesh(vertices, indices).unwrap().scaled(scale), parts)
            }
        };
        let shape = shape.unwrap();
        let bounds = shape.local_bounds();
        let radius = bounds.min.abs().max(bounds.max.abs()).length().into();
        Self { shape, parts, radius }
    }

    pub(crate) fn is_mesh(&self) -> bool {
        matches!(self.parts[0].0, Solid::Triangle(_))
    }

    pub(crate) fn at(&self, position: Vec3, rotation: Quat) -> Posed<'_> {
        Posed { model: self, position: position.as_dvec3(), inverse: inverse(rotation) }
    }
}

pub(crate) struct Posed<'a> {
    pub(crate) model: &'a Model,
    position: DVec3,
    inverse: DQuat,
}

impl Posed<'_> {
    pub(crate) fn distance(&self, point: DVec3, edges: Edges) -> f64 {
        let parts = 0..self.model.parts.len() as u32;
        parts.map(|part| self.distance_to_part(part, point, edges)).fold(f64::INFINITY, f64::min)
    }

    pub(crate) fn distance_to_part(&self, part: u32, point: DVec3, edges: Edges) -> f64 {
        let (solid, at, turn) = self.model.parts[part as usize];
        let local = self.inverse * (point - self.position) - at.as_dvec3();
        solid.distance(inverse(turn) * local, edges)
    }

    /// How far a point goes before its distance falls to `level`, by steps that cannot overshoot.
    pub(crate) fn trace(&self, origin: DVec3, direction: DVec3, level: f64, edges: Edges) -> f64 {
        let middle = (self.position - origin).dot(direction);
        let radius = self.model.radius + level + 0.01;
        if (origin + direction * middle).distance(self.position) > radius {
            return f64::INFINITY;
        }
        let mut along = (middle - radius).max(0.0);
        while along < middle + radius {
            let room = self.distance(origin + direction * along, edges) - level;
            if room < 1e-7 {
                return along;
            }
            along += room;
        }
        f64::INFINITY
    }
}

fn inverse(rotation: Quat) -> DQuat {
    rotation.as_dquat().normalize().inverse()
}

impl Solid {
    fn distance(self, point: DVec3, edges: Edges) -> f64 {
        let skin = |skin: f64| if edges == Edges::Rounded { skin.min(0.01) } else { 0.0 };
        match self {
            Self::Capsule { radius, half_height } => {
                point.distance(DVec3::Y * point.y.clamp(-half_height, half_height)) - radius
            }
            Self::Box(half) => {
                let over = point.abs() - half;
                over.max(DVec3::ZERO).length() + over.max_element().min(0.0)
            }
            Self::Cylinder { radius, half_height } => {
                let skin = skin(0.1 * radius.min(half_height));
                let flat = DVec2::new(point.with_y(0.0).length(), point.y.abs());
                let over = flat - DVec2::new(radius, half_height) + skin;
                over.max(DVec2::ZERO).length() + over.max_element().min(0.0) - skin
            }
            Self::Ellipsoid(radii) => {
                let skin = skin(0.05 * radii.min_element());
                let (radii, squared) = (radii - skin, (radii - skin) * (radii - skin));
                // The nearest point is this one, for the multiplier that puts it on the surface.
                let foot = |multiplier: f64| point * squared / (squared + multiplier);
                let (mut low, mut high) = (-squared.min_element(), 2.0 * point.length() + 2.0);
                for _ in 0..50 {
                    let middle = 0.5 * (low + high);
                    *if (foot(middle) / radii).length() > 1.0 { &mut low } else { &mut high } =
                        middle;
                }
                point.distance(foot(high)).copysign(high) - skin
            }
            Self::Triangle([a, b, c]) => {
                let (normal, sides) = ((b - a).cross(c - a).normalize(), [(a, b), (b, c), (c, a)]);
                if sides.iter().all(|&(from, to)| (to - from).cross(point - from).dot(normal) > 0.0)
                {
                    return (point - a).dot(normal).abs();
                }
                let to_side = |(from, to): (DVec3, DVec3)| {
                    let share = (point - from).dot(to - from) / from.distance_squared(to);
                    point.distance(from.lerp(to, share.clamp(0.0, 1.0)))
                };
                sides.map(to_side).into_iter().fold(f64::INFINITY, f64::min)
            }
        }
    }
}
