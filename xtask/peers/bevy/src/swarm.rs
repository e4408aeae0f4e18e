//! The 2D case as Bevy's entities.

use bevy::asset::RenderAssetUsages;
use bevy::camera::visibility::NoFrustumCulling;
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy::sprite::{SpriteAlphaMode, SpriteMesh};
use peers_drawing::{SPRITE_SIDE, Swarm};

use crate::options::Options;

#[derive(Component)]
struct Velocity(Vec2);

pub fn add(app: &mut App, swarm: Swarm, options: Options) {
    app.insert_resource(ClearColor(Color::BLACK))
        .add_systems(Update, fly)
        .add_systems(Startup, move |world: &mut World| spawn(world, &swarm, options));
}

fn fly(mut sprites: Query<(&mut Transform, &Velocity)>, mut frame: Local<u64>) {
    let heading = Swarm::heading(*frame);
    *frame += 1;
    sprites
        .iter_mut()
        .for_each(|(mut it, velocity)| it.translation += (velocity.0 * heading).extend(0.0));
}

fn spawn(world: &mut World, swarm: &Swarm, options: Options) {
    world.spawn((Camera2d, Msaa::Off, Tonemapping::None, DebandDither::Disabled));
    let image = world.add_asset(Image::new(
        Extent3d { width: SPRITE_SIDE, height: SPRITE_SIDE, depth_or_array_layers: 1 },
        TextureDimension::D2,
        swarm.pixels.clone(),
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::default(),
    ));
    for &([x, y], velocity) in &swarm.sprites {
        let motion = (Transform::from_xyz(x, y, 0.0), Velocity(velocity.into()));
        let mut sprite = if options.sprite_meshes {
            let alpha_mode =
                if options.opaque { SpriteAlphaMode::Opaque } else { SpriteAlphaMode::Blend };
            world
                .spawn((motion, SpriteMesh { alpha_mode, ..SpriteMesh::from_image(image.clone()) }))
        } else {
            world.spawn((motion, Sprite::from_image(image.clone())))
        };
        if options.no_culling {
            sprite.insert(NoFrustumCulling);
        }
    }
}
