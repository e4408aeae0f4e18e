//! A scene as Bevy's entities.

use bevy::asset::RenderAssetUsages;
use bevy::camera::Exposure;
use bevy::camera::visibility::NoCpuCulling;
use bevy::core_pipeline::prepass::{DeferredPrepass, DepthPrepass};
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::light::cluster::ClusterConfig;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use bevy::render::view::NoIndirectDrawing;
use peers_drawing::{EYE, FIELD_OF_VIEW, Group, ROUGHNESS, SKY, Scene, TURN};

use crate::options::Options;

pub fn add(app: &mut App, scene: Scene, options: Options) {
    if scene.turns {
        app.add_systems(Update, turn);
    }
    app.insert_resource(ClearColor(color([SKY; 3])))
        .insert_resource(GlobalAmbientLight { brightness: SKY, ..default() })
        .add_systems(Startup, move |world: &mut World| {
            spawn_camera(world, options);
            spawn_lights(world, &scene);
            scene.groups.iter().for_each(|group| spawn_group(world, group, options));
        });
}

fn turn(mut objects: Query<&mut Transform, With<Mesh3d>>) {
    let turn = Quat::from_rotation_y(TURN);
    objects.iter_mut().for_each(|mut it| it.rotation = turn * it.rotation);
}

fn spawn_camera(world: &mut World, options: Options) {
    let mut camera = world.spawn((
        Camera3d::default(),
        Projection::Perspective(PerspectiveProjection { fov: FIELD_OF_VIEW, ..default() }),
        toward_origin(EYE),
        // Bevy multiplies light by 1 / (1.2 x 2^ev100).
        Exposure { ev100: -ops::log2(1.2) },
        Msaa::Off,
        Tonemapping::None,
        DebandDither::Disabled,
    ));
    if options.deferred {
        camera.insert(DeferredPrepass);
    }
    if options.deferred || options.prepass {
        camera.insert(DepthPrepass);
    }
    if options.direct {
        camera.insert(NoIndirectDrawing);
    }
    if options.flat_clusters {
        let (z_config, dynamic_resizing) = (default(), false);
        camera.insert(ClusterConfig::FixedZ {
            total: 4096,
            z_slices: 1,
            z_config,
            dynamic_resizing,
        });
    }
    if options.one_cluster {
        camera.insert(ClusterConfig::Single);
    }
}

fn spawn_lights(world: &mut World, scene: &Scene) {
    for lamp in &scene.lamps {
        let (color, intensity, range) = (color(lamp.color), lamp.lumens, lamp.range);
        world.spawn((PointLight { color, intensity, range, ..default() }, at(lamp.place)));
    }
    if let Some(sun) = scene.sun {
        let light = DirectionalLight { illuminance: sun.lux, ..default() };
        world.spawn((light, toward_origin(sun.from)));
    }
}

fn spawn_group(world: &mut World, group: &Group, options: Options) {
    let mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, group.mesh.positions.clone())
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, group.mesh.normals.clone())
        .with_inserted_indices(Indices::U16(group.mesh.indices.clone()));
    let material = StandardMaterial {
        base_color: color(group.color),
        perceptual_roughness: ROUGHNESS,
        ..default()
    };
    let mesh = Mesh3d(world.add_asset(mesh));
    let material = MeshMaterial3d::<StandardMaterial>(world.add_asset(material));
    let objects = group.places.iter().map(|&place| (mesh.clone(), material.clone(), at(place)));
    if options.gpu_culling {
        world.spawn_batch(objects.map(|object| (object, NoCpuCulling)));
    } else {
        world.spawn_batch(objects);
    }
}

fn color([red, green, blue]: [f32; 3]) -> Color {
    Color::linear_rgb(red, green, blue)
}

fn at(place: [f32; 3]) -> Transform {
    Transform::from_translation(place.into())
}

fn toward_origin(from: [f32; 3]) -> Transform {
    at(from).looking_at(Vec3::ZERO, Vec3::Y)
}
