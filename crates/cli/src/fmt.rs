//! Rewrites scenes in the saved form, or as JSON.

use std::collections::HashSet;
use std::io::Write;
use std::path::Path;

use windback::prelude::*;
use windback::reflect::Format;
use windback::scene::{Types, format_scene, write_atomically};

use crate::file::{self, Kind};

pub(crate) fn fmt(types: &Types, files: &[String], only_check: bool) -> Result {
    file::each(files, |file| {
        let (old, new) = rewritten(types, file, format_of(file))?;
        match (old == new.as_bytes(), only_check) {
            (true, _) => Ok(()),
            (false, false) => Ok(write_atomically(Path::new(file), new.as_bytes())?),
            (false, true) => {
                let same = old.iter().zip(new.as_bytes()).take_while(|(old, new)| old == new);
                let line = 1 + same.filter(|(byte, _)| **byte == b'\n').count();
                Err(Error::msg(format_args!(
                    "{file}:{line}: not in the saved form; run windback fmt"
                )))
            }
        }
    })
}

pub(crate) fn export(types: &Types, file: &str, output: Option<&str>) -> Result {
    let beside = Path::new(file).with_extension("json");
    let output = output.map_or(&*beside, Path::new);
    let is_ron = output.extension().is_some_and(|it| it.eq_ignore_ascii_case("ron"));
    let format = if is_ron { Format::Ron } else { Format::Json };
    let (_, text) = rewritten(types, file, format)?;
    if output == "-" {
        return Ok(std::io::stdout().write_all(text.as_bytes())?);
    }
    let folder = |path: &Path| std::path::absolute(path).ok()?.parent()?.canonicalize().ok();
    if folder(output) != folder(Path::new(file)) {
        eprintln!(
            "warning: the paths in {} still start from the folder of {file}",
            output.display()
        );
    }
    Ok(write_atomically(output, text.as_bytes())?)
}

fn format_of(file: &str) -> Format {
    if file.to_lowercase().ends_with(".json") { Format::Json } else { Format::Ron }
}

/// A scene's content, and its saved form.
fn rewritten(types: &Types, file: &str, format: Format) -> Result<(Vec<u8>, String)> {
    let Kind::Scene = file::kind(file)? else {
        return Err(Error::msg(format_args!("{file}: this is not a scene")));
    };
    let old = file::read(file)?;
    let (formatted, mut told) = (format_scene(types, file, &old, format)?, HashSet::new());
    for skipped in formatted.skipped.iter().filter(|it| told.insert(it.cause())) {
        eprintln!("warning: {}: kept as written: {}", skipped.location(), skipped.cause());
    }
    Ok((old, formatted.text))
}
