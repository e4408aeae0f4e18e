//! Finds the files that a model names, which are seldom where the artist's machine had them.

use std::io::ErrorKind;

use crate::Source;
use crate::source::normalize;

/// How many folders at the end of a path are worth trying.
const MAX_FOLDERS: usize = 4;

pub(super) struct Found {
    pub(super) path: String,
    pub(super) bytes: std::io::Result<Vec<u8>>,
    /// Whether it is where and as the model says.
    pub(super) is_exact: bool,
}

/// The path that `written` means in the file `from`, whether or not anything is there.
#[cfg(feature = "obj")]
pub(super) fn literal(from: &str, written: &str) -> String {
    let written = clean(written);
    beside(from, if is_absolute(&written) { file_name(&written) } else { &written })
}

/// Looks for `written` relative to the file `from`, then for ever shorter ends of it, then in a
/// `textures` folder; each in any letter case. An absolute path is never read as it stands.
pub(super) fn find(source: &dyn Source, from: &str, written: &str) -> Option<Found> {
    let written_path = clean(written);
    let mut ends: Vec<&str> = (written_path.rmatch_indices('/').take(MAX_FOLDERS))
        .map(|(at, _)| &written_path[at + 1..])
        .collect();
    ends.reverse();
    let in_textures = format!("textures/{}", file_name(&written_path));
    let exact = (!is_absolute(&written_path)).then_some(written_path.as_str());

    for candidate in exact.into_iter().chain(ends).chain([in_textures.as_str()]) {
        let path = beside(from, candidate);
        let found = read(source, path.clone(), Some(candidate) == exact)
            .or_else(|| read(source, match_case(source, from, candidate)?, false));
        if found.is_some() {
            return found;
        }
    }
    None
}

fn read(source: &dyn Source, path: String, is_exact: bool) -> Option<Found> {
    let is_absent = |kind| {
        matches!(kind, ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::InvalidFilename)
    };
    match source.read(&path) {
        Err(error) if is_absent(error.kind()) => None,
        bytes => Some(Found { path, bytes, is_exact }),
    }
}

/// The path as the source spells it.
fn match_case(source: &dyn Source, from: &str, relative: &str) -> Option<String> {
    relative.split('/').try_fold(beside(from, ""), |folder, name| {
        let matches = |entry: &String| entry.to_lowercase() == name.to_lowercase();
        let entry = match name {
            ".." => name.to_owned(),
            _ => source.list(&folder).into_iter().filter(matches).min()?,
        };
        Some(if folder.is_empty() { entry } else { normalize(&format!("{folder}/{entry}")) })
    })
}

fn clean(written: &str) -> String {
    normalize(written.trim_matches(['"', '\'', '“', '”']))
}

fn is_absolute(path: &str) -> bool {
    path.starts_with('/') || path.contains(':')
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', ':']).next().unwrap_or(path)
}

fn beside(file: &str, relative: &str) -> String {
    normalize(&format!("{}{relative}", &file[..file.rfind('/').map_or(0, |at| at + 1)]))
}
