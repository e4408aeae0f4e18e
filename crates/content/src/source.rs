use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

use unicode_normalization::UnicodeNormalization;

/// Where importers get their bytes. They touch the file system in no other way.
///
/// Importers pass paths with `/` between names, no `.`, and `..` only at the start. The sources of
/// this crate also accept `\`.
pub trait Source: Send + Sync {
    /// The whole of a file. One that does not exist is [`io::ErrorKind::NotFound`].
    fn read(&self, path: &str) -> io::Result<Vec<u8>>;

    /// The names of the files and folders in a folder; `""` is the top one. Importers use it to
    /// find a file that is named in the wrong case, so a source that cannot list may leave it.
    fn list(&self, _folder: &str) -> Vec<String> {
        Vec::new()
    }

    /// How messages name a file.
    fn describe(&self, path: &str) -> String {
        path.to_owned()
    }

    /// Where on disk a file is or would be, so that it can be watched for changes.
    fn place_on_disk(&self, _path: &str) -> Option<PathBuf> {
        None
    }
}

/// The files under a folder on disk.
///
/// It is no sandbox: a path may be absolute or climb out with `..`, as artists' files often do.
/// Accents match whether they are composed or not. A RON or JSON file over 256 MiB, or any other over
/// 1 GiB, is refused without being read.
#[derive(Clone, Debug)]
pub struct FolderSource {
    root: PathBuf,
}

impl FolderSource {
    /// A source whose relative paths start at `root`; `""` is the working directory.
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into() }
    }

    fn locate(&self, path: &str) -> PathBuf {
        let path = normalize(path);
        let literal = self.root.join(&path);
        if path.is_ascii() || literal.exists() {
            return literal;
        }
        // macOS has long decomposed the accents in names, and other systems keep what they are given.
        Path::new(&path).iter().fold(self.root.clone(), |folder, name| {
            let entries = fs::read_dir(folder.join(".")).into_iter().flatten().flatten();
            let is_alike =
                |it: &OsString| it.to_string_lossy().nfc().eq(name.to_string_lossy().nfc());
            let found =
                entries.map(|entry| entry.file_name()).filter(is_alike).min_by_key(|it| it != name);
            folder.join(found.as_deref().unwrap_or(name))
        })
    }
}

impl Source for FolderSource {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let path = self.locate(path);
        let found = fs::metadata(&path)?;
        // Reading a device or a pipe may never end.
        if !found.is_file() {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, "it is not a regular file"));
        }
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let is_text = extension == "ron" || extension == "json";
        let (most, limit) = if is_text { (256 << 20, "256 MiB") } else { (1 << 30, "1 GiB") };
        if found.len() > most {
            let cause = format!("the file is larger than the limit of {limit}");
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, cause));
        }
        fs::read(path)
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.locate(folder).join(".")).into_iter().flatten().flatten();
        entries.filter_map(|entry| entry.file_name().into_string().ok()).collect()
    }

    fn describe(&self, path: &str) -> String {
        self.locate(path).display().to_string()
    }

    fn place_on_disk(&self, path: &str) -> Option<PathBuf> {
        Some(self.locate(path))
    }
}

/// Files held in memory: embedded assets, downloads, and tests' fixtures.
#[derive(Clone, Debug, Default)]
pub struct MemorySource {
    files: BTreeMap<String, Vec<u8>>,
}

impl MemorySource {
    /// A source with no files.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds or replaces a file.
    pub fn insert(&mut self, path: &str, bytes: impl Into<Vec<u8>>) {
        self.files.insert(normalize(path), bytes.into());
    }

    /// [`insert`](Self::insert), for chaining.
    #[must_use]
    pub fn with(mut self, path: &str, bytes: impl Into<Vec<u8>>) -> Self {
        self.insert(path, bytes);
        self
    }
}

impl Source for MemorySource {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.files.get(&normalize(path)).cloned().ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let folder = normalize(folder);
        let prefix = if folder.is_empty() { folder } else { folder + "/" };
        let below = self.files.keys().filter_map(|path| path.strip_prefix(&prefix));
        let names: BTreeSet<&str> = below.filter_map(|path| path.split('/').next()).collect();
        names.into_iter().map(str::to_owned).collect()
    }
}

/// The one spelling of a path: `/` between names, no `.`, and `..` only at the start.
pub(crate) fn normalize(path: &str) -> String {
    let mut names = Vec::new();
    for name in path.split(['/', '\\']) {
        match name {
            "" | "." => {}
            ".." if names.last().is_some_and(|&last| last != "..") => drop(names.pop()),
            _ => names.push(name),
        }
    }
    // Two separators start a Windows network path.
    let root = path.len() - path.trim_start_matches(['/', '\\']).len();
    "/".repeat(root.min(2)) + &names.join("/")
}
