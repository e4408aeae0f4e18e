//! A WGSL file and the files that it includes. Nothing here reads the WGSL itself.

use std::collections::BTreeMap;
use std::io::ErrorKind;

use crate::source::normalize;
use crate::{Error, Source};

const MAX_NESTING: usize = 32;

/// The text of a WGSL file, and of each file that it includes at any remove.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shader(Result<Vec<ShaderText>, Error>);

/// One file of a [`Shader`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ShaderText {
    /// What errors call it.
    pub name: String,
    /// With `\n` line ends.
    pub text: String,
    /// For each `#include` that names a file, the place of that file among the shader's.
    pub includes: BTreeMap<String, usize>,
}

impl Shader {
    /// One that includes no file of its own. `name` is what errors call it.
    pub fn new(name: impl Into<String>, text: &str) -> Self {
        Self(Ok(vec![ShaderText::new(name.into(), text)]))
    }

    /// Reads a file and its includes, whose paths start from the file that names them. One that
    /// is not there is left to the renderer, which has a library of its own.
    pub fn load(source: &dyn Source, path: &str) -> Result<Self, Error> {
        let path = normalize(path);
        let bytes = source.read(&path).map_err(|error| {
            Error::new(source.describe(&path), format!("cannot be read: {error}"))
        })?;
        let mut loader = Loader { source, files: Vec::new(), paths: Vec::new(), open: Vec::new() };
        loader.add(path, &bytes)?;
        Ok(Self(Ok(loader.files)))
    }

    /// Stands for one that did not load, so that its materials can be drawn with a placeholder.
    pub fn broken(error: Error) -> Self {
        Self(Err(error))
    }

    /// Its own file and then the included ones, each once; or why it is [broken](Self::broken).
    pub fn files(&self) -> Result<&[ShaderText], &Error> {
        self.0.as_deref()
    }

    /// Whether a file's name ends in `.wgsl`, in any case.
    pub fn is_shader_path(path: &str) -> bool {
        path.rsplit_once('.').is_some_and(|(_, ending)| ending.eq_ignore_ascii_case("wgsl"))
    }
}

impl ShaderText {
    fn new(name: String, text: &str) -> Self {
        let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\0', '\u{1a}']);
        let text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
        Self { name, text, includes: BTreeMap::new() }
    }

    /// The name in a line of the form `#include "NAME"`.
    pub fn included_by(line: &str) -> Option<&str> {
        let rest = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?;
        let (name, after) = rest.trim_start().strip_prefix('"')?.split_once('"')?;
        let after = after.trim_start_matches([' ', '\t', ';']);
        (after.is_empty() || after.starts_with("//")).then_some(name)
    }
}

struct Loader<'a> {
    source: &'a dyn Source,
    files: Vec<ShaderText>,
    paths: Vec<String>,
    /// The files that are being read, from the outermost in.
    open: Vec<usize>,
}

impl Loader<'_> {
    fn add(&mut self, path: String, bytes: &[u8]) -> Result<usize, Error> {
        // A stray byte in a comment does no harm, and anywhere else the compiler points to it.
        let file = ShaderText::new(self.source.describe(&path), &String::from_utf8_lossy(bytes));
        if file.text.contains('\0') {
            return Err(Error::new(
                file.name,
                "this is not UTF-8, as WGSL must be; save it as that",
            ));
        }
        let (index, text) = (self.files.len(), file.text.clone());
        self.files.push(file);
        self.paths.push(path);
        self.open.push(index);
        for (line, number) in text.lines().zip(1..) {
            if let Some(name) = ShaderText::included_by(line)
                && let Some(other) = self.include(index, name, number)?
            {
                self.files[index].includes.insert(name.to_owned(), other);
            }
        }
        self.open.pop();
        Ok(index)
    }

    fn include(&mut self, from: usize, name: &str, line: usize) -> Result<Option<usize>, Error> {
        let folder = self.paths[from].rfind('/').map_or("", |slash| &self.paths[from][..=slash]);
        let path = normalize(&format!("{folder}{name}"));
        let cause = match self.paths.iter().position(|known| *known == path) {
            Some(known) if self.open.contains(&known) => {
                let circle = self.open.iter().skip_while(|&&open| open != known).chain([&known]);
                let circle: Vec<_> = circle.map(|&file| &*self.paths[file]).collect();
                format!("the includes go in a circle: {}", circle.join(" -> "))
            }
            Some(known) => return Ok(Some(known)),
            None if self.open.len() > MAX_NESTING => {
                format!("includes lie more than {MAX_NESTING} deep")
            }
            None => match self.source.read(&path) {
                Ok(bytes) => return self.add(path, &bytes).map(Some),
                Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
                Err(error) => format!("cannot include {name:?}: {error}"),
            },
        };
        Err(Error::new(&self.files[from].name, cause).at_line(line))
    }
}
