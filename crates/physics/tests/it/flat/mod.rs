//! 2D collision, against geometry worked by hand and a brute-force twin on `Shape2d` itself.

mod bad_input;
mod platforms;
mod properties;
mod rest;
mod seams;
mod sliding;
mod stairs;
mod tiles;
mod triggers;

use windback_math::scalar;
use windback_physics::flat::*;

const DT: f32 = 1.0 / 60.0;
const GRAVITY: Vec2 = Vec2::new(0.0, -10.0);
/// The key of the mover that a test is about.
const HERO: u32 = 0;

fn v(x: f32, y: f32) -> Vec2 {
    Vec2::new(x, y)
}

fn heading(angle: f32) -> Vec2 {
    v(scalar::cos(angle), scalar::sin(angle))
}

fn at(x: f32, y: f32) -> Affine2 {
    Affine2::from_translation(v(x, y))
}

fn turned(place: Vec2, angle: f32) -> Affine2 {
    Affine2::from_cols(heading(angle), heading(angle).perp(), place)
}

fn rectangle(width: f32, height: f32) -> Shape2d {
    Shape2d::Rectangle { size: v(width, height) }
}

fn circle(radius: f32) -> Shape2d {
    Shape2d::Circle { radius }
}

fn polygon(points: &[(f32, f32)]) -> Shape2d {
    Shape2d::Polygon { points: points.iter().map(|&point| point.into()).collect() }
}

/// Each is one unit wide and high.
fn figures() -> [Shape2d; 4] {
    let hexagon = [(-0.25, -0.5), (0.25, -0.5), (0.5, 0.0), (0.25, 0.5), (-0.25, 0.5), (-0.5, 0.0)];
    let rounded = Shape2d::RoundedRectangle { size: Vec2::ONE, radius: 0.2 };
    [rectangle(1.0, 1.0), circle(0.5), polygon(&hexagon), rounded]
}

/// Keys count up from one.
#[derive(Clone, Default)]
struct Yard {
    world: World2d<u32>,
    last: u32,
}

impl Yard {
    fn add(&mut self, shape: &Shape2d, pose: Affine2, collider: Collider2d) -> u32 {
        self.last += 1;
        self.world.insert(self.last, Geometry2d::new(shape).unwrap(), pose, collider).unwrap();
        self.last
    }

    fn wall(&mut self, shape: &Shape2d, pose: Affine2) -> u32 {
        self.add(shape, pose, Collider2d::default())
    }

    /// Its top is at zero.
    fn floor(&mut self) -> u32 {
        self.wall(&rectangle(200.0, 2.0), at(0.0, -1.0))
    }

    fn hero(mut self, shape: &Shape2d, pose: Affine2, gravity: Vec2) -> Self {
        let geometry = Geometry2d::new(shape).unwrap();
        self.world.insert(HERO, geometry, pose, Collider2d::default()).unwrap();
        self.world.set_mover(HERO, Some(Mover2d::default().with_gravity(gravity))).unwrap();
        self
    }

    fn edit(&mut self, edit: impl FnOnce(&mut Mover2d)) {
        let mut mover = self.world.mover(HERO).unwrap();
        edit(&mut mover);
        self.world.set_mover(HERO, Some(mover)).unwrap();
    }

    fn steps(&mut self, count: usize) -> Vec2 {
        (0..count).for_each(|_| self.world.step(DT).unwrap());
        self.place()
    }

    /// One step that would go so far if nothing were in the way.
    fn go(&mut self, motion: Vec2) -> Vec2 {
        self.edit(|mover| mover.velocity = motion / DT);
        self.steps(1)
    }

    /// One step at a speed along X, falling as it does.
    fn walk(&mut self, speed: f32) -> Vec2 {
        self.edit(|mover| mover.velocity.x = speed);
        self.steps(1)
    }

    fn place(&self) -> Vec2 {
        self.world.pose(HERO).unwrap().translation
    }

    fn velocity(&self) -> Vec2 {
        self.world.mover(HERO).unwrap().velocity
    }

    fn moved(&self) -> &Moved2d<u32> {
        self.world.moved(HERO).unwrap()
    }
}

#[track_caller]
fn assert_near(found: Vec2, expected: Vec2, tolerance: f32) {
    assert!(found.abs_diff_eq(expected, tolerance), "{found} is not {expected}");
}
