use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::{fs, io};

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
        self.root.join(normalize(path))
    }
}

impl Source for FolderSource {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let path = self.locate(path);
        // Reading a device or a pipe may never end.
        if !fs::metadata(&path)?.is_file() {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, "it is not a regular file"));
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
