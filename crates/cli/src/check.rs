use windback::input::{InputMap, Rebinds};
use windback::prelude::*;
use windback::runtime::Preferences;
use windback::scene::Schema;

use crate::file::{self, Kind};
use crate::game;

pub(crate) fn check(files: &[String], schema: Option<Schema>) -> Result {
    file::each(files, |file| check_one(file, schema.clone()))
}

fn check_one(file: &str, schema: Option<Schema>) -> Result {
    match file::kind(file)? {
        Kind::Scene => check_scene(file, schema)?,
        Kind::InputMap => _ = InputMap::from_bytes(file, &file::read(file)?)?,
        Kind::Rebinds => Rebinds::default().load(file, &file::read(file)?)?,
        Kind::Settings => _ = Preferences::from_bytes(file, &file::read(file)?)?,
        Kind::Model => Model::load(&file::source(), file)?
            .warnings
            .iter()
            .for_each(|warning| eprintln!("warning: {warning}")),
        Kind::Image => _ = Image::load(&file::source(), file)?,
    }
    Ok(())
}

/// Loading a scene builds the resources that it uses; those that it only describes are built here.
fn check_scene(file: &str, schema: Option<Schema>) -> Result {
    let (mut app, is_games) = (file::scene_app(file), schema.is_some());
    schema.into_iter().for_each(|schema| game::stand_in(&mut app, schema));
    let game = app.build_with(["--headless", "--threads", "1"])?;
    let mut errors = game.faults().to_vec();
    if let Some(resources) = game.simulation().singleton::<Resources>() {
        for name in resources.names() {
            let Some(path) =
                resources.description(&name).and_then(|it| Some(it.get::<File>()?.path.clone()))
            else {
                continue;
            };
            let built = match Image::is_image_path(&path) {
                true => resources.get(&Ref::<Image>::new(name)).map(drop),
                // Only the game can read its own kinds of file.
                false if is_games && !Model::is_model_path(&path) => continue,
                false => resources.get(&Ref::<Model>::new(name)).map(drop),
            };
            errors.extend(built.err().map(|error| error.to_string()));
        }
    }
    let lines: Vec<_> = errors.iter().map(|error| format!("{file}: {error}")).collect();
    if lines.is_empty() { Ok(()) } else { Err(Error::msg(lines.join("\n"))) }
}
