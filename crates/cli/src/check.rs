use windback::input::InputMap;
use windback::prelude::*;

use crate::file::{self, Kind};

pub(crate) fn check(files: &[String]) -> Result {
    let failed = files
        .iter()
        .filter(|file| check_one(file).inspect_err(|error| eprintln!("{error}")).is_err())
        .count();
    match failed {
        0 => Ok(()),
        _ => Err(Error::msg(format_args!("errors in {failed} of {} files", files.len()))),
    }
}

fn check_one(file: &str) -> Result {
    match file::kind(file)? {
        Kind::Scene => check_scene(file)?,
        Kind::InputMap => _ = InputMap::from_bytes(file, &file::read(file)?)?,
        Kind::Model => Model::load(&file::source(), file)?
            .warnings
            .iter()
            .for_each(|warning| eprintln!("warning: {warning}")),
        Kind::Image => _ = Image::load(&file::source(), file)?,
    }
    Ok(())
}

/// Loading a scene builds the resources that it uses; those that it only describes are built here.
fn check_scene(file: &str) -> Result {
    let game = file::scene_app(file).build_with(["--headless", "--threads", "1"])?;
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
                false => resources.get(&Ref::<Model>::new(name)).map(drop),
            };
            errors.extend(built.err().map(|error| error.to_string()));
        }
    }
    let lines: Vec<_> = errors.iter().map(|error| format!("{file}: {error}")).collect();
    if lines.is_empty() { Ok(()) } else { Err(Error::msg(lines.join("\n"))) }
}
