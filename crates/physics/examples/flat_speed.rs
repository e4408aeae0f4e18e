//! Times 2D collision: movers that block each other bounce about a maze of tiles, among triggers.

use std::hint::black_box;
use std::time::Instant;

use windback_math::Rng;
use windback_physics::Error;
use windback_physics::flat::*;

const STEPS: u32 = 200;
const RAYS: u32 = 100_000;

fn main() -> Result<(), Error> {
    for (count, side) in [(1_000, 100), (10_000, 320)] {
        let (mut rng, mut world) = (Rng::new(1), World2d::new());
        let mut spot = |reach: f32| Vec2::new(rng.range(1.0..reach), rng.range(1.0..reach));
        let is_solid = move |cell: IVec2| {
            cell.min_element() == 0
                || cell.max_element() == side - 1
                || (cell.x * 7 + cell.y * 3) % 11 == 0
        };
        let maze = Geometry2d::tiles(UVec2::splat(side as u32), Vec2::ONE, is_solid)?;
        world.insert(u32::MAX, maze, Affine2::IDENTITY, Collider2d::default())?;
        let disc = Geometry2d::new(&Shape2d::Circle { radius: 0.35 })?;
        for key in 0..count + count / 10 {
            let pose = Affine2::from_translation(spot(side as f32 - 1.0));
            world.insert(
                key,
                disc.clone(),
                pose,
                Collider2d::default().with_trigger(key >= count),
            )?;
            world.set_mover(key, (key < count).then(Mover2d::default))?;
        }
        let mut headings: Vec<_> = (0..count).map(|_| spot(9.0) - 5.0).collect();

        let start = Instant::now();
        for _ in 0..STEPS {
            for (key, heading) in (0..).zip(&mut headings) {
                if let Some(wall) = world.moved(key).and_then(Moved2d::wall) {
                    *heading = heading.reflect(wall.normal);
                }
                world.set_mover(key, Some(Mover2d::default().with_velocity(*heading)))?;
            }
            world.step(1.0 / 60.0)?;
        }
        let (step, start) = (start.elapsed() / STEPS, Instant::now());
        (0..STEPS).for_each(|_| drop(black_box(world.clone())));
        let (snapshot, start) = (start.elapsed() / STEPS, Instant::now());
        for _ in 0..RAYS {
            let (origin, direction) = (spot(side as f32), spot(9.0) - 5.0);
            black_box(world.cast_ray(origin, direction, f32::INFINITY, Filter2d::default()));
        }
        let ray = start.elapsed() / RAYS;
        println!("{count} movers: a step {step:.2?}, a snapshot {snapshot:.2?}, a ray {ray:.2?}");
    }
    Ok(())
}
