//! Tells files apart, and opens them.

use std::path::Path;

use windback::content::{FolderSource, Shader};
use windback::prelude::*;
use windback::reflect::Document;

#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Scene,
    InputMap,
    Rebinds,
    Settings,
    Model,
    Image,
    Sound,
    Font,
    Material,
    Atlas,
    Theme,
    Shader,
}

/// Paths are taken as they are given, from the working directory.
pub(crate) fn source() -> FolderSource {
    FolderSource::new("")
}

/// A RON or JSON file.
pub(crate) fn read(file: &str) -> Result<Vec<u8>> {
    Document::read_file(file).map_err(|error| unreadable(file, error))
}

pub(crate) fn sound(file: &str) -> Result<Sound> {
    Ok(Sound::load(file, &std::fs::read(file).map_err(|error| unreadable(file, error))?)?)
}

pub(crate) fn unreadable(file: &str, error: std::io::Error) -> Error {
    Error::msg(format_args!("{file}: cannot be read: {error}"))
}

/// Does something to each file, and reports every one that it fails for.
pub(crate) fn each(files: &[String], mut act: impl FnMut(&str) -> Result) -> Result {
    let failed = files
        .iter()
        .filter(|file| act(file).inspect_err(|error| eprintln!("{error}")).is_err())
        .count();
    match failed {
        0 => Ok(()),
        _ => Err(Error::msg(format_args!("errors in {failed} of {} files", files.len()))),
    }
}

/// By the file's name or, for a text file whose name does not say, by its fields.
pub(crate) fn kind(file: &str) -> Result<Kind> {
    let name = file.to_lowercase();
    let stem = name.strip_suffix(".ron").or(name.strip_suffix(".json"));
    match stem.and_then(|stem| stem.rsplit(['.', '/', '\\']).next()) {
        Some("scene") => Ok(Kind::Scene),
        Some("settings") => Ok(Kind::Settings),
        Some("material") => Ok(Kind::Material),
        Some("atlas") => Ok(Kind::Atlas),
        Some("theme") => Ok(Kind::Theme),
        Some(ending) => {
            let document = Document::parse(file, &read(file)?)?;
            let root = document.root();
            let fields =
                root.entries().or_else(|_| root.children().last().unwrap_or(root).entries())?;
            let kind = fields.into_iter().find_map(|field| match &*field.name {
                "actions" | "contexts" | "players" => Some(Kind::InputMap),
                "rebinds" => Some(Kind::Rebinds),
                "window" | "tick_rate" | "backend" | "volumes" => Some(Kind::Settings),
                _ => None,
            });
            Ok(kind.unwrap_or(if ending == "input" { Kind::InputMap } else { Kind::Scene }))
        }
        None if Model::is_model_path(file) => Ok(Kind::Model),
        None if Image::is_image_path(file) => Ok(Kind::Image),
        None if Font::is_font_path(file) => Ok(Kind::Font),
        None if Sound::is_sound_path(file) => Ok(Kind::Sound),
        None if Shader::is_shader_path(file) => Ok(Kind::Shader),
        None => {
            std::fs::metadata(file).map_err(|error| unreadable(file, error))?;
            Err(Error::msg(format_args!(
                "{file}: expected a name that ends in .ron, .json, .wgsl, .glb, .gltf, .obj, .ttf, .otf, .wav, .ogg, .png, .jpg or .hdr"
            )))
        }
    }
}

/// The standard app with a scene, whose own folder is where its files are looked for.
pub(crate) fn scene_app(file: &str) -> App {
    let path = Path::new(file);
    let name = path.file_name().and_then(|name| name.to_str()).unwrap_or(file);
    let mut app = App::standard();
    app.assets(path.parent().unwrap_or(path)).scene(name);
    app
}
