//! A resource's description in a file of its own: its fields beside `format`. Where a scene names a
//! resource, this names a file.

use crate::content::{self, Source};
use crate::reflect::{Document, Entry, Error, Links, Location, Reader, Reflect, Value};
use crate::resources::{BuildError, File, Ref};

/// A file that another names, with the type that it must be and the place that names it.
pub(crate) type Named = (String, &'static str, Location);

pub(crate) struct ResourceFile<'a> {
    path: &'a str,
    document: Document,
}

impl<'a> ResourceFile<'a> {
    pub(crate) fn open(source: &dyn Source, path: &'a str) -> Result<Self, BuildError> {
        let file = source.describe(path);
        let unreadable = |cause| content::Error::new(&file, format!("cannot be read: {cause}"));
        Ok(Self {
            path,
            document: Document::parse(&file, &source.read(path).map_err(unreadable)?)?,
        })
    }

    pub(crate) fn field(&self, name: &str) -> Option<Entry<'_>> {
        fields(self.document.root()).ok()?.find(|entry| entry.name == name)
    }

    /// The place of the value that these fields, keys and places in lists lead to, or of as much of
    /// the way as the file spells out.
    pub(crate) fn locate(&self, steps: &[String]) -> Location {
        let mut value = self.document.root();
        for step in steps {
            let entry = fields(value).ok().and_then(|mut all| all.find(|it| it.name == **step));
            let item = || value.items().ok()?.nth(step.parse().ok()?);
            let Some(next) = entry.map(|it| it.value).or_else(item) else { break };
            value = next;
        }
        value.location()
    }

    /// Lays its fields over `target`, which is `what`, unless its format is not `newest`. Gives the
    /// files that it names, and what is wrong with its fields.
    pub(crate) fn read(
        &self,
        what: &str,
        newest: u32,
        target: &mut dyn Reflect,
    ) -> Result<(Vec<Named>, Vec<Error>), Error> {
        let root = self.document.root();
        let format = fields(root)?
            .find(|entry| entry.name == "format")
            .ok_or_else(|| root.error(format_args!("{what}'s file needs `format: {newest}`")))?;
        match format.value.source().trim_end_matches(".0").parse::<u32>() {
            Ok(given) if given == newest => {}
            Ok(newer) if newer > newest => {
                let cause =
                    format!("format {newer} needs a newer Windback; this one reads {newest}");
                return Err(format.value.error(cause));
            }
            _ => return Err(format.value.expected(format_args!("the format's number, {newest}"))),
        }
        let (mut links, mut errors) = (Paths { path: self.path, named: Vec::new() }, Vec::new());
        Reader::new(&mut links, &mut errors).read(root, target);
        // To the reader, `format` is an unknown field.
        errors.retain(|error| *error.location() != format.key.location());
        Ok((links.named, errors))
    }
}

/// Those of a struct, with or without its name.
fn fields(value: Value<'_>) -> Result<impl Iterator<Item = Entry<'_>>, Error> {
    value
        .entries()
        .or_else(|error| value.tagged().ok().and_then(|it| it.content).ok_or(error)?.entries())
}

/// Takes each name as a path from the file's own folder.
struct Paths<'a> {
    path: &'a str,
    named: Vec<Named>,
}

impl Links for Paths<'_> {
    fn resource(
        &mut self,
        name: &str,
        target: &'static str,
        place: Value<'_>,
    ) -> Result<Ref<()>, String> {
        const SEPARATORS: [char; 2] = ['/', '\\'];
        let absolute = name.starts_with(SEPARATORS) || matches!(name.get(1..3), Some(":/" | ":\\"));
        let slash = self.path.rfind(SEPARATORS).filter(|_| !absolute);
        let folder = slash.map_or("", |slash| &self.path[..=slash]);
        let path = File::normalize(&format!("{folder}{name}"));
        self.named.push((path.clone(), target, place.location()));
        Ok(Ref::new(path))
    }
}
