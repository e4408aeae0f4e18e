//! The 2D case as our entities.

use peers_drawing::{SPRITE_SIDE, Swarm};
use windback::content::ColorSpace;
use windback::prelude::*;
use windback::render::Framing;

const IMAGE: &str = "dot";

#[derive(Reflect, Clone, Default)]
struct Velocity(Vec2);

pub fn add(app: &mut App, swarm: &Swarm) -> Result {
    let image = Image::new(SPRITE_SIDE, SPRITE_SIDE, swarm.pixels.clone(), ColorSpace::Srgb)?;
    app.resource(IMAGE, image).component::<Velocity>().system(stage::FIXED_UPDATE, fly);
    Ok(())
}

fn fly(mut sprites: Query<(&mut Transform, &Velocity)>, time: Single<Time>) {
    let heading = Swarm::heading(time.steps);
    sprites.for_each(|(it, velocity)| it.translation += (velocity.0 * heading).extend(0.0));
}

pub fn spawn(world: &mut World, swarm: &Swarm) -> Result {
    world.spawn_node("eye", (Camera2d::new(Framing::Pixels { per_unit: 1.0 }),))?;
    let sprite = Sprite::new(IMAGE).with_pixels_per_unit(1.0);
    // Built now, so that the first frame has everything.
    world.singleton::<Resources>().expect("every world has them").get(&sprite.source)?;
    world.spawn_batch(swarm.sprites.iter().map(|&([x, y], velocity)| {
        (Transform::from_xyz(x, y, 0.0), Velocity(velocity.into()), sprite.clone())
    }));
    Ok(())
}
