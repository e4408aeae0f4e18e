use std::collections::HashSet;

use windback::audio::check_sound;
use windback::content::{Shader, check_material};
use windback::input::{InputMap, Rebinds};
use windback::prelude::*;
use windback::render::check_shader;
use windback::scene::Schema;
use windback::sprites::check_sprites;
use windback::text::check_font;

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
        Kind::Font => {
            let bytes = std::fs::read(file).map_err(|error| file::unreadable(file, error))?;
            Font::from_bytes(file, bytes)?;
        }
        Kind::Sound => _ = file::sound(file)?,
        Kind::Shader => check_shader(&Shader::load(&file::source(), file)?)?,
        Kind::Material => check_resource(file, |all| check_material(all, &Ref::new(file)))?,
        Kind::Atlas => check_resource(file, |all| atlas_faults(all, file))?,
        Kind::Theme => check_resource(file, |all| theme_faults(all, file))?,
    }
    Ok(())
}

fn check_resource(file: &str, faults: impl FnOnce(&Resources) -> Vec<String>) -> Result {
    let mut app = App::standard();
    app.plugin(ContentPlugin::new(file::source())).resource(file, File::new(file));
    let game = app.build_with(["--headless", "--threads", "1"])?;
    let resources = game.simulation().singleton::<Resources>();
    let errors = resources.map(faults).unwrap_or_default();
    if errors.is_empty() { Ok(()) } else { Err(Error::msg(errors.join("\n"))) }
}

fn atlas_faults(resources: &Resources, name: &str) -> Vec<String> {
    match resources.get(&Ref::<SpriteSheet>::new(name)) {
        Ok(sheet) => sheet.faults().iter().map(ToString::to_string).collect(),
        Err(error) => vec![error.to_string()],
    }
}

fn theme_faults(resources: &Resources, name: &str) -> Vec<String> {
    let theme = match resources.get(&Ref::<Theme>::new(name)) {
        Ok(theme) => theme,
        Err(error) => return vec![error.to_string()],
    };
    let mut fonts: Vec<_> =
        theme.styles.values().flat_map(|style| &style.font).chain(&theme.font).collect();
    fonts.sort_unstable();
    fonts.dedup();
    let files = fonts.into_iter().filter(|font| Font::is_font_path(font.name()));
    files.filter_map(|font| Some(check_font(resources, font).err()?.to_string())).collect()
}

/// What is wrong with a resource, if it is a material, a shader, an atlas or a theme.
fn resource_faults(resources: &Resources, name: &str) -> Option<Vec<String>> {
    let description = resources.description(name)?;
    let path = description.get::<File>().map_or(String::new(), |file| file.path.to_lowercase());
    if Shader::is_shader_path(&path) {
        let check = || -> Result { Ok(check_shader(&*resources.get(&Ref::new(name))?)?) };
        return Some(check().err().iter().map(ToString::to_string).collect());
    }
    if description.get::<Atlas>().is_some()
        || [".atlas.ron", ".atlas.json"].iter().any(|ending| path.ends_with(ending))
    {
        return Some(atlas_faults(resources, name));
    }
    if [".theme.ron", ".theme.json"].iter().any(|ending| path.ends_with(ending)) {
        return Some(theme_faults(resources, name));
    }
    let is_material = description.get::<Material>().is_some()
        || description.get::<MaterialInstance>().is_some()
        || [".material.ron", ".material.json"].iter().any(|ending| path.ends_with(ending));
    is_material.then(|| check_material(resources, &Ref::new(name)))
}

fn check_scene(file: &str, schema: Option<Schema>) -> Result {
    let errors = scene_faults(file, None, schema.as_ref(), &mut HashSet::new())?;
    let lines: Vec<_> = errors.iter().map(|error| format!("{file}: {error}")).collect();
    if lines.is_empty() { Ok(()) } else { Err(Error::msg(lines.join("\n"))) }
}

/// Of `file`, or of the scene `inner` from its folder, and of the worlds that their nodes own.
/// Loading a scene builds the resources that it uses; those that it only describes are built here.
fn scene_faults(
    file: &str,
    inner: Option<&str>,
    schema: Option<&Schema>,
    seen: &mut HashSet<String>,
) -> Result<Vec<String>> {
    let (mut app, is_games) = (file::scene_app(file), schema.is_some());
    inner.into_iter().for_each(|path| _ = app.scene(path));
    schema.into_iter().for_each(|schema| game::stand_in(&mut app, schema.clone()));
    let game = app.build_with(["--headless", "--threads", "1"])?;
    let mut errors = game.faults().to_vec();
    for fault in [game.simulation(), game.presentation()].into_iter().flat_map(check_sprites) {
        if !errors.contains(&fault) {
            errors.push(fault);
        }
    }
    if let Some(resources) = game.simulation().singleton::<Resources>() {
        for name in resources.names() {
            if let Some(checked) = check_sound(resources, &name) {
                errors.extend(checked.err().filter(|fault| !errors.contains(fault)));
                continue;
            }
            if let Some(mut faults) = resource_faults(resources, &name) {
                // Each material of a broken shader gives the shader's error.
                faults.retain(|fault| !errors.contains(fault));
                errors.extend(faults);
                continue;
            }
            let Some(path) =
                resources.description(&name).and_then(|it| Some(it.get::<File>()?.path.clone()))
            else {
                continue;
            };
            let built = match Image::is_image_path(&path) {
                true => resources.get(&Ref::<Image>::new(name)).map(drop),
                false if Font::is_font_path(&path) => check_font(resources, &Ref::new(name)),
                // Only the game can read its own kinds of file.
                false if is_games && !Model::is_model_path(&path) => continue,
                false => resources.get(&Ref::<Model>::new(name)).map(drop),
            };
            errors.extend(built.err().map(|error| error.to_string()));
        }
    }
    let world = game.simulation();
    seen.extend(world.singleton().and_then(Flow::scene).map(String::from));
    for (node, own) in world.read::<(Entity, &OwnWorld)>().iter() {
        if !own.scene.is_empty() && seen.insert(own.scene.clone()) {
            let faults = scene_faults(file, Some(&own.scene), schema, seen);
            let faults = faults.unwrap_or_else(|error| vec![error.to_string()]);
            let owner = world.path_of(node);
            errors.extend(faults.iter().map(|it| format!("{owner}: in its OwnWorld: {it}")));
        }
    }
    Ok(errors)
}
