//! `cargo xtask assets`: the demos' models, textures and sounds. They come out the same on every machine.

mod barrel;
mod interface;
mod lathe;
mod meadow;
mod pawn;
mod sound;
mod tiles;
mod wood;

use std::fs;
use std::path::{Path, PathBuf};

use crate::failure::{Failure, Result};

const NOTICE: &str = "# Written by `cargo xtask assets`.\n";

/// Each file's path under `assets/`, and its bytes.
fn files() -> [(&'static str, Vec<u8>); 9] {
    let text = |body: &str| format!("{NOTICE}{body}").into_bytes();
    [
        ("models/barrel.obj", text(&barrel::obj())),
        ("models/barrel.mtl", text(barrel::MTL)),
        ("models/pawn.obj", text(&pawn::obj())),
        ("models/pawn.mtl", text(pawn::MTL)),
        ("textures/meadow.png", meadow::atlas().to_png()),
        ("textures/staves.png", wood::staves().to_png()),
        ("textures/tiles.png", tiles::tiles().to_png()),
        ("ui/emblem.png", interface::emblem().to_png()),
        ("ui/frame.png", interface::frame().to_png()),
    ]
}

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("assets")
}

pub(crate) fn write() -> Result {
    let mut oggs = Vec::new();
    for (name, tape) in sound::oggs() {
        if !sound::holds(&folder().join(name), &tape) {
            let fail = |error| Failure::error(format!("{name}: oggenc, of vorbis-tools: {error}"));
            oggs.push((name, sound::encode(&tape).map_err(fail)?));
        }
    }
    for (name, bytes) in files().into_iter().chain(sound::wavs()).chain(oggs) {
        let path = folder().join(name);
        let draft = path.with_added_extension("new");
        (path.parent().map_or(Ok(()), fs::create_dir_all))
            .and_then(|()| fs::write(&draft, &bytes))
            .and_then(|()| fs::rename(&draft, &path))
            .map_err(|error| Failure::error(format!("{}: {error}", path.display())))?;
        println!("assets/{name}: {} bytes", bytes.len());
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use windback_content::{FolderSource, Image, Model};

    use super::*;

    #[test]
    fn the_committed_assets_are_what_the_generator_makes() {
        for (name, bytes) in files().into_iter().chain(sound::wavs()) {
            let committed = fs::read(folder().join(name)).unwrap();
            // The same pixels may be compressed differently.
            let is_same = match Image::decode(name, &bytes) {
                Ok(image) => Image::decode(name, &committed) == Ok(image),
                Err(_) => committed == bytes,
            };
            assert!(is_same, "assets/{name} is stale; run `cargo xtask assets`");
        }
    }

    #[test]
    fn the_models_stand_on_their_origin_and_face_outward() {
        for (name, height, textures) in [("barrel", 1.0, 1), ("pawn", 1.2, 0)] {
            let source = FolderSource::new(folder());
            let model = Model::load(&source, &format!("models/{name}.obj")).unwrap();
            assert_eq!(model.warnings, []);
            assert_eq!((model.parts.len(), model.texture_count()), (2, textures));
            let bounds = model.bounds();
            assert_eq!((bounds.min.y, bounds.max.y), (0.0, height));
            assert!(bounds.center().with_y(0.0).length() < 0.01, "{bounds:?}");
            for mesh in model.parts.iter().map(|part| &part.mesh) {
                for ([a, b, c], corners) in mesh.triangles().zip(mesh.indices().chunks(3)) {
                    assert!((b - a).cross(c - a).dot(mesh.normals()[corners[0] as usize]) > 0.0);
                }
            }
        }
    }
}
