use std::time::Duration;

use windback_ecs::World;
use windback_input::{Binding, Key, RawEvent};
use windback_math::{Transform, Vec3};
use windback_reflect::Reflect;
use windback_runtime::{App, Game, GameContext, LoadedFile, Result};
use windback_scene::{Aspect, Context, Tree};

/// Goes where the keys say, and stumbles at random.
#[derive(Reflect, Clone, Default)]
pub(crate) struct Walker {
    /// In metres a second.
    #[reflect(min = 0.0)]
    pub(crate) speed: f32,
}

impl Aspect for Walker {
    fn fixed_update(&mut self, cx: &mut Context) -> Result {
        let stride = Vec3::new(
            cx.action("walk").value() * self.speed * cx.dt(),
            0.0,
            cx.rng()?.range(-0.1..0.1),
        );
        cx.get_mut::<Transform>()?.translation += stride;
        Ok(())
    }
}

#[derive(Reflect, Default)]
struct Lift {
    height: f32,
}

/// Does all that a presentation may: it spawns, rolls dice, and sends a command on a key.
#[derive(Reflect, Clone, Default)]
struct Sparkler;

impl Aspect for Sparkler {
    fn update(&mut self, cx: &mut Context) -> Result {
        let height = cx.rng()?.range(1.0..2.0);
        cx.world_mut().spawn_node("spark", ())?;
        if cx.action("lift").pressed() {
            cx.send(&Lift { height })?;
        }
        Ok(())
    }
}

fn lift(world: &mut World, Lift { height }: Lift) -> Result {
    let walker = world.find_path(None, "walker")?;
    world
        .get_mut::<Transform>(walker)
        .into_iter()
        .for_each(|transform| transform.translation.y += height);
    Ok(())
}

pub(crate) const SCENE: &str = r#"(format: 1, nodes: [
    (id: "walker", aspects: {"Walker": (speed: 6)}),
    (id: "hat", parent: "walker", presentation: true, aspects: {"Sparkler": ()}),
])"#;

pub(crate) fn app_with(scene: &str) -> App {
    let (mut app, scene) = (App::new(), scene.to_owned());
    app.aspect::<Walker>()
        .aspect::<Sparkler>()
        .command(lift)
        .bind("walk", Binding::axis(Key::A, Key::D))
        .bind("lift", Key::Space)
        .reader(move |path| LoadedFile::read(path.to_owned(), || Ok(scene.clone().into_bytes())))
        .scene("walk.scene.ron");
    app
}

pub(crate) fn app() -> App {
    app_with(SCENE)
}

pub(crate) fn key(game: &mut Game, key: Key, pressed: bool) {
    game.input(&RawEvent::Key { key, pressed });
}

pub(crate) fn frame(game: &mut Game, seconds: f64) {
    game.frame(Duration::from_secs_f64(seconds)).unwrap();
}

pub(crate) fn position(game: &Game) -> Vec3 {
    let world = game.simulation();
    world.get::<Transform>(world.find_id("walker").unwrap()).unwrap().translation
}
