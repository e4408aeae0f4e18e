//! A field of drifting asteroids, with a radar, a laser and a list of the nearest.

use windback_math::{Ray, Rng, Sphere, Vec3};
use windback_spatial::{Octree, OctreeError};

fn main() -> Result<(), OctreeError> {
    let mut rng = Rng::new(7);
    let mut tree = Octree::new();
    let mut rocks = Vec::new();
    for index in 0..50_000 {
        let center = rng.point(Vec3::splat(-500.0), Vec3::splat(500.0));
        let rock = Sphere::new(center, rng.range(0.5..6.0));
        rocks.push((rock, rng.direction() * 10.0, tree.insert(rock.bounds(), index)?));
    }

    let (ship, mut nearest) = (Vec3::ZERO, Vec::new());
    for second in 1..=3 {
        for (rock, velocity, id) in &mut rocks {
            rock.center += *velocity;
            tree.update(*id, rock.bounds())?;
        }
        let on_radar = tree.in_sphere(Sphere::new(ship, 100.0)).count();
        println!("second {second}: {on_radar} of {} on the radar", tree.len());

        let to_surface = |rock: &Sphere| rock.center.distance(ship) - rock.radius;
        tree.nearest(ship, 3, 100.0, |_, &index| Some(to_surface(&rocks[index].0)), &mut nearest);
        for hit in &nearest {
            println!("  a rock is {:.1} m away", hit.distance);
        }

        let laser = Ray::new(ship, Vec3::NEG_Z);
        match tree.cast_ray(laser, 500.0, |_, &index| laser.hit_sphere(&rocks[index].0)) {
            Some(hit) => println!("  the laser hits at {:.1} m", hit.distance),
            None => println!("  the laser misses"),
        }
    }
    Ok(())
}
