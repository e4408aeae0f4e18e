//! The merge driver for git.

use std::path::Path;
use std::sync::Arc;

use similar::{Algorithm, DiffTag, capture_diff_slices};
use windback::prelude::*;
use windback::reflect::Encoding;
use windback::scene::{Types, merge_scenes, write_atomically};

use crate::file;

/// `files` are the base, ours and theirs. `name` is what the scene is called in messages.
pub(crate) fn merge(types: &Arc<Types>, files: [&str; 3], name: &str) -> Result {
    let (base, ours, theirs) =
        (file::read(files[0])?, file::read(files[1])?, file::read(files[2])?);
    let write = |encoding: Encoding, text: &str| {
        write_atomically(Path::new(files[1]), &encoding.encode(text))
    };
    let merged = match merge_scenes(types, &base, &ours, &theirs) {
        Ok(merged) => merged,
        Err(error) => {
            let texts = Encoding::decode(&ours).zip(Encoding::decode(&theirs));
            let outcome = match texts {
                Some((left, right)) => write(Encoding::of(&ours), &marked(&left, &right))
                    .map(|()| "every difference is marked"),
                None => Ok("it is left as ours"),
            }?;
            return Err(Error::msg(format_args!(
                "{name}: cannot be merged, so {outcome}: {error}"
            )));
        }
    };
    if merged.conflicts.is_empty() {
        return Ok(write(merged.encoding, &merged.ours)?);
    }
    write(merged.encoding, &marked(&merged.ours, &merged.theirs))?;
    let lines: Vec<_> =
        merged.conflicts.iter().map(|it| format!("{name}: conflict: {it}")).collect();
    Err(Error::msg(lines.join("\n")))
}

/// The lines that two texts share, with git's markers around those that they do not.
fn marked(ours: &str, theirs: &str) -> String {
    let newline = if ours.contains("\r\n") { "\r\n" } else { "\n" };
    let [ours, theirs] = [ours, theirs].map(|text| text.lines().collect::<Vec<_>>());
    let (changes, mut lines) = (capture_diff_slices(Algorithm::Myers, &ours, &theirs), Vec::new());
    for run in changes.chunk_by(|a, b| a.tag() != DiffTag::Equal && b.tag() != DiffTag::Equal) {
        let left = run.iter().flat_map(|change| &ours[change.old_range()]);
        if run[0].tag() == DiffTag::Equal {
            lines.extend(left);
        } else {
            let right = run.iter().flat_map(|change| &theirs[change.new_range()]);
            lines.extend([&"<<<<<<< ours"].into_iter().chain(left).chain([&"======="]));
            lines.extend(right.chain([&">>>>>>> theirs"]));
        }
    }
    lines.into_iter().flat_map(|&line| [line, newline]).collect()
}
