//! Tells files apart, and opens them.

use std::path::Path;

use windback::content::{FolderSource, Source};
use windback::prelude::*;
use windback::reflect::Document;

#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Scene,
    InputMap,
    Model,
    Image,
}

/// Paths are taken as they are given, from the working directory.
pub(crate) fn source() -> FolderSource {
    FolderSource::new("")
}

pub(crate) fn read(file: &str) -> Result<Vec<u8>> {
    source().read(file).map_err(|error| Error::msg(format_args!("{file}: cannot be read: {error}")))
}

/// By the file's name; a text file whose name does not say is an input map if it has `actions`.
pub(crate) fn kind(file: &str) -> Result<Kind> {
    let name = file.to_lowercase();
    match name.strip_suffix(".ron").or(name.strip_suffix(".json")) {
        Some(stem) if stem.ends_with(".scene") => Ok(Kind::Scene),
        Some(_) => {
            let document = Document::parse(file, &read(file)?)?;
            let has_actions = document.root().entries()?.any(|entry| entry.name == "actions");
            Ok(if has_actions { Kind::InputMap } else { Kind::Scene })
        }
        None if Model::is_model_path(file) => Ok(Kind::Model),
        None if Image::is_image_path(file) => Ok(Kind::Image),
        None => {
            read(file)?;
            Err(Error::msg(format_args!(
                "{file}: expected a name that ends in .ron, .json, .obj, .png, .jpg or .hdr"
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
