//! The repository's rules, and xtask's commands as a user runs them.

#[cfg(target_os = "linux")]
mod commands;
#[cfg(feature = "content")]
mod conformance;
mod rules;

use std::fs;
use std::path::Path;

fn write(folder: &Path, file: &str, contents: impl AsRef<[u8]>) {
    let path = folder.join(file);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, contents).unwrap();
}
