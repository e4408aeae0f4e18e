use std::ffi::OsStr;
use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

const PART: &str = "windback-part";

/// Writes a file so that a crash or a power cut leaves the old content or the new, never a part.
/// When it returns, the new content is on the disk. It makes the folders above the file, and an
/// error names the file.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    write(path, bytes).map_err(|error| {
        io::Error::new(error.kind(), format!("cannot write {}: {error}", path.display()))
    })
}

fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    // A device or a pipe, such as /dev/null, must not be replaced.
    if old.as_ref().is_some_and(|found| !found.is_file()) {
        return fs::write(path, bytes);
    }
    // A link stays a link.
    let path = &fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(path);
    let new_folders = folder.ancestors().take_while(|above| !above.exists()).count();
    fs::create_dir_all(folder)?;
    sweep(folder, path);

    let (temporary, mut file) = create_temporary(path)?;
    // Not every file system has locks or permissions.
    _ = file.lock();
    _ = old.map(|old| file.set_permissions(old.permissions()));
    let written = file.write_all(bytes).and_then(|()| file.sync_all());
    written
        .and_then(|()| fs::rename(&temporary, path))
        .inspect_err(|_| _ = fs::remove_file(&temporary))?;
    // A name is on the disk only once its folder is. Windows opens no folder, and journals names.
    for folder in folder.ancestors().take(new_folders + 1) {
        _ = File::open(folder).and_then(|folder| folder.sync_all());
    }
    Ok(())
}

/// Each writer has a file of its own, be the others threads or processes.
fn create_temporary(path: &Path) -> io::Result<(PathBuf, File)> {
    let unique = RandomState::new().hash_one(std::process::id());
    let temporary = path.with_added_extension(format!("{unique:016x}.{PART}"));
    File::create_new(&temporary).map(|file| (temporary, file))
}

/// Removes what killed writers of `path` have left. A living one locks its file before it writes.
fn sweep(folder: &Path, path: &Path) {
    for found in fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()) {
        if found.extension() == Some(OsStr::new(PART))
            && found.with_extension("").with_extension("") == path
            && let Ok(file) = File::open(&found)
            && file.metadata().is_ok_and(|it| it.len() > 0)
            && file.try_lock().is_ok()
        {
            _ = fs::remove_file(&found);
        }
    }
}
