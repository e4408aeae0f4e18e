//! Our side: a standard game, which keeps ten seconds for rewinding, in a loop that takes turns.

use std::time::Duration;

use peers_drawing::{EYE, FIELD_OF_VIEW, ROUGHNESS, SIZE, SKY, Scene, TURN, Threads, Turns};
use windback::prelude::*;
use windback::render::ToneCurve;
use windback::runtime::Preferences;
use windback::window::{self, Handler, Window, WindowDesc};

use crate::swarm;

/// Each frame runs one tick, and is drawn halfway between that and the one before.
const TICK: Duration = Duration::from_nanos(1_000_000_000u64.div_ceil(60));

pub fn run(scene: &str, picture: &str, backend: &str) -> Result {
    let scene = Scene::named(scene).map_err(Error::msg)?;
    let mut app = App::standard();
    for (index, group) in scene.groups.iter().enumerate() {
        let vectors = |all: &[[f32; 3]]| all.iter().map(|&it| Vec3::from(it)).collect::<Vec<_>>();
        let mesh = Mesh::builder(vectors(&group.mesh.positions))
            .normals(vectors(&group.mesh.normals))
            .indices(group.mesh.indices.iter().map(|&it| u32::from(it)).collect::<Vec<_>>());
        let material = Material::new(color(group.color)).with_roughness(ROUGHNESS);
        let (mesh_name, material_name) = names(index);
        app.resource(mesh_name.name(), mesh.build()?).resource(material_name.name(), material);
    }
    if scene.turns {
        app.system(stage::FIXED_UPDATE, turn);
    }
    scene.swarm.iter().try_for_each(|it| swarm::add(&mut app, it))?;
    let mut game = app.build_with(["--backend", backend, "--screenshot", picture])?;
    match &scene.swarm {
        Some(it) => swarm::spawn(game.simulation_mut(), it)?,
        None => spawn(game.simulation_mut(), &scene)?,
    }
    let preferences = game.presentation_mut().singleton_mut::<Preferences>();
    preferences.into_iter().for_each(|it| it.window.vsync = Some(false));

    let desc = WindowDesc::new("Windback").physical_size(SIZE[0], SIZE[1]).resizable(false);
    window::run(desc, Loop { game: Some(game), turns: Turns::default() })
}

fn turn(mut objects: Query<&mut Transform, With<Shape>>) {
    let turn = Quat::from_rotation_y(TURN);
    objects.for_each(|it| it.rotation = turn * it.rotation);
}

fn spawn(world: &mut World, scene: &Scene) -> Result {
    let camera =
        Camera::perspective(FIELD_OF_VIEW).with_tone_curve(ToneCurve::Clamp).with_antialias(false);
    world.spawn_node("eye", (toward_origin(EYE), camera))?;
    let sky = Sky::plain(color([SKY; 3])).with_sun(false).with_ambient(1.0);
    world.spawn_node("sky", (sky,))?;
    if let Some(sun) = scene.sun {
        let light = DirectionalLight::new(sun.lux).with_color(Color::WHITE).with_shadows(false);
        world.spawn_node("sun", (toward_origin(sun.from), light))?;
    }
    world.spawn_batch(scene.lamps.iter().map(|lamp| {
        (at(lamp.place), PointLight::new(lamp.lumens, lamp.range).with_color(color(lamp.color)))
    }));

    let resources = world.singleton::<Resources>().cloned().expect("every world has them");
    for (index, group) in scene.groups.iter().enumerate() {
        let (source, material) = names(index);
        // Built now, so that the first frame has everything.
        resources.get(&source)?;
        resources.get(&material)?;
        let parts = (Shape::Mesh { source }, Renderer::new(material));
        world
            .spawn_batch(group.places.iter().map(|&it| (at(it), parts.0.clone(), parts.1.clone())));
    }
    Ok(())
}

fn names(group: usize) -> (Ref<Model>, Ref<Material>) {
    (Ref::new(format!("mesh {group}")), Ref::new(format!("material {group}")))
}

fn color([red, green, blue]: [f32; 3]) -> Color {
    Color::rgb(red, green, blue)
}

fn at([x, y, z]: [f32; 3]) -> Transform {
    Transform::from_xyz(x, y, z)
}

fn toward_origin(from: [f32; 3]) -> Transform {
    at(from).looking_at(Vec3::ZERO, Vec3::Y)
}

/// Stands in for the window plugin's loop, whose ticks follow the wall clock.
struct Loop {
    game: Option<Game>,
    turns: Turns,
}

impl Handler for Loop {
    type Error = Error;

    fn opened(&mut self, window: &Window) -> Result {
        let Some(game) = &mut self.game else { return Ok(()) };
        game.presentation_mut().insert_singleton(window.clone());
        // The first frame opens the device.
        let (driver, drawn) = Threads::started_by(|| game.frame(TICK + TICK / 2));
        self.turns.driver = driver;
        drawn
    }

    fn frame(&mut self, window: &Window) -> Result {
        let Some(game) = &mut self.game else { return Ok(()) };
        let finish = || {
            let waited = game.with_plugin(|render: &mut RenderPlugin, _| render.wait_idle());
            waited.is_some_and(|waited| waited.is_ok())
        };
        if self.turns.wait(finish) {
            return game.frame(TICK);
        }
        window.close();
        Ok(())
    }

    fn closed(&mut self) -> Result {
        self.game.take().map_or(Ok(()), |game| game.finish().map(drop))
    }
}
