//! A game that has one of each kind of thing, for the fuzz targets to read files into.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::Path;

use windback_ecs::{Entity, World};
use windback_input::{Binding, Key, RawEvent};
use windback_math::{Color, Transform, Vec3};
use windback_reflect::Reflect;
use windback_resources::Ref;
use windback_runtime::{App, Flow, Game, GameContext, LoadedFile, Outbox, Result, RewindPlugin};
use windback_scene::{Aspect, Context, Interface, Prefab, Tree, Types};
use windback_signals::Signal;

pub const YARD: &[u8] = include_bytes!("../scenes/yard.scene.ron");
pub const LAMP: &[u8] = include_bytes!("../scenes/lamp.scene.json");
/// Between the files of an input that holds several.
pub const DIVIDER: &[u8] = b"\n%%\n";

const LAY: Signal<()> = Signal::new("lay");
const LAID: Signal<u32> = Signal::new("laid");

#[derive(Reflect, Clone, Default)]
#[reflect(former = "Things")]
struct Stuff {
    #[reflect(former = "number", max = 100)]
    count: u8,
    form: Form,
    friend: Option<Entity>,
    paint: Option<Ref<Paint>>,
    names: BTreeMap<String, f64>,
    inner: Vec<Stuff>,
    pair: (i64, bool),
    corners: [Vec3; 2],
}

#[derive(Reflect, Clone, Default)]
enum Form {
    #[default]
    Point,
    Ball {
        radius: f32,
    },
    Rod(u32, i32),
}

#[derive(Reflect, Clone, Default)]
struct Paint {
    color: Color,
    #[reflect(path)]
    file: String,
}

#[derive(Reflect, Clone, Default)]
struct Nest {
    egg: Ref<Prefab>,
    last: Option<Entity>,
    heard: u32,
}

impl Aspect for Nest {
    fn interface(interface: &mut Interface<Self>) {
        interface.signal(LAID).on(LAY, |nest, cx, ()| {
            let egg = cx.spawn(&nest.egg, Transform::IDENTITY)?;
            nest.last.replace(egg).map(|old| cx.world_mut().destroy(old));
            Ok(cx.emit(LAID, 1)?)
        });
        interface.handler_with("hear", |nest, _, count: &u32| {
            nest.heard ^= count;
            Ok(())
        });
    }

    fn fixed_update(&mut self, cx: &mut Context) -> Result {
        let stride = cx.action("walk").value() + cx.rng()?.next_f32();
        cx.get_mut::<Transform>()?.translation.x += stride;
        Ok(())
    }
}

/// The types alone, as a tool has them.
pub fn register(types: &mut Types) -> &mut Types {
    types.component::<Stuff>().singleton::<Stuff>().aspect::<Nest>().resource::<Paint>()
}

/// The game, with these contents for its scene and its prefab.
pub fn app(yard: &[u8], lamp: &[u8]) -> App {
    let (mut app, yard, lamp) = (App::new(), yard.to_vec(), lamp.to_vec());
    app.types(register)
        .description::<Paint>()
        .plugin(RewindPlugin::default())
        .command(|world: &mut World, stuff: Stuff| {
            world.spawn((stuff,));
            Ok(())
        })
        .bind("walk", Binding::axis(Key::A, Key::D))
        .reader(move |path| {
            LoadedFile::read(path.to_owned(), || match path {
                "yard.scene.ron" => Ok(yard.clone()),
                "lamp.scene.json" => Ok(lamp.clone()),
                _ => Err(ErrorKind::NotFound.into()),
            })
        })
        .scene("yard.scene.ron");
    app
}

/// Plays a little, with keys, a command, a second world, a rewind and a load. Returns the saves made.
pub fn play(game: &mut Game) -> Result<Vec<Vec<u8>>> {
    let mut saves = vec![game.save_to_bytes()?.0];
    game.input(&RawEvent::Key { key: Key::D, pressed: true });
    game.presentation_mut().singleton_mut().map(|it: &mut Outbox| it.send(&Stuff::default()));
    (0..4).try_for_each(|_| game.step())?;
    saves.push(game.save_to_bytes()?.0);
    game.presentation_mut().singleton_mut().map(|it: &mut Flow| it.open("loft", "lamp.scene.json"));
    game.step()?;
    saves.push(game.save_to_bytes()?.0);
    game.rewind(2)?;
    game.load_from_bytes("save", &saves[1])?;
    game.step()?;
    assert_eq!(game.faults(), [""; 0]);
    Ok(saves)
}

/// The files of an input, or `fallback` for those that it lacks.
pub fn split<'a, const N: usize>(mut input: &'a [u8], fallback: &'a [u8]) -> [&'a [u8]; N] {
    let mut files = [fallback; N];
    for file in &mut files {
        let end = input.windows(DIVIDER.len()).position(|it| it == DIVIDER);
        *file = &input[..end.unwrap_or(input.len())];
        let Some(end) = end else { break };
        input = &input[end + DIVIDER.len()..];
    }
    files
}

/// The demos' scenes.
pub fn real_scenes() -> impl Iterator<Item = Vec<u8>> {
    let assets = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets").read_dir().unwrap();
    let files = assets.map(|entry| entry.unwrap().path());
    let scenes = files.filter(|file| file.to_string_lossy().ends_with(".scene.ron"));
    scenes.map(|file| std::fs::read(file).unwrap())
}

/// Puts files in a target's corpus, which libFuzzer reads next. Made now, they are never out of date.
pub fn seed(target: &str, files: impl IntoIterator<Item = Vec<u8>>) {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(target);
    std::fs::create_dir_all(&corpus).unwrap();
    for (index, file) in files.into_iter().enumerate() {
        std::fs::write(corpus.join(format!("seed-{index}")), file).unwrap();
    }
}
