//! `cargo xtask conformance`: compares what the importers make of a folder's files with the values
//! in that folder's Markdown tables.

mod checks;
mod gltf;
mod sound;
mod table;

use std::path::Path;

use windback_audio::Sound;
use windback_content::{FolderSource, Image, Model};

use self::checks::Checks;
use self::table::Row;
use crate::failure::{Failure, Result};

#[derive(Default)]
struct Tally {
    passed: usize,
    failed: usize,
    skipped: usize,
}

pub(crate) fn run(folder: &Path) -> Result {
    if !folder.is_dir() {
        return Err(Failure::error(format!("{} is not a folder", folder.display())));
    }
    let mut tally = Tally::default();
    for folder in [folder.to_owned(), folder.join("corpus"), folder.join("quirks")] {
        let files = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let mut documents: Vec<_> =
            files.filter(|p| p.extension() == Some("md".as_ref())).collect();
        documents.sort();
        for document in documents {
            let text = std::fs::read_to_string(&document)
                .map_err(|error| Failure::error(format!("{}: {error}", document.display())))?;
            table::rows(&text).iter().for_each(|row| check(&folder, row, &mut tally));
        }
    }
    let Tally { passed, failed, skipped } = tally;
    println!("conformance: {passed} passed, {failed} failed, {skipped} skipped");
    match (passed, failed) {
        (0, 0) => Err(Failure::error(format!(
            "no table in {} lists a model, image or sound",
            folder.display()
        ))),
        (_, 0) => Ok(()),
        _ => Err(Failure::error(format!("{failed} files do not give their values"))),
    }
}

fn check(folder: &Path, row: &Row<'_>, tally: &mut Tally) {
    let path = match (row.get("File"), row.get("Folder")) {
        _ if row.get("Triangles").or(row.get("Expected facts")).is_none() => return,
        (Some(file), _) => file.trim_matches('`').to_owned(),
        (None, Some(name)) => format!("{}/model.obj", name.trim_matches('`')),
        (None, None) => return,
    };
    let source = FolderSource::new(folder);
    let mut checks = Checks::default();
    let loaded = if Model::is_model_path(&path) {
        Model::load(&source, &path).map(|model| checks.model(&model, row))
    } else if Image::is_image_path(&path) {
        Image::load(&source, &path).map(|image| checks.image(&image, row))
    } else if Sound::is_sound_path(&path) {
        checks.sound(&folder.join(&path), row);
        Ok(())
    } else {
        tally.skipped += 1;
        return println!("no importer  {path}");
    };
    checks.mismatches.extend(loaded.err().map(|error| error.to_string()));
    if checks.count == 0 && checks.mismatches.is_empty() {
        checks.mismatches.push("its row gives no value to check".to_owned());
    }
    if checks.mismatches.is_empty() {
        tally.passed += 1;
        println!("ok           {path} ({} facts)", checks.count);
    } else {
        tally.failed += 1;
        println!("MISMATCH     {path}: {}", checks.mismatches.join("; "));
    }
}
